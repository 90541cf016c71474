package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

// mostProperties is the most keys that an object may have in all, and not be a map.
const mostProperties = 200

// infer returns the plainest OpenAPI 3.0 schema that admits all of the values.
func infer(values []*source.Node) *source.Node {
	present := slices.DeleteFunc(slices.Clone(values), func(v *source.Node) bool { return v.Is(source.Null) })
	if slices.ContainsFunc(present, func(v *source.Node) bool { return v.Kind != present[0].Kind }) {
		return literal(`{}`)
	}
	var schema *source.Node
	switch {
	case len(present) == 0 || present[0].Is(source.String):
		schema = literal(`{"type": "string"}`)
	case present[0].Is(source.Bool):
		schema = literal(`{"type": "boolean"}`)
	case present[0].Is(source.Object):
		schema = inferObject(present)
	case present[0].Is(source.Array):
		var items []*source.Node
		for _, v := range present {
			items = append(items, v.Items...)
		}
		schema = literal(`{"type": "array"}`)
		set(schema, "items", infer(items))
	case slices.ContainsFunc(present, func(v *source.Node) bool { return strings.ContainsAny(v.Text, ".eE") }):
		schema = literal(`{"type": "number", "format": "double"}`)
	default:
		schema = literal(`{"type": "integer", "format": "int64"}`)
	}
	if len(present) < len(values) {
		set(schema, "nullable", literal("true"))
	}
	return schema
}

// inferObject returns a map if the keys are all numbers or very many, and otherwise a property for each key.
func inferObject(objects []*source.Node) *source.Node {
	var keys, required []string
	var all []*source.Node
	byKey := map[string][]*source.Node{}
	for _, object := range objects {
		for _, m := range object.Members {
			if byKey[m.Key] == nil {
				keys = append(keys, m.Key)
			}
			byKey[m.Key], all = append(byKey[m.Key], m.Value), append(all, m.Value)
		}
	}
	schema := literal(`{"type": "object"}`)
	if len(keys) > mostProperties || len(keys) > 0 && strings.Trim(strings.Join(keys, ""), "0123456789") == "" {
		set(schema, "additionalProperties", infer(all))
		return schema
	}
	set(schema, "properties", literal(`{}`))
	for _, key := range keys {
		set(schema.Get("properties"), key, infer(byKey[key]))
		if len(byKey[key]) == len(objects) {
			required = append(required, key)
		}
	}
	if required != nil {
		set(schema, "required", literal("%s", must(json.Marshal(required))))
	}
	return schema
}
