package diff

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/revision"
	"github.com/charter/charter/schemas/report/finding"
)

// projectRevision is a project as it is, or as it was.
type projectRevision struct {
	// folder is relative to the folder of the run.
	folder   string
	project  *project.Project
	contract *model.Contract
}

// revisionPair is the two revisions of a project. old is nil for one that is new, and now for one that was removed.
type revisionPair struct{ old, now *projectRevision }

// AgainstAll is [Against] for the projects in or under the absolute folder dir, and for those that were there then.
// All that a removed project offered counts as removed, unless it has only moved.
func AgainstAll(ref, dir string, projects []*project.Project, o Options) (*Results, error) {
	base, err := revision.MergeBase(dir, ref)
	if err != nil {
		return nil, err
	}
	var current []*projectRevision
	var files model.Contract
	for _, p := range projects {
		c, err := p.Contract()
		if err != nil {
			return nil, err
		}
		current, files.Documents = append(current, &projectRevision{finding.Rebase(".", p.Root, dir), p, c}), append(files.Documents, c.Documents...)
	}
	copied, gaps, err := export(base, &files)
	defer os.RemoveAll(copied)
	if err != nil {
		return nil, err
	}
	pairs, err := pairRevisions(base, gaps, filepath.Join(copied, base.Folder), current)
	if err != nil {
		return nil, atRevision(err, base.Commit)
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf("%w, nor was there at %.12s", project.ErrNoProjects, base.Commit)
	}
	results := &Results{dir: dir, against: fmt.Sprintf("against %.12s, the merge base with %s", base.Commit, ref)}
	ids := o.Accept
	o.Accept, o.base = nil, base.Commit
	for _, pair := range pairs {
		r, err := pair.compare(dir, o)
		if err != nil {
			return nil, err
		}
		results.Projects = append(results.Projects, r)
	}
	return results, results.accept(pairs, ids, o)
}

// pairRevisions finds each project in the copy of the old revision, whose folder oldDir is that of the run.
func pairRevisions(base *revision.Revision, gaps []revision.Gap, oldDir string, current []*projectRevision) (pairs []revisionPair, err error) {
	roots, err := project.Folders(oldDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var removed []*projectRevision
	for _, root := range roots {
		folder := finding.Rebase(".", root, oldDir)
		if slices.ContainsFunc(current, func(now *projectRevision) bool { return now.folder == folder }) {
			continue
		}
		p, err := project.Open(root)
		old, err := oldRevision(folder, p, err, oldDir)
		if err != nil {
			return nil, err
		}
		removed = append(removed, old)
	}
	for _, now := range current {
		root, at := filepath.Join(oldDir, now.folder), *base
		at.Folder = path.Join(base.Folder, now.folder)
		p, err := projectAt(base, root, now.project, now.contract, true)
		if err := checkGaps(&at, gaps, p, now.project, now.contract); err != nil {
			return nil, fmt.Errorf("%s: %w", now.folder, err)
		}
		pair := revisionPair{now: now}
		wasProject := slices.Contains(roots, root)
		// A folder that had a source of its own is not new, even if it had no configuration.
		hadSource := p != nil && slices.ContainsFunc(p.Sources, filepath.IsLocal)
		if i := slices.IndexFunc(removed, now.continues); i >= 0 && !wasProject && !hadSource {
			pair.old = removed[i]
			removed = slices.Delete(removed, i, i+1)
		} else if err == nil || wasProject || hadSource {
			pair.old, err = oldRevision(now.folder, p, err, oldDir)
			if err != nil {
				return nil, err
			}
		}
		pairs = append(pairs, pair)
	}
	for _, old := range removed {
		pairs = append(pairs, revisionPair{old: old})
	}
	return pairs, nil
}

// oldRevision loads a project of the old revision, unless opening it gave the error err.
func oldRevision(folder string, p *project.Project, err error, oldDir string) (*projectRevision, error) {
	var c *model.Contract
	if err == nil {
		c, err = p.Contract()
	}
	if failure, ok := errors.AsType[*finding.Failure](err); ok {
		failure.Findings = failure.Findings.Rebased(failure.Root, oldDir)
	}
	return &projectRevision{folder, p, c}, err
}

// continues reports whether a project in a new folder is the removed one old: it has the same title and sources.
func (now *projectRevision) continues(old *projectRevision) bool {
	return old.contract.Title == now.contract.Title &&
		slices.ContainsFunc(old.project.Sources, func(name string) bool { return slices.Contains(now.project.Sources, name) })
}

func (pair revisionPair) compare(dir string, o Options) (ProjectResult, error) {
	old, now, note := pair.old, pair.now, ""
	switch {
	case old == nil:
		return ProjectResult{now.project.Root, &Result{Bump: None, Report: finding.Report{NotChecked: []string{"changes: the project is new"}}}}, nil
	case now == nil:
		now = &projectRevision{old.folder, &project.Project{Root: filepath.Join(dir, old.folder)}, &model.Contract{Title: old.contract.Title}}
		note, o.CheckVersion = "the project was removed", false
	case old.folder != now.folder:
		note = "the project was in " + old.folder
	}
	r, err := compareProjects(old.project, now.project, old.contract, now.contract, o)
	if _, located := errors.AsType[*finding.Failure](err); err != nil && !located {
		err = fmt.Errorf("%s: %w", now.folder, err)
	}
	if err != nil {
		return ProjectResult{}, err
	}
	for i, c := range r.Changes {
		if c.Removed {
			r.Changes[i].Pos.File = finding.Rebase(c.Pos.File, filepath.Join(dir, old.folder), now.project.Root)
		}
	}
	if note != "" {
		r.Report.Checked = append(r.Report.Checked, note)
	}
	return ProjectResult{now.project.Root, r}, nil
}

// accept records each ID in every project that has such a break, and compares those again.
func (all *Results) accept(pairs []revisionPair, ids []string, o Options) (err error) {
	accepted := make([][]string, len(pairs))
	for _, id := range ids {
		found := false
		for i, r := range all.Projects {
			if slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Breaking && (c.ID == id || c.Cause == id) }) {
				accepted[i], found = append(accepted[i], id), true
			}
		}
		if !found {
			return fmt.Errorf("no break has the ID %q: run without --accept to list them", id)
		}
	}
	for i, pair := range pairs {
		o.Accept = accepted[i]
		if o.Accept != nil && err == nil {
			all.Projects[i], err = pair.compare(all.dir, o)
		}
	}
	return err
}
