package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/report/markdown"
)

// maxDepth is how far a description follows schemas that have no section of their own.
const maxDepth = 4

func (w *writer) schema(s *model.Schema) {
	name, flat := w.gate.Name(s), w.merger.Flat(s)
	w.heading(s, markdown.Text(name))
	w.block(markdown.Paragraphs(cmp.Or(flat.Description, flat.Title)))
	w.block(sentences("Type: "+w.shapeOf(flat, 0), when(flat.Planned, "Planned"), usage(flat), w.constraints(flat)))
	if tag := w.merger.Tag(flat); tag != nil {
		var rows [][]string
		for _, c := range tag.Cases {
			rows = append(rows, []string{markdown.Code(c.Value), w.typeOf(flat.Branches()[c.Branch], 1)})
		}
		if tag.HasDefault {
			rows = append(rows, []string{"Any other value, or none", w.typeOf(flat.Branches()[tag.Default], 1)})
		}
		w.block(markdown.Table([]string{markdown.Code(tag.Property), "Branch"}, rows))
	}
	w.properties(s)
	w.example(fence.Word("schema", name), s, wire.Neutral, nil)
}

// named returns the schema with a section that s is or refers to, or nil.
func (w *writer) named(s *model.Schema) *model.Schema {
	for w.anchors[s] == "" && (!w.linkless || s.Name == "") {
		parts := slices.DeleteFunc(slices.Clone(s.Parts()), func(part *model.Schema) bool { return part.Keywords() == 0 && part.Name == "" })
		if len(parts) != 1 || s.Keywords()&^model.TypeKeyword != model.PartKeywords {
			return nil
		}
		s = parts[0]
	}
	return s
}

// typeOf is a link to a named schema, or else a few words on its shape.
func (w *writer) typeOf(s *model.Schema, depth int) string {
	if named := w.named(s); named != nil {
		return w.link(named, markdown.Text(named.Name))
	}
	return w.shapeOf(w.merger.Flat(s), depth)
}

