package transcript

import (
	"context"
	"fmt"
	"io"
	"strings"

	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
	"quoth/internal/redact"
	"quoth/internal/render"
	"quoth/internal/render/cards"
)

// Format is a kind of export. It is also the usual extension of its files.
type Format string

// The formats.
const (
	Markdown Format = "md"
	HTML     Format = "html"
	JSON     Format = "json"
)

// Formats lists every format.
var Formats = []Format{Markdown, HTML, JSON}

// document is a conversation that is ready to be written.
type document struct {
	*Request
	conversation index.Conversation
	entries      []entry.Entry
}

// Export writes the conversation as one document. If there is a redactor, it masks everything first and keeps count.
func (r *Request) Export(ctx context.Context, h *history.History, w io.Writer, format Format, redactor *redact.Redactor) error {
	d := document{Request: r, conversation: r.Conversation}
	err := r.Each(ctx, h, func(e *entry.Entry) error {
		d.entries = append(d.entries, *e)
		return nil
	})
	if err != nil {
		return err
	}
	if redactor != nil {
		d.redact(redactor)
	}
	switch format {
	case Markdown:
		return d.markdown(w)
	case JSON:
		return d.json(w)
	case HTML:
		// A record may spell a secret in ways that its text does not, so a redacted page has no records.
		if redactor != nil {
			return d.html(w, nil)
		}
		loader := h.NewLoader()
		return d.html(w, func(e *entry.Entry) []byte {
			raw, _ := loader.Bytes(ctx, e.Source) // the entry's text already tells of damage
			return raw
		})
	}
	return fmt.Errorf("there is no format %q; use md, html or json", format)
}

func (d *document) redact(r *redact.Redactor) {
	c := &d.conversation
	r.Learn(c.Directory)
	for i := range d.entries {
		r.Learn(d.entries[i].Source.Path)
		d.entries[i].Source.Machine = ""
	}
	r.Entries(d.entries)
	// A title that was cut short may end in too little of a secret to recognise.
	if cut, wasCut := strings.CutSuffix(c.Title, "…"); wasCut {
		c.Title = strings.TrimRightFunc(cut, func(r rune) bool { return r > ' ' && r <= '~' }) + "…"
	}
	c.Title, c.Project, c.Branch, c.Run, c.Machine = r.Text(c.Title), r.Text(c.Project), r.Text(c.Branch), r.Text(c.Run), ""
}

func (d *document) markdown(w io.Writer) error {
	markdown := render.NewMarkdown(w, d.View)
	err := markdown.Title(Title(&d.conversation), d.about(&d.conversation)...)
	for i := 0; i < len(d.entries) && err == nil; i++ {
		err = markdown.Print(&d.entries[i])
	}
	return err
}

func (d *document) json(w io.Writer) error {
	entries := []entry.JSON{}
	for i := range d.entries {
		if e := &d.entries[i]; d.Shows(e) {
			entries = append(entries, e.JSON())
		}
	}
	return render.JSON(w, struct {
		Conversation index.ConversationJSON `json:"conversation"`
		Entries      []entry.JSON           `json:"entries"`
	}{d.conversation.JSON(), entries})
}

func (d *document) html(w io.Writer, raw func(*entry.Entry) []byte) error {
	for i := range d.entries {
		if d.entries[i].Detail == nil {
			d.entries[i].Detail = &entry.Detail{}
		}
	}
	return cards.Export(w, cards.Document{
		Title: Title(&d.conversation), About: d.about(&d.conversation), Entries: d.entries, Verbose: d.Verbose, Zone: d.Zone, Raw: raw,
	})
}
