package operations

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime"
)

// DocumentFile is the served document, which is written beside the code that embeds it.
// It is not called openapi.json, since many keep their source as api/openapi.json.
const DocumentFile = "served.json"

// CompleteDocumentFile is the document with the server-only operations. It is written only if there are any.
const CompleteDocumentFile = "complete.json"

// CallsFile has the examples in Go for the reference. It is written only if the package has a server and a client.
const CallsFile = "calls.json"

// printer prints an API whose names are assigned.
type printer struct {
	*API
	*emit.Emitter
}

// Files returns the Go files of the operations, by name.
func (a *API) Files(e *emit.Emitter) map[string]*emit.Files {
	p, files := printer{a, e}, map[string]*emit.Files{}
	add := func(name string, wanted bool, fill func(*emit.Files)) {
		if wanted {
			files[name] = e.Files()
			fill(files[name])
		}
	}
	sided := a.Server || a.Client
	add("errors.go", len(a.Errors) > 0, p.errorValues)
	add("catalog.go", (sided || a.Middleware) && len(a.Errors) > 0, p.catalogFile)
	add("operations.go", sided && slices.ContainsFunc(slices.Concat(a.Operations, a.Webhooks), (*Operation).declaresTypes), p.operationTypes)
	add("server.go", a.Serves(), p.server)
	add("middleware.go", a.Guards(), p.middleware)
	add("client.go", a.Client && len(a.contract.Operations) > 0, p.client)
	add("webhooks.go", sided && len(a.Webhooks) > 0, p.webhooks)
	return files
}

// part returns the place in f for an operation's declarations. A large file is split by tag, and then by name.
func (op *Operation) part(f *emit.Files) *jen.File {
	tags := op.Model.Tags
	return f.Part(append(slices.Clip(tags[:min(len(tags), 1)]), op.Name.String())...)
}

// Serves reports whether the package has a server.
func (a *API) Serves() bool { return a.Server && len(a.contract.Operations) > 0 }

func (op *Operation) declaresTypes() bool {
	return op.bodyStruct != nil || op.result != nil || op.preconditions() != nil ||
		slices.ContainsFunc(op.variants, func(v *variant) bool { return v.wrapper != nil })
}

func id(name string) *jen.Statement { return jen.Id(name) }

// from returns a new statement that starts with code, which jennifer would otherwise change in place.
func from(code jen.Code) *jen.Statement { return jen.Add(code) }

func (p printer) pointerTo(name *names.Name) *jen.Statement { return jen.Op("*").Add(p.Name(name)) }

func contextParam() *jen.Statement { return id("ctx").Qual("context", "Context") }

func (p printer) exchangeParam() *jen.Statement { return id("x").Op("*").Add(p.Impl("Exchange")) }

// local returns the name of an unexported declaration that belongs to an operation.
func (op *Operation) local(role string) string {
	if op.route.Webhook {
		role = "hook" + names.Words(role)
	}
	return role + op.Name.String()
}

// arguments are the parameters of an operation's methods, after the context.
func (p printer) arguments(op *Operation) (params []jen.Code) {
	if op.params != nil {
		params = append(params, id("params").Add(p.Type(op.params)))
	}
	if op.bodyStruct != nil {
		params = append(params, id("body").Add(p.Name(op.bodyStruct)))
	} else if op.bodies != nil {
		params = append(params, id("body").Add(p.Type(op.bodies[0].held)))
	}
	return params
}

// bodyType returns the Go type of a payload in a struct field.
func (p printer) bodyType(body *payload) *jen.Statement {
	if !body.Kind.Streamed() {
		return p.Type(body.t)
	}
	item := p.Type(body.t)
	if body.wrapsEvents() {
		item = p.Runtime("Event").Types(item)
	}
	return jen.Qual("iter", "Seq2").Types(item, jen.Error())
}

func (p *payload) wrapsEvents() bool { return p.Kind == runtime.MediaEvents && !p.Envelope }

// returned is a result of a method, beside the error.
type returned struct {
	t, zero jen.Code
}

// plain is the result that is only a variant's body. It is nil for no body.
func (p printer) plain(v *variant) *returned {
	switch {
	case v.payload == nil:
		return nil
	case v.payload.Kind.Streamed():
		return &returned{p.bodyType(v.payload), jen.Nil()}
	}
	t := byReference(v.payload.t)
	return &returned{p.Type(t), p.zero(t)}
}

func (p printer) zero(t *shape.Type) jen.Code {
	switch kind := t.Basis().Kind; {
	case t.Nilable():
		return jen.Nil()
	case kind == shape.Bool:
		return jen.False()
	case kind == shape.String || kind == shape.Decimal:
		return jen.Lit("")
	case kind <= shape.Version:
		return jen.Lit(0)
	case kind == shape.Foreign:
		return jen.Op("*").New(p.Type(t))
	}
	return p.Type(t).Values()
}

func results(r *returned) jen.Code {
	if r == nil {
		return jen.Error()
	}
	return jen.Params(r.t, jen.Error())
}

func (r *returned) failing(err jen.Code) *jen.Statement {
	if r == nil {
		return jen.Return(err)
	}
	return jen.Return(r.zero, err)
}

// decodeWith returns the statements that fill target by calling read, a method that takes a pointer.
func (p printer) decodeWith(read, target jen.Code, t *shape.Type) []jen.Code {
	call := from(read).Call(p.Target(target, t))
	if t.Kind == shape.Pointer {
		return []jen.Code{from(target).Op("=").New(p.Type(t.Elem)), call}
	}
	return []jen.Code{call}
}

func texts(list []string) (codes []jen.Code) {
	for _, text := range list {
		codes = append(codes, emit.Text(text))
	}
	return codes
}

// comment documents an operation's method. verb says what the method does with it.
func (p printer) comment(op *Operation, name, verb string, notes ...string) *jen.Statement {
	m, subject := op.Model, op.route.Method+" "+op.route.Path
	if m.CallbackOf != nil {
		subject = "the callback " + m.ID + " of " + m.CallbackOf.ID
	} else if op.route.Webhook {
		subject = "the webhook " + m.Path
	}
	summary := strings.TrimSpace(m.Summary)
	if summary == strings.TrimSpace(m.Description) {
		summary = ""
	} else if summary != "" && !strings.ContainsAny(summary[len(summary)-1:], ".!?:") {
		summary += "." // or gofmt would take it for a heading
	}
	paragraphs := slices.Concat([]string{name + " " + verb + " " + subject + ".", summary, m.Description}, notes)
	return emit.Comment(append(paragraphs, p.listedErrors(op), emit.Deprecation(m.Deprecated))...)
}

func (p printer) listedErrors(op *Operation) string {
	var listed []string
	for _, e := range p.Errors {
		if slices.Contains(op.route.Errors, e.Code.Name()) {
			listed = append(listed, "["+e.Name.String()+"]")
		}
	}
	if listed == nil {
		return ""
	}
	return "It may fail with " + alternatives(listed) + "."
}

func alternatives(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
