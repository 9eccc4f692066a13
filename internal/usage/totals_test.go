package usage_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"quoth/internal/entry"
	"quoth/internal/usage"
)

func TestUnknownIsNeverZero(t *testing.T) {
	var totals usage.Totals
	expect := func(parts ...string) {
		t.Helper()
		text, err := json.Marshal(totals)
		for _, part := range parts {
			if err != nil || !strings.Contains(string(text), part) {
				t.Errorf("%s (%v) lacks %s", text, err, part)
			}
		}
	}
	expect(`"output_tokens":null`, `"cost_usd":null`)
	totals.Add(usage.OfCall(entry.Tokens{Output: 7}, 0, 0, false))
	expect(`"output_tokens":7`, `"cost_usd":null`, `"unpriced_calls":1`)
	totals.Add(usage.OfCall(entry.Tokens{Output: 1}, entry.LowerBound, 1_500_000, true))
	expect(`"output_tokens":8`, `"cost_usd":0.0015`, `"calls":2`, `"lower_bound_calls":1`)
}

func TestPeriodsAreCutInTheZone(t *testing.T) {
	for _, c := range []struct{ zone, at, day, week, month string }{
		{"UTC", "2026-03-01T23:59:59Z", "2026-03-01", "2026-02-23", "2026-03"},
		{"Asia/Kathmandu", "2026-03-01T18:15:00Z", "2026-03-02", "2026-03-02", "2026-03"},
		{"Asia/Kathmandu", "2026-03-01T18:14:59Z", "2026-03-01", "2026-02-23", "2026-03"},
		{"America/Los_Angeles", "2026-01-01T07:59:00Z", "2025-12-31", "2025-12-29", "2025-12"},
		{"America/Los_Angeles", "2026-03-09T07:00:00Z", "2026-03-09", "2026-03-09", "2026-03"}, // after a 23-hour day
		{"America/Santiago", "2026-09-06T04:00:00Z", "2026-09-06", "2026-08-31", "2026-09"},    // a day with no midnight
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		at, _ := time.Parse(time.RFC3339, c.at)
		for period, want := range map[usage.Period]string{usage.Day: c.day, usage.Week: c.week, usage.Month: c.month} {
			calendar := usage.NewCalendar(period, zone)
			calendar.Name(at.Add(-time.Second))
			calendar.Name(at.Add(time.Second))
			if got := calendar.Name(at); got != want {
				t.Errorf("%s of %s in %s is %s, want %s", period, c.at, c.zone, got, want)
			}
		}
	}
}
