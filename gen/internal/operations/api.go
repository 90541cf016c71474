// Package operations generates what a contract's operations need beside their
// types: the catalog, the error values, the server and the client. The code only
// ties Go types to the catalog. All behaviour is the runtime's.
package operations

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
)

// Options say which operations to generate, and which of their sides.
type Options struct {
	Server, Client, Middleware bool
	// TablesOnly gives the operations no Go types, which middleware does not need.
	TablesOnly bool
	// Tags keeps only the operations that have one of them.
	Tags []string
}

// API is the operations of one package. Its names have their text once its shapes are finished.
type API struct {
	Options
	Findings finding.List

	Operations, Webhooks []*Operation
	Errors               []Error
	// Auth authenticates the callers of the operations, and hookAuth the senders of webhooks.
	Auth, hookAuth Authenticator

	Handler, NewServer, ServerFor, ClientType, NewClient, Catalog, Document *names.Name
	goExamples                                                              *names.Name
	sender, newSender, serverURL, middlewareFunc                            *names.Name

	contract *model.Contract
	catalog  *runtime.Catalog
	shapes   *shape.Builder
	schemes  []*scheme
	// wrappers are the response types, and shared those that several operations may use.
	wrappers []*wrapper
	shared   map[wrapperKey]*wrapper
	// manyStatuses holds the components of responses that are used under more than one status.
	manyStatuses map[string]bool
}

// Error is the variable of one code.
type Error struct {
	Name *names.Name
	Code runtime.Code
	// Row is nil for a standard code.
	Row *model.ErrorCode
	// Imported is the variable of an imported project that has the value, or nil.
	Imported *jen.Statement
	// details is the Go type of the row's details, or nil.
	details *shape.Type
}

// Operation is one operation, webhook or callback.
type Operation struct {
	Model *model.Operation
	// Name is that of its methods.
	Name *names.Name

	route  *runtime.Route
	params *shape.Type // or nil
	// bodies are the Go values that the request's body can be. Several are the fields of bodyStruct.
	bodies     []*body
	bodyStruct *names.Name
	variants   []*variant
	// result is the sealed interface of the variants, or nil where a handler and a client each have only one.
	result *names.Name
	// receiver is a webhook's constructor of an http.Handler.
	receiver *names.Name
	// iterator is the client's method that reads all the pages. It is generated if pages is not nil.
	iterator *names.Name
	pages    *compile.Pages
}

// New chooses the shapes of a contract's operations, and asks for their names.
func New(c *model.Contract, shapes *shape.Builder, o Options) *API {
	a := &API{Options: o, contract: c, shapes: shapes, catalog: shapes.Compiler.Catalog(c), shared: map[wrapperKey]*wrapper{}}
	a.manyStatuses = componentsWithManyStatuses(c)
	a.Operations = a.operations(c.Operations, a.catalog.Routes)
	a.Webhooks = a.operations(c.Webhooks, a.catalog.Webhooks)
	if len(c.Operations)+len(c.Webhooks)+len(c.Errors) == 0 {
		return a
	}
	a.nameErrors()
	a.nameSchemes()
	a.Handler, a.NewServer = a.standardName("Handler", "APIHandler"), a.standardName("NewServer", "NewAPIServer")
	a.ServerFor = a.standardName("ServerFor", "APIServerFor")
	a.ClientType, a.NewClient = a.standardName("Client", "APIClient"), a.standardName("NewClient", "NewAPIClient")
	a.Catalog, a.Document = a.standardName("Catalog", "RouteCatalog"), a.standardName("OpenAPI", "OpenAPIDocument")
	a.sender, a.newSender = a.standardName("WebhookSender", "APIWebhookSender"), a.standardName("NewWebhookSender", "NewAPIWebhookSender")
	a.goExamples = a.standardName("GoExamples", "APIGoExamples")
	a.serverURL = a.standardName("ServerURL", "DefaultServerURL")
	a.middlewareFunc = a.standardName("Middleware", "APIMiddleware")
	return a
}

func (a *API) standardName(name, other string) *names.Name {
	return a.shapes.Scope.Request(names.NameRequest{Rank: names.Standard, Text: name, Others: []string{other}})
}

