//go:build !linux

package stream

import "os/exec"

// tieToThisProcess does nothing here: if this process is killed, the agent finds its pipes closed.
func tieToThisProcess(*exec.Cmd) (release func()) { return func() {} }
