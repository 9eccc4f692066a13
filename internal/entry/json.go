package entry

import "time"

// JSON is an entry as scripts see it. Fields may be added, never removed or renamed.
type JSON struct {
	ID           string   `json:"id"`
	Conversation string   `json:"conversation"`
	Origin       string   `json:"origin"`
	Project      *string  `json:"project"`
	Segment      *string  `json:"segment"`
	Turn         *string  `json:"turn"`
	TurnNumber   int      `json:"turn_number"`
	Thread       string   `json:"thread"`
	Kind         Kind     `json:"kind"`
	Subtype      *string  `json:"subtype"`
	Author       Author   `json:"author"`
	Speaker      *string  `json:"speaker"`
	Label        string   `json:"label"`
	Evidence     Evidence `json:"evidence"`
	Time         *string  `json:"time"`
	Text         *string  `json:"text,omitempty"`
	Tool         *string  `json:"tool"`
	Model        *string  `json:"model"`
	Failed       bool     `json:"failed"`
	CutOff       bool     `json:"cut_off"`
	CopyOf       *string  `json:"copy_of"`
	Abandoned    bool     `json:"abandoned"`
	Edit         bool     `json:"edit"`
	Source       Location `json:"source"`
	Detail       *Detail  `json:"detail,omitempty"`
}

// JSON gives the entry's public form, in which what is absent is null.
func (e *Entry) JSON() JSON {
	source := e.Source
	if source.Row {
		source.Offset = 0
	}
	return JSON{
		ID: e.ID, Conversation: e.Conversation, Origin: e.Origin, Project: Nullable(e.Project),
		Segment: Nullable(e.Segment), Turn: Nullable(e.Turn), TurnNumber: e.TurnNumber, Thread: e.Thread,
		Kind: e.Kind, Subtype: Nullable(e.Subtype), Author: e.Author, Speaker: Nullable(e.Speaker),
		Label: e.Label(), Evidence: e.Evidence, Time: Timestamp(e.Time), Text: &e.Text,
		Tool: Nullable(e.Tool), Model: Nullable(e.Model),
		Failed: e.Flags.Has(Failed), CutOff: e.Flags.Has(CutOff),
		CopyOf: Nullable(e.CopyOf), Abandoned: e.Flags.Has(Abandoned), Edit: e.Flags.Has(Edit),
		Source: source, Detail: e.Detail,
	}
}

// Nullable turns an empty string into JSON's null.
func Nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// Timestamp is the one form of a time in JSON and SQL: UTC, to the millisecond. The zero time is null.
func Timestamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return Nullable(t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// Millis is a time as the stores keep it. The zero time is 0.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// FromMillis undoes Millis.
func FromMillis(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}
