package render

import (
	"slices"
	"testing"
)

func TestThePagerComesFromTheEnvironment(t *testing.T) {
	t.Setenv("TERM", "xterm")
	t.Setenv("PAGER", "more -s")
	t.Setenv("LESS", "i")
	for setting, want := range map[string][]string{"less": {"less", "-R"}, "bat -p": {"bat", "-p"}, "": nil} {
		t.Setenv("QUOTH_PAGER", setting)
		var got []string
		if pager := pagerCommand(); pager != nil {
			got = pager.Args
			expect(t, slices.Contains(pager.Environ(), "LESS=i"), true)
		}
		expect(t, got, want)
	}
}
