package source

// Skipper is a Source whose roots hold more than history.
type Skipper interface {
	// Skips reports whether a file or folder is of no interest, so that it is neither read nor reported.
	// It is asked of every path, with forward slashes, so it must be quick and know its own folders.
	Skips(path string) bool
}

// Skips reports whether some source says that a path is of no interest.
func (s Set) Skips(path string) bool {
	for _, source := range s {
		if skipper, ok := source.(Skipper); ok && skipper.Skips(path) {
			return true
		}
	}
	return false
}
