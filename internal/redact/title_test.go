package redact

import "testing"

func TestTheStartOfASecretGoesFromACutTitle(t *testing.T) {
	for title, want := range map[string]string{
		"use postgres://tides:n3ap-and…": "use …",
		"and show me…":                   "and show me…",
		"rename internal/archive/side":   "rename internal/archive/side",
	} {
		if got := New("").Title(title); got != want {
			t.Errorf("%q became %q, want %q", title, got, want)
		}
	}
}
