package history

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"quoth/internal/entry"
	"quoth/internal/index"
	"quoth/internal/sqlite"
)

// These say why a reference named nothing. The errors that wrap them read as whole sentences.
var (
	ErrNotFound  = errors.New("not found")
	ErrMalformed = errors.New("malformed")
)

type referenceError struct {
	kind    error
	message string
}

func (e *referenceError) Error() string { return e.message }
func (e *referenceError) Unwrap() error { return e.kind }

func notFound(format string, args ...any) error {
	return &referenceError{ErrNotFound, fmt.Sprintf(format, args...)}
}

func malformed(format string, args ...any) error {
	return &referenceError{ErrMalformed, fmt.Sprintf(format, args...)}
}

// Conversation finds a conversation by its id, a unique start of its id or session id, or `last`: the latest
// that the filter lets through, preferring one in which somebody spoke. The filter matters only to `last`.
func (h *History) Conversation(ctx context.Context, reference string, filter index.Filter) (index.Conversation, error) {
	if reference == "last" {
		return h.last(ctx, filter)
	}
	if reference = strings.TrimSpace(reference); reference == "" {
		return index.Conversation{}, malformed("no conversation is named; give an id from `quoth list`, or `last`")
	}
	exact := reference
	if id, err := entry.ParseID(reference); err == nil {
		exact = id.Conversation()
	}
	for _, condition := range []struct {
		sql  string
		args []any
	}{
		{"c.key = ?", []any{exact}},
		{"c.session = ?", []any{reference}},
		{"instr(c.session, ?) = 1 OR instr(c.key, ?) = 1 AND instr(?, ':')", []any{reference, reference, reference}},
	} {
		q := index.ConversationQuery{Limit: 3}
		q.Where.And(condition.sql, condition.args...)
		switch found, err := h.Index.Conversations(ctx, q); {
		case err != nil:
			return index.Conversation{}, err
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return index.Conversation{}, malformed("%q could be %s or %s, at least; give more of the id", reference, found[0].ID, found[1].ID)
		}
	}
	return index.Conversation{}, notFound("no conversation's id starts with %q; `quoth list` shows them", reference)
}

func (h *History) last(ctx context.Context, filter index.Filter) (index.Conversation, error) {
	filter.WithoutSlack, filter.Authors, filter.Kinds, filter.Tool = true, nil, nil, ""
	for _, condition := range []string{"c.human_prompts + c.caller_prompts > 0 OR c.messages > 2", "1"} {
		q := index.ConversationQuery{Filter: filter, Limit: 1}
		q.Where.And(condition)
		if found, err := h.Index.Conversations(ctx, q); err != nil || len(found) > 0 {
			return append(found, index.Conversation{})[0], err
		}
	}
	return index.Conversation{}, notFound("there is no conversation to be the last; `quoth doctor` says where quoth looks for logs")
}

// Entry finds an entry by its id, and loads it. The id of a turn or a segment gives the entry that opens it.
// The session and the native id may each be cut short, as long as they stay unique.
func (h *History) Entry(ctx context.Context, reference string, depth Depth) (entry.Entry, error) {
	id, err := entry.ParseID(reference)
	if err != nil {
		return entry.Entry{}, malformed("%s", err)
	}
	c, err := h.Conversation(ctx, id.Conversation(), index.Filter{})
	if err != nil {
		return entry.Entry{}, err
	}
	native, _, _ := strings.Cut(id.Native, "/")
	conditions, err := h.waysToFind(ctx, c, native)
	if err != nil {
		return entry.Entry{}, err
	}
	for _, condition := range conditions {
		q := index.EntryQuery{Filter: index.Filter{Conversation: c.ID}, Where: condition, Copies: index.AllCopies, Limit: 2}
		switch found, err := h.Entries(ctx, q, depth); {
		case err != nil:
			return entry.Entry{}, err
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return entry.Entry{}, malformed("%q could be %s or %s, at least; give more of the id", reference, found[0].ID, found[1].ID)
		}
	}
	return entry.Entry{}, notFound("%s has no entry %q; `quoth messages %s` lists its entries", c.ID, native, c.ID)
}

// waysToFind lists the conditions that may find an entry by its native id or the start of that, the cheapest first.
func (h *History) waysToFind(ctx context.Context, c index.Conversation, native string) (ways []index.Where, err error) {
	add := func(w index.Where, condition string) {
		w.And(condition, native)
		ways = append(ways, w)
	}
	const exactly = "coalesce(e.alias, e.native) = ?"
	place, found, err := h.Index.LikelyPlace(ctx, c.ID, native)
	if found {
		add(place, exactly)
	}
	add(index.Where{}, exactly)
	if c.Origin != entry.SlackOrigin {
		add(index.Where{}, "instr(coalesce(e.alias, e.native), ?) = 1 AND NOT instr(e.native, '#')")
	}
	return ways, err
}

// EntryByRow finds an entry by its Row, such as another's Pair, and loads it.
func (h *History) EntryByRow(ctx context.Context, row int64, depth Depth) (e entry.Entry, err error) {
	err = h.Index.Read(ctx, func(conn *sqlite.Conn) error {
		e, err = h.Index.NewEntryScanner(conn).ByRow(row)
		return err
	})
	if err != nil {
		return e, err
	}
	if e.Row == 0 {
		return e, notFound("that entry is no longer in the index")
	}
	return e, h.NewLoader().Load(ctx, &e, depth)
}
