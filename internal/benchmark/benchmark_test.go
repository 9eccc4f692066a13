package benchmark

import (
	"flag"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"quoth/internal/history/historytest"
	"quoth/internal/index"
	"quoth/internal/insight"
	"quoth/internal/search"
	"quoth/internal/source/claudecode/claudetest"
)

var megabytes = flag.Int("megabytes", 200, "the size of the generated history")

// generate fills a home, and returns its files.
func generate(h *historytest.Scratch) (paths []string) {
	var size int64
	generator := claudetest.NewGenerator(1)
	generator.OutputWords = 900
	for number := 1; size < int64(*megabytes)*1e6; number += 2 {
		for _, file := range generator.History(number, 20) {
			paths, size = append(paths, h.Write(file.Path, file.Content)), size+int64(len(file.Content))
		}
	}
	return paths
}

func baseline(b *testing.B, paths []string) time.Duration {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		b.Fatal(err)
	}
	started := time.Now()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		group.Go(func() error {
			content, err := os.ReadFile(path)
			encoder.EncodeAll(content, nil)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	return time.Since(started)
}

func measure(b *testing.B, name string, against time.Duration, do func(b *testing.B)) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			do(b)
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(against), "x-baseline")
	})
}

func BenchmarkHistory(b *testing.B) {
	h := historytest.New(b)
	paths := generate(h)
	base := baseline(b, paths)
	measure(b, "first sync", base, func(b *testing.B) { historytest.Open(b, h.Home, b.TempDir()).Update() })
	h.Update()
	measure(b, "idle sync", base, func(*testing.B) { h.Update() })
	measure(b, "list", base, func(b *testing.B) {
		_, err := h.Index.Conversations(b.Context(), index.ConversationQuery{Limit: 50})
		h.Must(err)
	})
	measure(b, "usage by day", base, func(b *testing.B) {
		_, err := insight.Usage(b.Context(), h.History, insight.UsageQuery{By: "day", Zone: time.UTC})
		h.Must(err)
	})
	for name, q := range map[string]search.Query{
		"search common": {Texts: []string{claudetest.Word(1)}},
		"search rare":   {Texts: []string{claudetest.Word(150_000)}},
		"search regex":  {Texts: []string{claudetest.Word(150_000) + `\b`}, Regex: true},
	} {
		q.Limit = 20
		measure(b, name, base, func(b *testing.B) {
			_, err := search.Find(b.Context(), h.History, q)
			h.Must(err)
		})
	}
}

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
		measure(b, name, time.Since(started), func(*testing.B) {
			s.Lines = nil
			turn()
			_, err := log.Write(s.Bytes())
			h.Must(err)
			h.Update()
		})
		h.Must(log.Close())
	}
}
