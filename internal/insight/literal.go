package insight

import (
	"context"
	"regexp"

	"quoth/internal/ansi"
	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
)

// eachLiteral shows visit each entry that holds the query's text, and where.
func eachLiteral(ctx context.Context, h *history.History, q *WhoQuery, visit func(e *entry.Entry, start, end int)) error {
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(q.Text))
	if err != nil {
		return err
	}
	return h.Each(ctx, index.EntryQuery{Filter: q.Filter}, history.WithText, func(e *entry.Entry) error {
		e.Text = ansi.Strip(e.Text)
		if at := pattern.FindStringIndex(e.Text); at != nil && e.Searchable() {
			visit(e, at[0], at[1])
		}
		return nil
	})
}
