package compose

import (
	"path"
	"strings"

	"quoth/internal/jsonl"
	"quoth/internal/source"
)

// Ancestor is the folder on an absolute path that fits. Some agents record only a digest of the project's
// folder, against which a path in a tool call can be checked.
func Ancestor(file string, fits func(folder string) bool) string {
	const longestPath = 4096
	if len(file) > longestPath || !path.IsAbs(file) && strings.Index(file, `:\`) != 1 {
		return ""
	}
	for end := len(file); end > 0; end = strings.LastIndexAny(file[:end], `/\`) {
		if fits(file[:end]) {
			return file[:end]
		}
	}
	return ""
}

// Directory reads the start of a log until its reader has learned the project, so that a claim can name it.
func Directory(src source.Source, file source.File, claim source.Claim, head []byte) string {
	const step, furthest = 8 << 10, 256 << 10
	if claim.Framing == jsonl.Lines {
		head = head[:min(len(head), furthest)]
	}
	scanner, _ := source.NewScanner(src, file, claim, nil) // only saved state can be refused
	directory := func() string { return scanner.About()[claim.Session].Directory }
	for ; len(head) > 0 && directory() == ""; head = head[min(step, len(head)):] {
		_, _ = scanner.Write(head[:min(step, len(head))])
	}
	if directory() == "" {
		_, _ = scanner.Finish()
	}
	return directory()
}
