package cursor

import (
	"testing"
	"time"

	"quoth/internal/source/sourcetest"
)

func TestCases(t *testing.T) { sourcetest.RunCases(t, Source{}) }

func TestTimeOfATranscript(t *testing.T) {
	modified := time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC)
	for stamp, want := range map[string]string{
		"Monday, Mar 2, 2026, 3:01 PM (UTC-3:30)": "2026-03-02T18:31:00Z",
		"Monday, Mar 2, 2026, 12:01 AM (UTC+2)":   "2026-03-01T22:01:00Z",
		"Monday, March 2, 2026, 3:01 PM (UTC)":    "2026-03-02T15:01:00Z",
		"lundi":                                   "2026-05-01T00:00:00Z",
	} {
		log := sourcetest.NewLog("/s.jsonl", `{"role":"user","message":{"content":"<timestamp>`+stamp+`</timestamp>\n<user_query>hi</user_query>"}}`)
		log.Modified = modified
		if got := sourcetest.Read(t, Source{}, log).Entries[0].Time.Format(time.RFC3339); got != want {
			t.Errorf("%q is %s, not %s", stamp, got, want)
		}
	}
}
