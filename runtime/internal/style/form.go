package style

import (
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// Object is a form or a multipart body: an object whose properties are fields.
type Object struct {
	Guide    *Guide
	escaping Escaping
	fields   map[string]*Field
	spread   []*Field
}

// NewObject returns the form for s. styled are the properties that have an
// encoding, with Name, Style, Explode and AllowReserved set.
func NewObject(s *wire.Schema, escaping Escaping, styled []Field) *Object {
	o := &Object{Guide: NewGuide(s), escaping: escaping, fields: map[string]*Field{}}
	for name := range o.Guide.members {
		o.fields[name] = o.Field(name)
	}
	for _, f := range styled {
		f.Guide, f.Escaping = o.Guide.Member(f.Name), escaping
		if o.fields[f.Name] = &f; f.Spreads() {
			o.spread = append(o.spread, &f)
		}
	}
	for _, part := range appendParts(nil, s) {
		for _, p := range part.Properties {
			o.fields[p.Name].Insist = o.fields[p.Name].Insist || p.Required
		}
	}
	for _, f := range o.spread {
		for _, sibling := range o.fields {
			f.Siblings = append(f.Siblings, sibling)
		}
	}
	return o
}

// Field returns the field for a property, declared or not.
func (o *Object) Field(name string) *Field {
	if f := o.fields[name]; f != nil {
		return f
	}
	return &Field{Name: name, Style: Form, Explode: true, Embeds: true, Escaping: o.escaping, Guide: o.Guide.Member(name)}
}

// FieldError is a property that is malformed, or that its style cannot carry.
type FieldError struct {
	Name string
	Err  error
}

func (e *FieldError) Error() string { return e.Name + " " + e.Err.Error() }

// Read appends the JSON object that pairs stand for. Its error is a [*FieldError].
func (o *Object) Read(b []byte, pairs []Pair, depth int) ([]byte, error) {
	var names []string
	groups := make(map[string][]Pair, min(len(pairs), 64))
	for i, p := range pairs {
		name := o.owner(p.Key)
		if group := groups[name]; group != nil {
			groups[name] = append(group, p)
		} else {
			names, groups[name] = append(names, name), pairs[i:i+1:i+1]
		}
	}
	start := len(b)
	for _, name := range names {
		var err error
		if b, err = appendString(append(b, ','), name); err == nil {
			b, err = o.Field(name).readGroup(append(b, ':'), groups[name], depth)
		}
		if err != nil {
			return b, &FieldError{strings.ToValidUTF8(name, "?"), err}
		}
	}
	return Enclose(b, start, "{}"), nil
}

// owner returns the property to which a key belongs.
func (o *Object) owner(key string) string {
	name := key
	if open := strings.IndexByte(key, '['); open > 0 && key[len(key)-1] == ']' && o.fields[key] == nil {
		name = key[:open]
	}
	if o.fields[name] != nil {
		return name
	}
	i := slices.IndexFunc(o.spread, func(f *Field) bool { return f.Guide.Declares(name) })
	if i < 0 {
		i = slices.IndexFunc(o.spread, func(f *Field) bool { return f.Guide.open })
	}
	if i >= 0 {
		return o.spread[i].Name
	}
	return name
}

// readGroup reads pairs that are all the field's own, even if their shape is not the schema's.
func (f *Field) readGroup(b []byte, pairs []Pair, depth int) (_ []byte, err error) {
	if f.scalar() && len(pairs) == 1 && pairs[0].Key == f.Name {
		b, _, err = f.readScalarPair(b, pairs)
		return b, err
	}
	var t tree
	for _, p := range pairs {
		p.JSON = p.JSON || f.Style == JSON
		if err := f.addPair(&t, p, depth); err != nil {
			return b, err
		}
	}
	r := newRenderer(depth)
	return r.render(b, &t, f.Guide)
}

// Write appends a JSON object as a form. Its error is a [*FieldError].
func (o *Object) Write(b, object []byte) (_ []byte, err error) {
	start := len(b)
	for name, value := range wire.Members(object) {
		if b, err = o.Field(string(name)).WritePairs(b, value, "&"); err != nil {
			return b, &FieldError{string(name), err}
		}
	}
	if len(b) > start {
		b = slices.Delete(b, start, start+1)
	}
	return b, nil
}
