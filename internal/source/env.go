package source

import (
	"os"
	"path/filepath"
	"runtime"
)

// Env is the machine on which history is looked for.
type Env struct {
	Home   string
	OS     string
	Getenv func(string) string
}

// ProcessEnv is the environment of this process.
func ProcessEnv() Env {
	home, _ := os.UserHomeDir()
	return Env{Home: home, OS: runtime.GOOS, Getenv: os.Getenv}
}

// InHome joins a path to the home folder. It is empty when there is no home folder.
func (e Env) InHome(elements ...string) string {
	if e.Home == "" {
		return ""
	}
	return filepath.Join(e.Home, filepath.Join(elements...))
}

// Folder is the folder that a variable names, else a path in the home folder.
func (e Env) Folder(variable string, inHome ...string) string {
	if folder := e.Getenv(variable); folder != "" {
		return folder
	}
	return e.InHome(inHome...)
}
