package usage

import (
	"math"
	"math/bits"
	"time"

	"quoth/internal/entry"
)

// millionths is a decimal figure times a million. A price in dollars per million tokens thus becomes
// picodollars per token.
type millionths uint64

const (
	one    millionths = 1_000_000
	absent millionths = math.MaxUint64

	picoPerNano = 1000
)

// rate is one row of a price file.
type rate struct {
	from time.Time
	over int64 // the row applies to prompts larger than this

	input, cacheWrite, cacheWrite1h, cacheRead, output millionths
	fast, regional, webSearch                          millionths
}

func (r *rate) cost(spend entry.Spend) (nanoUSD int64, priced bool) {
	t := spend.Tokens
	if spend.Flags.Has(entry.Fast) && r.fast == absent || t.WebSearches > 0 && r.webSearch == absent {
		return 0, false
	}
	forAnHour := max(min(t.CacheWrite1h, t.CacheWrite), 0)
	var sum picodollars
	sum.add(t.Input, r.input)
	sum.add(t.CacheWrite-forAnHour, r.cacheWrite)
	sum.add(forAnHour, r.cacheWrite1h)
	sum.add(t.CacheRead, r.cacheRead)
	sum.add(t.Output, r.output)
	if spend.Flags.Has(entry.Fast) {
		sum.scale(r.fast)
	}
	if spend.Flags.Has(entry.Regional) {
		sum.scale(r.regional)
	}
	if spend.Flags.Has(entry.Batch) {
		sum.scale(one / 2)
	}
	if t.WebSearches > 0 {
		sum.add(t.WebSearches, r.webSearch*1000) // from a price per thousand to one per million
	}
	sum.add(1, picoPerNano/2)
	if sum.overflowed {
		return 0, false
	}
	return int64(sum.value / picoPerNano), true
}

// picodollars is a sum that notices overflow, which takes $18 million in one call and so a corrupt count.
type picodollars struct {
	value      uint64
	overflowed bool
}

func (p *picodollars) add(count int64, each millionths) {
	high, low := bits.Mul64(uint64(max(count, 0)), uint64(each))
	sum, carry := bits.Add64(p.value, low, 0)
	p.value, p.overflowed = sum, p.overflowed || high != 0 || carry != 0
}

func (p *picodollars) scale(factor millionths) {
	high, low := bits.Mul64(p.value, uint64(factor))
	if high >= uint64(one) {
		p.overflowed = true
		return
	}
	p.value, _ = bits.Div64(high, low, uint64(one))
}
