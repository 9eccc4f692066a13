package claudecode

import (
	"fmt"
	"strings"
	"time"

	"quoth/internal/entry"
	"quoth/internal/jsonl"
	"quoth/internal/source"
)

// ToolClassOf says what one of Claude Code's tools does.
func ToolClassOf(name string) entry.ToolClass {
	switch name {
	case "Bash", "PowerShell":
		return entry.ShellTool
	case "Read", "NotebookRead":
		return entry.ReadTool
	case "Edit", "MultiEdit", "NotebookEdit":
		return entry.EditTool
	case "Write":
		return entry.WriteTool
	case "Grep", "Glob", "LS", "ToolSearch":
		return entry.SearchTool
	case "WebFetch", "WebSearch", "web_search", "web_fetch":
		return entry.WebTool
	case "TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList":
		return entry.TodoTool
	case "ExitPlanMode", "exit_plan_mode", "EnterPlanMode":
		return entry.PlanTool
	case "AskUserQuestion":
		return entry.QuestionTool
	case "Task", "Agent":
		return entry.AgentTool
	case "Skill", "SlashCommand":
		return entry.SkillTool
	}
	if strings.HasPrefix(name, "mcp__") {
		return entry.MCPTool
	}
	return entry.OtherTool
}

func describeCall(e *entry.Entry, input jsonl.Value) {
	d := e.Detail
	d.Input = input.Text()
	d.Title = input.First("file_path", "notebook_path", "description", "pattern", "query", "url", "skill", "subject", "path", "command").Str()
	switch e.ToolClass {
	case entry.ShellTool:
		d.Command = input.Get("command").Str()
	case entry.ReadTool:
		d.Add("From line", input.Get("offset").Text())
		d.Add("Lines", input.Get("limit").Text())
	case entry.EditTool:
		d.Edits = editsOf(input)
	case entry.WriteTool:
		d.Edits = []entry.Replacement{{New: input.Get("content").Str()}}
	case entry.TodoTool:
		for _, todo := range input.Get("todos").Items() {
			d.Todos = append(d.Todos, entry.Todo{Text: todo.Get("content").Str(), Status: todo.Get("status").Str()})
		}
	case entry.PlanTool:
		d.Markdown = input.Get("plan").Str()
	case entry.QuestionTool:
		d.Questions = questionsOf(input)
	case entry.AgentTool:
		d.Markdown = input.Get("prompt").Str()
		d.Add("Agent", e.Links.Agent)
	case entry.MCPTool:
		server, tool, _ := strings.Cut(strings.TrimPrefix(e.Tool, "mcp__"), "__")
		d.Title = tool
		d.Add("Server", server)
	default:
	}
}

func editsOf(input jsonl.Value) []entry.Replacement {
	replacement := func(edit jsonl.Value) entry.Replacement {
		return entry.Replacement{Old: edit.Get("old_string").Str(), New: edit.First("new_string", "new_source").Str()}
	}
	var edits []entry.Replacement
	for _, edit := range input.Get("edits").Items() {
		edits = append(edits, replacement(edit))
	}
	if edits == nil {
		edits = append(edits, replacement(input))
	}
	return edits
}

func describeResult(d *entry.Detail, structured jsonl.Value) {
	var patch strings.Builder
	for _, hunk := range structured.Get("structuredPatch").Items() {
		fmt.Fprintf(&patch, "@@ -%d,%d +%d,%d @@\n",
			hunk.Get("oldStart").Int(), hunk.Get("oldLines").Int(), hunk.Get("newStart").Int(), hunk.Get("newLines").Int())
		for _, line := range hunk.Get("lines").Items() {
			patch.WriteString(line.Str() + "\n")
		}
	}
	d.Patch = patch.String()
	d.Duration = milliseconds(structured.First("totalDurationMs", "durationMs")) +
		time.Duration(min(structured.Get("durationSeconds").Float(), 1e6)*float64(time.Second))
	if structured.Get("agentId").Exists() {
		d.Add("Status", structured.Get("status").Str())
		d.Add("Tool calls", source.Thousands(structured.Get("totalToolUseCount")))
	}
	if structured.Get("interrupted").Bool() {
		d.Add("Interrupted", "yes")
	}
}
