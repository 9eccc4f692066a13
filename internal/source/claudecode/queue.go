package claudecode

import (
	"slices"

	"quoth/internal/entry"
	"quoth/internal/source"
)

// queue follows the client's queue of input. What is put in it may come back as a user record, as an
// attachment or never, and must count once in each case.
type queue struct {
	Depth   int       `json:"depth,omitempty"`
	Waiting []waiting `json:"waiting,omitempty"`
	// Alike counts the earlier enqueues at LastTime, to tell them apart.
	LastTime string `json:"last_time,omitempty"`
	Alike    uint64 `json:"alike,omitempty"`
}

type waiting struct {
	Words entry.Name `json:"words"`
	Match entry.Name `json:"match"`
}

const mostWaiting = 1000

func queuedWords(e *entry.Entry) entry.Name { return WordsOf(e.Text).With(0) }

func (q *queue) find(words entry.Name) int {
	return slices.IndexFunc(q.Waiting, func(w waiting) bool { return w.Words == words })
}

func (q *queue) deliver(entries []entry.Entry) {
	for i := 0; i < len(entries) && len(q.Waiting) > 0; i++ {
		e := &entries[i]
		if e.Kind == entry.ToolResult && !e.Flags.Has(entry.Local) {
			continue
		}
		if at := q.find(queuedWords(e)); at >= 0 {
			e.Links.Match = q.Waiting[at].Match
			e.Flags |= entry.Delivers
			q.Waiting = slices.Delete(q.Waiting, at, at+1)
		}
	}
}

// expire forgets what left the queue and was not delivered before the model went on, so that the same words
// typed later are another message.
func (q *queue) expire() {
	if q.Depth == 0 {
		q.Waiting = nil
	}
}

func (rec *record) readQueueOperation() {
	q, operation, content := &rec.reader.Queue, rec.Get("operation").Str(), rec.Get("content")
	switch operation {
	case "enqueue":
		if q.Depth++; content.Exists() {
			rec.readEnqueued()
			return
		}
	case "popAll":
		q.Depth = 0
	default:
		q.Depth = max(q.Depth-1, 0)
	}
	e := rec.addEvent(source.Event(entry.System, "queue_operation", source.ByField("type is queue-operation")), resultText(content))
	e.Flags |= entry.Redundant
	if at := q.find(queuedWords(e)); at >= 0 && e.Text != "" {
		e.Links.Match = q.Waiting[at].Match
		e.Flags |= entry.Echoes
	}
	if e.Detail != nil {
		e.Detail.Title = "Queue: " + operation
		e.Detail.Add("Reason", rec.Get("reason").Str())
	}
}

func (rec *record) readEnqueued() {
	q := &rec.reader.Queue
	// It has no id, but a fork that copies it keeps its time.
	at := rec.Get("timestamp").Str()
	if q.Alike++; at != q.LastTime {
		q.LastTime, q.Alike = at, 0
	}
	rec.identity = entry.NameOf(orElse(at, rec.Get("sessionId").Str())).With(q.Alike)
	command := rec.reader.Command
	entries := rec.readContent(rec.Get("content"), rec.said(rec.Value))
	rec.reader.Command = command
	for i := range entries {
		e := &entries[i]
		if e.Flags.Has(entry.HandsOff) {
			e.Flags |= entry.Loose
		}
		e.Links.Match = e.Links.Key
		q.Waiting = append(q.Waiting[max(0, len(q.Waiting)+1-mostWaiting):], waiting{queuedWords(e), e.Links.Match})
	}
}
