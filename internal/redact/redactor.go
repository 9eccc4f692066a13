package redact

import (
	"encoding/json"
	"slices"
	"strings"

	"quoth/internal/ansi"
	"quoth/internal/entry"
)

// Redactor masks secrets and home folders in many texts, and keeps count. It is not safe for concurrent use.
type Redactor struct {
	Secrets int // places where a secret was masked
	Paths   int // places where a home folder became ~

	homes []string
}

// New returns a Redactor for a home folder, which may be empty.
func New(home string) *Redactor {
	r := &Redactor{}
	r.addHome(strings.TrimRight(home, `/\`))
	return r
}

// Learn also masks the home folder that a path lies in, as a log from another machine or user needs.
func (r *Redactor) Learn(path string) {
	parts := strings.FieldsFunc(path, func(c rune) bool { return c == '/' || c == '\\' })
	if len(parts) > 0 && parts[0] == "root" && path[0] == '/' {
		r.addHome("/root")
	}
	// The folder of homes may sit under a drive, as in C:\Users and /mnt/c/Users.
	for i := range min(len(parts)-1, 3) {
		if parts[i] == "Users" || parts[i] == "home" {
			at := strings.Index(path, parts[i]) + len(parts[i])
			r.addHome(path[:at+strings.Index(path[at:], parts[i+1])+len(parts[i+1])])
			return
		}
	}
}

// addHome records each way in which logs spell a folder, Claude Code's names for project folders included.
func (r *Redactor) addHome(home string) {
	if len(home) < 4 || slices.Contains(r.homes, home) {
		return
	}
	dashed := strings.Map(func(c rune) rune {
		if c < 0x80 && isAlphanumeric(byte(c)) {
			return c
		}
		return '-'
	}, home)
	r.homes = append(r.homes, home, strings.ReplaceAll(home, `\`, `\\`), strings.ReplaceAll(home, `\`, "/"), dashed)
	slices.SortStableFunc(r.homes, func(a, b string) int { return len(b) - len(a) })
	r.homes = slices.Compact(r.homes)
}

// Text masks one text. Terminal escapes are removed first, since one can sit in the middle of a secret.
func (r *Redactor) Text(text string) string {
	text, count := Secrets(ansi.Strip(text))
	r.Secrets += count
	for _, home := range r.homes {
		text = r.maskHome(text, home)
	}
	return text
}

func (r *Redactor) maskHome(text, home string) string {
	if !strings.Contains(text, home) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, home)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if isWholeHome(before, home, after) {
			out.WriteByte('~')
			r.Paths++
		} else {
			out.WriteString(home)
		}
		text = after
	}
}

// isWholeHome tells /home/ann from /home/anna, and /root from src/root.
func isWholeHome(before, home, after string) bool {
	if after != "" && (isAlphanumeric(after[0]) || after[0] == '_') {
		return false
	}
	isOneWord := !strings.ContainsAny(home[1:], `/\-`)
	return !isOneWord || before == "" || !isDottedByte(before[len(before)-1]) || strings.HasSuffix(before, `\n`)
}

// Entry masks, in place, everything of an entry that came from a log. An image cannot be checked, so its data goes.
// What is masked in the detail, which mostly restates the text, is not counted again.
func (r *Redactor) Entry(e *entry.Entry) {
	r.Learn(e.Project)
	before := *r
	e.Text = r.Text(e.Text)
	counted := *r
	if e.Detail != nil {
		r.Secrets, r.Paths = before.Secrets, before.Paths
		e.Detail = r.detail(*e.Detail)
		counted.Secrets, counted.Paths = max(counted.Secrets, min(r.Secrets, before.Secrets+1)), max(counted.Paths, min(r.Paths, before.Paths+1))
	}
	r.each(&e.Path, &e.Project, &e.Speaker, &e.Source.Path)
	r.Secrets, r.Paths = counted.Secrets, counted.Paths
}

func (r *Redactor) detail(d entry.Detail) *entry.Detail {
	d.Facts, d.Edits, d.Todos = slices.Clone(d.Facts), slices.Clone(d.Edits), slices.Clone(d.Todos)
	d.Questions = slices.Clone(d.Questions)
	r.each(&d.Title, &d.Command, &d.Markdown, &d.Patch)
	d.Input = r.json(d.Input)
	for i, fact := range d.Facts {
		d.Facts[i].Value = r.named(fact.Name, fact.Value)
	}
	for i := range d.Edits {
		r.each(&d.Edits[i].Old, &d.Edits[i].New)
	}
	for i := range d.Todos {
		r.each(&d.Todos[i].Text)
	}
	for i := range d.Questions {
		question := &d.Questions[i]
		question.Options = slices.Clone(question.Options)
		r.each(&question.Text, &question.Answer)
		for j := range question.Options {
			r.each(&question.Options[j])
		}
	}
	if d.Media != nil {
		d.Media = &entry.Media{Type: d.Media.Type}
	}
	return &d
}

func (r *Redactor) each(texts ...*string) {
	for _, text := range texts {
		*text = r.Text(*text)
	}
}

// named masks a value that is kept apart from its name.
func (r *Redactor) named(name, value string) string {
	if level := secrecyOf(name); !isPlaceholder(value) && (level >= certain || level == possible && looksRandom(value)) {
		r.Secrets++
		return Mask
	}
	return r.Text(value)
}

// json masks the strings of a document one by one, so that it stays valid and no escape hides a secret.
func (r *Redactor) json(document string) string {
	if !json.Valid([]byte(document)) {
		return r.Text(document)
	}
	var out strings.Builder
	name := ""
	for {
		start := strings.IndexByte(document, '"')
		if start < 0 {
			return out.String() + document
		}
		if strings.ContainsAny(document[:start], ",{") {
			name = ""
		}
		end := stringEnd(document, start)
		var text string
		_ = json.Unmarshal([]byte(document[start:end]), &text) // the document is valid
		if masked := r.named(name, text); masked != text {
			encoded, _ := json.Marshal(masked) // a string always encodes
			out.WriteString(document[:start] + string(encoded))
		} else {
			out.WriteString(document[:end])
		}
		name, document = text, document[end:]
	}
}

func stringEnd(document string, opening int) int {
	at := opening + 1
	for ; document[at] != '"'; at++ {
		if document[at] == '\\' {
			at++
		}
	}
	return at + 1
}
