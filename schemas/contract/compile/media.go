package compile

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Payload is what one media type of a body carries.
type Payload struct {
	Kind runtime.MediaKind
	// Schema describes the value as JSON: for a streamed response one item, and
	// for a request's JSON Lines the array of them. It is nil if any value is allowed.
	Schema *model.Schema
	// Envelope, Positional and LongText are as in [runtime.Media].
	Envelope, Positional, LongText bool
}

// Payload classifies a media type of a request, or of a response.
func (c *Compiler) Payload(m *model.Media, response bool) Payload {
	p := Payload{Kind: mediatype.KindOf(m.Type, c.Schema(m.Schema)), Schema: m.Schema}
	if m.ItemSchema != nil && !p.Kind.Streamed() {
		p.Kind = mediatype.KindOf(m.Type, nil)
		if !p.Kind.Streamed() {
			p.Schema = c.listOf(m, m.ItemSchema)
			p.Kind = mediatype.KindOf(m.Type, c.Schema(p.Schema))
		}
	}
	switch {
	case m.Positional && response && m.ItemSchema != nil:
		p.Kind = runtime.MediaUnchecked // it may never end, so it cannot be a list
	case m.Positional:
		p.Kind, p.Positional, p.Schema = runtime.MediaMultipart, true, c.withItemFiles(m, p.Schema)
	case m.Stream && response && c.isAnyText(m, p.Kind):
		p.Kind, p.LongText = runtime.MediaBinary, true
	case p.Kind == runtime.MediaText:
		p.Schema = cmp.Or(m.Schema, c.text())
		if c.Merger.Flat(p.Schema).Keywords() == 0 {
			p.Schema = c.text()
		}
	case p.Kind == runtime.MediaMultipart:
		p.Schema = c.withFiles(m)
	case p.Kind == runtime.MediaLines && response:
		p.Schema = c.ItemOf(m)
	case p.Kind == runtime.MediaLines && (m.ItemSchema != nil || m.Schema == nil || c.Merger.Types(m.Schema) != wire.Array):
		p.Schema = c.listOf(m, c.ItemOf(m))
	case p.Kind == runtime.MediaEvents && response:
		p.Schema = cmp.Or(c.ItemOf(m), c.text())
		p.Envelope = c.isEnvelope(p.Schema, m.ItemSchema != nil)
		if p.Envelope {
			p.Schema = c.withTypedData(p.Schema)
		}
	case p.Kind == runtime.MediaEvents && c.ItemOf(m) == nil:
		p.Kind = runtime.MediaBinary
	case p.Kind == runtime.MediaEvents:
		p.Kind = runtime.MediaUnchecked
	}
	return p
}

// isAnyText reports whether a body is text or bytes with nothing to check, so that it need not be in memory.
func (c *Compiler) isAnyText(m *model.Media, kind runtime.MediaKind) bool {
	if kind != runtime.MediaText || m.Schema == nil {
		return kind == runtime.MediaText || kind == runtime.MediaBinary
	}
	return c.Merger.Types(m.Schema)&wire.String != 0 && !c.Schema(c.Merger.Flat(m.Schema)).HasConstraints()
}

// CheckLongTexts reports each x-charter-stream of an operation that can have no effect.
func (c *Compiler) CheckLongTexts(op *model.Operation) (findings finding.List) {
	check := func(content []*model.Media, response bool, fix, reason string) {
		for _, m := range content {
			if m.Stream && !c.Payload(m, response).LongText {
				findings = append(findings, finding.Errorf(rule.ExtensionInvalid, m.Pos, "%s cannot have x-charter-stream, because %s", m.Type, reason).WithFix("%s", fix))
			}
		}
	}
	if op.Body != nil {
		check(op.Body.Content, false, "To stream an upload, give its schema format: binary.", "it is a request's body")
	}
	for _, r := range op.Responses {
		check(r.Content, true, "Describe it as a string with no other keyword. For a long list of values, use application/jsonl.", "only text or bytes with nothing to validate can be streamed")
	}
	return findings
}

