package search

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// A needle can hide behind one of JSON's escapes, one of a terminal's, or a letter whose other case is ASCII.
var (
	hidingEscapes = [][]byte{[]byte(`\u00`), []byte(`\u01`), []byte(`\u21`)}
	hidingRunes   = [][]byte{{0x1b}, []byte("\u009b"), []byte("\u0130"), []byte("\u0131"), []byte("\u017f"), []byte("\u212a")}
)

// mightMatch rules out most records from their raw bytes, which is far quicker than reading them.
func (m *matcher) mightMatch(raw []byte) bool {
	for _, needle := range m.needles {
		isNeedle := func(rest []byte) bool { return bytes.EqualFold(rest[:len(needle)], needle) }
		if !anyStart(raw, needle, isNeedle) {
			return mightHide(raw)
		}
	}
	return true
}

func mightHide(raw []byte) bool {
	isEscape := func(rest []byte) bool {
		return slices.ContainsFunc(hidingEscapes, func(escape []byte) bool { return bytes.HasPrefix(rest, escape) })
	}
	return anyStart(raw, []byte(`\u`), isEscape) || slices.ContainsFunc(hidingRunes, func(r []byte) bool { return bytes.Contains(raw, r) })
}

// anyStart reports whether test accepts the text from some offset. It tries eight offsets at a time, and asks
// only where the text has a word's first and last byte in their places, in either case.
func anyStart(text, word []byte, test func(rest []byte) bool) bool {
	const eachByte, lowerCase, highBits = 0x0101010101010101, 0x2020202020202020, 0x8080808080808080
	gap := len(word) - 1
	first, last := uint64(word[0])*eachByte, uint64(word[gap])*eachByte
	for ; len(text) >= gap+8; text = text[8:] {
		differs := ((binary.LittleEndian.Uint64(text) ^ first) | (binary.LittleEndian.Uint64(text[gap:]) ^ last)) &^ lowerCase
		for zeros := (differs - eachByte) &^ differs & highBits; zeros != 0; zeros &= zeros - 1 {
			if test(text[bits.TrailingZeros64(zeros)/8:]) {
				return true
			}
		}
	}
	for ; len(text) > gap; text = text[1:] {
		if test(text) {
			return true
		}
	}
	return false
}
