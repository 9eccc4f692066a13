package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quoth/internal/source"
)

func TestOnlyTheTableOfListIsCutByDefault(t *testing.T) {
	home := t.TempDir()
	folder := filepath.Join(home, ".claude", "projects", "-x")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for i := range 52 {
		log := fmt.Appendf(nil, `{"type":"user","uuid":"u%d","parentUuid":null,"sessionId":"s%[1]d","cwd":"/x",`+
			`"timestamp":"2026-01-01T09:%02[1]d:00Z","message":{"role":"user","content":"prompt %[1]d"}}`+"\n", i)
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("s%d.jsonl", i)), log, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for flag, want := range map[string]struct {
		rows    int
		warning string
	}{
		"--no-pager": {50, "Showing 50 of 52 conversations; --limit 0 shows them all.\n"},
		"--limit=0":  {52, ""},
		"--json":     {52, ""},
	} {
		var out, errOut strings.Builder
		a := &app{out: &out, errOut: &errOut, env: source.Env{Home: home, Getenv: func(string) string { return "" }}}
		root := a.newRoot()
		root.SetArgs([]string{"list", flag, "--data", filepath.Join(home, "data")})
		if err, closing := root.ExecuteContext(t.Context()), a.close(); err != nil || closing != nil {
			t.Fatal(err, closing)
		}
		if rows := strings.Count(out.String(), "prompt "); rows != want.rows || errOut.String() != want.warning {
			t.Errorf("%s: got %d rows and %q, want %v", flag, rows, &errOut, want)
		}
	}
}
