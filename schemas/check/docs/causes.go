package docs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
)

// place identifies a finding within its fence.
type place struct {
	pos     source.Position
	message string
}

// cause returns a text that the findings of one cause share: the message, with a * in its pointer for
// each index of a list and each key of a map.
func (fc *fenceCheck) cause(f finding.Finding) string {
	if cause, known := fc.causes[place{f.Pos, f.Message}]; known {
		return cause
	}
	return f.Message
}

// byCause groups findings, in the order of the text.
func (fc *fenceCheck) byCause(findings finding.List) (groups []finding.List) {
	index := map[string]int{}
	for _, f := range findings.Sorted() {
		cause := fc.cause(f)
		if _, seen := index[cause]; !seen {
			index[cause], groups = len(groups), append(groups, nil)
		}
		groups[index[cause]] = append(groups[index[cause]], f)
	}
	return groups
}

// reportOnce reports the first finding of each cause. The other places go in its fix and not in its
// message, so that a baseline entry still matches when there are fewer.
func (fc *fenceCheck) reportOnce(findings finding.List) {
	const shown = 8
	for _, group := range fc.byCause(findings) {
		first := group[0]
		var lines []string
		for _, f := range group[1:] {
			lines = append(lines, strconv.Itoa(fc.fence.PagePosition(f.Pos).Line))
		}
		lines = slices.Compact(lines)
		if len(lines) > shown {
			lines = append(lines[:shown], "...")
		}
		if len(lines) > 0 {
			first.Fix = strings.TrimSpace(fmt.Sprintf("%s The same is wrong in %s (line %s).",
				first.Fix, finding.Count(len(group)-1, "more place"), strings.Join(lines, ", ")))
		}
		fc.report(first)
	}
}
