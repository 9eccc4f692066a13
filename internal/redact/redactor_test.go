package redact

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"quoth/internal/entry"
)

func TestHomeFoldersBecomeATilde(t *testing.T) {
	r := New("/home/ann/")
	for _, project := range []string{`C:\Users\Bo Li\shop`, "/Users/cy/shop", "/root/shop", "/srv/shop", ""} {
		r.Learn(project)
	}
	for text, want := range map[string]string{
		"cd /home/ann/shop; ls /home/ann":                "cd ~/shop; ls ~",
		"/home/ann/.claude/projects/-home-ann-shop/a":    "~/.claude/projects/~-shop/a",
		`C:\Users\Bo Li\a "C:\\Users\\Bo Li\\a"`:         `~\a "~\\a"`,
		"file:///Users/cy/a /root/a":                     "file://~/a ~/a",
		"/home/anna src/root/a the-root-cause /srv/shop": "/home/anna src/root/a the-root-cause /srv/shop",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if r.Paths != 8 {
		t.Errorf("counted %d home folders, want 8", r.Paths)
	}
}

func TestEntriesAreMaskedInEveryField(t *testing.T) {
	conversation := func(secret, home, image string) []entry.Entry {
		line := "PGPASSWORD=" + secret
		return []entry.Entry{
			{Text: "try " + secret + " in " + home + "/shop", Project: home + "/shop"},
			{Text: line, Project: home + "/shop", Path: home + "/.env", Source: entry.Location{Path: home + "/log"}, Detail: &entry.Detail{
				Title: home + "/.env", Command: line, Markdown: line, Patch: "+" + line,
				Input: `{"n":1, "password":"` + secret + `","then":["a\n` + line + `"]}`,
				Facts: []entry.Fact{{Name: "token", Value: secret}}, Edits: []entry.Replacement{{Old: line, New: line}},
				Todos: []entry.Todo{{Text: line}}, Questions: []entry.Question{{Text: line, Options: []string{line}, Answer: line}},
				Media: &entry.Media{Type: "image/png", Base64: image},
			}},
		}
	}
	entries, r := conversation("sw0rdfish", "/home/ann", "AAAA"), New("")
	r.Entries(entries)
	if diff := cmp.Diff(conversation(Mask, "~", ""), entries); diff != "" {
		t.Error(diff)
	}
	if r.Secrets != 1 || r.Paths != 1 {
		t.Errorf("counted %d secrets and %d home folders, want 1 of each", r.Secrets, r.Paths)
	}
}

func TestAnEscapeCannotHideASecret(t *testing.T) {
	if got := New("").Text("DB_\x1b[31mPASS\x1b[0mWORD=swordfish"); got != "DB_PASSWORD="+Mask {
		t.Errorf("got %q", got)
	}
}
