package disk

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// stagePrefix starts the name of a file that waits to be renamed into place.
// The go command ignores such names.
const stagePrefix = ".charter-tmp-"

// Apply makes the changes under root. It writes every new text beside its
// target before it deletes any file and then renames any into place, in the
// order given. So a full disk or a read-only folder changes nothing, and an
// interruption leaves each file whole: old or new.
func Apply(root string, changes []Change) error {
	s := staging{root: root, swept: map[string]bool{}}
	for _, change := range changes {
		if err := s.stage(change); err != nil {
			s.discard()
			return fmt.Errorf("cannot write %s, so nothing was written: %w", change.Name, cause(err))
		}
	}
	for _, change := range changes {
		if change.Kind != Delete {
			continue
		}
		if err := os.Remove(filepath.Join(root, change.Name)); err != nil {
			s.discard()
			return fmt.Errorf("cannot delete %s: %w", change.Name, cause(err))
		}
		for dir := path.Dir(change.Name); dir != "." && removeEmpty(filepath.Join(root, dir)); {
			dir = path.Dir(dir)
		}
	}
	for _, file := range s.files {
		if err := os.Rename(file.staged, file.target); err != nil {
			s.discard()
			return fmt.Errorf("cannot replace %s: %w", file.target, cause(err))
		}
	}
	return nil
}

// removeEmpty removes dir if it is an empty folder, and not a link to one.
func removeEmpty(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && os.Remove(dir) == nil
}

// cause drops the name of the staged file, which means nothing to the user.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}

type staging struct {
	root    string
	files   []stagedFile
	folders []string // made by this run, parents first
	swept   map[string]bool
}

type stagedFile struct{ staged, target string }

func (s *staging) stage(change Change) error {
	switch change.Kind {
	case Delete:
		return nil
	case Blocked:
		return errors.New("charter did not generate it")
	}
	target := filepath.Join(s.root, change.Name)
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	if err := s.prepare(filepath.Dir(target)); err != nil {
		return err
	}
	// The plan may be seconds old, and an editor may have saved since.
	if now, _ := os.ReadFile(target); !bytes.Equal(now, change.Old) {
		return errors.New("it changed while charter ran")
	}
	staged := filepath.Join(filepath.Dir(target), stagePrefix+rand.Text())
	file, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	s.files = append(s.files, stagedFile{staged, target})
	err = fill(file, change, target)
	if closed := file.Close(); err == nil {
		err = closed
	}
	return err
}

func fill(file *os.File, change Change, target string) error {
	if _, err := file.Write(change.New); err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil {
		if err := file.Chmod(info.Mode().Perm()); err != nil {
			return err
		}
	}
	if change.Kind == Update && !Generated(change.New) {
		return file.Sync() // only the user's text cannot be made again
	}
	return nil
}

// prepare makes the folder, or clears it of what an interrupted run staged.
func (s *staging) prepare(dir string) error {
	if s.swept[dir] {
		return nil
	}
	s.swept[dir] = true
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err := s.prepare(filepath.Dir(dir)); err != nil {
			return err
		}
		s.folders = append(s.folders, dir)
		return os.Mkdir(dir, 0o777)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagePrefix) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// discard is best effort: the next run sweeps what it leaves.
func (s *staging) discard() {
	for _, file := range s.files {
		_ = os.Remove(file.staged)
	}
	for _, dir := range slices.Backward(s.folders) {
		removeEmpty(dir)
	}
}
