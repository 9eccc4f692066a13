package rows

import (
	"bytes"
	"encoding/base64"
	"path/filepath"
	"unicode/utf8"

	"quoth/internal/jsonl"
)

// File is a file of a store that is a folder, byte for byte.
type File struct {
	// Path is within the store, with forward slashes.
	Path   string `json:"path"`
	Text   string `json:"text,omitempty"`
	Base64 []byte `json:"base64,omitempty"`
}

// NewFile holds content as text where JSON can.
func NewFile(path string, content []byte) File {
	if utf8.Valid(content) {
		return File{Path: path, Text: string(content)}
	}
	return File{Path: path, Base64: content}
}

// Content is the bytes of one of a line's files.
func Content(file jsonl.Value) []byte {
	if encoded := file.Get("base64"); encoded.Exists() {
		content, _ := base64.StdEncoding.DecodeString(encoded.Str()) // we wrote it
		return content
	}
	return []byte(file.Get("text").Str())
}

// Files gives the last version of each file in a log, by its path within the store. It is empty for the
// log of a database.
func Files(log []byte) map[string][]byte {
	files := map[string][]byte{}
	for line := range bytes.Lines(log) {
		for _, file := range jsonl.Parse(line).Get("files").Items() {
			// An archive can come from another machine, and must not write outside the store.
			if path := file.Get("path").Str(); filepath.IsLocal(path) {
				files[path] = Content(file)
			}
		}
	}
	return files
}
