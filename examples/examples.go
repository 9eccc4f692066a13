// Package examples holds an invented history, for the demo and for tests.
package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed claude-code
var files embed.FS

// WriteHome writes the Claude Code history under a folder, where it would lie if that folder were a home.
func WriteHome(home string) error {
	logs, err := fs.Sub(files, "claude-code")
	if err == nil {
		err = os.CopyFS(filepath.Join(home, ".claude"), logs)
	}
	if err != nil {
		return fmt.Errorf("write the example logs to %s: %w", home, err)
	}
	return nil
}
