package diff_test

import (
	"bytes"
	"flag"
	"fmt"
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
	t.Run("request", func(t *testing.T) { checkMutations(t, "standalone", wire.Request) })
	t.Run("response", func(t *testing.T) { checkMutations(t, "response", wire.Response) })
}

func checkMutations(t *testing.T, role string, d wire.Direction) {
	load := func(text []byte) (*model.Contract, *model.Schema) {
		if role != "standalone" {
			text = bytes.ReplaceAll(text, []byte(`"$ref":"#`), []byte(`"$ref":"#/components/schemas/Thing`))
		}
		return inRole(t, role, text)
	}
	differing, undecided := 0, 0
	for seed := range *mutations {
		r := schematest.New(seed)
		oldText := r.Schema()
		newText := r.Mutate(oldText)
		for range seed % 3 {
			newText = r.Mutate(newText)
		}
		oldContract, old := load(oldText)
		newContract, now := load(newText)
		result := diff.Compare(oldContract, newContract)
		kind := overall(result.Changes)
		if kind == diff.Undecided {
			undecided++
			t.Logf("seed %d is undecided: %q\nold %s\nnew %s", seed, messages(result), oldText, newText)
		}
		for _, c := range result.Changes {
			// The witness for an unused definition is a value of that definition.
			if c.Witness != nil && !strings.Contains(string(oldText), "$defs") {
				c.Message = fmt.Sprintf("seed %d: %s", seed, c.Message)
				checkWitness(t, c, old, now)
			}
		}

		values := append(samples(old, d, seed), samples(now, d, seed)...)
		for range 20 {
			values = append(values, r.Value(oldText), r.Value(newText))
		}
		o, found := oracle.New(d), false
		for _, value := range values {
			before, errBefore := o.Accepts(old, value)
			after, errAfter := o.Accepts(now, value)
			if errBefore != nil || errAfter != nil || before == after || hasNewOptionalKey(result, value) || hasNewForbiddenKey(old, now, d, value) {
				continue
			}
			found = true
			breaks := d == wire.Request && before && !strings.Contains(string(newText), `"not":{}`)
			if kind == "" || breaks && !result.Failed() || before && kind == diff.Widening || after && kind == diff.Narrowing {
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

// hasNewOptionalKey reports whether the value has a key that was newly declared as optional, where it was dropped before.
func hasNewOptionalKey(r *diff.Result, value []byte) bool {
	return slices.ContainsFunc(r.Changes, func(c diff.Change) bool {
		_, rest, _ := strings.Cut(c.Message, "the optional property ")
		key, _, _ := strings.Cut(rest, " ")
		return key != "" && c.Kind == diff.Widening && strings.Contains(string(value), key+":")
	})
}

// hasNewForbiddenKey reports whether the value has a key that was newly declared
// as readOnly or writeOnly. The diff treats that like any new optional property,
// but lists it only in the direction in which it may be sent.
func hasNewForbiddenKey(old, now *model.Schema, d wire.Direction, value []byte) (found bool) {
	var merger model.Merger
	declared := map[string]bool{}
	model.Walk(func(s *model.Schema) { declared[s.Pointer] = true }, old)
	model.Walk(func(s *model.Schema) {
		for _, p := range s.Properties {
			flat := merger.Flat(p.Schema)
			if !declared[p.Schema.Pointer] && d.Forbids(flat.ReadOnly, flat.WriteOnly) && strings.Contains(string(value), `"`+p.Name+`":`) {
				found = true
			}
		}
	}, now)
	return found
}

func samples(s *model.Schema, d wire.Direction, seed uint64) (values [][]byte) {
	g := sample.New(compile.New(), seed)
	for _, full := range []bool{false, true} {
		if value, err := g.Valid(s, sample.Options{Direction: d, Full: full}); err == nil {
			values = append(values, value)
		}
	}
	for v := range g.Violations(s, d) {
		if v.Value != nil {
			values = append(values, v.Value)
		}
	}
	return values
}
