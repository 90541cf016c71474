package main

import (
	"fmt"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// index is what the package generated lists. With no real documents it lists none, so that the benchmark still compiles.
type index struct {
	Contracts []string
	Documents []document
}

// document is the schema of a real document, and the type that sonic decodes it into.
type document struct{ Schema, Type string }

func documentsOf(contract *model.Contract) (all []document) {
	for _, o := range contract.Operations {
		if body := jsonBody(o); body != nil {
			all = append(all, document{body.Name, plainType(new(model.Merger), body, false)})
		}
	}
	return all
}

// plainType returns the type that users of encoding/json write for a schema that has no cycle:
// structs with tags, and a pointer where a value may be null or absent.
func plainType(m *model.Merger, schema *model.Schema, optional bool) string {
	if schema == nil {
		return "any"
	}
	s, pointer := m.Flat(schema), ""
	if optional || s.Types&wire.Null != 0 {
		pointer = "*"
	}
	switch s.Types &^ wire.Null {
	case wire.Boolean:
		return pointer + "bool"
	case wire.String:
		return pointer + "string"
	case wire.Integer:
		return pointer + "int64"
	case wire.Number, wire.Number | wire.Integer:
		return pointer + "float64"
	case wire.Array:
		return "[]" + plainType(m, s.Items, false)
	case wire.Object:
		if s.AdditionalProperties != nil && len(s.Properties) == 0 {
			return "map[string]" + plainType(m, s.AdditionalProperties, false)
		}
		fields := ""
		for i, p := range s.Properties {
			tag, optional := p.Name, !slices.Contains(s.Required, p.Name)
			if optional {
				tag += ",omitzero"
			}
			fields += fmt.Sprintf("F%d %s `json:%q`\n", i, plainType(m, p.Schema, optional), tag)
		}
		return pointer + "struct {\n" + fields + "}"
	}
	return "any"
}
