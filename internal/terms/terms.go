// Package terms says which terms of the full-text index stand for a text, and which a query needs.
//
// The index only narrows a search, and every hit is confirmed against the text. So a term may be coarse,
// as long as the term of any start of a word is a start of the word's own term.
package terms

import (
	"unicode"
	"unicode/utf8"
)

const (
	// longest is how many bytes of a word are kept, so that a term fits in a machine word.
	longest = 8
	// shortest is the length below which a term would match nearly every block.
	shortest = 3
	// A word is cut after its first digit, once it is this long. Numbers and hashes are most of the distinct
	// words in tool output, and few of the queries.
	longestWithDigit = 4
)

// term holds its first byte lowest.
type term uint64

// foldASCII maps a letter or digit to its lower case, and all else to 0.
const foldASCII = "" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x000123456789\x00\x00\x00\x00\x00\x00" +
	"\x00abcdefghijklmnopqrstuvwxyz\x00\x00\x00\x00\x00\x00abcdefghijklmnopqrstuvwxyz\x00\x00\x00\x00\x00"

// IsWordRune reports whether a rune is part of a word that is set off by spaces or punctuation.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return foldASCII[r] != 0
	}
	if r >= '←' && r < '①' || r >= '─' && r < '❶' { // arrows and box drawing, which fill tools' output
		return false
	}
	return (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) && !IsUnspaced(r)
}

// IsUnspaced reports whether a rune is of a script in which a word can start anywhere.
func IsUnspaced(r rune) bool {
	const prolongedSoundMark = 'ー'
	return r >= 0x0e00 && (r < 0x1200 || r >= 0x2e80) && (r == prolongedSoundMark ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// Fold maps a rune to the one that stands for all its cases.
func Fold(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// each shows visit a text's terms. The flag says that a longer word could not have a longer term.
func each(text string, visit func(t term, full bool)) {
	for i := 0; i < len(text); {
		c := text[i]
		if c < utf8.RuneSelf && foldASCII[c] == 0 {
			i++
			continue
		}
		if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(text[i:])
			if !IsWordRune(r) {
				if IsUnspaced(r) {
					visit(pairAt(text[i:], size))
				}
				i += size
				continue
			}
		}
		var w word
		if i = w.read(text, i); w.length >= shortest {
			visit(w.term, w.length >= w.limit)
		}
	}
}

// pairAt is the term of an unspaced rune and the one after it.
func pairAt(text string, size int) (t term, full bool) {
	if next, nextSize := utf8.DecodeRuneInString(text[size:]); IsUnspaced(next) {
		size, full = size+nextSize, true
	}
	for i := range size {
		t |= term(text[i]) << (8 * i)
	}
	return t, full
}

type word struct {
	term          term
	length, limit int
}

// read takes in the word at text[i], and returns its end.
func (w *word) read(text string, i int) int {
	w.limit = longest
	for i < len(text) {
		if c := text[i]; c < utf8.RuneSelf {
			if c = foldASCII[c]; c == 0 {
				break
			}
			w.add(c)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !IsWordRune(r) {
			break
		}
		var encoded [utf8.UTFMax]byte
		for _, c := range utf8.AppendRune(encoded[:0], Fold(r)) {
			w.add(c)
		}
		i += size
	}
	return i
}

func (w *word) add(c byte) {
	if w.length < w.limit {
		w.term |= term(c) << (8 * w.length)
		if w.length++; c <= '9' {
			w.limit = min(w.limit, max(w.length, longestWithDigit))
		}
	}
}

func (t term) appendTo(out []byte) []byte {
	for ; t != 0; t >>= 8 {
		out = append(out, byte(t))
	}
	return out
}

// Query is the FTS5 expression for the blocks that can hold every one of some literal texts. It is empty
// when the index cannot narrow the search.
func Query(literals ...string) string {
	const most = 24 // more would not narrow it further
	var query []byte
	seen := map[term]bool{}
	for _, literal := range literals {
		each(literal, func(t term, full bool) {
			if seen[t] || len(seen) >= most {
				return
			}
			seen[t] = true
			query = append(t.appendTo(append(query, ` "`...)), '"')
			if !full {
				query = append(query, '*')
			}
		})
	}
	return string(query)
}
