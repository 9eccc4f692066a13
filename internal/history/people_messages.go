package history

import (
	"cmp"
	"strings"

	"quoth/internal/entry"
	"quoth/internal/index"
	"quoth/internal/people"
	"quoth/internal/people/evidence"
	"quoth/internal/sqlite"
)

// gatherer makes messages of one conversation's entries.
type gatherer struct {
	title    string
	byNative map[string]*evidence.Message
	messages []*evidence.Message
}

func (g *gatherer) add(e *entry.Entry) error {
	m := g.byNative[e.Native]
	if m == nil {
		if g.byNative == nil {
			g.byNative = map[string]*evidence.Message{}
		}
		m = &evidence.Message{ID: e.Conversation + ":" + e.Native, Conversation: e.Conversation, Channel: g.title, Time: e.Time}
		g.byNative[e.Native], g.messages = m, append(g.messages, m)
	}
	people.AddEntry(m, e)
	return nil
}

// SlackMessages reads only the columns that it needs, since Each would also look up every turn.
func (s *peopleStore) SlackMessages() (all []*evidence.Message, err error) {
	err = s.Index.Read(s.ctx, func(conn *sqlite.Conn) error {
		classes := s.Index.NewEntryScanner(conn)
		return conn.Query("SELECT id, key, title FROM conversation WHERE origin = ?", []any{entry.SlackOrigin}, func(c *sqlite.Row) error {
			g, e := gatherer{title: c.ColumnText(2)}, entry.Entry{Origin: entry.SlackOrigin, Conversation: c.ColumnText(1)}
			defer func() { all = append(all, g.messages...) }()
			return conn.Query("SELECT class, time, native, refs, text FROM entry WHERE conversation = ? AND copy_of IS NULL ORDER BY seq",
				[]any{c.ColumnInt64(0)}, func(row *sqlite.Row) error {
					class, err := classes.Class(row.ColumnInt64(0))
					if err != nil {
						return err
					}
					e.Class, e.Time, e.Refs, e.Text = *class, entry.FromMillis(row.ColumnInt64(1)), row.ColumnText(3), row.ColumnText(4)
					e.Native, e.Part = entry.SplitPart(row.ColumnText(2))
					return g.add(&e)
				})
		})
	})
	return all, err
}

func (s *peopleStore) Messages(ids []string) (map[string]*evidence.Message, error) {
	titles, err := s.Conversations()
	if err != nil {
		return nil, err
	}
	natives, asked := map[string][]string{}, map[string][]string{}
	for _, text := range ids {
		if id, err := entry.ParseID(text); err == nil {
			conversation := archivedAs(id, titles)
			natives[conversation] = append(natives[conversation], id.Native)
			asked[conversation+":"+id.Native] = append(asked[conversation+":"+id.Native], text)
		}
	}
	found := map[string]*evidence.Message{}
	for conversation, wanted := range natives {
		q := index.EntryQuery{Filter: index.Filter{Conversation: conversation}, Copies: index.AllCopies}
		q.Where.And("e.alias IS NULL AND substr(e.native, 1, instr(e.native || '#', '#') - 1) IN (SELECT value FROM json_each(?))", wanted)
		g := gatherer{title: titles[conversation]}
		if err := s.Each(s.ctx, q, WithText, g.add); err != nil {
			return nil, err
		}
		for _, m := range g.messages {
			for _, text := range asked[m.ID] {
				found[text] = m
			}
		}
	}
	return found, nil
}

// archivedAs finds a message's conversation. A shared Slack channel has one id in several workspaces.
func archivedAs(id entry.ID, titles map[string]string) string {
	conversation := id.Conversation()
	if _, ok := titles[conversation]; ok || id.Origin != entry.SlackOrigin {
		return conversation
	}
	channel, other := id.Session[strings.IndexByte(id.Session, ':'):], ""
	for key := range titles {
		if strings.HasSuffix(key, channel) && strings.HasPrefix(key, entry.SlackOrigin+":") && (other == "" || key < other) {
			other = key
		}
	}
	return cmp.Or(other, conversation)
}
