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

// debounce is how long files must stay unchanged before they are read: one save
// in an editor is several events.
const debounce = 75 * time.Millisecond

// Set is what a step depends on.
type Set struct {
	// Files were read, or would have been if they existed.
	Files []string
	// Trees are folders in which a new JSON or YAML file counts, at any depth.
	Trees []string
}

// Run calls read and then use: at once, and again after each change to anything
// that read has ever returned, until ctx ends. So a read that fails halfway may
// return only part of its files. A JSON or YAML file next to a watched one counts
// too, since it may be the missing target of a reference.
//
// If read returns a file that was not watched yet, it is called again before use,
// because the file may have changed in between. Modification times cannot show
// that: their clock is coarse, and a rename keeps them.
func Run(ctx context.Context, read func() Set, use func()) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watch files: %w", err)
	}
	defer notifier.Close()
	w := watcher{notifier: notifier, files: map[string]bool{}}
	for ctx.Err() == nil {
		added, err := w.add(read())
		if err == nil && !added {
			use()
			err = w.wait(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type watcher struct {
	notifier *fsnotify.Watcher
	files    map[string]bool
}

// add watches folders, not files, because editors save by renaming. It reports whether a folder is newly watched.
func (w *watcher) add(set Set) (added bool, err error) {
	before := len(w.notifier.WatchList())
	var folders []string
	for _, file := range set.Files {
		file, err = filepath.Abs(file)
		if err != nil {
			return false, err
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
	return len(w.notifier.WatchList()) > before, nil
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

// wait returns once the files have changed and then stayed unchanged for a moment, or ctx has ended.
func (w *watcher) wait(ctx context.Context) error {
	var quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-quiet:
			return nil
		case event := <-w.notifier.Events:
			if w.isRelevant(event) {
				quiet = time.After(debounce)
			}
		case err := <-w.notifier.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return fmt.Errorf("watch files: %w", err)
			}
			quiet = time.After(debounce)
		}
	}
}

func (w *watcher) isRelevant(event fsnotify.Event) bool {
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
