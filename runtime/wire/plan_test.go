package wire_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/schematest"
)

var planSeeds = flag.Uint64("plan-seeds", 400, "how many random schemas to try with and without plans")

var planOptions = []wire.Options{
	{}, {Direction: wire.Request}, {Direction: wire.Response, SkipFormats: true}, {DistinctKeys: true},
	{Direction: wire.Request, DistinctKeys: true}, {Tolerant: true}, {Partial: true},
}

// compareWithPlans reports whether the value is valid under the default options.
func compareWithPlans(t *testing.T, seed uint64, s *wire.Schema, value []byte) bool {
	t.Helper()
	for _, o := range planOptions {
		want := wire.ValidateAsWritten(s, value, &o)
		got, accepted := s.Validate(value, &o), s.Accepts(value, &o)
		if !reflect.DeepEqual(got, want) || accepted != wire.AcceptsAsWritten(s, value, &o) {
			t.Fatalf("seed %d, options %+v, value %s\ngot  %v (accepted: %v)\nwant %v", seed, o, value, got, accepted, want)
		}
	}
	return s.Accepts(value, nil)
}

func TestPlansChangeNoResultOfRandomSchemas(t *testing.T) {
	for seed := range *planSeeds {
		random := schematest.New(seed)
		text := random.Schema()
		s := table(t, string(text))
		for range 20 {
			compareWithPlans(t, seed, s, random.Value(text))
		}
	}
}

func TestPlansChangeNoResultOfRandomTables(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range *planSeeds * 3 {
		r := tableMaker{rand.New(rand.NewPCG(seed, 1))}
		s := r.schema(3)
		for i := range 40 {
			value := r.value(2)
			if i == 0 {
				value = value[:r.IntN(len(value))]
			}
			verdicts[compareWithPlans(t, seed, s, []byte(value))]++
		}
	}
	if min(verdicts[true], verdicts[false])*5 < max(verdicts[true], verdicts[false]) {
		t.Errorf("too few values are valid, or too few invalid: %v", verdicts)
	}
}

// tableMaker makes tables that no compiler has merged, dense with conditions on a few keys and constants.
type tableMaker struct{ *rand.Rand }

var (
	planKeys      = []string{"a", "b", "kind", "x-1", "A"}
	planConstants = []string{`"a"`, `"b"`, `"2024-02-29"`, `1`, `2.5`, `true`, `null`}
)

func (r tableMaker) oneIn(n int) bool         { return r.IntN(n) == 0 }
func (r tableMaker) pick(of ...string) string { return of[r.IntN(len(of))] }

// some returns from one to most distinct members of a pool.
func (r tableMaker) some(pool []string, most int) (chosen []string) {
	for _, i := range r.Perm(len(pool))[:1+r.IntN(most)] {
		chosen = append(chosen, pool[i])
	}
	return chosen
}

