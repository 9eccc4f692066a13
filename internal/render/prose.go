package render

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// pen draws Markdown lightly. Where there is no colour to stand in for markup, the markup stays.
type pen struct {
	Terminal
	tone       Style
	text, code int // widths
}

func (p pen) prose(text string) []string {
	if p.text == 0 && !p.Colour {
		return strings.Split(text, "\n")
	}
	var lines []string
	for _, passage := range passages(text) {
		if passage.isCode {
			lines = append(lines, p.codeBlock(passage)...)
		} else {
			lines = append(lines, p.paragraphs(passage.lines)...)
		}
	}
	return lines
}

func (p pen) codeBlock(code passage) []string {
	text := strings.Join(code.lines, "\n")
	indent := min(code.indent, tabWidth)
	width := p.code - indent - 2
	lines := p.paintEach(p.tone.With(Cyan), Wrap(text, width))
	if code.language == "diff" {
		lines = p.patch(text, width-1)
	}
	lines = hang(p.Paint(Dim, "╭ "), append([]string{p.Paint(Dim, Truncate(code.language, narrowest))}, lines...))
	for i := 1; i < len(lines); i++ {
		lines[i] = p.Paint(Dim, "╎") + lines[i][1:]
	}
	if code.language == "" {
		lines = lines[1:]
	}
	return hang(spaces(indent), lines)
}

func (p pen) paragraphs(source []string) []string {
	var lines []string
	for len(source) > 0 {
		table, rows := p.table(source)
		if rows == 0 {
			table, rows = p.line(source[0]), 1
		}
		lines, source = append(lines, table...), source[rows:]
	}
	return lines
}

func (p pen) line(line string) []string {
	markers, content := splitMarkers(expandTabs(line))
	if p.text > 0 && len(markers) > p.text/2 {
		markers, content = "", line
	}
	style := p.tone
	if p.Colour {
		if title, ok := cutHeading(content); ok {
			content, style = title, style.With(Bold).With(Underline)
		}
		markers = strings.Map(drawnMarker, markers)
	}
	return hang(p.Paint(p.tone, markers), Wrap(p.inline(content, style), p.text-Width(markers)))
}

func drawnMarker(marker rune) rune {
	switch marker {
	case '-', '*':
		return '•'
	case '>':
		return '▏'
	}
	return marker
}

// inline styles emphasis, code and links.
func (p pen) inline(text string, style Style) string {
	if !p.Colour {
		return text
	}
	var out strings.Builder
	plain := 0
	for at := 0; at < len(text); {
		styled, size := p.markup(text, at, style)
		if styled != "" {
			out.WriteString(p.Paint(style, text[plain:at]) + styled)
			plain = at + size
		}
		at += size
	}
	return out.String() + p.Paint(style, text[plain:])
}

// markup styles what starts at a place in text. If that is not markup, it only says how much to skip.
func (p pen) markup(text string, at int, style Style) (styled string, size int) {
	const longest = 2000 // bounds the search for a closing mark
	rest := text[at:min(len(text), at+longest)]
	switch rest[0] {
	case '`':
		run := runLength(rest)
		if size = codeSpan(rest); size > 0 {
			return p.Paint(style.With(Cyan), rest[run:size-run]), size
		}
		return "", run
	case '*':
		run := runLength(rest)
		inner, _, closed := strings.Cut(rest[run:], rest[:run])
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		if !closed || run > 3 || !isEmphasis(before, inner, run) {
			return "", run
		}
		return p.inline(inner, style.With([]Style{Italic, Bold, Bold.With(Italic)}[run-1])), len(inner) + 2*run
	case '[':
		label, after, _ := strings.Cut(rest[1:], "](")
		address, _, closed := strings.Cut(after, ")")
		if closed && label != "" && !strings.ContainsAny(label, "[]") && strings.ContainsAny(address, "./") &&
			!strings.Contains(address, " ") {
			return p.inline(label, style.With(Underline)) + p.Paint(Dim, " ("+address+")"), len(label+address) + 4
		}
	}
	return "", 1
}

// isEmphasis tells *this* from a*b*c, 2 * 3 and src/**/*.go.
func isEmphasis(before rune, inner string, run int) bool {
	if inner == "" || inner != strings.TrimSpace(inner) || strings.Count(inner, "`")%2 == 1 || before == '/' || inner[0] == '/' {
		return false
	}
	return run > 1 || inner[0] != '.' && !unicode.IsLetter(before) && !unicode.IsDigit(before)
}

// table lays out the table that source starts with, if any, and says how many lines that used.
func (p pen) table(source []string) (lines []string, used int) {
	if len(source) < 2 || !strings.Contains(source[0], "|") || !isTableRule(source[1]) {
		return nil, 0
	}
	rows := []tableRow{p.cells(source[0], p.tone.With(Bold))}
	columns := len(rows[0].cells)
	for used = 2; used < len(source) && strings.Contains(source[used], "|"); used++ {
		rows = append(rows, p.cells(source[used], p.tone))
		columns = max(columns, len(rows[used-1].cells))
	}
	const narrowestColumn = 6
	layout := Table{Columns: slices.Repeat([]Column{{Min: narrowestColumn}}, columns)}
	widths := layout.fit(naturalWidths(rows, columns), p.code)
	if p.code > 0 && totalWidth(widths) > p.code {
		return nil, 0
	}
	for i, row := range rows {
		lines = append(lines, wrapRow(row.cells, widths)...)
		if i == 0 {
			lines = append(lines, p.Paint(Dim, strings.Repeat("─", max(totalWidth(widths), 0))))
		}
	}
	return lines, used
}

func (p pen) cells(line string, style Style) tableRow {
	const escapedBar = "\x00" // safe text has none
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, escapedBar)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = p.inline(Line(strings.ReplaceAll(cell, escapedBar, "|")), style)
	}
	return tableRow{cells: cells}
}

func wrapRow(cells []string, widths []int) []string {
	var lines []string
	offset := 0
	for i, cell := range cells {
		if widths[i] == 0 {
			continue
		}
		for row, line := range Wrap(cell, widths[i]) {
			if row == len(lines) {
				lines = append(lines, "")
			}
			lines[row] = Pad(lines[row], offset) + line
		}
		offset += widths[i] + columnGap
	}
	return lines
}
