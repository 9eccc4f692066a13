//go:build unix

package stream

import (
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

func catchSignals(to chan<- os.Signal) {
	notifyUnlessIgnored(to, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT,
		syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGWINCH, syscall.SIGCONT)
	// Caught and not ignored, which the agent would inherit. A write to a closed pipe then just fails.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}

// isForAgent leaves out what a terminal sends to the agent as well.
func isForAgent(s os.Signal, atKeyboard bool) bool {
	return !atKeyboard || s != syscall.SIGINT && s != syscall.SIGQUIT && s != syscall.SIGWINCH
}

// SignalOf is the signal that ended a process, or nil.
func SignalOf(state *os.ProcessState) os.Signal {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal()
	}
	return nil
}

// DieBy ends this process by a signal, so that its parent sees what it would have seen of the agent. Where that
// fails it returns the status that a shell would give.
func DieBy(s os.Signal) (status int) {
	number, _ := s.(syscall.Signal)
	switch number {
	case syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP:
		signal.Reset(number)
		_ = syscall.Kill(os.Getpid(), number)
		time.Sleep(time.Second)
	default:
		// Go's runtime would ignore the others, or print a stack. A shell in its place does neither.
		_ = syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -" + strconv.Itoa(int(number)) + " $$"}, nil) //nolint:gosec // a number
	}
	return 128 + int(number)
}
