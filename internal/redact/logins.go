package redact

import "strings"

// urlPassword finds the password in scheme://user:password@host.
func urlPassword(text string, start int) Span {
	rest := text[start:skip(within(text, start), start, func(c byte) bool { return c > ' ' && !isQuote(c) })]
	colon := strings.IndexAny(rest, ":/?#[")
	if colon < 0 || rest[colon] != ':' {
		return Span{}
	}
	rest = rest[colon+1:]
	first := strings.IndexByte(rest, '@')
	afterDigits := skip(rest, 0, isDigit)
	if first < 0 || afterDigits > 0 && strings.IndexByte("/?,)", rest[afterDigits]) >= 0 {
		return Span{} // a port
	}
	host := skip(rest, first, func(c byte) bool { return c != '/' && c != '?' && c != ',' })
	if !strings.ContainsAny(rest[first:host], ".:") {
		host = len(rest) // that may be no host, but more of the password
	}
	password := rest[:strings.LastIndexByte(rest[:host], '@')]
	if password == "" || isReference(password) {
		return Span{}
	}
	return Span{start + colon + 1, start + colon + 1 + len(password)}
}

// commandPassword finds the password in `curl -u user:password`, and leaves `docker run -u 1000:1000` alone.
func commandPassword(text, user string, start int) Span {
	span := bareValue(text, start, false)
	if !containsByte(user, isLetter) || isPlaceholder(text[span.Start:span.End]) {
		return Span{}
	}
	return span
}

// gluedPassword finds the password in `mysql -pPASSWORD`.
func gluedPassword(text string, from int) Span {
	line, _, _ := strings.Cut(within(text, from)[from:], "\n")
	at := strings.Index(line, " -p")
	if at < 0 || strings.ContainsAny(line[:at], ";|&") {
		return Span{}
	}
	return value(text, from+at+len(" -p"), certain, true, false)
}
