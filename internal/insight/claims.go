package insight

import (
	"regexp"
	"strings"
	"sync"

	"quoth/internal/insight/phrase"
)

// These patterns know English only. A summary in another language yields no claims.
var (
	listHeading = lazyPattern(`(?i)^[\s#*\d.]*(all )?(the )?user('s)? messages\b[^"“]{0,60}$`)
	anyHeading  = lazyPattern(`^(#|</|\*{0,2}\d+\. [^"“]{1,60}:\**\s*$|\*\*[^"“]{1,60}\*\*:?\s*$|\*{0,2}\d+\. \**[A-Z][\w ]{1,40}\**:)`)
	bullet      = lazyPattern(`^\s*([-*•]|\d+\.)\s+`)
	quotation   = lazyPattern(`"([^"]+)"|“([^”]+)”`)
	ellipsis    = lazyPattern(`\[?(\.\.\.|…)\]?|\\n`)
	// credit is wording such as "the user explicitly asked to" or "as you said".
	credit = lazyPattern(`(?i)\b(?:(?:user|you)\**(?: (?:has|had|have|also|then|\w+ly))* ` +
		`(?:said|says|wrote|asked|told|requested|wanted|wants|approved|agreed|confirmed|instructed|decided|chose|stated|specified|authori[sz]ed|prefers|mentioned)` +
		`|(?:user's|your) (?:\w+ )?(?:request|instructions?|words|decision|approval|feedback))\b[*:,]*(?: (?:me|us|that|to|for|was|is)\b)*`)
	sentenceEnd = lazyPattern(`[.!?;](\s|$)`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// claimed is wording that a summary credits to the user.
type claimed struct {
	text, wording string
	quoted        bool
}

// claimsIn finds the items of a summary's list of user messages, and what its prose says that the user said.
func claimsIn(summary string) (claims []claimed) {
	inList, inCode := false, false
	for line := range strings.Lines(summary) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case strings.HasPrefix(strings.TrimSpace(line), "```"):
			inCode = !inCode
		case inCode:
		case listHeading().MatchString(line):
			inList = true
		case inList && !anyHeading().MatchString(line):
			claims = append(claims, listedClaims(line)...)
		default:
			inList = false
			claims = append(claims, proseClaims(line)...)
		}
	}
	return claims
}

func listedClaims(line string) []claimed {
	marker := bullet().FindString(line)
	if marker == "" {
		return nil
	}
	item := line[len(marker):]
	if strings.HasPrefix(item, "(") || strings.HasPrefix(item, "[") { // the model's own remark
		return nil
	}
	start := strings.IndexAny(item, `"“`)
	if start < 0 {
		if claims := proseClaims(item); claims != nil {
			return claims
		}
		return []claimed{{text: item, wording: item}}
	}
	words := quotedWords(item[start:])
	return []claimed{{words, words, true}}
}

// quotedWords reads a quotation that may hold others, be followed by a remark, or run on past its line.
func quotedWords(text string) string {
	text = strings.TrimLeft(text, `"“`)
	for _, beforeRemark := range []string{`" (`, `" - `, `" — `, `" → `, `” (`} {
		text, _, _ = strings.Cut(text, beforeRemark)
	}
	if end := strings.LastIndexAny(text, `"”`); end >= 0 && (strings.Count(text, `"`)%2 == 1 || text[end] != '"') {
		return text[:end]
	}
	return text
}

func proseClaims(line string) (claims []claimed) {
	const nearby, fewestWords = 12, 2
	for at := credit().FindStringIndex(line); at != nil; at = credit().FindStringIndex(line) {
		lead, rest := line[at[0]:at[1]], line[at[1]:]
		end := len(rest)
		if stop := sentenceEnd().FindStringIndex(rest); stop != nil {
			end = stop[0]
		}
		if next := credit().FindStringIndex(rest[:end]); next != nil {
			end = next[0]
		}
		claim := claimed{text: lead + rest[:end], wording: rest[:end]}
		if quote := quotation().FindStringIndex(rest); quote != nil && quote[0] <= min(nearby, end) {
			end = quote[1]
			words := strings.Trim(rest[quote[0]:end], `"“”`)
			claim = claimed{words, words, true}
		}
		if claim.quoted || phrase.Cut(claim.wording).Len() >= fewestWords && !strings.HasPrefix(strings.ToLower(lead), "you") {
			claims = append(claims, claim)
		}
		line = rest[end:]
	}
	return claims
}

// creditsUser reports whether the sentence that leads up to a place in a text credits it to the user.
func creditsUser(text string, start, end int) bool {
	const reach = 160
	lineStart := strings.LastIndexByte(text[:start], '\n') + 1
	lead := text[max(lineStart, start-reach):start]
	if stops := sentenceEnd().FindAllStringIndex(lead, -1); stops != nil {
		lead = lead[stops[len(stops)-1][1]:]
	}
	tail := text[end:min(end+reach, len(text))]
	tail, _, _ = strings.Cut(tail, "\n")
	if stop := sentenceEnd().FindStringIndex(tail); stop != nil {
		tail = tail[:stop[0]]
	}
	return credit().MatchString(lead+text[start:end]+tail) || isInUserList(text[:lineStart])
}

// isInUserList reports whether a text ends within a summary's list of user messages.
func isInUserList(text string) (inList bool) {
	const reach = 8000
	for line := range strings.Lines(text[max(len(text)-reach, 0):]) {
		line = strings.TrimRight(line, "\r\n")
		inList = listHeading().MatchString(line) || inList && !anyHeading().MatchString(line)
	}
	return inList
}
