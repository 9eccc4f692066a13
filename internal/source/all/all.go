// Package all lists every source. Adding one is a new package, and a line here.
package all

import (
	"quoth/internal/source"
	"quoth/internal/source/agentsdk"
	"quoth/internal/source/claudecode"
	"quoth/internal/source/codex"
	"quoth/internal/source/cursor"
	"quoth/internal/source/gemini"
	"quoth/internal/source/opencode"
	"quoth/internal/source/pi"
	"quoth/internal/source/slack"
)

// Sources returns the sources in the order in which they are asked to claim a file.
func Sources() source.Set {
	return source.Set{
		claudecode.Source{},
		agentsdk.Source{},
		codex.Source{},
		opencode.Source{},
		pi.Source{},
		cursor.Source{},
		gemini.Source{},
		slack.Source{},
	}
}
