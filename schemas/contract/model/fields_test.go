package model_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/oracle"
	"github.com/charter/charter/schemas/internal/solve"
)

// fieldExample is a schema that sets one field of model.Schema, and a value that only this field rejects.
type fieldExample struct{ schema, invalid string }

var fieldExamples = map[string][]fieldExample{
	"Never":                 {{`{x-charter-retired: Gone.}`, `1`}},
	"Types":                 {{`{type: string}`, `1`}},
	"Enum":                  {{`{enum: [1, 2]}`, `3`}},
	"Format":                {{`{format: date}`, `"a"`}},
	"Version":               {{`{x-charter-version: true}`, `"a"`}},
	"Minimum":               {{`{minimum: 2}`, `1`}},
	"ExclusiveMinimum":      {{`{exclusiveMinimum: 2}`, `2`}},
	"Maximum":               {{`{maximum: 2}`, `3`}},
	"ExclusiveMaximum":      {{`{exclusiveMaximum: 2}`, `2`}},
	"MultipleOf":            {{`{multipleOf: 2}`, `3`}},
	"Length":                {{`{minLength: 2}`, `"a"`}, {`{maxLength: 0}`, `"a"`}},
	"Pattern":               {{`{pattern: b}`, `"a"`}},
	"PrefixItems":           {{`{prefixItems: [{type: string}]}`, `[1]`}},
	"Items":                 {{`{items: {type: string}}`, `[1]`}},
	"ItemCount":             {{`{minItems: 2}`, `[1]`}, {`{maxItems: 0}`, `[1]`}},
	"UniqueItems":           {{`{uniqueItems: true}`, `[1,1]`}},
	"Contains":              {{`{contains: {type: string}}`, `[1]`}, {`{contains: {}, minContains: 0, maxContains: 1}`, `[1,2]`}},
	"UnevaluatedItems":      {{`{unevaluatedItems: false, anyOf: [{minItems: 1}, {maxItems: 3}]}`, `[1]`}},
	"Properties":            {{`{properties: {a: {type: string}}}`, `{"a":1}`}},
	"PatternProperties":     {{`{patternProperties: {a: {type: string}}}`, `{"a":1}`}},
	"AdditionalProperties":  {{`{additionalProperties: false}`, `{"a":1}`}},
	"Required":              {{`{required: [a]}`, `{}`}},
	"PropertyCount":         {{`{minProperties: 1}`, `{}`}, {`{maxProperties: 0}`, `{"a":1}`}},
	"PropertyNames":         {{`{propertyNames: {pattern: b}}`, `{"a":1}`}},
	"Dependencies":          {{`{dependentRequired: {a: [b]}}`, `{"a":1}`}, {`{dependentSchemas: {a: {required: [b]}}}`, `{"a":1}`}},
	"UnevaluatedProperties": {{`{unevaluatedProperties: false, anyOf: [{patternProperties: {b: {}}}, {}]}`, `{"a":1}`}},
	"Ref":                   {{`{$ref: '#/$defs/A', $defs: {A: {type: string}}}`, `1`}},
	"AllOf":                 {{`{allOf: [{pattern: a}, {pattern: b}]}`, `"a"`}},
	"AnyOf":                 {{`{anyOf: [{type: string}, {type: array}]}`, `1`}},
	"OneOf":                 {{`{oneOf: [{minimum: 1}, {maximum: 3}]}`, `2`}},
	"Discriminator":         {{`{discriminator: {propertyName: k}, anyOf: [{properties: {k: {const: a}}}, {properties: {k: {const: b}}}]}`, `{}`}},
	"Not":                   {{`{not: {type: string}}`, `"a"`}},
	"If":                    {{`{if: {minimum: 2}, then: {maximum: 3}}`, `4`}},
	"Then":                  {{`{if: {minimum: 2}, then: {maximum: 3}}`, `4`}},
	"Else":                  {{`{if: {minimum: 2}, else: {minimum: 1}}`, `0`}},
}

// These fields of Schema do not validate anything.
var otherFields = []string{"Name", "Pos", "Pointer", "Node", "Annotations"}

