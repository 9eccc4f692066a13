package stream

import (
	"os/exec"
	"runtime"
	"syscall"
)

// tieToThisProcess passes on the one signal that cannot be caught. The kernel sends it when the thread that
// started the agent ends, so that thread is kept until release.
func tieToThisProcess(agent *exec.Cmd) (release func()) {
	agent.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	runtime.LockOSThread()
	return runtime.UnlockOSThread
}
