package impl

import (
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// paramsPlan turns parameters or response headers into one JSON object, and back.
type paramsPlan struct {
	schema            *wire.Schema
	list              []paramPlan
	inQuery, inCookie bool
	// headers are the canonical names of the header parameters.
	headers []string
	// places is nil if the parameters must always become JSON.
	places *placement
	// pathTable is the table of places if all parameters are scalars in the path, and else nil.
	pathTable *wire.FieldTable
}

type paramPlan struct {
	style.Field
	in  runtime.Location
	key string // in the JSON object
	// member is the comma, key and colon that go before the value.
	member   string
	fallback string
	// multiline marks a text under content, which has a line for each Set-Cookie header.
	multiline bool
	header    string        // the canonical name
	variable  int           // the index among the path's variables, or -1
	whole     *style.Object // for a parameter that is the whole query
}

func (p *paramsPlan) prepare(params runtime.Params, schemes []*runtime.Scheme) {
	p.schema, p.list = params.Schema, make([]paramPlan, len(params.List))
	siblings := map[runtime.Location][]*style.Field{}
	for _, s := range schemes {
		siblings[s.In] = append(siblings[s.In], &style.Field{Name: s.Parameter})
	}
	for i, param := range params.List {
		p.list[i] = newParamPlan(param, params.Schema.Properties[i])
		siblings[param.In] = append(siblings[param.In], &p.list[i].Field)
		if param.In == runtime.InHeader {
			p.headers = append(p.headers, p.list[i].header)
		}
		p.inQuery = p.inQuery || param.In == runtime.InQuery
		p.inCookie = p.inCookie || param.In == runtime.InCookie
	}
	for i := range p.list {
		p.list[i].Siblings = siblings[p.list[i].in]
		if p.list[i].whole != nil {
			p.list[i].Siblings = siblings[runtime.InQuery]
		}
	}
}

func newParamPlan(param runtime.Param, property wire.Property) paramPlan {
	q := paramPlan{
		Field: style.Field{
			Name: param.Name, Style: style.Named[param.Style], Explode: param.Explode, Shape: style.NewShape(property.Schema),
			AllowEmpty: param.AllowEmptyValue, AllowReserved: param.AllowReserved, WriteEmpty: property.Required || param.Default != "",
		},
		in: param.In, key: property.Name, fallback: param.Default, variable: -1, multiline: param.Style == "text",
		member: string(wire.AppendKey(nil, property.Name)),
	}
	switch param.In {
	case runtime.InPath:
		q.Escaping = style.Path
	case runtime.InHeader:
		q.header, q.InHeader = http.CanonicalHeaderKey(param.Name), true
	case runtime.InQuery:
		q.Escaping = style.Query
	case runtime.InCookie:
		q.InCookie = true
		if param.Style != "cookie" {
			q.Escaping = style.Cookie
		}
	case runtime.InQueryString:
		q.Escaping = style.Path
		if q.Style != style.JSON && q.Shape.Allows(wire.Object) {
			q.whole = style.NewObject(property.Schema, style.Query, styled(param.Encodings, true))
		}
	}
	if param.Style == "" && (param.In == runtime.InQuery || param.In == runtime.InCookie) {
		q.Style = style.Form
	}
	return q
}

// paramSource holds the parts of a message from which parameters are read.
type paramSource struct {
	header      http.Header
	host, query string
	variables   []string
	// defaults is whether an absent parameter takes its default.
	defaults bool
}

// readParamsAsJSON turns the parameters into one object in in.params, validates it, and decodes it into v, which may be nil.
func (in *messageReader) readParamsAsJSON(p *paramsPlan, source *paramSource, v any) {
	if len(p.list) == 0 {
		return
	}
	var query, cookies []style.Pair
	if p.inQuery {
		query = style.SplitQuery(make([]style.Pair, 0, 8), source.query)
	}
	if p.inCookie {
		for _, line := range source.header["Cookie"] {
			cookies = style.SplitCookies(cookies, line)
		}
	}
	b, depth := in.params[:0], in.limits.Depth
	var malformed []*paramPlan
	for i := range p.list {
		q, start := &p.list[i], len(b)
		var found bool
		var err error
		b = append(b, q.member...)
		switch {
		case q.variable >= 0:
			b, found = q.AppendPlain(b, source.variables[q.variable])
			if !found {
				b, err = q.ReadText(b, source.variables[q.variable], depth)
				found = true
			}
		case q.header != "":
			b, found, err = q.readHeader(b, source, depth)
		case q.in == runtime.InQuery:
			b, found, err = q.ReadPairs(b, query, depth)
		case q.in == runtime.InCookie:
			b, found, err = q.ReadPairs(b, cookies, depth)
		case q.in == runtime.InQueryString:
			b, found, err = q.readWhole(b, source.query, depth)
		}
		switch {
		case err != nil:
			b, malformed = b[:start], append(malformed, q)
			in.add(runtime.Violation{In: q.in, Name: q.Name, Code: "syntax", Message: err.Error()})
		case found:
		case q.fallback != "" && source.defaults:
			b = append(b, q.fallback...)
		default:
			b = b[:start]
		}
	}
	in.params = append(wire.CloseContainer(b, 0, "{}"), tailPadding...)
	for _, v := range violationsOf(in.validate(in.params, p.schema, v)) {
		if q, pointer := p.locate(v.Pointer); !slices.Contains(malformed, q) {
			in.add(runtime.Violation{In: q.in, Name: q.Name, Pointer: pointer, Code: v.Code, Message: v.Message})
		}
	}
}

// locate returns the parameter to which a pointer into the JSON object leads, and the rest of the pointer.
func (p *paramsPlan) locate(pointer string) (*paramPlan, string) {
	token, _, _ := strings.Cut(strings.TrimPrefix(pointer, "/"), "/")
	key := wire.UnescapeToken(token)
	if i := slices.IndexFunc(p.list, func(q paramPlan) bool { return q.key == key }); i >= 0 {
		return &p.list[i], pointer[1+len(token):]
	}
	return &p.list[0], ""
}

func (q *paramPlan) readWhole(b []byte, query string, depth int) (_ []byte, found bool, err error) {
	var pairs []style.Pair
	if q.whole != nil {
		// An API key shares the query, and is no field of the form.
		pairs = slices.DeleteFunc(style.SplitQuery(nil, query), func(p style.Pair) bool { return q.NamesSibling(p.Key) && !q.Shape.Declares(p.Key) })
	}
	switch {
	case q.whole != nil && (len(pairs) > 0 || q.WriteEmpty):
		b, err = q.whole.Read(b, pairs, depth)
	case q.whole == nil && query != "":
		b, err = q.ReadText(b, query, depth)
	default:
		return b, false, nil
	}
	return b, true, err
}

func (q *paramPlan) readHeader(b []byte, source *paramSource, depth int) (_ []byte, found bool, err error) {
	lines := source.header[q.header]
	if lines == nil && q.header == "Host" && source.host != "" {
		lines = []string{source.host}
	}
	switch {
	case len(lines) == 0:
		return b, false, nil
	case q.header == "Set-Cookie" && q.Style != style.JSON:
		b, err = q.readSetCookie(b, lines)
		return b, true, err
	}
	b, err = q.ReadText(b, strings.Join(lines, ", "), depth)
	return b, true, err
}
