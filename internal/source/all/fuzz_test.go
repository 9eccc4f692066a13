package all_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"quoth/internal/entry"
	"quoth/internal/source"
	"quoth/internal/source/all"
	"quoth/internal/source/claudecode/claudetest"
	"quoth/internal/spine"
)

// FuzzEveryReaderAndTheSpine gives any bytes to each reader, under the claims of files that it knows.
func FuzzEveryReaderAndTheSpine(f *testing.F) {
	for _, file := range claudetest.NewGenerator(1).History(1, 3) {
		f.Add(file.Path, file.Content)
	}
	cases, err := filepath.Glob("../*/testdata/*.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, name := range cases {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, section := range strings.Split(string(text), "\n-- ")[1:] {
			path, content, _ := strings.Cut(section, " --\n")
			f.Add(path, []byte(content))
		}
	}
	f.Fuzz(func(t *testing.T, path string, content []byte) {
		file := source.File{Path: "/home/gardener/" + path}
		for _, src := range all.Sources() {
			if claim, _ := src.Claim(file, content); !claim.Opaque {
				checkReading(t, src, file, claim, content)
			}
		}
	})
}

func checkReading(t *testing.T, src source.Source, file source.File, claim source.Claim, content []byte) {
	scanner, err := source.NewScanner(src, file, claim, nil)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = scanner.Detailed().Write(content)
	if _, err := scanner.Finish(); err != nil {
		t.Fatal(err)
	}
	c, in := spine.Conversation{ID: "c"}, &spine.File{}
	for _, e := range scanner.Take() {
		if !utf8.ValidString(e.Text) || e.Native == "" || e.Kind == "" || e.Author == "" || e.Source.Offset+e.Source.Length > int64(len(content)) {
			t.Fatalf("%s gave an unsound entry: %+v", src.Name(), e)
		}
		c.Nodes = append(c.Nodes, new(spine.NodeOf(&e, new(e.Class), in)))
	}
	count := len(c.Nodes)
	spine.Link(&c)
	ids := map[string]bool{}
	for _, n := range c.Nodes {
		if ids[n.ID()] = true; n.Turn < 1 || n.Turn > len(c.Turns) || n.CopyOf == n.ID() || n.Flags.Has(entry.Repeat) && n.CopyOf == "" {
			t.Fatalf("%s: %s is in turn %d of %d, and a copy of %q", src.Name(), n.ID(), n.Turn, len(c.Turns), n.CopyOf)
		}
	}
	if len(ids) != count {
		t.Fatalf("%s: %d entries have %d ids", src.Name(), count, len(ids))
	}
}
