package operations

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
)

// answer is one response in one of its payloads.
type answer struct {
	response *model.Response
	payload  *payload    // nil where there is no body
	headers  *shape.Type // or nil
}

// exact reports whether the response has one status.
func (r *answer) exact() bool {
	return r.response.Status != "default" && !strings.HasSuffix(r.response.Status, "XX")
}

// bare reports whether the answer has one status and no headers.
func (r *answer) bare() bool { return r.exact() && r.headers == nil }

// variant is one thing that an operation's handler can return.
type variant struct {
	answer
	failure bool
	// alternate marks raw bytes in place of a typed payload, which a client never asks for.
	alternate bool
	// middleware marks one that only middleware sends.
	middleware bool
	// wrapper is nil where the body's own type stands for the variant.
	wrapper *wrapper
	// own is that type in a result, under the name of its schema even if it is shared.
	own *shape.Decl
	// name is the wrapper's, or an alias of it.
	name *names.Name
}

// wrapper is the struct of one answer.
type wrapper struct {
	answer
	name *names.Name
	// owner is nil for a type that is named for its component or its status.
	owner *Operation
	// received is whether a client makes one.
	received bool
	// markedBy is the first operation for which middleware sends it, or nil.
	markedBy *Operation
}

type wrapperKey struct {
	status, component, mediaTypes string
	schema, headers               *model.Schema
}

var rangeWords = map[string]string{
	"1XX": "Informational", "2XX": "Success", "3XX": "Redirect", "4XX": "ClientError", "5XX": "ServerError", "default": "Default",
	// net/http renames a status now and then, which must not rename a type.
	"200": "OK", "413": "ContentTooLarge", "414": "URITooLong", "416": "RangeNotSatisfiable", "418": "Teapot", "422": "UnprocessableEntity",
}

func statusWord(r *runtime.Response) string {
	if text := http.StatusText(r.Code()); text != "" {
		return cmp.Or(rangeWords[r.Status], names.Words(text))
	}
	return cmp.Or(rangeWords[r.Status], "Status"+r.Status)
}

func (a *API) shapeResponses(op *Operation) {
	var statuses, labels []string
	for i, r := range compile.Responses(op.Model) {
		declared := &op.route.Responses[i]
		failure, groups := op.route.Failure(declared), a.payloads(r.Content, true)
		if groups == nil || op.route.Method == http.MethodHead || r.Status == "204" || r.Status == "304" {
			groups = []*payload{nil}
		}
		if failure && groups[0] == nil && r.Headers == nil && a.hasCodeFor(op, declared.Code()) {
			continue
		}
		typed := slices.IndexFunc(groups, func(p *payload) bool { return p != nil && !p.Kind.Raw() })
		for j, p := range groups {
			v, status, label := &variant{answer: answer{response: r, payload: p}, failure: failure}, statusWord(declared), ""
			v.alternate = typed >= 0 && p.Kind == runtime.MediaUnchecked
			if j != max(typed, 0) {
				label = p.label
			}
			a.shapeAnswer(op, v, status+label)
			op.variants, statuses, labels = append(op.variants, v), append(statuses, status), append(labels, label)
		}
	}
	// An operation that has no other way to succeed leaves all its responses to the handler.
	canSucceed := slices.ContainsFunc(op.variants, func(v *variant) bool { return !v.failure && !v.response.Middleware })
	for _, v := range op.variants {
		v.middleware = canSucceed && v.response.Middleware
	}
	if len(op.handled()) > 1 || len(op.successes()) > 1 {
		op.result = a.derived("", op, "Result", "Outcome")
	}
	var unwrapped []*shape.Decl
	for i, v := range op.variants {
		if !op.standsAlone(v) {
			a.wrap(op, v, statuses[i], labels[i])
			v.wrapper.received = v.wrapper.received || a.calls(op) && !v.alternate && !op.unwraps(v)
			if v.middleware && (v.payload == nil || !v.payload.Kind.Streamed()) {
				v.wrapper.markedBy = cmp.Or(v.wrapper.markedBy, op)
			}
		} else if op.result != nil {
			v.own = v.ownType()
			unwrapped = append(unwrapped, v.own)
		}
	}
	a.shapes.KeepDistinct(unwrapped)
}

// hasCodeFor reports whether a handler can answer with a status, or 0 for a range, by returning an error.
func (a *API) hasCodeFor(op *Operation, status int) bool {
	return status == 0 || slices.ContainsFunc(runtime.StandardCodes(), func(c runtime.Code) bool { return c.Status() == status }) ||
		slices.ContainsFunc(a.catalog.Errors, func(c runtime.Code) bool {
			return c.Status() == status && slices.Contains(op.route.Errors, c.Name())
		})
}

