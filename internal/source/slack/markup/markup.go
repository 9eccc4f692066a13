// Package markup reads the notation in a Slack message's text.
package markup

import (
	"cmp"
	"strings"
)

// Tag is a place in plain text where a user was tagged.
type Tag struct {
	User       string
	Start, End int
}

// Plain spells out tags, channels and links, and undoes Slack's three escapes. The function names a user
// or channel by its id, or returns nothing.
func Plain(text string, name func(id string) string) (string, []Tag) {
	if !strings.ContainsAny(text, "<&") {
		return MaskTokens(text), nil
	}
	var plain strings.Builder
	var tags []Tag
	for {
		before, rest, opened := strings.Cut(text, "<")
		inside, after, closed := strings.Cut(rest, ">")
		plain.WriteString(MaskTokens(unescape(before)))
		if !opened {
			return plain.String(), tags
		}
		target, label, _ := strings.Cut(inside, "|")
		spelled := spell(target, unescape(label), name)
		if !closed || spelled == "" || strings.ContainsAny(target, "< \n") {
			plain.WriteByte('<')
			text = rest
			continue
		}
		if target[0] == '@' {
			tags = append(tags, Tag{target[1:], plain.Len(), plain.Len() + len(spelled)})
		}
		plain.WriteString(spelled)
		text = after
	}
}

// spell gives the plain form of <target|label>, or nothing if it is not markup.
func spell(target, label string, name func(string) string) string {
	if len(target) < 2 {
		return ""
	}
	switch id := target[1:]; target[0] {
	case '@':
		return "@" + cmp.Or(name(id), label, id)
	case '#':
		return "#" + cmp.Or(label, name(id), id)
	case '!':
		if strings.Contains(id, "^") { // a user group or a date, which come with their own wording
			return cmp.Or(label, "@"+id)
		}
		return "@" + id
	}
	address := MaskTokens(unescape(target))
	scheme, bare, isLink := strings.Cut(address, ":")
	switch bare = strings.TrimPrefix(bare, "//"); {
	case !isLink || scheme == "":
		return ""
	case label == "":
		return address
	case label == bare || label == address:
		return label
	}
	return MaskTokens(label) + " (" + address + ")"
}

func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, "&lt;", "<"), "&gt;", ">"), "&amp;", "&")
}

// MaskTokens hides the access token that an export puts in its links to files.
func MaskTokens(text string) string {
	const mark = "t=xox"
	before, after, found := strings.Cut(text, mark)
	if !found {
		return text
	}
	var masked strings.Builder
	for ; found; before, after, found = strings.Cut(after, mark) {
		masked.WriteString(before + "t=REDACTED")
		after = strings.TrimLeft(after, "-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	}
	return masked.String() + before
}

// Stretch is a run of lines that is a block quote, or is not.
type Stretch struct {
	Text   string
	Quoted bool
}

// Stretches divides a text at its block quotes, and takes their marks off. A mark in a code block is code.
func Stretches(text string) (all []Stretch) {
	if !strings.Contains(text, "&gt;") && !strings.Contains(text, "\n>") && !strings.HasPrefix(text, ">") {
		return []Stretch{{Text: text}}
	}
	var current strings.Builder
	var quoted, inCode, toTheEnd bool
	flush := func() {
		if words := strings.TrimSpace(current.String()); words != "" {
			all = append(all, Stretch{words, quoted})
		}
		current.Reset()
	}
	for line := range strings.Lines(text) {
		if !toTheEnd && (!inCode || quoted) {
			var marks int
			line, marks = cutMarks(line)
			if toTheEnd = marks == 3; !inCode && quoted != (marks > 0) {
				flush()
				quoted = marks > 0
			}
		}
		inCode = inCode != (strings.Count(line, "```")%2 == 1)
		current.WriteString(line)
	}
	flush()
	return all
}

// cutMarks removes up to three quote marks from the start of a line. Three quote all that follows.
func cutMarks(line string) (rest string, marks int) {
	for ; marks < 3; marks++ {
		after, escaped := strings.CutPrefix(line, "&gt;")
		if !escaped {
			if after, escaped = strings.CutPrefix(line, ">"); !escaped {
				break
			}
		}
		line = after
	}
	if marks > 0 {
		line = strings.TrimPrefix(line, " ")
	}
	return line, marks
}