func (c *Compiler) content(list []*model.Media, response bool) (content []runtime.Media) {
	for _, m := range list {
		p := c.Payload(m, response)
		media := runtime.Media{Type: m.Type, Kind: p.Kind, Envelope: p.Envelope, Positional: p.Positional, LongText: p.LongText}
		// Only the length of raw bytes can be checked.
		if !p.Kind.Raw() || p.Kind == runtime.MediaBinary && p.Schema != nil && c.Merger.Flat(p.Schema).Length != (model.Range{}) {
			media.Schema = c.Schema(p.Schema)
		}
		if p.Kind == runtime.MediaForm || p.Kind == runtime.MediaMultipart {
			media.Encodings = c.encodings(m, p, response)
		}
		content = append(content, media)
	}
	return content
}

// ItemOf returns the schema of a stream's items, or nil. Before itemSchema,
// authors wrote an item's schema, an array of items, or a string for the whole text.
func (c *Compiler) ItemOf(m *model.Media) *model.Schema {
	switch {
	case m.ItemSchema != nil || m.Schema == nil:
		return m.ItemSchema
	case c.Merger.Types(m.Schema) == wire.Array:
		return c.Merger.Flat(m.Schema).Items
	case c.Merger.Types(m.Schema) == wire.String:
		return nil
	}
	return m.Schema
}

func (c *Compiler) listOf(m *model.Media, item *model.Schema) *model.Schema {
	list := c.Merger.Derive("lines", m, &model.Schema{Pos: m.Pos, Types: wire.Array, Items: item})
	if m.ItemSchema != nil && m.Schema != nil && c.Merger.Types(m.Schema) == wire.Array {
		return c.Merger.And(m.Schema, list)
	}
	return list
}

// isEnvelope reports whether a schema describes the fields of an event, as
// OpenAPI 3.2 has it, and not its data. Under the key `schema`, it must declare both event and data.
func (c *Compiler) isEnvelope(s *model.Schema, itemSchema bool) bool {
	flat := c.Merger.Flat(s)
	var keys []string
	for _, part := range append(c.Merger.Possible(flat), flat) {
		keys = append(keys, c.Merger.Keys(part)...)
	}
	foreign := func(key string) bool { return key != "event" && key != "data" && key != "id" && key != "retry" }
	return !slices.ContainsFunc(keys, foreign) &&
		(itemSchema && len(keys) > 0 || slices.Contains(keys, "event") && slices.Contains(keys, "data"))
}

// withTypedData puts the contentSchema of an event's data in the place of the string that holds it.
func (c *Compiler) withTypedData(s *model.Schema) *model.Schema {
	flat := c.Merger.Flat(s)
	content := func(part *model.Schema) *model.Schema {
		if data := part.Property("data"); data != nil {
			return c.Merger.Flat(data).ContentSchema
		}
		return nil
	}
	if !slices.ContainsFunc(append(c.Merger.Possible(flat), flat), func(part *model.Schema) bool { return content(part) != nil }) {
		return s
	}
	branches := flat.Branches()
	if len(branches) == 0 {
		return c.replaced("typed data", flat, func(p model.Property) *model.Schema {
			if p.Name == "data" {
				return content(flat)
			}
			return nil
		})
	}
	common := *flat
	common.Name, common.OneOf, common.AnyOf, common.Discriminator = "", nil, nil, nil
	shared := c.Merger.DeriveFlat("common to events", flat, &common)
	union := &model.Schema{Pos: flat.Pos, Pointer: flat.Pointer, Discriminator: flat.Discriminator}
	for _, branch := range branches {
		typed := c.withTypedData(c.Merger.And(shared, branch))
		if flat.OneOf != nil {
			union.OneOf = append(union.OneOf, typed)
		} else {
			union.AnyOf = append(union.AnyOf, typed)
		}
	}
	return c.Merger.Derive("typed events", flat, union)
}

// replaced returns a copy of a flat schema in which each property has what replace returns, unless that is nil.
func (c *Compiler) replaced(kind string, flat *model.Schema, replace func(model.Property) *model.Schema) *model.Schema {
	changed := *flat
	changed.Name, changed.GoName, changed.Node, changed.Properties = "", "", nil, slices.Clone(flat.Properties)
	for i, p := range flat.Properties {
		changed.Properties[i].Schema = cmp.Or(replace(p), p.Schema)
	}
	return c.Merger.DeriveFlat(kind, flat, &changed)
}
