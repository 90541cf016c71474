package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// Field is a value with its place: a parameter, a body, a property, a branch of a union or a condition.
type Field struct {
	*Shape
	// Key is the name of a property or a parameter. Any other field has a Label, such as "Each item".
	Key   string
	Label Text
	// Step is the field's part of a path, such as ".name" or "[]". Inner is what comes between that and the children's.
	Step, Inner string
	Required    bool
	// Anchor is unique within a [Tree].
	Anchor string

	// Children are what is inside, and Page is the page that has them too, or nil. If they are
	// left out, Closed is set, and Same is the field of the tree that has them, or nil.
	Children []*Field
	Page     *Page
	Closed   bool
	Same     *Field
	// Choice says how many of the children that are branches must match, such as "Exactly one of". IsBranch marks those.
	Choice   string
	IsBranch bool
	// Headers are those of a part of a multipart body.
	Headers []*Field

	schema, opened *model.Schema
	parent         *Field
}

// Tree makes the fields of one page.
type Tree struct {
	view    *View
	first   map[opening]*Field
	anchors map[string]int
}

type opening struct {
	schema    *model.Schema
	direction wire.Direction
}

// Tree starts a page.
func (v *View) Tree() *Tree {
	return &Tree{view: v, first: map[opening]*Field{}, anchors: map[string]int{}}
}

// Field describes a value as it is sent in a direction. What has no page of its own is opened at least once in a
// tree. Named and repeated schemas inside are opened too, the nearest first, until they have added extra fields.
func (t *Tree) Field(key string, s *model.Schema, d wire.Direction, extra int) *Field {
	root := &Field{Key: key, schema: s}
	for queue := []*Field{root}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		f.Shape, f.Anchor = t.view.Shape(f.schema), t.anchor(f.Key)
		f.Page = t.view.unwrap(f)
		children := t.view.children(f, d)
		if len(children) == 0 {
			continue
		}
		place := opening{f.opened, d}
		first := t.first[place]
		if first != nil || f.Page != nil && f != root {
			if len(children) > extra || f.isRecursive() {
				f.Closed, f.Same = true, first
				continue
			}
			extra -= len(children)
		}
		f.Children, t.first[place] = children, cmp.Or(first, f)
		queue = append(queue, children...)
	}
	return root
}

// Parameter is [Tree.Field] for a parameter or a header.
func (t *Tree) Parameter(p *model.Parameter, d wire.Direction, extra int) *Field {
	f := t.Field(p.Name, p.Schema, d, extra)
	shape := *f.Shape
	shape.Description = cmp.Or(p.Description, shape.Description)
	if flat := t.view.merger.Flat(p.Schema); p.Deprecated {
		others := slices.DeleteFunc(slices.Clone(shape.Marks), func(mark string) bool { return mark == DeprecationMark(true, flat.Deprecation) })
		shape.Marks = slices.Insert(others, 0, DeprecationMark(true, cmp.Or(p.Deprecation, flat.Deprecation)))
	}
	for _, e := range p.Examples {
		if e.Value != nil {
			shape.Examples = append(slices.Clip(shape.Examples), string(t.view.merger.OnWire(e.Value, p.Schema).JSON()))
		}
	}
	if p.MediaType != "" {
		shape.Limits = append(slices.Clip(shape.Limits), quoting("Sent as ", p.MediaType))
	} else if impliedTypes(t.view.merger.Flat(p.Schema))&(wire.Array|wire.Object) != 0 || p.Style == "matrix" || p.Style == "label" {
		shape.Limits = append(slices.Clip(shape.Limits), style(p.Style, p.Explode))
	}
	f.Shape, f.Required = &shape, p.Required
	return f
}

// AddEncodings adds to the properties of a form or a multipart body what their encodings say.
func (t *Tree) AddEncodings(body *Field, encodings []model.Encoding, d wire.Direction) {
	for _, e := range encodings {
		i := slices.IndexFunc(body.Children, func(f *Field) bool { return f.Label == nil && f.Key == e.Property })
		if i < 0 {
			continue
		}
		f := body.Children[i]
		shape := *f.Shape
		shape.Limits = slices.Clip(shape.Limits)
		if e.ContentType != "" {
			shape.Limits = append(shape.Limits, quoting("Sent as ", e.ContentType))
		}
		if e.Style != "" {
			shape.Limits = append(shape.Limits, style(e.Style, e.Explode))
		}
		f.Shape = &shape
		for _, header := range e.Headers {
			f.Headers = append(f.Headers, t.Parameter(header, d, 0))
		}
	}
}

func style(name string, explode bool) Text {
	return append(quoting("Style: ", name), Span{Text: when(explode, ", exploded")})
}

// anchor gives the first field with a key the anchor that a search links to.
func (t *Tree) anchor(key string) string {
	name := "field-" + strings.Join(strings.Fields(key), "_")
	t.anchors[name]++
	if n := t.anchors[name]; n > 1 {
		return fmt.Sprintf("field%d-%s", n, name[len("field-"):])
	}
	return name
}

func (f *Field) isRecursive() bool {
	for outer := f.parent; outer != nil; outer = outer.parent {
		if outer.opened == f.opened {
			return true
		}
	}
	return false
}

