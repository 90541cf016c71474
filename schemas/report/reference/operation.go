package reference

import (
	"cmp"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/report/markdown"
	"github.com/charter/charter/schemas/report/view"
)

func (w *writer) operations(title string, operations []*model.Operation, request, response wire.Direction) {
	var rows [][]string
	for _, op := range operations {
		rows = append(rows, []string{link(w.view.PageOf(op), route(op)), markdown.Code(op.ID), markdown.Text(op.Summary)})
	}
	w.block(when(rows != nil, "## "+title))
	w.block(markdown.Table([]string{"Request", "Operation", "Summary"}, rows))
	for _, op := range operations {
		w.request(op, request)
		w.responses(op, response)
	}
}

func route(op *model.Operation) string { return markdown.Code(op.Method + " " + op.BasePath + op.Path) }

func (w *writer) request(op *model.Operation, d wire.Direction) {
	w.heading(op, route(op))
	w.block(markdown.Text(op.Summary))
	w.block(markdown.Paragraphs(op.Description))
	var codes []string
	for _, code := range op.Errors {
		codes = append(codes, markdown.Code(code.Name))
	}
	w.block(sentences(
		"Operation "+markdown.Code(op.ID), view.DeprecationMark(op.Deprecated, op.Deprecation), when(op.Planned, "Planned, and not yet served"),
		security(op.Security), when(codes != nil, "Error codes: "+strings.Join(codes, ", "))))
	w.block(view.Pagination(op))
	w.parameters("Parameter", op.Parameters)
	if op.Body != nil {
		w.block("#### Request body" + when(!op.Body.Required, " (optional)"))
		w.block(markdown.Paragraphs(op.Body.Description))
		w.block(w.mediaTypes(op.Body.Content))
		w.content(op.Body.Content, fence.Word("operation", op.ID), d)
	}
}

func (w *writer) responses(op *model.Operation, d wire.Direction) {
	var rows [][]string
	for _, r := range op.Responses {
		rows = append(rows, []string{markdown.Code(r.Status), w.mediaTypes(r.Content), markdown.Text(r.Description)})
	}
	w.block(when(rows != nil, "#### Responses"))
	w.block(markdown.Table([]string{"Status", "Body", "Description"}, rows))
	for _, r := range op.Responses {
		// Failures mostly share a named schema, which the table links to.
		m := view.MainMedia(r.Content)
		succeeds := r.Status < "4" || len(op.Responses) == 1
		if succeeds && len(r.Headers) > 0 || m != nil && view.SchemaOf(m) != nil && (succeeds && isJSON(m) || w.view.Shape(view.SchemaOf(m)).Named == nil) {
			w.block("#### Response " + markdown.Code(r.Status))
			w.parameters("Header", r.Headers)
			w.content(r.Content, fence.Word("operation", op.ID)+" "+fence.Word("status", r.Status), d)
		}
	}
}

func security(requirements []model.Requirement) string {
	var alternatives []string
	for _, requirement := range requirements {
		var schemes []string
		for _, use := range requirement {
			schemes = append(schemes, markdown.Code(use.Name)+when(len(use.Scopes) > 0, " with "+markdown.Code(strings.Join(use.Scopes, " "))))
		}
		alternatives = append(alternatives, cmp.Or(strings.Join(schemes, " and "), "none"))
	}
	return when(alternatives != nil, "Credentials: "+strings.Join(alternatives, ", or "))
}

func (w *writer) parameters(kind string, parameters []*model.Parameter) {
	var rows [][]string
	for _, p := range parameters {
		f := w.view.Tree().Parameter(p, wire.Neutral, 0)
		rows = append(rows, []string{markdown.Code(p.Name), when(kind != "Header", p.In), w.text(f.Type), when(p.Required, "yes"), w.notes(f.Shape)})
	}
	w.block(markdown.Table([]string{kind, "In", "Type", "Required", "Description"}, rows))
}

func (w *writer) mediaTypes(content []*model.Media) string {
	var all []string
	for _, m := range content {
		line := markdown.Code(m.Type)
		if m.ItemSchema != nil {
			line += ": stream of " + w.text(w.view.Shape(m.ItemSchema).Type)
		} else if m.Schema != nil {
			line += ": " + w.text(w.view.Shape(m.Schema).Type)
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

func isJSON(m *model.Media) bool { return strings.Contains(strings.ToLower(m.Type), "json") }

// content adds the properties of a body that has no section of its own, and an example.
func (w *writer) content(content []*model.Media, binding string, d wire.Direction) {
	m := view.MainMedia(content)
	if m == nil || view.SchemaOf(m) == nil {
		return
	}
	if w.view.Shape(view.SchemaOf(m)).Named == nil {
		w.properties(view.SchemaOf(m), d)
	}
	if isJSON(m) {
		w.example(binding, view.SchemaOf(m), d, m.Examples...)
	}
}
