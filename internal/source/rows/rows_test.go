package rows

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"quoth/internal/source"
)

func TestValueIsAlwaysOneLineOfJSON(t *testing.T) {
	for column, want := range map[string]string{
		`{"a": 1}`:         `{"a": 1}`,
		"{\n\"a\": 1}":     `{"a":1}`,
		`{"torn":`:         `"{\"torn\":"`,
		`{} and more`:      `"{} and more"`,
		"two\nlines":       `"two\nlines"`,
		"\xff":             `{"base64":"/w=="}`,
		"{\"a\":\"\x00\"}": `"{\"a\":\"\u0000\"}"`,
	} {
		if got := string(Value([]byte(column))); got != want {
			t.Errorf("Value(%q) = %s, not %s", column, got, want)
		}
	}
}

func TestARowThatReturnsIsArchivedAgain(t *testing.T) {
	var log []byte
	sync := func(keys ...string) (added []string) {
		batch := NewBatch("test", log)
		for _, key := range keys {
			if batch.Wants(key, 1) {
				added = append(added, key)
				_ = batch.Add(Line{Key: key, Version: 1, Row: Quote(key), Parts: []json.RawMessage{Quote("one"), Quote("two")}})
			}
		}
		_ = batch.NoteDeleted("t")
		log = append(log, batch.Bytes()...)
		return added
	}
	sync("t/a", "t/b", "other/c")
	if added := sync("t/a"); added != nil {
		t.Errorf("%q were archived twice", added)
	}
	if added := sync("t/a", "t/b", "other/c"); !slices.Equal(added, []string{"t/b"}) {
		t.Errorf("archived %q, not just t/b", added)
	}
	for line := range strings.Lines(string(log)) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
}

func TestClaimsAFirstLineThatIsLongerThanTheHead(t *testing.T) {
	batch := NewBatch("test", nil)
	batch.Place = Place{Session: "root", Thread: "kid", Directory: `/a,"row":b`}
	_ = batch.Add(Line{Key: "t/a", Row: Quote(strings.Repeat("long ", 100))})
	want := source.Claim{Session: "root", Thread: "kid", Project: batch.Place.Directory, Role: Role}
	if got, _ := Claim("test", batch.Bytes()[:200]); got != want {
		t.Errorf("claimed %+v", got)
	}
}

func TestFilesStayInsideTheirStore(t *testing.T) {
	files := Files([]byte(`{"files":[{"path":"../out","text":"x"},{"path":"/out","text":"x"},{"path":"in","text":"y"}]}`))
	if len(files) != 1 || string(files["in"]) != "y" {
		t.Errorf("got %q", files)
	}
}

func TestPlaceOfSurvivesACycle(t *testing.T) {
	parents := map[string]string{"grandchild": "child", "child": "root", "a": "b", "b": "c", "c": "b"}
	parentOf := func(session string) (string, error) { return parents[session], nil }
	if place, _ := PlaceOf("grandchild", parentOf); place != (Place{Session: "root", Thread: "grandchild"}) {
		t.Errorf("placed at %+v", place)
	}
	if place, _ := PlaceOf("a", parentOf); place.Thread != "a" {
		t.Errorf("placed at %+v", place)
	}
}
