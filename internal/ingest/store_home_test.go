package ingest_test

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
	"quoth/internal/ingest"
	"quoth/internal/source"
	"quoth/internal/source/all"
	"quoth/internal/source/sourcetest"
	"quoth/internal/sqlite"
)

const (
	openCodeDB = ".local/share/opencode/opencode.db"
	editorDB   = ".config/Cursor/User/globalStorage/state.vscdb"
	chatDB     = ".cursor/chats/0/s/store.db"
)

// storeHome is a home folder with agents' stores in it, and a history that syncs it.
type storeHome struct {
	testing.TB
	*history.History
	home string
}

// newStoreHome lays out the readers' own cases, syncing where they say to.
func newStoreHome(tb testing.TB, cases ...string) *storeHome {
	tb.Helper()
	home, err := filepath.EvalSymlinks(tb.TempDir())
	h := &storeHome{TB: tb, home: home}
	h.must(err)
	h.History, err = history.Open(history.Options{Dir: tb.TempDir(), Sources: all.Sources(), Env: source.Env{Home: home, OS: "linux"}})
	h.must(err)
	tb.Cleanup(func() { h.must(h.Close()) })
	for _, name := range cases {
		parsed, err := txtar.ParseFile(filepath.Join("../source", filepath.Dir(name), "testdata", filepath.Base(name)+".txtar"))
		h.must(err)
		for _, file := range parsed.Files {
			if file.Name == "sync" {
				h.sync()
			} else if file.Name != "want" {
				sourcetest.Write(tb, home, file)
			}
		}
	}
	return h
}

func (h *storeHome) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *storeHome) path(name string) string { return filepath.Join(h.home, name) }

func (h *storeHome) run(database, script string) {
	sourcetest.Write(h, h.home, txtar.File{Name: database + ".sql", Data: []byte(script)})
}

// agent opens a database as its agent would, with no patience for locks.
func (h *storeHome) agent(database, script string) *sqlite.Conn {
	conn, err := sqlite.Connect(h.path(database), 0)
	h.must(err)
	h.Cleanup(func() { _ = conn.Close() })
	h.must(conn.Script("PRAGMA busy_timeout = 0;" + script))
	return conn
}

func (h *storeHome) age(name string) {
	long := time.Now().Add(-48 * time.Hour)
	h.must(os.Chtimes(h.path(name), long, long))
}

func (h *storeHome) sync(paths ...string) ingest.Report {
	h.Helper()
	report, err := h.Sync(h.Context(), ingest.Request{Paths: paths})
	h.must(err)
	return report
}

func (h *storeHome) said() (texts []string) {
	entries, err := h.Entries(h.Context(), index.EntryQuery{}, history.WithText)
	h.must(err)
	for _, e := range entries {
		if e.Author == entry.ByHuman && e.Text != "" && !e.IsCopy() {
			texts = append(texts, e.Text)
		}
	}
	slices.Sort(texts)
	return texts
}

func (h *storeHome) archived() (all []byte) {
	generations, err := h.Archive.Generations()
	h.must(err)
	for _, g := range generations {
		content, err := io.ReadAll(h.Archive.Content(g))
		h.must(err)
		all = append(all, content...)
	}
	return all
}

func (h *storeHome) files(folder string) map[string][]byte {
	files := map[string][]byte{}
	h.must(fs.WalkDir(os.DirFS(folder), ".", func(name string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() {
			files[name], err = os.ReadFile(filepath.Join(folder, name))
		}
		return err
	}))
	return files
}

func openCodePrompt(id int, text string) string {
	return fmt.Sprintf(`INSERT INTO message VALUES ('m%[1]d', 'b', %[1]d, %[1]d, '{"role":"user","time":{"created":%[1]d}}');
		INSERT INTO part VALUES ('p%[1]d', 'm%[1]d', 'b', %[1]d, '{"type":"text","text":"%[2]s"}');`, 1772442001000+id, text)
}
