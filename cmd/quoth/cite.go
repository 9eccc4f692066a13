package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
	"quoth/internal/render"
	"quoth/internal/transcript"
)

func init() { register(newCite) }

func newCite(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cite ID",
		GroupID: groupRead,
		Short:   "Show one entry: who produced it, how that is known, and where it lies",
		Long: `Show one entry: who produced it, the evidence for that, and the bytes that it came from.

Ids come from search, who, messages and show --ids. They are the same on every machine and
after every rebuild. The session and the last part may be cut short, as long as they stay
unique.`,
		Example: `  quoth cite claudecode:68b59065:7db77776
  quoth cite claudecode:68b59065:7db77776 --raw | jq .`,
		Args:              needsOne("entry's id, as `quoth search` and `quoth show --ids` print them"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	raw, page := cmd.Flags().Bool("raw", false, "print only the record's original bytes, from the archive"), a.addPager(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *raw && a.json {
			return usageError("--raw and --json ask for different things; give one of them")
		}
		h, err := a.openFresh(cmd.Context())
		if err != nil {
			return err
		}
		e, err := h.Entry(cmd.Context(), args[0], history.WithDetail)
		if err != nil {
			return err
		}
		return page(func(w io.Writer) error {
			switch {
			case a.json:
				return render.JSON(w, e.JSON())
			case *raw:
				return a.printRecord(cmd.Context(), w, h, &e)
			}
			return a.printCitation(cmd.Context(), w, h, &e)
		})
	}
	return cmd
}

// printRecord gives a file or a pipe the exact bytes, and a terminal a harmless form of them.
func (a *app) printRecord(ctx context.Context, w io.Writer, h *history.History, e *entry.Entry) error {
	if !render.Detect(a.out).Interactive {
		return h.WriteRaw(ctx, w, e)
	}
	var record strings.Builder
	err := h.WriteRaw(ctx, &record, e)
	if err == nil {
		_, err = fmt.Fprintln(w, render.Safe(strings.ReplaceAll(record.String(), "\x1b", "␛")))
	}
	return err
}

func (a *app) printCitation(ctx context.Context, w io.Writer, h *history.History, e *entry.Entry) error {
	c, err := h.Conversation(ctx, e.Conversation, index.Filter{})
	if err != nil {
		return err
	}
	terminal := render.Detect(a.out)
	if err = render.NewPrinter(w, render.View{Terminal: terminal, Zone: a.zone(), Verbose: true}).Quote(e); err == nil {
		_, err = io.WriteString(w, "\n"+terminal.Facts(transcript.Citation(e, &c, a.zone())...))
	}
	return err
}
