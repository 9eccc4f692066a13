package render

import (
	"strings"
	"time"

	"quoth/internal/entry"
)

// continues reports whether a chat message only carries on from the one before, and so needs no label.
func (p *Printer) continues(e *entry.Entry) bool {
	speaker := e.Label() + strings.Join(marksOf(e), "")
	isAttachment := e.Text == "" && e.Time.Equal(p.since)
	if speaker == p.speaker && !p.view.Verbose && !p.view.IDs && (e.Kind == entry.Assistant || isAttachment) && e.Time.Sub(p.since) < longPause {
		return true
	}
	p.speaker, p.since = speaker, e.Time
	return false
}

func (p *Printer) header(e *entry.Entry) string {
	t := p.view.Terminal
	label := t.Label(&e.Class)
	if isBackground(e) {
		label = t.Paint(Dim, Line(e.Label()))
	}
	title := t.Paint(Dim, titleOf(e))
	if e.Kind == entry.ToolUse {
		tool := Line(e.Tool)
		title = t.Paint(Dim, "→ ") + t.Paint(Bold, tool) + strings.TrimPrefix(titleOf(e), tool)
	}
	parts := []string{label, t.Paint(Dim, p.clock(e)), title}
	if d := detailOf(e).Duration; d > 0 {
		parts = append(parts, t.Paint(Dim, Duration(d)))
	}
	for _, mark := range marksOf(e) {
		parts = append(parts, t.Paint(markStyle(mark), "("+mark+")"))
	}
	return joinPresent(parts, "  ")
}

// inline moves a short body up beside the label, since a long log holds thousands of small events.
func (p *Printer) inline(header string, b body, depth int) (string, body) {
	if len(b) != 1 || b[0].form != typed && b[0].form != listing || strings.Contains(b[0].text, "\n") {
		return header, b
	}
	room := p.room(2*depth+2, 0)
	if room == 0 {
		room = 2 * readableWidth
	}
	joined := header + "  " + p.view.Terminal.Paint(Dim, "· ") + Line(b[0].text)
	if Width(joined) > room {
		return header, b
	}
	return joined, nil
}

// clock is the time of day, with the date when that has changed.
func (p *Printer) clock(e *entry.Entry) string {
	if e.Flags.Has(entry.Timeless) && !e.Kind.IsMessage() {
		return ""
	}
	if day := Date(e.Time, p.view.Zone); day != p.day && day != "" {
		p.day = day
		return Time(e.Time, p.view.Zone)
	}
	if p.view.Verbose {
		return formatTime(e.Time, p.view.Zone, time.TimeOnly)
	}
	return formatTime(e.Time, p.view.Zone, "15:04")
}

func isBackground(e *entry.Entry) bool {
	return e.Author == entry.BySystem && (e.Topic == "" || e.Topic == entry.TopicMetadata)
}

func markStyle(mark string) Style {
	switch mark {
	case "failed", "cut off":
		return Red
	case "edited", "abandoned":
		return Yellow
	}
	return Dim
}

// toneOf is the style of an entry's text: what was said stands out from what merely happened.
func toneOf(e *entry.Entry) Style {
	switch {
	case e.Flags.Has(entry.Abandoned), isBackground(e):
		return Dim
	case e.Kind == entry.Thinking:
		return Dim.With(Italic)
	case e.Kind == entry.Error, e.Flags.Has(entry.Failed):
		return Red
	case e.Kind == entry.ToolResult, e.Kind == entry.Unknown:
		return Dim
	}
	return Plain
}
