package operations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// payload is the media types of a body that have the same Go value. The first is the one that is sent.
type payload struct {
	compile.Payload
	types []string
	// label distinguishes it from the body's other payloads.
	label string
	// t is the value's type, or an item's in a stream.
	t     *shape.Type
	table *wire.Schema
}

var fileType = &shape.Type{Kind: shape.File}

// payloads groups the media types of a body.
func (a *API) payloads(content []*model.Media, response bool) (groups []*payload) {
	for _, m := range content {
		p := &payload{Payload: a.shapes.Compiler.Payload(m, response), types: []string{m.Type}}
		if !p.Kind.Raw() {
			p.table = a.shapes.Compiler.Schema(p.Schema)
		}
		a.warnOfEncodings(m, p, response)
		i := slices.IndexFunc(groups, func(g *payload) bool { return g.carries(p, response) })
		switch {
		case i < 0:
			groups = append(groups, p)
		case a.preference(p) > a.preference(groups[i]):
			p.types = append(p.types, groups[i].types...)
			groups[i] = p
		default:
			groups[i].types = append(groups[i].types, m.Type)
		}
	}
	label(groups)
	return groups
}

// carries reports whether other holds the same Go value. A handler chooses the
// syntax of its response, so there only the kinds of JSON go together.
func (p *payload) carries(other *payload, response bool) bool {
	if p.Kind.Raw() || other.Kind.Raw() {
		return p.Kind.Raw() && other.Kind.Raw()
	}
	return p.table == other.table && (!response || p.Kind == runtime.MediaJSON && other.Kind == runtime.MediaJSON)
}

// preference ranks the media types in which one value can be sent.
func (a *API) preference(p *payload) int {
	switch {
	case p.Kind == runtime.MediaUnchecked:
		return 0
	case p.Kind == runtime.MediaMultipart && containsFile(p.table):
		return 4
	case p.types[0] == "application/json":
		return 3
	case p.Kind == runtime.MediaJSON && !strings.Contains(p.types[0], "*"):
		return 2
	}
	return 1
}

func containsFile(s *wire.Schema) bool {
	return s != nil && slices.ContainsFunc(s.Properties, func(p wire.Property) bool {
		return p.Schema != nil && (p.Schema.Format == "binary" || p.Schema.Items != nil && p.Schema.Items.Format == "binary")
	})
}

// label names each payload by its kind, or by its subtype where two have one kind.
func label(groups []*payload) {
	kinds := map[runtime.MediaKind]int{}
	for _, p := range groups {
		kinds[p.Kind]++
	}
	for _, p := range groups {
		_, subtype, _ := strings.Cut(p.types[0], "/")
		switch {
		case p.Kind.Raw():
			p.label = "File"
		case kinds[p.Kind] > 1 && subtype != "*":
			p.label = names.Words(strings.TrimPrefix(strings.TrimPrefix(subtype, "vnd."), "x-"))
		default:
			p.label = strings.TrimPrefix(p.Kind.GoString(), "Media")
		}
	}
}

// warnOfEncodings reports what the runtime does not do of a media type's encodings.
func (a *API) warnOfEncodings(m *model.Media, p *payload, response bool) {
	for _, e := range m.Encodings {
		var warning finding.Finding
		switch {
		case m.Positional && !p.Positional:
			warning = finding.Warnf(rule.KeywordIgnored, m.Pos, "a multipart response with itemSchema is passed on as bytes, so its encodings have no effect").
				WithFix("If it has an end, describe it with a schema of type array.")
		case len(e.Headers) > 0 && (response || p.Kind != runtime.MediaMultipart):
			warning = finding.Warnf(rule.KeywordIgnored, e.Pos, "the headers of %q have no effect outside a multipart/form-data request", e.Property).
				WithFix("Carry those values in parts of their own.")
		case e.Style == "" && !p.Kind.Raw() && strings.Contains(e.ContentType, "xml") && !strings.Contains(e.ContentType, "json") && holdsObjects(p.table, e.Property):
			warning = finding.Warnf(rule.KeywordIgnored, e.Pos, "%q is read and written as JSON, not as %s", e.Property, e.ContentType).
				WithFix("Describe it as a string, and parse it in the handler.")
		default:
			continue
		}
		if !slices.Contains(a.Findings, warning) {
			a.Findings = append(a.Findings, warning)
		}
	}
}

// holdsObjects reports whether a property of s is an object or a list of them.
func holdsObjects(s *wire.Schema, property string) bool {
	return s != nil && slices.ContainsFunc(s.Properties, func(p wire.Property) bool {
		return p.Name == property && p.Schema != nil &&
			(p.Schema.IntendedTypes() == wire.Object || p.Schema.Items != nil && p.Schema.Items.IntendedTypes() == wire.Object)
	})
}

func (a *API) typeOf(p *payload, at shape.NameHint) *shape.Type {
	if p.Kind.Raw() {
		return fileType
	}
	return a.shapes.Type(p.Schema, at)
}

// byReference returns the type in which a t is passed: a pointer to a struct, and else t.
func byReference(t *shape.Type) *shape.Type {
	if t.IsStruct() {
		return &shape.Type{Kind: shape.Pointer, Elem: t}
	}
	return t
}

// body is one Go value that a request's body can be.
type body struct {
	*payload
	// held is the type of the argument or the field, which may be absent if optional.
	held     *shape.Type
	optional bool
	field    *names.Name
}

func (a *API) shapeRequest(op *Operation) {
	if s := a.shapes.Compiler.ParamsSchema(op.Model); s != nil {
		op.params = a.shapes.Plain(s, shape.NameHint{Base: op.Name, Text: "Params"}, "holds the parameters of "+op.Model.ID+".")
	}
	if op.Model.Body == nil {
		return
	}
	groups := a.payloads(op.Model.Body.Content, false)
	if len(groups) > 1 {
		// What cannot be checked is refused, or comes through runtime.UncheckedBody.
		groups = slices.DeleteFunc(groups, func(p *payload) bool { return p.Kind == runtime.MediaUnchecked })
		label(groups)
	}
	if len(groups) == 1 && !op.Model.Body.Required && onlyEmptyObject(groups[0].table) {
		return
	}
	var fields names.Scope
	for _, p := range groups {
		b, at := &body{payload: p, optional: !op.Model.Body.Required || len(groups) > 1}, shape.NameHint{Base: op.Name, Text: "Request"}
		if len(groups) > 1 {
			at.Text = p.label + at.Text
			b.field = fields.Request(names.NameRequest{Text: cmp.Or(p.label, "Other"), SortKey: p.types[0]})
		}
		p.t = a.typeOf(p, at)
		b.held = byReference(p.t)
		if b.optional && !p.Kind.Raw() {
			b.held = p.t.OrAbsent()
		}
		op.bodies = append(op.bodies, b)
	}
	fields.Assign()
	if len(groups) > 1 {
		op.bodyStruct = a.derived("", op, "Body", "RequestBody")
	}
}

// onlyEmptyObject reports whether a schema allows only the empty object.
func onlyEmptyObject(s *wire.Schema) bool {
	return s != nil && s.Types == wire.Object && s.Properties == nil && s.PatternProperties == nil &&
		s.AdditionalProperties != nil && s.AdditionalProperties.Never
}
