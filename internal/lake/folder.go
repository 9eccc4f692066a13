package lake

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// folder is one archive's share of a lake: a partition of each table, and a manifest. No other archive touches it.
type folder struct {
	root, archive string

	mu sync.Mutex
	// staged are the paths whose new content is waiting beside them, and made the folders that were not there.
	staged map[string]bool
	made   []string
}

const manifests = "_manifests"

func (f *folder) partition(table string) string {
	return filepath.Join(f.root, table, "archive="+f.archive)
}

func (f *folder) pathOf(table string, p *part) string {
	return filepath.Join(f.partition(table), p.fileName())
}

func (f *folder) manifestPath() string { return filepath.Join(f.root, manifests, f.archive+".json") }

// stagingPath is a name that engines skip: Spark for its dot, and a glob for its ending.
func stagingPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".tmp")
}

// prepare makes the folders. Those that all writers share get the lake's own permissions, whatever the umask.
func (f *folder) prepare(tables []table) error {
	if err := os.MkdirAll(f.root, 0o777); err != nil { //nolint:gosec // a lake is for sharing; the umask decides
		return err
	}
	root, err := os.Stat(f.root)
	if err != nil {
		return err
	}
	shared := []string{manifests}
	for _, t := range tables {
		shared = append(shared, t.name)
	}
	for _, name := range shared {
		if err := os.Mkdir(filepath.Join(f.root, name), root.Mode().Perm()); err == nil {
			_ = os.Chmod(filepath.Join(f.root, name), root.Mode()) // a mounted bucket has no permissions
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	for _, t := range tables {
		if err := os.Mkdir(f.partition(t.name), 0o777); err == nil { //nolint:gosec // as above
			f.made = append(f.made, f.partition(t.name))
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// has reports whether a file seems to be as it was written.
func has(path string, want file) bool {
	info, err := os.Stat(path)
	return err == nil && want.SHA256 != "" && info.Size() == want.Size
}

// stage writes a file's new content beside it, unless that turns out to be what it has.
func (f *folder) stage(path string, old file, write func(io.Writer) error) (file, error) {
	out, err := os.Create(stagingPath(path))
	if err != nil {
		return file{}, err
	}
	hash := sha256.New()
	err = write(io.MultiWriter(out, hash))
	size, _ := out.Seek(0, io.SeekCurrent)
	fresh := file{size, hex.EncodeToString(hash.Sum(nil))}
	same := fresh == old && has(path, old)
	if err == nil && !same {
		err = out.Sync()
	}
	if err = errors.Join(err, out.Close()); err != nil || same {
		return fresh, errors.Join(err, os.Remove(out.Name()))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.staged[path] = true
	return fresh, nil
}

// publish puts a staged file in place, and reports whether there was one.
func (f *folder) publish(path string) (bool, error) {
	if !f.staged[path] {
		return false, nil
	}
	err := os.Rename(stagingPath(path), path)
	if err == nil {
		delete(f.staged, path)
	}
	return true, err
}

// discard removes what was staged and not published, and the new partitions that stayed empty.
func (f *folder) discard() {
	for path := range f.staged {
		_ = os.Remove(stagingPath(path))
	}
	for _, partition := range f.made {
		_ = os.Remove(partition)
	}
}

func (f *folder) writeManifest(m manifest) error {
	_, err := f.stage(f.manifestPath(), file{}, func(w io.Writer) error { return json.NewEncoder(w).Encode(m) })
	if err == nil {
		_, err = f.publish(f.manifestPath())
	}
	return err
}

// sweep removes a partition's files of parts that are no more, and those that a crash left. It counts the former.
func (f *folder) sweep(table string, parts []*part) (removed int, err error) {
	wanted := map[string]bool{}
	for _, p := range parts {
		wanted[p.fileName()] = true
		wanted[stagingPath(p.fileName())] = f.staged[f.pathOf(table, p)]
	}
	children, err := os.ReadDir(f.partition(table))
	for _, child := range children {
		name := child.Name()
		isPart := strings.HasPrefix(name, "part-") && strings.HasSuffix(name, ".parquet")
		if !wanted[name] && (isPart || strings.HasPrefix(name, ".part-") && strings.HasSuffix(name, ".tmp")) {
			if err = errors.Join(err, os.Remove(filepath.Join(f.partition(table), name))); isPart {
				removed++
			}
		}
	}
	return removed, err
}
