package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// Text is a phrase in which some words are code or links.
type Text []Span

// Span is a part of a [Text].
type Span struct {
	Text string
	Code bool
	Link *Page
}

func plain(text string) Text { return Text{{Text: text}} }

// quoting returns a label and then values as code, or nil if there are none.
func quoting(label string, values ...string) (text Text) {
	for _, value := range words(values...) {
		text, label = append(text, Span{Text: label}, Span{Text: value, Code: true}), ", "
	}
	return text
}

// Shape is what a schema says of a value itself, without the values inside it.
type Shape struct {
	Type Text
	// Named is the page of the schema that this one is or refers to, or nil.
	Named *Page
	// Description is Markdown.
	Description string
	// Marks are words such as "Deprecated".
	Marks []string
	// Default and Examples are JSON.
	Default  string
	Examples []string
	// Values are all that are allowed, or nil.
	Values []Value
	Limits []Text
}

// Value is one value of an enum.
type Value struct{ JSON, Description string }

// saysMore reports whether the shape has more than a type.
func (s *Shape) saysMore() bool {
	return s.Description != "" || s.Default != "" || len(s.Marks)+len(s.Values)+len(s.Limits) > 0
}

// Shape describes a schema, which may be nil.
func (v *View) Shape(s *model.Schema) *Shape {
	if shape := v.shapes[s]; shape != nil {
		return shape
	}
	flat := v.merger.Flat(s)
	value := v.merger.Flat(cmp.Or(v.merger.OrNull(flat), flat))
	shape := &Shape{
		Type: v.typeOf(s, 0), Named: v.named(s), Description: cmp.Or(flat.Description, value.Description),
		Marks: words(DeprecationMark(flat.Deprecated, flat.Deprecation), when(flat.ReadOnly, "Read-only"), when(flat.WriteOnly, "Write-only")),
	}
	v.shapes[s] = shape
	if flat.Retired {
		shape.Marks, shape.Description = []string{"Retired"}, flat.Advice
		return shape
	}
	if shape.Description == "" && strings.Contains(flat.Title, " ") { // a title of one word is a name for generators
		shape.Description = flat.Title
	}
	onWire := func(n *source.Node) string { return string(v.merger.OnWire(n, flat).JSON()) }
	if fallback := cmp.Or(flat.Default, value.Default); fallback != nil {
		shape.Default = onWire(fallback)
	}
	for _, example := range flat.Examples {
		if example.Kind < source.Array {
			shape.Examples = append(shape.Examples, onWire(example))
		}
	}
	for _, n := range value.Enum {
		label := cmp.Or(v.merger.Label(n), &model.Schema{})
		shape.Values = append(shape.Values, Value{string(n.JSON()), cmp.Or(value.ValueNotes[n].Description, label.Description, label.Title)})
	}
	shape.Limits = v.limits(value)
	return shape
}

// named returns the page of the schema that s is or refers to, or nil.
func (v *View) named(s *model.Schema) *Page {
	for s != nil && v.pageOf[s] == nil {
		parts := slices.DeleteFunc(slices.Clone(s.Parts()), func(part *model.Schema) bool { return part.Keywords() == 0 && part.Name == "" })
		if len(parts) != 1 || s.Keywords()&^model.TypeKeyword != model.PartKeywords {
			return nil
		}
		s = parts[0]
	}
	return v.pageOf[s]
}

// maxTypeDepth is how far the words for a type follow schemas that have no name.
const maxTypeDepth = 4

// typeOf is a link to a named schema, or else a few words on its form.
func (v *View) typeOf(s *model.Schema, depth int) Text {
	if p := v.named(s); p != nil {
		return Text{{Text: p.Title, Link: p}}
	}
	return v.form(v.merger.Flat(s), depth)
}

// Form returns the type of a schema in words, even if it has a name.
func (v *View) Form(s *model.Schema) Text { return v.form(v.merger.Flat(s), 0) }

// maxAlternatives is how many branches of a union its type names.
const maxAlternatives = 8

