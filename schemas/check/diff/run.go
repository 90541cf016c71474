package diff

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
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

	// base is the commit of the old revision, if it is from git.
	base string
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
	r.Report.Findings = append(r.Report.Findings, accepted.apply(breaks, staleAmong(r.Changes), merged)...)
	if o.CheckVersion {
		checkVersion(oldContract, contract, r)
	}
	addRemovedLines(old, r.Changes)
	findAffectedPages(now, oldContract, contract, r)
	return r, nil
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
