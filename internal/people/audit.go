package people

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"quoth/internal/people/evidence"
)

// Finding is a record that looks like two people.
type Finding struct {
	Person string `json:"person"`
	Name   string `json:"name"`
	Quotes int    `json:"quotes"`
	Signs  []Sign `json:"signs"`
}

// Sign is one reason to think so: two_accounts, two_email_domains, two_full_names or separate_channels.
type Sign struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
}

// Audit finds the records that look like two people, those with the most signs first.
func (b *Book) Audit() []Finding {
	var findings []Finding
	for _, p := range b.People("") {
		if !p.Stored {
			continue
		}
		ids := p.Identifiers
		for _, a := range b.accountsInPlay(p) {
			ids = withIdentifiers(ids, identifiersOf(a)...)
		}
		signs := append(identifierSigns(ids), b.nameSigns(p)...)
		if signs = append(signs, b.channelSigns(p)...); len(signs) > 0 {
			findings = append(findings, Finding{p.ID, p.Name, p.Quotes, signs})
		}
	}
	slices.SortStableFunc(findings, func(x, y Finding) int { return cmp.Compare(len(y.Signs), len(x.Signs)) })
	return findings
}

func identifierSigns(ids []Identifier) (signs []Sign) {
	var users, domains []string
	for _, account := range valuesOf(ids, SlackAccount) {
		users = addOnce(users, evidence.User(account))
	}
	for _, email := range valuesOf(ids, Email) {
		domains = addOnce(domains, domainOf(email))
	}
	if len(users) > 1 {
		signs = append(signs, Sign{"two_accounts", sentence("More than one Slack account: %s", strings.Join(users, ", "))})
	}
	if len(domains) > 1 {
		signs = append(signs, Sign{"two_email_domains", sentence("More than one email domain: %s", strings.Join(domains, ", "))})
	}
	return signs
}

// nameSigns looks for two surnames after the record's first name, among its names and its quotes' speakers.
func (b *Book) nameSigns(p *Person) []Sign {
	names, first := p.names(), evidence.Fold(evidence.FirstName(p.Name))
	for _, q := range b.quotesOf[p.ID] {
		if q.Origin == FromSlack && !slices.Contains(q.Links, Link{p.ID, About}) {
			names = addOnce(names, OrEmpty(q.Speaker))
		}
	}
	bySurname := map[string]string{}
	for _, name := range names {
		if folded := evidence.Fold(name); evidence.IsFullName(name) && evidence.FirstName(folded) == first {
			bySurname[folded[strings.LastIndexByte(folded, ' '):]] = name
		}
	}
	if len(bySurname) < 2 {
		return nil
	}
	return []Sign{{"two_full_names", sentence("More than one full name: %s", strings.Join(slices.Sorted(maps.Values(bySurname)), ", "))}}
}

// circle is some channels and the people who speak in them.
type circle struct {
	channels, speakers []string
	quotes             int
}

// channelSigns looks for groups of channels that no speaker connects.
func (b *Book) channelSigns(p *Person) []Sign {
	const leastQuotes = 2 // one stray quote is no circle
	var groups []string
	for _, c := range b.circlesOf(p) {
		if c.quotes >= leastQuotes {
			slices.Sort(c.channels)
			groups = append(groups, "#"+strings.Join(c.channels, ", #"))
		}
	}
	if len(groups) < 2 {
		return nil
	}
	slices.Sort(groups)
	return []Sign{{"separate_channels", sentence("Its quotes come from channels that have no speaker in common: %s", strings.Join(groups, " | "))}}
}

func (b *Book) circlesOf(p *Person) (circles []*circle) {
	place := func(channel, speaker string, quotes int) {
		joined := &circle{[]string{channel}, addOnce(nil, speaker), quotes}
		circles = append(slices.DeleteFunc(circles, func(c *circle) bool {
			if !slices.Contains(c.channels, channel) && !slices.Contains(c.speakers, speaker) {
				return false
			}
			joined = &circle{addOnce(c.channels, joined.channels...), addOnce(c.speakers, joined.speakers...), c.quotes + joined.quotes}
			return true
		}), joined)
	}
	firstNames, quoted := firstNamesOf(p), map[string]bool{}
	for _, q := range b.quotesOf[p.ID] {
		speaker := cmp.Or(q.writer.Account, evidence.Fold(OrEmpty(q.Speaker)))
		if slices.Contains(firstNames, speaker) {
			speaker = "" // which could be either of two people
		}
		if channel := channelKey(OrEmpty(q.Channel)); q.Origin == FromSlack && channel != "" {
			quoted[channel] = true
			place(channel, speaker, 1)
		}
	}
	for _, a := range p.accounts {
		for conversation := range a.Posts {
			if channel := channelKey(b.titles[conversation]); quoted[channel] {
				place(channel, a.ID, 0)
			}
		}
	}
	return circles
}
