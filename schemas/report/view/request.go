package view

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/candidate"
)

// Request is a request as JSON values.
type Request struct {
	Operation *model.Operation
	// Params has a value, or nil, for each of the operation's parameters.
	Params [][]byte
	// Media is nil for a request with no body.
	Media *model.Media
	Body  []byte
	// PartHeaders has the values of headers that the encodings of Media declare.
	PartHeaders map[*model.Parameter][]byte
}

// values returns the request in the form that the runtime writes.
func (v *View) values(r Request) (values impl.RequestValues) {
	if schema := v.Compiler().ParamsSchema(r.Operation); schema != nil {
		values.Params = candidate.Object(schema, r.Params)
	}
	if r.Media == nil {
		return values
	}
	values.MediaType, values.Body, values.PartHeaders = r.Media.Type, r.Body, map[string][]byte{}
	for _, e := range r.Media.Encodings {
		var headers [][]byte
		for _, header := range e.Headers {
			headers = append(headers, r.PartHeaders[header])
		}
		if headers != nil {
			values.PartHeaders[e.Property] = candidate.Object(v.Compiler().PartHeadersSchema(r.Media, e), headers)
		}
	}
	return values
}

// Call is a request as the generated client takes it.
type Call struct {
	Operation *model.Operation
	// Params is a JSON object. Body is JSON too, and is sent as MediaType unless that is empty.
	Params, Body []byte
	MediaType    string
	// PartHeaders are each a property, a header that its encoding declares, and a value.
	PartHeaders [][3]string
}

// Call returns a result of [View.Request] as a call.
func (v *View) Call(r Request, request *http.Request) Call {
	values := v.values(r)
	call := Call{Operation: r.Operation, Params: values.Params, Body: values.Body, MediaType: values.MediaType}
	if len(r.PartHeaders) == 0 {
		return call
	}
	for _, part := range Parts(request) {
		for _, header := range part.Headers {
			// The client writes Content-Transfer-Encoding itself, and gives a header to each part of a list.
			if added := [3]string{part.Name, header[0], header[1]}; header[0] != "Content-Transfer-Encoding" && !slices.Contains(call.PartHeaders, added) {
				call.PartHeaders = append(call.PartHeaders, added)
			}
		}
	}
	return call
}

// RequestMedia returns the media type that the example of a request has. It is nil if there is no body, or one that
// can only be empty and may be left out.
func (v *View) RequestMedia(op *model.Operation) *model.Media {
	if op.Body == nil {
		return nil
	}
	media := MainMedia(op.Body.Content)
	if media != nil && !op.Body.Required && v.IsEmptyObject(media.Schema) {
		return nil
	}
	return media
}

// Origin returns the scheme and the host of an operation's server, or a stand-in if the contract names none.
func Origin(op *model.Operation) string {
	if u, err := url.Parse(op.Server); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		return u.Scheme + "://" + u.Host
	}
	return "https://api.example.com"
}

// Encode writes a request as the generated client does, and returns what a server would refuse it for.
// An operation that is not served is not checked.
func (v *View) Encode(r Request) (*http.Request, []runtime.Violation, error) {
	catalog := v.source().Catalog
	if strings.Contains(r.Operation.Path, "#") {
		// A path such as /chat#stream is a second use of /chat, whose route would take its requests.
		alone := *v.Contract
		alone.Operations, alone.Webhooks = []*model.Operation{r.Operation}, nil
		catalog = v.Compiler().Catalog(&alone)
	}
	served := catalog.Route(r.Operation.ID)
	route := served
	if route == nil {
		route = v.Compiler().Route(r.Operation, false)
	}
	request, err := impl.NewRequest(context.Background(), catalog, Origin(r.Operation), route, v.values(r))
	if err != nil || served == nil {
		return request, nil, err
	}
	received := request.Clone(request.Context())
	received.Body = http.NoBody
	if request.GetBody != nil {
		received.Body, _ = request.GetBody() // it is in memory
	}
	switch matched, refusal := impl.CheckRequest(catalog, received); {
	case matched != served:
		return request, []runtime.Violation{{In: runtime.InPath, Message: "leads to another operation"}}, nil
	case refusal != nil:
		return request, refusal.Violations(), nil
	}
	return request, nil, nil
}

// Request returns a valid request with a body of that media type, which may be nil. It has the required parameters.
// If no valid one is found, the request is nil and the values are the first that were tried.
func (v *View) Request(op *model.Operation, media *model.Media) (Request, *http.Request) {
	from := v.source()
	choices := make([]*candidate.Choice, len(op.Parameters)+1) // the last is for the body
	for i, p := range op.Parameters {
		choices[i] = &candidate.Choice{}
		if p.Required {
			choices[i] = from.Parameter(p, from.ParamsSchema(op).Properties[i].Schema, wire.Request)
		}
	}
	body, partHeaders := v.bodyChoice(media), v.partHeaders(media)
	choices[len(op.Parameters)] = body
	current := func() Request {
		r := Request{Operation: op, Media: media, Body: body.Value, PartHeaders: partHeaders}
		for _, choice := range choices[:len(op.Parameters)] {
			r.Params = append(r.Params, choice.Value)
		}
		return r
	}
	first := current()
	for moved := true; moved; {
		r := current()
		request, violations, err := v.Encode(r)
		if err == nil && len(violations) == 0 {
			return r, request
		}
		if invalid, ok := errors.AsType[*runtime.ContractError](err); ok {
			violations = invalid.Violations
		}
		moved = false
		for i, choice := range choices {
			refused := slices.ContainsFunc(violations, func(found runtime.Violation) bool {
				if choice == body {
					return found.In == runtime.InBody
				}
				return string(found.In) == op.Parameters[i].In && (found.Name == "" || found.Name == op.Parameters[i].Name)
			})
			moved = refused && choice.Next() || moved
		}
	}
	return first, nil
}

func (v *View) bodyChoice(media *model.Media) *candidate.Choice {
	if media == nil {
		return &candidate.Choice{}
	}
	payload, examples := v.Compiler().Payload(media, false), media.Examples
	if !payload.Kind.Raw() {
		if best, err := source.ParseJSON("", v.Example(payload.Schema, wire.Request, examples...)); err == nil {
			examples = append([]model.Example{{Value: best}}, examples...)
		}
	}
	return v.source().Body(payload, examples, sample.Options{Direction: wire.Request, Examples: true})
}

// Scheme returns how a credential is sent, or nil if the contract has no such scheme.
func (v *View) Scheme(name string) *runtime.Scheme { return v.source().Catalog.Scheme(name) }
