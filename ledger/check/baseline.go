package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/revision"
	"github.com/charter/charter/schemas/project/stored"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// BaselineFile lists a project's known findings.
const BaselineFile = "ledger/baseline.json"

// InBaseline ends the message of a finding that the baseline lets pass.
const InBaseline = " (in the baseline)"

var baselineFormat = stored.Format[baselineContent]{Path: BaselineFile, Schema: "baseline", VersionKey: "version", Version: 1, Invalid: rule.BaselineInvalid}

type baselineContent struct {
	Version   int            `json:"version"`
	Revisions map[string]int `json:"revisions,omitempty"`
	Findings  []entry        `json:"findings"`
}

// entry lets one finding pass. It has no line number, so it still matches after lines have moved.
type entry struct {
	Gate    string  `json:"gate"`
	Rule    rule.ID `json:"rule"`
	File    string  `json:"file"`
	Message string  `json:"message"`
}

func entryOf(gate string, f finding.Finding) entry { return entry{gate, f.Rule, f.Pos.File, f.Message} }

// allowedInBaseline is true of every error except stale generated code, which charter gen fixes.
func allowedInBaseline(gate string, f finding.Finding) bool {
	return f.Severity == finding.Error && gate != "generated" && f.Rule != rule.GeneratedStale
}

type baseline struct {
	*stored.File[baselineContent]
	root string
}

func readBaseline(p *project.Project) (*baseline, error) {
	file, err := baselineFormat.Read(p)
	if err == nil {
		renameRules(file.Content.Findings)
	}
	return &baseline{file, p.Root}, err
}

// renameRules updates the entries whose finding had another rule when they were recorded.
func renameRules(entries []entry) {
	for i, e := range entries {
		if e.Rule == rule.ErrorCasing && strings.HasSuffix(e.Message, " repeats a standard code") {
			entries[i].Rule = rule.ErrorRepeatsStandard
		}
	}
}

// apply takes the findings of the gates that ran, by gate. It turns those that
// the baseline lists into notes, and reports the entries that match no finding.
func (b *baseline) apply(found map[string]finding.List, o Options) (report finding.Report, err error) {
	if o.UpdateBaseline {
		err = b.update(found)
	}
	unmatched, matched := b.countKeys(), 0
	for gate, findings := range found {
		for _, f := range findings {
			if e := b.key(entryOf(gate, f)); err == nil && allowedInBaseline(gate, f) && unmatched[e] > 0 {
				unmatched[e]--
				matched++
				f.Severity, f.Final, f.Message = finding.Note, true, f.Message+InBaseline
			}
			report.Findings = append(report.Findings, f)
		}
	}
	if err != nil {
		return report, err
	}
	for i, e := range b.Content.Findings {
		if _, ran := found[e.Gate]; !ran || unmatched[b.key(e)] == 0 {
			continue
		}
		unmatched[b.key(e)]--
		stale := finding.Errorf(rule.BaselineStale, b.position(i), "the baseline lists a finding that is gone: %s", e.Message)
		if b.isOutdated(e.Gate) { // it may be the gate that has changed, and not the project
			stale.Severity = finding.Warning
		}
		report.Findings = append(report.Findings, stale.WithFix("Run charter check --update-baseline, and commit the shorter file."))
	}
	if b.Exists() {
		report.Checked = []string{"baseline: " + finding.Count(matched, "known error") + " ignored (--verbose lists them)"}
	}
	if o.Against != "" {
		var added finding.List
		added, err = b.addedSince(o.Against)
		report.Findings = append(report.Findings, added...)
	}
	return report, err
}

// advice suggests a baseline to a project that has none and has many errors, or an upgrade of its baseline.
func (b *baseline) advice(found map[string]finding.List) string {
	for gate, findings := range found {
		if slices.ContainsFunc(findings, func(f finding.Finding) bool { return b.isNewlyFound(gate, f) }) {
			return "The " + gate + " gate checks more than when the baseline was written. To add the errors that this finds, once: charter check --update-baseline"
		}
	}
	const manyErrors = 5
	if b.Exists() || len(entriesOf(found)) < manyErrors {
		return ""
	}
	return "To adopt the gates gradually, record the current errors with: charter check --update-baseline"
}

func entriesOf(found map[string]finding.List) []entry {
	entries := []entry{}
	for gate, findings := range found {
		for _, f := range findings {
			if allowedInBaseline(gate, f) {
				entries = append(entries, entryOf(gate, f))
			}
		}
	}
	return entries
}

func countEntries(entries []entry) map[entry]int {
	counts := map[entry]int{}
	for _, e := range entries {
		counts[e]++
	}
	return counts
}

func (b *baseline) position(i int) source.Position {
	return b.Locate("/findings/" + strconv.Itoa(i))
}

// update records the findings if there is no baseline. Otherwise it only drops entries, except in an upgrade.
func (b *baseline) update(found map[string]finding.List) error {
	current := entriesOf(found)
	if !b.Exists() {
		b.Content = baselineContent{baselineFormat.Version, gateRevisions, current}
	} else {
		upgraded := false
		for gate, findings := range found {
			if b.isOutdated(gate) {
				b.upgrade(gate, findings)
				upgraded = true
			}
		}
		left, before := countEntries(current), len(b.Content.Findings)
		b.Content.Findings = slices.DeleteFunc(b.Content.Findings, func(e entry) bool {
			_, ran := found[e.Gate]
			left[e]--
			return ran && left[e] < 0
		})
		if len(b.Content.Findings) == before && !upgraded {
			return nil
		}
	}
	slices.SortFunc(b.Content.Findings, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Message, y.Message), cmp.Compare(x.Gate, y.Gate))
	})
	return b.Write(b.root)
}

// addedSince reports the entries that the baseline lacked at the merge base with
// ref. If there was no baseline then, every entry is allowed, and so are those of a gate that was upgraded since.
func (b *baseline) addedSince(ref string) (finding.List, error) {
	base, err := revision.MergeBase(b.root, ref)
	if err != nil {
		return nil, err
	}
	old, err := baselineFormat.ReadAt(base)
	if err != nil || !old.Exists() {
		return nil, err
	}
	renameRules(old.Content.Findings)
	var added finding.List
	for gate, revision := range old.Content.Revisions {
		if b.Exists() && b.Content.Revisions[gate] < revision {
			added = append(added, finding.Errorf(rule.BaselineGrown, b.Locate("/revisions"), "the revision of the %s gate is lower than at %s", gate, ref).
				WithFix("Restore it. With a lower one, the baseline could grow again."))
		}
	}
	allowed := countEntries(old.Content.Findings)
	for i, e := range b.Content.Findings {
		allowed[e]--
		if allowed[e] < 0 && b.Content.Revisions[e.Gate] <= old.Content.Revisions[e.Gate] {
			added = append(added, finding.Errorf(rule.BaselineGrown, b.position(i), "the baseline has gained an entry since %s: %s", ref, e.Message).
				WithFix("Fix the finding, and remove the entry. A baseline may only shrink."))
		}
	}
	return added, nil
}
