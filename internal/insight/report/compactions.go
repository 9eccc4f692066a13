package report

import (
	"fmt"
	"strings"

	"quoth/internal/insight"
	"quoth/internal/render"
)

// sideBySide is the least width at which two columns of prose can be read.
const sideBySide = 100

// Compactions sets each summary beside the person's earlier words.
func (p *Page) Compactions(compactions []insight.Compaction) {
	if len(compactions) == 0 {
		p.say(render.Plain, "This conversation holds no compaction summary.")
		return
	}
	for i := range compactions {
		c := &compactions[i]
		p.say(render.Bold.With(render.Underline), fmt.Sprintf("Compaction before segment %d · %s", c.Segment, render.Time(c.Time.Time, p.Zone)))
		p.say(render.Dim, c.SummaryID)
		p.blank()
		p.earlierWords(c.Earlier)
		p.claims(c.Claims)
		p.say(render.Bold, "The summary that the model was left with")
		p.summary(c.Summary)
		p.blank()
	}
	p.say(render.Dim, "This compares wording, not meaning: a summary can keep a point in other words, or reverse it in nearly the same ones.")
}

func (p *Page) earlierWords(earlier []insight.EarlierWords) {
	if len(earlier) == 0 {
		p.say(render.Plain, "The log holds none of your words from before this summary.")
		p.blank()
		return
	}
	counts := map[insight.Likeness]int{}
	for _, words := range earlier {
		counts[words.InSummary]++
	}
	p.say(render.Bold, fmt.Sprintf("Your earlier words: %d kept, %d reworded, %d not found in the summary",
		counts[insight.Exact], counts[insight.Near], counts[insight.Missing]))
	for _, words := range earlier {
		said := p.Paint(render.Dim, fmt.Sprintf("turn %d ", words.Turn)) + p.excerpt(words.Text, 2)
		switch words.InSummary {
		case insight.Exact:
			p.pair(render.Green, "kept", said, "")
		case insight.Near:
			p.pair(render.Yellow, "reworded", said, p.Paint(render.Dim, "summary: ")+p.excerpt(*words.Passage, 2))
		default:
			p.pair(render.Red, "not found", said, "")
		}
	}
	p.blank()
}

// claims shows what the summary credits to the person, but for what is in their very words.
func (p *Page) claims(claims []insight.Claim) {
	var doubtful []insight.Claim
	for _, claim := range claims {
		if claim.InOwnWords == insight.Missing || claim.InOwnWords == insight.Near && claim.Quoted {
			doubtful = append(doubtful, claim)
		}
	}
	if len(doubtful) == 0 {
		return
	}
	p.say(render.Bold, "Credited to you by the summary, but not in your words")
	for _, claim := range doubtful {
		text, nearest := p.excerpt(claim.Text, 2), ""
		if claim.Nearest != nil {
			nearest = p.Paint(render.Dim, "your nearest: ") + p.excerpt(*claim.Nearest, 2)
		}
		switch {
		case !claim.Quoted:
			p.pair(render.Yellow, "reported", text, nearest)
		case claim.InOwnWords == insight.Near:
			p.pair(render.Yellow, "altered", "“"+text+"”", nearest)
		default:
			p.pair(render.Red, "not yours", "“"+text+"”", nearest)
		}
	}
	p.blank()
}

// pair writes two safe texts after a verdict: side by side, or where there is no room, one under the other.
func (p *Page) pair(style render.Style, verdict, left, right string) {
	const leadWidth, gutter = 13, " │ "
	lead, indent := render.Pad("  "+p.Paint(style, verdict), leadWidth), strings.Repeat(" ", leadWidth)
	if right == "" || p.Width < sideBySide {
		p.wrapped(lead, left)
		if right != "" {
			p.wrapped(indent, right)
		}
		return
	}
	half := (p.Width - leadWidth - render.Width(gutter)) / 2
	lefts, rights := render.Wrap(left, half), render.Wrap(right, half)
	rows := max(len(lefts), len(rights))
	lefts, rights = append(lefts, make([]string, rows-len(lefts))...), append(rights, make([]string, rows-len(rights))...)
	for i := range rows {
		p.out.WriteString(strings.TrimRight(lead+render.Pad(lefts[i], half)+p.Paint(render.Dim, gutter)+rights[i], " ") + "\n")
		lead = indent
	}
}

func (p *Page) summary(text string) {
	room := 0
	if p.Width > 0 {
		room = max(p.Width-4, 20)
	}
	for _, line := range render.Wrap(strings.TrimSpace(render.Safe(p.masked(text))), room) {
		p.out.WriteString(strings.TrimRight(p.Paint(render.Dim, "  │")+" "+line, " ") + "\n")
	}
}
