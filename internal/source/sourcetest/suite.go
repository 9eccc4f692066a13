package sourcetest

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"quoth/internal/entry"
	"quoth/internal/jsonl"
	"quoth/internal/source"
)

// Run checks what every reader must do, on logs that are sound and hold no unknown record.
func Run(t *testing.T, src source.Source, logs ...Log) {
	t.Helper()
	t.Run("sound entries", func(t *testing.T) { soundEntries(t, Read(t, src, logs...)) })
	t.Run("any order", func(t *testing.T) { anyOrder(t, src, logs) })
	for _, check := range []struct {
		name string
		run  func(*subject)
	}{
		{"any cut point", (*subject).anyCutPoint},
		{"each record by itself", (*subject).eachRecordByItself},
		{"unknown records", (*subject).unknownRecords},
		{"damage", (*subject).damage},
		{"values of the wrong type", (*subject).wrongTypes},
	} {
		t.Run(check.name, func(t *testing.T) {
			for _, log := range logs {
				if claim := log.claim(t, src); !claim.Opaque {
					check.run(&subject{t, src, log, claim, scan(t, src, log, claim), seeded()})
				}
			}
		})
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) } //nolint:gosec // tests must repeat

// subject is one log under test.
type subject struct {
	*testing.T
	src    source.Source
	log    Log
	claim  source.Claim
	whole  reading
	random *rand.Rand
}

func soundEntries(t *testing.T, history History) {
	t.Helper()
	ids := map[string]bool{}
	for i := range history.Entries {
		e := &history.Entries[i]
		_, err := entry.ParseID(e.ID)
		switch {
		case err != nil || ids[e.ID]:
			t.Errorf("the id %q is malformed or used twice", e.ID)
		case e.Kind == entry.Unknown:
			t.Errorf("%s: the record at byte %d is not understood (%s)", e.Source.Path, e.Source.Offset, e.Subtype)
		case !slices.Contains(entry.Kinds, e.Kind) || !slices.Contains(entry.Authors, e.Author):
			t.Errorf("%s has kind %q and author %q", e.ID, e.Kind, e.Author)
		case e.Evidence.Rule == "" || e.Evidence.Basis == "":
			t.Errorf("%s names no evidence for its author", e.ID)
		case !utf8.ValidString(e.Text):
			t.Errorf("the text of %s is not UTF-8", e.ID)
		}
		ids[e.ID] = true
	}
	if len(ids) == 0 {
		t.Error("the logs give no entries")
	}
}

func anyOrder(t *testing.T, src source.Source, logs []Log) {
	t.Helper()
	want, random := Read(t, src, logs...), seeded()
	for range min(len(logs)*len(logs)-1, 12) {
		shuffled := slices.Clone(logs)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		got := Read(t, src, shuffled...)
		if got.About = want.About; !reflect.DeepEqual(want, got) {
			t.Fatalf("the order of the files changes the result:\n%s", cmp.Diff(want, got))
		}
	}
}

// anyCutPoint cuts on both sides of each line's end, and at random, once and many times over.
func (s *subject) anyCutPoint() {
	var cuts []int
	for _, start := range s.lineStarts() {
		cuts = append(cuts, max(start-1, 0), start)
	}
	for range 20 {
		cuts = append(cuts, s.random.IntN(len(s.log.Text)+1))
	}
	slices.Sort(cuts)
	check := func(cuts ...int) {
		if got := scan(s, s.src, s.log, s.claim, cuts...); !reflect.DeepEqual(s.whole, got) {
			s.Fatalf("%s reads differently when cut at %v:\n%s", s.log.Path, cuts, cmp.Diff(s.whole, got))
		}
	}
	for _, cut := range cuts {
		check(cut)
	}
	check(cuts...)
}

func (s *subject) lineStarts() (starts []int) {
	at := 0
	for line := range strings.Lines(s.log.Text) {
		starts, at = append(starts, at), at+len(line)
	}
	return starts
}

