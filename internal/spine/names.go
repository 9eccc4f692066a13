package spine

import (
	"slices"

	"quoth/internal/entry"
)

// An append need not link a long conversation again. New nodes can change only the turns that share a name
// with them, so linking starts at the last clean turn before the earliest of those.

// Names shows visit every name by which a node can be affected by a later one of its conversation.
func (n *Node) Names(visit func(entry.Name)) {
	n.sharedNames(visit)
	n.roleNames(visit, func(target entry.Name) { visit(pointerTo(target)) })
}

// Seeks shows visit the Names of the nodes that a new one can affect.
func (n *Node) Seeks(visit func(entry.Name)) {
	n.sharedNames(visit)
	n.roleNames(func(own entry.Name) {
		visit(own)
		visit(pointerTo(own))
	}, visit)
}

func pointerTo(name entry.Name) entry.Name { return name.With(1) }

// roleNames shows the names of the call or lane that a node is, and of those that it points to. Two that point
// to the same one, such as calls with one brief, do not affect each other unless it is there.
func (n *Node) roleNames(is, pointsTo func(entry.Name)) {
	links := &n.Links
	switch {
	case links.Call == 0:
	case n.isCall() || n.Flags.Has(entry.Loose):
		is(links.Call)
	default:
		pointsTo(links.Call)
	}
	for _, name := range [...]entry.Name{links.Spawns, links.Under} {
		if name != 0 {
			pointsTo(name)
		}
	}
	if links.Words != 0 && n.isCall() {
		pointsTo(links.Words)
	}
	if !n.inMainFlow() {
		if is(links.Lane); links.Words != 0 && n.Class.Kind == entry.User {
			is(links.Words)
		}
	}
}

func (n *Node) sharedNames(visit func(entry.Name)) {
	links := &n.Links
	for _, name := range [...]entry.Name{n.recordName(), links.Key, links.Match, links.Parent, links.RewindsTo} {
		if name != 0 {
			visit(name)
		}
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
