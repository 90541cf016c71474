package runtime

import (
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// Media is one media type of a body.
type Media struct {
	// Type is as the contract writes it, and may have parameters or wildcards.
	Type string
	Kind MediaKind
	// Schema describes the body as JSON. In a streamed response it describes
	// one item; a request's JSON Lines are held as one array.
	Schema *wire.Schema
	// Envelope marks events whose schema has the fields event, id, retry and
	// data. Otherwise it describes the data alone.
	Envelope  bool
	Encodings []Encoding
}

// Encoding says how one property of a form or multipart body is written.
type Encoding struct {
	Property      string
	ContentType   string
	Style         string
	Explode       bool
	AllowReserved bool
	// Headers are those of each of the property's parts, in a multipart request.
	Headers Params
}

// MediaKind is the way in which a body is read and written.
type MediaKind uint8

// The kinds of body.
const (
	MediaJSON      MediaKind = iota // application/json, +json, and a wildcard with a structured schema
	MediaForm                       // application/x-www-form-urlencoded
	MediaMultipart                  // multipart/form-data
	MediaText                       // one string, number or boolean
	MediaBinary                     // bytes that are passed on as a [File]
	MediaEvents                     // server-sent events
	MediaLines                      // JSON Lines and JSON text sequences
	MediaUnchecked                  // a structured schema in a syntax that charter does not read, such as XML
)

// GoString returns the name of the constant.
func (k MediaKind) GoString() string {
	return "Media" + [...]string{"JSON", "Form", "Multipart", "Text", "Binary", "Events", "Lines", "Unchecked"}[k]
}

// Streamed reports whether a response of this kind is a sequence of items.
func (k MediaKind) Streamed() bool { return k == MediaEvents || k == MediaLines }

// Raw reports whether a body of this kind is passed on as bytes.
func (k MediaKind) Raw() bool { return k == MediaBinary || k == MediaUnchecked }

// KindOf classifies a media type with its schema, which may be nil.
func KindOf(mediaType string, schema *wire.Schema) MediaKind {
	for schema != nil && schema.Ref != nil {
		schema = schema.Ref
	}
	if schema == nil {
		schema = new(wire.Schema)
	}
	essence := essenceOf(mediaType)
	kind, known := syntaxOf(essence)
	switch {
	case schema.Format == "binary" && kind != MediaEvents,
		schema.Format == "byte" && !known && !strings.HasPrefix(essence, "text/"),
		// With no properties, nothing says which parts are files.
		known && kind == MediaMultipart && !constrained(schema):
		return MediaBinary
	case known:
		return kind
	}
	const scalars = wire.String | wire.Number | wire.Integer | wire.Boolean
	types := schema.Types &^ wire.Null
	free := types&^wire.String == 0 && !constrained(schema)
	switch {
	case free && (essence == "text/plain" || types != 0 && strings.HasPrefix(essence, "text/")):
		return MediaText
	case free:
		return MediaBinary
	case types != 0 && types&^scalars == 0 && essence != "*/*", types == wire.String:
		return MediaText
	case essence == "*/*" || essence == "application/*":
		return MediaJSON
	}
	return MediaUnchecked
}

// constrained reports whether s says more of a value than its type.
func constrained(s *wire.Schema) bool {
	return s.Never || s.Version || s.Enum != nil || s.Format != "" || s.Pattern != "" || s.Length != wire.Range{} ||
		s.Minimum+s.Maximum+s.ExclusiveMinimum+s.ExclusiveMaximum+s.MultipleOf != "" ||
		s.Items != nil || s.PrefixItems != nil || s.ItemCount != wire.Range{} || s.UniqueItems ||
		s.Properties != nil || s.PatternProperties != nil || s.AdditionalProperties != nil || s.PropertyCount != wire.Range{} ||
		s.OneOf != nil || s.AnyOf != nil || s.MultiPass != nil
}

// syntaxOf returns the kind of a media type whose syntax charter reads.
func syntaxOf(essence string) (MediaKind, bool) {
	switch essence {
	case "application/json", "text/json", "application/x-json":
		return MediaJSON, true
	case "application/x-www-form-urlencoded":
		return MediaForm, true
	case "multipart/form-data":
		return MediaMultipart, true
	case "text/event-stream":
		return MediaEvents, true
	case "application/jsonl", "application/x-jsonl", "application/jsonlines", "application/x-jsonlines",
		"application/ndjson", "application/x-ndjson", "application/json-seq":
		return MediaLines, true
	}
	if strings.HasSuffix(essence, "+json-seq") {
		return MediaLines, true
	}
	return MediaJSON, strings.HasSuffix(essence, "+json") || strings.HasPrefix(essence, "application/x-amz-json-")
}

// essenceOf returns a media type in lower case, without its parameters.
func essenceOf(mediaType string) string {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

// covers returns how exactly the essence of a range names another: 0 for not at
// all, up to 3 for in full.
func covers(pattern, essence string) int {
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
