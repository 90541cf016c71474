package runtime

import (
	"github.com/charter/charter/runtime/wire"
)

// Media is one media type of a body.
type Media struct {
	// Type is as the contract writes it, and may have parameters or wildcards.
	Type string
	Kind MediaKind
	// Schema describes the body as JSON. In a streamed response it describes
	// one item; a request's JSON Lines are validated as one array.
	Schema *wire.Schema
	// Envelope marks events whose schema has the fields event, id, retry and
	// data. Otherwise it describes the data alone.
	Envelope bool
	// Positional marks a multipart body that is an array, with one item for each part. The
	// Property of its Encodings is then an index, or "*" for the remaining parts.
	Positional bool
	// LongText marks the raw bytes of a response that has x-charter-stream.
	LongText  bool
	Encodings []Encoding
}

// Encoding says how one property of a form or multipart body is written.
type Encoding struct {
	Property      string
	ContentType   string
	Style         string
	Explode       bool
	AllowReserved bool
	// TransferEncoding is the Content-Transfer-Encoding that a part may state, because its schema describes the encoded text.
	TransferEncoding string
	// Headers are those of each of the property's parts, in a multipart request.
	Headers Params
}

// MediaKind is the way in which a body is read and written.
type MediaKind uint8

// The kinds of body.
const (
	MediaJSON      MediaKind = iota // application/json, +json, and a wildcard with a structured schema
	MediaForm                       // application/x-www-form-urlencoded
	MediaMultipart                  // multipart/form-data, and other multipart types with prefixEncoding or itemEncoding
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
