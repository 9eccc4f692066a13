package web

import (
	"html/template"
	"strings"
)

// list is a part of a page that is kept up to date: an element with data-list, whose children are blocks.
// The page and its later patches are made from the same list.
type list struct {
	Name string
	Keys []key
	More bool // it goes on past its last block
	// render makes the blocks at some positions, so that those which a page has cost nothing.
	render func(positions []int) ([]template.HTML, error)
}

// key says which block this is, and which state of it.
type key struct {
	ID      string `json:"id"`
	Version string `json:"version"`
}

// HTML is all the blocks.
func (l *list) HTML() (template.HTML, error) {
	if len(l.Keys) == 0 {
		return "", nil
	}
	all := make([]int, len(l.Keys))
	for i := range all {
		all[i] = i
	}
	blocks, err := l.render(all)
	var out strings.Builder
	for _, block := range blocks {
		out.WriteString(string(block))
	}
	return template.HTML(out.String()), err // each block is HTML already
}

// readyList is a list whose blocks are cheap enough to make whether or not they changed.
type readyList struct {
	list
	blocks []template.HTML
}

func newReadyList(name string) *readyList {
	l := &readyList{list: list{Name: name}}
	l.render = func(positions []int) ([]template.HTML, error) {
		blocks := make([]template.HTML, len(positions))
		for i, at := range positions {
			blocks[i] = wrapBlock(l.Keys[at], l.blocks[at])
		}
		return blocks, nil
	}
	return l
}

func (l *readyList) add(id string, html template.HTML) {
	l.Keys, l.blocks = append(l.Keys, key{id, fingerprint(string(html))}), append(l.blocks, html)
}

func wrapBlock(k key, html template.HTML) template.HTML {
	opening := `<div data-block="` + template.HTMLEscapeString(k.ID) + `" data-version="` + template.HTMLEscapeString(k.Version) + `">`
	return template.HTML(opening) + html + "</div>" // escaped above
}

// single is a list of one block, or of none when the template gives nothing.
func (s *Server) single(name, file, templateName string, data any) (*list, error) {
	l := newReadyList(name)
	html, err := s.execute(file, templateName, data)
	if strings.TrimSpace(string(html)) != "" {
		l.add(name, html)
	}
	return &l.list, err
}

// patch brings a page's copy of a list up to date.
type patch struct {
	Epoch  int                      `json:"epoch"`
	List   string                   `json:"list,omitempty"`
	Order  []string                 `json:"order"`
	HTML   map[string]template.HTML `json:"html"`
	More   bool                     `json:"more,omitempty"`
	Reload bool                     `json:"reload,omitempty"`
}

func (l *list) patchFrom(have []key) (*patch, error) {
	held := map[key]bool{}
	for _, k := range have {
		held[k] = true
	}
	p := &patch{List: l.Name, Order: []string{}, HTML: map[string]template.HTML{}, More: l.More}
	var missing []int
	for at, k := range l.Keys {
		p.Order = append(p.Order, k.ID)
		if !held[k] {
			missing = append(missing, at)
		}
	}
	if len(missing) == 0 {
		return p, nil
	}
	blocks, err := l.render(missing)
	for i, block := range blocks {
		p.HTML[l.Keys[missing[i]].ID] = block
	}
	return p, err
}
