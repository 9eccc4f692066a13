package cards

import (
	"slices"
	"strings"

	"quoth/internal/entry"
)

type question struct {
	Text    string
	Options []option
	// Answer is set when the person wrote one that was not on offer.
	Answer string
}

type option struct {
	Text   string
	Chosen bool
}

// setQuestions shows questions with their answers. Options that they lack are taken from the call that asked.
func (b *body) setQuestions(questions, asked []entry.Question) {
	for _, q := range questions {
		if at := slices.IndexFunc(asked, func(a entry.Question) bool { return a.Text == q.Text }); at >= 0 && len(q.Options) == 0 {
			q.Options = asked[at].Options
		}
		shown, rest := question{Text: q.Text}, ", "+q.Answer+", "
		for _, text := range q.Options {
			chosen := text != "" && strings.Contains(rest, ", "+text+", ")
			if chosen {
				rest = strings.Replace(rest, ", "+text+", ", ", ", 1)
			}
			shown.Options = append(shown.Options, option{text, chosen})
		}
		shown.Answer = strings.TrimSuffix(strings.TrimPrefix(rest, ", "), ", ")
		b.Questions = append(b.Questions, shown)
	}
}
