package phrase_test

import (
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"quoth/internal/insight/phrase"
)

func find(wording, text string) phrase.Match {
	return phrase.New(phrase.Cut(wording)).Find(phrase.Cut(text))
}

func TestFind(t *testing.T) {
	for _, c := range []struct {
		wording, text, passage string
		exact                  bool
	}{
		{"skip the migration", "Please SKIP the\n  migration.", "SKIP the\n  migration", true},
		{"don't push", "and don’t push yet", "don’t push", true},
		{"迁移", "先跳过迁移吧", "迁移", true},
		{"skip the migration", "I said that migrations can be skipped today", "migrations can be skipped", false},
		{"skip the migration", "skip lunch. Then skip my migration", "skip my migration", false},
		{"do push", "do not push", "push", false},
		{"skip", "nothing alike", "", false},
		{"?!", "?!", "", false},
	} {
		m := find(c.wording, c.text)
		if got := c.text[m.Start:m.End]; got != c.passage || m.Exact != c.exact {
			t.Errorf("%q in %q: %q, exact %v", c.wording, c.text, got, m.Exact)
		}
	}
}

func TestTellingWordsNearOneAnotherRankFirst(t *testing.T) {
	ranked := []string{
		"skip the migration",
		"the migration was skipped",
		"skipping migrations",
		"skip a b c d e f g h i j k l m n o p the migration",
		"the weather",
	}
	for i := 1; i < len(ranked); i++ {
		if !find(ranked[0], ranked[i-1]).Better(find(ranked[0], ranked[i])) {
			t.Errorf("%q should be nearer than %q", ranked[i-1], ranked[i])
		}
	}
}

func TestAnyTextHoldsItsOwnPart(t *testing.T) {
	piece := rapid.StringOf(rapid.RuneFrom([]rune("abs ing'’É迁\n.")))
	rapid.Check(t, func(t *rapid.T) {
		part := piece.Draw(t, "part")
		source := piece.Draw(t, "before") + " " + part + " " + piece.Draw(t, "after")
		wording, text := phrase.Cut(part), phrase.Cut(source)
		if wording.Len() == 0 {
			return
		}
		m := phrase.New(wording).Find(text)
		start, end := phrase.Passage(source, m, rapid.IntRange(0, 9).Draw(t, "margin"))
		if !m.Exact || !phrase.New(wording).MayBeIn(source) || start > m.Start || end < m.End || !utf8.ValidString(source[start:end]) {
			t.Fatalf("match %+v, passage %d to %d", m, start, end)
		}
	})
}
