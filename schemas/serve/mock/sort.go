package mock

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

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
