package main

import (
	"io"

	"github.com/spf13/cobra"

	"quoth/internal/entry"
	"quoth/internal/history"
	"quoth/internal/index"
	"quoth/internal/render"
)

func init() { register(newMessages) }

func newMessages(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "messages", GroupID: groupRead, Short: "List entries of every kind, in order", Args: cobra.NoArgs}
	filters := addFilters(cmd, 0)
	copies := cmd.Flags().Bool("copies", false, "include entries that repeat another")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		filter, err := a.filter(filters)
		if err != nil {
			return err
		}
		h, err := a.openFresh(cmd.Context())
		if err != nil {
			return err
		}
		q := index.EntryQuery{Filter: filter, Limit: filters.limit}
		if *copies {
			q.Copies = index.AllCopies
		}
		return render.Buffered(a.out, func(w io.Writer) error {
			return h.Each(cmd.Context(), q, history.WithText, func(e *entry.Entry) error { return render.JSON(w, e.JSON()) })
		})
	}
	return cmd
}
