package source

// Skipper is a Source whose roots hold more than history.
type Skipper interface {
	// Skips reports whether a file or folder under one of its roots is of no interest, so that it is neither
	// read nor reported. Both paths have forward slashes.
	Skips(root, relative string) bool
}
