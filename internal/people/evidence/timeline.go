package evidence

import (
	"cmp"
	"slices"
)

const (
	hour = 60 * 60
	day  = 24 * hour
)

// Timeline is who posted where and when in Slack.
type Timeline struct {
	messages []*Message
	byID     map[string]*Message
	// rooms are channels and threads, each with what people said there in order.
	rooms  map[room][]*Message
	posts  map[pair]moments // by account and conversation; an empty part stands for all
	turns  map[pair]moments // when one account posted next to another, or next to anyone
	joined map[pair]int64
	seen   map[string]int64
	said   []ownWords // for each message, made when first needed
}

type room struct{ conversation, root string }

type pair struct{ account, with string }

// moments are times in seconds, in order.
type moments []int64

func (m moments) within(at, reach int64) int {
	from, _ := slices.BinarySearch(m, at-reach)
	to, _ := slices.BinarySearch(m, at+reach+1)
	return to - from
}

func byTime(a, b *Message) int {
	if order := a.Time.Compare(b.Time); order != 0 {
		return order
	}
	return cmp.Compare(a.ID, b.ID)
}

// NewTimeline indexes Slack messages, given in any order.
func NewTimeline(messages []*Message) *Timeline {
	t := &Timeline{
		messages: slices.SortedFunc(slices.Values(messages), byTime),
		byID:     make(map[string]*Message, len(messages)),
		rooms:    map[room][]*Message{},
		posts:    map[pair]moments{},
		turns:    map[pair]moments{},
		joined:   map[pair]int64{},
		seen:     map[string]int64{},
	}
	for _, m := range t.messages {
		t.byID[m.ID] = m
		if _, ok := t.seen[m.Poster]; !ok {
			t.seen[m.Poster] = m.Time.Unix()
		}
		if here := (pair{m.Poster, m.Conversation}); m.Sort == Joined && t.joined[here] == 0 {
			t.joined[here] = m.Time.Unix()
		}
		if m.Sort == Spoken && m.Poster != "" {
			t.addPost(m)
		}
	}
	return t
}

func (t *Timeline) addPost(m *Message) {
	at, where := m.Time.Unix(), room{m.Conversation, m.Root}
	said := t.rooms[where]
	if root := t.byID[m.Conversation+":"+m.Root]; len(said) == 0 && root != nil && root.Sort == Spoken {
		said = append(said, root)
	}
	if len(said) > 0 {
		last := said[len(said)-1]
		if last.Poster != m.Poster && (m.Root != "" || at-last.Time.Unix() < hour) {
			for _, key := range []pair{{m.Poster, last.Poster}, {last.Poster, m.Poster}, {m.Poster, ""}, {last.Poster, ""}} {
				t.turns[key] = append(t.turns[key], at)
			}
		}
	}
	t.rooms[where] = append(said, m)
	for _, key := range []pair{{m.Poster, m.Conversation}, {m.Poster, ""}, {"", m.Conversation}, {"", Workspace(m.Poster)}} {
		t.posts[key] = append(t.posts[key], at)
	}
}

// Messages lists every message, oldest first.
func (t *Timeline) Messages() []*Message { return t.messages }
