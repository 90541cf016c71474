package load

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

// A contract that is split over files keeps its shared schemas in files that are neither an OpenAPI document nor one
// schema. As a source, such a collection gives the schemas that it names.

// isCollection reports whether a file only holds components, as a document without its version would, or is only a
// map of schemas.
func isCollection(root *source.Node) bool {
	if !root.Is(source.Object) || root.Get("asyncapi") != nil || root.Get("paths") != nil || slices.ContainsFunc(root.Keys(), isSchemaOnlyKey) {
		return false
	}
	return root.Get("components").Get("schemas").Is(source.Object) || isMapOfSchemas(root)
}

// isSchemaOnlyKey reports whether a key at the top of a file shows that the file is one schema.
func isSchemaOnlyKey(key string) bool {
	return IsKeyword(key) && !slices.Contains([]string{"$comment", "title", "description", "externalDocs"}, key)
}

// isMapOfSchemas tells such a map from one of parameters, responses, paths or security schemes, and from other data.
func isMapOfSchemas(root *source.Node) bool {
	certain := false
	for _, member := range root.Members {
		value := member.Value
		switch kind := value.Get("type"); {
		case member.Key == "$comment" || strings.HasPrefix(member.Key, "x-"):
		case !value.Is(source.Object) || value.Get("in") != nil:
			return false
		case kind.Is(source.String) && !slices.Contains([]string{"object", "array", "string", "integer", "number", "boolean", "null"}, kind.Text):
			return false
		case slices.ContainsFunc([]string{"type", "properties", "items", "enum", "allOf", "anyOf", "oneOf"}, func(k string) bool { return value.Get(k) != nil }):
			certain = true
		case !slices.ContainsFunc(value.Keys(), IsKeyword) || value.Get("content") != nil:
			return false
		}
	}
	return certain
}

func (l *loader) collection(f *file) {
	root := l.root(f, dialect{Dialect: l.Dialect})
	l.errors(root)
	if !isMapOfSchemas(f.Root) {
		l.linkComponentFiles(f)
		l.componentSchemas(root)
		return
	}
	for entry := range root.children() {
		if entry.name != "$comment" && !entry.isExtension() {
			markRetired(l.namedSchema(entry, entry.name))
		}
	}
}
