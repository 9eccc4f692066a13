package evidence

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Known is a person who might be named.
type Known struct {
	Person   string
	Accounts []string
	// Names are full names, first names and nicknames.
	Names   []string
	Handles []string
	Emails  []string
}

// Form is the way in which a text names someone.
type Form string

// The forms, the most exact first.
const (
	AsTag       Form = "tag"
	AsEmail     Form = "email"
	AsHandle    Form = "handle"
	AsFullName  Form = "full_name"
	AsFirstName Form = "first_name"
)

// Names finds the places where a text names known people.
type Names struct {
	byFirstWord map[string][]*spelling
	byAccount   map[string]*Known
}

// spelling is a way to name one or more people.
type spelling struct {
	lower   string
	form    Form
	people  []*Known
	written []string // as their profiles have it
}

type place struct {
	start, end int
	form       Form
	people     []*Known
}

// NewNames indexes people by every way of naming them.
func NewNames(people []Known) *Names {
	n := &Names{byFirstWord: map[string][]*spelling{}, byAccount: map[string]*Known{}}
	for i := range people {
		person := &people[i]
		for _, account := range person.Accounts {
			n.byAccount[account] = person
		}
		for _, name := range person.Names {
			if IsFullName(name) {
				n.add(name, AsFullName, person)
			} else {
				n.add(name, AsFirstName, person)
			}
			n.add(FirstName(name), AsFirstName, person)
		}
		for _, handle := range person.Handles {
			n.add(handle, AsHandle, person)
		}
		for _, email := range person.Emails {
			n.add(email, AsEmail, person)
		}
	}
	for _, spellings := range n.byFirstWord {
		slices.SortStableFunc(spellings, func(a, b *spelling) int { return cmp.Compare(len(b.lower), len(a.lower)) })
	}
	return n
}

func (n *Names) add(name string, form Form, person *Known) {
	name = strings.TrimLeftFunc(strings.TrimSpace(name), func(r rune) bool { return !inWord(r) && !unspaced(r) })
	lower := strings.ToLower(name)
	if utf8.RuneCountInString(name) < 2 || !strings.ContainsFunc(name, unicode.IsLetter) {
		return
	}
	word := firstWord(lower)
	at := slices.IndexFunc(n.byFirstWord[word], func(s *spelling) bool { return s.lower == lower && s.form == form })
	if at < 0 {
		at = len(n.byFirstWord[word])
		n.byFirstWord[word] = append(n.byFirstWord[word], &spelling{lower: lower, form: form})
	}
	s := n.byFirstWord[word][at]
	if !slices.Contains(s.people, person) {
		s.people = append(s.people, person)
	}
	if !slices.Contains(s.written, name) {
		s.written = append(s.written, name)
	}
}

// find lists the places in a span, in order.
func (n *Names) find(span *Span) (places []place) {
	text, tags := span.Text, span.Tags
	for at := 0; at < len(text); {
		if len(tags) > 0 && at >= tags[0].Start {
			if person := n.byAccount[tags[0].Account]; person != nil {
				places = append(places, place{tags[0].Start, tags[0].End, AsTag, []*Known{person}})
			}
			at, tags = max(at, tags[0].End), tags[1:]
			continue
		}
		word := firstWord(text[at:])
		switch {
		case word == "":
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
		case strings.HasPrefix(text[at+len(word):], "://"):
			at += strings.IndexFunc(text[at:]+" ", unicode.IsSpace)
		default:
			if found, ok := n.match(text, at, word); ok {
				places, at = append(places, found), found.end
			} else {
				at += len(word)
			}
		}
	}
	return places
}

// match finds the longest name that starts at a word.
func (n *Names) match(text string, at int, word string) (found place, ok bool) {
	spellings := n.byFirstWord[strings.ToLower(word)]
	if len(spellings) == 0 || !startsWord(text, at) || strings.HasSuffix(text[:at], "#") {
		return found, false
	}
	addressed := strings.HasSuffix(text[:at], "@")
	for _, s := range spellings {
		end := at + len(s.lower)
		if ok && end < found.end {
			break
		}
		if end > len(text) || !strings.EqualFold(text[at:end], s.lower) || !endsWord(text, end) {
			continue
		}
		form := s.form
		if form == AsHandle && !addressed {
			form = AsFirstName // a handle such as "alex" is one more Alex
		}
		ok = ok || addressed || s.readsAsName(text, at, end)
		if found.end != end {
			found = place{start: at, end: end, form: form}
		}
		if found.form != form {
			found.form = AsFirstName
		}
		for _, person := range s.people {
			if !slices.Contains(found.people, person) {
				found.people = append(found.people, person)
			}
		}
	}
	return found, ok
}

// readsAsName tells a name from an ordinary word that is spelled like it.
func (s *spelling) readsAsName(text string, start, end int) bool {
	if s.form == AsEmail || s.form == AsFullName {
		return true
	}
	word := text[start:end]
	before, after := strings.TrimRight(text[:start], " "), strings.TrimLeft(text[end:], " ")
	opensLine := before == "" || strings.HasSuffix(before, "\n")
	opensSentence := opensLine || strings.ContainsAny(before[len(before)-1:], ".!?")
	called := opensLine && (strings.HasPrefix(after, ":") || strings.HasPrefix(after, ",")) || endsInGreeting(before)
	first, _ := utf8.DecodeRuneInString(word)
	capital := unicode.IsUpper(first) && word != strings.ToUpper(word)
	switch {
	case strings.HasPrefix(text[end:], "'t"), strings.HasPrefix(text[end:], "’t"):
		return false
	case strings.Contains(commonWords, " "+s.lower+" "):
		return capital && !opensSentence
	case strings.Contains(ordinaryWords, " "+s.lower+" "):
		return (capital || called && slices.Contains(s.written, word)) && (called || !opensSentence || !followsVerb(after))
	case s.form == AsHandle:
		return called
	}
	return called || capital || slices.Contains(s.written, word)
}

func endsInGreeting(text string) bool {
	text = strings.TrimRight(text, ",")
	last := strings.ToLower(text[strings.LastIndexAny(text, " \n")+1:])
	return slices.Contains([]string{"hi", "hey", "hello", "thanks", "thx", "cc"}, last)
}

// followsVerb reports whether a sentence goes on as it would after "Will" or "Mark" used as a verb.
func followsVerb(text string) bool {
	const words = " a all an any as be check do he him i it look my our she take that the them there these they this those try us we you your "
	return strings.Contains(words, " "+strings.ToLower(firstWord(text))+" ")
}

// ordinaryWords are first names that are also common English words.
const ordinaryWords = " april art august bill chase chip dawn drew faith frank gene grace grant guy hope jack job joy" +
	" june lane mark max may miles min page pat ray rich rob rose sue sun will "

// commonWords start too many sentences to be taken for names there.
const commonWords = " admin an bot dev do go he long man me my new no so team test the user you "
