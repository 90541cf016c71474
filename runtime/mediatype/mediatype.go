// Package mediatype normalizes, compares and classifies media types, for the
// runtime and for charter's tools. It may change in any release.
package mediatype

import (
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// Essence returns a media type in lower case, without its parameters.
func Essence(mediaType string) string {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

// Covers returns how exactly a media range matches a media type, both from [Essence]:
// 0 for no match, 1 for */*, 2 for another wildcard and 3 for the same type.
func Covers(pattern, essence string) int {
	if pattern == essence {
		return 3
	}
	before, after, wild := strings.Cut(pattern, "*")
	switch {
	case pattern == "*/*":
		return 1
	case wild && strings.HasPrefix(essence, before) && strings.HasSuffix(essence, after):
		return 2
	}
	return 0
}

// Syntax returns the kind of a media type whose syntax charter reads.
func Syntax(essence string) (runtime.MediaKind, bool) {
	switch essence {
	case "application/json", "text/json", "application/x-json":
		return runtime.MediaJSON, true
	case "application/x-www-form-urlencoded":
		return runtime.MediaForm, true
	case "multipart/form-data":
		return runtime.MediaMultipart, true
	case "text/event-stream":
		return runtime.MediaEvents, true
	case "application/jsonl", "application/x-jsonl", "application/jsonlines", "application/x-jsonlines",
		"application/ndjson", "application/x-ndjson", "application/json-seq":
		return runtime.MediaLines, true
	}
	if strings.HasSuffix(essence, "+json-seq") {
		return runtime.MediaLines, true
	}
	return runtime.MediaJSON, strings.HasSuffix(essence, "+json") || strings.HasPrefix(essence, "application/x-amz-json-")
}

// KindOf classifies a media type with its schema, which may be nil.
func KindOf(mediaType string, schema *wire.Schema) runtime.MediaKind {
	for schema != nil && schema.Ref != nil {
		schema = schema.Ref
	}
	if schema == nil {
		schema = new(wire.Schema)
	}
	essence := Essence(mediaType)
	kind, known := Syntax(essence)
	switch {
	case schema.Format == "binary" && kind != runtime.MediaEvents,
		schema.Format == "byte" && !known && !strings.HasPrefix(essence, "text/"),
		// With no properties, nothing says which parts are files.
		known && kind == runtime.MediaMultipart && !schema.HasConstraints():
		return runtime.MediaBinary
	case known:
		return kind
	}
	const scalars = wire.String | wire.Number | wire.Integer | wire.Boolean
	types := schema.Types &^ wire.Null
	free := types&^wire.String == 0 && !schema.HasConstraints()
	switch {
	case free && (essence == "text/plain" || types != 0 && strings.HasPrefix(essence, "text/")):
		return runtime.MediaText
	case free:
		return runtime.MediaBinary
	case types != 0 && types&^scalars == 0 && essence != "*/*", types == wire.String:
		return runtime.MediaText
	case essence == "*/*" || essence == "application/*":
		return runtime.MediaJSON
	}
	return runtime.MediaUnchecked
}

// IsJSON reports whether a body of this media type is one JSON text.
func IsJSON(mediaType string) bool {
	kind, known := Syntax(Essence(mediaType))
	return known && kind == runtime.MediaJSON
}

// Key returns a media type in a form for comparison: its [Essence], and then
// its parameters except the charset, in lower case and without spaces.
func Key(mediaType string) string {
	key := Essence(mediaType)
	for _, parameter := range strings.Split(strings.ToLower(strings.ReplaceAll(mediaType, " ", "")), ";")[1:] {
		if !strings.HasPrefix(parameter, "charset=") {
			key += ";" + parameter
		}
	}
	return key
}
