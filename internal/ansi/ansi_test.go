package ansi

import "testing"

func TestStrip(t *testing.T) {
	for name, c := range map[string]struct{ in, want string }{
		"none":                  {"plain [31m text", "plain [31m text"},
		"colour":                {"\x1b[1;31mFAIL\x1b[0m: x", "FAIL: x"},
		"private mode":          {"\x1b[?25la\x1b[2Jb", "ab"},
		"title":                 {"\x1b]0;owned\x07after", "after"},
		"hyperlink":             {"\x1b]8;;http://x\x1b\\label\x1b]8;;\x1b\\", "label"},
		"character set":         {"\x1b(Bok\x1bc", "ok"},
		"unfinished title":      {"\x1b]0;still here\nand here\x07", "0;still here\nand here\x07"},
		"unfinished colour":     {"a\x1b[31\nb", "a31\nb"},
		"last byte":             {"a\x1b", "a"},
		"before a wide letter":  {"\x1b時\x1b[刻", "時刻"},
		"escape inside another": {"\x1b\x1b[0m[31mx", "[31mx"},
	} {
		if got := Strip(c.in); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPlainTextIsNotCopied(t *testing.T) {
	if allocations := testing.AllocsPerRun(10, func() { Strip("no escapes here") }); allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}
