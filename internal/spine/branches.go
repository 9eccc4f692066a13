package spine

import (
	"sort"

	"quoth/internal/entry"
)

// detour is a stretch that the talk left behind: from one node up to, and not including, another.
type detour struct {
	from, to *Node
	earlier  *detour // the last that was still left behind before this one
}

// detours holds every detour in the order in which it was left. The last, and those earlier than it, are in force,
// so going back to an old branch brings back just what was live on it.
type detours []*detour

// asOf is the last detour in force at a position.
func (d detours) asOf(seq int) *detour {
	if count := sort.Search(len(d), func(i int) bool { return d[i].to.Seq > seq }); count > 0 {
		return d[count-1]
	}
	return nil
}

// over is the detour, of those in force at one node, that holds another.
func (d detours) over(held, at *Node) *detour {
	for left := d.asOf(at.Seq); left != nil && left.to.Seq > held.Seq; left = left.earlier {
		if left.from.Seq <= held.Seq {
			return left
		}
	}
	return nil
}

// abandon marks what the detours in force hold.
func (c *Conversation) abandon(d detours) {
	for left := d.asOf(c.From.Seq + len(c.Nodes)); left != nil; left = left.earlier {
		for _, n := range c.Nodes[left.from.Seq-c.From.Seq : left.to.Seq-c.From.Seq] {
			n.Flags |= entry.Abandoned
		}
	}
}
