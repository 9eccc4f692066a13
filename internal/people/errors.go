package people

import (
	"errors"
	"fmt"
)

// Errors that a caller may want to tell apart, with errors.Is.
var (
	// ErrRefused says that the request was at fault, and nothing was changed.
	ErrRefused = errors.New("refused")
	// ErrNotFound says that no such person or quote exists.
	ErrNotFound = errors.New("not found")
	// ErrStale says that something changed between looking and writing, and nothing was written.
	ErrStale = errors.New("people or quotes changed in the meantime; nothing was written")
)

type fault struct {
	kind error
	text string
}

func (f fault) Error() string { return f.text }
func (f fault) Unwrap() error { return f.kind }

func refuse(format string, args ...any) error { return fault{ErrRefused, fmt.Sprintf(format, args...)} }

func missing(format string, args ...any) error {
	return fault{ErrNotFound, fmt.Sprintf(format, args...)}
}

// ErrStalePlan is ErrStale for a plan.
var ErrStalePlan error = fault{ErrStale, "the plan is stale: its people, quotes or evidence have changed since it was made. Nothing was written; make a new plan"}
