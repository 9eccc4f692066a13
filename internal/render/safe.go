// Package render turns entries and figures into text for terminals, Markdown, JSON and spreadsheets.
//
// Text from a log is never trusted: it passes through Safe or Line before it is shown.
package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"quoth/internal/ansi"
)

// Safe makes text harmless to a terminal. It keeps tabs and line breaks, removes escape sequences,
// and spells out other control codes and whatever would reorder or hide text.
func Safe(text string) string {
	if isPlain(text) {
		return text
	}
	text = ansi.Strip(text)
	var out strings.Builder
	out.Grow(len(text))
	for at, r := range text {
		switch {
		case r == '\r' && strings.HasPrefix(text[at+1:], "\n"):
		case r == '\r' || r == '\u2028' || r == '\u2029':
			out.WriteByte('\n')
		case r == '\n' || r == '\t':
			out.WriteRune(r)
		case r < ' ':
			out.WriteRune('␀' + r)
		case isDeceptive(r):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Line is Safe for a place that holds one line: each run of white space becomes one space.
func Line(text string) string {
	if isASCII(text) && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(Safe(text)), " ")
}

// isASCII reports whether each byte is one visible character, or a space.
func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func isPlain(text string) bool {
	for _, r := range text {
		if r < ' ' && r != '\n' && r != '\t' || r > '~' && (r == utf8.RuneError || isDeceptive(r)) {
			return false
		}
	}
	return true
}

// isDeceptive covers DEL, the C1 controls, Unicode's line breaks, and bidirectional overrides and isolates.
func isDeceptive(r rune) bool {
	return r >= 0x7f && r <= 0x9f || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}
