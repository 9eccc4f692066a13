package render

import (
	"strings"

	"quoth/internal/ansi"
)

const (
	tabWidth = 4
	tabStop  = 8
)

// Wrap breaks safe text into lines of at most width cells, between words where it can.
// A style that crosses a break is closed and reopened. With no width, only the text's own breaks are used.
func Wrap(text string, width int) []string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if width <= 0 {
			lines = append(lines, line)
			continue
		}
		lines = wrapLine(lines, expandTabs(line), width)
	}
	return lines
}

func wrapLine(lines []string, line string, width int) []string {
	style := ""
	for {
		end := breakPoint(line, width)
		if end == len(line) {
			return append(lines, style+line)
		}
		head := style + strings.TrimRight(line[:end], " ")
		if style = openStyle(head); style != "" {
			head += reset
		}
		lines = append(lines, head)
		if line = strings.TrimLeft(line[end:], " "); line == "" || line == reset {
			return lines
		}
	}
}

// breakPoint is where the first row of a line ends. It always takes at least one character.
func breakPoint(line string, width int) int {
	used, opportunity, started := 0, 0, false
	for at := 0; at < len(line); {
		if line[at] == '\x1b' {
			at += ansi.SequenceLength(line[at:])
			continue
		}
		size, cells := nextCluster(line[at:])
		// Chinese and Japanese have no spaces, and may break at any character.
		if started && (line[at] == ' ' || cells > 1) {
			opportunity = at
		}
		if used > 0 && used+cells > width {
			if opportunity > 0 {
				return opportunity
			}
			return at
		}
		started = started || line[at] != ' '
		used, at = used+cells, at+size
	}
	return len(line)
}

// openStyle is the style still in force at the end of a line.
func openStyle(line string) string {
	at := strings.LastIndexByte(line, '\x1b')
	if at < 0 || strings.HasPrefix(line[at:], reset) {
		return ""
	}
	return line[at : at+ansi.SequenceLength(line[at:])]
}

func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var out strings.Builder
	used := 0
	for piece := range strings.SplitAfterSeq(line, "\t") {
		text, tabbed := strings.CutSuffix(piece, "\t")
		out.WriteString(text)
		if used += Width(text); tabbed {
			gap := tabWidth // an indent
			if text != "" {
				gap = tabStop - used%tabStop // a column
			}
			out.WriteString(spaces(gap))
			used += gap
		}
	}
	return out.String()
}
