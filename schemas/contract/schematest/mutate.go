package schematest

import (
	"bytes"
	"maps"
	"slices"
)

// Mutate returns a document of [Random.Schema] with one keyword of one
// subschema added, removed or changed. The meaning may stay the same.
func (r *Random) Mutate(schema []byte) []byte {
	for {
		root := decode(schema)
		named, refs := root["$defs"].(object)
		subschemas := collect(nil, root, position{depth: 2, refs: refs})
		for _, name := range slices.Sorted(maps.Keys(named)) {
			subschemas = collect(subschemas, named[name], position{depth: 2, refs: true, inDefs: true})
		}
		r.edit(pick(r, subschemas))
		if edited := encode(root); !bytes.Equal(edited, schema) {
			return edited
		}
	}
}

// subschema is a subschema that can be edited.
type subschema struct {
	schema object
	at     position
}

func collect(subschemas []subschema, schema any, at position) []subschema {
	s, ok := schema.(object)
	if !ok {
		return subschemas
	}
	subschemas = append(subschemas, subschema{s, at})
	for _, keyword := range slices.Sorted(maps.Keys(s)) {
		below, children := at, []any{s[keyword]}
		switch keyword {
		case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas":
		case "properties", "patternProperties", "additionalProperties", "unevaluatedProperties",
			"prefixItems", "items", "contains", "unevaluatedItems", "propertyNames":
			below.nested = true
		default:
			continue
		}
		if list, ok := s[keyword].([]any); ok {
			children = list
		} else if keyword == "properties" || keyword == "patternProperties" || keyword == "dependentSchemas" {
			named := s[keyword].(object)
			children = nil
			for _, name := range slices.Sorted(maps.Keys(named)) {
				children = append(children, named[name])
			}
		}
		for _, child := range children {
			subschemas = collect(subschemas, child, below)
		}
	}
	return subschemas
}

func (r *Random) edit(target subschema) {
	s := target.schema
	present := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(keyword string) bool { return keyword == "$schema" || keyword == "$defs" })
	if len(present) == 0 || r.oneIn(3) {
		r.set(s, pick(r, slices.Concat(typeKeywords[r.kind(s)], typeKeywords[r.kind(s)], generalKeywords, directionKeywords)), target.at)
		return
	}
	keyword := pick(r, present)
	list, _ := s[keyword].([]any)
	switch {
	case len(list) > 1 && r.oneIn(2):
		r.rand.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		s[keyword] = list[r.rand.IntN(2):]
	case r.oneIn(2):
		delete(s, keyword)
	default:
		r.set(s, keyword, target.at)
	}
}
