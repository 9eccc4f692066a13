package redact

import "strings"

// Title masks a line that was cut short before it could be masked. The start of a secret may not look like one,
// so a long word at the cut goes too.
func (r *Redactor) Title(title string) string {
	const longestWord = 12
	if whole, cut := strings.CutSuffix(title, "…"); cut {
		kept := strings.TrimRightFunc(whole, func(r rune) bool { return r > ' ' && r <= '~' })
		if len(whole)-len(kept) > longestWord {
			title = kept + "…"
		}
	}
	return r.Text(title)
}
