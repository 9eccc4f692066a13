package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Match is the place in a text that comes nearest to a phrase.
type Match struct {
	Start, End int // in bytes
	// Share is how much of the phrase's wording is there, from 0 to 1. Filler words count for little.
	Share float64
	// Exact says that all the phrase's words are there, in order, with no other word between.
	Exact bool
}

// Better reports whether m is the nearer match.
func (m Match) Better(other Match) bool {
	switch {
	case m.Exact != other.Exact:
		return m.Exact
	case m.Share != other.Share:
		return m.Share > other.Share
	}
	return m.End-m.Start < other.End-other.Start
}

// Phrase is wording to look for.
type Phrase struct {
	words   []word
	slots   map[string]int // by stem
	weights []int          // by slot
	total   int
}

// New prepares a phrase.
func New(wording Text) *Phrase {
	p := &Phrase{words: wording.words, slots: map[string]int{}}
	for _, w := range p.words {
		if _, seen := p.slots[w.stem]; !seen {
			p.slots[w.stem] = len(p.weights)
			p.weights = append(p.weights, weight(w.folded))
			p.total += weight(w.folded)
		}
	}
	return p
}

// MayBeIn is a quick test that saves cutting a text which holds none of the phrase's telling words.
func (p *Phrase) MayBeIn(source string) bool {
	folded := strings.ToLower(source)
	heaviest := 0
	if len(p.weights) > 0 {
		heaviest = slices.Max(p.weights)
	}
	for stem, slot := range p.slots {
		beforeApostrophe, _, _ := strings.Cut(stem, "'")
		if p.weights[slot] == heaviest && strings.Contains(folded, beforeApostrophe) {
			return true
		}
	}
	return false
}

// Find gives the nearest passage of a text. Its Share is 0 when they have no word in common.
func (p *Phrase) Find(text Text) Match {
	if len(p.words) == 0 {
		return Match{}
	}
	same := func(a, b word) bool { return a.folded == b.folded }
	for at := 0; at+len(p.words) <= len(text.words); at++ {
		if run := text.words[at : at+len(p.words)]; slices.EqualFunc(run, p.words, same) {
			return Match{Start: run[0].start, End: run[len(run)-1].end, Share: 1, Exact: true}
		}
	}
	return p.nearest(text)
}

// nearest slides a window over the text, so that words which lie far apart do not add up to a match.
func (p *Phrase) nearest(text Text) (best Match) {
	type hit struct{ at, slot int }
	reach := 2*len(p.words) + 6
	counts := make([]int, len(p.weights))
	var window []hit
	held := 0
	for at, w := range text.words {
		slot, wanted := p.slots[w.stem]
		if !wanted {
			continue
		}
		if counts[slot]++; counts[slot] == 1 {
			held += p.weights[slot]
		}
		window = append(window, hit{at, slot})
		for at-window[0].at >= reach || counts[window[0].slot] > 1 {
			if counts[window[0].slot]--; counts[window[0].slot] == 0 {
				held -= p.weights[window[0].slot]
			}
			window = window[1:]
		}
		// Filler at either end would stretch the passage into a neighbouring sentence.
		first := max(slices.IndexFunc(window, func(h hit) bool { return p.weights[h.slot] > filler }), 0)
		last := len(window) - 1
		for last > first && p.weights[window[last].slot] == filler {
			last--
		}
		found := Match{Start: text.words[window[first].at].start, End: text.words[window[last].at].end, Share: float64(held) / float64(p.total)}
		if found.Better(best) {
			best = found
		}
	}
	return best
}

// Passage widens a match to the lines that hold it, by at most margin bytes each way. Where it can, it cuts at a space.
func Passage(source string, m Match, margin int) (start, end int) {
	start, end = max(m.Start-margin, 0), min(m.End+margin, len(source))
	before, after := source[start:m.Start], source[m.End:end]
	if at := strings.LastIndexByte(before, '\n'); at >= 0 {
		start += at + 1
	} else if start > 0 {
		start += strings.IndexByte(before, ' ') + 1
	}
	if at := strings.IndexByte(after, '\n'); at >= 0 {
		end = m.End + at
	} else if at := strings.LastIndexByte(after, ' '); at >= 0 && end < len(source) {
		end = m.End + at
	}
	for start < m.Start && !utf8.RuneStart(source[start]) {
		start++
	}
	for end > m.End && end < len(source) && !utf8.RuneStart(source[end]) {
		end--
	}
	return start, end
}

// IsNegated reports whether the word just before a place in a text is an English negation.
func IsNegated(source string, at int) bool {
	const reach = 24
	before := strings.Fields(Even(source[max(at-reach, 0):at]))
	if len(before) == 0 {
		return false
	}
	last := strings.Trim(before[len(before)-1], `*_"(`)
	return strings.HasSuffix(last, "n't") || slices.Contains([]string{"not", "never", "dont", "cannot", "without"}, last)
}

// Even takes from a text the differences that nobody hears: case, spacing and the shape of quotation marks.
func Even(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		}
		return unicode.ToLower(r)
	}, text)), " ")
}
