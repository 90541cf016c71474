package reference

import (
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/report/markdown"
	"github.com/charter/charter/schemas/report/view"
)

func (w *writer) schema(s *model.Schema) {
	name, shape := w.gate.Name(s), w.view.Shape(s)
	w.heading(s, markdown.Text(name))
	w.block(markdown.Paragraphs(shape.Description))
	w.block(sentences("Type: "+w.text(w.view.Form(s)), when(s.Planned, "Planned"), usage(shape), w.limits(shape)))
	w.properties(s, wire.Neutral)
	w.example(fence.Word("schema", name), s, wire.Neutral)
}

// Properties returns a table of the properties of s, for a page that has no section for any schema.
func Properties(s *model.Schema) string {
	c := &model.Contract{}
	model.Walk(func(reached *model.Schema) {
		if reached.Name != "" {
			c.Schemas = append(c.Schemas, reached)
		}
	}, s)
	w := writer{view: view.New(c, view.Options{Internal: true}), linkless: true}
	w.properties(s, wire.Neutral)
	return w.page.String()
}

// properties adds a table of what is inside s, down to the schemas that have their own sections.
func (w *writer) properties(s *model.Schema, d wire.Direction) {
	if f := w.view.Tree().Field("", s, d, 0); f.Inner == "" || f.Page == f.Named {
		w.block(markdown.Table([]string{"Property", "Type", "Required", "Description"}, w.rows(f, "")))
	}
}

func (w *writer) rows(parent *view.Field, prefix string) (rows [][]string) {
	for _, f := range parent.Children {
		path := prefix + parent.Inner + f.Step
		notes := w.notes(f.Shape)
		if f.Page == nil && f.Same != nil {
			notes = sentences(notes, "It has the same properties as another row")
		}
		rows = append(rows, []string{markdown.Code(strings.TrimPrefix(path, ".")), w.text(f.Type), when(f.Required, "yes"), notes})
		rows = append(rows, w.rows(f, path)...)
	}
	return rows
}

// notes is what a table's row says of a value. A named schema's own section has the rest.
func (w *writer) notes(s *view.Shape) string {
	if s.Named != nil {
		return sentences(when(s.Description != w.view.Shape(s.Named.Schema).Description, markdown.Text(s.Description)), usage(s))
	}
	return sentences(markdown.Text(s.Description), usage(s), w.limits(s))
}

func usage(s *view.Shape) string {
	return sentences(strings.Join(s.Marks, ". "), when(s.Default != "", "Default: "+markdown.Code(s.Default)))
}

func (w *writer) limits(s *view.Shape) string {
	var values []string
	for _, value := range s.Values {
		values = append(values, markdown.Code(value.JSON))
	}
	all := []string{when(len(values) == 1, "Always "+strings.Join(values, "")), when(len(values) > 1, "One of "+strings.Join(values, ", "))}
	for _, limit := range s.Limits {
		all = append(all, w.text(limit))
	}
	return sentences(all...)
}

func (w *writer) text(spans view.Text) string {
	var b strings.Builder
	for _, span := range spans {
		switch {
		case span.Link != nil && !w.linkless:
			b.WriteString(link(span.Link, markdown.Text(span.Text)))
		case span.Code:
			b.WriteString(markdown.Code(span.Text))
		default:
			// Text would drop the spaces that part a span from its neighbours.
			word := strings.TrimSpace(span.Text)
			b.WriteString(strings.Replace(span.Text, word, markdown.Text(word), 1))
		}
	}
	return b.String()
}
