package jsonl

import "bytes"

// nextRecord finds where the first whole record after the damage at line[from] starts, or the line's end.
func (s *Splitter) nextRecord(line []byte, from int) int {
	// Each try can cost the rest of the line, so a deeply nested stub must not be tried without end.
	budget := 16*len(line) + 1<<16
	stub, scanned := stubState{}, from
	for at := from + 1; at < len(line) && budget > 0; at++ {
		found := bytes.Index(line[at:], []byte(`{"`))
		if found < 0 {
			break
		}
		at += found
		stub.advance(line[scanned:at])
		scanned = at
		if stub.wouldNest(line[from:at]) {
			continue
		}
		value, length := s.parser.Prefix(line[at:])
		budget -= max(length, 8*len(s.parser.nodes))
		if length == 0 || bytes.IndexByte(line[at:at+length], 0) >= 0 || !endsRecord(line[at+length:]) {
			continue
		}
		if line[at-1] == 0 || s.IsRecord == nil || s.IsRecord(value) {
			return at
		}
	}
	return len(line)
}

func endsRecord(rest []byte) bool {
	at := skipSpace(rest, 0)
	return at == len(rest) || rest[at] == 0 || rest[at] == '{'
}

// stubState follows a torn record far enough to know what could come next in it.
type stubState struct {
	open              []byte
	inString, escaped bool
}

func (s *stubState) advance(data []byte) {
	for _, c := range data {
		switch {
		case c == 0:
			*s = stubState{open: s.open[:0]}
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.inString, s.escaped = c != '"', c == '\\'
		case c == '"':
			s.inString = true
		case c == '{' || c == '[':
			s.open = append(s.open, c)
		case (c == '}' || c == ']') && len(s.open) > 0:
			s.open = s.open[:len(s.open)-1]
		}
	}
}

// wouldNest reports whether the stub stops where records quote other records: in a list, or at a message.
// An object there may be the stub's own, and taking it for a record would invent one.
func (s *stubState) wouldNest(stub []byte) bool {
	stub = bytes.TrimRight(stub, " \t\r\n")
	if s.inString || len(s.open) == 0 || len(stub) == 0 {
		return false
	}
	if last := stub[len(stub)-1]; s.open[len(s.open)-1] == '[' {
		return last == '[' || last == ','
	}
	return bytes.HasSuffix(stub, []byte(`"message":`))
}
