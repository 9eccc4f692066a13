package entry

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Name is the hash of an id or a text, by which entries refer to one another. Zero is no name.
type Name uint64

// NameOf hashes its parts. It is zero when they are all empty.
func NameOf(parts ...string) Name {
	var name Name
	for _, part := range parts {
		switch {
		case name != 0:
			name = name.With(xxhash.Sum64String(part))
		case part != "":
			name = Name(xxhash.Sum64String(part))
		}
	}
	return name
}

// With derives another name from this one and a number.
func (n Name) With(number uint64) Name {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], uint64(n))
	binary.LittleEndian.PutUint64(both[8:], number)
	return Name(xxhash.Sum64(both[:]))
}

// Links tell the spine how an entry relates to others, in terms that no vendor owns. All are optional.
type Links struct {
	// Key is equal on entries that are one message, in any source or session. Left zero, it is made from
	// the session and the entry's id.
	Key Name
	// Rank orders the entries that share a Key; the lowest is the original.
	Rank Rank
	// Revision orders the entries that share a Key and a Rank; the highest is the original.
	Revision int64
	// Match is a second key within a conversation, for a message that is announced and later delivered.
	Match Name
	// Words is the hash of a prompt, reply or brief. It pairs Loose entries, and a thread with the call
	// that briefed it.
	Words Name
	// Parent is NameOf the Native of the record before this one in the source's own tree. Prompts need it
	// for rewinds to be found, and so does whatever lies between a reply and the next prompt.
	Parent Name
	// Call is NameOf a tool call's id, on the call and on whatever answers it.
	Call Name
	// Lane groups entries that are shown together under their host. Left zero, it is NameOf the Thread
	// for a sub-agent and none for the main thread.
	Lane Name
	// Under is the Call that hosts this entry's lane.
	Under Name
	// Spawns is the Lane that this entry's Call hosts.
	Spawns Name
	// Agent names the sub-agent: on a call that starts one, or on any entry of its thread.
	Agent string
	// Order sorts a source whose records are not stored in the order in which they were said.
	Order int64
	// RewindsTo abandons the record with this name and all that lies between it and this entry.
	RewindsTo Name
	// Withdraws abandons the records with these names.
	Withdraws []Name
	// Spend is what the API calls behind this entry used.
	Spend []Spend
	// Record is the hash of the record's bytes. Readers leave it alone.
	Record Name
}

// Rank says how good a witness an entry is.
type Rank uint8

// The ranks, best first.
const (
	FromTranscript Rank = iota
	FromStream
	FromReport // quoted inside another record
)
