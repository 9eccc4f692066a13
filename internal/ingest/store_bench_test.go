package ingest_test

import (
	"os"
	"testing"
)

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
