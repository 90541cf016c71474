// Package schematest makes seeded random schemas, and values that are valid or almost
// valid, for property tests. It shares no code with the validator or the sampler.
package schematest

import (
	"encoding/json"
	"math/rand/v2"
)

// Random is a seeded source of draft 2020-12 schemas and of values, as JSON
// text. Keys, strings and numbers come from small pools, so that keywords
// interact and values often sit on a boundary.
type Random struct {
	rand  *rand.Rand
	lossy bool
}

// New returns a source whose output depends only on seed.
func New(seed uint64) *Random {
	return &Random{rand: rand.New(rand.NewPCG(seed, 0))}
}

type object = map[string]any

var (
	keys     = []string{"a", "b", "c", "kind", "x-1"}
	types    = []string{"null", "boolean", "integer", "number", "string", "array", "object"}
	numbers  = []json.Number{"-2", "-0.5", "0", "0.1", "0.3", "1", "1.0", "1.5", "2", "3", "4", "6", "1e1", "9007199254740993"}
	steps    = []json.Number{"0.1", "0.5", "1", "2", "3"}
	texts    = []string{"", "a", "b", "ab", "abc", "Abcd", "12", "x-1", "é😀", "2024-02-29", "2024-02-29T10:00:00Z", "P1D", "a@b.co", "10.0.0.1", "::1", "3f2b8c1e-5a47-4d09-9e6b-7c1d2a4f8b30"}
	patterns = []string{"^a", "b$", "^[a-z]+$", "^[a-c]{1,2}$", "[0-9]", "^x-", "^(a|ab)c?$"}
	// The tests have a check for these formats that is independent of charter's.
	formats = []string{"date", "date-time", "duration", "email", "ipv4", "ipv6", "uuid"}
	defs    = []string{"A", "B"}
)

func pick[T any](r *Random, pool []T) T { return pool[r.rand.IntN(len(pool))] }

// some returns between one and most distinct members of pool.
func some[T any](r *Random, pool []T, most int) []any {
	var chosen []any
	for _, i := range r.rand.Perm(len(pool))[:1+r.rand.IntN(most)] {
		chosen = append(chosen, pool[i])
	}
	return chosen
}

func (r *Random) oneIn(n int) bool { return r.rand.IntN(n) == 0 }

// Schema returns a schema document. Its references lead to the root or to
// $defs, and every cycle passes through a property or an item.
func (r *Random) Schema() []byte {
	at := position{depth: 3, refs: r.oneIn(3)}
	root := r.keywords(at)
	root["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	if at.refs {
		named := object{}
		for _, name := range defs {
			named[name] = r.keywords(position{depth: 2, refs: true, inDefs: true})
		}
		root["$defs"] = named
	}
	return encode(root)
}

// position is where a subschema is in its document.
type position struct {
	depth  int  // the levels that may still follow
	refs   bool // the document has $defs
	inDefs bool
	nested bool // a property or an item lies between here and the root or definition
}

func (p position) sameValue() position { p.depth--; return p }
func (p position) child() position     { p.depth--; p.nested = true; return p }

func (r *Random) schema(at position) any {
	if r.oneIn(14) {
		return r.oneIn(2)
	}
	return r.keywords(at)
}

var (
	numberKeywords = []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
	stringKeywords = []string{"minLength", "maxLength", "pattern", "format"}
	typeKeywords   = map[string][]string{
		"integer": numberKeywords,
		"number":  numberKeywords,
		"string":  stringKeywords,
		"array":   {"items", "items", "prefixItems", "minItems", "maxItems", "uniqueItems", "contains", "unevaluatedItems"},
		"object": {"properties", "properties", "required", "required", "additionalProperties", "patternProperties", "minProperties",
			"maxProperties", "propertyNames", "dependentRequired", "dependentSchemas", "unevaluatedProperties"},
	}
	generalKeywords   = []string{"enum", "const", "allOf", "anyOf", "oneOf", "not", "if", "$ref", "$ref"}
	directionKeywords = []string{"readOnly", "writeOnly"}
)

