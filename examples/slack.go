package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed slack
var slackFiles embed.FS

// WriteSlack writes a Slack export and an agent's log into a folder, to be synced. It returns people and
// quotes to import, in which one record, "alex", holds two people.
func WriteSlack(folder string) (people []byte, err error) {
	files, err := fs.Sub(slackFiles, "slack")
	if err == nil {
		err = os.CopyFS(folder, files)
	}
	if err != nil {
		return nil, fmt.Errorf("write the example Slack export to %s: %w", folder, err)
	}
	return os.ReadFile(filepath.Join(folder, "people.json"))
}