func (a *API) shapeAnswer(op *Operation, v *variant, word string) {
	at, component := shape.NameHint{Base: op.Name, Text: word}, componentName(v.response)
	if component != "" {
		at = shape.NameHint{Text: names.Verbatim(component)}
	}
	if s := a.shapes.Compiler.HeadersSchema(v.response); s != nil {
		v.headers = a.shapes.Plain(s, at.Add("Headers"), "holds the headers of a response.")
	}
	if v.payload == nil {
		return
	}
	switch first := !v.failure && !slices.ContainsFunc(op.variants, func(other *variant) bool { return !other.failure && other.payload != nil }); {
	case v.payload.Kind == runtime.MediaEvents:
		at = shape.NameHint{Base: op.Name, Text: "Event"}
	case v.payload.Kind == runtime.MediaLines:
		at = shape.NameHint{Base: op.Name, Text: "Item"}
	case first:
		at = shape.NameHint{Base: op.Name, Text: "Response"}
	default:
		at = at.Add("Body")
	}
	v.payload.t = a.typeOf(v.payload, at)
	if a.calls(op) {
		a.shapes.Receive(v.payload.t)
	}
}

// standsAlone reports whether a variant needs no struct around its body.
func (op *Operation) standsAlone(v *variant) bool {
	if v.middleware {
		return false
	}
	if op.result == nil {
		return v.bare() || v.payload == nil && v.headers == nil && !v.failure && v.response.Status != "3XX"
	}
	decl := v.ownType()
	return decl != nil && !slices.ContainsFunc(op.variants, func(other *variant) bool { return other != v && other.ownType() == decl })
}

// ownType returns the declared struct, list or map that is all of a success, and so can implement the sealed interface itself.
func (v *variant) ownType() *shape.Decl {
	if v.failure || !v.bare() || v.payload == nil || v.payload.Kind.Streamed() || v.payload.t.Imported() {
		return nil
	}
	if t := v.payload.t.Target(); t.IsStruct() || t.Kind == shape.Named && (t.Basis().Kind == shape.List || t.Basis().Kind == shape.Map) {
		return t.Decl
	}
	return nil
}

// handled are the variants that are left to a handler.
func (op *Operation) handled() []*variant {
	return slices.DeleteFunc(slices.Clone(op.variants), func(v *variant) bool { return v.middleware })
}

// successes are the variants that a client's method returns.
func (op *Operation) successes() []*variant {
	return slices.DeleteFunc(slices.Clone(op.variants), func(v *variant) bool { return v.failure || v.alternate })
}

// unwraps reports whether a client's method returns only the variant's body.
func (op *Operation) unwraps(v *variant) bool {
	return !v.failure && len(op.successes()) == 1 && (v.wrapper == nil || v.bare() || v.payload == nil && v.headers == nil)
}

// componentName returns the name that a shared response gives to its Go types, or "".
func componentName(r *model.Response) string { return cmp.Or(r.GoName, r.Component) }

// componentsWithManyStatuses returns the components of responses that are used under more than one status.
func componentsWithManyStatuses(c *model.Contract) map[string]bool {
	first, many := map[string]string{}, map[string]bool{}
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		for _, r := range op.Responses {
			name := componentName(r)
			first[name] = cmp.Or(first[name], r.Status)
			many[name] = many[name] || first[name] != r.Status
		}
	}
	return many
}

// wrap gives a variant its struct. That is named for its component, or for its status if it holds nothing, and
// else for the operation and the status. status is the word for that, and label the one for the media type, if any.
func (a *API) wrap(op *Operation, v *variant, status, label string) {
	key := wrapperKey{status: v.response.Status, headers: a.shapes.Compiler.HeadersSchema(v.response)}
	empty := v.payload == nil && v.headers == nil
	if !empty {
		key.component = componentName(v.response)
	}
	if v.payload != nil {
		key.mediaTypes = strings.Join(v.payload.types, ",")
		if !v.payload.Kind.Raw() && v.payload.Schema != nil {
			key.schema = a.shapes.Compiler.Merger.Resolve(v.payload.Schema)
		}
	}
	known := a.shared[key]
	if !empty && key.component == "" {
		v.name = a.derived("", op, status+label, status+label+"Response")
		// Failures with the same named body are one type under several names, so that one piece of code handles them all.
		if !v.failure || v.headers != nil || key.schema == nil || key.schema.Name == "" {
			known = nil
		}
	}
	if known == nil {
		known = &wrapper{answer: v.answer, name: v.name, owner: op}
		if v.name == nil {
			known.name, known.owner = a.sharedName(key, status, label), nil
		}
		a.wrappers, a.shared[key] = append(a.wrappers, known), known
	}
	v.wrapper, v.name = known, cmp.Or(v.name, known.name)
}

// sharedName asks for a name such as NoContentResponse, or GoneResponse for the component Gone. A component that is
// used under several statuses has a type for each, as in Problem400Response, unless its name says which it is for.
func (a *API) sharedName(key wrapperKey, status, label string) *names.Name {
	subject, number := status, key.status
	if key.status == "default" {
		number = status
	}
	if key.component != "" {
		subject = strings.TrimSuffix(names.Verbatim(key.component), "Response")
	}
	text := subject
	if key.component != "" && a.manyStatuses[key.component] && !strings.Contains(subject, status) && !strings.Contains(subject, number) {
		text += number
	}
	return a.shapes.Scope.Request(names.NameRequest{
		Rank: names.Operation, Text: text + label + "Response", Others: []string{subject + number + label + "Response"},
		SortKey: string(rune('1'-min(len(key.component), 1))) + subject + key.status + key.mediaTypes,
		Key:     strings.Join(strings.Fields("response "+key.component+" "+key.status+" "+label), " "),
	})
}
