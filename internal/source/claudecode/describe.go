package claudecode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"quoth/internal/entry"
	"quoth/internal/jsonl"
	"quoth/internal/source"
)

// envelope is the fields that every record of the tree has, which say nothing of the event itself.
var envelope = []string{
	"type", "subtype", "uuid", "parentUuid", "sessionId", "session_id", "timestamp", "isSidechain", "userType", "cwd", "version",
	"gitBranch", "slug", "entrypoint", "isMeta", "agentId", "content", "level", "toolUseID",
}

// addFields adds an object's fields as facts. The whole of a long one is in the raw record.
func addFields(d *entry.Detail, object jsonl.Value, except ...string) {
	const longest = 400
	for name, value := range object.Members() {
		text := value.Text()
		if slices.Contains(except, name) || text == "[]" || text == "{}" {
			continue
		}
		if len(text) > longest {
			text = strings.ToValidUTF8(text[:longest], "") + "…"
		}
		d.Add(name, text)
	}
}

func milliseconds(value jsonl.Value) time.Duration {
	return time.Duration(value.Count()) * time.Millisecond
}

func describeBoundary(d *entry.Detail, about jsonl.Value) {
	trigger := about.Get("trigger").Str()
	if trigger == "auto" {
		trigger = "automatic (token limit)"
	}
	d.Add("Trigger", trigger)
	d.Add("Pre-compact tokens", source.Thousands(about.First("preTokens", "pre_tokens")))
	d.Add("Post-compact tokens", source.Thousands(about.First("postTokens", "post_tokens")))
	d.Add("Tokens saved", source.Thousands(about.Get("tokensSaved")))
	if cleared := about.Get("compactedToolIds").Len(); cleared > 0 {
		d.Add("Tool results cleared", fmt.Sprint(cleared))
	}
	d.Duration = milliseconds(about.First("durationMs", "duration_ms"))
}

func describeSystem(e *entry.Entry, record jsonl.Value) {
	d := e.Detail
	switch e.Subtype {
	case "turn_duration":
		d.Title, d.Duration = "Turn finished", milliseconds(record.Get("durationMs"))
	case "api_error":
		d.Title = "API error"
		d.Add("Status", record.Get("error", "status").Text())
		if attempt := record.Get("retryAttempt"); attempt.Exists() {
			d.Add("Retry", fmt.Sprintf("%d of %d, in %s", attempt.Int(), record.Get("maxRetries").Int(), milliseconds(record.Get("retryInMs"))))
		}
	case "stop_hook_summary":
		d.Title = "Stop hooks"
		for _, hook := range record.Get("hookInfos").Items() {
			d.Add("Command", hook.Get("command").Str())
		}
		if record.Get("preventedContinuation").Bool() {
			d.Add("Stopped the agent", cmp.Or(record.Get("stopReason").Str(), "yes"))
		}
	default:
		addFields(d, record, envelope...)
	}
}

func describeProgress(e *entry.Entry, data jsonl.Value, quoted *entry.Entry) {
	d := e.Detail
	switch e.Subtype {
	case "agent_progress":
		d.Title = "Sub-agent: " + cmp.Or(quoted.Tool, strings.ReplaceAll(string(quoted.Kind), "_", " "), "working")
		if quoted.Kind == entry.User {
			d.Title = "Sub-agent: brief"
		}
		d.Add("Agent", data.Get("agentId").Str())
	case "bash_progress":
		d.Title, d.Duration = "Command running", 1000*milliseconds(data.Get("elapsedTimeSeconds"))
	case "hook_progress":
		d.Title = data.First("hookName", "hookEvent").Str()
		d.Add("Command", data.Get("command").Str())
	case "mcp_progress":
		d.Title = strings.TrimSpace(data.Get("serverName").Str() + " " + data.Get("toolName").Str())
		d.Add("Status", data.Get("status").Str())
		d.Duration = milliseconds(data.Get("elapsedTimeMs"))
	case "waiting_for_task":
		d.Title = "Waiting for " + data.First("taskDescription", "taskType").Str()
	default:
		addFields(d, data, "type", "output")
	}
}

func describeNote(record jsonl.Value, textField string) *entry.Detail {
	d := &entry.Detail{}
	switch recordType := record.Get("type"); {
	case recordType.Is("summary"):
		d.Leaf = record.Get("leafUuid").Str()
	case recordType.Is("file-history-snapshot"):
		files := 0
		for file := range record.Get("snapshot", "trackedFileBackups").Members() {
			files++
			d.Add("File", file)
		}
		d.Title = fmt.Sprintf("File history: %d tracked", files)
	default:
		addFields(d, record, "type", "uuid", "parentUuid", "sessionId", "timestamp", textField)
	}
	return d
}
