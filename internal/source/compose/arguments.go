package compose

import (
	"cmp"
	"strings"

	"quoth/internal/entry"
	"quoth/internal/jsonl"
)

// Path is the file or folder that a call names.
func (c Call) Path() string {
	return c.Input.First("path", "file_path", "filePath", "absolute_path", "target_file", "targetFile", "relativeWorkspacePath").Str()
}

// Command is a shell tool's command line.
func (c Call) Command() string {
	command := c.Input.First("command", "cmd", "chars")
	if !command.IsArray() {
		return command.Str()
	}
	var words []string
	for _, word := range command.Items() {
		words = append(words, word.Str())
	}
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c" || words[1] == "-Command") {
		return words[2]
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\$`|&;<>()*?") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func (c Call) brief() string { return c.Input.First("prompt", "message", "task", "objective").Str() }

func (c Call) agent() string {
	return c.Input.First("subagent_type", "agent", "agent_name", "agent_type").Str()
}

// Questions are those that a call puts to the person.
func (c Call) Questions() []entry.Question {
	var questions []entry.Question
	for _, asked := range c.Input.Get("questions").Items() {
		question := entry.Question{Text: asked.First("question", "prompt").Str()}
		for _, option := range asked.Get("options").Items() {
			question.Options = append(question.Options, cmp.Or(option.Str(), option.Get("label").Str()))
		}
		questions = append(questions, question)
	}
	return questions
}

func (c Call) describe(d *entry.Detail, e *entry.Entry, patch string) {
	d.CallID, d.Input, d.Title = c.ID, jsonl.ValidText(c.Input.Raw()), e.Path
	switch e.ToolClass {
	case entry.ShellTool:
		d.Command = c.Command()
		d.Title, _, _ = strings.Cut(d.Command, "\n")
		d.Add("Description", c.Input.First("description", "explanation", "justification").Str())
		d.Add("Directory", c.Input.First("workdir", "working_directory", "dir_path", "cwd").Str())
	case entry.EditTool:
		d.Patch, d.Edits = unified(patch), replacements(c.Input)
	case entry.WriteTool:
		d.Edits = []entry.Replacement{{New: c.Input.First("content", "contents").Str()}}
	case entry.SearchTool, entry.WebTool:
		d.Title = cmp.Or(c.Input.First("pattern", "glob_pattern", "query", "search_term", "url", "prompt").Str(), c.Path())
		d.Add("In", cmp.Or(c.Path(), c.Input.First("dir_path", "target_directory").Str()))
	case entry.TodoTool:
		d.Todos = todos(c.Input.First("todos", "plan"))
	case entry.PlanTool:
		d.Markdown = c.Input.Get("plan").Str()
	case entry.QuestionTool:
		d.Questions = c.Questions()
	case entry.AgentTool:
		d.Title, d.Markdown = cmp.Or(c.Input.First("description", "task_name").Str(), c.agent()), c.brief()
		d.Add("Agent", c.agent())
	case entry.SkillTool:
		d.Title = c.Input.First("name", "id").Str()
	default:
	}
}

func replacements(input jsonl.Value) []entry.Replacement {
	var all []entry.Replacement
	if changed := input.First("newText", "new_string", "newString", "code_edit"); changed.Exists() {
		all = append(all, entry.Replacement{Old: input.First("oldText", "old_string", "oldString").Str(), New: changed.Str()})
	}
	for _, edit := range input.Get("edits").Items() {
		all = append(all, replacements(edit)...)
	}
	return all
}

func todos(list jsonl.Value) []entry.Todo {
	var all []entry.Todo
	for _, item := range list.Items() {
		status := item.Get("status").Str()
		if status != "completed" && status != "in_progress" {
			status = "pending"
		}
		all = append(all, entry.Todo{Text: item.First("content", "step", "description").Str(), Status: status})
	}
	return all
}

// patch is the "*** Begin Patch" text that a call applies, whether it is an edit tool or goes through a shell.
func (c Call) patch(class entry.ToolClass) string {
	var text string
	switch command := c.Input.Get("command"); {
	case class == entry.EditTool:
		text = cmp.Or(c.Freeform, c.Input.First("input", "patch", "patchText").Str())
	case class != entry.ShellTool:
	case command.At(0).Is("apply_patch"):
		text = command.At(1).Str()
	case strings.HasPrefix(c.Command(), "apply_patch <<"):
		text = c.Command()
	}
	patch, _ := Between(text, "*** Begin Patch", "\n*** End Patch")
	return strings.TrimLeft(patch, "\r\n")
}

func firstPatchedFile(patch string) string {
	name, _ := Between(patch+"\n", " File: ", "\n")
	return strings.TrimSpace(name)
}

// unified turns the headings of such a patch into those of hunks.
func unified(patch string) string {
	var out strings.Builder
	for line := range strings.Lines(patch) {
		if heading, ok := strings.CutPrefix(line, "*** "); ok {
			line = "@@ " + heading
		}
		out.WriteString(line)
	}
	return out.String()
}
