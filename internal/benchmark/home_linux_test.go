package benchmark

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"quoth/internal/source/claudecode/claudetest"
)

var (
	megabytes = flag.Int("megabytes", 1000, "the size of the generated logs")
	givenLogs = flag.String("logs", "", "a folder of Claude Code projects to use instead")
)

// home is a scratch home folder, with quoth built in it.
type home struct {
	dir, quoth, projects, data string
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func newHome(b *testing.B) *home {
	if _, err := exec.LookPath("zstd"); err != nil {
		b.Skip("the baseline needs zstd on PATH")
	}
	dir := b.TempDir()
	h := &home{dir, filepath.Join(dir, "quoth"), filepath.Join(dir, ".claude", "projects"), filepath.Join(dir, "data")}
	build := exec.Command("go", "build", "-trimpath", "-o", h.quoth, "quoth/cmd/quoth")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	must(b, build.Run())
	must(b, os.MkdirAll(h.projects, 0o700))
	return h
}

func newFullHome(b *testing.B) *home {
	h := newHome(b)
	if *givenLogs != "" {
		must(b, os.Remove(h.projects))
		must(b, os.CopyFS(h.projects, os.DirFS(*givenLogs)))
		return h
	}
	generator := newGenerator()
	for number, size := 1, 0; size < *megabytes*1e6; number += 2 {
		for _, file := range generator.History(number, 20) {
			h.append(b, file.Path, file.Content)
			size += len(file.Content)
		}
	}
	return h
}

func newGenerator() *claudetest.Generator {
	generator := claudetest.NewGenerator(1)
	generator.OutputWords = 900
	return generator
}

func (h *home) append(b *testing.B, name string, content []byte) {
	path := filepath.Join(h.dir, name)
	must(b, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(b, err)
	_, err = file.Write(content)
	must(b, err)
	must(b, file.Close())
}

// run runs a program with none of this environment but PATH. Its peak is never below this process's own.
func (h *home) run(b *testing.B, program string, args ...string) (seconds, peakMegabytes float64) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = h.dir, []string{"HOME=" + h.dir, "QUOTH_DATA=" + h.data, "PATH=" + os.Getenv("PATH")}
	started := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatal(program, args, err)
	}
	return time.Since(started).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

func (h *home) baseline(b *testing.B) (seconds float64) {
	seconds, _ = h.run(b, "sh", "-c", `find .claude -name '*.jsonl' -print0 | xargs -0 -P "$(nproc)" -n 200 zstd -1 -q -c`)
	return seconds
}

// measure reports a command's median time and its peak memory. Before each run it calls prepare, which returns the baseline.
func (h *home) measure(b *testing.B, prepare func(*testing.B) float64, program string, args ...string) {
	var times, ratios []float64
	var peak float64
	for b.Loop() {
		baseline := prepare(b)
		seconds, memory := h.run(b, program, args...)
		times, ratios, peak = append(times, seconds), append(ratios, seconds/baseline), max(peak, memory)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "s")
	b.ReportMetric(median(ratios), "x-baseline")
	b.ReportMetric(peak, "peak-MB")
}

func (h *home) measureFirstSync(b *testing.B) {
	h.measure(b, func(b *testing.B) float64 {
		must(b, os.RemoveAll(h.data))
		return h.baseline(b)
	}, h.quoth, "sync")
	b.ReportMetric(sizeOf(b, h.data)/sizeOf(b, h.projects), "disk/logs")
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func sizeOf(b *testing.B, folder string) (bytes float64) {
	must(b, filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			bytes += float64(info.Size())
		}
		return err
	}))
	return bytes
}
