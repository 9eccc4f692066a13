package evidence

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold is the form in which names and quotes are compared. It ignores case, spacing, the style of
// quotation marks, Slack's escapes and its marks for bold and code.
func Fold(text string) string {
	var folded strings.Builder
	folded.Grow(len(text))
	space := false
	for _, r := range norm.NFC.String(html.UnescapeString(text)) {
		switch r {
		case '*', '`':
			continue
		case '‘', '’':
			r = '\''
		case '“', '”':
			r = '"'
		}
		if unicode.IsSpace(r) {
			space = folded.Len() > 0
			continue
		}
		if space {
			folded.WriteByte(' ')
			space = false
		}
		folded.WriteRune(unicode.ToLower(r))
	}
	return folded.String()
}

// FirstName is the first word of a name.
func FirstName(name string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(name), " ")
	return first
}

// IsFullName reports whether a name has a surname. An initial is not one.
func IsFullName(name string) bool {
	words := strings.Fields(name)
	return len(words) > 1 && utf8.RuneCountInString(strings.TrimSuffix(words[len(words)-1], ".")) > 1
}

// Holds reports whether a phrase stands in a text as whole words. Both are folded already.
func Holds(text, phrase string) bool {
	for from := 0; phrase != ""; {
		found := strings.Index(text[from:], phrase)
		if found < 0 {
			break
		}
		start := from + found
		if startsWord(text, start) && endsWord(text, start+len(phrase)) {
			return true
		}
		from = start + 1
	}
	return false
}

// inWord leaves out scripts that put no spaces between words, in which a name may start anywhere.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20-'a' < 26 && r|0x20 >= 'a' || r >= '0' && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r)) && !unspaced(r)
}

func unspaced(r rune) bool {
	return r >= 0x3040 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// joins reports whether a character between two words makes one of them, as in an address or a file name.
func joins(r rune) bool { return r == '.' || r == '_' || r == '@' || r == '-' }

func startsWord(text string, at int) bool {
	before, size := utf8.DecodeLastRuneInString(text[:at])
	if joins(before) {
		before, _ = utf8.DecodeLastRuneInString(text[:at-size])
	}
	return !inWord(before)
}

func endsWord(text string, at int) bool {
	after, size := utf8.DecodeRuneInString(text[at:])
	if joins(after) {
		after, _ = utf8.DecodeRuneInString(text[at+size:])
	}
	return !inWord(after)
}

// firstWord returns the word at the start of text: letters and digits, or one character of an unspaced script.
func firstWord(text string) string {
	for i, r := range text {
		if i == 0 && unspaced(r) {
			return text[:utf8.RuneLen(r)]
		}
		if !inWord(r) {
			return text[:i]
		}
	}
	return text
}
