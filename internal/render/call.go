package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"quoth/internal/entry"
)

// addCall shows what the reader understood of a tool call, and then any arguments that this leaves out.
func (b *body) addCall(text string, d *entry.Detail) {
	b.add(command, d.Command)
	b.add(prose, d.Markdown)
	b.add(patch, cmp.Or(d.Patch, Diff(d.Edits)))
	b.add(listing, todoLines(d.Todos))
	b.add(listing, questionLines(d.Questions))
	understood := len(*b) > 0
	arguments, isObject := argumentsOf(d.Input)
	if !isObject && !understood {
		b.add(output, cmp.Or(d.Input, text))
	}
	for _, argument := range arguments {
		isLong := strings.Contains(argument.Value, "\n")
		isNested := strings.IndexAny(argument.Value, "[{") == 0
		switch {
		case isShown(argument.Value, d), understood && (isLong || isNested):
		case isLong:
			b.add(listing, Line(argument.Name)+":")
			b.add(output, argument.Value)
		default:
			b.add(listing, factLines([]entry.Fact{argument}))
		}
	}
}

// argumentsOf lists the members of a JSON object in order.
func argumentsOf(input string) (arguments []entry.Fact, isObject bool) {
	decoder := json.NewDecoder(strings.NewReader(input))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, false
	}
	for decoder.More() {
		key, _ := decoder.Token()
		name, isName := key.(string)
		var value json.RawMessage
		if !isName || decoder.Decode(&value) != nil {
			return nil, false
		}
		arguments = append(arguments, entry.Fact{Name: name, Value: readable(value)})
	}
	return arguments, true
}

func readable(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var indented bytes.Buffer
	if len(value) <= readableWidth || json.Indent(&indented, value, "", "  ") != nil {
		return string(value)
	}
	return indented.String()
}

func isShown(value string, d *entry.Detail) bool {
	return slices.Contains([]string{"", d.Title, d.Command, d.Markdown}, value) ||
		slices.ContainsFunc(d.Facts, func(fact entry.Fact) bool { return fact.Value == value }) ||
		slices.ContainsFunc(d.Edits, func(edit entry.Replacement) bool { return edit.Old == value || edit.New == value })
}

func todoLines(todos []entry.Todo) string {
	var out strings.Builder
	for _, todo := range todos {
		box := map[string]string{"completed": "☑", "in_progress": "▸"}[todo.Status]
		out.WriteString(cmp.Or(box, "☐") + " " + Line(todo.Text) + "\n")
	}
	return out.String()
}

func questionLines(questions []entry.Question) string {
	var out strings.Builder
	for _, question := range questions {
		out.WriteString(Line(question.Text) + "\n")
		for _, option := range question.Options {
			out.WriteString("  ○ " + Line(option) + "\n")
		}
	}
	return out.String()
}
