package web

import "sync"

// Status is how far the server is with reading the logs.
type Status struct {
	Syncing     bool
	Done, Total int64  // bytes
	Problem     string // why the history is not being kept current
}

type syncStatus struct {
	mutex sync.Mutex
	now   Status
}

// SetStatus shows the state of the sync on every page.
func (s *Server) SetStatus(status Status) {
	s.status.mutex.Lock()
	before := s.status.now
	s.status.now = status
	s.status.mutex.Unlock()
	if status != before {
		s.hub.tell(statusChanged)
	}
}

func (s *Server) currentStatus() Status {
	s.status.mutex.Lock()
	defer s.status.mutex.Unlock()
	return s.status.now
}

// Changed tells open pages that conversations have new entries. With none named, any may have.
func (s *Server) Changed(conversations ...string) { s.hub.tell(entriesChanged, conversations...) }

func (s *Server) statusList() (*list, error) {
	return s.single("status", sharedOnly, "status", s.currentStatus())
}
