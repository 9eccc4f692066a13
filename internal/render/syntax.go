package render

import "strings"

// This file knows the little of Markdown's syntax that the terminal and the export both need. They work line by
// line and keep every word, where a full parser would rejoin lines and drop what it takes for HTML.

// passage is a run of lines: either text, or the inside of a fenced code block.
type passage struct {
	lines    []string
	isCode   bool
	language string
	indent   int
}

// passages splits text at its fences. A fence that is never closed runs to the end.
func passages(text string) []passage {
	var all []passage
	var current passage
	fence := ""
	for line := range strings.SplitSeq(text, "\n") {
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		run := fenceAt(content)
		switch {
		case fence == "" && run != "" && !strings.Contains(content[len(run):], "`"):
			all, fence = append(all, current), run
			current = passage{isCode: true, language: strings.TrimSpace(content[len(run):]), indent: indent}
		case fence != "" && strings.HasPrefix(run, fence) && strings.TrimSpace(content) == run && indent < current.indent+4:
			all, current, fence = append(all, current), passage{}, ""
		default:
			current.lines = append(current.lines, line[min(indent, current.indent):])
		}
	}
	return append(all, current)
}

func fenceAt(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	return text[:runLength(text)]
}

// runLength counts how often the first byte of text repeats.
func runLength(text string) int { return len(text) - len(strings.TrimLeft(text, text[:1])) }

// codeSpan is the length of the code span that text starts with, or 0 if it is not closed.
func codeSpan(text string) int {
	opening := runLength(text)
	for at := opening; ; {
		next := strings.IndexByte(text[at:], '`')
		if next < 0 {
			return 0
		}
		closing := runLength(text[at+next:])
		if at += next + closing; closing == opening {
			return at
		}
	}
}

// splitMarkers separates the indent, bullets, numbers and quote marks that open a line from its content.
func splitMarkers(line string) (markers, content string) {
	content = strings.TrimLeft(line, " \t")
	for {
		digits := len(content) - len(strings.TrimLeft(content, "0123456789"))
		rest := content[digits:]
		switch {
		case digits == 0 && strings.HasPrefix(rest, ">"):
		case len(rest) < 2 || rest[1] != ' ' && rest[1] != '\t':
			return line[:len(line)-len(content)], content
		case digits == 0 && strings.IndexByte("-*+", rest[0]) >= 0:
		case digits > 0 && (rest[0] == '.' || rest[0] == ')'):
		default:
			return line[:len(line)-len(content)], content
		}
		content = strings.TrimLeft(rest[1:], " \t")
	}
}

func cutHeading(content string) (title string, ok bool) {
	title = strings.TrimLeft(content, "#")
	level := len(content) - len(title)
	return strings.TrimSpace(title), level >= 1 && level <= 6 && (title == "" || title[0] == ' ' || title[0] == '\t')
}

// isTableRule recognises the line under a table's heading.
func isTableRule(line string) bool {
	return strings.Contains(line, "-") && strings.ContainsAny(line, "|:") && strings.Trim(line, "|-: \t>") == ""
}
