package markup

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch renders lines that start with '+', '-', ' ' or '@@', highlighted as the file at path.
func Patch(patch, path string) []Line {
	var lines []Line
	for row := range strings.Lines(patch) {
		class := ""
		switch row[0] {
		case '+':
			class, row = "add", row[1:]
		case '-':
			class, row = "del", row[1:]
		case ' ':
			class, row = "same", row[1:]
		default:
			lines = append(lines, diffLine("hunk", row, ""))
			continue
		}
		lines = append(lines, diffLine(class, row, path))
	}
	return lines
}

// Diff renders the change from one text to another, with every unchanged line for context.
func Diff(before, after, path string) []Line {
	before, after = withLastNewline(before), withLastNewline(after)
	var lines []Line
	add := func(class, text string) {
		for row := range strings.Lines(text) {
			lines = append(lines, diffLine(class, row, path))
		}
	}
	done := 0
	for _, edit := range udiff.Lines(before, after) {
		add("same", before[done:edit.Start])
		add("del", before[edit.Start:edit.End])
		add("add", edit.New)
		done = edit.End
	}
	add("same", before[done:])
	return lines
}

func diffLine(class, row, path string) Line {
	line := Line{Class: class}
	if path == "diff" || path == "patch" {
		path = ""
	}
	if highlighted := Code(row, path); len(highlighted) > 0 {
		line.HTML = highlighted[0].HTML
	}
	return line
}

func withLastNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
