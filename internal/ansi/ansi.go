// Package ansi removes terminal escape sequences from text. It imports nothing of ours.
package ansi

import "strings"

const (
	escape = 0x1b
	bell   = 0x07
)

// Strip removes every escape sequence. Text that has none is returned as it is, without copying.
func Strip(text string) string {
	at := strings.IndexByte(text, escape)
	if at < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for at >= 0 {
		out.WriteString(text[:at])
		text = text[at+SequenceLength(text[at:]):]
		at = strings.IndexByte(text, escape)
	}
	out.WriteString(text)
	return out.String()
}

// SequenceLength measures the sequence at the start of text, which must start with an escape.
// A sequence that is never finished gives up only its opening, so that it cannot hide what follows.
func SequenceLength(text string) int {
	if len(text) < 2 {
		return len(text)
	}
	switch text[1] {
	case '[':
		return throughFinal(text, 2, 0x3f)
	case ']', 'P', 'X', '^', '_':
		return throughTerminator(text)
	}
	return throughFinal(text, 1, 0x2f)
}

// throughFinal skips parameter bytes, which run from a space to lastParameter, and the byte that ends them.
func throughFinal(text string, opening int, lastParameter byte) int {
	at := opening
	for at < len(text) && text[at] >= ' ' && text[at] <= lastParameter {
		at++
	}
	if at < len(text) && text[at] > lastParameter && text[at] <= '~' {
		return at + 1
	}
	return opening
}

func throughTerminator(text string) int {
	for at := 2; at < len(text) && text[at] != '\n'; at++ {
		if text[at] == bell {
			return at + 1
		}
		if text[at] == escape {
			if strings.HasPrefix(text[at+1:], `\`) {
				return at + 2
			}
			break
		}
	}
	return 2
}
