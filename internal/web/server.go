// Package web is the web app and its JSON API.
//
// A part of the app is one file that calls addFeature, and a template in templates/ for each of its pages.
// A page's template defines "content", and templates/_*.html are shared by all. Every static/*.css is served.
package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"quoth/internal/history"
)

// Server serves one history.
type Server struct {
	History *history.History
	Access  Access
	Zone    *time.Location
	// Log receives errors that are the server's own fault.
	Log io.Writer

	templates templateSets
	hub       hub
	rows      rowHints
	tidier    tidier
	tally     lastTally
	previews  previews
	status    syncStatus
}

// handler answers a request, or returns an error for fail to show.
type handler func(s *Server, w http.ResponseWriter, r *http.Request) error

// feature is a part of the app. Its routes are all behind the guard.
type feature struct {
	routes map[string]handler // by http.ServeMux pattern
	nav    navLink            // optional
	topics map[string]topic   // what its pages can watch; see live.go
}

type navLink struct {
	Name, Path string
	Order      int
}

var features []feature

// addFeature is called as `var _ = addFeature(...)`.
func addFeature(f feature) struct{} {
	features = append(features, f)
	return struct{}{}
}

func navLinks() []navLink {
	var links []navLink
	for _, f := range features {
		if f.nav.Name != "" {
			links = append(links, f.nav)
		}
	}
	slices.SortFunc(links, func(a, b navLink) int { return cmp.Compare(a.Order, b.Order) })
	return links
}

// Handler is the whole app.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	for _, f := range features {
		for pattern, handle := range f.routes {
			mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
				defer s.tidySoon()
				if err := handle(s, w, r); err != nil {
					s.fail(w, r, err)
				}
			})
		}
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.fail(w, r, noRoute(mux, w, r)) })
	return s.guard(mux)
}

func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
			w.Header().Set("Allow", method)
			return refuse(http.StatusMethodNotAllowed, "%s takes %s, not %s.", r.URL.Path, method, r.Method)
		}
	}
	return notFound("There is nothing at %s.", r.URL.Path)
}

// Serve answers requests and keeps the history current, until the context ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	server := &http.Server{
		Handler:           s.Handler(),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	s.SetStatus(Status{Syncing: true})
	group.Go(func() error { return s.keepCurrent(ctx) })
	group.Go(func() error { return server.Serve(listener) })
	<-ctx.Done()

	// Handlers must be done with the history before it is closed, but a stalled client is not waited for.
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if server.Shutdown(patience) != nil {
		_ = server.Close()
	}
	s.hub.waitUntilEmpty(patience)
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
