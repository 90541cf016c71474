package mock

import (
	"bytes"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// sampleBody returns the body of the response without state, and its schema. The body is nil unless it is a JSON value.
func (x *exchange) sampleBody() ([]byte, *model.Schema) {
	if x.sel.media == nil || x.sample.err != nil {
		return nil, nil
	}
	payload := x.source.Payload(x.sel.media, true)
	if payload.Kind.Raw() || payload.Kind.Streamed() {
		return nil, nil
	}
	return x.sample.values.Body, payload.Schema
}

// template returns the fields with which a new item starts, and their schema: those that a read shows, and then those of the response.
func (x *exchange) template(a *resource.Address) (*source.Node, *model.Schema) {
	fields, schemas := &source.Node{Kind: source.Object}, &model.Schema{}
	add := func(body *source.Node, schema *model.Schema) {
		if shown, pointer := resource.Unwrap(body, a.Noun); shown.Is(source.Object) {
			for _, m := range shown.Members {
				resource.Set(fields, m.Key, m.Value)
			}
			schemas.AnyOf = slices.Insert(schemas.AnyOf, 0, x.source.Merger.Flat(x.store.At(schema, pointer)))
		}
	}
	if a.Read != nil && a.Read.Result() != nil {
		add(x.fullSample(a.Read.Result()), a.Read.Result())
	}
	body, schema := x.sampleBody()
	add(resource.Parse(body), schema)
	if schemas.AnyOf == nil {
		return fields, nil
	}
	// One schema for each response, so that the compiler's caches do not grow with each request.
	return fields, x.source.Merger.Derive("template", x.sel, schemas)
}

func (x *exchange) fullSample(s *model.Schema) *source.Node {
	value, _ := x.source.Samples.Valid(s, sample.Options{Direction: wire.Response, Full: true, Examples: true}) // nil is handled
	return resource.Parse(value)
}

func (x *exchange) isValid(s *model.Schema, value *source.Node) bool {
	table := x.source.Schema(s)
	return s == nil || table.Accepts(table.Strip(value.JSON(), wire.Response), &wire.Options{Direction: wire.Response})
}

// isWritable reports whether an operation's request may have a field.
func (x *exchange) isWritable(op *resource.Operation, name string) bool {
	return op.Body != nil && slices.ContainsFunc(op.Body.Content, func(m *model.Media) bool {
		declared := x.source.Merger.Flat(m.Schema).Property(name)
		return declared != nil && !x.source.Merger.Flat(declared).ReadOnly
	})
}

// shape returns a sample with an item's fields in place of its own, as far as the schema allows.
// An optional field that the client could have set, and did not, is left out or has its default.
func (x *exchange) shape(r *resource.Resource, sample *source.Node, schema *model.Schema, fields *source.Node) *source.Node {
	if !sample.Is(source.Object) {
		return sample
	}
	flat := x.source.Merger.Flat(schema)
	var changes []source.Member
	for _, m := range sample.Members {
		if fields.Get(m.Key) == nil && x.isWritable(r.Creator, m.Key) {
			if value := x.source.Merger.Flat(x.store.Member(schema, m.Key)).Default; value != nil {
				changes = append(changes, source.Member{Key: m.Key, Value: resource.Parse(value.JSON())})
			} else if !slices.Contains(flat.Required, m.Key) {
				changes = append(changes, source.Member{Key: m.Key})
			}
		}
	}
	for _, m := range fields.Members {
		if member := x.store.Member(schema, m.Key); sample.Get(m.Key) != nil || member != nil || flat.Properties == nil && flat.Branches() == nil {
			changes = append(changes, m)
		}
	}
	with := func(base *source.Node, changes ...source.Member) *source.Node {
		changed := &source.Node{Kind: source.Object, Members: slices.Clone(base.Members)}
		for _, m := range changes {
			resource.Set(changed, m.Key, m.Value)
		}
		return changed
	}
	if all := with(sample, changes...); x.isValid(schema, all) {
		return all
	}
	// Most often a field has another type in the response than in the request, which shows without the rest.
	changes = slices.DeleteFunc(changes, func(m source.Member) bool {
		return m.Value != nil && !x.isValid(x.store.Member(schema, m.Key), m.Value)
	})
	if all := with(sample, changes...); x.isValid(schema, all) || !x.isValid(schema, sample) {
		return all
	}
	for _, m := range changes {
		if old := sample.Get(m.Key); old != nil && m.Value != nil && bytes.Equal(old.JSON(), m.Value.JSON()) {
			continue
		}
		if one := with(sample, m); x.isValid(schema, one) {
			sample = one
		}
	}
	return sample
}

// show answers with an item.
func (x *exchange) show(it *item) *encodedResponse {
	a := x.showFields(it.Resource, source.Outline(it.fields, 1))
	if a.err != nil || it.deleted {
		return a
	}
	return x.withValidators(a, it.fields, it.modified)
}

func (x *exchange) showFields(r *resource.Resource, fields *source.Node) *encodedResponse {
	text, schema := x.sampleBody()
	body := source.Outline(text, 2)
	shown, pointer := resource.Unwrap(body, r.Noun)
	switch {
	case shown.Is(source.Object):
		// A response such as {"silenceID": ...} has the item's id under another name.
		for _, m := range shown.Members {
			if id := fields.Get("id"); id != nil && resource.IsID(m.Key) && resource.Owner(m.Key) == r.Noun && fields.Get(m.Key) == nil {
				*m.Value = *id
			}
		}
		*shown = *x.shape(r, shown, x.store.At(schema, pointer), fields)
	case x.op.Creates != nil && x.store.Fit(fields.Get("id"), schema) != nil && shown != nil:
		body = x.store.Fit(fields.Get("id"), schema)
	default:
		return x.sample
	}
	return x.encode(body)
}

// encode falls back to the sample if the contract does not allow the body.
func (x *exchange) encode(body *source.Node) *encodedResponse {
	values := x.sample.values
	values.Body = body.JSON()
	a, violations := x.write(x.sel, values, nil)
	if slices.ContainsFunc(violations, inBody) {
		return x.sample
	}
	return a
}
