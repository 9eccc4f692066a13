package people

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"quoth/internal/people/evidence"
)

// side is what is known of one of the two people in a record. It holds what the user said and what Slack
// recorded, and never what was concluded about a quote.
type side struct {
	outcome  Outcome
	name     string
	person   *Person // nil for someone new
	ids      []Identifier
	names    []string
	domains  []string
	channels []string
	accounts []*evidence.Account
	// identified says that the user gave something that only this person has.
	identified bool
}

// describe picks the facts out of the user's words: #channels, @handles, addresses, domains, Slack ids,
// and full names that begin with one of the record's first names.
func (s *side) describe(text string, firstNames []string) {
	words := strings.Fields(text)
	for i, word := range words {
		word = strings.TrimFunc(word, func(r rune) bool { return strings.ContainsRune(`,;:.!?()<>"'“”‘’`, r) })
		id, err := ParseIdentifier(word)
		switch domain := strings.ToLower(strings.TrimPrefix(word, "@")); {
		case strings.HasPrefix(word, "#"):
			s.channels = addOnce(s.channels, channelKey(word))
		case isDomain(domain) && (domain == strings.ToLower(word) || !slices.Contains(firstNames, domain[:strings.IndexByte(domain, '.')]) && looksRegistered(domain)):
			s.domains = addOnce(s.domains, domain)
		case err == nil && id.kind() != "" && (id.kind() != SlackAccount || strings.ContainsAny(word, "0123456789")):
			s.ids, s.identified = withIdentifiers(s.ids, id), true
		case slices.Contains(firstNames, evidence.Fold(words[i])):
			s.addName(strings.Join(append([]string{word}, surname(words[i+1:])...), " "))
		}
	}
}

// surname is the capitalised words with which a text goes on, up to any punctuation.
func surname(words []string) (parts []string) {
	for _, word := range words {
		bare := strings.TrimRight(word, ",;:.!?)")
		if first, _ := utf8.DecodeRuneInString(word); !unicode.IsUpper(first) || strings.ContainsAny(bare, "@.0123456789") {
			break
		}
		if parts = append(parts, bare); bare != word {
			break
		}
	}
	return parts
}

func isDomain(word string) bool {
	return isEmail("a@"+word) && unicode.IsLetter(rune(word[len(word)-1])) && len(word) > len("e.g")
}

// looksRegistered tells @example.com from a handle such as @sam.lee.
func looksRegistered(domain string) bool {
	return slices.Contains(strings.Fields("com org net io dev ai co app edu gov example"), domain[strings.LastIndexByte(domain, '.')+1:])
}

func (s *side) addName(name string) {
	if evidence.IsFullName(name) {
		s.names = addOnce(s.names, name)
	}
}

func (s *side) hasName(name string) bool {
	return slices.ContainsFunc(s.names, func(own string) bool { return evidence.Fold(own) == evidence.Fold(name) })
}

func (s *side) hasAccount(id string) bool {
	return id != "" && slices.ContainsFunc(s.accounts, func(a *evidence.Account) bool { return a.ID == id })
}

func (s *side) addAccount(a *evidence.Account) {
	s.accounts, s.ids = addOnce(s.accounts, a), withIdentifiers(s.ids, identifiersOf(a)...)
	s.addName(a.Name)
}

// owns reports whether an identifier is known to be this person's.
func (s *side) owns(id Identifier) bool {
	return slices.ContainsFunc(s.ids, id.same) || id.kind() == Nickname && s.hasName(id.Value) ||
		id.kind() == Email && slices.Contains(s.domains, domainOf(id.Value))
}

func (s *side) saysNothing() bool {
	return len(s.ids)+len(s.names)+len(s.domains)+len(s.channels) == 0
}

// couldBe reports whether nothing known of the person speaks against an account's being theirs.
func (s *side) couldBe(a *evidence.Account) bool {
	return len(s.accounts) == 0 && (len(s.names) == 0 || s.hasName(a.Name) || !evidence.IsFullName(a.Name)) && !s.identified && len(s.domains) == 0
}

// sides are the person who stays and the one who moves out.
type sides [2]*side

func (b *Book) sidesOf(p *Person, request SplitRequest) (sides, error) {
	stays, moves := &side{outcome: Stays, person: p}, &side{outcome: Moves}
	both, firstNames := sides{stays, moves}, firstNamesOf(p)
	for i, said := range []Description{request.Stays, request.Moves} {
		both[i].name = strings.Join(strings.Fields(said.Name), " ")
		both[i].addName(both[i].name)
		both[i].describe(said.About, addOnce(firstNames, evidence.Fold(evidence.FirstName(said.Name))))
	}
	if request.To != "" {
		target, err := b.Person(request.To)
		if err != nil {
			return both, err
		}
		if target == p {
			return both, refuse("%s cannot be split into itself; name the other person", p.label())
		}
		moves.become(target)
	}
	b.placeAccounts(both, b.accountsInPlay(p))
	if err := b.findMover(both); err != nil {
		return both, err
	}
	both.settleNames()
	for _, id := range moves.ids {
		if slices.ContainsFunc(stays.ids, id.same) && id.isUnique() {
			return both, refuse("%s is given for both people", id)
		}
	}
	return both, nil
}

