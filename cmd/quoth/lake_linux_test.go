package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// BenchmarkLake writes a lake from the Claude Code logs under $QUOTH_BENCH_LOGS, beside `zstd -1` over the same files.
func BenchmarkLake(b *testing.B) {
	logs, home := os.Getenv("QUOTH_BENCH_LOGS"), b.TempDir()
	if logs == "" {
		b.Skip("set QUOTH_BENCH_LOGS to a folder of Claude Code projects")
	}
	run := func(program string, args ...string) (seconds, megabytes float64) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Stderr, cmd.Env = home, os.Stderr, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LOGS=" + logs}
		started := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(program, args, err)
		}
		return time.Since(started).Seconds(), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	}
	// The copy makes the largest log's conversation one that can grow.
	run("sh", "-c", `mkdir -p .claude/projects/p && cp "$(find "$LOGS" -maxdepth 2 -name '*.jsonl' -printf '%s %p\n' |
		sort -n | tail -1 | cut -d' ' -f2-)" .claude/projects/p && chmod u+w .claude/projects/p/*`)
	run("quoth", "sync", logs, ".claude")
	growing, _ := filepath.Glob(filepath.Join(home, ".claude", "projects", "p", "*"))
	for _, flag := range []string{"--text=false", "--text=true"} {
		b.Run(flag, func(b *testing.B) {
			var baseline, first, update, peak float64
			for b.Loop() {
				lake := b.TempDir()
				packing, _ := run("sh", "-c", `find "$LOGS" -name '*.jsonl' -print0 | xargs -0 -P "$(nproc)" -n 200 zstd -1 -q -c`)
				writing, memory := run("quoth", "lake", lake, flag)
				run("sh", "-c", `printf %s "$1" >> "$2"`, "sh", newTurn(time.Now()), growing[0])
				updating, _ := run("quoth", "lake", lake, flag)
				baseline, first, update, peak = baseline+packing, first+writing, update+updating, max(peak, memory)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(baseline/float64(b.N), "s/baseline")
			b.ReportMetric(first/baseline, "baselines/lake")
			b.ReportMetric(update/float64(b.N), "s/update")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}

func newTurn(at time.Time) string {
	return fmt.Sprintf(`{"type":"user","uuid":"q%[1]d","timestamp":%[2]q,"message":{"role":"user","content":"And again?"}}
{"type":"assistant","uuid":"a%[1]d","parentUuid":"q%[1]d","timestamp":%[2]q,"message":{"id":"m%[1]d","role":"assistant","model":"m",`+
		`"content":[{"type":"text","text":"Done."}],"usage":{"input_tokens":1,"output_tokens":1}}}`+"\n", at.UnixNano(), at.Format(time.RFC3339))
}
