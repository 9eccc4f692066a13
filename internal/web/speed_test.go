package web

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"quoth/internal/render/cards"
)

// workingDay is a conversation of prompts, commands, edits and replies. It returns each reply's id.
func workingDay(session string, entries int) (l *logBook, replies []string) {
	l = newLog(session)
	code := strings.Repeat("\tif err := save(ctx, \"row\", 42); err != nil { // keep it\n", 12)
	for turn := 0; l.count < entries; turn++ {
		l.user(fmt.Sprintf("Please look into problem %d.", turn))
		for range 3 {
			l.result(l.call("Bash", object{"command": "go test ./..."}), strings.Repeat("ok  \texample/store\t0.1s\n", 30), false)
			l.result(l.call("Edit", object{"file_path": "/work/a.go", "old_string": code, "new_string": code + "\treturn nil\n"}), "Done.", false)
			replies = append(replies, l.assistant("That is **fixed** now:\n\n```go\n"+code+"```\n"))
		}
	}
	return l, replies
}

// BenchmarkConversation times a conversation of 100,000 entries beside one of 1,000, in a real browser.
func BenchmarkConversation(b *testing.B) {
	for _, size := range []int{1000, 100000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			l, replies := workingDay("day", size)
			s := newTestServer(b, l.write)
			random := rand.New(rand.NewPCG(1, 2))
			anywhere := func(view string) string {
				return address(cards.Permalink(replies[random.IntN(len(replies))]), url.Values{"view": {view}})
			}
			for _, view := range []string{"chat", "verbose"} {
				b.Run("serve-"+view, func(b *testing.B) {
					for b.Loop() {
						s.get(anywhere(view))
					}
				})
				b.Run("open-"+view, func(b *testing.B) { benchmarkOpening(b, s, func() string { return anywhere(view) }) })
			}
			b.Run("scroll", func(b *testing.B) { benchmarkScrolling(b, s, l) })
			b.Run("append", func(b *testing.B) { benchmarkAppending(b, s, l) })
		})
	}
}

func (s *site) within(b *testing.B) *site {
	inner := *s
	inner.t = b
	return &inner
}

// benchmarkOpening reports the browser's own time from the start of navigation until the entry is in place and painted.
func benchmarkOpening(b *testing.B, s *site, anywhere func() string) {
	tab := s.within(b).browse("/")
	var times []float64
	for b.Loop() {
		tab.open(anywhere())
		tab.until(`onScreen($(".target")) && $(".turns") && performance.getEntriesByName("first-contentful-paint").length`)
		times = append(times, tab.eval(`Math.max(performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd,
			performance.getEntriesByName("first-contentful-paint")[0].startTime)`).(float64))
	}
	reportSpread(b, "ms", times)
}

// benchmarkScrolling reports the gaps between frames, at 60 pixels a frame.
func benchmarkScrolling(b *testing.B, s *site, l *logBook) {
	tab := s.within(b).browse(l.path() + "?view=verbose")
	var gaps []float64
	for b.Loop() {
		for _, gap := range tab.eval(`(async () => {
			const frame = () => new Promise(requestAnimationFrame), gaps = [];
			for (let last = await frame(); gaps.length < 60; ) {
				scrollBy(0, 60);
				const now = await frame();
				gaps.push(now - last);
				last = now;
			}
			return gaps;
		})()`).([]any) {
			gaps = append(gaps, gap.(float64))
		}
	}
	reportSpread(b, "ms/frame", gaps)
}

// benchmarkAppending reports the time from a write to the frame that shows it.
func benchmarkAppending(b *testing.B, s *site, l *logBook) {
	tab := s.within(b).browse(l.path() + "?view=verbose&near=end")
	var times []float64
	for b.Loop() {
		tab.eval(`void (window.shown = new Promise((done) => new MutationObserver(() => requestAnimationFrame(() => done(Date.now())))
			.observe($(".entries"), { childList: true })))`)
		l.assistant("One more thing.")
		written := time.Now().UnixMilli()
		must(b, l.write(s.home))
		times = append(times, tab.eval("shown").(float64)-float64(written))
		time.Sleep(300 * time.Millisecond) // as between an agent's lines
	}
	reportSpread(b, "ms", times)
}

func reportSpread(b *testing.B, unit string, samples []float64) {
	slices.Sort(samples)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(samples[len(samples)/2], "median-"+unit)
	b.ReportMetric(samples[len(samples)*95/100], "p95-"+unit)
}

// BenchmarkIdle reports what a server with nothing to do uses, ten seconds to an iteration.
func BenchmarkIdle(b *testing.B) {
	corpus := os.Getenv(corpusVariable)
	if corpus == "" || runtime.GOOS != "linux" {
		b.Skip("needs Linux, and " + corpusVariable + " set to a folder laid out like .claude")
	}
	s := newTestServer(b, func(home string) error { return os.Symlink(corpus, filepath.Join(home, ".claude")) })
	s.get("/")
	time.Sleep(restBeforeTidying + 5*time.Second)
	before, _ := ownUse(b)
	for b.Loop() {
		time.Sleep(10 * time.Second)
	}
	after, resident := ownUse(b)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(after-before)/b.Elapsed().Seconds(), "%core")
	b.ReportMetric(resident/1e6, "MB")
}

// ownUse is this process's CPU time and resident memory.
func ownUse(b *testing.B) (seconds, bytes float64) {
	stat, err := os.ReadFile("/proc/self/stat")
	must(b, err)
	field := func(number int) float64 {
		value, err := strconv.ParseFloat(strings.Fields(string(stat))[number-1], 64)
		must(b, err)
		return value
	}
	const userTicks, systemTicks, residentPages, ticksPerSecond = 14, 15, 24, 100
	return (field(userTicks) + field(systemTicks)) / ticksPerSecond, field(residentPages) * float64(os.Getpagesize())
}
