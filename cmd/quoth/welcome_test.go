package main

import (
	"path/filepath"
	"slices"
	"testing"

	"quoth/internal/source"
	"quoth/internal/source/all"
)

func TestOnlyAgentsThatAreHereDrawAWarning(t *testing.T) {
	b := newBench(t)
	env := source.Env{Home: b.home, OS: "linux", Getenv: func(string) string { return "" }}
	if got := expiryWarnings(all.Sources(), env); len(got) > 0 {
		t.Errorf("an empty home drew %q", got)
	}
	b.write(".claude/projects/kiln/notes.txt", nil)
	b.write(".claude/settings.json", []byte(`{"cleanupPeriodDays": 7}`))
	want := []string{"claudecode deletes its logs after 7 days (cleanupPeriodDays in " +
		filepath.Join(b.home, ".claude", "settings.json") + "); `quoth service install` archives them in time."}
	if got := expiryWarnings(all.Sources(), env); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
