package main

import (
	"github.com/spf13/cobra"

	"quoth/internal/insight"
)

func init() { register(newSpine) }

func newSpine(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "spine CONVERSATION", GroupID: groupAsk, Short: "Show a conversation's context windows and turns, with figures",
		Long: `Show a conversation's context windows (segments) and turns. Each turn has its prompt,
duration, tools, failures, context size and cost, and the dearest is marked.`,
		Example: `  quoth spine last
  quoth spine last --compare       the context windows side by side
  quoth spine last --compactions   what each summary dropped, or put in your mouth`,
		Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeConversation,
	}
	filters, page := addFilters(cmd, 0), a.answerPage(cmd)
	refuseFilters(cmd, "the spine is of a whole conversation", "author", "kind", "limit")
	compare := cmd.Flags().Bool("compare", false, "set the context windows side by side")
	compactions := cmd.Flags().Bool("compactions", false, "set each compaction's summary beside your earlier words")
	cmd.Flags().BoolVar(&page.Full, "full", false, "with --compactions, show your words whole")
	cmd.MarkFlagsMutuallyExclusive("compare", "compactions")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		filter, err := a.filter(filters)
		if err != nil {
			return err
		}
		h, c, err := a.openConversation(cmd.Context(), args[0], filter)
		if err != nil {
			return err
		}
		if args[0] != "last" { // which may be another by the time that a suggested command is run
			page.ShortIDs = map[string]string{c.ID: args[0]}
		}
		if *compactions {
			found, err := insight.CompactionsOf(cmd.Context(), h, c.ID)
			if err != nil {
				return err
			}
			return answerList(a, page, found, page.Compactions)
		}
		spine, err := insight.SpineOf(cmd.Context(), h, c.ID)
		switch {
		case err != nil:
			return err
		case *compare:
			return answerList(a, page, spine.Windows(), func([]insight.Segment) { page.Compare(spine, c.Title) })
		}
		return a.answer(page, spine, func() { page.Spine(spine, c.Title) })
	}
	return cmd
}
