// Package phrase finds wording in a text: the very words, or the nearest passage. It compares words, and
// knows nothing of meaning.
package phrase

import (
	"strings"
	"unicode/utf8"

	"quoth/internal/terms"
)

// word is a word of a text. Each Chinese, Japanese or Korean character is one.
type word struct {
	folded, stem string
	start, end   int
}

// Text is a text cut into words, ready to be compared many times.
type Text struct {
	source string
	words  []word
}

// Cut prepares a text. Case, spacing and punctuation play no part in any comparison.
func Cut(source string) Text {
	text := Text{source: source}
	start := -1
	closeWord := func(end int) {
		if start >= 0 {
			folded := strings.ToLower(strings.ReplaceAll(source[start:end], "’", "'"))
			text.words = append(text.words, word{folded, stem(folded), start, end})
		}
		start = -1
	}
	for at, r := range source {
		switch {
		case terms.IsUnspaced(r):
			closeWord(at)
			start = at
			closeWord(at + utf8.RuneLen(r))
		case terms.IsWordRune(r):
			if start < 0 {
				start = at
			}
		case (r == '\'' || r == '’') && start >= 0 && startsWord(source[at+utf8.RuneLen(r):]):
		default:
			closeWord(at)
		}
	}
	closeWord(len(source))
	return text
}

// Len is the number of words.
func (t Text) Len() int { return len(t.words) }

func startsWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return terms.IsWordRune(r)
}

// stem makes skip, skips, skipped and skipping equal. It is crude, and only ever ranks near matches.
func stem(folded string) string {
	const shortest = 3
	for _, suffix := range [...]string{"'s", "ing", "ed", "s", "e"} {
		if rest, found := strings.CutSuffix(folded, suffix); found && len(rest) >= shortest {
			folded = rest
		}
	}
	if n := len(folded); n > shortest && folded[n-1] == folded[n-2] && folded[n-1] >= 'a' && folded[n-1] <= 'z' {
		return folded[:n-1]
	}
	return folded
}

// The weights of words.
const filler, telling = 1, 8

// weight is how much a word tells. Negations count in full.
func weight(folded string) int {
	switch folded {
	case "a", "an", "the", "and", "or", "but", "if", "so", "of", "to", "in", "on", "at", "by", "for", "with", "from", "as",
		"is", "are", "was", "were", "be", "been", "it", "its", "it's", "this", "that", "these", "those", "there", "then",
		"i", "i'm", "me", "my", "we", "our", "you", "your", "they", "their", "them", "do", "does", "did", "have", "has", "had",
		"can", "could", "will", "would", "should", "please", "just", "also", "let's", "ok", "okay", "now", "what", "which":
		return filler
	}
	return telling
}

// Opening is the text's first words, at most so many.
func (t Text) Opening(words int) string {
	if words >= len(t.words) {
		return t.source
	}
	return t.source[:t.words[words].start]
}
