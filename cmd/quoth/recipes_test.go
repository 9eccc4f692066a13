package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quoth/examples"
	"quoth/internal/history"
	"quoth/internal/ingest"
	"quoth/internal/source/all"
)

// TestRecipes runs each query in docs/sql.md on the example history.
func TestRecipes(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	must(examples.WriteHome(home))
	h, err := history.Open(history.Options{Dir: t.TempDir(), Sources: all.Sources()})
	must(err)
	defer h.Close()
	_, err = h.Sync(t.Context(), ingest.Request{Paths: []string{home}})
	must(err)
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "sql.md"))
	must(err)

	var got strings.Builder
	for _, recipe := range regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		rows := -1
		err := h.SQL(t.Context(), recipe[1], func(columns []string, values []any) error {
			if rows++; values == nil {
				fmt.Fprintln(&got, "#", strings.Join(columns, " "))
			} else {
				fmt.Fprintln(&got, values...)
			}
			return nil
		})
		if err != nil || rows < 1 {
			t.Errorf("%d rows and error %v from:\n%s", rows, err, recipe[1])
		}
	}
	golden := filepath.Join("testdata", "recipes.golden")
	if *updateScripts {
		must(os.WriteFile(golden, []byte(got.String()), 0o600))
	}
	want, err := os.ReadFile(golden)
	must(err)
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Errorf("results (-want +got); if they are right, run with -update:\n%s", diff)
	}
}
