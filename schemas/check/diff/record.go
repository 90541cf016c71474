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
		r.add(added)
	}
	// Sorting by ID makes merge conflicts between branches rare.
	slices.SortStableFunc(r.Content.Breaks, func(a, b acceptedBreak) int { return strings.Compare(a.ID, b.ID) })
	return nil
}

// add replaces an entry with the same ID. One for the same cause stays for the places that the new one lacks.
func (r *record) add(added acceptedBreak) {
	var kept []acceptedBreak
	for _, b := range r.Content.Breaks {
		if b.ID == added.ID {
			b.Places = slices.DeleteFunc(b.Places, func(id string) bool {
				_, found := slices.BinarySearch(added.Places, id)
				return found
			})
		}
		if b.ID != added.ID || len(b.Places) > 0 {
			kept = append(kept, b)
		}
	}
	r.Content.Breaks = append(kept, added)
}

// prune removes the entries that pass the test, and returns them.
func (r *record) prune(test func(acceptedBreak) bool) (removed []acceptedBreak) {
	var kept []acceptedBreak
	for _, b := range r.Content.Breaks {
		if test(b) {
			removed = append(removed, b)
		} else {
			kept = append(kept, b)
		}
	}
	r.Content.Breaks = kept
	return removed
}

// staleAmong returns a test for the entries that are about none of the changes. A change that is no break in this
// run counts too, since it may be one with another --role or with --traffic.
func staleAmong(changes []Change) func(acceptedBreak) bool {
	known := map[string]bool{}
	for _, c := range changes {
		known[c.ID], known[c.otherID], known[c.Cause] = true, true, true
	}
	return func(b acceptedBreak) bool {
		return !slices.ContainsFunc(b.covers(), func(id string) bool { return known[id] })
	}
}

// isIn reports whether entries accept all that b does.
func (b acceptedBreak) isIn(entries []acceptedBreak) bool {
	return slices.ContainsFunc(entries, func(other acceptedBreak) bool {
		return other.ID == b.ID && !slices.ContainsFunc(b.Places, func(id string) bool { return !slices.Contains(other.Places, id) })
	})
}

func (r *record) write(root string) error {
	r.Content.Format = recordFormat.Version
	return r.Write(root)
}

// apply marks the breaks that the record accepts. It warns of an entry that is stale, unless
// that entry is among merged: it has done its job then.
func (r *record) apply(breaks breakIndex, isStale func(acceptedBreak) bool, merged []acceptedBreak) (findings finding.List) {
	for i, accepted := range r.Content.Breaks {
		for _, c := range breaks.matching(accepted) {
			c.Accepted = accepted.Reason
		}
		if isStale(accepted) && !accepted.isIn(merged) {
			stale := finding.Warnf(rule.AcceptedBreakStale, r.Locate("/breaks/"+strconv.Itoa(i)+"/id"), "the accepted break %s matches no change", accepted.ID)
			findings = append(findings, stale.WithFix("The next --accept, if it compares with the main branch, removes the entry. Until then, it lets the same break pass again."))
		}
	}
	return findings
}
