package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"quoth/examples"
	"quoth/internal/source/claudecode/claudetest"
)

var (
	killsEach = flag.Int("kills", 2, "how many times each command is killed")
	killTurns = flag.Int("kill-turns", 40, "the turns in each session of the history that commands are killed over")
)

// bench runs the real program, in an empty environment, over a home and a data folder.
type bench struct {
	t          *testing.T
	home, data string
}

func newBench(t *testing.T) bench {
	return bench{t, t.TempDir(), filepath.Join(t.TempDir(), "data")}
}

func (b bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b bench) write(name string, content []byte) string {
	path := filepath.Join(b.home, name)
	b.must(os.MkdirAll(filepath.Dir(path), 0o700))
	b.must(os.WriteFile(path, content, 0o600))
	return path
}

func (b bench) writeHistory(firstNumber int) {
	generator := claudetest.NewGenerator(uint64(firstNumber))
	generator.OutputWords = 500
	for number := firstNumber; number < firstNumber+8; number += 2 {
		for _, file := range generator.History(number, *killTurns) {
			b.write(file.Path, file.Content)
		}
	}
}

func (b bench) command(stdin []byte, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.t.Context(), "quoth", args...) // TestMain has put this test's own binary on the path
	cmd.Env = []string{"HOME=" + b.home, "USERPROFILE=" + b.home, "QUOTH_DATA=" + b.data, "QUOTH_MACHINE=laptop", "GORACE=atexit_sleep_ms=0"}
	cmd.Stdin = bytes.NewReader(stdin)
	return cmd
}

func (b bench) run(args ...string) string {
	b.t.Helper()
	var stderr bytes.Buffer
	cmd := b.command(nil, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		b.t.Fatalf("quoth %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

// copy gives the same home a copy of the data folder.
func (b bench) copy() bench {
	copied := bench{b.t, b.home, filepath.Join(b.t.TempDir(), "data")}
	if _, err := os.Stat(b.data); err == nil {
		b.must(os.CopyFS(copied.data, os.DirFS(b.data)))
	}
	return copied
}

// state is what a user can see, less where it is kept: a stream that is sent again is archived again.
func (b bench) state() []string {
	var all string
	for _, query := range []string{
		"SELECT * FROM entity_unified ORDER BY 1", "SELECT * FROM api_calls ORDER BY 1, 2", "SELECT * FROM tool_calls ORDER BY 1",
	} {
		all += b.run("sql", "--json", query)
	}
	all += b.run("search", "--limit", "0", claudetest.Word(700)) + b.run("people", "list", "--json") + b.run("people", "audit")
	const randomPersonID = `p-\w{10}\b`
	return slices.Sorted(strings.Lines(regexp.MustCompile(`"position":\d+|`+randomPersonID).ReplaceAllString(all, "")))
}

// victim is a command to kill. Prepare sets the scene, and returns its arguments and input.
type victim struct {
	prepare func(b bench) (args []string, stdin []byte)
	// mayBeDone says that the command fails if it has already done its work.
	mayBeDone bool
}

var victims = map[string]victim{
	"sync": {prepare: func(b bench) ([]string, []byte) {
		b.writeHistory(1)
		return []string{"sync"}, nil
	}},
	"serve": {prepare: func(b bench) ([]string, []byte) {
		b.writeHistory(1)
		return []string{"serve", "--addr", "127.0.0.1:0"}, nil
	}},
	"stream": {prepare: func(bench) ([]string, []byte) {
		var stream []byte
		for i := range 50 * *killTurns {
			stream = fmt.Appendf(stream, `{"type":"assistant","session_id":"s1","uuid":"u%d","timestamp":"2026-03-02T09:00:00Z",`+
				`"message":{"id":"m%[1]d","content":[{"type":"text","text":"tree %[1]d"}],"usage":{"output_tokens":1}}}`+"\n", i)
		}
		return []string{"stream", "--passthrough"}, stream
	}},
	"forget": {mayBeDone: true, prepare: func(b bench) ([]string, []byte) {
		b.writeHistory(1)
		b.run("sync")
		return []string{"forget", "--yes", claudetest.NewSession(3).ID}, nil
	}},
	"merge": {prepare: func(b bench) ([]string, []byte) {
		other := newBench(b.t)
		other.writeHistory(11)
		other.run("sync")
		b.writeHistory(1)
		b.run("sync")
		return []string{"merge", other.data}, nil
	}},
	"repair": {mayBeDone: true, prepare: func(b bench) ([]string, []byte) {
		people, err := examples.WriteSlack(filepath.Join(b.home, "slack"))
		b.must(err)
		b.run("sync", filepath.Join(b.home, "slack"))
		b.run("people", "import", b.write("people.json", people))
		plan := b.run("people", "split", "alex", "--json")
		answered := regexp.MustCompile(`"answer": ?(null|"")`).ReplaceAllString(plan, `"answer":"moves"`)
		return []string{"people", "split", "--yes", "--apply", "-"}, []byte(answered)
	}},
}

func TestAKilledCommandLosesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	for name, v := range victims {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scene := newBench(t)
			args, stdin := v.prepare(scene)
			finishing := args
			if name == "serve" {
				finishing = []string{"sync"}
			}
			unbroken, started := scene.copy(), time.Now()
			if out, err := unbroken.command(stdin, finishing...).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			duration, want := time.Since(started), unbroken.state()

			random := rand.New(rand.NewPCG(uint64(len(name)), 9))
			for range *killsEach {
				b, delay := scene.copy(), time.Duration(random.Float64()*float64(duration))
				cmd := b.command(stdin, args...)
				b.must(cmd.Start())
				time.Sleep(delay)
				_, _ = cmd.Process.Kill(), cmd.Wait() // it may have finished
				b.wantSound()
				if out, err := b.command(stdin, finishing...).CombinedOutput(); err != nil && !v.mayBeDone {
					t.Fatalf("after a kill at %s: %v\n%s", delay, err, out)
				}
				if diff := cmp.Diff(want, b.state()); diff != "" {
					t.Fatalf("after a kill at %s (-unbroken +killed):\n%.3000s", delay, diff)
				}
			}
		})
	}
}

