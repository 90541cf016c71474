package diff_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/check/diff"
)

// tree returns a recursive union of nine kinds of node, each with a label.
func tree(label string, tagged bool) string {
	var branches []string
	for i := range 9 {
		tag := fmt.Sprintf("type: {const: t%d}, ", i)
		if !tagged {
			tag = fmt.Sprintf("k%d: {}, ", i)
		}
		branches = append(branches, fmt.Sprintf(`{type: object, required: [label, type], additionalProperties: {type: string},
  properties: {%slabel: %s, badge: %[2]s, children: {type: array, items: {$ref: '#'}}}}`, tag, label))
	}
	return "{oneOf: [" + strings.Join(branches, ", ") + "]}"
}

func TestRecursiveUnionsAreBounded(t *testing.T) {
	keys := func(pattern string) string { return "{type: object, propertyNames: {pattern: '" + pattern + "'}}" }
	for name, c := range map[string]struct {
		old, now string
		tagged   bool
		want     diff.Kind
	}{
		"widened":     {"{type: string, maxLength: 5}", "{type: string, maxLength: 9}", true, diff.Widening},
		"look-ahead":  {keys("^[a-z]{2,3}$"), keys("^(?!key$)[a-z]{2,3}$"), true, diff.Narrowing},
		"look-behind": {keys("^[a-z]{9}$"), keys("^[a-z]{9}(?<!something)$"), true, diff.Undecided},
		"untagged":    {keys("^[a-z]{9}$"), keys("^[a-z]{9}(?<!something)$"), false, diff.Undecided},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			r := diff.Compare(contract(t, tree(c.old, c.tagged)), contract(t, tree(c.now, c.tagged)))
			runtime.ReadMemStats(&after)
			if overall(r.Changes) != c.want || r.Changes[0].Pos.Line == 0 {
				t.Errorf("got %q, want %s", messages(r), c.want)
			}
			if grown := (after.Sys - before.Sys) >> 20; grown > 300 {
				t.Errorf("memory grew by %d MiB", grown)
			}
		})
	}
}
