package service

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"quoth/internal/config"
	"quoth/internal/source"
)

// Program is the path by which a scheduler should start this program. A link on PATH is preferred to what it
// points at, since package managers move that with every upgrade.
func Program() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(filepath.ToSlash(path), "/go-build") {
		return "", errors.New("this quoth was started by `go run` and will be deleted; build or install it first")
	}
	self, err := os.Stat(path)
	if link, missing := exec.LookPath("quoth"); err == nil && missing == nil {
		if info, err := os.Stat(link); err == nil && os.SameFile(info, self) {
			return filepath.Abs(link)
		}
	}
	return path, err
}

// Variables lists, as NAME=VALUE, those that are set and that a sync consults to find its logs and settings.
func Variables(env source.Env, sources source.Set) ([]string, error) {
	consulted, getenv := map[string]bool{}, env.Getenv
	env.Getenv = func(name string) string {
		value := getenv(name)
		if value != "" {
			consulted[name+"="+value] = true
		}
		return value
	}
	for _, s := range sources {
		s.Roots(env)
	}
	settings, err := config.Load(env)
	if given := "QUOTH_CONFIG=" + settings.Path; err == nil && consulted[given] {
		delete(consulted, given)
		settings.Path, err = filepath.Abs(settings.Path)
		consulted["QUOTH_CONFIG="+settings.Path] = true
	}
	return slices.Sorted(maps.Keys(consulted)), err
}
