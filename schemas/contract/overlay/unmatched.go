package overlay

import (
	"fmt"
	"strings"

	"github.com/theory/jsonpath/spec"

	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// unmatched reports an action without a target, and explains the step at which its query ends.
func (a action) unmatched(documents []*Document) finding.Finding {
	segments := a.target.Query().Segments()
	var files []string
	fix, furthest := "", -1
	for _, d := range documents {
		files = append(files, d.file)
		reached := []*value{d.root}
		for i, segment := range segments {
			next := d.step(reached, segment)
			if len(next) == 0 && len(reached) > 0 && i > furthest {
				fix, furthest = explain(reached[0], segment), i
			}
			reached = next
		}
	}
	if len(files) > 3 {
		files = []string{finding.Count(len(files), "source")}
	}
	return finding.Errorf(rule.OverlayUnmatched, a.pos, "the target matches nothing in %s", strings.Join(files, ", ")).WithFix("%s", fix)
}

// explain says why a segment selects nothing in v.
func explain(v *value, segment *spec.Segment) string {
	if ref := v.Get("$ref").Str(); ref != "" {
		return fmt.Sprintf("A target does not follow the $ref to %s. Select the value where it is written; for another file, name that file under extends.", ref)
	}
	if name, ok := segment.Selectors()[0].(spec.Name); ok {
		if hint := suggest.Hint(string(name), v.Keys()); hint != "" {
			return hint
		}
	}
	return fmt.Sprintf("The step %s selects nothing. Fix the target, or remove the action.", segment)
}
