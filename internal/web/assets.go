package web

import (
	"bytes"
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"sync"
	"time"

	"quoth/internal/entry"
	"quoth/internal/render/cards"
)

//go:embed static all:templates
var embedded embed.FS

// stylesheet is the cards' own, followed by every sheet in static.
var stylesheet = sync.OnceValue(func() []byte {
	css := []byte(cards.Stylesheet())
	names, _ := fs.Glob(embedded, "static/*.css") // the pattern is valid
	for _, name := range names {
		part, _ := embedded.ReadFile(name) // just listed
		css = append(css, part...)
	}
	return css
})

func (*Server) serveAsset(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	content, err := embedded.ReadFile("static/" + name)
	if name == "quoth.css" {
		content, err = stylesheet(), nil
	}
	if err != nil {
		return notFound("There is no file %q.", name)
	}
	// Not left to the system's table of types, which on Windows can call a script plain text.
	types := map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)])
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", strconv.Quote(fingerprint(string(content))))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	return nil
}

func fingerprint(text string) string { return strconv.FormatUint(uint64(entry.NameOf(text)), 36) }
