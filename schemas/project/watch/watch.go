// Package watch repeats a step whenever the files of a contract change.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long files must rest before the step runs: one save in an
// editor is several events.
const settle = 75 * time.Millisecond

// Set is what a step depends on.
type Set struct {
	// Files were read, or would have been if they existed.
	Files []string
	// Trees are folders in which a new JSON or YAML file counts, at any depth.
	Trees []string
}

// Run calls step at once, and again after each change to anything that it has
// ever returned, until ctx ends. A step that fails halfway may thus return
// little without going deaf. A JSON or YAML file beside a watched one counts
// too, since it may be the target of a reference that was dangling.
func Run(ctx context.Context, step func() Set) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watch files: %w", err)
	}
	defer notifier.Close()
	w := watcher{notifier: notifier, files: map[string]bool{}}
	for {
		started := time.Now()
		missed, err := w.add(step(), started)
		if err != nil {
			return err
		}
		if !missed {
			err = w.wait(ctx)
		}
		if err != nil || ctx.Err() != nil {
			return err
		}
	}
}

type watcher struct {
	notifier *fsnotify.Watcher
	files    map[string]bool
}

// add watches folders, not files, because editors save by renaming. It reports
// whether a file changed after the step started and before it was watched.
func (w *watcher) add(set Set, started time.Time) (missed bool, err error) {
	var folders, fresh []string
	for _, file := range set.Files {
		file, err = filepath.Abs(file)
		if err != nil {
			return false, err
		}
		if !w.files[file] {
			fresh = append(fresh, file)
		}
		w.files[file] = true
		if target, err := filepath.EvalSymlinks(file); err == nil {
			w.files[target] = true
		}
	}
	for file := range w.files {
		folders = append(folders, filepath.Dir(file))
	}
	for _, tree := range set.Trees {
		tree, err = filepath.Abs(tree)
		if err != nil {
			return false, err
		}
		folders = append(folders, subfolders(tree)...)
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		if err := w.addNearest(folder); err != nil {
			return false, fmt.Errorf("watch %s: %w", folder, err)
		}
	}
	return slices.ContainsFunc(fresh, func(file string) bool {
		info, err := os.Stat(file)
		return err == nil && info.ModTime().After(started) && info.ModTime().Before(time.Now())
	}), nil
}

// addNearest watches folder or, while it is missing, the closest one above it.
func (w *watcher) addNearest(folder string) error {
	err := w.notifier.Add(folder)
	if parent := filepath.Dir(folder); errors.Is(err, fs.ErrNotExist) && parent != folder {
		return w.addNearest(parent)
	}
	return err
}

func subfolders(tree string) []string {
	folders := []string{tree}
	entries, _ := os.ReadDir(tree) // the step reports what cannot be read
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && name != "node_modules" {
			folders = append(folders, subfolders(filepath.Join(tree, name))...)
		}
	}
	return folders
}

// wait returns once a change has settled, or ctx has ended.
func (w *watcher) wait(ctx context.Context) error {
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-settled:
			return nil
		case event := <-w.notifier.Events:
			if w.concerns(event) {
				settled = time.After(settle)
			}
		case err := <-w.notifier.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return fmt.Errorf("watch files: %w", err)
			}
			settled = time.After(settle)
		}
	}
}

func (w *watcher) concerns(event fsnotify.Event) bool {
	if event.Op == fsnotify.Chmod {
		return false
	}
	if w.files[event.Name] {
		return true
	}
	switch strings.ToLower(filepath.Ext(event.Name)) {
	case ".json", ".yaml", ".yml":
		return true
	}
	info, err := os.Stat(event.Name)
	return err == nil && info.IsDir() && event.Has(fsnotify.Create)
}
