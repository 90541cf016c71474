package model

import (
	"slices"
	"strconv"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
)

// Contract is everything that a project's sources declare, in their order.
type Contract struct {
	// Title, Version and Description come from the first OpenAPI source's info.
	Title, Version, Description string
	// Server and BasePath are as in [Operation], for the first source that has servers. If
	// none has, they are the first operation's.
	Server, BasePath string
	Documents        []*Document
	Operations       []*Operation
	// Webhooks are the requests that the API sends: webhooks and callbacks.
	Webhooks []*Operation
	// Schemas are the named schemas: all those of the sources, and those that
	// are reached in other files.
	Schemas []*Schema
	Errors  []*ErrorCode
	// ErrorBody is nil if a failure is an RFC 9457 problem.
	ErrorBody *ErrorBody
	Schemes   []*SecurityScheme
	// Security is the top-level security of the document. It also applies to unknown paths.
	Security []Requirement
	// Warnings are the loader's findings that are not errors.
	Warnings finding.List
}

// Served returns the operations that are not planned.
func Served(operations []*Operation) []*Operation {
	return slices.DeleteFunc(slices.Clone(operations), func(op *Operation) bool { return op.Planned })
}

// Document is one file that was read.
type Document struct {
	File string
	Root *source.Node
	// Source is true if the file was listed as a source, and false if it is only referenced.
	Source bool
	// Imported is true if the file is not a source, and an imported project reads it.
	Imported bool
	// OpenAPI is the version that the file states, such as "2.0" or "3.1.0". It
	// is empty for a schema or a fragment.
	OpenAPI string
	// Schema is the file's root, where that is a schema.
	Schema *Schema
	// MetaSchema is the URL of the standard meta-schema that the file's schemas must satisfy.
	// It is empty for a dialect with custom vocabularies.
	MetaSchema string
}

// Operation is one method of one path, webhook or callback.
type Operation struct {
	// ID is unique among operations and webhooks. It is derived from the method
	// and path where operationId is missing or repeated.
	ID     string
	Pos    source.Position
	Method string // as it is sent
	// Path is the key as written, which may include a query string or a fragment. For a
	// webhook it is the name, and for a callback the URL expression.
	Path string
	// BasePath is the path of the first servers URL, with no slash at its end.
	BasePath string
	// Server is the first servers URL, with its variables' defaults, or empty.
	Server string
	// CallbackOf is the operation that declares this callback, or nil.
	CallbackOf *Operation
	// CallbackName is the callback's key under callbacks.
	CallbackName string
	// Node is the operation as written. Servers is the list of servers that applies to it, or nil.
	Node, Servers *source.Node

	Summary, Description string
	Tags                 []string
	Deprecated           bool
	Deprecation          *Deprecation // or nil
	GoName               string

	// Parameters include the path item's. Each template in Path has one.
	Parameters []*Parameter
	Body       *Body
	Responses  []*Response
	// Security is the operation's own, or else the document's. A caller must meet one of the
	// requirements. If there are none, every caller is allowed.
	Security []Requirement
	// Errors are the codes that x-charter-errors lists.
	Errors []Mention
	// Pagination is nil unless the operation has x-charter-pagination.
	Pagination *Pagination

	Planned    bool
	ServerOnly bool
	Reason     string
}

// Mention is a name and its position in a source.
type Mention struct {
	Name string
	Pos  source.Position
}

// Parameter is a request parameter or a response header.
type Parameter struct {
	Name string
	Pos  source.Position
	// In is path, query, header, cookie or querystring.
	In string
	// Style and Explode have their defaults filled in.
	Style           string
	Explode         bool
	Required        bool
	AllowReserved   bool
	AllowEmptyValue bool
	// MediaType is set where content gives the schema, and Style does not apply.
	MediaType string
	// Encodings are those of that media type.
	Encodings []Encoding
	// Schema is never nil.
	Schema      *Schema
	Description string
	Deprecated  bool
	Deprecation *Deprecation // or nil
	GoName      string
	Examples    []Example
}

// Body is a request body.
type Body struct {
	Pos         source.Position
	Description string
	Required    bool
	GoName      string
	Content     []*Media
}

// Response is one entry of responses.
type Response struct {
	// Status is a code such as "200", a range such as "4XX", or "default".
	Status      string
	Pos         source.Position
	Description string
	// Component is the key under components.responses, where it came from there.
	Component string
	// GoName is x-go-name, which takes the place of Component in Go names.
	GoName string
	// Middleware is x-charter-middleware: the response is not among a handler's results.
	Middleware bool
	Links      []*Link
	Headers    []*Parameter
	Content    []*Media
}

// Link is one entry of a response's links.
type Link struct {
	Name string
	// Node is the link as written.
	Node *source.Node
	// Operation is the link's target, or nil if that is not in the contract.
	Operation *Operation
}

// Media is one media type of a body or a response.
type Media struct {
	// Type is the key as written, which may have parameters or wildcards.
	Type string
	Pos  source.Position
	// Schema and ItemSchema are nil where absent.
	Schema     *Schema
	ItemSchema *Schema
	Encodings  []Encoding
	// Positional is set if Encodings come from prefixEncoding and itemEncoding. Each Property is then an index, or "*".
	Positional bool
	Examples   []Example
	// Stream is x-charter-stream.
	Stream bool
}

// Encoding says how one property of a form or multipart body is written.
type Encoding struct {
	Property    string
	Pos         source.Position
	ContentType string
	// Style is empty unless style, explode or allowReserved is written.
	Style         string
	Explode       bool
	AllowReserved bool
	Headers       []*Parameter
}

// Example is the example, or an entry of the examples, of a media type or parameter.
type Example struct {
	Name                 string // empty for example
	Value                *source.Node
	Summary, Description string
}

// Requirement allows a caller who satisfies all of its schemes. An empty one allows every caller.
type Requirement []SchemeUse

// SchemeUse names a security scheme, which may be undefined, and the scopes that are required.
type SchemeUse struct {
	Mention
	Scopes []string
}

// SecurityScheme is one entry of components.securitySchemes.
type SecurityScheme struct {
	Name        string
	Pos         source.Position
	Description string
	// Type is apiKey, http, oauth2, openIdConnect or mutualTLS.
	Type string
	// Scheme is an http scheme in lower case, such as basic or bearer.
	Scheme string
	// In and Parameter say where an API key is sent.
	In, Parameter string
	// Node is the scheme as written.
	Node *source.Node
}

// ErrorCode is one row of the document's x-charter-errors.
type ErrorCode struct {
	Code string
	Pos  source.Position
	// Status is 0 for a code whose status the service's own code chooses.
	Status      int
	Title       string
	Description string
	// GoName is x-go-name, the name of the code's value.
	GoName string
	// Details is the schema of the further members of a failure with this code, or nil.
	Details *Schema
	// Owners are package folders relative to the module.
	Owners []Mention
	Waiver *Waiver
	// EveryRoute is whether any operation may answer with the code. The loader adds it to each one's Errors.
	EveryRoute bool
	// Computed is whether the owners make the code at run time, so that no constant shows it.
	Computed bool
}

// StatusText returns the status of an error code for a reader: its number, or "any" if it has none.
func StatusText(status int) string {
	if status == 0 {
		return "any"
	}
	return strconv.Itoa(status)
}

// Waiver allows a code that is a synonym of a standard one.
type Waiver struct {
	Pos     source.Position
	Shadows string
	Reason  string
}
