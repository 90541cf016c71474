package wire

import (
	"math"
	"slices"
)

// maxFields is how many properties a [FieldTable] may have, with those of its objects.
const maxFields = 64

// FieldTable is the schema of an object, prepared for members that arrive as texts: parameters,
// headers or the fields of a form. See [Fields].
type FieldTable struct {
	object *node
	// rules has the object's properties, and then the members of those that are objects of scalars.
	rules []fieldRule
	// properties has a bit for each of the former.
	properties uint64
	// defaults has an entry for each property, which counts if it is in hasDefault.
	defaults   []fieldDefault
	hasDefault uint64
	// last is the binding for the last Go type, which is nearly always the only one. untyped is the one for none.
	last, untyped atomicBinding
}

// fieldRule is the schema of one text, or of the texts of a list or an object.
type fieldRule struct {
	n *node
	// kind is String, Integer (any number), Boolean, an Array of those, or an Object of those. It is 0
	// where it takes more than the text to decide what that means.
	kind Types
	name string
	// span is for [FieldTable.ReadSpans].
	span int
	// An object's members are the rules from first on. A list has one rule in inner, for its items.
	first int
	inner []fieldRule

	// The rest is set in a binding, and says how to store the value.
	reader textReader
	// codec is nil where the value is only checked. The offsets are then 0.
	codec *codec
	// set is the offset of a wrapper's flag, or 0.
	offset, set uintptr
	// low and high bound the integers that are valid and fit, or the length of a string.
	low, high int64
}

// fieldDefault is a default as texts. If json is not nil, it has no such form.
type fieldDefault struct {
	text  string
	items []string
	json  []byte
}

// NewFieldTable returns the table of an object's schema. It returns nil if there is no property, or if a keyword needs the whole object.
func NewFieldTable(s *Schema) *FieldTable {
	n := s.node()
	if !n.hasSeparateMembers() {
		return nil
	}
	t := &FieldTable{object: n, rules: rulesOf(n), properties: 1<<len(n.props) - 1, defaults: make([]fieldDefault, len(n.props))}
	for i := range n.props {
		inner := t.rules[i].n
		if inner.source.IntendedTypes()&^Null != Object || !inner.hasSeparateMembers() || len(t.rules)+len(inner.props) > maxFields {
			continue
		}
		if members := rulesOf(inner); !slices.ContainsFunc(members, func(r fieldRule) bool { return r.kind&^Array == 0 }) {
			t.rules[i].kind, t.rules[i].first = Object, len(t.rules)
			t.rules = append(t.rules, members...)
		}
	}
	return t
}

// hasSeparateMembers reports whether each property can be checked apart from the others.
func (n *node) hasSeparateMembers() bool {
	return n.onePass&Object != 0 && len(n.props) > 0 && len(n.props) <= maxFields && n.minProps == 0 && n.maxProps == math.MaxInt
}

func rulesOf(object *node) []fieldRule {
	rules := make([]fieldRule, len(object.props))
	for i, p := range object.props {
		rules[i] = newFieldRule(p.Schema, true)
		rules[i].name = p.Name
	}
	return rules
}

func newFieldRule(s *Schema, mayBeList bool) fieldRule {
	r := fieldRule{n: s.node().notNull()}
	kind, own := s.IntendedTypes()&^Null, r.n.source
	if kind&Number != 0 {
		kind = kind&^Number | Integer
	}
	switch kind {
	case String, Integer, Boolean:
		r.kind = kind & r.n.onePass
	case Array:
		if mayBeList && own.Types&Array != 0 && own.PrefixItems == nil && own.Enum == nil && len(own.Applicable()) == 1 && own.MultiPass == nil {
			if item := newFieldRule(own.Items, false); item.kind != 0 {
				r.kind, r.inner = Array, []fieldRule{item}
			}
		}
	}
	return r
}

// Place is where a text goes: a property of a [FieldTable], or a member of one.
type Place struct {
	Name string
	// Kind is Array for a place that takes [Fields.AddItem], Object for one that has [FieldTable.Members], and another
	// type for one that takes [Fields.Set]. Any property, and so one of the kind 0, takes [Fields.EndJSON].
	Kind Types
	// index is that of the rule. bits has its bit in Fields.present, and that of its object.
	index uint8
	bits  uint64
}

// Places returns the place of each property.
func (t *FieldTable) Places() []Place { return t.places(0, len(t.object.props), 0) }

// Members returns the places inside one of the kind Object.
func (t *FieldTable) Members(object Place) []Place {
	r := &t.rules[object.index]
	return t.places(r.first, len(r.n.props), object.bits)
}

func (t *FieldTable) places(first, count int, outer uint64) (places []Place) {
	for i := first; i < first+count; i++ {
		places = append(places, Place{t.rules[i].name, t.rules[i].kind, uint8(i), outer | 1<<i})
	}
	return places
}

// SetSpan says which span has the text of a property. It reports false if some direction forbids the property.
func (t *FieldTable) SetSpan(at Place, span int) bool {
	t.rules[at.index].span = span
	return (t.object.special[Request]|t.object.special[Response])&at.bits == 0
}

// SetDefault gives a property the JSON value that it has where [Fields.AddDefaults] finds it absent.
func (t *FieldTable) SetDefault(at Place, value []byte) {
	rule := &t.rules[at.index]
	d, fits := fieldDefault{text: textOf(value)}, typeOf[value[0]] == rule.kind && rule.kind != Object
	if fits && rule.kind == Array {
		for item := range Elements(value) {
			d.items, fits = append(d.items, textOf(item)), fits && typeOf[item[0]] == rule.inner[0].kind
		}
	}
	if !fits {
		d.json = value
	}
	t.defaults[at.index], t.hasDefault = d, t.hasDefault|at.bits
}

func textOf(value []byte) string {
	if value[0] == '"' {
		return string(Unquote(value))
	}
	return string(value)
}
