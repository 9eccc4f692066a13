package cards

import (
	"bytes"
	"encoding/json"
	"html/template"
	"slices"
	"strings"

	"quoth/internal/jsonl"
	"quoth/internal/render/cards/markup"
)

// Record renders a raw record: indented if it is JSON, else as it is.
func Record(raw []byte) template.HTML { return markup.Join(jsonLines(raw)) }

func jsonLines(raw []byte) []markup.Line {
	// Deep nesting would make the indentation far larger than the record.
	const mostBrackets = 20000
	var indented bytes.Buffer
	if bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) > mostBrackets || json.Indent(&indented, bytes.TrimSpace(raw), "", "  ") != nil {
		return markup.Code(jsonl.ValidText(raw), "")
	}
	return markup.Code(jsonl.ValidText(indented.Bytes()), "json")
}

func looksLikeJSON(text string) bool {
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// showRecord is the card of last resort, which lists every field of the record.
func (r *Renderer) showRecord(c *card, s *subject) {
	raw := []byte(s.Text)
	if r.Raw != nil {
		raw = r.Raw(s.Entry)
	}
	record := jsonl.Parse(raw)
	if !record.IsObject() {
		c.addListing("output", shownOfOutput, markup.Code(c.clip(jsonl.ValidText(raw), longestListing), ""))
		return
	}
	c.addMembers("", record, 0)
}

func (b *body) addMembers(prefix string, object jsonl.Value, depth int) {
	const deepest = 3
	for name, value := range object.Members() {
		switch {
		case value.IsObject() && depth < deepest && len(value.Raw()) > len("{ }"):
			b.addMembers(prefix+name+".", value, depth+1)
		case value.Exists():
			b.addField(prefix+name, value.Text())
		default:
			b.addField(prefix+name, "null")
		}
	}
}

// addInput lists a call's arguments, except those that its heading shows.
func (b *body) addInput(input string, shown ...string) {
	arguments := jsonl.Parse([]byte(input))
	if !arguments.IsObject() {
		b.addOutput(input, shownOfOutput)
		return
	}
	for name, value := range arguments.Members() {
		if text := value.Text(); !slices.Contains(shown, text) {
			b.addFact(name, text)
		}
	}
}