func (v *View) form(flat *model.Schema, depth int) (text Text) {
	if flat.Never {
		return plain("none")
	}
	var kinds []Text
	if len(flat.Branches()) > maxAlternatives {
		return plain(fmt.Sprintf("one of %d", len(flat.Branches())))
	}
	if depth < maxTypeDepth && len(flat.Properties) == 0 {
		for _, branch := range flat.Branches() {
			kind := v.typeOf(branch, depth+1)
			if !slices.ContainsFunc(kinds, func(other Text) bool { return slices.Equal(other, kind) }) {
				kinds = append(kinds, kind)
			}
		}
	}
	if kinds == nil || len(kinds) == 1 && slices.Equal(kinds[0], plain("any")) {
		kinds = v.kindsOf(flat, depth)
	}
	for i, kind := range kinds {
		if i > 0 {
			text = append(text, Span{Text: " or "})
		}
		text = append(text, kind...)
	}
	switch {
	case text == nil:
		return plain("any")
	case depth > 0 && len(kinds) > 1:
		return slices.Concat(plain("("), text, plain(")"))
	}
	return text
}

// impliedTypes is type or, where there is none, what the other keywords suggest.
func impliedTypes(flat *model.Schema) wire.Types {
	if flat.Types != 0 {
		return flat.Types
	}
	types := flat.EnumTypes()
	if len(flat.Properties) > 0 {
		types |= wire.Object
	}
	return types
}

func (v *View) kindsOf(flat *model.Schema, depth int) (kinds []Text) {
	format, deeper := cmp.Or(when(flat.Version, "decimal version"), flat.Format), depth < maxTypeDepth
	for _, name := range impliedTypes(flat).Names() {
		kind := plain(name)
		switch {
		case name == "object" && deeper && len(flat.Properties) == 0 && flat.AdditionalProperties != nil && !v.isFalse(flat.AdditionalProperties):
			kind = append(plain("map of "), v.typeOf(flat.AdditionalProperties, depth+1)...)
		case name == "array" && deeper && flat.Items != nil && flat.PrefixItems == nil:
			kind = append(plain("array of "), v.typeOf(flat.Items, depth+1)...)
		case name == "string" && deeper && flat.ContentSchema != nil:
			kind = append(plain("string that holds "), v.typeOf(flat.ContentSchema, depth+1)...)
		case format != "" && (name == "string" || name == "number" || name == "integer"):
			kind = plain(name + " (" + format + ")")
		}
		kinds = append(kinds, kind)
	}
	return kinds
}

func (v *View) isFalse(s *model.Schema) bool { return s != nil && v.merger.Flat(s).Never }

func (v *View) limits(flat *model.Schema) (limits []Text) {
	labelled := func(label, value string) string { return when(value != "", label+" "+value) }
	for _, limit := range words(
		labelled("At least", flat.Minimum), labelled("Above", flat.ExclusiveMinimum),
		labelled("At most", flat.Maximum), labelled("Below", flat.ExclusiveMaximum), labelled("A multiple of", flat.MultipleOf),
		count("Length", flat.Length), count("Items", flat.ItemCount), when(flat.UniqueItems, "No item repeats"),
		when(v.isFalse(flat.Items) || v.isFalse(flat.UnevaluatedItems), "No other items"), count("Properties", flat.PropertyCount),
		when(v.isFalse(flat.AdditionalProperties) || v.isFalse(flat.UnevaluatedProperties), "No other keys"),
		labelled("Format:", when(impliedTypes(flat) == 0, flat.Format)),
	) {
		limits = append(limits, plain(limit))
	}
	undeclared := slices.DeleteFunc(slices.Clone(flat.Required), func(key string) bool { return flat.Property(key) != nil })
	limits = append(limits, quoting("Matches ", flat.Pattern), quoting("Requires ", undeclared...),
		quoting("Media type: ", flat.ContentMediaType), quoting("Encoding: ", flat.ContentEncoding))
	for _, d := range flat.Dependencies {
		if len(d.Required) > 0 {
			limits = append(limits, append(quoting("With ", d.Name), quoting(", requires ", slices.Clone(d.Required)...)...))
		}
	}
	return slices.DeleteFunc(limits, func(t Text) bool { return t == nil })
}

func count(label string, r model.Range) string {
	switch {
	case r.HasMax && r.Min == r.Max:
		return fmt.Sprintf("%s: %d", label, r.Min)
	case r.HasMax && r.Min > 0:
		return fmt.Sprintf("%s: %d to %d", label, r.Min, r.Max)
	case r.HasMax:
		return fmt.Sprintf("%s: at most %d", label, r.Max)
	}
	return when(r.Min > 0, fmt.Sprintf("%s: at least %d", label, r.Min))
}

// IsEmptyObject reports whether s allows an object no key.
func (v *View) IsEmptyObject(s *model.Schema) bool {
	flat := v.merger.Flat(s)
	return flat.Types == wire.Object && len(flat.Properties)+len(flat.PatternProperties) == 0 && v.isFalse(flat.AdditionalProperties)
}
