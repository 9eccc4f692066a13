package ingest_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
	"quoth/internal/ingest"
	"quoth/internal/source"
	"quoth/internal/source/all"
	"quoth/internal/source/rows"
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

func TestLoginTokensNeverReachTheDataFolder(t *testing.T) {
	const token = "planted4login4token"
	h := newStoreHome(t, "opencode/upgraded", "cursor/editor", "cursor/cli")
	plant := strings.NewReplacer("TOKEN", token).Replace
	h.run(openCodeDB, plant(`CREATE TABLE account (access_token); INSERT INTO account VALUES ('TOKEN');
		CREATE TABLE session_share (session_id, secret); INSERT INTO session_share VALUES ('b', 'TOKEN');
		ALTER TABLE session_v2 ADD COLUMN share_secret DEFAULT 'TOKEN'`))
	h.run(editorDB, plant(`CREATE TABLE ItemTable (key, value); INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', 'TOKEN');
		INSERT INTO cursorDiskKV VALUES ('cursorAuth/refreshToken', 'TOKEN');
		UPDATE cursorDiskKV SET value = json_set(value, '$.blobEncryptionKey', 'TOKEN', '$.modelConfig.apiKey', 'TOKEN') WHERE value LIKE '{%';
		UPDATE cursorDiskKV SET value = json_set(value, '$.anythingNew', 'TOKEN') WHERE key LIKE 'composerData:%'`))
	h.run(chatDB, plant(`UPDATE meta SET value = hex(json_set(CAST(unhex(value) AS TEXT), '$.blobEncryptionKey', 'TOKEN'));
		INSERT INTO meta VALUES ('auth', 'TOKEN'); INSERT INTO blobs VALUES ('aa', '{"login":"TOKEN"}')`))
	sourcetest.Write(t, h.home, txtar.File{Name: ".local/share/opencode/auth.json", Data: []byte(token)})

	if report := h.sync(); len(report.Unread) > 0 {
		t.Fatal(report.Unread)
	}
	stored := h.files(h.Dir)
	stored["the archive, unpacked"] = h.archived()
	for name, content := range stored {
		if bytes.Contains(content, []byte(token)) || bytes.Contains(content, fmt.Appendf(nil, "%X", token)) {
			t.Errorf("the token is in %s", name)
		}
	}
	for _, want := range []string{"Hotter.", "Cool it.", "yes"} {
		if !slices.Contains(h.said(), want) {
			t.Errorf("%q was not read", want)
		}
	}
}

func TestChangedAndDeletedRowsStay(t *testing.T) {
	h := newStoreHome(t, "opencode/v1")
	h.sync()
	before := h.said()
	h.run(openCodeDB, `UPDATE part SET data = '{"type":"text","text":"Light the old kiln."}' WHERE id = 'b1p0'`)
	if report := h.sync(); report.Files != 1 || bytes.Count(h.archived(), []byte(`"key":"message/b2"`)) != 1 {
		t.Errorf("one changed row had %d sessions and %d bytes archived", report.Files, report.Bytes)
	}
	h.run(openCodeDB, "DELETE FROM part; DELETE FROM message; DELETE FROM session")
	h.sync()
	want := append(before, "Light the old kiln.")
	if slices.Sort(want); !slices.Equal(h.said(), want) {
		t.Errorf("the archive has %q, not %q", h.said(), want)
	}
}

