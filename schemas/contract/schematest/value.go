package schematest

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Value returns a value that resembles a document from [Random.Schema] or [Random.Mutate].
// It may be valid or not.
func (r *Random) Value(schema []byte) []byte {
	root := decode(schema)
	return encode(r.near(root, root, 5))
}

func (r *Random) near(root object, schema any, depth int) any {
	s, ok := schema.(object)
	if !ok || depth == 0 || r.oneIn(15) {
		return r.anything(min(depth, 2))
	}
	s = r.flatten(root, s)
	if value, ok := s["const"]; ok {
		return value
	}
	if values, ok := s["enum"].([]any); ok {
		return pick(r, values)
	}
	kind := r.kind(s)
	if r.lossy {
		if value := r.lossyValue(s, kind); value != nil {
			return value
		}
	}
	switch kind {
	case "null":
		return nil
	case "boolean":
		return r.oneIn(2)
	case "integer", "number":
		return pick(r, numbers)
	case "string":
		return pick(r, texts)
	case "array":
		return r.nearArray(root, s, depth-1)
	case "object":
		return r.nearObject(root, s, depth-1)
	}
	return r.anything(2)
}

// flatten roughly merges s with a random choice of the subschemas that apply to the same value.
func (r *Random) flatten(root, s object) object {
	var others []any
	if ref, _ := s["$ref"].(string); ref == "#" {
		others = append(others, root)
	} else if ref != "" {
		others = append(others, root["$defs"].(object)[strings.TrimPrefix(ref, "#/$defs/")])
	}
	all, _ := s["allOf"].([]any)
	others = append(others, all...)
	for _, union := range []string{"anyOf", "oneOf"} {
		if branches, ok := s[union].([]any); ok {
			others = append(others, pick(r, branches))
		}
	}
	others = append(others, s[pick(r, []string{"if", "then", "else"})])

	merged := maps.Clone(s)
	for _, other := range others {
		if other, ok := other.(object); ok {
			merge(merged, r.flatten(root, other))
		}
	}
	return merged
}

func merge(into, from object) {
	for keyword, value := range from {
		if own, ok := into[keyword]; !ok {
			into[keyword] = value
		} else if keyword == "properties" {
			both := maps.Clone(value.(object))
			maps.Copy(both, own.(object))
			into[keyword] = both
		}
	}
}

// kind returns a type that s states, or whose keywords it has.
func (r *Random) kind(s object) string {
	switch stated := s["type"].(type) {
	case string:
		return stated
	case []any:
		return pick(r, stated).(string)
	}
	for _, kind := range slices.Backward(types) {
		if slices.ContainsFunc(typeKeywords[kind], func(keyword string) bool { return s[keyword] != nil }) {
			return kind
		}
	}
	return ""
}

func (r *Random) nearArray(root, s object, depth int) []any {
	prefix, _ := s["prefixItems"].([]any)
	items := make([]any, r.rand.IntN(4))
	for i := range items {
		schema := s["items"]
		if i < len(prefix) {
			schema = prefix[i]
		} else if schema == nil {
			schema = s["contains"]
		}
		items[i] = r.near(root, schema, depth)
	}
	if r.lossy {
		return r.addNearCopy(items)
	}
	return items
}

func (r *Random) nearObject(root, s object, depth int) object {
	properties, _ := s["properties"].(object)
	required, _ := s["required"].([]any)
	value := object{}
	for _, key := range keys {
		schema, declared := properties[key]
		if !declared {
			schema = s["additionalProperties"]
		}
		if slices.Contains(required, any(key)) && !r.oneIn(10) || declared && r.oneIn(2) || r.oneIn(8) {
			value[key] = r.near(root, schema, depth)
		}
	}
	return value
}

func (r *Random) scalar() any {
	return pick(r, []any{nil, r.oneIn(2), pick(r, numbers), pick(r, numbers), pick(r, texts), pick(r, texts)})
}

func (r *Random) anything(depth int) any {
	if depth == 0 || !r.oneIn(3) {
		return r.scalar()
	}
	items, members := []any{}, object{}
	for range r.rand.IntN(3) {
		item := r.anything(depth - 1)
		items, members[pick(r, keys)] = append(items, item), item
	}
	return pick(r, []any{items, members})
}

func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // only JSON values are ever built
	}
	return text
}

func decode(schema []byte) (root object) {
	d := json.NewDecoder(bytes.NewReader(schema))
	d.UseNumber()
	if err := d.Decode(&root); err != nil {
		panic("schematest: not a schema of this package: " + err.Error())
	}
	return root
}
