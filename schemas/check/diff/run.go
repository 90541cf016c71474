package diff

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

// Options add steps to a comparison.
type Options struct {
	// CheckVersion fails the run if info.version was not raised by the suggested bump.
	CheckVersion bool
	// Accept lists the IDs or causes of breaks to add to the record, with Reason.
	Accept []string
	Reason string
	// Role is request, response or both. It replaces the configured roles of standalone schemas, unless it is empty.
	Role string
	// Traffic is the path of a HAR file to replay, or empty.
	Traffic string
}

// Between compares two projects' contracts. The record of accepted breaks and
// the docs are those of now, and positions are relative to its root.
func Between(old, now *project.Project, o Options) (*Result, error) {
	project.ShareOverlays(old, now)
	var oldContract *model.Contract
	var oldErr error
	var loading sync.WaitGroup
	loading.Go(func() { oldContract, oldErr = old.Contract() })
	contract, err := now.Contract()
	loading.Wait()
	if err != nil {
		return nil, err
	}
	if oldErr != nil {
		return nil, oldErr
	}
	r, err := compareProjects(old, now, oldContract, contract, o)
	if err != nil {
		return nil, err
	}
	for i, c := range r.Changes {
		if c.Removed {
			r.Changes[i].Pos.File = now.Relative(filepath.Join(old.Root, c.Pos.File))
		}
	}
	return r, nil
}

func compareProjects(old, now *project.Project, oldContract, contract *model.Contract, o Options) (*Result, error) {
	accepted, err := readRecord(now)
	if err != nil {
		return nil, err
	}
	roles, err := standaloneRoles(now, contract, o.Role)
	if err != nil {
		return nil, err
	}
	c := compare(oldContract, contract, roles)
	if o.Traffic != "" {
		if err := c.replayFile(o.Traffic); err != nil {
			return nil, err
		}
	}
	r := c.finish()
	breaks := indexBreaks(r.Changes)
	if len(o.Accept) > 0 {
		accepted, err = acceptBreaks(now, accepted, breaks, o, r)
		if err != nil {
			return nil, err
		}
	}
	var merged []acceptedBreak
	// A record that the old revision cannot read only means more warnings.
	if earlier, err := readRecord(old); err == nil && old.Root != now.Root {
		merged = earlier.Content.Breaks
	}
	r.Report.Findings = append(r.Report.Findings, accepted.apply(breaks, merged)...)
	if o.CheckVersion {
		checkVersion(oldContract, contract, r)
	}
	addRemovedLines(old, r.Changes)
	findAffectedPages(now, oldContract, contract, r)
	return r, nil
}

// acceptBreaks adds to the record, and returns it as it is stored then.
func acceptBreaks(p *project.Project, accepted *record, breaks breakIndex, o Options, r *Result) (*record, error) {
	if err := accepted.accept(breaks, o.Accept, o.Reason); err != nil {
		return nil, err
	}
	if comparesAll(p, o) {
		if pruned := accepted.prune(breaks); pruned > 0 {
			r.Report.Checked = append(r.Report.Checked, fmt.Sprintf("%s: removed %s that matched no change", RecordFile, finding.Count(pruned, "accepted break")))
		}
	}
	if err := accepted.write(p.Root); err != nil {
		return nil, err
	}
	return readRecord(p)
}

// comparesAll reports whether a run sees every break that its project's record may be about. It does not
// if the command line has left out one of the project's sources or configured roles.
func comparesAll(p *project.Project, o Options) bool {
	whole, err := project.Open(p.Root)
	if err != nil {
		return true // there is no project, so the command line says what the record is about
	}
	return (o.Role == "" || o.Role == "both" || whole.Config.Diff.Roles == nil) &&
		!slices.ContainsFunc(whole.Sources, func(name string) bool { return !slices.Contains(p.Sources, name) })
}

// addRemovedLines stores the source line of each thing that only the old revision has.
func addRemovedLines(old *project.Project, changes []Change) {
	files := map[string][]string{}
	for i, c := range changes {
		if !c.Removed {
			continue
		}
		if files[c.Pos.File] == nil {
			text, _ := old.ReadText(c.Pos.File) // the change can be reported without its line
			files[c.Pos.File] = slices.Collect(strings.Lines(string(text)))
		}
		if lines := files[c.Pos.File]; c.Pos.Line > 0 && c.Pos.Line <= len(lines) {
			changes[i].line = lines[c.Pos.Line-1]
		}
	}
}
