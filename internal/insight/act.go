package insight

import (
	"strings"

	"quoth/internal/entry"
)

// Act is what the person did: wrote something, or made one of the decisions that a client puts in its own words.
type Act string

// The acts.
const (
	Wrote       Act = "wrote"
	Approved    Act = "approved"
	Refused     Act = "refused"
	Answered    Act = "answered"
	Interrupted Act = "interrupted"
	Decided     Act = "decided" // a decision of some other sort
)

// ActOf tells what the person did in an entry. It is empty for an entry that is not theirs.
// A reader names the sort of a decision in the rule of its evidence.
func ActOf(e *entry.Entry) Act {
	if isOwnWords(e) {
		return Wrote
	}
	if e.Subtype != entry.Decision {
		return ""
	}
	switch rule := strings.ToLower(e.Evidence.Rule); {
	case containsAny(rule, "interrupt", "abort"):
		return Interrupted
	case containsAny(rule, "refus", "reject", "deni"):
		return Refused
	case containsAny(rule, "approv"):
		return Approved
	case containsAny(rule, "answer"):
		return Answered
	}
	return Decided
}

func isOwnWords(e *entry.Entry) bool { return e.Kind == entry.User && e.Author.IsUser() }

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
