package redact

import "strings"

// shape is what follows the prefix of a token.
type shape struct {
	joint byte // between the prefix and the body
	least int  // bytes of body
	body  func(byte) bool
}

// shapeAfter knows the tokens whose first word names their issuer.
func shapeAfter(word string) (shape, bool) {
	switch word {
	case "sk", "xai", "glpat", "gldt", "glrt", "glptt", "pplx", "pypi", "tskey", "tvly", "nvapi":
		return shape{'-', 16, isTokenByte}, true
	case "xoxa", "xoxb", "xoxc", "xoxd", "xoxe", "xoxo", "xoxp", "xoxr", "xoxs", "xapp":
		return shape{'-', 8, isTokenByte}, true
	case "GOCSPX":
		return shape{'-', 20, isTokenByte}, true
	case "ghp", "gho", "ghu", "ghs", "ghr", "npm", "hf", "gsk", "r8", "whsec", "shpat", "shpss", "sbp", "ntn":
		return shape{'_', 20, isAlphanumeric}, true
	case "ya29", "hvs", "SG":
		return shape{'.', 24, isDottedByte}, true
	}
	return shape{}, false
}

// secretAtWord finds a secret that starts at, or is announced by, the word text[start:end].
func secretAtWord(text string, start, end int) Span {
	word := text[start:end]
	if shape, ok := shapeAfter(word); ok && end < len(text) && text[end] == shape.joint {
		return token(text, start, end+1, shape.least, shape.body, strings.HasPrefix(word, "xox"))
	}
	switch word {
	case "sk", "rk", "github", "dop", "lin", "sb":
		return afterAny(text, start, end, "_live_", "_test_", "_pat_", "_v1_", "_api_", "_secret_")
	case "AGE":
		return afterAny(text, start, end, "-SECRET-KEY-")
	case "Bearer", "bearer":
		return bearer(text, end)
	case "password", "Password", "passphrase", "token", "key", "secret":
		if strings.HasPrefix(text[end:], " is ") {
			return value(text, end+len(" is "), possible, false, false)
		}
	case "mysql", "mysqldump", "mariadb":
		return gluedPassword(text, end)
	case "hooks", "discord", "discordapp", "slack":
		return secretURL(text, end)
	}
	if len(word) >= 4 {
		if found := unjoinedToken(text, start, end); found != (Span{}) {
			return found
		}
	}
	if start > 0 && (text[start-1] == '-' || text[start-1] == '_') && end < len(text) && text[end] == ' ' {
		return flagValue(text, end)
	}
	return Span{}
}

// token accepts a body that is long enough, and that does not read as words unless its prefix is unmistakable.
func token(text string, start, body, least int, is func(byte) bool, unmistakable bool) Span {
	seen := text[body:skip(within(text, body), body, is)]
	if len(seen) < least || !unmistakable && !containsByte(seen, isDigit) && !containsByte(seen, isUpper) {
		return Span{}
	}
	end := skip(text, body, is)
	return Span{start, skipBack(text, end, func(c byte) bool { return c == '.' })}
}

func afterAny(text string, start, end int, infixes ...string) Span {
	for _, infix := range infixes {
		if strings.HasPrefix(text[end:], infix) {
			return token(text, start, end+len(infix), 16, isTokenByte, false)
		}
	}
	return Span{}
}

// unjoinedToken knows the keys of AWS and Google, and JSON web tokens.
func unjoinedToken(text string, start, end int) Span {
	word := text[start:end]
	switch word[:4] {
	case "AKIA", "ASIA":
		if len(word) == 20 && !containsByte(word, isLower) {
			return Span{start, end}
		}
	case "AIza":
		return token(text, start, start+4, 30, isTokenByte, false)
	}
	if word[:3] == "eyJ" && strings.Count(text[start:skip(within(text, start), start, isDottedByte)], ".eyJ") > 0 {
		return token(text, start, start+3, 20, isDottedByte, false)
	}
	return Span{}
}

func bearer(text string, wordEnd int) Span {
	start := skip(text, wordEnd, isBlank)
	if start == wordEnd {
		return Span{}
	}
	end := skip(text, start, func(c byte) bool { return isDottedByte(c) || isBase64Byte(c) || c == '~' })
	if value := text[start:end]; looksRandom(value) && !isPlaceholder(value) {
		return Span{start, end}
	}
	return Span{}
}

// secretURL knows the addresses whose path is their only protection.
func secretURL(text string, wordEnd int) Span {
	for _, rest := range [...]string{
		".slack.com/services/", ".slack.com/workflows/", ".slack.com/triggers/", ".com/api/webhooks/", "-files.com/",
	} {
		if strings.HasPrefix(text[wordEnd:], rest) {
			start := wordEnd + len(rest)
			return token(text, start, start, 16, func(c byte) bool { return isTokenByte(c) || c == '/' }, false)
		}
	}
	return Span{}
}

// privateKey finds an armoured key. One that was cut short is masked as far as it goes.
func privateKey(text string, start int) Span {
	const begin, dashes, gap = "-----BEGIN ", "-----", 100
	if !strings.HasPrefix(text[start:], begin) {
		return Span{}
	}
	name, _, closed := strings.Cut(within(text, start)[start+len(begin):], dashes)
	if !closed || !strings.Contains(name, "PRIVATE KEY") {
		return Span{}
	}
	closing := "-----END " + name + dashes
	body := start + len(begin) + len(name) + len(dashes)
	end := body
	for at := body; at < len(text) && at < end+gap; at++ {
		if strings.HasPrefix(text[at:], closing) {
			return Span{start, at + len(closing)}
		}
		if run := skip(text, at, isBase64Byte); run-at >= 16 {
			end, at = run, run-1
		}
	}
	if end == body {
		return Span{}
	}
	return Span{start, end}
}

// looksRandom tells a generated value from a word or a number.
func looksRandom(value string) bool {
	if len(value) < 8 || strings.Contains(value, " ") || !containsByte(value, isLetter) {
		return false
	}
	return containsByte(value, isDigit) || len(value) >= 24 && !strings.ContainsAny(value, "_./")
}