// unwrap chooses the schema whose parts are a field's children. It looks through "or null", and through a list
// whose items need no row of their own. It returns the last named schema on the way, or nil.
func (v *View) unwrap(f *Field) *Page {
	var page *Page
	open := func(s *model.Schema) {
		if named := v.named(s); named != nil {
			page, s = named, named.Schema // a reference with a description of its own is still the same schema
		}
		f.opened = v.merger.Flat(s)
	}
	open(f.schema)
	for range maxTypeDepth {
		next := v.merger.OrNull(f.opened)
		if next == nil {
			items := f.opened.Items
			if items == nil || len(slices.Collect(f.opened.Children())) > 1 {
				break
			}
			isNamedObject := v.Shape(items).Named != nil && v.merger.Flat(items).Properties != nil
			if v.Shape(items).saysMore() && !isNamedObject {
				break
			}
			next, f.Inner = items, f.Inner+"[]"
		}
		open(next)
	}
	return page
}

// children returns a field for each subschema of f.opened that tells a reader something.
func (v *View) children(f *Field, d wire.Direction) (children []*Field) {
	flat := f.opened
	add := func(s *model.Schema, step string, label Text) {
		if s != nil {
			children = append(children, &Field{schema: s, parent: f, Step: step, Label: label})
		}
	}
	addIfTelling := func(s *model.Schema, step, label string) {
		if s != nil && !v.isFalse(s) && (v.isTelling(s) || len(children) > 0) {
			add(s, step, plain(label))
		}
	}
	for _, p := range flat.Properties {
		if a := v.merger.Flat(p.Schema); !d.Forbids(a.ReadOnly, a.WriteOnly) {
			children = append(children, &Field{schema: p.Schema, parent: f, Key: p.Name, Step: "." + p.Name, Required: slices.Contains(flat.Required, p.Name)})
		}
	}
	for _, p := range flat.PatternProperties {
		add(p.Schema, "./"+p.Name+"/", quoting("Keys that match ", p.Name))
	}
	addIfTelling(flat.AdditionalProperties, ".*", "Any "+when(len(children) > 0, "other ")+"key")
	addIfTelling(flat.UnevaluatedProperties, ".*", "Any other key")
	add(flat.PropertyNames, "(keys)", plain("The name of each key"))
	for i, item := range flat.PrefixItems {
		add(item, fmt.Sprintf("[%d]", i), plain(fmt.Sprint("Item ", i+1)))
	}
	addIfTelling(flat.Items, "[]", "Each "+when(flat.PrefixItems != nil, "further ")+"item")
	addIfTelling(flat.UnevaluatedItems, "[]", "Each further item")
	if c := flat.Contains; c != nil {
		add(c.Schema, "(contains)", plain(cmp.Or(count("Items like this", c.Count), "May contain")))
	}
	add(flat.ContentSchema, "(content)", plain("Content"))
	children = append(children, v.branches(f)...)
	for _, part := range flat.AllOf {
		add(part, "(also)", plain("Must also match"))
	}
	if len(flat.OneOf) > 0 && len(flat.AnyOf) > 0 {
		add(v.merger.Derive("other union", flat, &model.Schema{AnyOf: flat.AnyOf}), "(also)", plain("Must also match"))
	}
	for _, dependency := range flat.Dependencies {
		add(dependency.Schema, "(with "+dependency.Name+")", quoting("If it has ", dependency.Name))
	}
	add(flat.Not, "(not)", plain("Must not match"))
	add(flat.If, "(if)", plain("If it matches"))
	add(flat.Then, "(then)", plain("Then it must match"))
	add(flat.Else, "(else)", plain("Otherwise it must match"))
	return children
}

// isTelling reports whether a schema says more than the type of its parent does.
func (v *View) isTelling(s *model.Schema) bool {
	return v.Shape(s).saysMore() || len(slices.Collect(v.merger.Flat(s).Children())) > 0
}

func (v *View) branches(f *Field) (fields []*Field) {
	flat := f.opened
	branches, tag := flat.Branches(), v.merger.Tag(flat)
	if len(branches) <= maxAlternatives && len(flat.Properties) == 0 && !slices.ContainsFunc(branches, v.isTelling) {
		return nil
	}
	f.Choice = cmp.Or(when(len(flat.OneOf) > 0 || tag != nil, "Exactly one of"), "At least one of")
	values := map[int][]string{}
	if tag != nil {
		for _, c := range tag.Cases {
			values[c.Branch] = append(values[c.Branch], c.Value)
		}
	}
	for i, branch := range branches {
		label, step := plain(fmt.Sprint("Choice ", i+1)), fmt.Sprintf("(choice %d)", i+1)
		if values[i] != nil {
			label, step = append(Text{{Text: tag.Property, Code: true}}, quoting(" is ", values[i]...)...), "("+tag.Property+": "+strings.Join(values[i], ", ")+")"
		}
		if tag != nil && tag.IsDefault(i) {
			label, step = append(label, quoting(", or any other or no ", tag.Property)...), step+"(default)"
		}
		fields = append(fields, &Field{schema: branch, parent: f, Label: label, Step: step, IsBranch: true})
	}
	return fields
}
