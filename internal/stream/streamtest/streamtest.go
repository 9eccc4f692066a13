// Package streamtest writes Agent SDK streams for tests.
package streamtest

import (
	"fmt"
	"strings"
)

// Session writes the lines of one session, each with its line break and with a uuid of its own.
type Session struct {
	ID    string
	lines int
	calls int
}

func (s *Session) line(format string, args ...any) string {
	s.lines++
	return fmt.Sprintf(`{%s,"session_id":%q,"parent_tool_use_id":null,"uuid":"%s-%d"}`+"\n", fmt.Sprintf(format, args...), s.ID, s.ID, s.lines)
}

// Init begins a turn in a directory.
func (s *Session) Init(directory string) string {
	return s.line(`"type":"system","subtype":"init","cwd":%q,"model":"claude-sonnet-4-5","tools":["Bash","Read"]`, directory)
}

// Hook is a line that comes before Init.
func (s *Session) Hook() string {
	return s.line(`"type":"system","subtype":"hook_response","hook_name":"SessionStart","output":"ready"`)
}

// Begin starts a reply and its block of text.
func (s *Session) Begin() string {
	s.calls++
	return s.line(`"type":"stream_event","event":{"type":"message_start","message":{"id":"%s-m%d","model":"claude-sonnet-4-5"}}`, s.ID, s.calls) +
		s.line(`"type":"stream_event","event":{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`)
}

// Type adds to that block.
func (s *Session) Type(piece string) string {
	return s.line(`"type":"stream_event","event":{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":%q}}`, piece)
}

// Say finishes it.
func (s *Session) Say(text string) string {
	return s.line(`"type":"assistant","message":{"id":"%s-m%d","model":"claude-sonnet-4-5","content":[{"type":"text","text":%q}],`+
		`"usage":{"input_tokens":10,"output_tokens":1}}`, s.ID, s.calls, text)
}

// Result ends a turn of one call, which used 10 input and 50 output tokens.
func (s *Session) Result(text string) string {
	return s.line(`"type":"result","subtype":"success","result":%q,"num_turns":1,"duration_ms":1200,"total_cost_usd":0.25,`+
		`"model_usage_since_last_result":{"claude-sonnet-4-5":{"inputTokens":10,"outputTokens":50,"costUSD":0.25}}`, text)
}

// Turn is a whole turn, in which a reply is typed word by word.
func (s *Session) Turn(reply string) string {
	var lines strings.Builder
	lines.WriteString(s.Init("/work/kiln") + s.Begin())
	for word := range strings.SplitAfterSeq(reply, " ") {
		lines.WriteString(s.Type(word))
	}
	return lines.String() + s.Say(reply) + s.Result(reply)
}
