package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

const lastEventID = "Last-Event-ID"

// Parameters returns an operation's parameters, and after them Last-Event-ID
// if it streams events and does not list that header.
func (c *Compiler) Parameters(op *model.Operation) []*model.Parameter {
	listed := func(p *model.Parameter) bool { return p.In == "header" && strings.EqualFold(p.Name, lastEventID) }
	streams := func(r *model.Response) bool {
		return slices.ContainsFunc(r.Content, func(m *model.Media) bool { return mediatype.KindOf(m.Type, nil) == runtime.MediaEvents })
	}
	if slices.ContainsFunc(op.Parameters, listed) || !slices.ContainsFunc(op.Responses, streams) {
		return op.Parameters
	}
	return append(slices.Clip(op.Parameters), &model.Parameter{
		Name: lastEventID, Pos: op.Pos, In: "header", Style: "simple", Schema: c.text(),
		Description: "The ID of the last event that the caller received, after which the stream resumes.",
	})
}

func (c *Compiler) text() *model.Schema {
	return c.Merger.Derive("text", wire.String, &model.Schema{Types: wire.String})
}

// ParamsSchema returns the object that holds the values of an operation's parameters, or nil if it has none.
func (c *Compiler) ParamsSchema(op *model.Operation) *model.Schema {
	return c.objectOf(op, c.Parameters(op))
}

// HeadersSchema is ParamsSchema for the headers of a response. The uses of one component share it.
func (c *Compiler) HeadersSchema(r *model.Response) *model.Schema {
	if r.Component != "" && len(r.Headers) > 0 {
		return c.objectOf(fmt.Sprint(r.Component, r.Headers[0].Pos, len(r.Headers)), r.Headers)
	}
	return c.objectOf(r, r.Headers)
}

// PartHeadersSchema is ParamsSchema for the headers of the parts that one of m's encodings describes.
func (c *Compiler) PartHeadersSchema(m *model.Media, e model.Encoding) *model.Schema {
	return c.objectOf([2]any{m, e.Property}, e.Headers)
}

func (c *Compiler) objectOf(owner any, params []*model.Parameter) *model.Schema {
	if len(params) == 0 {
		return nil
	}
	object := &model.Schema{Pos: params[0].Pos, Types: wire.Object, AdditionalProperties: &model.Schema{Never: true}}
	taken := make(map[string]bool, len(params))
	for _, p := range params {
		key := p.Name
		if taken[key] {
			key = p.In + ":" + key
		}
		taken[key] = true
		object.Properties = append(object.Properties, model.Property{Name: key, Pos: p.Pos, Schema: c.valueOf(p)})
		if p.Required {
			object.Required = append(object.Required, key)
		}
	}
	return c.Merger.Derive("parameters", owner, object)
}

// valueOf returns a parameter's schema under the parameter's own annotations.
func (c *Compiler) valueOf(p *model.Parameter) *model.Schema {
	s := p.Schema
	switch flat := c.Merger.Flat(s); {
	case flat.Keywords() == 0 && flat.GoType == "" && !mediatype.IsJSON(p.MediaType) && p.Style != "deepObject":
		s = c.text()
	case flat.ReadOnly || flat.WriteOnly:
		// These apply only to properties. An ID that is readOnly in a body still names a resource in a path.
		both := *flat
		both.Name, both.ReadOnly, both.WriteOnly = "", false, false
		s = c.Merger.DeriveFlat("parameter", flat, &both)
	}
	return &model.Schema{Pos: p.Pos, Ref: s, Annotations: model.Annotations{
		Description: p.Description, Deprecated: p.Deprecated, GoName: cmp.Or(p.GoName, inlineName(p.Schema)),
	}}
}

func inlineName(s *model.Schema) string {
	if s.Name != "" {
		return ""
	}
	return s.GoName
}

func (c *Compiler) params(list []*model.Parameter, object *model.Schema) runtime.Params {
	params := runtime.Params{Schema: c.Schema(object)}
	for i, p := range list {
		param := runtime.Param{Name: p.Name, In: runtime.Location(p.In), AllowReserved: p.AllowReserved, AllowEmptyValue: p.AllowEmptyValue}
		switch {
		case mediatype.IsJSON(p.MediaType):
			param.Style = "json"
		case p.MediaType != "" && strings.EqualFold(p.Name, "Set-Cookie"):
			param.Style = "text"
		case p.Style != "simple" && p.Style != "form":
			param.Style = p.Style
		}
		if p.In == "querystring" {
			for _, e := range p.Encodings {
				param.Encodings = append(param.Encodings, encoding(e))
			}
		}
		// Only a list or an object can explode.
		param.Explode = p.Explode && param.Style != "json" && c.Merger.Types(object.Properties[i].Schema)&(wire.Array|wire.Object) != 0
		if fallback := c.Merger.Flat(p.Schema).Default; fallback != nil && !p.Required {
			// A default that breaks its own schema would refuse every request that relies on it.
			if value := c.Merger.OnWire(fallback, p.Schema).JSON(); params.Schema.Properties[i].Schema.Accepts(value, nil) && fitsGo(value) {
				param.Default = string(value)
			}
		}
		params.List = append(params.List, param)
	}
	return params
}

// fitsGo reports whether a default can be used in Go. A number outside int64, such as 1e20 for "no limit", cannot.
func fitsGo(value []byte) bool {
	text := string(value)
	return value[0] != '-' && value[0]-'0' > 9 ||
		wire.CompareNumbers(text, "-9223372036854775808") >= 0 && wire.CompareNumbers(text, "9223372036854775807") <= 0
}
