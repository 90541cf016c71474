// Package reference writes a contract's routes and schemas as one Markdown page.
package reference

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/report/markdown"
	"github.com/charter/charter/schemas/report/view"
)

// Markdown returns the reference of c. Each example is bound, and passes the
// docs gate. An example is the contract's own if that passes, and otherwise a generated sample.
func Markdown(c *model.Contract) []byte {
	v := view.New(c, view.Options{Internal: true}) // the caller has left out what it does not want
	w := writer{view: v, gate: docs.NewGate(c, v.Compiler())}
	w.block("# " + cmp.Or(markdown.Text(c.Title), "Reference"))
	w.block(when(c.Version != "", "Version "+markdown.Code(c.Version)))
	w.block(markdown.Paragraphs(c.Description))
	w.operations("Routes", c.Operations, wire.Request, wire.Response)
	w.operations("Webhooks", c.Webhooks, wire.Response, wire.Request)
	w.block(when(len(c.Schemas) > 0, "## Schemas"))
	for _, s := range c.Schemas {
		w.schema(s)
	}
	return w.page.Bytes()
}

type writer struct {
	page bytes.Buffer
	view *view.View
	gate *docs.Gate
	// linkless is set if named schemas have no sections. They are then shown by their names alone.
	linkless bool
}

// block adds Markdown, if there is any, after a blank line.
func (w *writer) block(text string) {
	if text == "" {
		return
	}
	if w.page.Len() > 0 {
		w.page.WriteByte('\n')
	}
	w.page.WriteString(text + "\n")
}

// heading names its section itself, since renderers differ in the anchors that they derive.
func (w *writer) heading(subject any, text string) {
	w.block(`<a id="` + anchor(w.view.PageOf(subject)) + `"></a>`)
	w.block("### " + text)
}

func link(p *view.Page, text string) string { return "[" + text + "](#" + anchor(p) + ")" }

// anchor is a page's slug, but webhooks count as operations. Their IDs differ.
func anchor(p *view.Page) string {
	if rest, ok := strings.CutPrefix(p.Slug, string(view.WebhookPage)); ok {
		return string(view.OperationPage) + rest
	}
	return p.Slug
}

// example adds the view's example if that passes the gate under a binding, and else a sample that does.
func (w *writer) example(binding string, s *model.Schema, d wire.Direction, written ...model.Example) {
	for _, e := range written {
		if w.tryExample(binding, w.view.Example(s, d, e)) {
			return
		}
	}
	if !w.tryExample(binding, w.view.Example(s, d)) {
		value, _ := sample.New(w.view.Compiler(), 1).Valid(s, sample.Options{Direction: d}) // with none, there is no example
		w.tryExample(binding, value)
	}
}

func (w *writer) tryExample(binding string, value []byte) bool {
	if value == nil {
		return false
	}
	// No line of JSON starts with a backtick, so none closes the fence.
	text := "```json " + binding + "\n" + view.Indent(value) + "\n```"
	passes := w.gate.Passes(text)
	w.block(when(passes, text))
	return passes
}

// sentences joins those that are not empty, each with a full stop.
func sentences(all ...string) string {
	all = slices.DeleteFunc(all, func(s string) bool { return s == "" })
	for i, s := range all {
		if !strings.ContainsAny(s[len(s)-1:], ".!?:") {
			all[i] += "."
		}
	}
	return strings.Join(all, " ")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
