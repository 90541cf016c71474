package style

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/runtime/wire"
)

// Object is a form or a multipart body: an object whose properties are fields.
type Object struct {
	Shape    *Shape
	escaping Escaping
	fields   map[string]*Field
	spread   []*Field
}

// NewObject returns the form for s. styled are the properties that have an
// encoding, with Name, Style, Explode and AllowReserved set.
func NewObject(s *wire.Schema, escaping Escaping, styled []Field) *Object {
	o := &Object{Shape: NewShape(s), escaping: escaping, fields: map[string]*Field{}}
	for name := range o.Shape.members {
		f := o.Field(name)
		f.bit, o.fields[name] = 1<<(len(o.fields)%64), f
	}
	for _, given := range styled {
		f := o.Field(given.Name)
		f.Style, f.Explode, f.AllowReserved, f.ObjectsAsJSON = given.Style, given.Explode, given.AllowReserved, false
		o.fields[f.Name] = f
		if f.spreads() {
			o.spread = append(o.spread, f)
		}
	}
	for _, part := range s.Applicable() {
		for _, p := range part.Properties {
			o.fields[p.Name].WriteEmpty = o.fields[p.Name].WriteEmpty || p.Required
		}
	}
	for _, f := range o.spread {
		for _, sibling := range o.fields {
			f.Siblings = append(f.Siblings, sibling)
		}
	}
	return o
}

const undeclaredBit = 1 << 63

// Field returns the field for a property, declared or not.
func (o *Object) Field(name string) *Field {
	if f := o.fields[name]; f != nil {
		return f
	}
	return &Field{
		Name: name, Style: Form, Explode: true, ObjectsAsJSON: true, Escaping: o.escaping, Shape: o.Shape.Member(name),
		member: string(wire.AppendKey(nil, name)), bit: undeclaredBit,
	}
}

// FieldError reports a property that is malformed, or that its style cannot represent.
type FieldError struct {
	Name string
	Err  error
}

func (e *FieldError) Error() string { return e.Name + " " + e.Err.Error() }

// Read appends the JSON object that pairs represent, and may reorder them. Its error is a [*FieldError].
func (o *Object) Read(b []byte, pairs []Pair, depth int) ([]byte, error) {
	members, err := o.appendMembers(b, pairs, depth)
	return wire.CloseContainer(members, len(b), "{}"), err
}

// appendMembers is Read for the members alone, each after a comma.
func (o *Object) appendMembers(b []byte, pairs []Pair, depth int) (_ []byte, err error) {
	owners := make([]*Field, 0, 16)
	var seen uint64
	scattered := false
	for i, p := range pairs {
		f := o.owner(p.Key)
		owners = append(owners, f)
		if i == 0 || f != owners[i-1] {
			scattered, seen = scattered || seen&f.bit != 0, seen|f.bit
		}
	}
	if scattered {
		groupByOwner(pairs, owners)
	}
	for len(pairs) > 0 {
		f, size := owners[0], 1
		for size < len(pairs) && owners[size].Name == f.Name {
			size++
		}
		if f.bit == undeclaredBit && !utf8.ValidString(f.Name) {
			return b, &FieldError{strings.ToValidUTF8(f.Name, "?"), errNotUTF8}
		}
		b, err = f.readGroup(append(b, f.member...), pairs[:size], depth)
		if err != nil {
			return b, &FieldError{f.Name, err}
		}
		pairs, owners = pairs[size:], owners[size:]
	}
	return b, nil
}

// groupByOwner moves the pairs of each property next to the first of them.
func groupByOwner(pairs []Pair, owners []*Field) {
	var order []*Field
	groups := map[string][]Pair{}
	for i, f := range owners {
		if groups[f.Name] == nil {
			order = append(order, f)
		}
		groups[f.Name] = append(groups[f.Name], pairs[i])
	}
	i := 0
	for _, f := range order {
		for _, p := range groups[f.Name] {
			pairs[i], owners[i] = p, f
			i++
		}
	}
}

// owner returns the property to which a key belongs.
func (o *Object) owner(key string) *Field {
	if f := o.fields[key]; f != nil {
		return f
	}
	if open := strings.IndexByte(key, '['); open > 0 && key[len(key)-1] == ']' {
		key = key[:open]
		if o.fields[key] != nil {
			return o.fields[key]
		}
	}
	i := slices.IndexFunc(o.spread, func(f *Field) bool { return f.Shape.Declares(key) })
	if i < 0 {
		i = slices.IndexFunc(o.spread, func(f *Field) bool { return f.Shape.open })
	}
	if i >= 0 {
		return o.spread[i]
	}
	return o.Field(key)
}

// readGroup reads pairs that all belong to the field, even if they do not fit its schema.
func (f *Field) readGroup(b []byte, pairs []Pair, depth int) (_ []byte, err error) {
	perItem := f.Style == JSON && f.Shape.Allows(wire.Array) // each item has a field
	if f.scalar() && !perItem && len(pairs) == 1 && pairs[0].Key == f.Name {
		b, _, err = f.readScalarPair(b, pairs)
		return b, err
	}
	if b, ok := f.appendPlainList(b, pairs); ok {
		return b, nil
	}
	r, t := newRenderer(depth)
	for i := 0; i < len(pairs) && err == nil; i++ {
		p := pairs[i]
		p.JSON = p.JSON || f.Style == JSON
		err = f.addPair(r, t, &p)
	}
	return r.finish(b, t, f.Shape, err)
}

// Write appends a JSON object as a form. Its error is a [*FieldError].
func (o *Object) Write(b, object []byte) (_ []byte, err error) {
	start := len(b)
	for name, value := range wire.Members(object) {
		b, err = o.Field(string(name)).WritePairs(b, value, "&")
		if err != nil {
			return b, &FieldError{string(name), err}
		}
	}
	if len(b) > start {
		b = slices.Delete(b, start, start+1)
	}
	return b, nil
}
