package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"quoth/internal/source/rows"
	"quoth/internal/sqlite"
)

// database names every table that it reads. The file's other tables hold logins.
type database struct{ *rows.SQLite }

// schema is one generation's tables. An upgraded database has both.
type schema struct {
	sessions, messages, parts string
	messageOrder, partOrder   string
}

var (
	v1 = schema{"session", "message", "part", "time_created", "id"}
	v2 = schema{"session_v2", "session_message", "session_part", "seq", "ordinal"}
)

func (db database) schemas() []schema {
	return slices.DeleteFunc([]schema{v1, v2}, func(s schema) bool { return !db.Tables[s.sessions] })
}

// sql fills a query in with a schema's names.
func (db database) sql(s schema, query string) string {
	if s == v2 && !db.Tables[s.parts] {
		s.parts = "(SELECT '' message_id, '' session_id, 0 ordinal, 0 time_updated, '' data WHERE 0)"
	}
	return strings.NewReplacer("SESSIONS", s.sessions, "MESSAGES", s.messages, "PARTS", s.parts,
		"MESSAGE_ORDER", s.messageOrder, "PART_ORDER", s.partOrder).Replace(query)
}

// A session's row is not touched while a reply streams, so the newest messages of the sessions that may be
// running are looked at too.
const (
	sessionStamps = `SELECT id, time_updated, title, (SELECT max(MESSAGE_ORDER) FROM MESSAGES WHERE session_id = s.id) FROM SESSIONS s`
	runningStamps = `
SELECT m.session_id, m.time_updated, (SELECT count(*) || ' ' || total(time_updated) FROM PARTS WHERE message_id = m.id)
FROM (SELECT id FROM SESSIONS ORDER BY time_updated DESC, id LIMIT 32) s
JOIN MESSAGES m ON m.rowid IN (SELECT rowid FROM MESSAGES WHERE session_id = s.id ORDER BY MESSAGE_ORDER DESC LIMIT 4)`
)

