package stream_test

import (
	"bufio"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"quoth/internal/stream"
	"quoth/internal/stream/streamtest"
)

func (f *folder) passthrough() *stream.Recorder {
	return f.recorder(stream.Options{Watcher: &stream.Watcher{OnProblem: f.warn}})
}

// BenchmarkDelay times a line through two pipes, one each millisecond, with a plain copy between them and
// with a recorder.
func BenchmarkDelay(b *testing.B) {
	plain := roundTrips(b, func(to io.Writer, from io.Reader) error {
		_, err := io.Copy(struct{ io.Writer }{to}, struct{ io.Reader }{from}) // not spliced
		return err
	})
	r := newFolder(b).passthrough()
	recorded := roundTrips(b, r.CopyOutput)
	must(b, r.Finish())
	for name, share := range map[string]int{"median": 50, "p99": 99} {
		at := (b.N - 1) * share / 100
		b.ReportMetric(float64(recorded[at]-plain[at])/float64(time.Millisecond), "added-ms/"+name)
	}
}

func roundTrips(b *testing.B, pump func(io.Writer, io.Reader) error) []time.Duration {
	b.Helper()
	from, agent, err := os.Pipe()
	must(b, err)
	host, to, err := os.Pipe()
	must(b, err)
	done := make(chan error)
	go func() { done <- pump(to, from) }()
	s, lines, times := streamtest.Session{ID: "s"}, bufio.NewReader(host), make([]time.Duration, b.N)
	for i := range times {
		line, began := s.Type("word "), time.Now()
		_, err := agent.WriteString(line)
		must(b, err)
		_, err = lines.ReadString('\n')
		must(b, err)
		times[i] = time.Since(began)
		time.Sleep(time.Millisecond)
	}
	must(b, agent.Close())
	must(b, <-done)
	for _, file := range []*os.File{from, host, to} {
		must(b, file.Close())
	}
	slices.Sort(times)
	return times
}

// BenchmarkEvents reads, checks and archives b.N turns of 100 events. It compares the live heap after all of
// them with that after half.
func BenchmarkEvents(b *testing.B) {
	s, r, reply := streamtest.Session{ID: "s"}, newFolder(b).passthrough(), strings.Repeat("word ", 94)+"end."
	var halfway float64
	const turnsAtOnce = 500
	for done := 0; done < b.N; done += turnsAtOnce {
		b.StopTimer()
		if halfway == 0 && done >= b.N/2 {
			halfway = liveHeap()
		}
		var text strings.Builder
		for range min(turnsAtOnce, b.N-done) {
			text.WriteString(s.Turn(reply))
		}
		b.StartTimer()
		must(b, r.CopyOutput(io.Discard, strings.NewReader(text.String())))
	}
	must(b, r.Finish())
	b.StopTimer()
	b.ReportMetric(100*float64(b.N)/b.Elapsed().Seconds(), "events/s")
	b.ReportMetric(halfway, "heap-MB/half")
	b.ReportMetric(liveHeap(), "heap-MB/all")
	runtime.KeepAlive(r)
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}
