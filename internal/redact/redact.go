// Package redact masks secrets and the home path in text that is about to be shown or shared.
//
// It recognises well-known token formats and the usual ways of writing a password. It cannot find a secret that
// looks like ordinary words.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"quoth/internal/ansi"
)

// Mask stands in for a secret.
const Mask = "[REDACTED]"

// reach bounds how far a rule looks before it decides, which keeps the scan linear.
const reach = 512

// Span is the bytes of a secret, from Start up to End.
type Span struct{ Start, End int }

// Secrets masks every secret in text, and counts them.
func Secrets(text string) (masked string, count int) {
	spans := Spans(text)
	return Excerpt(text, spans, 0, len(text)), len(spans)
}

// Spans finds the secrets in text. They are in order and do not overlap.
func Spans(text string) []Span {
	var spans []Span
	for at := 0; at < len(text); {
		var found Span
		end := at + 1
		switch c := text[at]; {
		case isAlphanumeric(c):
			end = skip(text, at, isAlphanumeric)
			found = secretAtWord(text, at, end)
		case c == ':' || c == '=':
			found = secretAtSeparator(text, at)
		case c == '-':
			found = privateKey(text, at)
		case c == '\\' || c == '%' || c == '\x1b':
			end = at + escapeLength(text[at:])
		}
		if found.End > found.Start {
			spans = append(spans, found)
		}
		at = max(end, found.End)
	}
	return merged(spans)
}

// Excerpt is text[from:to] with the spans of the whole text masked, even those that the cut falls inside.
func Excerpt(text string, spans []Span, from, to int) string {
	if len(spans) == 0 || from == to {
		return text[from:to]
	}
	var out strings.Builder
	for _, span := range spans {
		if span.End <= from || span.Start >= to {
			continue
		}
		out.WriteString(text[from:max(from, span.Start)])
		out.WriteString(Mask)
		from = min(span.End, to)
	}
	out.WriteString(text[from:to])
	return out.String()
}

// escapeLength measures an escape that would otherwise run into the word after it, as in \nKEY or %3DKEY.
func escapeLength(text string) int {
	switch {
	case text[0] == '\x1b':
		return ansi.SequenceLength(text)
	case text[0] == '%' && len(text) > 2 && isDigit(text[1]) && isAlphanumeric(text[2]):
		return 3
	case text[0] == '\\' && len(text) > 1 && strings.IndexByte(`nrt\`, text[1]) >= 0:
		return 2
	}
	return 1
}

// merged orders spans and joins those that touch.
func merged(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	out := spans[:0]
	for _, span := range spans {
		if last := len(out) - 1; last >= 0 && span.Start <= out[last].End {
			out[last].End = max(out[last].End, span.End)
		} else {
			out = append(out, span)
		}
	}
	return out
}

func skip(text string, at int, while func(byte) bool) int {
	for at < len(text) && while(text[at]) {
		at++
	}
	return at
}

func skipBack(text string, at int, while func(byte) bool) int {
	for at > 0 && while(text[at-1]) {
		at--
	}
	return at
}

func isDigit(c byte) bool        { return c-'0' < 10 }
func isUpper(c byte) bool        { return c-'A' < 26 }
func isLower(c byte) bool        { return c-'a' < 26 }
func isLetter(c byte) bool       { return isLower(c | 0x20) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isTokenByte(c byte) bool    { return isAlphanumeric(c) || c == '_' || c == '-' }
func isDottedByte(c byte) bool   { return isTokenByte(c) || c == '.' }
func isBase64Byte(c byte) bool   { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }
func isQuote(c byte) bool        { return c == '"' || c == '\'' || c == '`' }

func containsByte(text string, is func(byte) bool) bool {
	return skip(text, 0, func(c byte) bool { return !is(c) }) < len(text)
}

func within(text string, at int) string { return text[:min(len(text), at+reach)] }
