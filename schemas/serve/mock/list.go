package mock

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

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

var sortNames = []string{"sort", "sortby", "sortfield", "orderby", "order", "ordering", "sortorder", "direction", "dir", "sortdirection", "sortdir"}

// sortKey is one field to sort by. The field is "" for the order of creation.
type sortKey struct {
	field      string
	descending bool
}

// sortKeys reads the usual ways to ask for an order, such as sort=-name, sort=name:desc and sort_by=name&order=desc.
// The last key is the order of creation, so that no two items are equal.
func (x *exchange) sortKeys(element *model.Schema) (keys []sortKey) {
	fields := map[string]string{}
	for _, p := range x.source.Merger.Flat(element).Properties {
		name := resource.Normalize(p.Name)
		fields[name] = p.Name
		if short := strings.TrimSuffix(name, "at"); fields[short] == "" {
			fields[short] = p.Name
		}
	}
	descending := false
	for _, name := range sortNames {
		_, value := x.query(name)
		for _, part := range elements(value) {
			for term := range strings.SplitSeq(part.Str(), ",") {
				words, isDescending := resource.Words(term), strings.HasPrefix(term, "-")
				if direction, ok := directions[words[len(words)-1]]; ok {
					words, isDescending = words[:len(words)-1], direction
				}
				switch field := fields[strings.Join(words, "")]; {
				case len(words) == 0 && keys != nil:
					keys[len(keys)-1].descending = isDescending
				case len(words) == 0:
					descending = isDescending
				case field != "":
					keys = append(keys, sortKey{field, isDescending})
				}
			}
		}
	}
	return append(keys, sortKey{descending: descending || keys != nil && keys[0].descending})
}

// directions has true for the words that ask for a descending order.
var directions = map[string]bool{"asc": false, "ascending": false, "oldest": false, "desc": true, "descending": true, "newest": true, "latest": true}

// ordering compares items as a request asks.
type ordering struct {
	keys []sortKey
	// values remembers the fields of each item that keys name.
	values map[*item][]*source.Node
}

func (o ordering) compare(a, b *item) (order int) {
	for i := 0; order == 0 && i < len(o.keys); i++ {
		order = cmp.Compare(a.position, b.position)
		if o.keys[i].field != "" {
			order = compareValues(o.valuesOf(a)[i], o.valuesOf(b)[i])
		}
		if o.keys[i].descending {
			order = -order
		}
	}
	return order
}

func (o ordering) valuesOf(it *item) []*source.Node {
	if o.values[it] == nil {
		for _, key := range o.keys[:len(o.keys)-1] {
			o.values[it] = append(o.values[it], it.field(key.field))
		}
	}
	return o.values[it]
}

// compareValues puts a missing value first, and ignores the case of text.
func compareValues(a, b *source.Node) int {
	missing := new(source.Node)
	a, b = cmp.Or(a, missing), cmp.Or(b, missing)
	if a.Is(source.Number) && b.Is(source.Number) {
		x, _ := strconv.ParseFloat(a.Text, 64) // one that is too large is infinite
		y, _ := strconv.ParseFloat(b.Text, 64)
		return cmp.Compare(x, y)
	}
	// Times may be in different zones, or have fractions of different lengths.
	if x, err := time.Parse(time.RFC3339, a.Text); err == nil {
		if y, err := time.Parse(time.RFC3339, b.Text); err == nil {
			return x.Compare(y)
		}
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(strings.ToLower(a.Text), strings.ToLower(b.Text)))
}
