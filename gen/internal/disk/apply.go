package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/project/replace"
)

// Apply makes the changes under root. It first writes every new text to a temporary file next to its target, then
// deletes files, and then renames the temporary files, in the order given. So a full disk or a read-only folder
// changes nothing, and after an interruption each file is complete: old or new.
func Apply(root string, changes []Change) error {
	s := staging{root: root, cleaned: map[string]bool{}}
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
	cleaned map[string]bool
}

type stagedFile struct{ staged, target string }

func (s *staging) stage(change Change) error {
	switch change.Kind {
	case Delete:
		return nil
	case Blocked:
		return errors.New("charter did not generate it")
	}
	target := replace.Target(filepath.Join(s.root, change.Name))
	if err := s.prepare(filepath.Dir(target)); err != nil {
		return err
	}
	// Unlike a generated file, the user's text cannot be restored after a crash.
	staged, err := replace.Stage(target, change.Old, change.New, change.Kind == Update && !Generated(change.New))
	if err == nil {
		s.files = append(s.files, stagedFile{staged, target})
	}
	return err
}

// prepare creates the folder, or removes the temporary files that an interrupted run left in it.
func (s *staging) prepare(dir string) error {
	if s.cleaned[dir] {
		return nil
	}
	s.cleaned[dir] = true
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err := s.prepare(filepath.Dir(dir)); err != nil {
			return err
		}
		s.folders = append(s.folders, dir)
		return os.Mkdir(dir, 0o777)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), replace.TempPrefix) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// discard ignores errors: the next run removes what is left.
func (s *staging) discard() {
	for _, file := range s.files {
		_ = os.Remove(file.staged)
	}
	for _, dir := range slices.Backward(s.folders) {
		removeEmpty(dir)
	}
}
