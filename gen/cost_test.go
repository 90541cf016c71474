package gen_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

type object = map[string]any

func record(key string, i int, value any) object {
	name := fmt.Sprint(key, i)
	return object{"type": "object", "properties": object{name: value}, "required": []string{name}}
}

func listOf(n int, item func(i int) any) (items []any) {
	for i := range n {
		items = append(items, item(i))
	}
	return items
}

var anyText = object{"type": "string"}

func either(i int) object {
	return object{"oneOf": []any{record("a", i, anyText), record("b", i, anyText)}}
}

// generateCounting loads and generates named schemas. It returns the bytes that were allocated, and the errors.
func generateCounting(t *testing.T, schemas object) (allocated, size int, errors finding.List) {
	text, err := json.Marshal(object{"$defs": schemas})
	if err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	c, findings := load.Bytes("a.json", text)
	if !findings.Failed() {
		_, findings = gen.Code(c, gen.Options{})
	}
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc), len(text), findings.Errors()
}

// The tests here count allocations, so they must not run in parallel with others.

func TestWideSchemasCostLinearMemory(t *testing.T) {
	for name, part := range map[string]func(i int) any{
		"properties":   func(i int) any { return record("p", i, anyText) },
		"one property": func(i int) any { return record("p", 0, object{"maxLength": i}) },
		"items":        func(i int) any { return object{"items": object{"maxLength": i}} },
		"patterns":     func(i int) any { return object{"pattern": fmt.Sprint("a|", i)} },
		"conditions":   func(i int) any { return object{"if": record("a", i, anyText), "then": record("b", i, anyText)} },
		"unions":       func(i int) any { return either(i) },
	} {
		small, _, _ := generateCounting(t, object{"T": object{"allOf": listOf(150, part)}})
		large, _, errors := generateCounting(t, object{"T": object{"allOf": listOf(600, part)}})
		if errors != nil || large > 6*small {
			t.Errorf("%s: four times the parts take %d bytes, against %d: %v", name, large, small, errors)
		}
	}
}

// Each of these builds a schema on the one before it. Most grow faster than their text.
var links = []func(i int, earlier object) any{
	func(i int, earlier object) any { return object{"allOf": []any{earlier, record("p", i, anyText)}} },
	func(i int, earlier object) any { return object{"allOf": []any{earlier, either(i)}} },
	func(i int, earlier object) any { return object{"if": record("a", i, anyText), "then": earlier} },
	func(i int, earlier object) any { return object{"anyOf": []any{earlier, record("p", i, anyText)}} },
	func(_ int, earlier object) any { return object{"allOf": []any{earlier, record("p", 0, earlier)}} },
	func(i int, earlier object) any {
		return object{"properties": object{fmt.Sprint("p", i): anyText}, "oneOf": listOf(2, func(j int) any {
			return object{"allOf": []any{earlier, record("b", 2*i+j, anyText)}}
		})}
	},
	func(i int, earlier object) any { return record("p", i, earlier) },
}

func TestChainsAreGeneratedOrRefusedWithinTheBudget(t *testing.T) {
	const base, perByte = 1200 << 20, 4 << 10 // allocated in all, not held at once
	refused := 0
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 5))
		kinds := []int{int(seed), random.IntN(len(links))}
		schemas := object{"S0": record("p", 0, anyText)}
		for i := range 1000 + random.IntN(1000) {
			schemas[fmt.Sprint("S", i+1)] = links[kinds[random.IntN(2)]](i+1, object{"$ref": fmt.Sprint("#/$defs/S", i)})
		}
		allocated, size, errors := generateCounting(t, schemas)
		t.Logf("seed %d, links %v: %d MiB, %.1v", seed, kinds, allocated>>20, len(errors))
		if allocated > base+perByte*size {
			t.Errorf("seed %d: %d bytes of schemas take %d MiB", seed, size, allocated>>20)
		}
		for _, f := range errors {
			if f.Rule != rule.Limit || f.Pos.Line == 0 {
				t.Errorf("seed %d: %s", seed, f)
			}
		}
		refused += min(len(errors), 1)
	}
	if refused == 0 {
		t.Error("no chain reached a limit")
	}
}

func TestTooManySchemasAreRefusedBeforeTheyAreRead(t *testing.T) {
	allocated, _, errors := generateCounting(t, object{"T": object{"anyOf": listOf(500_001, func(int) any { return true })}})
	if len(errors) != 1 || errors[0].Rule != rule.Limit || allocated > 200<<20 {
		t.Errorf("got %v after %d MiB", errors, allocated>>20)
	}
}