func TestReadsWhileTheAgentWrites(t *testing.T) {
	h := newStoreHome(t, "opencode/v1")
	agent := h.agent(openCodeDB, "PRAGMA journal_mode = WAL;"+openCodePrompt(1, "committed")+"BEGIN IMMEDIATE;"+openCodePrompt(2, "pending"))
	stamp := func() entry.Name {
		stamp, _ := rows.StampOf(h.path(openCodeDB), h.path(openCodeDB)+"-wal")
		return stamp
	}
	before := stamp()
	if report := h.sync(); len(report.Unread) > 0 || !slices.Contains(h.said(), "committed") || slices.Contains(h.said(), "pending") {
		t.Errorf("read %q, and not %v", h.said(), report.Unread)
	}
	if stamp() != before {
		t.Error("reading changed the files that the watcher looks at")
	}
	h.must(agent.Script("COMMIT"))
	_, err := h.Sync(t.Context(), ingest.Request{Paths: []string{h.path(openCodeDB) + "-wal"}, Hinted: true})
	if h.must(err); !slices.Contains(h.said(), "pending") {
		t.Error("a hint about the log did not have the database read")
	}
	if busy, err := agent.Int("PRAGMA wal_checkpoint(TRUNCATE)"); busy != 0 || err != nil {
		t.Errorf("the agent cannot checkpoint: %d, %v", busy, err)
	}
}

func TestLeavesNothingBesideAClosedDatabase(t *testing.T) {
	h := newStoreHome(t, "opencode/v1")
	h.run(openCodeDB, "PRAGMA journal_mode = WAL;"+openCodePrompt(1, "last words"))
	before := h.files(h.home)
	if h.sync(); !slices.Contains(h.said(), "last words") {
		t.Errorf("read %q", h.said())
	}
	if !cmp.Equal(before, h.files(h.home)) {
		t.Error("the sync changed the agent's folder")
	}
}

func TestIdleSyncDoesNotOpenTheDatabase(t *testing.T) {
	h := newStoreHome(t, "opencode/v1")
	h.age(openCodeDB)
	h.sync()
	h.agent(openCodeDB, "BEGIN EXCLUSIVE")
	if report := h.sync(); report.Files != 0 || len(report.Unread) > 0 {
		t.Errorf("an idle sync gave %+v", report)
	}
}

func TestABadDatabaseIsNamedAndTheRestGoOn(t *testing.T) {
	for cause, spoil := range map[string]func(*storeHome){
		"locked":                     func(h *storeHome) { h.agent(openCodeDB, "BEGIN EXCLUSIVE") },
		"corrupt":                    func(h *storeHome) { h.must(os.Truncate(h.path(openCodeDB), 6000)) },
		"not a database":             func(h *storeHome) { h.must(os.WriteFile(h.path(openCodeDB), []byte(strings.Repeat("?", 999)), 0o600)) },
		"newer table, session_v3":    func(h *storeHome) { h.run(openCodeDB, "CREATE TABLE session_v3 (id)") },
		"no such column":             func(h *storeHome) { h.run(openCodeDB, "ALTER TABLE message RENAME data TO body") },
		"neither a session nor a se": func(h *storeHome) { h.run(openCodeDB, "DROP TABLE session; DROP TABLE session_v2") },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			h := newStoreHome(t, "opencode/upgraded", "cursor/cli")
			spoil(h)
			h.age(openCodeDB)
			for range 2 {
				unread := h.sync().Unread
				if len(unread) != 1 || unread[0].Path != h.path(openCodeDB) || !strings.Contains(unread[0].Reason, cause) {
					t.Fatalf("unread: %v", unread)
				}
			}
			if !slices.Contains(h.said(), "yes") {
				t.Error("the other source was not read")
			}
		})
	}
}

func TestADatabaseThatIsGivenIsKnownByItsContent(t *testing.T) {
	h := newStoreHome(t, "opencode/upgraded")
	h.must(os.Rename(h.path(openCodeDB), h.path("a copy #1?.bak")))
	h.run("other.db", "CREATE TABLE recipe (name)")
	unread := h.sync(h.path("a copy #1?.bak"), h.path("other.db")).Unread
	if len(unread) != 1 || unread[0].Path != h.path("other.db") || !slices.Contains(h.said(), "Hotter.") {
		t.Errorf("read %q, and not %v", h.said(), unread)
	}
}

func TestADatabaseInAGivenFolderIsKnownByItsContent(t *testing.T) {
	h := newStoreHome(t, "cursor/cli")
	h.run("backup/other.db", "CREATE TABLE recipe (name)")
	h.must(os.Rename(h.path(chatDB), h.path("backup/chat.db")))
	if unread := h.sync(h.path("backup")).Unread; len(unread) > 0 || !slices.Contains(h.said(), "yes") {
		t.Errorf("read %q, and not %v", h.said(), unread)
	}
}

