// Package all lists every source. Adding one is a new package, and a line here.
package all

import (
	"quoth/internal/source"
	"quoth/internal/source/claudecode"
)

// Sources returns the sources in the order in which they are asked to claim a file.
func Sources() source.Set {
	return source.Set{
		claudecode.Source{},
	}
}
