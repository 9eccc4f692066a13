package insight

import (
	"cmp"
	"context"
	"slices"
	"time"

	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
	"quoth/internal/sqlite"
	"quoth/internal/usage"
)

// UsageQuery asks for a usage report. Its filter's conditions on entries play no part.
type UsageQuery struct {
	index.Filter
	By    Grouping
	Zone  *time.Location // in which days are cut; nil is the local one
	Limit int            // on rows; 0 is none
}

// Usage adds up the API calls that a query lets through.
func Usage(ctx context.Context, h *history.History, q UsageQuery) (*UsageReport, error) {
	if _, err := ParseGrouping(string(q.By)); err != nil {
		return nil, err
	}
	q.Authors, q.Kinds, q.Tool, q.WithoutSlack = nil, nil, "", true
	t := &tally{
		UsageReport: &UsageReport{By: q.By, Rows: []UsageRow{}, UnpricedModels: []string{}},
		calendar:    usage.NewCalendar(usage.Period(q.By), q.Zone),
		rowOf:       map[group]int{}, unpriced: map[int64]bool{}, conversations: map[int64]*index.Conversation{},
	}
	unmeasured, err := t.findConversations(ctx, h.Index, q.Filter)
	if err != nil {
		return nil, err
	}
	err = h.Index.Read(ctx, func(conn *sqlite.Conn) error {
		if err := t.addCalls(conn, &q.Filter); err != nil {
			return err
		}
		t.addUnmeasured(unmeasured)
		if err := t.nameRows(conn); err != nil {
			return err
		}
		t.arrange(q.Limit, q.Conversation != "")
		return t.describeParts(conn)
	})
	return t.UsageReport, err
}

// tally is a report in the making.
type tally struct {
	*UsageReport
	calendar      *usage.Calendar
	conversations map[int64]*index.Conversation
	rowOf         map[group]int
	unpriced      map[int64]bool // by the model's word
}

// findConversations loads what the grouping needs to know of them, and returns those that record no usage.
func (t *tally) findConversations(ctx context.Context, x *index.Index, filter index.Filter) ([]index.Conversation, error) {
	if !t.By.IsPeriod() && t.By != ByModel {
		filter := filter
		filter.Since, filter.Until = time.Time{}, time.Time{}
		all, err := x.Conversations(ctx, index.ConversationQuery{Filter: filter})
		if err != nil {
			return nil, err
		}
		for i := range all {
			t.conversations[all[i].Row] = &all[i]
		}
	}
	q := index.ConversationQuery{Filter: filter}
	q.Where.And(`CASE WHEN EXISTS (SELECT 1 FROM call WHERE conversation = c.id) THEN 0 ELSE EXISTS (SELECT 1 FROM entry e
		WHERE e.conversation = c.id AND e.copy_of IS NULL AND (SELECT kind FROM class WHERE id = e.class) IN ('assistant', 'tool_use')) END`)
	return x.Conversations(ctx, q)
}

// conversation is never nil, even for one that arrived after the report was begun.
func (t *tally) conversation(row int64) *index.Conversation {
	if c := t.conversations[row]; c != nil {
		return c
	}
	return &index.Conversation{}
}

// callColumns are what scanCall reads.
const callColumns = "flags, input, output, cache_read, cache_write, cache_write_1h, web_searches, coalesce(cost, -1)"

// afterCall is the first column that follows callColumns.
const afterCall = 8

func scanCall(row *sqlite.Row) (usage.Totals, entry.SpendFlags) {
	flags, cost := entry.SpendFlags(row.ColumnInt64(0)), row.ColumnInt64(7)
	return usage.OfCall(entry.Tokens{
		Input: row.ColumnInt64(1), Output: row.ColumnInt64(2), CacheRead: row.ColumnInt64(3),
		CacheWrite: row.ColumnInt64(4), CacheWrite1h: row.ColumnInt64(5), WebSearches: row.ColumnInt64(6),
	}, flags, cost, cost >= 0), flags
}

// addCalls adds up in Go, which is quicker than having SQLite sort the calls into groups.
func (t *tally) addCalls(conn *sqlite.Conn, filter *index.Filter) error {
	var where, ofConversation index.Where
	filter.WithoutSlack = false // it has no calls
	if filter.OnConversation(&ofConversation); ofConversation.Any() {
		where.And("conversation IN (SELECT id FROM conversation c WHERE "+ofConversation.String()+")", ofConversation.Args...)
	}
	filter.OnTime(&where, "time")
	columns := map[Grouping]string{ByModel: "0", ByBranch: "conversation, branch", BySegment: "conversation, segment",
		ByTurn: "conversation, turn", ByThread: "conversation, thread, seq"}[t.By]
	if t.By.IsPeriod() {
		columns = "time"
	}
	var last *UsageRow
	return conn.Query("SELECT "+callColumns+", model, "+cmp.Or(columns, "conversation")+" FROM call WHERE "+where.String(), where.Args,
		func(row *sqlite.Row) error {
			call, _ := scanCall(row)
			if g := t.groupOf(row); last == nil || g != last.group {
				if last = t.row(g); t.By == ByThread && !last.Usage.Known() {
					last.seq = row.ColumnInt64(afterCall + 3)
				}
			}
			last.Usage.Add(call)
			t.Totals.Add(call)
			if call.Unpriced > 0 {
				t.unpriced[row.ColumnInt64(afterCall)] = true
			}
			return nil
		})
}

