package stream

import (
	"os"
	"syscall"
)

// A console sends its interrupts to the agent as well, so they only need not to end this process first.
func catchSignals(to chan<- os.Signal) { notifyUnlessIgnored(to, os.Interrupt, syscall.SIGTERM) }

func isForAgent(os.Signal, bool) bool { return false }

// SignalOf is nil: no signal ends a process here.
func SignalOf(*os.ProcessState) os.Signal { return nil }

// DieBy returns the status that a shell would give a process that a signal ended.
func DieBy(s os.Signal) (status int) {
	number, _ := s.(syscall.Signal)
	return 128 + int(number)
}
