// Package watch repeats a step whenever the files of a contract change.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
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

// pollInterval is how often the watcher checks where its paths lead. A watched folder
// gets no event when a parent is renamed, or when a link to it gets another target.
const pollInterval = 250 * time.Millisecond

// Set is what a step depends on.
type Set struct {
	// Files were read, or would have been if they existed.
	Files []string
	// Trees are folders in which a new JSON or YAML file counts, at any depth.
	Trees []string
	// Folders are those in which a Go file counts.
	Folders []string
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
	w := watcher{files: map[string]bool{}, trees: map[string]bool{}, folders: map[string]bool{}}
	defer w.close()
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

// watcher watches folders, not files, because editors save by renaming.
type watcher struct {
	// files, trees and folders are the absolute paths that read has returned so far.
	files, trees, folders map[string]bool

	notifier *fsnotify.Watcher
	// watches is how many folders notifier should have. It drops one that is removed or renamed.
	watches int
	// targets holds what the path of each folder and linked file led to when notifier was made, or nil for nothing.
	targets map[string]fs.FileInfo
}

// add makes sure that set is watched. It reports whether it had to start a new watch.
func (w *watcher) add(set Set) (added bool, err error) {
	if err := errors.Join(addAbsolute(w.files, set.Files), addAbsolute(w.trees, set.Trees), addAbsolute(w.folders, set.Folders)); err != nil {
		return false, err
	}
	targets := map[string]fs.FileInfo{}
	for _, path := range w.paths() {
		targets[path] = stat(path)
	}
	if w.notifier != nil && !w.lostWatch() && maps.EqualFunc(targets, w.targets, sameFile) {
		return false, nil
	}
	return true, w.restart(targets)
}

func addAbsolute(set map[string]bool, names []string) error {
	for _, name := range names {
		name, err := filepath.Abs(name)
		if err != nil {
			return err
		}
		set[name] = true
	}
	return nil
}

// paths lists the folders to watch, and the files that are links.
func (w *watcher) paths() []string {
	paths := slices.Collect(maps.Keys(w.folders))
	for file := range w.files {
		paths = append(paths, filepath.Dir(file))
		if info, err := os.Lstat(file); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			paths = append(paths, file)
		}
	}
	for tree := range w.trees {
		paths = append(paths, subfolders(tree)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// restart replaces the notifier, because its watches stay with the old folders and not with their paths.
func (w *watcher) restart(targets map[string]fs.FileInfo) (err error) {
	w.close()
	w.notifier, err = fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watch files: %w", err)
	}
	w.targets = targets
	for path, info := range targets {
		folder, err := filepath.EvalSymlinks(path)
		if err != nil || info == nil {
			targets[path] = nil // polling finds it when it appears
			continue
		}
		if !info.IsDir() {
			folder = filepath.Dir(folder)
		}
		err = w.notifier.Add(folder)
		if errors.Is(err, fs.ErrNotExist) {
			targets[path] = nil
		} else if err != nil {
			return fmt.Errorf("watch %s: %w", folder, err)
		}
	}
	w.watches = len(w.notifier.WatchList())
	return nil
}

func (w *watcher) close() {
	if w.notifier != nil {
		_ = w.notifier.Close() // it has nothing to flush
	}
}

func (w *watcher) lostWatch() bool { return len(w.notifier.WatchList()) < w.watches }

// replaced reports whether a path now leads somewhere else.
func (w *watcher) replaced() bool {
	for path, info := range w.targets {
		if !sameFile(info, stat(path)) {
			return true
		}
	}
	return w.lostWatch()
}

// stat follows links, and returns nil if path leads nowhere.
func stat(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	os.SameFile(info, info) // on Windows, the first comparison is what reads the file's identity
	return info
}

func sameFile(a, b fs.FileInfo) bool { return a == nil && b == nil || os.SameFile(a, b) }

func subfolders(tree string) []string {
	folders := []string{tree}
	entries, _ := os.ReadDir(tree) // read reports what cannot be read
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
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-quiet:
			return nil
		case <-poll.C:
			if quiet == nil && w.replaced() {
				quiet = time.After(debounce)
			}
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
	switch strings.ToLower(filepath.Ext(event.Name)) {
	case ".json", ".yaml", ".yml":
		return true
	case ".go":
		folder := stat(filepath.Dir(event.Name))
		for name := range w.folders {
			if os.SameFile(w.targets[name], folder) {
				return true
			}
		}
	}
	info := stat(event.Name)
	if info != nil && info.IsDir() {
		return event.Has(fsnotify.Create)
	}
	// Events name a file by its real folder, which may differ from the path that was read.
	for file := range w.files {
		if filepath.Base(file) == filepath.Base(event.Name) {
			return true
		}
	}
	for _, linked := range w.targets {
		if os.SameFile(linked, info) {
			return true
		}
	}
	return false
}
