package ingest_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quoth/internal/history/historytest"
	"quoth/internal/source/claudecode/claudetest"
)

var seeds = flag.Uint64("seeds", 10, "how many histories each property is tried on")

func eachSeed(t *testing.T, try func(t *testing.T, random *rand.Rand, files []claudetest.File)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			generator := claudetest.NewGenerator(seed)
			generator.Damage = seed%2 == 1
			try(t, rand.New(rand.NewPCG(seed, 2)), generator.History(1, 14))
		})
	}
}

// wantAsOneSync compares a history with one that read the same home in a single sync.
func wantAsOneSync(t *testing.T, h *historytest.Scratch) {
	t.Helper()
	whole := historytest.Open(t, h.Home, t.TempDir())
	whole.Update()
	want := whole.Everything()
	if len(want) == 0 {
		t.Fatal("the history is empty")
	}
	if diff := cmp.Diff(want, h.Everything()); diff != "" {
		t.Fatalf("the history differs from that of one sync (-one +several):\n%s", diff)
	}
}

func TestFilesThatGrowInAnyOrderAndAreCutAnywhereGiveWhatOneSyncGives(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand, files []claudetest.File) {
		h := historytest.New(t)
		h.TreatAsLarge(1 << 20)
		written := make([]int, len(files))
		for step := 0; len(files) > 0; step++ {
			i := random.IntN(len(files))
			written[i] = min(len(files[i].Content), written[i]+1+random.IntN(5000))
			h.Write(files[i].Path, files[i].Content[:written[i]])
			if h.Update(); step%10 == 9 {
				wantAsOneSync(t, h)
			}
			if written[i] == len(files[i].Content) {
				files, written = slices.Delete(files, i, i+1), slices.Delete(written, i, i+1)
			}
		}
		wantAsOneSync(t, h)
	})
}

func TestALogCutAtEveryByteGivesWhatOneSyncGives(t *testing.T) {
	s := claudetest.NewSession(1)
	s.Note(claudetest.Fields{"type": "ai-title", "aiTitle": "Pears 🍐"})
	s.User("Prune the pears")
	s.Reply("Pruned")
	content := append([]byte("\xef\xbb\xbf"), s.Bytes()...)
	h := historytest.New(t)
	for cut := range len(content) + 1 {
		h.Write(s.Path(), content[:cut])
		if h.Update(); cut%97 == 50 {
			wantAsOneSync(t, h)
		}
	}
	wantAsOneSync(t, h)
}

func TestSmallBatchesGiveWhatOneSyncGives(t *testing.T) {
	generator := claudetest.NewGenerator(3)
	generator.OutputWords = 3000
	h := historytest.New(t)
	h.TreatAsLarge(1 << 10)
	for _, file := range generator.History(1, 100) {
		h.Write(file.Path, file.Content)
	}
	if report := h.Update(); report.Bytes < 3<<20 {
		t.Fatalf("the history has only %d bytes, too few for several chunks", report.Bytes)
	}
	wantAsOneSync(t, h)
}

func TestARebuildWithNoSourcesGivesTheSameHistory(t *testing.T) {
	eachSeed(t, func(t *testing.T, _ *rand.Rand, files []claudetest.File) {
		h := historytest.New(t)
		for _, file := range files {
			h.Write(file.Path, file.Content[:len(file.Content)/2])
			h.Update()
			h.Write(file.Path, file.Content)
		}
		h.Update()
		want := h.Everything()
		h.Must(os.RemoveAll(h.Home))
		h.Must(os.Remove(h.Index.Path()))
		h.Update()
		if diff := cmp.Diff(want, h.Everything()); diff != "" {
			t.Fatalf("the rebuilt history differs (-before +after):\n%s", diff)
		}
	})
}

func TestALogReplacedByAShorterOneLosesNeitherOldTurnsNorNew(t *testing.T) {
	const before = 6
	for kept := range before {
		s := claudetest.NewSession(1)
		var want []string
		turn := func(words string) {
			s.User(words)
			s.Reply("Done: " + words)
			want = append(want, words)
		}
		for i := range before {
			turn(fmt.Sprint("old ", i))
		}
		h := historytest.New(t)
		h.Write(s.Path(), s.Bytes())
		h.Update()
		if s.Lines = s.Lines[:2*kept]; kept == 0 {
			s.Parent = ""
		}
		turn("new")
		h.Write(s.Path(), s.Bytes())
		h.Update()
		if diff := cmp.Diff(want, h.Rows("SELECT text FROM entity_unified WHERE level = 6 ORDER BY position")); diff != "" {
			t.Errorf("with %d turns kept, the turns differ (-want +got):\n%s", kept, diff)
		}
		if got := h.Rows("SELECT sum(output_tokens), max(abandoned) FROM api_calls, (SELECT max(abandoned) AS abandoned FROM entries)"); got[0] != "70|0" {
			t.Errorf("with %d turns kept, output tokens and abandoned entries are %s, want 70|0", kept, got[0])
		}
	}
}
