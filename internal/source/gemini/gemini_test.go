package gemini

import (
	"testing"

	"quoth/internal/source"
	"quoth/internal/source/sourcetest"
)

func TestCases(t *testing.T) { sourcetest.RunCases(t, Source{}) }

func TestClaimsAChatWhateverItsHeaderIsLike(t *testing.T) {
	for head, want := range map[string]string{
		"{\n \"messages\": [],\n \"projectHash\": \"0\",\n \"sessionId\": \"s\"\n}":        "s",
		"{\n \"sessionId\": \"s\",\n \"projectHash\": \"0\",\n \"messages\": [{\"id\": \"": "s",
		"\x00\x00\x00\n": "session-1",
	} {
		file := source.File{Path: "/h/.gemini/tmp/kiln/chats/session-1.json"}
		if claim, _ := (Source{}).Claim(file, []byte(head)); claim.Session != want {
			t.Errorf("%q is of session %q, not %q", head, claim.Session, want)
		}
	}
}
