package render

import (
	"bytes"
	"io"
	"strings"
	"time"

	"quoth/internal/entry"
)

const (
	readableWidth = 100
	narrowest     = 20
	// longPause is how long a speaker can go on before their label is printed again.
	longPause = 10 * time.Minute
)

// Printer draws entries on a terminal, one at a time and in the order given.
//
// Only quoth writes at the start of a line. A log's text is always indented, so it cannot pass for a label.
type Printer struct {
	view    View
	w       io.Writer
	out     bytes.Buffer
	outline outline

	started bool
	compact bool // the last entry took one line
	depth   int
	day     string
	speaker string // the label and marks over the last chat message
	since   time.Time
}

// NewPrinter returns a Printer, which writes each entry as soon as it is given. Call Finish after the last.
func NewPrinter(w io.Writer, view View) *Printer { return &Printer{view: view, w: w} }

// Title prints the name of a conversation, and a few facts under it.
func (p *Printer) Title(title string, about ...string) error {
	p.gap(0)
	p.lines("", Bold, Wrap(Line(title), p.room(0, readableWidth)))
	p.lines("", Dim, Wrap(Line(joinPresent(about, " · ")), p.room(0, 0)))
	return p.flush()
}

// Print draws an entry if the view shows it. Give it every entry, so that it can tell of the work between messages.
func (p *Printer) Print(e *entry.Entry) error {
	step := p.outline.advance(e)
	if step.segment != "" {
		p.heading("═", Yellow, step.segment, "")
	}
	if step.turn != "" && e.Origin != entry.SlackOrigin {
		p.day = Date(e.Time, p.view.Zone)
		p.heading("─", Dim, step.turn, formatTime(e.Time, p.view.Zone, "Mon 2 Jan 2006"))
	}
	if p.view.Shows(e) {
		p.entry(e, step.depth)
	} else {
		p.outline.activity.note(e)
	}
	return p.flush()
}

// Finish tells of any work since the last message. Printing can go on afterwards.
func (p *Printer) Finish() error {
	p.activity()
	return p.flush()
}

func (p *Printer) flush() error {
	if p.out.Len() == 0 {
		return nil
	}
	_, err := p.out.WriteTo(p.w)
	return err
}

func (p *Printer) heading(rule string, style Style, left, right string) {
	p.activity()
	p.gap(0)
	width := readableWidth * 4 / 5
	if p.view.Terminal.Width > 0 {
		width = p.room(0, readableWidth)
	}
	ends := rule + rule
	if right != "" && Width(left+right)+10 <= width {
		ends = " " + right + " " + ends
	}
	middle := strings.Repeat(rule, max(width-Width(left+ends)-4, 0))
	paint := p.view.Terminal.Paint
	p.out.WriteString(paint(style, rule+rule+" ") + paint(Bold, left) + paint(style, " "+middle+ends) + "\n")
	p.speaker, p.compact, p.depth = "", false, 0
}

func (p *Printer) activity() {
	if text := p.outline.activity.take(); text != "" {
		p.gap(0)
		p.hanging(p.view.Terminal.Paint(Dim, "⋯ "), Dim, text, p.room(2, readableWidth))
	}
}

func (p *Printer) hanging(first string, style Style, text string, width int) {
	lines := Wrap(text, width)
	p.lines(first, style, lines[:1])
	p.lines("  ", style, lines[1:])
}

func (p *Printer) entry(e *entry.Entry, depth int) {
	p.activity()
	margin, body := p.margin(depth), bodyOf(e)
	header, compact := p.header(e), false
	if !e.Kind.IsMessage() || e.Kind == entry.Thinking && len(body) == 0 {
		header, body = p.inline(header, body, depth)
		compact = len(body) == 0 && e.Kind != entry.ToolUse
	}
	follows := e.Kind == entry.ToolResult || e.Kind == entry.Progress || e.Kind == entry.Hook
	if depth != p.depth || !follows && (!compact || !p.compact) {
		p.gap(min(depth, p.depth))
	}
	p.started, p.compact, p.depth = true, compact, depth
	if !p.continues(e) {
		lines := Wrap(header, p.room(2*depth+2, 0))
		p.lines(margin, Plain, lines[:1])
		p.lines(margin+"  ", Plain, lines[1:])
	}
	gutter := "  "
	if e.Kind == entry.User && e.Author.IsUser() {
		gutter = p.view.Terminal.Paint(AuthorStyle(e.Author), "┃ ")
	}
	for _, b := range body {
		p.lines(margin+gutter, Plain, p.block(b, toneOf(e), 2*depth+2))
	}
}

// continues reports whether a chat message only carries on from the one before, and so needs no label.
func (p *Printer) continues(e *entry.Entry) bool {
	speaker := e.Label() + strings.Join(marksOf(e), "")
	isAttachment := e.Text == "" && e.Time.Equal(p.since)
	if speaker == p.speaker && !p.view.Verbose && (e.Kind == entry.Assistant || isAttachment) && e.Time.Sub(p.since) < longPause {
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

func (p *Printer) margin(depth int) string {
	return p.view.Terminal.Paint(Magenta, strings.Repeat("│ ", depth))
}

// room is the width left after an indent, up to a limit. Zero is no limit, as an argument and as a result.
func (p *Printer) room(indent, limit int) int {
	width := p.view.Terminal.Width
	if width == 0 {
		return 0
	}
	if limit > 0 {
		width = min(width, limit)
	}
	return max(width-indent, narrowest)
}

func (p *Printer) gap(depth int) {
	if p.started {
		p.lines(p.margin(depth), Plain, []string{""})
	}
	p.started = true
}

func (p *Printer) lines(prefix string, style Style, lines []string) {
	for _, line := range lines {
		p.out.WriteString(strings.TrimRight(prefix+p.view.Terminal.Paint(style, line), " "))
		p.out.WriteByte('\n')
	}
}
