package baseline

import (
	"slices"

	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// isOutdated reports whether the baseline was written before a gate's present revision.
func (b *Baseline) isOutdated(gate string) bool {
	return b.Exists() && b.Content.Revisions[gate] < b.Revisions[gate]
}

// key returns the entry as it is compared. Since an outdated baseline was written, the docs gate has learnt
// to read more of a fence, so one that it still cannot read may fail with other words.
func (b *Baseline) key(e entry) entry {
	if b.isOutdated(e.Gate) && (e.Rule == rule.DocsSyntax || e.Rule == rule.DocsMarker) {
		e.Message = ""
	}
	return e
}

func (b *Baseline) countKeys() map[entry]int {
	counts := map[entry]int{}
	for _, e := range b.Content.Findings {
		counts[b.key(e)]++
	}
	return counts
}

func (b *Baseline) isNewlyFound(gate string, f finding.Finding) bool {
	return isAllowed(gate, f) && b.isOutdated(gate) && f.Revision > b.Content.Revisions[gate]
}

// upgrade replaces an outdated gate's entries by the errors that they excused, and those that the gate
// could not find before.
func (b *Baseline) upgrade(gate string, findings finding.List) {
	left := b.countKeys()
	entries := slices.DeleteFunc(b.Content.Findings, func(e entry) bool { return e.Gate == gate })
	for _, f := range findings {
		switch e := b.entryOf(gate, f); {
		case b.isNewlyFound(gate, f):
			entries = append(entries, e)
		case isAllowed(gate, f) && left[b.key(e)] > 0:
			left[b.key(e)]--
			entries = append(entries, e)
		}
	}
	if b.Content.Revisions == nil {
		b.Content.Revisions = map[string]int{}
	}
	b.Content.Findings, b.Content.Revisions[gate] = entries, b.Revisions[gate]
}
