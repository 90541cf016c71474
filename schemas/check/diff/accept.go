package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/revision"
)

// acceptBreaks adds to the record, and returns it as it is stored then.
func acceptBreaks(p *project.Project, accepted *record, breaks breakIndex, o Options, r *Result) (*record, error) {
	if err := accepted.accept(breaks, o.Accept, o.Reason); err != nil {
		return nil, err
	}
	isStale, isSettled := staleAmong(r.Changes), settledFor(p, o)
	for _, b := range accepted.prune(func(b acceptedBreak) bool { return isStale(b) && isSettled(b) }) {
		r.Report.Checked = append(r.Report.Checked, fmt.Sprintf("%s: removed %s, which matched no change; its reason was %q", RecordFile, b.ID, b.Reason))
	}
	if err := accepted.write(p.Root); err != nil {
		return nil, err
	}
	return readRecord(p)
}

// settledFor returns a test for the entries that no other run needs if this one does not. A run against a recent
// commit does not see a branch's earlier breaks, which still need their entries until the branch is merged.
func settledFor(p *project.Project, o Options) func(acceptedBreak) bool {
	all := func(settled bool) func(acceptedBreak) bool { return func(acceptedBreak) bool { return settled } }
	if !comparesAll(p) {
		return all(false)
	}
	start, err := revision.BranchPoint(p.Root)
	if err != nil {
		return all(errors.Is(err, revision.ErrNoRepository))
	}
	if o.base != "" && start.Includes(o.base) {
		return all(true)
	}
	var merged recordContent
	text, err := start.ReadFile(RecordFile)
	if err != nil || json.Unmarshal(text, &merged) != nil {
		return all(false)
	}
	return func(b acceptedBreak) bool { return b.isIn(merged.Breaks) }
}

// comparesAll reports whether a run has all the sources of its project, which the command line may have left out.
func comparesAll(p *project.Project) bool {
	whole, err := project.Open(p.Root)
	if err != nil {
		return true // there is no project, so the command line says what the record is about
	}
	return !slices.ContainsFunc(whole.Sources, func(name string) bool { return !slices.Contains(p.Sources, name) })
}
