package people

import (
	"cmp"
	"slices"
	"strings"

	"quoth/internal/people/evidence"
)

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
