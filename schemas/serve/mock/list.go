package mock

import (
	"cmp"
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// list answers with the items under the path's parents.
func (x *exchange) list(r *resource.Resource) *encodedResponse {
	text, schema := x.sampleBody()
	body := resource.Parse(text)
	list, pointer := resource.FindList(body, r.Noun)
	pages := x.pagesOf(x.sel)
	if pages != nil {
		list, pointer = body.At(pages.Scheme.Items), pages.Scheme.Items
	}
	if !list.Is(source.Array) {
		return x.sample
	}
	listSchema := x.store.At(schema, pointer)
	element := x.store.Element(listSchema, 0)
	items := slices.DeleteFunc(slices.Clone(x.store.items), func(it *item) bool { return !x.lists(it) })
	items = x.filter(items, element)
	order := ordering{x.sortKeys(element), map[*item][]*source.Node{}}
	slices.SortFunc(items, order.compare)
	p := x.page(items, order, x.source.Merger.Flat(listSchema).ItemCount)
	template := list.Child("0")
	if template == nil {
		template = x.fullSample(element)
	}
	list.Items = nil
	for _, it := range p.items {
		shown := x.shape(r, template, element, source.Outline(it.fields, 1))
		if !shown.Is(source.Object) {
			shown = x.store.Fit(resource.Text(it.lastKey()), element)
		}
		if shown != nil {
			list.Items = append(list.Items, shown)
		}
	}
	x.describePage(body, schema, p)
	a := x.encode(body)
	if pages != nil {
		a = x.withDeclaredFacts(a, pages.Scheme, p)
	}
	if a.err != nil {
		return a
	}
	return x.unlessCached(x.withPageHeaders(x.withValidators(a, a.body, x.store.now()), p), a.body)
}

// lists reports whether an item belongs to the list that the request is for.
func (x *exchange) lists(it *item) bool { return it.Resource == x.op.Lists && it.isUnder(x.path) }

// query returns the first query parameter that has one of the normalized names, and its value or default. Both may be nil.
func (x *exchange) query(names ...string) (*model.Parameter, *source.Node) {
	var declared *model.Parameter
	for i, p := range x.op.Parameters {
		if p.In == "query" && slices.Contains(names, resource.Normalize(p.Name)) {
			if value := resource.Parse(x.request.Params[i]); value != nil {
				return p, value
			}
			declared = cmp.Or(declared, p)
		}
	}
	return declared, nil
}

// filter applies each query parameter that is named like a field of the items, and has values that the field may have.
func (x *exchange) filter(items []*item, element *model.Schema) []*item {
	for i, p := range x.op.Parameters {
		field, value := x.source.Merger.Flat(element).Property(p.Name), resource.Parse(x.request.Given[i])
		// A parameter such as size or direction is a filter only if the field lists its values.
		arranges := slices.Contains(slices.Concat(sizeNames, offsetNames, pageNames, afterNames, beforeNames, sortNames), resource.Normalize(p.Name)) &&
			x.source.Merger.Flat(field).Enum == nil
		if p.In != "query" || field == nil || value == nil || arranges {
			continue
		}
		wanted := elements(value)
		if slices.ContainsFunc(wanted, func(w *source.Node) bool {
			return w.Kind >= source.Array || w.Text == "all" || !x.store.Accepts(field, w) && x.store.Fit(w, field) == nil
		}) {
			continue
		}
		items = slices.DeleteFunc(items, func(it *item) bool {
			own := cmp.Or(it.field(p.Name), x.source.Merger.Flat(field).Default)
			return own == nil || !slices.ContainsFunc(wanted, func(w *source.Node) bool { return w.Text == own.Text })
		})
	}
	return items
}

// elements returns the items of a list, or else the value alone.
func elements(value *source.Node) []*source.Node {
	if value.Is(source.Array) {
		return value.Items
	}
	return []*source.Node{value}
}
