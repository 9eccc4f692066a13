package render

import (
	"strings"
	"testing"
	"time"

	"quoth/internal/entry"
)

func typeAndFinish(t *testing.T, terminal Terminal) (whileTyping, after string) {
	t.Helper()
	var out strings.Builder
	typist := NewTypist(NewPrinter(&out, View{Terminal: terminal, Zone: time.UTC, Verbose: true}))
	block := entry.Entry{Class: entry.Class{Kind: entry.Assistant, Author: entry.ByAssistant}, Native: "a", Thread: entry.MainThread}
	for _, piece := range []string{"", "One\nUs", "er \x1b[2Jtwo"} {
		if err := typist.Type(&block, piece); err != nil {
			t.Fatal(err)
		}
	}
	whileTyping = out.String()
	block.Native, block.Text = "b", "One\nUser two"
	if err := typist.Print(&block); err != nil {
		t.Fatal(err)
	}
	return whileTyping, strings.TrimPrefix(out.String(), whileTyping)
}

func TestTypistGivesAPipeEachWordOnce(t *testing.T) {
	if typed, after := typeAndFinish(t, Terminal{}); typed != "Assistant\n  One\n  User two" || after != "\n" {
		t.Errorf("it typed %q and then printed %q", typed, after)
	}
}

func TestTypistDrawsOverWhatATerminalWasShown(t *testing.T) {
	typed, after := typeAndFinish(t, Terminal{Width: 80, Colour: true, Interactive: true})
	if !strings.HasSuffix(typed, "  One\n  User two\n") || strings.Contains(typed, "\x1b[2J") {
		t.Errorf("it typed %q", typed)
	}
	if !strings.HasPrefix(after, "\x1b[4F\x1b[J") || !strings.Contains(after, "User two") {
		t.Errorf("it then printed %q", after)
	}
}
