package insight

import (
	"cmp"
	"context"

	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
	"quoth/internal/sqlite"
)

// SpineOf gives a conversation's turns and segments, with figures for each. It reads only the index.
func SpineOf(ctx context.Context, h *history.History, conversation string) (*Spine, error) {
	entries, err := wholeConversation(ctx, h, conversation)
	if err != nil {
		return nil, err
	}
	calls, err := callsOf(ctx, h, conversation)
	if err != nil {
		return nil, err
	}
	return Measure(entries, calls), nil
}

// CompactionsOf sets each of a conversation's summaries beside the person's earlier words.
func CompactionsOf(ctx context.Context, h *history.History, conversation string) ([]Compaction, error) {
	entries, err := wholeConversation(ctx, h, conversation)
	if err != nil {
		return nil, err
	}
	return Compactions(entries), nil
}

func wholeConversation(ctx context.Context, h *history.History, conversation string) ([]entry.Entry, error) {
	return h.Entries(ctx, index.EntryQuery{Filter: index.Filter{Conversation: conversation}, Copies: index.InheritedCopies}, history.Listed)
}

func callsOf(ctx context.Context, h *history.History, conversation string) ([]Call, error) {
	return index.Collect(ctx, h.Index, func(row *sqlite.Row) (call Call) {
		call.Usage, call.Flags = scanCall(row)
		call.Turn, call.Segment = row.ColumnInt(afterCall), row.ColumnInt(afterCall+1)
		call.Thread = cmp.Or(row.ColumnText(afterCall+2), entry.MainThread)
		return call
	}, "SELECT "+callColumns+`, turn, segment, thread FROM call a
		WHERE conversation = (SELECT id FROM conversation WHERE key = ?) ORDER BY seq, nth`, conversation)
}