func (r tableMaker) value(depth int) string {
	var entries []string
	switch n := r.IntN(2 + depth*depth*2); {
	case n < 2:
		return r.pick(append(planConstants, `"\u0061"`, `"other"`, `1.0`, `25e-1`, `7`, `1e-400`, `false`)...)
	case n == 2:
		for range r.IntN(4) {
			entries = append(entries, r.value(depth-1))
		}
		return "[" + strings.Join(entries, ",") + "]"
	}
	for _, key := range r.some(planKeys, 4)[r.IntN(2):] {
		if key == "b" && r.oneIn(10) {
			key = `\u0062`
		}
		entries = append(entries, `"`+key+`": `+r.value(depth-1))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func (r tableMaker) leaf() *wire.Schema {
	switch r.IntN(12) {
	case 0:
		return &wire.Schema{Never: true}
	case 1, 2:
		return &wire.Schema{Types: wire.Types(1 + r.IntN(127))}
	case 3:
		return &wire.Schema{Format: "date", ExclusiveMinimum: "0", Maximum: "2"}
	case 4:
		return &wire.Schema{MultiPass: &wire.MultiPass{Not: r.leaf()}}
	case 5:
		return &wire.Schema{Ref: r.leaf(), OrNull: true}
	case 6, 7:
		return &wire.Schema{}
	}
	return &wire.Schema{Enum: r.some(append(planConstants, `{}`, `[1]`), 6)}
}

func (r tableMaker) maybe(n, depth int) *wire.Schema {
	if r.oneIn(n) {
		return r.schema(depth)
	}
	return nil
}

func (r tableMaker) list(depth int) (schemas []*wire.Schema) {
	for range 1 + r.IntN(3) {
		schemas = append(schemas, r.schema(depth))
	}
	return schemas
}

func (r tableMaker) schema(depth int) *wire.Schema {
	if depth < 0 || r.oneIn(8) {
		return r.leaf()
	}
	s := new(wire.Schema)
	r.addOwn(s, depth-2)
	if depth == 0 {
		return s
	}
	depth--
	switch r.IntN(5) {
	case 0:
		s.AnyOf = r.list(depth)
	case 1:
		s.OneOf = r.list(depth)
	}
	if branches := len(s.Branches()); branches > 0 && r.oneIn(4) {
		s.Tag = &wire.Tag{Property: "kind", HasDefault: r.oneIn(2)}
		for _, value := range r.some(planConstants, 5) {
			s.Tag.Cases = append(s.Tag.Cases, wire.Case{Value: value, Branch: r.IntN(branches)})
		}
	}
	if r.oneIn(4) {
		return s
	}
	a := &wire.MultiPass{
		Not: r.maybe(12, depth), If: r.maybe(2, depth-r.IntN(2)), Then: r.maybe(2, depth), Else: r.maybe(2, depth),
		PropertyNames: r.maybe(20, -1), Contains: r.maybe(8, -1), ContainsEvaluates: r.oneIn(2),
		UnevaluatedItems: r.maybe(4, -1), UnevaluatedProperties: r.maybe(4, -1), UnevaluatedReadOnly: r.oneIn(6),
	}
	if r.oneIn(3) {
		a.AllOf = r.list(depth)
	}
	if r.oneIn(5) {
		a.Dependencies = []wire.Dependency{{Name: r.pick(planKeys...), Required: r.some(planKeys, 2)[1:], Schema: r.maybe(2, depth)}}
	}
	s.MultiPass = a
	return s
}

func (r tableMaker) addOwn(s *wire.Schema, depth int) {
	for _, key := range r.some(planKeys, 3)[r.IntN(2):] {
		p := wire.Property{Name: key, Required: r.oneIn(5), ReadOnly: r.oneIn(12), WriteOnly: r.oneIn(12)}
		if !r.oneIn(3) {
			p.Schema = r.schema(depth)
		}
		s.Properties = append(s.Properties, p)
	}
	if r.oneIn(6) {
		for _, expr := range r.some([]string{"^x-", "^[ab]", "i"}, 2) {
			s.PatternProperties = append(s.PatternProperties, wire.Property{Name: expr, Schema: r.schema(depth), ReadOnly: r.oneIn(8)})
		}
	}
	s.AdditionalProperties, s.AdditionalReadOnly, s.Items = r.maybe(8, depth), r.oneIn(6), r.maybe(8, depth)
	if r.oneIn(5) {
		s.PrefixItems = r.list(depth)
	}
	if r.oneIn(12) {
		s.PropertyCount = wire.Range{Min: r.IntN(2), Max: 1 + r.IntN(3), HasMax: r.oneIn(2)}
		s.ItemCount, s.UniqueItems = s.PropertyCount, r.oneIn(2)
	}
}

func TestPlansReadALargeValueOnce(t *testing.T) {
	const (
		data  = `data: {items: {type: integer}}`
		ifA   = `if: {properties: {kind: {const: a}}}`
		other = `{properties: {data: {type: string}}}`
	)
	value := []byte(`{"kind":"b","n":2,"data":[` + strings.Repeat("1,", 5000) + `1]}`)
	for name, schema := range map[string]string{
		"a chain of conditions": `{properties: {data: {minItems: 1}}, ` + ifA + `, then: ` + other + `,
			else: {if: {properties: {n: {enum: [1, 2]}}}, then: {properties: {` + data + `}}, else: ` + other + `}}`,
		"an optional tag":       `{anyOf: [{properties: {kind: {const: a}, ` + data + `}}, {properties: {n: {const: 2}, ` + data + `}}]}`,
		"a branch for the rest": `{oneOf: [{required: [kind], properties: {kind: {const: a}}}, {properties: {kind: {not: {const: a}}, ` + data + `}}]}`,
		"a choice of keys":      `{properties: {` + data + `}, anyOf: [{required: [n]}, {required: [m]}]}`,
		"dependencies":          `{dependentRequired: {n: [kind]}, dependentSchemas: {kind: {properties: {` + data + `}}}}`,
		"unevaluatedProperties": `{properties: {kind: {}, n: {}}, ` + ifA + `, else: {properties: {` + data + `}}, unevaluatedProperties: false}`,
	} {
		s := table(t, schema)
		for _, o := range planOptions[:3] {
			if again := wire.BytesReadAgain(s, value, &o); again > 100 || !s.Accepts(value, &o) {
				t.Errorf("%s: %d bytes were read again, and the result is %v", name, again, s.Validate(value, &o))
			}
		}
	}
}

func TestAPlanLetsNoRoundedNumberPass(t *testing.T) {
	for _, schema := range []string{
		`{properties: {n: {exclusiveMinimum: 0}}, anyOf: [{required: [n]}, {required: [m]}]}`,
		`{if: {properties: {n: {const: 1e-400}}}, then: {properties: {n: {exclusiveMinimum: 0}}}}`,
	} {
		err := table(t, schema).Validate([]byte(`{"n":1e-400}`), &wire.Options{DistinctKeys: true})
		if !strings.HasPrefix(listed(err), "/n ambiguous") {
			t.Errorf("%s: %v", schema, err)
		}
	}
}

// A new option or keyword that changes a verdict must reach the type mode, canPlan or the judge.
func TestPlansKnowEveryOptionAndKeyword(t *testing.T) {
	for typ, known := range map[reflect.Type]string{
		reflect.TypeFor[wire.Options](): "Direction Tolerant Partial DistinctKeys SkipFormats Stored Limits Attachments",
		reflect.TypeFor[wire.Schema](): `Ref OrNull Never Advice Types Version UniqueItems Enum Format Minimum ExclusiveMinimum
			Maximum ExclusiveMaximum MultipleOf Length Pattern PrefixItems Items ItemCount Properties PatternProperties
			AdditionalProperties PropertyCount AdditionalReadOnly AdditionalWriteOnly OneOf AnyOf Tag BranchNames MultiPass`,
		reflect.TypeFor[wire.MultiPass](): `AllOf Not If Then Else Dependencies PropertyNames Contains ContainsCount
			ContainsEvaluates UnevaluatedItems UnevaluatedProperties UnevaluatedReadOnly UnevaluatedWriteOnly`,
	} {
		for field := range typ.Fields() {
			if field.IsExported() && !slices.Contains(strings.Fields(known), field.Name) {
				t.Errorf("plans ignore %s.%s: handle it in decision.go, judge.go, plan.go and intersect.go, and list it here", typ, field.Name)
			}
		}
	}
}

// Twenty conditions that do not depend on each other have a million paths.
func TestDecisionTreesStopGrowingAndStayRight(t *testing.T) {
	var conditions []string
	for i := range 20 {
		conditions = append(conditions, fmt.Sprintf(`{if: {required: [k%d]}, then: {properties: {n: {not: {const: %d}}}}}`, i, i))
	}
	s := table(t, `{allOf: [`+strings.Join(conditions, ", ")+`]}`)
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 300 {
				n, present := random.IntN(20), random.Uint32()
				value := fmt.Sprintf(`{"n":%d`, n)
				for i := range 20 {
					if present>>i&1 != 0 {
						value += fmt.Sprintf(`,"k%d":0`, i)
					}
				}
				if err := s.Validate([]byte(value+"}"), nil); (err == nil) != (present>>n&1 == 0) {
					t.Errorf("%s}: %v", value, err)
				}
			}
		})
	}
	group.Wait()
	if !wire.PlanBudgetIsSpent(s) {
		t.Error("the tree may still grow")
	}
}
