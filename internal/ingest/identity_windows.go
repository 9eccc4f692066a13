package ingest

import (
	"io/fs"
	"syscall"
)

// A listing on Windows has no change time or file id. The creation time tells a replaced file.
func identity(info fs.FileInfo) (changed int64, inode uint64) {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return data.CreationTime.Nanoseconds(), 0
	}
	return 0, 0
}
