package spine

import (
	"slices"

	"quoth/internal/entry"
)

// An append need not link a long conversation again. New nodes can change only the turns that share a name
// with them, so linking starts at the last clean turn before the earliest of those.

// Names shows visit every name by which a node can affect, or be affected by, another of its conversation.
func (n *Node) Names(visit func(entry.Name)) {
	links := &n.Links
	for _, name := range [...]entry.Name{
		n.recordName(), links.Key, links.Match, links.Parent, links.Call, links.Lane, links.Under, links.Spawns, links.RewindsTo,
	} {
		if name != 0 {
			visit(name)
		}
	}
	if links.Words != 0 && (n.isCall() || !n.inMainFlow() && n.Class.Kind == entry.User) {
		visit(links.Words)
	}
	for _, name := range links.Withdraws {
		visit(name)
	}
	for _, spend := range links.Spend {
		visit(spend.ID)
	}
}

// NeedsWhole reports whether a node can be linked only with all of its conversation.
func (n *Node) NeedsWhole() bool {
	standsIn := n.Flags.Has(entry.Loose) && !n.Flags.Has(entry.HandsOff) // one that is handed off has an anchor
	return standsIn || n.Links.Order != 0 || n.isResult()
}

// NeedsSpentBefore reports whether a conversation's end holds a running total, which covers its start too.
func (c *Conversation) NeedsSpentBefore() bool {
	return slices.ContainsFunc(c.Nodes, (*Node).holdsTotals)
}

func (n *Node) isEntangled() bool {
	return n.NeedsWhole() || n.original != nil && n.root().conversation != n.conversation
}

// Anchor is a name that makes two conversations relatives when both have it.
type Anchor struct {
	Name entry.Name
	// Passive anchors make no relatives of one another.
	Passive bool
}

// Anchors shows visit a node's anchors. History is copied in runs, and every run has a prompt, a summary,
// an API call or its file's first record in it, so no other entry need be compared between sessions.
func (n *Node) Anchors(startsFile bool, visit func(Anchor)) {
	if startsFile || n.Class.Kind == entry.User || n.Class.Subtype == entry.CompactSummary {
		visit(Anchor{Name: n.Links.Key})
	}
	for _, spend := range n.Links.Spend {
		if spend.Proof != 0 {
			visit(Anchor{Name: spend.Proof})
		}
	}
	if n.Flags.Has(entry.HandsOff) {
		const hour = 3600_000
		waiting, at := n.Flags.Has(entry.Loose), uint64(n.ownTime()/hour)
		visit(Anchor{n.Links.Words.With(at), !waiting})
		if waiting {
			visit(Anchor{Name: n.Links.Words.With(at + 1)})
		}
	}
}
