// Package reference writes a contract's routes and schemas as one Markdown page.
package reference

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/markdown"
)

// Markdown returns the reference of c. Each example is bound, and passes the
// docs gate. An example is the contract's own if that passes, and otherwise a generated sample.
func Markdown(c *model.Contract) []byte {
	compiler := compile.New()
	w := writer{
		merger: compiler.Merger, gate: docs.NewGate(c, compiler), samples: sample.New(compiler, 1),
		anchors: map[any]string{}, taken: map[string]bool{},
	}
	for _, s := range c.Schemas {
		w.addAnchor(s, "schema-"+s.Name)
	}
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		w.addAnchor(op, "operation-"+op.ID)
	}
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
	page    bytes.Buffer
	merger  *model.Merger
	gate    *docs.Gate
	samples *sample.Generator
	anchors map[any]string // of named schemas and operations
	taken   map[string]bool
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

var notInAnchor = regexp.MustCompile(`[^a-z0-9]+`)

// addAnchor names a section. Renderers differ in the anchors that they derive from headings.
func (w *writer) addAnchor(subject any, name string) {
	base := notInAnchor.ReplaceAllString(strings.ToLower(name), "-")
	anchor := base
	for n := 2; w.taken[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", base, n)
	}
	w.anchors[subject], w.taken[anchor] = anchor, true
}

func (w *writer) heading(subject any, text string) {
	w.block(`<a id="` + w.anchors[subject] + `"></a>`)
	w.block("### " + text)
}

func (w *writer) link(subject any, text string) string {
	if w.linkless {
		return text
	}
	return "[" + text + "](#" + w.anchors[subject] + ")"
}

// maxFullExample is the size in bytes above which a generated example shows only what is required.
const maxFullExample = 2000

// example adds the first value that passes the gate under a binding, if one does.
func (w *writer) example(binding string, s *model.Schema, d wire.Direction, written []*source.Node) {
	for _, value := range slices.Concat(written, w.merger.Flat(s).Examples) {
		if value != nil && w.tryExample(binding, value.JSON()) {
			return
		}
	}
	for _, o := range []sample.Options{{Full: true, Examples: true}, {Examples: true}, {}} {
		o.Direction = d
		value, err := w.samples.Valid(s, o)
		if err != nil || (!o.Full || len(value) <= maxFullExample) && w.tryExample(binding, value) {
			return
		}
	}
}

func (w *writer) tryExample(binding string, value []byte) bool {
	var indented bytes.Buffer
	if json.Indent(&indented, value, "", "  ") != nil {
		return false
	}
	// No line of JSON starts with a backtick, so none closes the fence.
	text := "```json " + binding + "\n" + indented.String() + "\n```"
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
