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
}

// readRecord returns an empty record if there is no file.
func readRecord(p *project.Project) (*record, error) {
	file, err := recordFormat.Read(p)
	return &record{file}, err
}

// accept adds the breaks with these IDs, or replaces their reason.
func (r *record) accept(changes []Change, ids []string, reason string) error {
	if strings.TrimSpace(reason) == "" {
		return errors.New("accepting a break needs a reason: give --reason")
	}
	for _, id := range ids {
		i := slices.IndexFunc(changes, func(c Change) bool { return c.Breaking && c.ID == id })
		if i < 0 {
			return fmt.Errorf("no break has the ID %q: run without --accept to list them", id)
		}
		r.Content.Breaks = slices.DeleteFunc(r.Content.Breaks, func(b acceptedBreak) bool { return b.ID == id })
		r.Content.Breaks = append(r.Content.Breaks, acceptedBreak{id, changes[i].Message, reason})
	}
	// Sorting by ID makes merge conflicts between branches rare.
	slices.SortStableFunc(r.Content.Breaks, func(a, b acceptedBreak) int { return strings.Compare(a.ID, b.ID) })
	return nil
}

func (r *record) write(root string) error {
	r.Content.Format = recordFormat.Version
	return r.Write(root)
}

// apply marks the breaks that the record accepts, and warns of entries that match none.
func (r *record) apply(result *Result) {
	breaks := map[string][]*Change{}
	for i := range result.Changes {
		if c := &result.Changes[i]; c.Breaking {
			breaks[c.ID] = append(breaks[c.ID], c)
		}
	}
	for i, entry := range r.Content.Breaks {
		for _, c := range breaks[entry.ID] {
			c.Accepted = entry.Reason
		}
		if breaks[entry.ID] == nil {
			stale := finding.Warnf(rule.AcceptedBreakStale, r.Locate("/breaks/"+strconv.Itoa(i)+"/id"), "the accepted break %s matches no change", entry.ID)
			result.Report.Findings = append(result.Report.Findings, stale.WithFix("Delete the entry, or it will let the same break pass again."))
		}
	}
}
