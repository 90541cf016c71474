package diff

import (
	"errors"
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
	"github.com/charter/charter/schemas/report/finding"
)

// Against compares a project with itself at the merge base of HEAD and a git
// revision. With configured set, the old sources are those of the old charter.yaml.
func Against(ref string, now *project.Project, configured bool, o Options) (*Result, error) {
	base, err := revision.MergeBase(now.Root, ref)
	if err != nil {
		return nil, err
	}
	contract, err := now.Contract()
	if err != nil {
		return nil, err
	}
	copied, gaps, err := export(base, contract)
	defer os.RemoveAll(copied)
	if err != nil {
		return nil, err
	}
	old, err := projectAt(base, filepath.Join(copied, base.Folder), now, contract, configured)
	if missing := checkGaps(base, gaps, old, now, contract); missing != nil {
		return nil, atRevision(missing, base.Commit)
	}
	var oldContract *model.Contract
	if err == nil {
		oldContract, err = old.Contract()
	} else if configured && isNew(base, copied, contract) {
		return &Result{Bump: None, Report: finding.Report{NotChecked: []string{fmt.Sprintf("changes: the contract is new since %.12s, the merge base with %s", base.Commit, ref)}}}, nil
	}
	if err != nil {
		return nil, atRevision(err, base.Commit)
	}
	o.base = base.Commit
	r, err := compareProjects(old, now, oldContract, contract, o)
	if err == nil {
		r.Report.Checked = append(r.Report.Checked, fmt.Sprintf("against %.12s, the merge base with %s", base.Commit, ref))
	}
	return r, err
}

// export copies what may be a source to a new folder, which the caller must remove. There, globs, links and files
// above the project work as they do today.
func export(base *revision.Revision, c *model.Contract) (copied string, gaps []revision.Gap, err error) {
	copied, err = os.MkdirTemp("", "charter-diff-")
	if err != nil {
		return "", nil, err
	}
	gaps, err = base.Export(copied, mayBeSource(c))
	if err == nil {
		err = os.MkdirAll(filepath.Join(copied, ".git"), 0o700) // it marks how far a $ref may reach
	}
	return copied, gaps, err
}

// checkGaps fails if git lacks a part of the old revision in which a source may lie. old may be nil.
func checkGaps(base *revision.Revision, gaps []revision.Gap, old, now *project.Project, c *model.Contract) error {
	patterns := slices.Clone(now.Config.Sources)
	if old != nil {
		patterns = append(patterns, old.Config.Sources...)
	}
	for _, d := range c.Documents {
		patterns = append(patterns, d.File)
	}
	for _, pattern := range patterns {
		inRepository := path.Join(base.Folder, filepath.ToSlash(pattern))
		// Wildcards do not follow links, but the folder before them may be one.
		folder, rest := doublestar.SplitPattern(inRepository)
		resolved := path.Join(base.Locate(filepath.Join(base.Top, folder)), rest)
		for _, gap := range gaps {
			// So a link counts only as that folder, or as a file that could be a source.
			if gap.IsLink && !strings.HasPrefix(inRepository+"/", gap.Path+"/") && !mayBeSource(c)(gap.Path) {
				continue
			}
			if mayReach(inRepository, gap.Path) || mayReach(resolved, gap.Path) {
				return fmt.Errorf("%s %s", gap.Path, gap.Reason)
			}
		}
	}
	for _, d := range c.Documents {
		if base.Locate(project.Absolute(now.Root, d.File)) == "" {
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

// isNew reports whether the project was added after the base revision, whose files are in the folder
// copied. That is so if the revision had none of the project's files, and no file that could be a
// source was removed since.
func isNew(base *revision.Revision, copied string, c *model.Contract) bool {
	had := func(name string) bool {
		_, err := os.Lstat(filepath.Join(copied, base.Folder, name))
		return err == nil || filepath.IsAbs(name)
	}
	return !mayHaveMoved(base, c) && !had(project.ConfigFile) &&
		!slices.ContainsFunc(c.Documents, func(d *model.Document) bool { return d.Source && had(d.File) })
}

// mayHaveMoved reports whether a file that could be a source was removed since the base revision.
// A source that looks new may then be that file.
func mayHaveMoved(base *revision.Revision, c *model.Contract) bool {
	gone, err := base.Gone()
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

// projectAt opens the project at root, in the copy of the base revision. If that has no configuration, it gets today's.
func projectAt(base *revision.Revision, root string, now *project.Project, c *model.Contract, configured bool) (*project.Project, error) {
	if _, err := os.Stat(filepath.Join(root, project.ConfigFile)); err == nil && configured {
		return project.Open(root)
	}
	for _, name := range now.Config.Sources {
		if filepath.IsAbs(name) {
			return nil, fmt.Errorf("the source %s has an absolute path, which is outside any revision", name)
		}
	}
	old := &project.Project{Root: root, Config: now.Config}
	if err := old.UseOwnOverlays(); err != nil {
		return nil, err
	}
	old.Config.Sources = withoutAdded(base, old, c)
	return old, old.Expand()
}

// withoutAdded returns old's sources, which are today's, without those that were added since the base revision.
// It returns all of them if none would be left, or if a missing one may have had another name.
func withoutAdded(base *revision.Revision, old *project.Project, c *model.Contract) []string {
	var kept []string
	for _, pattern := range old.Config.Sources {
		// A file of rows comes with the configuration, so it is new whatever else was removed.
		isRows := func(d *model.Document) bool { return d.File == path.Clean(pattern) && load.HasOnlyErrorCodes(d.Root) }
		if _, err := old.SourceFiles(pattern); err == nil {
			kept = append(kept, pattern)
		} else if !slices.ContainsFunc(c.Documents, isRows) && mayHaveMoved(base, c) {
			return old.Config.Sources
		}
	}
	if kept == nil {
		return old.Config.Sources
	}
	return kept
}

// atRevision turns a failure to load the old revision into plain text, because its files are about to be deleted.
func atRevision(err error, commit string) error {
	if failure := new(finding.Failure); errors.As(err, &failure) {
		var lines []string
		for _, f := range failure.Findings {
			lines = append(lines, f.String())
		}
		err = errors.New(strings.Join(lines, "\n"))
	}
	return fmt.Errorf("cannot read the contract at %.12s:\n%w", commit, err)
}
