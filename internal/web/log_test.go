package web

import (
	"encoding/json"
	"fmt"
	"maps"
	"time"
)

type object = map[string]any

// logBook writes a made-up Claude Code transcript.
type logBook struct {
	session string
	count   int
	last    string // the id of the last record
	clock   time.Time
	pending []string
}

func newLog(session string) *logBook {
	return &logBook{session: session, clock: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
}

func (l *logBook) id() string   { return "claudecode:" + l.session }
func (l *logBook) path() string { return conversationPath(l.id()) }

// write appends the records that were added since the last write.
func (l *logBook) write(home string) error {
	records := l.pending
	l.pending = nil
	return appendLog(home, l.session, records...)
}

// bare adds a record that is outside the tree.
func (l *logBook) bare(record object) {
	line, _ := json.Marshal(record)
	l.pending = append(l.pending, string(line))
}

// add returns the id of the record's first entry.
func (l *logBook) add(kind string, fields object) string {
	l.count, l.clock = l.count+1, l.clock.Add(time.Second)
	record := object{
		"type": kind, "uuid": fmt.Sprintf("%s-%07d", l.session, l.count), "parentUuid": l.last, "sessionId": l.session,
		"timestamp": l.clock, "cwd": "/work", "userType": "external", "isSidechain": false, "version": "2.1.200",
	}
	maps.Copy(record, fields)
	l.last = record["uuid"].(string)
	l.bare(record)
	return l.id() + ":" + l.last
}

func (l *logBook) user(content any) string {
	return l.add("user", object{"message": object{"role": "user", "content": content}})
}

func (l *logBook) message(block object) object {
	return object{"message": object{
		"id": fmt.Sprintf("msg_%s%d", l.session, l.count), "role": "assistant", "model": "claude-sonnet-4-5", "content": []any{block},
		"usage": object{"input_tokens": 20000 + l.count, "output_tokens": 100}, "stop_reason": "end_turn",
	}}
}

func (l *logBook) assistant(text string) string {
	return l.add("assistant", l.message(object{"type": "text", "text": text}))
}

// call returns the id that its result must name.
func (l *logBook) call(tool string, input object) string {
	id := fmt.Sprintf("toolu_%s%d", l.session, l.count)
	l.add("assistant", l.message(object{"type": "tool_use", "id": id, "name": tool, "input": input}))
	return id
}

func (l *logBook) result(call, text string, failed bool) string {
	return l.user([]any{object{"type": "tool_result", "tool_use_id": call, "content": text, "is_error": failed}})
}

func (l *logBook) progress(call string, data object) string {
	return l.add("progress", object{"parentToolUseID": call, "toolUseID": call, "data": data})
}

func (l *logBook) apiError(message string) string {
	return l.add("system", object{
		"subtype": "api_error", "level": "error", "retryAttempt": 2, "maxRetries": 10, "retryInMs": 500,
		"error": object{"status": 529, "error": object{"error": object{"message": message}}},
	})
}

// exchanges adds prompts and replies that are numbered from first on.
func (l *logBook) exchanges(first, count int) {
	for n := first; n < first+count; n++ {
		l.user(fmt.Sprintf("ask %d", n))
		l.assistant(fmt.Sprintf("answer %d", n))
	}
}
