package diff

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// eventData compares the data of each kind of event that both revisions of a stream have. A client reads it with its
// contentSchema, which anywhere else only describes a string.
func (p operationPart) eventData(old, now *model.Media) {
	a, b := p.eventKinds(old), p.eventKinds(now)
	names := []string{""} // for the events that no enum lists
	for _, kind := range slices.Concat(a, b) {
		names = append(names, kind.names...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, wasTyped := dataOf(a, name)
		is, isTyped := dataOf(b, name)
		if was != nil && is != nil && (wasTyped || isTyped) {
			p.within("event data", now.Pos).compareSchemas(was, is)
		}
	}
}

// eventKind is one branch of the schema of a stream's events.
type eventKind struct {
	// names are the allowed values of event, as JSON. It is empty if any is allowed.
	names []string
	// content is the contentSchema of data, or nil.
	content *model.Schema
}

func (c *comparison) eventKinds(stream *model.Media) (kinds []eventKind) {
	m := c.compiler.Merger
	var visit func(s *model.Schema, kind eventKind)
	visit = func(s *model.Schema, kind eventKind) {
		flat := m.Flat(s)
		if event := m.Flat(flat.Property("event")); event.Enum != nil {
			kind.names = solve.EnumValues(event)
		}
		kind.content = cmp.Or(m.Flat(flat.Property("data")).ContentSchema, kind.content)
		for _, branch := range flat.Branches() {
			visit(branch, kind)
		}
		if len(flat.Branches()) == 0 {
			kinds = append(kinds, kind)
		}
	}
	visit(c.compiler.ItemOf(stream), eventKind{})
	return kinds
}

// dataOf returns the schema of the data of the events with a name, or nil if there are none. typed is set if it is more than text.
func dataOf(kinds []eventKind, name string) (data *model.Schema, typed bool) {
	var all []*model.Schema
	for _, kind := range kinds {
		if len(kind.names) == 0 || slices.Contains(kind.names, name) {
			all, typed = append(all, cmp.Or(kind.content, &model.Schema{Types: wire.String})), typed || kind.content != nil
		}
	}
	if len(all) > 1 {
		return &model.Schema{AnyOf: all}, typed
	}
	return cmp.Or(all...), typed
}