func (t *tally) groupOf(row *sqlite.Row) group {
	const model, first, second = afterCall, afterCall + 1, afterCall + 2
	switch t.By {
	case ByDay, ByWeek, ByMonth:
		return group{name: t.calendar.Name(entry.FromMillis(row.ColumnInt64(first)))}
	case ByModel:
		return group{number: row.ColumnInt64(model)}
	case ByBranch:
		return group{name: t.conversation(row.ColumnInt64(first)).Project, number: row.ColumnInt64(second)}
	case BySegment, ByTurn:
		return group{conversation: row.ColumnInt64(first), number: row.ColumnInt64(second)}
	case ByThread:
		return group{conversation: row.ColumnInt64(first), name: cmp.Or(row.ColumnText(second), entry.MainThread)}
	default:
		g, _ := t.groupOfWhole(t.conversation(row.ColumnInt64(first)))
		return g
	}
}

// groupOfWhole gives the group of all a conversation's calls, if they share one.
func (t *tally) groupOfWhole(c *index.Conversation) (g group, shared bool) {
	switch t.By {
	case ByProject:
		return group{name: c.Project}, true
	case ByOrigin:
		return group{name: c.Origin}, true
	case ByMachine:
		return group{name: c.Machine}, true
	case ByRun:
		return group{name: c.Run}, true
	default:
		return group{conversation: c.Row}, t.By == ByConversation
	}
}

// row is good until the next is asked for.
func (t *tally) row(g group) *UsageRow {
	at, known := t.rowOf[g]
	if !known {
		at, t.rowOf[g] = len(t.Rows), len(t.Rows)
		t.Rows = append(t.Rows, UsageRow{group: g})
	}
	return &t.Rows[at]
}

// addUnmeasured gives rows of unknown usage to what would otherwise be missing from the report.
func (t *tally) addUnmeasured(conversations []index.Conversation) {
	t.Unmeasured = len(conversations)
	for i := range conversations {
		if g, shared := t.groupOfWhole(&conversations[i]); shared {
			t.row(g)
		}
	}
}

func (t *tally) nameRows(conn *sqlite.Conn) error {
	words := map[int64]string{}
	err := conn.Query("SELECT id, text FROM word", nil, func(row *sqlite.Row) error {
		words[row.ColumnInt64(0)] = row.ColumnText(1)
		return nil
	})
	for model := range t.unpriced {
		t.UnpricedModels = append(t.UnpricedModels, cmp.Or(words[model], "(unnamed)"))
	}
	slices.Sort(t.UnpricedModels)
	for i := range t.Rows {
		row := &t.Rows[i]
		g, c := row.group, t.conversation(row.group.conversation)
		row.Key, row.Conversation, row.Project = g.name, c.ID, c.Project
		switch t.By {
		case ByModel, ByBranch:
			row.Key, row.Project = words[g.number], g.name
		case ByConversation:
			row.Key, row.Title = c.ID, c.Title
		case BySegment:
			row.Key, row.Title, row.Number = c.ID, c.Title, int(g.number)
		case ByTurn:
			row.Number = int(g.number)
		default:
		}
	}
	return err
}

// describeParts looks up the ids and titles of the rows that the limit left.
func (t *tally) describeParts(conn *sqlite.Conn) (err error) {
	for i := 0; i < len(t.Rows) && err == nil; i++ {
		row := &t.Rows[i]
		switch g := row.group; {
		case t.By == ByTurn:
			err = conn.Query(`SELECT key, (SELECT substr(text, 1, 500) FROM entry WHERE id = prompt) FROM turn
				WHERE conversation = ? AND number = ?`, []any{g.conversation, g.number}, func(found *sqlite.Row) error {
				row.Key, row.Title = row.Conversation+found.ColumnText(0), found.ColumnText(1)
				return nil
			})
		case t.By == BySegment && t.conversation(g.conversation).Segments > 0:
			row.Key, err = conn.Text("SELECT key FROM segment WHERE conversation = ? AND number = ?", g.conversation, g.number)
		case t.By == ByThread && g.name != entry.MainThread:
			row.Title, err = conn.Text(`SELECT speaker FROM entry e JOIN class k ON k.id = e.class
				WHERE conversation = ? AND seq = ? AND author = 'agent'`, g.conversation, row.seq)
		}
	}
	return err
}
