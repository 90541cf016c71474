package check

import (
	"slices"

	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// gateRevisions has the gates that find more than they once did. A baseline records the revisions that it
// has taken in, so that it can grow by the errors of each only once.
var gateRevisions = map[string]int{"docs": docs.Revision}

// isOutdated reports whether the baseline was written before a gate's present revision.
func (b *baseline) isOutdated(gate string) bool {
	return b.Exists() && b.Content.Revisions[gate] < gateRevisions[gate]
}

// key returns the entry as it is compared. Since an outdated baseline was written, the docs gate has learnt
// to read more of a fence, so one that it still cannot read may fail with other words.
func (b *baseline) key(e entry) entry {
	if b.isOutdated(e.Gate) && (e.Rule == rule.DocsSyntax || e.Rule == rule.DocsMarker) {
		e.Message = ""
	}
	return e
}

func (b *baseline) countKeys() map[entry]int {
	counts := map[entry]int{}
	for _, e := range b.Content.Findings {
		counts[b.key(e)]++
	}
	return counts
}

func (b *baseline) isNewlyFound(gate string, f finding.Finding) bool {
	return allowedInBaseline(gate, f) && b.isOutdated(gate) && f.Revision > b.Content.Revisions[gate]
}

// upgrade replaces an outdated gate's entries by the errors that they excused, and those that the gate
// could not find before.
func (b *baseline) upgrade(gate string, findings finding.List) {
	left := b.countKeys()
	entries := slices.DeleteFunc(b.Content.Findings, func(e entry) bool { return e.Gate == gate })
	for _, f := range findings {
		switch e := entryOf(gate, f); {
		case b.isNewlyFound(gate, f):
			entries = append(entries, e)
		case allowedInBaseline(gate, f) && left[b.key(e)] > 0:
			left[b.key(e)]--
			entries = append(entries, e)
		}
	}
	if b.Content.Revisions == nil {
		b.Content.Revisions = map[string]int{}
	}
	b.Content.Findings, b.Content.Revisions[gate] = entries, gateRevisions[gate]
}