// eachRecordByItself checks that what the index does not hold can be had from one record.
func (s *subject) eachRecordByItself() {
	for _, e := range s.whole.Entries {
		raw := s.log.Text[e.Source.Offset:][:e.Source.Length]
		again := source.Reread(s.src, s.log.File, s.claim, []byte(raw), true)
		at := slices.IndexFunc(again, func(a entry.Entry) bool { return a.Part == e.Part && a.Native == e.Native })
		if at < 0 {
			at = slices.IndexFunc(again, func(a entry.Entry) bool { return a.Part == e.Part })
		}
		var found entry.Entry
		if at >= 0 {
			found = again[at]
		}
		if !e.TextIsIndexed() && found.Text != e.Text {
			s.Errorf("%s at byte %d: alone, part %q has the text %q, not %q", s.log.Path, e.Source.Offset, e.Part, found.Text, e.Text)
		}
		if e.Detail != nil && !e.TextIsIndexed() && !reflect.DeepEqual(*e.Detail, entry.Detail{}) && !reflect.DeepEqual(e.Detail, found.Detail) {
			s.Errorf("%s at byte %d: alone, part %q has other detail:\n%s", s.log.Path, e.Source.Offset, e.Part, cmp.Diff(e.Detail, found.Detail))
		}
	}
}

func (s *subject) unknownRecords() {
	s.insertEverywhere(`{"type":"from_the_future","novelty":{"text":"?"}}`+"\n", "")
}

func (s *subject) damage() {
	if s.claim.Framing == jsonl.Documents {
		torn := s.rescan(s.log.Text[:len(s.log.Text)/2])
		if len(torn) == 0 {
			s.Errorf("half of %s gives no entry", s.log.Path)
		}
	}
	for _, damage := range []string{"not JSON\n", "\x00\x00\x00\x00", `{"torn":"in the midd`, "\xff\xfe\n"} {
		s.insertEverywhere(damage, entry.Damaged)
	}
}

// insertEverywhere puts something before each line in turn. It must be one unknown entry, and change no other.
func (s *subject) insertEverywhere(stray, subtype string) {
	if s.claim.Framing != jsonl.Lines {
		return
	}
	want := outline(s.whole.Entries)
	for _, at := range s.lineStarts() {
		entries := s.rescan(s.log.Text[:at] + stray + s.log.Text[at:])
		found := slices.IndexFunc(entries, func(e entry.Entry) bool { return e.Source.Offset == int64(at) })
		if found < 0 || entries[found].Kind != entry.Unknown || subtype != "" && entries[found].Subtype != subtype {
			s.Fatalf("%s: %q at byte %d gives no unknown entry", s.log.Path, stray, at)
		}
		if diff := cmp.Diff(want, outline(slices.Delete(entries, found, found+1))); diff != "" {
			s.Fatalf("%s: %q at byte %d changes other entries:\n%s", s.log.Path, stray, at, diff)
		}
	}
}

func (s *subject) rescan(text string) []entry.Entry {
	return scan(s, s.src, Log{s.log.File, text}, s.claim).Entries
}

func outline(entries []entry.Entry) string {
	var out strings.Builder
	for i := range entries {
		e := &entries[i]
		fmt.Fprintln(&out, e.Session, e.Native, e.Part, e.Links.Key, e.Links.Spend, describe(e))
	}
	return out.String()
}

// wrongTypes replaces values at random. No record may be lost, and nothing may panic.
func (s *subject) wrongTypes() {
	strays := []string{`null`, `""`, `-1`, `1e99`, `true`, `[]`, `{}`, `[null,[{}]]`, `"\ud83d"`}
	var starts []int
	for i := range len(s.log.Text) {
		if strings.HasPrefix(s.log.Text[i:], `":`) {
			starts = append(starts, i+2)
		}
	}
	for range min(3*len(starts), 300) {
		at := starts[s.random.IntN(len(starts))]
		_, length := new(jsonl.Parser).Prefix([]byte(s.log.Text[at:]))
		text := s.log.Text[:at] + strays[s.random.IntN(len(strays))] + s.log.Text[at+length:]
		s.src.Claim(s.log.File, []byte(text))
		if !slices.ContainsFunc(s.rescan(text), func(e entry.Entry) bool {
			return e.Source.Offset <= int64(at) && int64(at) < e.Source.Offset+e.Source.Length
		}) {
			s.Fatalf("%s: a value of another type at byte %d loses its record", s.log.Path, at)
		}
	}
}
