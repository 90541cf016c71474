package style

import (
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// Slot is a field, or a member of one, with its place in a [wire.FieldTable]. Its Kind is 0 if its value must become JSON.
type Slot struct {
	wire.Place
	field *Field
	// key is the unescaped key of its pairs.
	key string
	// takesBrackets is set if a key with brackets after this one can belong to no other field.
	takesBrackets bool
}

// NewSlot returns the slot of a field.
func NewSlot(f *Field, at wire.Place) Slot {
	isPair := f.Escaping == Query
	if f.Style == Label || f.Style == Matrix || f.Style == JSON || f.InCookie && at.Kind == wire.Array || !isPair && (at.Kind == wire.Object || f.Style == Deep) {
		at.Kind = 0
	}
	isLonger := func(sibling *Field) bool { return strings.HasPrefix(sibling.Name, f.Name+"[") }
	return Slot{at, f, f.Name, !strings.Contains(f.Name, "[") && f.Name != "" && !slices.ContainsFunc(f.Siblings, isLonger)}
}

// IsScalar reports whether an unescaped text that is not empty can be given to [wire.Fields.Set] as it is.
func (s *Slot) IsScalar() bool { return s.Kind&^(wire.Array|wire.Object) != 0 }

// Keys are the slots of a query, of the cookies or of a form.
type Keys struct {
	// texts are the slots that take texts, and lists those of them that are lists. structured are the fields that take the other pairs.
	texts, lists, structured []*Slot
	// form, if it is not nil, takes the other pairs instead.
	form *Object
	// written is a hash table of the usual spellings of the keys of texts.
	written [128]*writtenKey
}

// writtenKey is one spelling of a key, in a list of those with the same hash.
type writtenKey struct {
	text     string
	slot     *Slot
	listKeys listKeys
	next     *writtenKey
}

// listKeys is a way to write the keys of a list's items.
type listKeys uint8

const (
	plainKeys     listKeys = iota // a=x&a=y
	bracketedKeys                 // a[]=x&a[]=y
	indexedKeys                   // a[0]=x&a[1]=y
)

// NewKeys returns the keys of the slots of one location. It returns nil if a key may belong to two of them.
func NewKeys(table *wire.FieldTable, slots []Slot) *Keys {
	k := new(Keys)
	for i := range slots {
		switch s := &slots[i]; s.Kind {
		case 0:
			k.structured = append(k.structured, s)
		case wire.Object:
			k.structured = append(k.structured, s)
			for _, member := range table.Members(s.Place) {
				k.addMember(s, member)
			}
		case wire.Array:
			k.lists = append(k.lists, s)
			k.add(s)
			if s.takesBrackets {
				k.addSpellings(s.key+"[]", s, bracketedKeys)
			}
		default:
			k.add(s)
		}
	}
	all := slices.Concat(k.texts, k.structured)
	for _, s := range all {
		if slices.ContainsFunc(all, s.conflicts) {
			return nil
		}
	}
	return k
}

// conflicts reports whether s may take a pair that has the key of other.
func (s *Slot) conflicts(other *Slot) bool {
	if s.field == other.field {
		return s != other && s.key == other.key
	}
	if s.field.spreads() {
		for name := range s.field.Shape.members {
			if overlap(name, other.key) {
				return true
			}
		}
	}
	return s.key == other.key || s.Kind == wire.Array && overlap(s.key, other.key)
}

// overlap reports whether two keys are the same, apart from brackets after one of them.
func overlap(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+"[") || strings.HasPrefix(b, a+"[")
}

func (k *Keys) addMember(object *Slot, member wire.Place) {
	s := &Slot{Place: member, field: object.field, key: member.Name}
	if !object.field.spreads() {
		s.key = object.key + "[" + member.Name + "]"
	}
	if object.takesBrackets && member.Name != "" && !strings.ContainsAny(member.Name, "[]") {
		k.add(s)
	}
}

func (k *Keys) add(s *Slot) {
	k.texts = append(k.texts, s)
	k.addSpellings(s.key, s, plainKeys)
}

func (k *Keys) addSpellings(key string, s *Slot, keys listKeys) {
	for _, text := range slices.Compact([]string{key, url.QueryEscape(key)}) {
		if text != "" && (text != key || !strings.ContainsAny(key, "%+&=")) {
			head := &k.written[hashOf(text+"=")]
			*head = &writtenKey{text, s, keys, *head}
		}
	}
}

// hashOf takes a text of at least two bytes.
func hashOf(text string) uint { return (uint(text[0])*11 + uint(text[1])) % 128 }

// atStart returns the key with which a query starts, if it is written in a usual way and has a value.
func (k *Keys) atStart(query string) *writtenKey {
	if len(query) < 2 {
		return nil
	}
	key := k.written[hashOf(query)]
	for key != nil && (len(key.text) >= len(query) || query[len(key.text)] != '=' || query[:len(key.text)] != key.text) {
		key = key.next
	}
	return key
}

// find returns the slot that takes the text of an unescaped key, or nil.
func (k *Keys) find(key string) *Slot {
	for _, s := range k.texts {
		if s.key == key {
			return s
		}
	}
	return nil
}

func (k *Keys) takesOthers() bool { return k.structured != nil || k.form != nil }

// Keys returns the keys of a form, given the table of its schema. It may return nil, as [NewKeys] does.
func (o *Object) Keys(table *wire.FieldTable) *Keys {
	var slots []Slot
	for _, place := range table.Places() {
		slots = append(slots, NewSlot(o.Field(place.Name), place))
	}
	k := NewKeys(table, slots)
	if k != nil {
		k.form = o
	}
	return k
}