func (s *side) become(p *Person) {
	s.person, s.name, s.identified = p, cmp.Or(s.name, p.Name), s.identified || len(p.accounts) > 0
	s.ids = withIdentifiers(s.ids, p.Identifiers...)
	for _, name := range p.names() {
		s.addName(name)
	}
	for _, a := range p.accounts {
		s.addAccount(a)
	}
}

// findMover notices that the one who moves out is on record already, under an account or an address.
func (b *Book) findMover(both sides) error {
	stays, moves := both[0], both[1]
	for _, id := range slices.Clone(moves.ids) {
		holder := b.holderOf(id, stays.person.ID)
		if accounts := b.accountsNamed(id); holder == nil && len(accounts) > 0 && b.holders[accounts[0].ID] != stays.person {
			holder = b.holders[accounts[0].ID]
		}
		switch {
		case holder == nil || holder == moves.person:
		case moves.person == nil:
			moves.become(holder)
		case holder.Stored:
			return refuse("%s belongs to %s, not to %s", id, holder.label(), moves.person.label())
		}
	}
	return nil
}

// settleNames gives each person a name to go by. The record's name stays, unless it is the mover's.
func (both sides) settleNames() {
	stays, moves, onRecord := both[0], both[1], both[0].person.Name
	first := evidence.FirstName(onRecord)
	if len(moves.names) > 0 {
		moves.name = cmp.Or(moves.name, moves.names[0])
	}
	moves.name = cmp.Or(moves.name, first)
	switch {
	case stays.name != "":
	case len(stays.names) > 0 && !stays.hasName(onRecord):
		stays.name = stays.names[0]
	case moves.hasName(onRecord) && !stays.hasName(onRecord):
		stays.name = first
	default:
		stays.name = onRecord
	}
}

func firstNamesOf(p *Person) (firstNames []string) {
	for _, name := range p.names() {
		firstNames = addOnce(firstNames, evidence.Fold(evidence.FirstName(name)))
	}
	return firstNames
}

// accountsInPlay are the record's own accounts, and those of namesakes who wrote its quotes.
func (b *Book) accountsInPlay(p *Person) []*evidence.Account {
	accounts, firstNames := slices.Clone(p.accounts), firstNamesOf(p)
	for _, q := range b.quotesOf[p.ID] {
		a := b.accounts[q.writer.Account]
		if a == nil || slices.Contains(accounts, a) || !slices.Contains(firstNames, evidence.Fold(evidence.FirstName(a.Name))) {
			continue
		}
		if slices.Contains(q.Links, Link{p.ID, By}) || slices.Contains(q.Links, Link{p.ID, Linked}) {
			accounts = append(accounts, a)
		}
	}
	return accounts
}

// placeAccounts gives accounts to the two people: by id, address or handle, then by what else the user
// said, then by elimination.
func (b *Book) placeAccounts(both sides, inPlay []*evidence.Account) {
	stays, moves := both[0], both[1]
	free := func(a *evidence.Account) bool { return !stays.hasAccount(a.ID) && !moves.hasAccount(a.ID) }
	for _, s := range both {
		for _, a := range b.accountsKnownBy(s.ids) {
			s.addAccount(a)
		}
	}
	for _, fits := range []func(*side, *evidence.Account) bool{
		func(s *side, a *evidence.Account) bool { return s.hasName(a.Name) },
		func(s *side, a *evidence.Account) bool {
			return a.Email != "" && slices.Contains(s.domains, domainOf(a.Email))
		},
		func(s *side, a *evidence.Account) bool { return s.couldBe(a) && b.postsInAny(a, s.channels) },
	} {
		for i, s := range both {
			found := filter(inPlay, func(a *evidence.Account) bool { return free(a) && fits(s, a) })
			if len(found) == 1 && len(s.accounts) == 0 && !fits(both[1-i], found[0]) {
				s.addAccount(found[0])
			}
		}
	}
	left := filter(inPlay, free)
	switch {
	case stays.saysNothing() && moves.saysNothing() && len(left) == 2:
		if evidence.Fold(left[1].Name) == evidence.Fold(stays.person.Name) && left[0].Name != left[1].Name {
			slices.Reverse(left)
		}
		stays.addAccount(left[0])
		moves.addAccount(left[1])
	case len(left) != 1:
	case stays.couldBe(left[0]) && !moves.couldBe(left[0]):
		stays.addAccount(left[0])
	case moves.couldBe(left[0]) && len(stays.accounts) > 0 && (moves.saysNothing() || b.holders[left[0].ID] == stays.person):
		moves.addAccount(left[0])
	}
}

func (b *Book) accountsKnownBy(ids []Identifier) (found []*evidence.Account) {
	for _, id := range ids {
		matches := b.accountsNamed(id)
		if kind := id.kind(); kind == Email || kind == Handle && id.Type == Handle {
			for _, a := range b.accounts {
				if strings.EqualFold(id.Value, a.Email) || strings.EqualFold(id.Value, a.Handle) {
					matches = append(matches, a)
				}
			}
		}
		if len(matches) == 1 || id.isUnique() {
			slices.SortFunc(matches, func(x, y *evidence.Account) int { return cmp.Compare(x.ID, y.ID) })
			found = addOnce(found, matches...)
		}
	}
	return found
}

func (b *Book) postsInAny(a *evidence.Account, channels []string) bool {
	for conversation := range a.Posts {
		if slices.Contains(channels, channelKey(b.titles[conversation])) {
			return true
		}
	}
	return false
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}
