package ledger

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project/revision"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// BaselineFile holds a project's known findings.
const BaselineFile = "ledger/baseline.json"

// entry excuses one finding. It has no line, so that it survives edits above it.
type entry struct {
	Gate    string  `json:"gate"`
	Rule    rule.ID `json:"rule"`
	File    string  `json:"file"`
	Message string  `json:"message"`
}

func entryOf(gate string, f finding.Finding) entry { return entry{gate, f.Rule, f.Pos.File, f.Message} }

// excusable leaves out stale generated code, which charter gen mends at no cost.
func excusable(gate string, f finding.Finding) bool {
	return f.Severity == finding.Error && gate != "generated" && f.Rule != rule.GeneratedStale
}

type baseline struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`

	root string
	text []byte
	node *source.Node // nil where there is no file
}

func readBaseline(root string) (*baseline, error) {
	b := &baseline{Version: 1, Findings: []entry{}, root: root}
	var err error
	b.text, err = os.ReadFile(filepath.Join(root, BaselineFile))
	if errors.Is(err, fs.ErrNotExist) {
		return b, nil
	} else if err != nil {
		return nil, err
	}
	b.node, err = source.Parse(BaselineFile, b.text)
	problems := finding.FromParse(err)
	if err == nil {
		problems = builtin.Check("baseline", b.node, rule.BaselineInvalid)
	}
	if problems.Failed() {
		return nil, &finding.Failure{Findings: problems, Root: root}
	}
	return b, json.Unmarshal(b.node.JSON(), b)
}

// sift takes the findings of the gates that ran, by gate, and reports those
// that the baseline does not excuse, and its entries that excuse nothing.
func (b *baseline) sift(found map[string]finding.List, o Options) (report finding.Report, err error) {
	if o.UpdateBaseline {
		err = b.update(found)
	}
	spare, excused := count(b.Findings), 0
	for gate, findings := range found {
		for _, f := range findings {
			if e := entryOf(gate, f); err == nil && excusable(gate, f) && spare[e] > 0 {
				spare[e]--
				excused++
				f.Severity, f.Message = finding.Note, f.Message+" (in the baseline)"
			}
			report.Findings = append(report.Findings, f)
		}
	}
	if err != nil {
		return report, err
	}
	for i, e := range b.Findings {
		if _, ran := found[e.Gate]; ran && spare[e] > 0 {
			spare[e]--
			report.Findings = append(report.Findings, finding.Errorf(rule.BaselineStale, b.position(i), "the baseline lists a finding that is gone: %s", e.Message).
				WithFix("Run charter check --update-baseline, and commit the shorter file."))
		}
	}
	if b.node != nil {
		report.Checked = []string{"baseline: " + finding.Count(excused, "known error") + " let pass (--verbose lists them)"}
	}
	if o.Against != "" {
		var grown finding.List
		grown, err = b.growth(o.Against)
		report.Findings = append(report.Findings, grown...)
	}
	return report, err
}

// advice offers a baseline to a project that has none, and more errors than one edit would make.
func (b *baseline) advice(found map[string]finding.List) string {
	const backlog = 5
	if b.node != nil || len(entriesOf(found)) < backlog {
		return ""
	}
	return "To adopt the gates gradually, excuse today's errors with: charter check --update-baseline"
}

func entriesOf(found map[string]finding.List) []entry {
	entries := []entry{}
	for gate, findings := range found {
		for _, f := range findings {
			if excusable(gate, f) {
				entries = append(entries, entryOf(gate, f))
			}
		}
	}
	return entries
}

func count(entries []entry) map[entry]int {
	counts := map[entry]int{}
	for _, e := range entries {
		counts[e]++
	}
	return counts
}

func (b *baseline) position(i int) source.Position {
	return b.node.Locate("/findings/" + strconv.Itoa(i))
}

// update records the findings if there is no baseline. Otherwise it only drops entries.
func (b *baseline) update(found map[string]finding.List) error {
	current := entriesOf(found)
	if b.node == nil {
		b.Findings = current
	} else {
		left, before := count(current), len(b.Findings)
		b.Findings = slices.DeleteFunc(b.Findings, func(e entry) bool {
			_, ran := found[e.Gate]
			left[e]--
			return ran && left[e] < 0
		})
		if len(b.Findings) == before {
			return nil
		}
	}
	slices.SortFunc(b.Findings, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Message, y.Message), cmp.Compare(x.Gate, y.Gate))
	})
	text, err := source.Indented(b)
	if err == nil {
		err = workspace.Replace(b.root, BaselineFile, b.text, text)
	}
	if err == nil {
		b.node, err = source.Parse(BaselineFile, text)
	}
	return err
}

// growth reports the entries that the baseline lacked at the merge base with
// ref. The commit that first adds a baseline may hold any.
func (b *baseline) growth(ref string) (finding.List, error) {
	base, err := revision.MergeBase(b.root, ref)
	if err != nil {
		return nil, err
	}
	copied, err := os.MkdirTemp("", "charter-baseline-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(copied)
	if err := base.Export(copied, func(name string) bool { return name == base.Folder+BaselineFile }); err != nil {
		return nil, err
	}
	old, err := readBaseline(filepath.Join(copied, base.Folder))
	if err != nil {
		return nil, fmt.Errorf("the baseline at %.12s: %s", base.Commit, err.Error())
	}
	var grown finding.List
	allowed := count(old.Findings)
	for i, e := range b.Findings {
		allowed[e]--
		if allowed[e] < 0 && old.node != nil {
			grown = append(grown, finding.Errorf(rule.BaselineGrown, b.position(i), "the baseline has gained an entry since %s: %s", ref, e.Message).
				WithFix("Mend the finding, and remove the entry. A baseline may only shrink."))
		}
	}
	return grown, nil
}
