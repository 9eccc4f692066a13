package ingest

// Excludes reports whether what happens in a directory is kept out of the archive. Streams are archived as
// they come, and not by a sync, so their recorder has to ask.
func (s *Syncer) Excludes(directory string) bool { return s.excludes(directory) }
