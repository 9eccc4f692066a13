package history_test

import (
	"testing"

	"quoth/internal/history"
	"quoth/internal/history/historytest"
	"quoth/internal/index"
	"quoth/internal/source/claudecode/claudetest"
)

func TestEveryEntryOfALongConversationIsFoundByItsID(t *testing.T) {
	h, s := historytest.New(t), claudetest.NewSession(1)
	claudetest.NewGenerator(1).Turns(s, 260)
	h.Write(s.Path(), s.Bytes())
	h.Update()
	entries, narrowed := h.All(), 0
	for _, want := range entries {
		if got, err := h.Entry(t.Context(), want.ID, history.Listed); err != nil || got.Row != want.Row {
			t.Fatalf("%s: got %s, %v", want.ID, got.ID, err)
		}
		place, found, err := h.Index.LikelyPlace(t.Context(), want.Conversation, want.Native)
		h.Must(err)
		if found {
			place.And("e.id = ?", want.Row)
			count, err := h.Index.CountEntries(t.Context(), index.EntryQuery{Where: place, Copies: index.AllCopies})
			h.Must(err)
			narrowed += count
		}
	}
	if narrowed < len(entries)*95/100 {
		t.Errorf("only %d of %d entries lay in their likely place", narrowed, len(entries))
	}
}
