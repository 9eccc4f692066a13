package people

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// repairs drives a book through random splits, merges, imports and undos.
type repairs struct {
	store *memory
	book  *Book
	file  []byte
	// past holds the picture before each change that still stands, and unlinked the quotes let go by then.
	past     []string
	unlinked [][]string
	quotes   int
}

func (r *repairs) change(t *rapid.T, do func() (letGo []string, err error)) {
	before, length := picture(t, r.book), len(r.store.journal)
	letGo, err := do()
	if err != nil && !errors.Is(err, ErrRefused) || len(r.store.journal) > length+1 {
		t.Fatalf("%v, with %d decisions", err, len(r.store.journal)-length)
	}
	if len(r.store.journal) > length {
		r.past, r.unlinked = append(r.past, before), append(r.unlinked, letGo)
	}
}

func (r *repairs) anyone(t *rapid.T) string {
	everyone := r.book.People("")
	return everyone[rapid.IntRange(0, len(everyone)-1).Draw(t, "person")].ID
}

func (r *repairs) split(t *rapid.T) {
	said := rapid.SampledFrom([]string{"", "#billing", "#hiring", "@akim", "alex@rivera.example", "Alex Novak"})
	request := SplitRequest{Person: r.anyone(t), Stays: Description{About: said.Draw(t, "stays")}, Moves: Description{About: said.Draw(t, "moves")}}
	if rapid.Bool().Draw(t, "to someone on record") {
		request.To = r.anyone(t)
	}
	r.change(t, func() (letGo []string, err error) {
		plan, err := r.book.PlanSplit(request)
		if err != nil {
			return nil, err
		}
		answerAll(plan, rapid.SampledFrom(Choices).Draw(t, "answer"))
		for i, final := range plan.Final() {
			if final.Choice == SomeoneElse {
				letGo = append(letGo, plan.Quotes[i].ID)
			}
		}
		if _, err = r.book.ApplySplit(plan); err == nil && plan.Moves.Person == "" {
			made := r.book.people[r.book.different[len(r.book.different)-1][1]]
			if slices.ContainsFunc(made.Sources, func(s Source) bool { return s.Imported }) {
				t.Fatalf("an imported source was copied to %+v", made)
			}
		}
		return letGo, err
	})
}

func (r *repairs) merge(t *rapid.T) {
	r.change(t, func() ([]string, error) {
		plan, err := r.book.PlanMerge(r.anyone(t), r.anyone(t))
		if err == nil {
			_, err = r.book.ApplyMerge(plan)
		}
		return nil, err
	})
}

func (r *repairs) reimport(t *rapid.T) {
	links := func() (all [][]Link) {
		for _, q := range r.book.Quotes("") {
			all = append(all, q.Links)
		}
		return all
	}
	before := links()
	r.change(t, func() ([]string, error) {
		_, err := r.book.Import(r.file)
		return nil, err
	})
	if diff := cmp.Diff(before, links()); diff != "" {
		t.Fatalf("importing again changed links: %s", diff)
	}
}

func (r *repairs) undo(t *rapid.T) {
	last := len(r.past) - 1
	if last < 0 {
		t.Skip("nothing to undo")
	}
	must(r.book.Undo())(t)
	if diff := cmp.Diff(r.past[last], picture(t, r.book)); diff != "" {
		t.Fatalf("undo was not exact: %s", diff)
	}
	r.past, r.unlinked = r.past[:last], r.unlinked[:last]
}

func (r *repairs) check(t *rapid.T) {
	if got := len(r.book.Quotes("")); got != r.quotes {
		t.Fatalf("%d quotes, not %d", got, r.quotes)
	}
	for _, q := range r.book.Quotes("") {
		if len(q.Links) == 0 && !slices.Contains(slices.Concat(r.unlinked...), q.ID) || !slices.Equal(q.record.Items, []string{"topic"}) {
			t.Fatalf("quote %s lost a link: %+v", q.ID, q.record)
		}
	}
	claims := 0
	for _, p := range r.book.People("") {
		for _, s := range p.Sources {
			if s.Imported && s.ID == "codex:gone" {
				claims++
			} else if !r.backs(p, s.ID) {
				t.Fatalf("nothing backs the source %s of %+v", s.ID, p)
			}
		}
	}
	if claims != 1 {
		t.Fatalf("the imported source is on %d people", claims)
	}
}

// backs looks in the messages themselves for one that the person posted or is quoted from.
func (r *repairs) backs(p *Person, conversation string) bool {
	for _, m := range r.store.messages {
		quotes := func(q *Quote) bool { return OrEmpty(q.MessageID) == m.ID && q.Text == m.Spans[0].Text }
		posted := func(id Identifier) bool { return id.namesAccount(m.Poster) }
		if m.Conversation == conversation && (slices.ContainsFunc(r.book.Quotes(p.ID), quotes) || slices.ContainsFunc(p.Identifiers, posted)) {
			return true
		}
	}
	return false
}

func TestNoRepairLosesAQuoteOrInventsASource(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		r := &repairs{store: workspace(), quotes: rapid.IntRange(1, 6).Draw(t, "quotes")}
		var quotes []fields
		for i := range r.quotes {
			channel := rapid.SampledFrom([]string{"billing", "hiring", "general"}).Draw(t, "channel")
			q := quoting(r.store.post(channel, rapid.SampledFrom([]string{kim, rivera, tom, chen}).Draw(t, "poster"), fmt.Sprint("Alex said ", i)))
			if id := rapid.SampledFrom([]any{0, 0, nil, "ei:1", "codex:s:m", "slack:T1:CGONE:1.1"}).Draw(t, "id"); id != 0 {
				q["message_id"] = id
			}
			q["data_item_ids"], quotes = []string{"alex", "topic"}, append(quotes, q)
		}
		ids := rapid.SliceOfN(rapid.SampledFrom([]string{"U1KIM", "U2RIV", "alex@rivera.example", "phone:555"}), 0, 3).Draw(t, "identifiers")
		r.file = fileOf(t, ids, quotes...)
		r.book = imported(t, r.store, r.file)
		t.Repeat(map[string]func(*rapid.T){"split": r.split, "merge": r.merge, "import": r.reimport, "undo": r.undo, "": r.check})
	})
}
