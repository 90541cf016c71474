package diff

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/stored"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// RecordFile is the record of accepted breaks, in the project's root.
const RecordFile = "accepted-breaks.json"

var recordFormat = stored.Format[recordContent]{Path: RecordFile, Schema: "breaks", VersionKey: "format", Version: 1, Invalid: rule.BreaksInvalid}

type record struct{ *stored.File[recordContent] }

type recordContent struct {
	Format int             `json:"format"`
	Breaks []acceptedBreak `json:"breaks"`
}

type acceptedBreak struct {
	ID     string `json:"id"`
	Change string `json:"change,omitempty"`
	Reason string `json:"reason"`
	// Places are the IDs of the changes, if ID is their cause.
	Places []string `json:"places,omitempty"`
}

// readRecord returns an empty record if there is no file.
func readRecord(p *project.Project) (*record, error) {
	file, err := recordFormat.Read(p)
	return &record{file}, err
}

// covers returns the IDs of the changes that the entry accepts. One without places may also name a cause.
func (b acceptedBreak) covers() []string {
	if b.Places != nil {
		return b.Places
	}
	return []string{b.ID}
}

// breakIndex finds the breaks by their IDs and by their causes.
type breakIndex map[string]entry

func indexBreaks(changes []Change) breakIndex {
	index := breakIndex{}
	for i := range changes {
		if c := &changes[i]; c.Breaking {
			index[c.ID], index[c.Cause] = append(index[c.ID], c), append(index[c.Cause], c)
		}
	}
	return index
}

func (index breakIndex) matching(b acceptedBreak) (changes entry) {
	for _, id := range b.covers() {
		changes = append(changes, index[id]...)
	}
	return changes
}

// accept adds the breaks with these IDs or causes, or replaces their reason. The entry for a cause lists
// its places, so that it does not accept the same edit somewhere else later.
func (r *record) accept(breaks breakIndex, ids []string, reason string) error {
	if strings.TrimSpace(reason) == "" {
		return errors.New("accepting a break needs a reason: give --reason")
	}
	for _, id := range ids {
		changes := breaks[id]
		if changes == nil {
			return fmt.Errorf("no break has the ID %q: run without --accept to list them", id)
		}
		added := acceptedBreak{ID: id, Change: changes[0].Message, Reason: reason}
		if id == changes[0].Cause {
			added.Places = slices.Sorted(slices.Values(changes.distinct(func(c *Change) []string { return []string{c.ID} })))
		}
		r.Content.Breaks = append(slices.DeleteFunc(r.Content.Breaks, func(b acceptedBreak) bool { return b.ID == id }), added)
	}
	// Sorting by ID makes merge conflicts between branches rare.
	slices.SortStableFunc(r.Content.Breaks, func(a, b acceptedBreak) int { return strings.Compare(a.ID, b.ID) })
	return nil
}

// prune removes the entries that match no break, and returns how many there were.
func (r *record) prune(breaks breakIndex) int {
	count := len(r.Content.Breaks)
	r.Content.Breaks = slices.DeleteFunc(r.Content.Breaks, func(b acceptedBreak) bool { return breaks.matching(b) == nil })
	return count - len(r.Content.Breaks)
}

func (r *record) write(root string) error {
	r.Content.Format = recordFormat.Version
	return r.Write(root)
}

// apply marks the breaks that the record accepts. It warns of an entry that matches none, unless
// that entry is among merged: it has done its job then.
func (r *record) apply(breaks breakIndex, merged []acceptedBreak) (findings finding.List) {
	for i, accepted := range r.Content.Breaks {
		changes := breaks.matching(accepted)
		for _, c := range changes {
			c.Accepted = accepted.Reason
		}
		if changes == nil && !slices.ContainsFunc(merged, func(b acceptedBreak) bool { return b.ID == accepted.ID }) {
			stale := finding.Warnf(rule.AcceptedBreakStale, r.Locate("/breaks/"+strconv.Itoa(i)+"/id"), "the accepted break %s matches no change", accepted.ID)
			findings = append(findings, stale.WithFix("The next --accept removes the entry. Until then, it lets the same break pass again."))
		}
	}
	return findings
}