// wantSound fails if verify finds anything, even what it can mend.
func (b bench) wantSound() {
	b.t.Helper()
	var result struct{ Problems []any }
	if b.must(json.Unmarshal([]byte(b.run("verify", "--json")), &result)); len(result.Problems) > 0 {
		b.t.Fatalf("verify found %v", result.Problems)
	}
}

func TestFourSyncsRacingAServerOverGrowingLogsGiveWhatOneSyncGives(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	b := newBench(t)
	files := claudetest.NewGenerator(2).History(1, 60)
	server := b.command(nil, "serve", "--addr", "127.0.0.1:0")
	address, err := server.StdoutPipe()
	b.must(err)
	b.must(server.Start())
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()

	const rounds = 5
	for round := 1; round <= rounds; round++ {
		failures := make(chan error, 4)
		for range cap(failures) {
			go func() {
				out, err := b.command(nil, "sync").CombinedOutput()
				if err != nil {
					err = fmt.Errorf("%w: %s", err, out)
				}
				failures <- err
			}()
		}
		for _, file := range files {
			b.grow(file.Path, file.Content[len(file.Content)*(round-1)/rounds:len(file.Content)*round/rounds])
		}
		for range cap(failures) {
			b.must(<-failures)
		}
	}
	if line, _ := bufio.NewReader(address).ReadString('\n'); !strings.Contains(line, "http://") {
		t.Errorf("the server printed %q", line)
	}
	b.run("sync")
	b.wantSound()
	alone := bench{t, b.home, t.TempDir()}
	if diff := cmp.Diff(alone.state(), b.state()); diff != "" {
		t.Errorf("(-alone +raced):\n%.3000s", diff)
	}
}

func (b bench) grow(name string, more []byte) {
	path := filepath.Join(b.home, name)
	b.must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	b.must(err)
	_, err = file.Write(more)
	b.must(err)
	b.must(file.Close())
}
