package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// RecordFile is the record of accepted breaks, in the project's root.
const RecordFile = "accepted-breaks.json"

const recordFormat = 1

type record struct {
	Format int             `json:"format"`
	Breaks []acceptedBreak `json:"breaks"`
	node   *source.Node
}

type acceptedBreak struct {
	ID     string `json:"id"`
	Change string `json:"change,omitempty"`
	Reason string `json:"reason"`
}

// readRecord returns an empty record where there is no file.
func readRecord(p *project.Project) (*record, error) {
	r := &record{Format: recordFormat}
	data, err := p.ReadFile(RecordFile)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return nil, err
	}
	r.node, err = source.Parse(RecordFile, data)
	if err != nil {
		return nil, p.Failure(finding.FromParse(err))
	}
	if stated := r.node.Get("format"); stated.Is(source.Number) && stated.Text != strconv.Itoa(recordFormat) {
		problem := finding.Errorf(rule.BreaksInvalid, stated.Pos, "the record has format %s, and this charter reads format %d", stated.Text, recordFormat)
		return nil, p.Failure(finding.List{problem.WithFix("Use the charter that wrote it.")})
	}
	if err := p.Failure(builtin.Check("breaks", r.node, rule.BreaksInvalid)); err != nil {
		return nil, err
	}
	return r, json.Unmarshal(r.node.JSON(), r)
}

// accept adds the breaks with these IDs, or renews their reason.
func (r *record) accept(changes []Change, ids []string, reason string) error {
	if strings.TrimSpace(reason) == "" {
		return errors.New("accepting a break needs a reason: give --reason")
	}
	for _, id := range ids {
		i := slices.IndexFunc(changes, func(c Change) bool { return c.Breaking && c.ID == id })
		if i < 0 {
			return fmt.Errorf("no break has the ID %q: run without --accept to list them", id)
		}
		r.Breaks = slices.DeleteFunc(r.Breaks, func(b acceptedBreak) bool { return b.ID == id })
		r.Breaks = append(r.Breaks, acceptedBreak{id, changes[i].Message, reason})
	}
	// In the order of IDs, the entries of two branches seldom meet.
	slices.SortStableFunc(r.Breaks, func(a, b acceptedBreak) int { return strings.Compare(a.ID, b.ID) })
	return nil
}

// write replaces the file in one step, so that a failure leaves the old one whole.
func (r *record) write(root string) error {
	text, err := source.Indented(r)
	if err != nil {
		return err
	}
	name := filepath.Join(root, RecordFile)
	draft := fmt.Sprintf("%s.%d.tmp", name, os.Getpid())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, text, 0o666); err != nil {
		return err
	}
	return os.Rename(draft, name)
}

// apply marks the breaks that the record accepts, and warns of entries that match none.
func (r *record) apply(result *Result) {
	breaks := map[string][]*Change{}
	for i := range result.Changes {
		if c := &result.Changes[i]; c.Breaking {
			breaks[c.ID] = append(breaks[c.ID], c)
		}
	}
	for i, entry := range r.Breaks {
		for _, c := range breaks[entry.ID] {
			c.Accepted = entry.Reason
		}
		if breaks[entry.ID] == nil {
			stale := finding.Warnf(rule.AcceptedBreakStale, r.node.Locate("/breaks/"+strconv.Itoa(i)+"/id"), "the accepted break %s matches no change", entry.ID)
			result.Report.Findings = append(result.Report.Findings, stale.WithFix("Delete the entry, or it will let the same break pass again."))
		}
	}
}
