package diff_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/internal/oracle"
)

var mutations = flag.Uint64("mutations", 800, "how many random schemas to mutate")

// Values come from the random source and from the sampler, and jsonschema/v5 validates them.
func TestNoDifferenceIsMissed(t *testing.T) {
	differing, undecided := 0, 0
	for seed := range *mutations {
		r := schematest.New(seed)
		oldText := r.Schema()
		newText := r.Mutate(oldText)
		for range seed % 3 {
			newText = r.Mutate(newText)
		}
		oldContract, old := inRole(t, "standalone", oldText)
		newContract, now := inRole(t, "standalone", newText)
		result := diff.Compare(oldContract, newContract)
		kind := overall(result.Changes)
		if kind == diff.Undecided {
			undecided++
			t.Logf("seed %d is undecided: %q\nold %s\nnew %s", seed, messages(result), oldText, newText)
		}
		for _, c := range result.Changes {
			// The witness for an unused definition is a value of that definition.
			if c.Witness != nil && !strings.Contains(string(oldText), "$defs") {
				checkWitness(t, c, old, now)
			}
		}

		values := append(samples(old, seed), samples(now, seed)...)
		for range 20 {
			values = append(values, r.Value(oldText), r.Value(newText))
		}
		o, found := oracle.New(wire.Request), false
		for _, value := range values {
			before, errBefore := o.Accepts(old, value)
			after, errAfter := o.Accepts(now, value)
			if errBefore != nil || errAfter != nil || before == after || hasNewOptionalKey(result, value) {
				continue
			}
			found = true
			if kind == "" || before && (kind == diff.Widening || !result.Failed() && !strings.Contains(string(newText), `"not":{}`)) || after && kind == diff.Narrowing {
				t.Errorf("seed %d: old says %v of %s and new %v, but the diff is %q\nold %s\nnew %s", seed, before, value, after, messages(result), oldText, newText)
				break
			}
		}
		if found {
			differing++
		}
	}
	t.Logf("of %d mutations, sampling tells %d apart and %d are undecided", *mutations, differing, undecided)
	if total := int(*mutations); differing < total/5 || undecided > total/50 {
		t.Errorf("of %d mutations, only %d differ, or too many are undecided: %d", total, differing, undecided)
	}
}

// hasNewOptionalKey reports whether the value has a key that was newly declared as optional.
func hasNewOptionalKey(r *diff.Result, value []byte) bool {
	return slices.ContainsFunc(r.Changes, func(c diff.Change) bool {
		_, rest, _ := strings.Cut(c.Message, "the optional property ")
		key, _, _ := strings.Cut(rest, " ")
		return key != "" && strings.Contains(string(value), key+":")
	})
}

func samples(s *model.Schema, seed uint64) (values [][]byte) {
	g := sample.New(compile.New(), seed)
	for _, full := range []bool{false, true} {
		if value, err := g.Valid(s, sample.Options{Full: full}); err == nil {
			values = append(values, value)
		}
	}
	for v := range g.Violations(s, wire.Request) {
		if v.Value != nil {
			values = append(values, v.Value)
		}
	}
	return values
}
