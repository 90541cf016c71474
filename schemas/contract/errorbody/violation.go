package errorbody

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// messageKeys are the usual names of a message, the likeliest first.
var messageKeys = strings.Fields("message msg errormessage faultmessage text detail description errordescription reason err error issue title")

// keyAmong returns the pointer of the first of the names that s has as a property with one of the types. Letter
// case, hyphens and underscores do not count. It returns "" if there is none.
func keyAmong(m *model.Merger, s *model.Schema, types wire.Types, names ...string) string {
	keys := keysOf(m, s)
	for _, name := range names {
		for _, key := range keys {
			pointer := "/" + source.Escape(key)
			if strings.EqualFold(separators.Replace(key), name) && intendedTypes(m, SchemaAt(m, s, pointer))&types != 0 {
				return pointer
			}
		}
	}
	return ""
}

// intendedTypes is [model.Merger.Types], but takes a schema with properties and no type for an object.
func intendedTypes(m *model.Merger, s *model.Schema) wire.Types {
	if flat := m.Flat(s); flat.Types == 0 && len(flat.Properties) > 0 {
		return wire.Object
	}
	return m.Types(s)
}

var separators = strings.NewReplacer("_", "", "-", "")

// maxDepth is how far below the top of an error body, or of a violation, a message is looked for.
const maxDepth = 4

// findMessage returns the pointer of the message in an object or a list, or "". The one nearest to the top is chosen.
func findMessage(m *model.Merger, s *model.Schema) string {
	const maxVisited = 200
	queue := []string{""}
	for i := 0; i < min(len(queue), maxVisited); i++ {
		at, holder := queue[i], SchemaAt(m, s, queue[i])
		if key := keyAmong(m, holder, wire.String, messageKeys...); key != "" {
			return at + key
		}
		if strings.Count(at, "/") == maxDepth {
			continue
		}
		if first := "/" + wire.FirstItem; m.Types(holder)&wire.Array != 0 && SchemaAt(m, holder, first) != nil {
			if intendedTypes(m, SchemaAt(m, holder, first))&wire.String != 0 {
				return at + first
			}
			queue = append(queue, at+first)
		}
		for _, key := range keysOf(m, holder) {
			queue = append(queue, at+"/"+source.Escape(key))
		}
	}
	return ""
}

// chooseViolationFormat reads from the schema what an entry at b.Violations looks like. It reports false if none can have a message.
func (b *builder) chooseViolationFormat() bool {
	form, first := &b.Violation, b.Violations+"/"+wire.FirstItem
	entry := SchemaAt(b.m, b.Schema, first)
	switch types := b.m.Types(SchemaAt(b.m, b.Schema, b.Violations)); {
	case types&wire.Array != 0 && (entry == nil || b.m.Types(entry)&wire.Object != 0 && keysOf(b.m, entry) == nil):
		return true // it takes charter's own
	case types&wire.Array != 0:
	case types&wire.Object != 0:
		form.Keyed, entry = true, SchemaAt(b.m, b.Schema, b.Violations+"/field")
	default:
		return false
	}
	if inList, ok := strings.CutPrefix(b.Message+"/", first+"/"); ok {
		form.Message = strings.TrimSuffix("/"+inList, "/")
	} else {
		form.Message = findMessage(b.m, entry)
	}
	if form.Message != "" {
		b.chooseViolationKeys(entry, first)
	}
	form.Template = string(b.solve(b.m.And(entry, Required(form.Message, anyText))))
	return form.Template != ""
}

// chooseViolationKeys finds the properties beside the message of an entry. first is the entry's pointer in the body.
func (b *builder) chooseViolationKeys(entry *model.Schema, first string) {
	form := &b.Violation
	taken := append(b.givenPointers(), first+form.Message)
	find := func(at string, types wire.Types, names string) string {
		holder := SchemaAt(b.m, entry, at)
		for name := range strings.FieldsSeq(names) {
			key := keyAmong(b.m, holder, types, name)
			// One that lists its values is not for charter's words.
			if key != "" && !slices.Contains(taken, first+at+key) && b.m.Flat(SchemaAt(b.m, holder, key)).Enum == nil {
				taken = append(taken, first+at+key)
				return at + key
			}
		}
		return ""
	}
	at := Parent(form.Message)
	form.Field = find(at, wire.String, "field fieldname name param parameter property propertypath attribute path key target")
	form.Path = find(at, wire.Array, "loc")
	form.Pointer = cmp.Or(find(at, wire.String, "pointer jsonpointer instancepath"), find(at+"/source", wire.String, "pointer"))
	form.In = find(at, wire.String, "in location")
	form.Code = find(at, wire.String, "code keyword rule constraint type")
}
