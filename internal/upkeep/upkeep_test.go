package upkeep

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quoth/internal/archive"
	"quoth/internal/history/historytest"
	"quoth/internal/index"
	"quoth/internal/ingest"
	. "quoth/internal/source/claudecode/claudetest"
	"quoth/internal/sqlite"
)

func conversationOf(t *testing.T, h *historytest.Scratch, s *Session) index.Conversation {
	t.Helper()
	c, err := h.Conversation(t.Context(), s.ID, index.Filter{})
	h.Must(err)
	return c
}

func TestForgettingLeavesNoTraceInTheDataFolder(t *testing.T) {
	h, kept, secret := historytest.New(t), NewSession(1), NewSession(2)
	NewGenerator(1).Turns(kept, 20)
	secret.Directory = "/work/zyzzyva-project"
	secret.User("zyzzyva in a prompt")
	secret.Result(secret.Call("mcp__zyzzyva__dig", Fields{"path": "zyzzyva"}), "zyzzyva in output")
	secret.Record("assistant", Fields{"gitBranch": "zyzzyva-branch", "message": Fields{"id": "m", "content": "x", "usage": Fields{"output_tokens": 1}}})
	secret.Note(Fields{"type": "ai-title", "aiTitle": "zyzzyva title"})
	h.Write(kept.Path(), kept.Bytes())
	h.Update()
	want := h.Everything()
	secretFiles := []File{
		{Path: ".claude/projects/-zyzzyva/" + secret.ID + ".jsonl", Content: secret.Bytes()},
		{Path: ".claude/projects/-zyzzyva/" + secret.ID + "/tool-results/a.txt", Content: []byte("zyzzyva in a side file")},
		{Path: ".claude/projects/-zyzzyva/sessions-index.json", Content: []byte(`{"id":"` + secret.ID + `","firstPrompt":"zyzzyva"}`)},
	}
	for _, file := range secretFiles {
		h.Write(file.Path, file.Content)
	}
	h.Update()

	h.Must(Forget(t.Context(), h.History, conversationOf(t, h, secret), ingest.Request{}))
	h.Update()
	files, _ := filepath.Glob(filepath.Join(h.Dir, "*"))
	for _, file := range files {
		content, _ := os.ReadFile(file)
		if bytes.Contains(content, []byte("zzyva")) || bytes.Contains(content, archive.Pack(secret.Bytes()).Packed[:40]) {
			t.Errorf("%s still holds it", filepath.Base(file))
		}
	}
	if diff := cmp.Diff(want, h.Everything()); diff != "" {
		t.Errorf("the rest changed (-want +got):\n%s", diff)
	}

	_, err := Allow(h.History, secret.ID[:8])
	if h.Must(err); h.Update().Files != len(secretFiles) {
		t.Error("once allowed, its files did not all come back")
	}
}

func TestForgettingAnOriginalMakesItsForksCopyTheOriginal(t *testing.T) {
	h, parent := historytest.New(t), NewSession(1)
	parent.User("Plant")
	parent.Reply("Planted")
	fork := parent.Fork(2)
	fork.User("Graft")
	h.Write(parent.Path(), parent.Bytes())
	h.Write(fork.Path(), fork.Bytes())
	h.Update()
	plan, err := PlanForget(t.Context(), h.History, conversationOf(t, h, parent))
	if h.Must(err); len(plan.Forks) != 1 || plan.Forks[0].Session != fork.ID {
		t.Errorf("the plan names the forks %+v", plan.Forks)
	}
	h.Must(Forget(t.Context(), h.History, plan.Conversation, ingest.Request{}))
	if got := h.Rows("SELECT text FROM entity_unified WHERE level = 5 ORDER BY position"); !cmp.Equal(got, []string{"Plant", "Planted", "Graft"}) {
		t.Errorf("got %q", got)
	}
}

func TestRestoreNeverOverwritesAndCanPickAGeneration(t *testing.T) {
	h, s := historytest.New(t), NewSession(1)
	s.User("old")
	old := s.Bytes()
	path := h.Write(s.Path(), old)
	h.Update()
	s.Lines = nil
	s.User("new")
	h.Write(s.Path(), s.Bytes())
	h.Update()
	try := func(request RestoreRequest, outcome Outcome, content []byte) {
		t.Helper()
		done, err := Restore(t.Context(), h.History, request)
		h.Must(err)
		if got, _ := os.ReadFile(done[0].Path); len(done) != 1 || done[0].Outcome != outcome || !bytes.Equal(got, content) {
			t.Errorf("%+v: got %+v holding %q", request, done, got)
		}
	}
	try(RestoreRequest{}, Present, s.Bytes())
	try(RestoreRequest{Generation: 1}, Conflict, s.Bytes())
	try(RestoreRequest{Generation: 1, To: t.TempDir()}, Restored, old)
	h.Must(os.RemoveAll(filepath.Dir(path)))
	try(RestoreRequest{Conversation: s.Conversation()}, Restored, s.Bytes())
}

func TestADestinationStaysInItsFolder(t *testing.T) {
	for original, want := range map[string]string{"/a/b": "/to/a/b", "/../../etc/x": "/to/etc/x", `C:\Users\..\..\..\x`: "/to/x", "streams/a": "/to/streams/a"} {
		if got := filepath.ToSlash(destination("/to", original)); got != want {
			t.Errorf("%s: got %s, want %s", original, got, want)
		}
	}
}

func tamper(h *historytest.Scratch, database, statement string) {
	conn, err := sqlite.Connect(database, 0)
	h.Must(err)
	h.Must(conn.Script(statement))
	h.Must(conn.Close())
}

func TestVerify(t *testing.T) {
	const flipABit = "UPDATE chunk SET zstd = unhex(substr(hex(zstd), 1, 60) || iif(substr(hex(zstd), 61, 1) = '0', '1', '0') || substr(hex(zstd), 62)) WHERE id = 1"
	for name, c := range map[string]struct {
		harm    func(h *historytest.Scratch, log string)
		problem string
		ok      bool
	}{
		"a sound archive": {harm: func(*historytest.Scratch, string) {}, ok: true},
		"a flipped bit": {
			func(h *historytest.Scratch, _ string) { tamper(h, h.Archive.Path(), flipABit) }, ".jsonl: bytes 0 to", true,
		},
		"a flipped bit whose source is gone": {
			func(h *historytest.Scratch, log string) {
				tamper(h, h.Archive.Path(), flipABit)
				h.Must(os.Remove(log))
			}, ".jsonl: bytes 0 to", false,
		},
		"a wrong index": {
			func(h *historytest.Scratch, _ string) {
				tamper(h, h.Index.Path(), "UPDATE entry SET text = 'Fell' WHERE id = 1")
			}, "index.db: its entries differ", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			h, s := historytest.New(t), NewSession(1)
			s.User("Prune")
			s.Result(s.Call("Bash", nil), "3 branches")
			log := h.Write(s.Path(), s.Bytes())
			h.Update()
			want := h.Everything()
			c.harm(h, log)
			h = historytest.Open(t, h.Home, h.Dir)
			result, err := Verify(t.Context(), h.History, ingest.Request{})
			h.Must(err)
			var problems string
			for _, p := range result.Problems {
				problems += p.Path + ": " + p.Problem
			}
			if result.OK != c.ok || !strings.Contains(problems, c.problem) || c.problem == "" && problems != "" {
				t.Errorf("got %+v", result)
			}
			if got := h.Everything(); c.ok && !cmp.Equal(want, got) || len(got) != len(want) {
				t.Errorf("afterwards the history is %q", got)
			}
		})
	}
}
