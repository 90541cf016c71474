package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/revision"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// projectRevision is a project as it is, or as it was.
type projectRevision struct {
	// folder is relative to the folder of the run.
	folder   string
	project  *project.Project
	contract *model.Contract
	// selected is set if the sources come from the command line.
	selected bool
}

// isRemoved reports whether this stands for a project that no longer exists.
func (now *projectRevision) isRemoved() bool { return now.project.Config.Sources == nil }

// revisionPair is the two revisions of a project. old is nil for one that is new.
type revisionPair struct {
	old, now *projectRevision
	// skipped says why old is not from the merge base, or is empty.
	skipped string
}

// Against compares a project with itself at the merge base of HEAD and a git
// revision. With configured set, the old sources are those of the old charter.yaml.
func Against(ref string, p *project.Project, configured bool, o Options) (*Result, error) {
	base, err := revision.MergeBase(p.Root, ref)
	if err != nil {
		return nil, err
	}
	now := &projectRevision{folder: ".", project: p, selected: !configured}
	now.contract, err = p.Contract()
	if err != nil {
		return nil, err
	}
	s, err := newSnapshot(base, mayBeSource(now.contract))
	defer s.remove()
	if err != nil {
		return nil, err
	}
	against := fmt.Sprintf("%.12s, the merge base with %s", base.Commit, ref)
	pair, err := s.pair(now)
	switch {
	case err != nil:
		return nil, atRevision(err, base.Commit)
	case pair.old == nil:
		return notCompared("the contract is new since " + against), nil
	}
	o.base = base.Commit
	r, err := pair.compare(o)
	if err == nil {
		r.Report.Checked = append(r.Report.Checked, "against "+against)
	}
	return r, err
}

// compare needs both revisions.
func (pair revisionPair) compare(o Options) (*Result, error) {
	r, err := compareProjects(pair.old.project, pair.now.project, pair.old.contract, pair.now.contract, o)
	if err == nil && pair.skipped != "" {
		r.Report.NotChecked = append(r.Report.NotChecked, "changes: "+pair.skipped)
	}
	return r, err
}

// notCompared is the result for a project that has no old revision.
func notCompared(reason string) *Result {
	return &Result{Bump: None, Report: finding.Report{NotChecked: []string{"changes: " + reason}}}
}

// load returns a project as it was at the commit, or nil if it was added later.
func (s *snapshot) load(now *projectRevision) (*projectRevision, error) {
	p, err := s.open(now)
	if missing := s.checkGaps(p, now); missing != nil {
		return nil, missing
	}
	if err != nil && !now.selected && s.lacks(now) {
		return nil, nil
	}
	old := &projectRevision{folder: now.folder, project: p}
	if err == nil {
		old.contract, err = p.Contract()
	}
	if failure, ok := errors.AsType[*finding.Failure](err); ok {
		failure.Findings = failure.Findings.Rebased(failure.Root, s.root("."))
	}
	return old, err
}

// maxSkipped limits the search for a revision that loads, since each commit has to be copied.
const maxSkipped = 50

// pair loads the old revision of a project. If no server can have run that revision, callers still depend on the
// last one that loads, so that takes its place. The change that repairs a contract can then pass.
func (s *snapshot) pair(now *projectRevision) (revisionPair, error) {
	old, cause := s.load(now)
	if !s.wasUnusable(now, cause) || !s.stores(now) {
		return revisionPair{old: old, now: now}, cause
	}
	earlier, err := s, cause
	for n := 0; n < maxSkipped && earlier.wasUnusable(now, err); n++ {
		earlier, err = earlier.previous()
		if err != nil {
			break
		}
		old, err = earlier.load(now)
	}
	if err != nil || old == nil {
		return revisionPair{}, fmt.Errorf("%s\nNo earlier revision that loads was found. In a shallow clone, fetch more history. "+
			"Or repair a copy of the old contract, and run charter diff OLD NEW", plainText(cause))
	}
	first, _, _ := strings.Cut(plainText(cause), "\n")
	skipped := fmt.Sprintf("the contract at %.12s does not load, so the comparison is with %.12s, the last revision that does (%s)", s.Commit, earlier.Commit, first)
	return revisionPair{old, now, skipped}, nil
}

// wasUnusable reports whether the error of loading a project shows that nothing was served from the commit.
// No tool reads a file that does not parse. But a contract that only charter refuses may have been in use before charter was.
func (s *snapshot) wasUnusable(now *projectRevision, err error) bool {
	failure, ok := errors.AsType[*finding.Failure](err)
	return ok && (s.configures(now) || slices.ContainsFunc(failure.Findings, func(f finding.Finding) bool { return f.Rule == rule.Syntax }))
}

// plainText returns the text of a failure to load an old revision. Its findings cannot be shown with their
// lines, because the files are about to be deleted.
func plainText(err error) string {
	failure, ok := errors.AsType[*finding.Failure](err)
	if !ok {
		return err.Error()
	}
	var lines []string
	for _, f := range failure.Findings {
		lines = append(lines, f.String())
	}
	return strings.Join(lines, "\n")
}

func atRevision(err error, commit string) error {
	return fmt.Errorf("cannot read the contract at %.12s:\n%s", commit, plainText(err))
}