func TestForgottenAndExcludedSessionsStayOut(t *testing.T) {
	h := newStoreHome(t, "opencode/upgraded")
	h.age(openCodeDB)
	h.Exclude = []string{"kiln"}
	if h.sync(); len(h.archived()) > 0 {
		t.Error("an excluded project was archived")
	}
	h.Exclude = nil
	h.must(h.Archive.Forget("opencode:new", nil, nil))
	if h.sync(); bytes.Contains(h.archived(), []byte("Mix")) || !slices.Contains(h.said(), "Hotter.") {
		t.Errorf("with one session and its sub-agent forgotten, read %q", h.said())
	}
	h.must(h.Archive.Allow("opencode:new"))
	if h.sync(); !slices.Contains(h.said(), "Glaze them.") {
		t.Error("a session that was allowed again did not come back")
	}
}

func TestALostIndexArchivesNothingTwice(t *testing.T) {
	h := newStoreHome(t, "opencode/v1", "opencode/tree", "cursor/editor", "cursor/cli")
	h.sync()
	said, size := h.said(), len(h.archived())
	h.must(h.Index.Reset())
	if h.sync(); len(h.archived()) != size || !slices.Equal(h.said(), said) {
		t.Errorf("the archive went from %d to %d bytes, and from %q to %q", size, len(h.archived()), said, h.said())
	}
}

func TestTheFilesOfATreeAreKeptByteForByte(t *testing.T) {
	const tree = ".local/share/opencode/storage"
	h := newStoreHome(t, "opencode/tree")
	sourcetest.Write(t, h.home, txtar.File{Name: tree + "/part/m1/p2.json", Data: []byte("{\r\n \"torn\xff")})
	if report := h.sync(); report.Damaged != 1 {
		t.Errorf("%d damaged records, not 1", report.Damaged)
	}
	if diff := cmp.Diff(h.files(h.path(tree)), rows.Files(h.archived())); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkLargeDatabase syncs a database of 1 GB: when nothing has changed, and after one more prompt.
func BenchmarkLargeDatabase(b *testing.B) {
	h := newStoreHome(b, "opencode/v1")
	agent := h.agent(openCodeDB, `PRAGMA synchronous = OFF;
		CREATE INDEX by_session ON message (session_id, time_created, id); CREATE INDEX by_message ON part (message_id, id);
		CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 49999) SELECT i FROM n;
		INSERT INTO session SELECT 's' || i, NULL, '/work', 'Filler', '1.19.5', 1, 1 FROM n WHERE i < 1000;
		INSERT INTO message SELECT 'f' || i, 's' || (i / 50), i, i, json_object('role', 'assistant', 'time', json_object('created', i + 1)) FROM n;
		INSERT INTO part SELECT 'f' || i, 'f' || i, 's' || (i / 50), i, json_object('type', 'tool', 'tool', 'bash',
			'state', json_object('status', 'completed', 'output', i || replace(hex(zeroblob(1000)), '0', ' kiln fire'))) FROM n;
		PRAGMA journal_mode = WAL`)
	if info, err := os.Stat(h.path(openCodeDB)); err != nil || info.Size() < 1e9 {
		b.Fatalf("the database is under 1 GB (%v)", err)
	}
	h.age(openCodeDB)
	h.sync()
	b.Run("idle", func(b *testing.B) {
		for b.Loop() {
			if report := h.sync(); report.Files != 0 {
				b.Fatalf("archived %d bytes", report.Bytes)
			}
		}
	})
	prompts := 0
	b.Run("one prompt", func(b *testing.B) {
		for b.Loop() {
			prompts++
			h.must(agent.Script(openCodePrompt(prompts, "more")))
			if report := h.sync(); report.Files != 1 {
				b.Fatalf("archived %d sessions", report.Files)
			}
		}
	})
}
