package codex

import (
	"testing"

	"quoth/internal/source/sourcetest"
)

func TestCases(t *testing.T) { sourcetest.RunCases(t, Source{}) }

func TestARolloutWithALostHeaderIsKnownByItsName(t *testing.T) {
	const id = "019c0000-0001-7000-8000-000000000000"
	log := sourcetest.NewLog("/rollout-2026-03-02T09-00-00-"+id+"_2.jsonl.zst", `{"timestamp":"2026-03-0`,
		`{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Go on."}]}}`)
	entries := sourcetest.Read(t, Source{}, log).Entries
	if len(entries) != 2 || entries[1].Session != id || entries[1].Text != "Go on." {
		t.Errorf("got %+v", entries)
	}
}
