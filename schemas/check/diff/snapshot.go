package diff

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/revision"
)

// snapshot is a copy of the files of a commit that may be sources. There, globs, links and files above the
// project work as they do today.
type snapshot struct {
	*revision.Revision
	copied string
	gaps   []revision.Gap
	wanted func(name string) bool
	// parent is nil until [snapshot.previous] makes it.
	parent *snapshot
}

// newSnapshot copies the wanted files to a new folder. The caller must remove the result, even after an error.
func newSnapshot(r *revision.Revision, wanted func(name string) bool) (s *snapshot, err error) {
	s = &snapshot{Revision: r, wanted: wanted}
	s.copied, err = os.MkdirTemp("", "charter-diff-")
	if err != nil {
		return nil, err
	}
	s.gaps, err = r.Export(s.copied, wanted)
	if err == nil {
		err = os.MkdirAll(filepath.Join(s.copied, ".git"), 0o700) // it marks how far a $ref may reach
	}
	return s, err
}

// previous returns the snapshot of the commit's first parent.
func (s *snapshot) previous() (*snapshot, error) {
	if s.parent != nil {
		return s.parent, nil
	}
	r, err := s.Parent()
	if err == nil {
		s.parent, err = newSnapshot(r, s.wanted)
	}
	return s.parent, err
}

// remove deletes the copy, and those of earlier commits. s may be nil.
func (s *snapshot) remove() {
	for ; s != nil; s = s.parent {
		_ = os.RemoveAll(s.copied) // it is in the temporary folder
	}
}

// root returns the copy of a folder that is relative to that of the run.
func (s *snapshot) root(folder string) string { return filepath.Join(s.copied, s.Folder, folder) }

// has reports whether the commit has a file, whose name is relative to a folder.
func (s *snapshot) has(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(s.root(folder), name))
	return err == nil
}

// checkGaps fails if git lacks a part of the old revision in which a source may lie. old may be nil.
func (s *snapshot) checkGaps(old *project.Project, now *projectRevision) error {
	patterns := slices.Clone(now.project.Config.Sources)
	if old != nil {
		patterns = append(patterns, old.Config.Sources...)
	}
	for _, d := range now.contract.Documents {
		patterns = append(patterns, d.File)
	}
	for _, pattern := range patterns {
		inRepository := path.Join(s.Folder, now.folder, filepath.ToSlash(pattern))
		// Wildcards do not follow links, but the folder before them may be one.
		folder, rest := doublestar.SplitPattern(inRepository)
		resolved := path.Join(s.Locate(filepath.Join(s.Top, folder)), rest)
		for _, gap := range s.gaps {
			// So a link counts only as that folder, or as a file that could be a source.
			if gap.IsLink && !strings.HasPrefix(inRepository+"/", gap.Path+"/") && !mayBeSource(now.contract)(gap.Path) {
				continue
			}
			if mayReach(inRepository, gap.Path) || mayReach(resolved, gap.Path) {
				return fmt.Errorf("%s %s", gap.Path, gap.Reason)
			}
		}
	}
	for _, d := range now.contract.Documents {
		if s.Locate(project.Absolute(now.project.Root, d.File)) == "" {
			return fmt.Errorf("%s is outside the repository, so git has no earlier revision of it", d.File)
		}
	}
	return nil
}

// mayReach reports whether a source, which may be a folder or a glob, may match name or something under it.
func mayReach(pattern, name string) bool {
	wanted := strings.Split(pattern, "/")
	for i, segment := range strings.Split(name, "/") {
		if i == len(wanted) || wanted[i] == "**" || pattern == "." || strings.Count(wanted[i], "{") != strings.Count(wanted[i], "}") {
			// Wildcards skip hidden files and node_modules.
			rest := "/" + strings.Join(strings.Split(name, "/")[i:], "/")
			return !strings.Contains(rest, "/.") && !strings.Contains(rest+"/", "/node_modules/")
		}
		if segment != wanted[i] && !doublestar.MatchUnvalidated(wanted[i], segment) {
			return false
		}
	}
	return true
}

// lacks reports whether a project was added after the commit. That is so if the commit has none of the
// project's files, and no file that could be a source was removed since.
func (s *snapshot) lacks(now *projectRevision) bool {
	had := func(d *model.Document) bool { return d.Source && (filepath.IsAbs(d.File) || s.has(now.folder, d.File)) }
	return !s.has(now.folder, project.ConfigFile) && !slices.ContainsFunc(now.contract.Documents, had) && !s.mayHaveMoved(now.contract)
}

// stores reports whether git keeps the content of a project's files. If not, its commits only seem to be broken.
func (s *snapshot) stores(now *projectRevision) bool {
	var names []string
	for _, d := range now.contract.Documents {
		names = append(names, path.Join(now.folder, d.File))
	}
	return s.Stores(names)
}

// mayHaveMoved reports whether a file that could be a source was removed since the commit.
// A source that looks new may then be that file.
func (s *snapshot) mayHaveMoved(c *model.Contract) bool {
	gone, err := s.Gone()
	return err != nil || slices.ContainsFunc(gone, mayBeSource(c))
}

// mayBeSource picks the files with the usual extensions, or with one that the contract uses.
func mayBeSource(c *model.Contract) func(name string) bool {
	extensions := map[string]bool{".json": true, ".yaml": true, ".yml": true}
	for _, d := range c.Documents {
		extensions[strings.ToLower(path.Ext(d.File))] = true
	}
	return func(name string) bool { return extensions[strings.ToLower(path.Ext(name))] }
}

// open opens the project as it was. If it had no configuration, or its sources are selected, it gets today's.
// The project may be returned with an error.
func (s *snapshot) open(now *projectRevision) (*project.Project, error) {
	if s.configures(now) {
		return project.Open(s.root(now.folder))
	}
	if now.isRemoved() {
		return nil, fmt.Errorf("%s has no %s", now.folder, project.ConfigFile)
	}
	for _, name := range now.project.Config.Sources {
		if filepath.IsAbs(name) {
			return nil, fmt.Errorf("the source %s has an absolute path, which is outside any revision", name)
		}
	}
	old := &project.Project{Root: s.root(now.folder), Config: now.project.Config}
	if err := old.UseOwnOverlays(); err != nil {
		return nil, err
	}
	old.Config.Sources = s.withoutAdded(old, now.contract)
	return old, old.Expand()
}

// configures reports whether the commit's own charter.yaml names the sources of a project.
func (s *snapshot) configures(now *projectRevision) bool {
	return !now.selected && s.has(now.folder, project.ConfigFile)
}

// withoutAdded returns old's sources, which are today's, without those that were added since the commit.
// It returns all of them if none would be left, or if a missing one may have had another name.
func (s *snapshot) withoutAdded(old *project.Project, c *model.Contract) []string {
	var kept []string
	for _, pattern := range old.Config.Sources {
		// A file of rows comes with the configuration, so it is new whatever else was removed.
		isRows := func(d *model.Document) bool { return d.File == path.Clean(pattern) && load.HasOnlyErrorCodes(d.Root) }
		if _, err := old.SourceFiles(pattern); err == nil {
			kept = append(kept, pattern)
		} else if !slices.ContainsFunc(c.Documents, isRows) && s.mayHaveMoved(c) {
			return old.Config.Sources
		}
	}
	if kept == nil {
		return old.Config.Sources
	}
	return kept
}
