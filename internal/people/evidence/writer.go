package evidence

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// WriterOf says who wrote some words of a span. A shared message belongs to its original's writer, and a
// block quote to no one unless exactly one earlier message holds it.
func (t *Timeline) WriterOf(m *Message, span *Span) Writer {
	switch span.Voice {
	case Shared:
		if original := t.byID[span.Writer.Original]; original != nil {
			return Writer{original.Poster, original.PosterName, original.ID}
		}
	case Quoted:
		if original := t.onlyEarlier(m, Fold(span.Text)); original != nil {
			return Writer{original.Poster, original.PosterName, original.ID}
		}
	case Own:
	}
	return span.Writer
}

// shortestQuote is the least that must match, in bytes, unless it is a whole message.
const shortestQuote = 16

// ownWords is what a message's poster wrote in it, folded.
type ownWords struct {
	text string
	sign signature
}

// signature has a bit for each word of a text, by which most texts are ruled out without being read.
type signature [2]uint64

func signatureOf(words []string) (s signature) {
	for _, word := range words {
		hash := xxhash.Sum64String(word)
		s[hash&1] |= 1 << (hash >> 58)
	}
	return s
}

func (s signature) covers(part signature) bool { return part[0]&^s[0] == 0 && part[1]&^s[1] == 0 }

func (t *Timeline) ownWords() []ownWords {
	if t.said == nil {
		t.said = make([]ownWords, len(t.messages))
		for i, m := range t.messages {
			for _, span := range m.Spans {
				if span.Voice == Own && m.Sort != Joined {
					t.said[i].text += Fold(span.Text) + "\n"
				}
			}
			t.said[i].sign = signatureOf(strings.Fields(t.said[i].text))
		}
	}
	return t.said
}

func (t *Timeline) onlyEarlier(m *Message, quote string) (found *Message) {
	var sign signature
	if words := strings.Fields(quote); len(words) > 2 {
		sign = signatureOf(words[1 : len(words)-1]) // those at the ends may have been cut
	}
	before, _ := slices.BinarySearchFunc(t.messages, m, byTime)
	for i, said := range t.ownWords()[:before] {
		if !said.sign.covers(sign) || !strings.Contains(said.text, quote) {
			continue
		}
		if other := t.messages[i]; other.Poster == "" || Workspace(other.Poster) == Workspace(m.Poster) {
			if found != nil || len(quote) < shortestQuote && said.text != quote+"\n" {
				return nil
			}
			found = other
		}
	}
	return found
}