func (r *Random) keywords(at position) object {
	s := object{}
	kind := pick(r, types)
	if r.lossy && !r.oneIn(4) {
		kind = pick(r, []string{"number", "string", "array", "object"})
	}
	if at.depth > 1 && r.oneIn(2) {
		kind = "object"
		r.set(s, "properties", at)
	}
	if r.oneIn(8) {
		r.set(s, "type", at)
	} else if !r.oneIn(4) {
		s["type"] = kind
	}
	if own := typeKeywords[kind]; own != nil {
		for range r.rand.IntN(4) {
			r.set(s, pick(r, own), at)
		}
	}
	if r.lossy {
		r.addLossyKeywords(s, kind, at)
	}
	for r.oneIn(3) {
		r.set(s, pick(r, generalKeywords), at)
	}
	if r.oneIn(8) {
		r.set(s, pick(r, directionKeywords), at)
	}
	return s
}

// set gives keyword a random value, if it is allowed at the position.
func (r *Random) set(s object, keyword string, at position) {
	switch keyword {
	case "type":
		s[keyword] = some(r, types, 3)
	case "enum":
		s[keyword] = some(r, []any{nil, true, "a", "ab", pick(r, numbers), []any{r.scalar()}, object{pick(r, keys): r.scalar()}}, 4)
	case "const":
		s[keyword] = r.anything(1)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		s[keyword] = pick(r, numbers)
	case "multipleOf":
		s[keyword] = pick(r, steps)
	case "minLength", "minItems", "minProperties", "minContains":
		s[keyword] = r.rand.IntN(3)
	case "maxLength", "maxItems", "maxProperties", "maxContains":
		s[keyword] = r.rand.IntN(5)
	case "pattern":
		s[keyword] = pick(r, patterns)
	case "format":
		s[keyword] = pick(r, formats)
	case "uniqueItems", "readOnly", "writeOnly":
		s[keyword] = true
	case "required":
		s[keyword] = some(r, keys, 2)
	case "dependentRequired":
		s[keyword] = object{pick(r, keys): some(r, keys, 2)}
	case "propertyNames":
		names := object{}
		r.set(names, pick(r, stringKeywords[:3]), at)
		s[keyword] = names
	case "$ref":
		if at.refs && at.nested && r.oneIn(3) {
			s[keyword] = "#"
		} else if at.refs && (at.nested || !at.inDefs) {
			s[keyword] = "#/$defs/" + pick(r, defs)
		}
	default:
		if at.depth > 0 {
			r.setApplicator(s, keyword, at)
		}
	}
}

func (r *Random) setApplicator(s object, keyword string, at position) {
	switch keyword {
	case "properties":
		s[keyword] = r.named(some(r, keys, 3), at.child())
	case "patternProperties":
		s[keyword] = r.named(some(r, patterns, 2), at.child())
	case "dependentSchemas":
		s[keyword] = r.named(some(r, keys, 1), at.sameValue())
	case "additionalProperties", "unevaluatedProperties", "unevaluatedItems":
		s[keyword] = false
		if r.oneIn(2) {
			s[keyword] = r.schema(at.child())
		}
	case "items":
		s[keyword] = r.schema(at.child())
	case "prefixItems":
		s[keyword] = r.list(at.child())
	case "contains":
		s[keyword] = r.schema(at.child())
		if r.oneIn(2) {
			r.set(s, pick(r, []string{"minContains", "maxContains"}), at)
		}
	case "allOf", "anyOf", "oneOf":
		s[keyword] = r.list(at.sameValue())
		if keyword != "allOf" && r.oneIn(3) {
			s[keyword] = r.tagged(at.child())
		}
	case "not", "then", "else":
		s[keyword] = r.schema(at.sameValue())
	case "if":
		s[keyword] = r.schema(at.sameValue())
		for _, arm := range some(r, []string{"then", "else"}, 2) {
			r.set(s, arm.(string), at)
		}
	}
}

func (r *Random) named(names []any, at position) object {
	schemas := object{}
	for _, name := range names {
		schemas[name.(string)] = r.schema(at)
	}
	return schemas
}

func (r *Random) list(at position) []any {
	schemas := make([]any, 1+r.rand.IntN(3))
	for i := range schemas {
		schemas[i] = r.schema(at)
	}
	return schemas
}

// tagged returns the branches of a union whose tag is the key "kind".
func (r *Random) tagged(at position) []any {
	var branches []any
	for _, tag := range texts[1 : 3+r.rand.IntN(2)] {
		properties := r.named(some(r, keys, 2), at)
		properties["kind"] = object{"const": tag}
		branches = append(branches, object{"type": "object", "properties": properties, "required": []any{"kind"}})
	}
	return branches
}
