package source

import "quoth/internal/entry"

// Drafter is a Reader of a format that writes a block as many small records, such as a stream of deltas.
type Drafter interface {
	// Folded reports whether the last record went into a block, and so needs no entry of its own.
	Folded() bool
	// Drafts adds an entry for each block that is still open, with its Native and Source set. It changes no state.
	Drafts(out *Output)
}

func (s *Scanner) folded() bool {
	drafter, ok := s.cursor.Reader.(Drafter)
	return ok && drafter.Folded()
}

// addDrafts also flags the blocks that an unfinished last line closed, since that line will be read again.
func (s *Scanner) addDrafts(settled int) {
	drafter, ok := s.cursor.Reader.(Drafter)
	if !ok {
		return
	}
	first := len(s.out.Entries)
	drafter.Drafts(&s.out)
	for i := settled; i < len(s.out.Entries); i++ {
		e := &s.out.Entries[i]
		if i >= first {
			s.complete(e)
		}
		if i >= first || e.Source.Offset < s.Offset() {
			e.Flags |= entry.Draft
		}
	}
}

// Shed keeps the memory of a scan that never ends within bounds. The ids that it makes for records which
// have none can then repeat, so it is only for entries that are shown and not stored.
func (s *Scanner) Shed() {
	const most = 1 << 15
	if len(s.cursor.Seen) > most {
		clear(s.cursor.Seen)
	}
}
