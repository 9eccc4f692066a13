package evidence

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

var known = []Known{
	{Person: "kim", Accounts: []string{"T:kim"}, Names: []string{"Alex Kim"}, Handles: []string{"akim"}, Emails: []string{"alex@vendor.example"}},
	{Person: "rivera", Accounts: []string{"T:rivera"}, Names: []string{"Alex Rivera"}},
	{Person: "elsewhere", Accounts: []string{"OTHER:alex"}, Names: []string{"Alex Stone"}},
	{Person: "will", Accounts: []string{"T:will"}, Names: []string{"Will Ames"}},
	{Person: "zoe", Accounts: []string{"T:zoe"}, Names: []string{"Zoë Ito", "Jean-Zoë", "伊藤"}},
}

// history reads lines of "MINUTE CHANNEL[/ROOT] POSTER TEXT".
func history(lines ...string) (messages []*Message) {
	for _, line := range lines {
		parts := strings.SplitN(line, " ", 4)
		minutes, _ := time.ParseDuration(parts[0] + "m")
		channel, root, _ := strings.Cut(parts[1], "/")
		poster := "T:" + parts[2]
		messages = append(messages, &Message{
			ID: channel + ":" + parts[0], Conversation: channel, Root: root, Time: time.Unix(1e9, 0).Add(minutes), Poster: poster,
			Spans: []Span{{Text: parts[3], Voice: Own, Writer: Writer{Account: poster}}},
		})
	}
	return messages
}

func resolveAll(messages []*Message) string {
	var all []string
	timeline := NewTimeline(messages)
	for _, m := range timeline.Messages() {
		for _, mention := range timeline.Mentions(m, NewNames(known)) {
			meant := mention.Candidates[0].Person
			if mention.Confidence == "" {
				meant = fmt.Sprint(len(mention.Candidates))
			}
			all = append(all, mention.Name+"="+meant+" "+mention.Rule())
		}
	}
	return strings.Join(all, ", ")
}

func TestWhoIsMeant(t *testing.T) {
	for want, lines := range map[string][]string{
		"Alex=kim spoke_before":   {"1 a kim hi", "2 b rivera hi", "3 a tom thanks Alex, really, Alex"},
		"Alex=rivera spoke_after": {"1 a tom Alex: are you there?", "2 a rivera yes"},
		"Alex=2 undecided":        {"1 a kim hi", "2 a rivera hi", "3 a tom Alex, a question"},
		"Alex=rivera in_thread":   {"1 a rivera why?", "2 a kim unrelated", "3 a/1 rivera anyone?", "4 a/1 tom Alex, see the docs"},
		"Alex=kim spoke_after":    {"1 a rivera hi", "2 a rivera Alex, over to you", "3 a kim sure"},
		"Zoë=1 undecided":         {"1 a tom Zoë Saldana was in it"},
		"Alex Rivera=rivera full_name, akim=kim handle, alex@vendor.example=kim email": {"1 a tom Alex Rivera, ask @akim or alex@vendor.example"},
		"Alex=2 undecided, Will=will spoke_before":                                     {"1 a will hi", "2 a tom Alex asked Will"},
		"Will=will spoke_before":                                                       {"1 a will hi", "2 a tom Will can you look?"},
		"alex=kim spoke_before":                                                        {"1 a kim hi", "2 a tom alex: look"},
		"Jean-Zoë=zoe spoke_before, 伊藤=zoe spoke_before":                               {"1 a zoe hi", "2 a tom Jean-Zoë’s idea。それは伊藤さんです"},
		"": {"1 a will hi", "2 a tom Will it work? I will see Alexander, Alex.txt, #Alex, x@Alex.example and https://example.com/Alex"},
	} {
		if got := resolveAll(history(lines...)); got != want {
			t.Errorf("%q\n got %s\nwant %s", lines, got, want)
		}
	}
}

func TestAnInferenceIsNoEvidence(t *testing.T) {
	const aYear = "525600"
	got := resolveAll(history("1 a tom Alex Kim joins us", aYear+" b tom Alex Kim is here", aYear+".5 b tom Alex is here"))
	if !strings.HasSuffix(got, "Alex=2 undecided") {
		t.Errorf("got %s", got)
	}
}

func TestABlockQuoteNeedsExactlyOneEarlierMessage(t *testing.T) {
	for _, c := range []struct {
		quote, want string
		lines       []string
	}{
		{"the webhook is retried", "T:kim", []string{"1 a kim So the Webhook  is retried."}},
		{"the webhook is retried", "", []string{"1 a kim the webhook is retried", "2 b will the webhook is retried"}},
		{"the webhook is retried", "", []string{"20 a kim the webhook is retried"}},
		{"retried", "", []string{"1 a kim the webhook is retried"}},
		{"ship it", "T:kim", []string{"1 a kim ship it"}},
	} {
		messages := history(append(c.lines, "10 a tom "+c.quote)...)
		m := messages[len(messages)-1]
		m.Spans[0] = Span{Text: c.quote, Voice: Quoted}
		if got := NewTimeline(messages).WriterOf(m, &m.Spans[0]).Account; got != c.want {
			t.Errorf("%q after %q is by %q, want %q", c.quote, c.lines, got, c.want)
		}
	}
}