func (w *writer) shapeOf(flat *model.Schema, depth int) string {
	if flat.Never {
		return "none"
	}
	var kinds []string
	if depth < maxDepth && len(flat.Properties) == 0 {
		for _, branch := range flat.Branches() {
			if kind := w.typeOf(branch, depth+1); !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	if kinds == nil || slices.Equal(kinds, []string{"any"}) {
		kinds = w.kindsOf(flat, depth)
	}
	text := strings.Join(kinds, " or ")
	if depth > 0 && len(kinds) > 1 {
		return "(" + text + ")"
	}
	return cmp.Or(text, "any")
}

// impliedTypes is type or, where there is none, what the other keywords suggest.
func impliedTypes(flat *model.Schema) (types wire.Types) {
	if flat.Types != 0 {
		return flat.Types
	}
	types = flat.EnumTypes()
	if len(flat.Properties) > 0 {
		types |= wire.Object
	}
	return types
}

func (w *writer) kindsOf(flat *model.Schema, depth int) (kinds []string) {
	object, array := "object", "array"
	if depth < maxDepth && len(flat.Properties) == 0 && flat.AdditionalProperties != nil && !w.closed(flat) {
		object = "map of " + w.typeOf(flat.AdditionalProperties, depth+1)
	}
	if depth < maxDepth && flat.Items != nil && flat.PrefixItems == nil {
		array = "array of " + w.typeOf(flat.Items, depth+1)
	}
	format := when(flat.Format != "", " ("+markdown.Text(flat.Format)+")")
	if flat.Version {
		format = " (decimal version)"
	}
	details := map[string]string{"object": object, "array": array, "string": "string" + format, "number": "number" + format, "integer": "integer" + format}
	for _, name := range impliedTypes(flat).Names() {
		kinds = append(kinds, cmp.Or(details[name], name))
	}
	return kinds
}

func (w *writer) closed(flat *model.Schema) bool {
	return flat.AdditionalProperties != nil && w.merger.Flat(flat.AdditionalProperties).Never
}

// properties adds a table of the properties of s, and of the unnamed objects inside it.
func (w *writer) properties(s *model.Schema) {
	w.block(markdown.Table([]string{"Property", "Type", "Required", "Description"}, w.rows(w.merger.Flat(s), "", nil)))
}

// rows lists the properties inside flat. Outer are the schemas that contain it.
func (w *writer) rows(flat *model.Schema, path string, outer []*model.Schema) (rows [][]string) {
	if len(outer) > maxDepth || slices.Contains(outer, flat) {
		return nil
	}
	inner := func(s *model.Schema, path string) [][]string {
		if s == nil || w.named(s) != nil {
			return nil
		}
		return w.rows(w.merger.Flat(s), path, append(slices.Clip(outer), flat))
	}
	prefix := path + when(path != "", ".")
	for _, p := range flat.Properties {
		required := when(slices.Contains(flat.Required, p.Name), "yes")
		rows = append(rows, []string{markdown.Code(prefix + p.Name), w.typeOf(p.Schema, 0), required, w.notes(p.Schema, true)})
		rows = append(rows, inner(p.Schema, prefix+p.Name)...)
	}
	for _, p := range flat.PatternProperties {
		rows = append(rows, []string{markdown.Code(prefix + "/" + p.Name + "/"), w.typeOf(p.Schema, 0), "", w.notes(p.Schema, true)})
	}
	rows = slices.Concat(rows, inner(flat.Items, path+"[]"), inner(flat.AdditionalProperties, prefix+"*"))
	for i, branch := range flat.Branches() {
		choice := when(len(flat.Branches()) > 1 && w.merger.OrNull(flat) == nil, fmt.Sprintf("(choice %d)", i+1))
		rows = append(rows, inner(branch, path+choice)...)
	}
	return rows
}

// notes is what a table's row says of s. A named schema's own section has the rest.
func (w *writer) notes(s *model.Schema, describe bool) string {
	flat := w.merger.Flat(s)
	if flat.Retired {
		return sentences("Retired", markdown.Text(flat.Advice))
	}
	if named := w.named(s); named != nil {
		return sentences(when(describe && flat.Description != w.merger.Flat(named).Description, markdown.Text(flat.Description)), usage(flat))
	}
	constrained := w.merger.Flat(cmp.Or(w.merger.OrNull(flat), flat))
	return sentences(when(describe, markdown.Text(cmp.Or(flat.Description, flat.Title))), usage(flat), w.constraints(constrained))
}

func usage(flat *model.Schema) string {
	var fallback string
	if flat.Default != nil {
		fallback = "Default: " + markdown.Code(string(flat.Default.JSON()))
	}
	return sentences(when(flat.Deprecated, "Deprecated"), when(flat.ReadOnly, "Read-only"), when(flat.WriteOnly, "Write-only"), fallback)
}

func (w *writer) constraints(flat *model.Schema) string {
	var values []string
	for _, value := range flat.Enum {
		values = append(values, markdown.Code(string(value.JSON())))
	}
	labelled := func(label, value string) string { return when(value != "", label+" "+value) }
	further := cmp.Or(flat.If, flat.Not, flat.PropertyNames, flat.UnevaluatedItems, flat.UnevaluatedProperties) != nil ||
		flat.Contains != nil || len(flat.Dependencies)+len(flat.AllOf)+len(flat.PrefixItems) > 0
	return sentences(
		when(len(values) == 1, "Always "+strings.Join(values, "")), when(len(values) > 1, "One of "+strings.Join(values, ", ")),
		labelled("At least", flat.Minimum), labelled("Above", flat.ExclusiveMinimum),
		labelled("At most", flat.Maximum), labelled("Below", flat.ExclusiveMaximum), labelled("A multiple of", flat.MultipleOf),
		count("Length", flat.Length), labelled("Matches", markdown.Code(flat.Pattern)),
		count("Items", flat.ItemCount), when(flat.UniqueItems, "No item repeats"),
		count("Properties", flat.PropertyCount), when(w.closed(flat), "No other keys"),
		when(further, "The schema states further conditions"),
	)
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

// Properties returns a table of the properties of s, for a page that has no section for any schema.
func Properties(s *model.Schema) string {
	w := writer{merger: new(model.Merger), linkless: true}
	w.properties(s)
	return w.page.String()
}