// Sessions implements rows.Store.
func (db database) Sessions(deep bool) ([]rows.Session, error) {
	named, stamps, deepStamps := rows.Stamps{}, rows.Stamps{}, rows.Stamps{}
	err := db.Snapshot(func() (err error) {
		fold := func(into rows.Stamps, query string) {
			if err == nil {
				err = into.Fold(db.SQLite, query)
			}
		}
		for _, s := range db.schemas() {
			fold(named, db.sql(s, sessionStamps))
			fold(stamps, db.sql(s, runningStamps))
			if deep {
				fold(deepStamps, db.sql(s, `SELECT id, * FROM SESSIONS`))
				fold(deepStamps, db.sql(s, `SELECT session_id, time_updated, octet_length(data) FROM MESSAGES`))
				fold(deepStamps, db.sql(s, `SELECT session_id, time_updated, octet_length(data) FROM PARTS`))
			}
		}
		if db.Tables["event_sequence"] {
			fold(stamps, `SELECT aggregate_id, seq FROM event_sequence`)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows.List(named, stamps, deepStamps), db.checkSchema()
}

func (db database) checkSchema() error {
	for _, table := range slices.Sorted(maps.Keys(db.Tables)) {
		name, version, _ := strings.Cut(table, "_v")
		isHistory := name == v1.sessions || name == v1.messages || name == v1.parts || name == v2.messages
		if isHistory && table != v2.sessions && version != "" && strings.Trim(version, "0123456789") == "" {
			return fmt.Errorf("%w (it has a newer table, %s)", rows.ErrSchema, table)
		}
	}
	if len(db.schemas()) == 0 && len(db.Tables) > 0 {
		return fmt.Errorf("%w (it has neither a session nor a session_v2 table)", rows.ErrSchema)
	}
	return nil
}

// Export implements rows.Store. The session's own row comes last, after the messages that it totals.
func (db database) Export(session string, batch *rows.Batch) error {
	return db.Snapshot(func() error {
		holders, err := db.locate(session, batch)
		for _, s := range holders {
			if err == nil {
				err = db.exportMessages(s, session, batch)
			}
		}
		if err != nil || len(holders) == 0 || batch.IsFirst() && len(batch.Bytes()) == 0 {
			return err
		}
		if err := db.exportInstructions(session, batch); err != nil {
			return err
		}
		newest := holders[len(holders)-1]
		return db.exportRows(batch, newest.sessions, db.sql(newest, `SELECT * FROM SESSIONS WHERE id = ?`), session)
	})
}

// locate sets the batch's place, and returns the schemas that hold the session.
func (db database) locate(session string, batch *rows.Batch) (holders []schema, err error) {
	if batch.Place, err = rows.PlaceOf(session, db.parentOf); err != nil {
		return nil, err
	}
	for _, s := range db.schemas() {
		query := db.sql(s, `SELECT directory, time_created, time_updated FROM SESSIONS WHERE id = ?`)
		err = cmp.Or(err, db.Query(query, []any{session}, func(row *sqlite.Row) error {
			holders, batch.Place.Directory = append(holders, s), row.ColumnText(0)
			batch.Context = sessionTimes(row.ColumnInt64(1), row.ColumnInt64(2))
			return nil
		}))
	}
	return holders, err
}

func sessionTimes(created, updated int64) map[string]any {
	return map[string]any{"session_created": created, "session_updated": updated}
}

func (db database) parentOf(session string) (parent string, err error) {
	for _, s := range db.schemas() {
		if parent == "" && err == nil {
			parent, err = db.Text(db.sql(s, `SELECT parent_id FROM SESSIONS WHERE id = ?`), session)
		}
	}
	return parent, err
}

const messageVersions = `
SELECT m.id, m.time_updated, octet_length(m.data),
	(SELECT count(*) || ' ' || total(time_updated) || ' ' || total(octet_length(data)) FROM PARTS WHERE message_id = m.id)
FROM MESSAGES m WHERE m.session_id = ?`

// The upgrade copies each message with less than it had, sometimes as two rows, so the originals are kept.
const notMigrated = `
AND (m.type = 'system' OR NOT EXISTS (SELECT 1 FROM message WHERE session_id = m.session_id AND time_created = m.time_created))`

func (db database) exportMessages(s schema, session string, batch *rows.Batch) error {
	query := messageVersions
	if s == v2 && db.Tables[v1.messages] {
		query += notMigrated
	}
	err := db.Query(db.sql(s, query+` ORDER BY m.MESSAGE_ORDER, m.id`), []any{session}, func(row *sqlite.Row) error {
		id := row.ColumnText(0)
		line := rows.Line{Key: s.messages + "/" + id, Version: rows.Digest(row)}
		if !batch.Wants(line.Key, line.Version) || s == v2 && batch.Has(v1.messages+"/"+id) {
			return nil
		}
		if err := db.loadMessage(s, id, &line); err != nil {
			return err
		}
		return batch.Add(line)
	})
	if err != nil {
		return err
	}
	return batch.NoteDeleted(s.messages)
}

func (db database) loadMessage(s schema, id string, line *rows.Line) error {
	queries := []string{`SELECT * FROM MESSAGES WHERE id = ?`, `SELECT * FROM PARTS WHERE message_id = ? ORDER BY PART_ORDER`}
	if s == v2 && db.Tables["blob"] && db.Tables["blob_ref"] {
		queries = append(queries, `SELECT 'blob' type, blob.* FROM MESSAGES m
			JOIN blob_ref r ON r.session_id = m.session_id AND r.message_id = m.id JOIN blob USING (hash) WHERE m.id = ? ORDER BY hash`)
	}
	var all []json.RawMessage
	for _, query := range queries {
		found, err := sqlite.Collect(db.Conn, rows.Object, db.sql(s, query), id)
		if err != nil {
			return err
		}
		all = append(all, found...)
	}
	if len(all) > 0 {
		line.Row, line.Parts = all[0], all[1:]
	}
	return nil
}

func (db database) exportInstructions(session string, batch *rows.Batch) error {
	if !db.Tables["instruction_state"] || !db.Tables["instruction_blob"] {
		return nil
	}
	return db.exportRows(batch, "instruction_blob", `
		SELECT b.hash, used.key name, b.value FROM instruction_state s, json_each(s.current_values) used
		JOIN instruction_blob b ON b.hash = used.value WHERE s.session_id = ? AND json_valid(s.current_values)`, session)
}

// exportRows adds small rows, whose first column is their id.
func (db database) exportRows(batch *rows.Batch, table, query, session string) error {
	return db.Query(query, []any{session}, func(row *sqlite.Row) error {
		line := rows.Line{Key: table + "/" + row.ColumnText(0), Row: rows.Object(row)}
		if line.Version = rows.Digest(row); !batch.Wants(line.Key, line.Version) {
			return nil
		}
		return batch.Add(line)
	})
}
