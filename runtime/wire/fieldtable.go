package wire

import "math"

// maxFields is how many properties a [FieldTable] may have.
const maxFields = 63

// FieldTable is the schema of an object, prepared for members that arrive as texts: parameters,
// headers or the fields of a form. See [Fields].
type FieldTable struct {
	object   *node
	rules    []fieldRule
	required [directions]uint64
	// defaults has an entry for each property, which counts if it is in hasDefault.
	defaults   []fieldDefault
	hasDefault uint64
}

// fieldRule is the schema of one text.
type fieldRule struct {
	n *node
	// kind is what the text means: String, Integer (any number), Boolean, or an Array of those. It
	// is 0 where that takes more than the text to decide, and Null for a default that is null.
	kind Types
	item *fieldRule
	// index is that of the property, and bit is its bit in Fields.present.
	index int
	bit   uint64
	// maxDigits is 0 unless the kind is Integer.
	maxDigits int
	// onlyLength is set for a string with no other keyword.
	onlyLength bool
}

// fieldDefault is a default as texts.
type fieldDefault struct {
	rule  *fieldRule
	text  string
	items []string
}

// NewFieldTable returns the table of an object's schema, or nil if a keyword needs the whole object.
func NewFieldTable(s *Schema) *FieldTable {
	n := s.node()
	if n.onePass&Object == 0 || len(n.props) > maxFields || n.minProps > 0 || n.maxProps < math.MaxInt {
		return nil
	}
	t := &FieldTable{object: n, required: n.required, rules: make([]fieldRule, len(n.props)), defaults: make([]fieldDefault, len(n.props))}
	for i, p := range n.source.Properties {
		if !p.ReadOnly && !p.WriteOnly {
			t.rules[i] = newFieldRule(p.Schema, true)
		}
		t.rules[i].index, t.rules[i].bit = i, 1<<i
	}
	return t
}

func newFieldRule(s *Schema, mayBeList bool) fieldRule {
	r := fieldRule{n: s.node()}
	if r.n.orNull != nil {
		r.n = r.n.orNull
	}
	kind, own := s.IntendedTypes()&^Null, r.n.source
	if kind&Number != 0 {
		kind = kind&^Number | Integer
	}
	switch kind {
	case String, Integer, Boolean:
		r.kind = kind & r.n.onePass
		r.onlyLength = r.kind == String && !r.n.text.content
		if r.kind == Integer {
			r.maxDigits = maxShortDigits
		}
	case Array:
		if mayBeList && own.Types&Array != 0 && own.PrefixItems == nil && own.Enum == nil && len(own.Applicable()) == 1 && own.MultiPass == nil {
			if item := newFieldRule(own.Items, false); item.kind != 0 {
				r.kind, r.item = Array, &item
			}
		}
	}
	return r
}

// Properties returns the properties, in the order of their indexes.
func (t *FieldTable) Properties() []Property { return t.object.source.Properties }

// Place is one property of a [FieldTable].
type Place struct{ rule *fieldRule }

// Place returns the property with that index.
func (t *FieldTable) Place(index int) Place { return Place{&t.rules[index]} }

// Kind returns Array for a property that takes [Fields.AddItem], another type for one that takes
// [Fields.Set], and 0 for one that must become JSON.
func (f Place) Kind() Types { return f.rule.kind }

// SetDefault gives a property the valid JSON value that it has where [Fields.AddDefaults] finds it absent.
func (t *FieldTable) SetDefault(field int, value []byte) {
	rule := &t.rules[field]
	d, fits := fieldDefault{rule: rule, text: textOf(value)}, typeOf[value[0]] == rule.kind
	if fits && rule.kind == Array {
		for item := range Elements(value) {
			d.items, fits = append(d.items, textOf(item)), fits && typeOf[item[0]] == rule.item.kind
		}
	}
	if !fits {
		d.rule = &fieldRule{kind: typeOf[value[0]] & Null}
	}
	t.defaults[field], t.hasDefault = d, t.hasDefault|1<<field
}

func textOf(value []byte) string {
	if value[0] == '"' {
		return string(Unquote(value))
	}
	return string(value)
}
