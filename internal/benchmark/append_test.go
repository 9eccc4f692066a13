package benchmark

import (
	"os"
	"testing"
	"time"

	"quoth/internal/history/historytest"
	"quoth/internal/source/claudecode/claudetest"
)

// BenchmarkOneMoreTurn appends to a log of 100,000 messages. Its baseline is that log's first sync.
func BenchmarkOneMoreTurn(b *testing.B) {
	for name, repliesPerTurn := range map[string]int{"short turns": 1, "long turns": 19} {
		h, s := historytest.New(b), claudetest.NewSession(1)
		generator := claudetest.NewGenerator(1)
		turn := func() {
			s.User(generator.Prose(8))
			for range repliesPerTurn {
				s.Reply(generator.Prose(20))
			}
		}
		for range 100_000 / (1 + repliesPerTurn) {
			turn()
		}
		log, err := os.OpenFile(h.Write(s.Path(), s.Bytes()), os.O_APPEND|os.O_WRONLY, 0)
		h.Must(err)
		started := time.Now()
		h.Update()
		baseline := time.Since(started)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.Lines = nil
				turn()
				_, err := log.Write(s.Bytes())
				h.Must(err)
				h.Update()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(baseline), "x-baseline")
		})
		h.Must(log.Close())
	}
}
