package diff

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/revision"
	"github.com/charter/charter/schemas/report/finding"
)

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
		current, files.Documents = append(current, &projectRevision{folder: finding.Rebase(".", p.Root, dir), project: p, contract: c}), append(files.Documents, c.Documents...)
	}
	s, err := newSnapshot(base, mayBeSource(&files))
	defer s.remove()
	if err != nil {
		return nil, err
	}
	pairs, err := s.pairAll(dir, current)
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
		r, err := pair.compareIn(dir, o)
		if err != nil {
			return nil, err
		}
		results.Projects = append(results.Projects, r)
	}
	return results, results.accept(pairs, ids, o)
}

// pairAll finds the old revision of each current project, and of each one that was removed from the absolute folder dir.
func (s *snapshot) pairAll(dir string, current []*projectRevision) (pairs []revisionPair, err error) {
	roots, err := project.Folders(s.root("."))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var removed []revisionPair
	for _, root := range roots {
		folder := finding.Rebase(".", root, s.root("."))
		if slices.ContainsFunc(current, func(now *projectRevision) bool { return now.folder == folder }) {
			continue
		}
		pair, err := s.pair(&projectRevision{folder: folder, project: &project.Project{Root: filepath.Join(dir, folder)}, contract: new(model.Contract)})
		if err != nil {
			return nil, err
		}
		pair.now.contract.Title, removed = pair.old.contract.Title, append(removed, pair)
	}
	for _, now := range current {
		p, err := s.open(now)
		if err := s.checkGaps(p, now); err != nil {
			return nil, fmt.Errorf("%s: %w", now.folder, err)
		}
		// A folder that had a source of its own is not new, even if it had no configuration.
		existed := slices.Contains(roots, s.root(now.folder)) || p != nil && slices.ContainsFunc(p.Sources, filepath.IsLocal)
		var pair revisionPair
		if i := slices.IndexFunc(removed, now.continues); i >= 0 && !existed {
			pair = removed[i]
			removed = slices.Delete(removed, i, i+1)
		} else if err == nil || existed {
			pair, err = s.pair(now)
			if err != nil {
				return nil, err
			}
		}
		pair.now = now
		pairs = append(pairs, pair)
	}
	return append(pairs, removed...), nil
}

// continues reports whether a project in a new folder is a removed one: it has the same title and sources.
func (now *projectRevision) continues(removed revisionPair) bool {
	old := removed.old
	return old.contract.Title == now.contract.Title &&
		slices.ContainsFunc(old.project.Sources, func(name string) bool { return slices.Contains(now.project.Sources, name) })
}

// compareIn compares one of the projects in or under the absolute folder dir.
func (pair revisionPair) compareIn(dir string, o Options) (ProjectResult, error) {
	old, now, note := pair.old, pair.now, ""
	switch {
	case old == nil:
		return ProjectResult{now.project.Root, notCompared("the project is new")}, nil
	case now.isRemoved():
		note, o.CheckVersion = "the project was removed", false
	case old.folder != now.folder:
		note = "the project was in " + old.folder
	}
	r, err := pair.compare(o)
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
			all.Projects[i], err = pair.compareIn(all.dir, o)
		}
	}
	return err
}
