package insight

import (
	"cmp"
	"context"

	"quoth/internal/history"
	"quoth/internal/usage"
)

// Load is what some API calls cost, and how full the context was. A context of 0 is unknown.
type Load struct {
	Usage                         usage.Totals
	LargestContext, LatestContext int64
}

func (l *Load) add(call *Call) {
	l.Usage.Add(call.Usage)
	l.LargestContext, l.LatestContext = max(l.LargestContext, call.context()), cmp.Or(call.context(), l.LatestContext)
}

// LoadOf gives a conversation's load, and each turn's by its number. It reads no entry, so it suits a page
// that asks again whenever the conversation grows.
func LoadOf(ctx context.Context, h *history.History, conversation string) (whole Load, byTurn map[int]Load, err error) {
	calls, err := callsOf(ctx, h, conversation)
	byTurn = map[int]Load{}
	for i := range calls {
		turn := byTurn[calls[i].Turn]
		turn.add(&calls[i])
		whole.add(&calls[i])
		byTurn[calls[i].Turn] = turn
	}
	return whole, byTurn, err
}
