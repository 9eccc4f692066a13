package web

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quoth/examples"
	"quoth/internal/history"
	"quoth/internal/source"
	"quoth/internal/source/all"
)

// site is a running server over a scratch home.
type site struct {
	*Server
	t          testing.TB
	home, host string
	stop       func()
}

// newTestServer serves a scratch home, which the given functions fill first. It returns once that is synced.
func newTestServer(t testing.TB, fill ...func(home string) error) *site {
	t.Helper()
	s := &site{t: t, home: t.TempDir(), host: "127.0.0.1:0"}
	for _, write := range fill {
		must(t, write(s.home))
	}
	h, err := history.Open(history.Options{Dir: t.TempDir(), Sources: all.Sources(), Env: source.Env{Home: s.home, OS: "linux"}})
	must(t, err)
	s.Server = &Server{History: h}
	t.Cleanup(func() {
		s.stop()
		must(t, h.Close())
	})
	s.start()
	return s
}

func newExampleServer(t testing.TB) *site { return newTestServer(t, examples.WriteHome) }

// start runs a new server on the site's history and address.
func (s *site) start() {
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "tcp", s.host)
	must(s.t, err)
	s.host = listener.Addr().String()
	server := &Server{History: s.History, Access: Access{Token: testToken}, Zone: time.UTC, Log: failOnWrite{s.t}}
	server.SetStatus(Status{Syncing: true})
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(ctx, listener); err != nil {
			s.t.Error(err)
		}
	}()
	s.Server, s.stop = server, func() { cancel(); <-done }
	eventually(s.t, "the first sync", func() bool { return !server.currentStatus().Syncing })
}

type failOnWrite struct{ t testing.TB }

func (f failOnWrite) Write(line []byte) (int, error) {
	f.t.Errorf("the server logged: %s", line)
	return len(line), nil
}

// request sends the token, and follows redirects.
func (s *site) request(method, path string, body io.Reader) (status int, answer string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.host+path, body)
	must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+testToken)
	request.Header.Set("Accept", "text/html")
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(s.t, err)
	return response.StatusCode, string(data)
}

// get fails the test unless the answer is a success.
func (s *site) get(path string) string {
	s.t.Helper()
	status, answer := s.request(http.MethodGet, path, nil)
	if status != http.StatusOK {
		s.t.Fatalf("GET %s: %d %s", path, status, answer)
	}
	return answer
}

func (s *site) getJSON(path string, into any) {
	s.t.Helper()
	must(s.t, json.Unmarshal([]byte(s.get(path)), into))
}

// appendLog adds records to a Claude Code log in a home.
func appendLog(home, session string, records ...string) error {
	folder := filepath.Join(home, ".claude", "projects", "-work")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(folder, session+".jsonl"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(strings.Join(records, "\n") + "\n")
	return err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
