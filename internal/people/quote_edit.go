package people

import (
	"slices"
	"strings"

	"quoth/internal/people/evidence"
)

// QuoteEdit makes or changes a quote. What is nil or empty is left alone.
type QuoteEdit struct {
	Text, Speaker, Channel, MessageID *string
	// By, About and Unlink refer to people. Unlinking happens first.
	By, About, Unlink []string
}

// AddQuote makes a quote. If its message is archived, the words must occur in it, and speaker and channel
// are taken from it; with no words, the quote is all that the poster wrote. Unless the edit says whom the
// quote is by, a Slack message's writer is linked to it.
func (b *Book) AddQuote(edit QuoteEdit) (*Quote, error) {
	r := quoteRecord{ID: newID("q-")}
	if edit.Text == nil || *edit.Text == "" {
		quotes, err := b.check(quoteRecord{MessageID: OrEmpty(edit.MessageID)})
		if err != nil {
			return nil, err
		}
		whole := ownWords(quotes[0].message)
		edit.Text = &whole
	}
	q, err := b.edited(r, edit)
	if err != nil {
		return nil, err
	}
	if writer := b.holders[q.writer.Account]; writer != nil && len(edit.By) == 0 {
		q.record.Links = withLink(q.record.Links, Link{writer.ID, By})
	}
	_, err = b.commit(&change{Action: "add_quote", Summary: "Added the quote " + excerpt(q.Text), Quotes: []quoteRecord{q.record}})
	return b.checked[r.ID], err
}

func ownWords(m *evidence.Message) string {
	if m != nil {
		for _, span := range m.Spans {
			if span.Voice == evidence.Own && span.Text != "" {
				return span.Text
			}
		}
	}
	return ""
}

// EditQuote changes a quote's words, origin or links, under the rules of AddQuote.
func (b *Book) EditQuote(reference string, edit QuoteEdit) (*Quote, error) {
	old, err := b.Quote(reference)
	if err != nil {
		return nil, err
	}
	q, err := b.edited(old.record, edit)
	if err != nil || digest(q.record) == digest(old.record) {
		return q, err
	}
	c := &change{Action: "edit_quote", Summary: "Edited the quote " + excerpt(q.Text), Quotes: []quoteRecord{q.record}}
	if !slices.Equal(q.record.Links, old.record.Links) {
		c.Answers = []answer{{Quote: q.ID, ByUser: true}} // so that no import puts the old links back
	}
	_, err = b.commit(c)
	return b.checked[q.ID], err
}

// RemoveQuote takes a quote off the record.
func (b *Book) RemoveQuote(reference string) (Event, error) {
	q, err := b.Quote(reference)
	if err != nil {
		return Event{}, err
	}
	return b.commit(&change{Action: "remove_quote", Summary: "Removed the quote " + excerpt(q.Text), RemovedQuotes: []string{q.ID}})
}

func (b *Book) edited(r quoteRecord, edit QuoteEdit) (*Quote, error) {
	for field, value := range map[*string]*string{&r.Text: edit.Text, &r.Speaker: edit.Speaker, &r.Channel: edit.Channel, &r.MessageID: edit.MessageID} {
		if value != nil {
			*field = strings.TrimSpace(*value)
		}
	}
	if _, _, err := b.originOf(r.MessageID); err != nil && edit.MessageID != nil {
		return nil, err
	}
	if r.Text == "" {
		return nil, refuse("a quote needs some words, or the id of an archived message to take them from")
	}
	quotes, err := b.check(r)
	if err != nil {
		return nil, err
	}
	q := quotes[0]
	if q.Status == Mismatch && (edit.Text != nil || edit.MessageID != nil) {
		return nil, refuse("%s does not occur in %s; `quoth cite %[2]s` shows what it says", excerpt(r.Text), q.message.ID)
	}
	if q.Status == Verified {
		if err := takeFromMessage(q, edit); err != nil {
			return nil, err
		}
	}
	return q, b.relink(q, edit)
}

func takeFromMessage(q *Quote, edit QuoteEdit) error {
	differs := func(typed, archived *string) bool {
		return OrEmpty(typed) != "" && channelKey(*typed) != channelKey(OrEmpty(archived))
	}
	if differs(edit.Speaker, q.Speaker) || differs(edit.Channel, q.Channel) {
		return refuse("speaker and channel come from the archived message, which has %q and %q", OrEmpty(q.Speaker), OrEmpty(q.Channel))
	}
	q.record.Speaker, q.record.Channel, q.record.Time = OrEmpty(q.Speaker), OrEmpty(q.Channel), q.message.Time
	return nil
}

func (b *Book) relink(q *Quote, edit QuoteEdit) error {
	links := slices.Clone(q.record.Links)
	for i, references := range [][]string{edit.Unlink, edit.By, edit.About} {
		role := []Role{"", By, About}[i]
		for _, reference := range references {
			p, err := b.Person(reference)
			if err != nil {
				return err
			}
			if role == "" && !slices.ContainsFunc(links, func(link Link) bool { return link.Person == p.ID }) {
				return refuse("the quote is not linked to %s", p.label())
			}
			if writer := b.holders[q.writer.Account]; role == By && writer != nil && writer != p && len(p.accounts) > 0 {
				return refuse("the message was written by %s, not by %s", writer.label(), p.label())
			}
			links = slices.DeleteFunc(links, func(link Link) bool { return link.Person == p.ID && (role == "" || link.Role == Linked) })
			if role != "" {
				links = withLink(links, Link{p.ID, role})
			}
		}
	}
	q.record.Links = links
	return nil
}

// excerpt is the start of some words, in quotation marks, for a summary or an error.
func excerpt(text string) string {
	const longest = 50
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		runes = append(runes[:longest], '…')
	}
	return "“" + string(runes) + "”"
}

// channelKey is equal for the spellings of one channel's name.
func channelKey(channel string) string { return strings.TrimPrefix(evidence.Fold(channel), "#") }
