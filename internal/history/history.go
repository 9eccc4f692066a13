// Package history opens a data folder, and holds the queries that the terminal, the web and MCP share.
package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"quoth/internal/archive"
	"quoth/internal/config"
	"quoth/internal/index"
	"quoth/internal/ingest"
	"quoth/internal/source"
	"quoth/internal/stream"
	"quoth/internal/usage"
)

// History is an open data folder. It is safe for concurrent use.
type History struct {
	// Syncer gives the Archive, Index and Sources as well as Sync.
	*ingest.Syncer
	Dir    string
	Config config.Config
	Prices *usage.Prices

	temporary bool
	inbox     stream.Inbox
}

// Options say what to open.
type Options struct {
	// Dir is the data folder. Empty asks for a temporary one, which Close deletes.
	Dir     string
	Sources source.Set
	// Env is where the config file and the agents' folders are looked for. The zero value has neither.
	Env source.Env
}

// Open opens a data folder, making it if need be. It does not sync.
func Open(options Options) (*History, error) {
	if options.Env.Getenv == nil {
		options.Env.Getenv = func(string) string { return "" }
	}
	h := &History{Dir: options.Dir, Syncer: &ingest.Syncer{Env: options.Env, Sources: options.Sources}}
	if err := h.open(); err != nil {
		_ = h.Close()
		return nil, err
	}
	return h, nil
}

func (h *History) open() (err error) {
	if h.Config, err = config.Load(h.Env); err != nil {
		return err
	}
	if h.Prices, err = usage.LoadPrices(h.Config.PricesPath()); err != nil {
		return err
	}
	if err := h.makeDir(); err != nil {
		return fmt.Errorf("make the data folder: %w; choose another with --data", err)
	}
	if h.Archive, err = archive.Open(filepath.Join(h.Dir, archive.FileName), h.Config.Machine); err != nil {
		return err
	}
	if h.Index, err = index.Open(filepath.Join(h.Dir, index.FileName), h.Archive.ID); err != nil {
		return err
	}
	h.Pricer, h.Exclude, h.LockPath = h.Prices, h.Config.Exclude, filepath.Join(h.Dir, "sync.lock")
	for _, s := range h.Sources {
		h.Roots = append(h.Roots, s.Roots(h.Env)...)
	}
	h.Roots = slices.DeleteFunc(append(h.Roots, h.Config.Folders...), func(root string) bool { return root == "" })
	return nil
}

func (h *History) makeDir() (err error) {
	if h.Dir == "" {
		h.Dir, err = os.MkdirTemp("", "quoth-")
		h.temporary = err == nil
		return err
	}
	if h.Dir, err = filepath.Abs(h.Dir); err != nil {
		return err
	}
	return os.MkdirAll(h.Dir, 0o700)
}

// Close closes the stores.
func (h *History) Close() error {
	var err error
	if h.Index != nil {
		err = h.Index.Close()
	}
	if h.Archive != nil {
		err = errors.Join(err, h.Archive.Close())
	}
	if h.temporary {
		err = errors.Join(err, os.RemoveAll(h.Dir))
	}
	return err
}

// Resume is the command line that continues a conversation in its agent, to be run in its Directory, or nil.
func (h *History) Resume(c index.Conversation) []string {
	return h.Sources.Resume(c.Origin, c.Session)
}
