package render

import "strings"

// block lays out one block of an entry as styled lines.
func (p *Printer) block(b block, tone Style, indent int) []string {
	t := p.view.Terminal
	text, notice := p.view.fold(b)
	var lines []string
	switch b.form {
	case prose:
		lines = pen{t, tone, p.room(indent, readableWidth), p.room(indent, 0)}.prose(text)
	case typed, sentence:
		lines = t.paintEach(tone, Wrap(text, p.room(indent, readableWidth)))
	case output:
		lines = t.paintEach(tone, Wrap(text, p.room(indent, 0)))
	case command:
		lines = hang(t.Paint(Dim, "$ "), t.paintEach(tone.With(Cyan), Wrap(text, p.room(indent+2, 0))))
	case patch:
		lines = t.patch(text, p.room(indent+1, 0))
	case listing:
		for item := range strings.SplitSeq(text, "\n") {
			wrapped := t.paintEach(tone, Wrap(item, p.room(indent+2, readableWidth)))
			lines = append(append(lines, wrapped[0]), hang("  ", wrapped[1:])...)
		}
	}
	if notice != "" {
		lines = append(lines, t.Paint(Dim.With(Italic), notice))
	}
	return lines
}

func (t Terminal) patch(text string, width int) []string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		sign, style := "", Dim
		if line != "" && strings.IndexByte("+- ", line[0]) >= 0 {
			sign, line = line[:1], line[1:]
			style = map[string]Style{"+": Green, "-": Red}[sign]
		}
		lines = append(lines, t.paintEach(style, hang(sign, Wrap(line, width)))...)
	}
	return lines
}

// hang puts a marker before the first line, and indents the rest to match.
func hang(marker string, lines []string) []string {
	rest := spaces(Width(marker))
	for i := range lines {
		lines[i], marker = marker+lines[i], rest
	}
	return lines
}

func (t Terminal) paintEach(style Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = t.Paint(style, line)
	}
	return lines
}
