package all

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"quoth/internal/source"
)

// formats lay out one turn, with the same words and with the records that each agent writes around them.
var formats = []struct{ source, path, header, turn string }{
	{"claudecode", "/h/.claude/projects/p/s.jsonl", "", `{"type":"user",CLAUDE"uuid":"uN","parentUuid":"p","message":{"role":"user","content":"WORDS"}}
{"type":"assistant",CLAUDE"uuid":"aN","parentUuid":"uN","message":{"id":"mN","model":"m","role":"assistant","content":[{"type":"text","text":"WORDS"}],"usage":{"input_tokens":9,"output_tokens":9}}}
{"type":"assistant",CLAUDE"uuid":"bN","parentUuid":"aN","message":{"id":"mN","model":"m","role":"assistant","content":[{"type":"tool_use","id":"cN","name":"Bash","input":{"command":"make"}}],"usage":{"input_tokens":9,"output_tokens":9}}}
{"type":"user",CLAUDE"uuid":"rN","parentUuid":"bN","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"cN","content":"OUTPUT"}]},"toolUseResult":{"stdout":"OUTPUT"}}
`},
	{"codex", "/h/rollout.jsonl", `{TIME,"type":"session_meta","payload":{"id":"s","cwd":"/work"}}`, `{TIME,"type":"turn_context","payload":{"turn_id":"tN","cwd":"/work","model":"m"}}
{TIME,"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"WORDS"}]}}
{TIME,"type":"event_msg","payload":{"type":"user_message","message":"WORDS"}}
{TIME,"type":"event_msg","payload":{"type":"agent_message","message":"WORDS"}}
{TIME,"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"WORDS"}]}}
{TIME,"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"cN","arguments":"{\"cmd\":\"make\"}"}}
{TIME,"type":"event_msg","payload":{"type":"exec_command_end","call_id":"cN","aggregated_output":"OUTPUT","exit_code":0}}
{TIME,"type":"response_item","payload":{"type":"function_call_output","call_id":"cN","output":"Chunk ID: 1\nProcess exited with code 0\nOutput:\nOUTPUT"}}
{TIME,"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":1N,"output_tokens":9},"last_token_usage":{"input_tokens":9,"output_tokens":9}}}}
`},
	{"pi", "/h/s.jsonl", `{"type":"session","id":"s",TIME,"cwd":"/work"}`, `{"type":"message","id":"uN","parentId":"pN",TIME,"message":{"role":"user","content":[{"type":"text","text":"WORDS"}],"timestamp":1N}}
{"type":"message","id":"aN","parentId":"uN",TIME,"message":{"role":"assistant","content":[{"type":"text","text":"WORDS"},{"type":"toolCall","id":"cN","name":"bash","arguments":{"command":"make"}}],"model":"m","usage":{"input":9,"output":9},"timestamp":1N}}
{"type":"message","id":"rN","parentId":"aN",TIME,"message":{"role":"toolResult","toolCallId":"cN","toolName":"bash","content":[{"type":"text","text":"OUTPUT"}],"timestamp":1N}}
`},
	{"gemini", "/h/s.jsonl", `{"sessionId":"s","projectHash":"0"}`, `{"id":"uN",TIME,"type":"user","content":[{"text":"WORDS"}]}
{"$set":{"lastUpdated":"2026-03-02T09:00:00.000Z"}}
{"id":"aN",TIME,"type":"gemini","content":"WORDS","model":"m","tokens":{"input":9,"output":9}}
{"id":"aN",TIME,"type":"gemini","content":"WORDS","model":"m","tokens":{"input":9,"output":9},"toolCalls":[{"id":"cN","name":"run_shell_command","args":{"command":"make"},"status":"success","result":[{"functionResponse":{"response":{"output":"OUTPUT"}}}],"resultDisplay":"OUTPUT"}]}
{"id":"rN",TIME,"type":"user","content":[{"functionResponse":{"id":"cN","name":"run_shell_command","response":{"output":"OUTPUT"}}}]}
`},
	// Cursor keeps no output, so the same text is a file that it writes.
	{"cursor", "/h/agent-transcripts/s.jsonl", "", `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>\nWORDS\n</user_query>"}]}}
{"role":"assistant","message":{"content":[{"type":"text","text":"WORDS"},{"type":"tool_use","name":"Write","input":{"path":"/work/N.txt","contents":"OUTPUT"}}]}}
`},
}

func session(header, turn string) []byte {
	const timestamp = `"timestamp":"2026-03-02T09:00:00.000Z"`
	fill := strings.NewReplacer("TIME", timestamp, "CLAUDE", timestamp+`,"sessionId":"s","cwd":"/work","userType":"external",`,
		"WORDS", strings.Repeat("the kiln is cold, turn N. ", 10), "OUTPUT", strings.Repeat(`\tbuilding the \"kiln\" from its parts: done\n`, 50))
	log, turn := fmt.Appendln(nil, fill.Replace(header)), fill.Replace(turn)
	for n := range 500 {
		log = append(log, strings.ReplaceAll(turn, "N", strconv.Itoa(n))...)
	}
	return log
}

// BenchmarkReaders gives each reader's time for a byte as a multiple of the Claude Code reader's. It takes
// the best of each reader's rounds, so that a busy machine does not skew the ratios.
func BenchmarkReaders(b *testing.B) {
	logs, best := make([][]byte, len(formats)), make([]time.Duration, len(formats))
	for i, format := range formats {
		logs[i], best[i] = session(format.header, format.turn), time.Hour
	}
	for b.Loop() {
		for i, format := range formats {
			best[i] = min(best[i], timeScan(b, format.source, source.File{Path: format.path}, logs[i]))
		}
	}
	perByte := func(i int) float64 { return best[i].Seconds() / float64(len(logs[i])) }
	b.ReportMetric(1e-6/perByte(0), "claudecode-MB/s")
	for i := 1; i < len(formats); i++ {
		b.ReportMetric(perByte(i)/perByte(0), formats[i].source+"/claudecode")
	}
}

func timeScan(b *testing.B, name string, file source.File, log []byte) time.Duration {
	b.Helper()
	src, claim := Sources().Claim(file, log[:source.HeadSize])
	if src == nil || src.Name() != name {
		b.Fatalf("the log of %s goes to %T", name, src)
	}
	start := time.Now()
	scanner, _ := source.NewScanner(src, file, claim, nil)
	for ; len(log) > 0; log = log[min(len(log), 64<<10):] {
		_, _ = scanner.Write(log[:min(len(log), 64<<10)])
		scanner.Take()
	}
	return time.Since(start)
}