// A new field of Schema fails this test until it has an example, and until every package handles it.
func TestEveryFieldIsHandled(t *testing.T) {
	for field := range reflect.TypeFor[model.Schema]().Fields() {
		if len(fieldExamples[field.Name]) == 0 && !slices.Contains(otherFields, field.Name) {
			t.Errorf("Schema.%s has no entry in fieldExamples", field.Name)
		}
		for _, example := range fieldExamples[field.Name] {
			t.Run(field.Name, func(t *testing.T) { checkField(t, field.Name, example) })
		}
	}
}

func checkField(t *testing.T, name string, example fieldExample) {
	contract, findings := load.Bytes("Root.yaml", []byte(example.schema))
	if findings.Failed() {
		t.Fatal(findings)
	}
	s, invalid := contract.Documents[0].Schema, []byte(example.invalid)
	field := reflect.ValueOf(s).Elem().FieldByName(name)
	if field.IsZero() {
		t.Fatal("the loader does not set it")
	}
	if s.Keywords() == 0 {
		t.Error("Schema.Keywords misses it")
	}
	for _, child := range subschemasIn(field) {
		if !slices.Contains(slices.Collect(s.Children()), child) {
			t.Error("Schema.Children misses it")
		}
	}
	if accepted, err := oracle.New(wire.Neutral).Accepts(s, invalid); accepted || err != nil {
		t.Errorf("the oracle misses it (%v)", err)
	}

	// The oracle does not merge, so it shows whether the merged schema still has the keyword.
	c, other := compile.New(), &model.Schema{Not: &model.Schema{Types: wire.Null}}
	for _, merged := range []*model.Schema{c.Merger.And(s, other), c.Merger.And(other, s)} {
		if accepted, _ := oracle.New(wire.Neutral).Accepts(c.Merger.Flat(merged), invalid); accepted {
			t.Fatal("merging misses it")
		}
	}
	if c.Schema(s).Accepts(invalid, nil) {
		t.Fatal("compiling misses it")
	}

	solver := solve.NewSpace(c, wire.Neutral).Solver(1)
	if !slices.ContainsFunc(solver.Parts(s), func(p solve.Part) bool { return !solver.Accepts(invalid, solver.Only(p)) }) {
		t.Error("the solver's Parts or Only misses it")
	}
	sameType := solver.Derive(model.Schema{Types: wire.TypeOf(invalid)})
	if _, verdict := solver.Solve(solve.Style{}, sameType, solver.Not(s)); verdict != solve.Found {
		t.Error("the solver finds no value that fails it")
	}

	bundled, _ := load.Bytes("openapi.json", bundle.Document(contract))
	i := slices.IndexFunc(bundled.Schemas, func(s *model.Schema) bool { return s.Name == "Root" })
	if i < 0 || compile.New().Schema(bundled.Schemas[i]).Accepts(invalid, nil) {
		t.Error("the bundle misses it")
	}
}

// subschemasIn finds the schemas in a field's value by reflection.
func subschemasIn(v reflect.Value) (found []*model.Schema) {
	if s, ok := v.Interface().(*model.Schema); ok && s != nil {
		return []*model.Schema{s}
	}
	v = reflect.Indirect(v)
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			found = append(found, subschemasIn(v.Index(i))...)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				found = append(found, subschemasIn(value)...)
			}
		}
	}
	return found
}

func TestEveryAnnotationIsMerged(t *testing.T) {
	// These choose the Go type of the one schema on which they are written.
	notInherited := []string{"GoName", "GoType", "GoImport", "GoImportName"}
	for field := range reflect.TypeFor[model.Annotations]().Fields() {
		var base model.Schema
		switch v := reflect.ValueOf(&base.Annotations).Elem().FieldByName(field.Name); v.Kind() {
		case reflect.Bool:
			v.SetBool(true)
		case reflect.String:
			v.SetString("a")
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		case reflect.Map:
			v.Set(reflect.MakeMap(v.Type()))
		}
		flat := new(model.Merger).Flat(&model.Schema{Ref: &base, Types: wire.String})
		if lost := reflect.ValueOf(flat.Annotations).FieldByName(field.Name).IsZero(); lost != slices.Contains(notInherited, field.Name) {
			t.Errorf("Annotations.%s: lost in merging is %v", field.Name, lost)
		}
	}
}
