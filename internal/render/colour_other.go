//go:build !windows

package render

import "os"

func enableColour(*os.File) bool { return true }
