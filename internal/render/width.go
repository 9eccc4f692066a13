package render

import (
	"strings"

	"github.com/rivo/uniseg"

	"quoth/internal/ansi"
)

const ellipsis = "…"

// Width is the number of terminal cells that one line takes. Styles take none.
func Width(line string) int {
	if isASCII(line) {
		return len(line)
	}
	width := 0
	for line = ansi.Strip(line); line != ""; {
		size, cells := nextCluster(line)
		line, width = line[size:], width+cells
	}
	return width
}

// Truncate cuts an unstyled line to at most width cells, and marks the cut.
func Truncate(line string, width int) string {
	if width <= 0 {
		return ""
	}
	if len(line) <= width && isASCII(line) || len(fitting(line, width)) == len(line) {
		return line
	}
	return strings.TrimRight(fitting(line, width-1), " ") + ellipsis
}

// TruncateLeft is like Truncate but keeps the end, which is the telling part of a path.
func TruncateLeft(line string, width int) string {
	if width <= 0 {
		return ""
	}
	excess := Width(line) - width
	if excess <= 0 {
		return line
	}
	for excess++; excess > 0 && line != ""; {
		size, cells := nextCluster(line)
		line, excess = line[size:], excess-cells
	}
	return ellipsis + line
}

// Pad adds spaces after a line until it takes width cells.
func Pad(line string, width int) string { return line + spaces(width-Width(line)) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// fitting is the longest start of an unstyled line that takes at most width cells.
func fitting(line string, width int) string {
	at := 0
	for at < len(line) {
		size, cells := nextCluster(line[at:])
		if width -= cells; width < 0 {
			break
		}
		at += size
	}
	return line[:at]
}

// nextCluster measures the first character as a reader sees it, accents and joined emoji included.
func nextCluster(text string) (size, cells int) {
	if text[0] >= ' ' && text[0] <= '~' && (len(text) == 1 || text[1] <= '~') {
		return 1, 1
	}
	cluster, _, cells, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return len(cluster), cells
}
