package redact

import (
	"slices"
	"strings"
)

// secrecy is how strongly a name suggests that its value is a secret.
type secrecy int

const (
	public   secrecy = iota
	possible         // only if the value looks generated
	certain
	header // the value may start with a scheme, or hold spaces
)

func secrecyOf(name string) secrecy {
	if len(name) < 3 {
		return public
	}
	lower := strings.ToLower(name)
	switch {
	case endsWith(lower, "authorization", "cookie"):
		return header
	case endsWith(lower, "password", "passwd", "passphrase", "secret", "_pwd", "_pass", "secret_key_base"):
		return certain
	case endsWith(lower, "key"):
		owner := strings.TrimRight(lower[:len(lower)-3], "_-.")
		if endsWith(owner, "api", "secret", "access", "private", "auth", "signing", "encryption", "master", "account") {
			return certain
		}
		if strings.HasSuffix(name, "_KEY") && !endsWith(owner, "public") {
			return possible
		}
	case endsWith(name, "_TOKEN"):
		return certain
	case endsWith(lower, "token", "credential", "credentials", "_auth", "-signature"), lower == "sig", lower == "pwd" && name != "PWD":
		return possible
	}
	return public
}

func endsWith(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// secretAtSeparator finds the secret after a colon or an equals sign.
func secretAtSeparator(text string, at int) Span {
	if strings.HasPrefix(text[at:], "://") {
		return urlPassword(text, at+3)
	}
	nameEnd := skipBack(text, at, func(c byte) bool { return isBlank(c) || isQuote(c) || c == '\\' || c == ']' || c == '*' })
	nameStart := skipBack(text, nameEnd, isDottedByte)
	name := text[nameStart:nameEnd]
	if text[at] == ':' && endsWith(text[:nameStart], " -u ", " -u '", ` -u "`, "--user ", "--user '", `--user "`) {
		return commandPassword(text, name, at+1)
	}
	level := secrecyOf(name)
	if level == public || strings.HasPrefix(text[at:], "::") {
		return Span{}
	}
	start := valueStart(text, at)
	if level == header {
		return headerValue(text, start)
	}
	// NAME=value and --name=value, unlike code, hold their value as it is.
	inQuery := nameStart > 0 && (text[nameStart-1] == '?' || text[nameStart-1] == '&')
	literal := text[at] == '=' && start == at+1 && (inQuery || name[0] == '-' || !containsByte(name, isLower))
	return value(text, start, level, literal, inQuery)
}

// valueStart skips an operator, and the type in a declaration such as `password: str = "..."`.
func valueStart(text string, separator int) int {
	at := skip(within(text, separator), separator+1, func(c byte) bool { return c == '=' || c == '>' })
	if strings.HasPrefix(text[at:], "** ") {
		at += 2
	}
	at = skip(text, at, isBlank)
	if afterType := skip(within(text, at), at, isLetter); text[separator] == ':' && strings.HasPrefix(text[afterType:], " = ") {
		return afterType + 3
	}
	return at
}

// flagValue finds the secret in `--password VALUE`.
func flagValue(text string, nameEnd int) Span {
	name := text[skipBack(text, nameEnd, isTokenByte):nameEnd]
	if !strings.HasPrefix(name, "--") || strings.HasPrefix(text[nameEnd:], " -") {
		return Span{}
	}
	if level := secrecyOf(name); level == possible || level == certain {
		return value(text, nameEnd+1, level, false, false)
	}
	return Span{}
}

func value(text string, start int, level secrecy, literal, inQuery bool) Span {
	span, quoted := quotedValue(text, start)
	if !quoted {
		span = bareValue(text, start, inQuery)
	}
	found := text[span.Start:span.End]
	switch {
	case isPlaceholder(found), level == possible && !looksRandom(found):
	case quoted && strings.Count(found, " ") < 4, !quoted && (literal || !isCode(text, span)):
		return span
	}
	return Span{}
}

// quotedValue is what lies between quotes, which inside JSON may themselves be escaped.
func quotedValue(text string, at int) (Span, bool) {
	opening := skip(text, at, func(c byte) bool { return c == '\\' })
	if opening == len(text) || !isQuote(text[opening]) {
		return Span{}, false
	}
	quote, start := text[at:opening+1], opening+1
	end := start
	for end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], quote) {
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
		end++
	}
	// In `print("password: " + x + "!")` the quote closes a string and does not open one.
	if start < end && strings.IndexByte(" ,)", text[start]) >= 0 {
		return Span{start, start}, true
	}
	return Span{start, end}, true
}

