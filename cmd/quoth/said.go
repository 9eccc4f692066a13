package main

import (
	"github.com/spf13/cobra"

	"quoth/internal/insight"
)

func init() { register(newSaid) }

func newSaid(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "said [CONVERSATION]", GroupID: groupAsk, Short: "List your own words and decisions",
		Long: `List your own words and decisions, across conversations, oldest first. Each decision stands
beside what you approved, refused, answered or interrupted.

Prompts sent through an SDK may be a program's, so they are left out; --author human,caller adds them.`,
		Example: `  quoth said --since yesterday
  quoth said --decisions --project .
  quoth said last --full`,
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: a.completeConversation,
	}
	filters, page := addFilters(cmd, 50), a.answerPage(cmd)
	decisions := cmd.Flags().Bool("decisions", false, "only decisions, and what you wrote in reply to a tool call")
	cmd.Flags().BoolVar(&page.Full, "full", false, "show long texts whole")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		filter, err := a.filter(filters)
		if err != nil {
			return err
		}
		h, err := a.openScope(cmd.Context(), args, &filter)
		if err != nil {
			return err
		}
		q := insight.SaidQuery{Filter: filter, DecisionsOnly: *decisions, Limit: filters.limit}
		if (a.json || len(args) > 0) && !cmd.Flags().Changed("limit") {
			q.Limit = 0
		}
		if page.ShortIDs, err = h.ShortIDs(cmd.Context()); err != nil {
			return err
		}
		statements, more, err := insight.Said(cmd.Context(), h, q)
		switch {
		case err != nil:
			return err
		case more:
			defer a.warn("Showing the latest %d; --limit 0 shows them all.", q.Limit)
		case len(statements) == 0:
			a.warn("Found nothing that a person wrote or decided. --author caller shows what was sent through an SDK.")
		}
		return answerList(a, page, statements, page.Said)
	}
	return cmd
}
