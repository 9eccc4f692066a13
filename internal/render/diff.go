package render

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"quoth/internal/entry"
)

// Diff writes replacements as lines that start with '+', '-', ' ' or '@@', like entry.Detail.Patch.
// It has no line numbers, since a replacement does not say where in its file it lies.
func Diff(edits []entry.Replacement) string {
	var hunks []string
	for _, edit := range edits {
		var hunk strings.Builder
		lines := strings.SplitAfter(udiff.Unified("old", "new", endLine(Safe(edit.Old)), endLine(Safe(edit.New))), "\n")
		const heading = 3 // two file names and the first position
		for _, line := range lines[min(heading, len(lines)):] {
			if strings.HasPrefix(line, "@@") {
				line = "@@\n"
			}
			hunk.WriteString(line)
		}
		if hunk.Len() > 0 {
			hunks = append(hunks, hunk.String())
		}
	}
	return strings.Join(hunks, "@@\n")
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
