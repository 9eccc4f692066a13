package slack

import "encoding/json"

// Refs is what an entry points at. It is kept in entry.Entry.Refs.
type Refs struct {
	// Root is the timestamp of the message that a reply answers.
	Root string `json:"root,omitempty"`
	// Original is the id of the message that a share repeats.
	Original string `json:"original,omitempty"`
	Tags     []Tag  `json:"tags,omitempty"`
}

// Tag is a place in an entry's text where an account was tagged.
type Tag struct {
	Account string `json:"account"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
}

func (r Refs) encode() string {
	if r.Root == "" && r.Original == "" && len(r.Tags) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(r) // plain data always encodes
	return string(encoded)
}

// ParseRefs reads an entry's Refs.
func ParseRefs(text string) (r Refs) {
	if text != "" {
		_ = json.Unmarshal([]byte(text), &r) // written by encode
	}
	return r
}
