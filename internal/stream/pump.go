package stream

import (
	"errors"
	"io"
)

// ForwardError says that whoever a stream was passed on to stopped taking it.
type ForwardError struct{ Err error }

func (e *ForwardError) Error() string { return "pass the stream on: " + e.Err.Error() }
func (e *ForwardError) Unwrap() error { return e.Err }

// CopyOutput records what an agent writes, and passes it on as it comes, until it ends.
func (r *Recorder) CopyOutput(to io.Writer, from io.Reader) error {
	return r.pump(to, from, (*router).output)
}

// CopyInput does the same with what an agent is sent.
func (r *Recorder) CopyInput(to io.Writer, from io.Reader) error {
	return r.pump(to, from, (*router).input)
}

func (r *Recorder) pump(to io.Writer, from io.Reader, route func(*router, []byte)) error {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if n > 0 {
			// Copied before it is passed on, so that no answer can be recorded ahead of its question.
			r.take(route, buffer[:n])
			if _, err := to.Write(buffer[:n]); err != nil {
				return &ForwardError{err}
			}
			r.show()
			r.keepPace()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
