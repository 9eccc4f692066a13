package main

import (
	"io"

	"github.com/spf13/cobra"

	"quoth/internal/index"
	"quoth/internal/render"
)

func init() { register(newList) }

func newList(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "list", GroupID: groupRead, Short: "List conversations, newest first", Args: cobra.NoArgs}
	filters := addFilters(cmd, 0)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		filter, err := a.filter(filters)
		if err != nil {
			return err
		}
		h, err := a.openFresh(cmd.Context())
		if err != nil {
			return err
		}
		filter.WithoutSlack = true
		found, err := h.Index.Conversations(cmd.Context(), index.ConversationQuery{Filter: filter, Limit: filters.limit})
		if err != nil {
			return err
		}
		return render.Buffered(a.out, func(w io.Writer) error {
			for i := range found {
				if err := render.JSON(w, found[i].JSON()); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return cmd
}