func bareValue(text string, start int, inQuery bool) Span {
	is := func(c byte) bool { return c > ' ' && !isQuote(c) && c != '\\' && (!inQuery || c != '&') }
	end := skip(within(text, start), start, is)
	if seen := text[start:end]; len(seen) == reach && looksRandom(seen) && !isPlaceholder(seen) && !strings.ContainsAny(seen, "([") {
		return Span{start, skip(text, end, is)}
	}
	end = skipBack(text, end, func(c byte) bool { return strings.IndexByte(",;.)}]", c) >= 0 })
	return Span{start, max(start, end)}
}

// isCode tells an expression, a type or the start of a sentence from a value written without quotes.
func isCode(text string, span Span) bool {
	found := text[span.Start:span.End]
	if strings.ContainsAny(found, "([<{") || found[0] == '&' || found[0] == '!' || !containsByte(found, isAlphanumeric) {
		return true
	}
	if containsByte(found, isDigit) {
		return false
	}
	if text[span.Start-1] == '=' && !strings.HasPrefix(text[span.End:], ",") && !strings.HasPrefix(text[span.End:], ")") {
		return secrecyOf(found) != public // a setting, and not a keyword argument
	}
	rest := text[span.End:]
	endsLine := rest == "" || rest[0] == '\n' || rest[0] == '\r' || rest[0] == '\\' || isQuote(rest[0])
	return !endsLine && !looksRandom(found) || strings.ContainsAny(found, "._") || secrecyOf(found) != public
}

func headerValue(text string, at int) Span {
	start := skip(text, at, func(c byte) bool { return isQuote(c) || c == '\\' })
	if scheme := skip(within(text, start), start, isLetter); strings.HasPrefix(text[scheme:], " ") {
		start = scheme + 1
	}
	span := bareValue(text, start, false)
	for strings.HasPrefix(text[span.End:], "; ") && span.End > start {
		next := bareValue(text, span.End+2, false)
		if !strings.Contains(text[next.Start:next.End], "=") {
			break
		}
		span.End = next.End
	}
	found := text[span.Start:span.End]
	isBasic := endsWith(text[:start], "Basic ") && len(found) >= 8 && containsByte(found[1:], isUpper)
	if !isBasic && !looksRandom(strings.ReplaceAll(found, "; ", ";")) || isPlaceholder(found) || strings.ContainsAny(found, "([") {
		return Span{}
	}
	return span
}

// isReference reports whether a value only points at a secret, or has been masked already.
func isReference(value string) bool {
	if name, ok := strings.CutPrefix(value, "$"); ok {
		return name == "" || name[0] == '{' || name[0] == '(' || skip(name, 0, isTokenByte) == len(name) &&
			(!containsByte(name, isLower) || !containsByte(name, isDigit))
	}
	return value[0] == '{' || value[0] == '<' || strings.HasPrefix(value, Mask[:len(Mask)-1]) ||
		strings.Trim(value, "*xX.…•") == ""
}

func isPlaceholder(value string) bool {
	if len(value) < 3 || isReference(value) {
		return true
	}
	lower := strings.ToLower(value[:min(len(value), 32)])
	switch lower {
	case "true", "false", "null", "nil", "none", "undefined", "yes", "str", "string", "bytes", "text", "any", "bool",
		"boolean", "int", "number", "required", "optional", "write", "read":
		return true
	}
	return slices.ContainsFunc([]string{"your_", "your-", "process.env", "os.environ", "./", "~/"}, func(prefix string) bool {
		return strings.HasPrefix(lower, prefix)
	})
}
