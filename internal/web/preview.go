package web

import (
	"html/template"
	"strings"
	"sync"
	"time"

	"quoth/internal/render/cards/markup"
)

const (
	// previewLife ends the preview of a stream that died mid-sentence.
	previewLife    = time.Minute
	longestPreview = 16 << 10
)

// previews holds the text that a model is still writing, by conversation. It is never stored.
type previews struct {
	mutex  sync.Mutex
	drafts map[string]draft
}

type draft struct {
	text    string
	expires time.Time
}

// Preview shows text at the end of a conversation, on its page and on the monitor, until it is replaced.
// Give the whole text so far, and an empty one once the entry is stored. It never waits, so call it freely.
func (s *Server) Preview(conversation, text string) {
	s.previews.set(conversation, text)
	s.hub.tell(previewChanged, conversation)
}

func (p *previews) set(conversation, text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	for id, d := range p.drafts {
		if id == conversation || now.After(d.expires) {
			delete(p.drafts, id)
		}
	}
	if p.drafts == nil {
		p.drafts = map[string]draft{}
	}
	if text != "" {
		p.drafts[conversation] = draft{text, now.Add(previewLife)}
	}
}

func (p *previews) get(conversation string) string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if d := p.drafts[conversation]; time.Now().Before(d.expires) {
		return d.text
	}
	return ""
}

func (s *Server) previewList(conversation string) (*list, error) {
	text := s.previews.get(conversation)
	if len(text) > longestPreview {
		text = "…" + strings.ToValidUTF8(text[len(text)-longestPreview:], "")
	}
	var prose template.HTML
	if text != "" {
		prose = markup.Markdown(text)
	}
	return s.single("preview:"+conversation, sharedOnly, "preview", prose)
}
