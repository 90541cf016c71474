package mock

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// sampleBody returns the body of the response without state, and its schema. The body is nil unless it is a JSON value.
func (x *exchange) sampleBody() (*source.Node, *model.Schema) {
	if x.sel.media == nil || x.sample.err != nil {
		return nil, nil
	}
	payload := x.source.Payload(x.sel.media, true)
	if payload.Kind.Raw() || payload.Kind.Streamed() {
		return nil, nil
	}
	return resource.Parse(x.sample.values.Body), payload.Schema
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
	add(x.sampleBody())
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
	for _, m := range changes {
		if one := with(sample, m); x.isValid(schema, one) || m.Value != nil && !x.isValid(schema, sample) && x.isValid(x.store.Member(schema, m.Key), m.Value) {
			sample = one
		}
	}
	return sample
}

// show answers with an item.
func (x *exchange) show(r *resource.Resource, fields *source.Node) *encodedResponse {
	body, schema := x.sampleBody()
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

// list answers with the items under the path's parents.
func (x *exchange) list(r *resource.Resource) *encodedResponse {
	body, schema := x.sampleBody()
	list, pointer := resource.FindList(body, r.Noun)
	pages := x.pagesOf(x.sel)
	if pages != nil {
		list, pointer = body.At(pages.Scheme.Items), pages.Scheme.Items
	}
	if !list.Is(source.Array) {
		return x.sample
	}
	items := slices.DeleteFunc(slices.Clone(x.store.items), func(it *item) bool { return it.Resource != r || !it.isUnder(x.path) })
	listSchema := x.store.At(schema, pointer)
	element := x.store.Element(listSchema, 0)
	items = x.filter(items, element)
	start, end := x.page(len(items))
	if pages != nil {
		start, end = x.declaredPage(pages, len(items))
	}
	if count := x.source.Merger.Flat(listSchema).ItemCount; count.HasMax {
		end = min(end, start+count.Max)
	}
	template := cmp.Or(list.Child("0"), x.fullSample(element))
	list.Items = nil
	for _, it := range items[start:end] {
		shown := x.shape(r, template, element, resource.Parse(it.fields))
		if keys := it.keys[r.Addresses[0]]; !shown.Is(source.Object) {
			shown = x.store.Fit(resource.Text(keys[len(keys)-1]), element)
		}
		if shown != nil {
			list.Items = append(list.Items, shown)
		}
	}
	x.describePage(body, schema, len(items), end < len(items))
	if pages != nil {
		return x.withPageFacts(x.sel, x.encode(body), len(items), end < len(items))
	}
	return x.encode(body)
}

var sizeNames = []string{"limit", "pagesize", "perpage", "size", "top", "maxresults"}

// filter applies each query parameter that is named like a field of the items, and has values that the field may have.
func (x *exchange) filter(items []*item, element *model.Schema) []*item {
	query := x.http.URL.Query()
	for i, p := range x.op.Parameters {
		field, value := x.source.Merger.Flat(element).Property(p.Name), resource.Parse(x.request.Params[i])
		isPaging := slices.Contains(append(sizeNames, "page", "offset", "skip"), strings.Join(resource.Words(p.Name), ""))
		if p.In != "query" || !query.Has(p.Name) || field == nil || value == nil || isPaging {
			continue
		}
		wanted := []*source.Node{value}
		if value.Is(source.Array) {
			wanted = value.Items
		}
		if slices.ContainsFunc(wanted, func(w *source.Node) bool {
			return w.Kind >= source.Array || w.Text == "all" || !x.store.Accepts(field, w) && x.store.Fit(w, field) == nil
		}) {
			continue
		}
		items = slices.DeleteFunc(items, func(it *item) bool {
			own := cmp.Or(resource.Parse(it.fields).Get(p.Name), x.source.Merger.Flat(field).Default)
			return own == nil || !slices.ContainsFunc(wanted, func(w *source.Node) bool { return w.Text == own.Text })
		})
	}
	return items
}

// page returns the part of a list that the usual parameters select.
func (x *exchange) page(total int) (start, end int) {
	size := x.number(total, sizeNames...)
	start = min(x.number(max(x.number(1, "page")-1, 0)*size, "offset", "skip"), total)
	return start, min(start+size, total)
}

// number returns the query parameter that has one of the names.
func (x *exchange) number(fallback int, names ...string) int {
	for i, p := range x.op.Parameters {
		n, err := strconv.Atoi(string(x.request.Params[i]))
		if err == nil && n >= 0 && p.In == "query" && slices.Contains(names, strings.Join(resource.Words(p.Name), "")) {
			return min(n, x.store.maxItems)
		}
	}
	return fallback
}

// describePage corrects the totals around a list. It removes a sample cursor, which a client would follow for ever.
func (x *exchange) describePage(body *source.Node, schema *model.Schema, total int, hasMore bool) {
	for _, m := range slices.Clone(body.Members) {
		member, words := x.store.Member(schema, m.Key), resource.Words(m.Key)
		var values []*source.Node
		switch {
		case m.Value.Is(source.Object):
			x.describePage(m.Value, member, total, hasMore)
		case m.Value.Is(source.Number) && (words[0] == "total" || words[0] == "count") && !slices.Contains(words, "pages"):
			values = append(values, &source.Node{Kind: source.Number, Text: strconv.Itoa(total)})
		case m.Value.Is(source.Bool) && (slices.Contains(words, "more") || slices.Contains(words, "next")):
			values = append(values, &source.Node{Kind: source.Bool, Text: strconv.FormatBool(hasMore)})
		case slices.Contains(words, "next") || slices.Contains(words, "cursor"):
			values = append(values, &source.Node{Kind: source.Null, Text: "null"}, resource.Text(""))
			if !slices.Contains(x.source.Merger.Flat(schema).Required, m.Key) {
				values = nil
				resource.Set(body, m.Key, nil)
			}
		}
		if i := slices.IndexFunc(values, func(value *source.Node) bool { return x.isValid(member, value) }); i >= 0 {
			resource.Set(body, m.Key, values[i])
		}
	}
}
