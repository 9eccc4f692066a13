package people

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"quoth/internal/people/evidence"
)

// describe picks the facts out of the user's words: #channels, @handles, addresses, domains, Slack ids,
// and full names that begin with one of the record's first names. After "in", one of the record's
// channels needs no #.
func (s *side) describe(text string, firstNames, channels []string) {
	words := affirmed(text)
	for i, word := range words {
		word = strings.TrimFunc(word, func(r rune) bool { return strings.ContainsRune(`,;:.!?()<>"'“”‘’`, r) })
		id, err := ParseIdentifier(word)
		switch domain := strings.ToLower(strings.TrimPrefix(word, "@")); {
		case strings.HasPrefix(word, "#"), i > 0 && words[i-1] == "in" && slices.Contains(channels, channelKey(word)):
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

// affirmed leaves out what follows a denial in its clause, as in "not the one in #billing".
func affirmed(text string) (words []string) {
	denied := false
	for word := range strings.FieldsSeq(text) {
		folded := evidence.Fold(strings.TrimLeft(word, "("))
		denied = denied && folded != "but" || folded == "not" || folded == "never" || strings.HasSuffix(folded, "n't")
		if !denied {
			words = append(words, word)
		}
		denied = denied && !strings.ContainsAny(word[len(word)-1:], ",;.)")
	}
	return words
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
