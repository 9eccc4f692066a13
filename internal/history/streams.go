package history

import (
	"io"

	"quoth/internal/stream"
)

// TakePost archives Agent SDK messages that were posted. The index catches up at the next sync.
func (h *History) TakePost(post stream.Post, body io.Reader) (stream.Receipt, error) {
	return h.inbox.Take(&stream.Store{Archive: h.Archive, Excludes: h.Excludes}, post, body)
}
