// Package baseline lets a project's known errors pass, so that only new ones fail. A baseline may only shrink.
package baseline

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

// Excused ends the message of a finding that the baseline lets pass.
const Excused = " (in the baseline)"

// Kind describes the baseline of one command.
type Kind struct {
	// Path is relative to the project's root.
	Path string
	// Command is the one that has the flag --update-baseline, such as "charter check".
	Command string
	// Revisions has the gates that find more than they once did. A baseline records the revisions that it
	// has taken in, so that it can grow by the errors of each only once.
	Revisions map[string]int
	// Live is set if the findings are about a running server. One may then be absent by chance, so a stale entry is only
	// a warning, and an entry names no file.
	Live bool
}

// Options say how to apply a baseline.
type Options struct {
	// Update records the errors where there is no baseline, and otherwise only removes its stale entries.
	Update bool
	// Against is a git revision, or empty. The baseline may have no entry that it lacked there.
	Against string
	// Partial has the gates that did only some of their work. None of their entries is stale.
	Partial map[string]bool
}

func (o Options) completed(found map[string]finding.List, gate string) bool {
	_, ran := found[gate]
	return ran && !o.Partial[gate]
}

func (k Kind) format() stored.Format[content] {
	return stored.Format[content]{Path: k.Path, Schema: "baseline", VersionKey: "version", Version: 1, Invalid: rule.BaselineInvalid}
}

type content struct {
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

func (k Kind) entryOf(gate string, f finding.Finding) entry {
	if k.Live {
		return entry{gate, f.Rule, "", f.Message}
	}
	return entry{gate, f.Rule, f.Pos.File, f.Message}
}

// isAllowed is true of every error except stale generated code, which charter gen fixes.
func isAllowed(gate string, f finding.Finding) bool {
	return f.Severity == finding.Error && gate != "generated" && f.Rule != rule.GeneratedStale
}

// Baseline is a project's known errors. It is empty if the file does not exist.
type Baseline struct {
	Kind
	*stored.File[content]
	root string
}

// Read reads the project's baseline.
func (k Kind) Read(p *project.Project) (*Baseline, error) {
	file, err := k.format().Read(p)
	if err == nil {
		renameRules(file.Content.Findings)
	}
	return &Baseline{k, file, p.Root}, err
}

// renameRules updates the entries whose finding had another rule when they were recorded.
func renameRules(entries []entry) {
	for i, e := range entries {
		if e.Rule == rule.ErrorCasing && strings.HasSuffix(e.Message, " repeats a standard code") {
			entries[i].Rule = rule.ErrorRepeatsStandard
		}
	}
}

// Apply takes the findings of the gates that ran, by gate. It turns those that
// the baseline lists into notes, and reports the entries that match no finding.
func (b *Baseline) Apply(found map[string]finding.List, o Options) (report finding.Report, err error) {
	if o.Update {
		err = b.update(found, o)
	}
	unmatched, matched := b.countKeys(), 0
	for gate, findings := range found {
		for _, f := range findings {
			if e := b.key(b.entryOf(gate, f)); err == nil && isAllowed(gate, f) && unmatched[e] > 0 {
				unmatched[e]--
				matched++
				f.Severity, f.Final, f.Message = finding.Note, true, f.Message+Excused
			}
			report.Findings = append(report.Findings, f)
		}
	}
	if err != nil {
		return report, err
	}
	for i, e := range b.Content.Findings {
		if !o.completed(found, e.Gate) || unmatched[b.key(e)] == 0 {
			continue
		}
		unmatched[b.key(e)]--
		stale := finding.Errorf(rule.BaselineStale, b.position(i), "the baseline lists a finding that is gone: %s", e.Message)
		if b.isOutdated(e.Gate) || b.Live { // it may be the gate or the server's data that has changed, and not the project
			stale.Severity = finding.Warning
		}
		report.Findings = append(report.Findings, stale.WithFix("Run %s --update-baseline, and commit the shorter file.", b.Command))
	}
	if b.Exists() {
		report.Checked = []string{"baseline: " + finding.Count(matched, "known error") + " ignored"}
		if !b.Live {
			report.Checked[0] += " (--verbose lists them)"
		}
	}
	if o.Against != "" {
		var added finding.List
		added, err = b.addedSince(o.Against)
		report.Findings = append(report.Findings, added...)
	}
	return report, err
}

// Advice suggests a baseline to a project that has none and has many errors, or an upgrade of its baseline.
func (b *Baseline) Advice(found map[string]finding.List) string {
	for gate, findings := range found {
		if slices.ContainsFunc(findings, func(f finding.Finding) bool { return b.isNewlyFound(gate, f) }) {
			return "The " + gate + " gate checks more than when the baseline was written. To add the errors that this finds, once: " + b.Command + " --update-baseline"
		}
	}
	const manyErrors = 5
	if b.Exists() || len(b.entriesOf(found)) < manyErrors {
		return ""
	}
	return "To adopt the gates gradually, record the current errors with: " + b.Command + " --update-baseline"
}

func (k Kind) entriesOf(found map[string]finding.List) []entry {
	entries := []entry{}
	for gate, findings := range found {
		for _, f := range findings {
			if isAllowed(gate, f) {
				entries = append(entries, k.entryOf(gate, f))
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

func (b *Baseline) position(i int) source.Position {
	return b.Locate("/findings/" + strconv.Itoa(i))
}

// update records the findings if there is no baseline. Otherwise it only drops entries, except in an upgrade.
func (b *Baseline) update(found map[string]finding.List, o Options) error {
	current := b.entriesOf(found)
	if !b.Exists() {
		b.Content = content{b.format().Version, b.Revisions, current}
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
			left[e]--
			return o.completed(found, e.Gate) && left[e] < 0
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
func (b *Baseline) addedSince(ref string) (finding.List, error) {
	base, err := revision.MergeBase(b.root, ref)
	if err != nil {
		return nil, err
	}
	old, err := b.format().ReadAt(base)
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