// derived asks for a name in the package that is made from an operation's.
func (a *API) derived(prefix string, op *Operation, text string, others ...string) *names.Name {
	return a.shapes.Scope.Request(names.NameRequest{Rank: names.Operation, Prefix: prefix, Base: op.Name, Text: text, Others: others, SortKey: op.Model.ID})
}

// vetMethods are the method names for which go vet requires a certain signature.
var vetMethods = []string{
	"As", "Format", "GobDecode", "GobEncode", "Is", "MarshalJSON", "MarshalXML", "ReadByte", "ReadRune",
	"UnmarshalJSON", "UnmarshalXML", "UnreadByte", "UnreadRune", "Unwrap", "WriteByte",
}

// operations builds those that are generated. All have names, so that a filter renames nothing.
func (a *API) operations(all []*model.Operation, routes []*runtime.Route) (kept []*Operation) {
	var methods names.Scope
	methods.Reserve(vetMethods...)
	for _, m := range all {
		op := &Operation{Model: m, Name: methods.RequestKey(names.Declared, nil, m.ID, m.GoName)}
		if m.Pagination != nil {
			op.iterator = methods.Request(names.NameRequest{Rank: names.Operation, Base: op.Name, Text: "All", Others: []string{"AllPages"}, SortKey: m.ID})
		}
		if m.Planned {
			continue
		}
		op.route, routes = routes[0], routes[1:]
		tags := m.Tags
		if m.CallbackOf != nil {
			tags = slices.Concat(tags, m.CallbackOf.Tags)
		}
		if len(a.Tags) == 0 || slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(a.Tags, tag) }) {
			kept = append(kept, op)
		}
	}
	methods.Assign()
	if a.TablesOnly {
		return kept
	}
	for _, op := range kept {
		a.shapeRequest(op)
		a.shapeResponses(op)
		a.fitExtensions(op)
		if op.route.Webhook {
			op.receiver = a.derived("New", op, "Receiver")
		}
	}
	return kept
}

func (a *API) fitExtensions(op *Operation) {
	pages, findings := a.shapes.Compiler.Pages(op.Model)
	a.Findings = append(append(a.Findings, findings...), a.shapes.Compiler.CheckLongTexts(op.Model)...)
	if a.calls(op) {
		op.pages = pages
	}
}

// calls reports whether the package has the side that sends the operation's requests.
func (a *API) calls(op *Operation) bool {
	if op.route.Webhook {
		return a.Server
	}
	return a.Client && !op.route.ServerOnly
}

func (a *API) nameErrors() {
	want := func(code runtime.Code, place, chosen string) Error {
		request := names.NameRequest{Rank: names.ErrorCode, Prefix: "Err", Text: names.Words(code.Name()), Others: []string{names.Spelled(code.Name())}, SortKey: place + code.Name(), Key: code.Name()}
		if chosen != "" { // it keeps the rank, so that it cannot take the name of a standard code
			request.Prefix, request.Text, request.Others = "", names.Verbatim(chosen), []string{names.Verbatim(chosen) + request.Text}
		}
		return Error{Name: a.shapes.Scope.Request(request), Code: code}
	}
	for _, code := range runtime.StandardCodes() {
		a.Errors = append(a.Errors, want(code, "0", ""))
	}
	for _, code := range a.catalog.Errors {
		row := a.contract.Errors[slices.IndexFunc(a.contract.Errors, func(row *model.ErrorCode) bool { return row.Code == code.Name() })]
		e := want(code, "1", row.GoName)
		e.Row = row
		if e.Row.Details != nil {
			e.details = a.shapeDetails(e.Row)
		}
		a.Errors = append(a.Errors, e)
	}
}

// shapeDetails returns the type of a code's details. In a package without types, that is raw JSON.
func (a *API) shapeDetails(row *model.ErrorCode) *shape.Type {
	if a.TablesOnly {
		return a.shapes.Type(nil, shape.NameHint{})
	}
	name := names.Words(row.Code)
	if row.GoName != "" {
		name = strings.TrimPrefix(names.Verbatim(row.GoName), "Err")
	}
	t := a.shapes.Type(row.Details, shape.NameHint{Text: name + "Details"}).Value()
	a.shapes.Receive(t)
	return t
}
