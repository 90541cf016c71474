package casetest

import (
	"fmt"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
)

// Describe returns a text summary of each operation's requests and responses. It skips planned operations.
func Describe(c *model.Contract) string {
	var d describer
	for i, list := range [][]*model.Operation{c.Operations, c.Webhooks} {
		for _, op := range list {
			if !op.Planned {
				d.line(0, wordIf(i == 1, "webhook"), op.ID, op.Method, op.BasePath+op.Path, wordIf(op.ServerOnly, "server-only"))
				d.operation(op)
			}
		}
	}
	return d.text.String()
}

type describer struct {
	text   strings.Builder
	merger model.Merger
}

func wordIf(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}

func (d *describer) line(depth int, words ...string) {
	fmt.Fprintf(&d.text, "%*s%s\n", 2*depth, "", strings.Join(strings.Fields(strings.Join(words, " ")), " "))
}

func (d *describer) operation(op *model.Operation) {
	for _, requirement := range op.Security {
		words := []string{"security"}
		for _, use := range requirement {
			words = append(append(words, use.Name), use.Scopes...)
		}
		d.line(1, words...)
	}
	d.parameters(1, op.Parameters)
	if op.Body != nil {
		d.line(1, "body", wordIf(op.Body.Required, "required"))
		d.content(op.Body.Content)
	}
	for _, r := range op.Responses {
		d.line(1, r.Status)
		d.parameters(2, r.Headers)
		d.content(r.Content)
	}
}

func (d *describer) parameters(depth int, parameters []*model.Parameter) {
	for _, p := range parameters {
		style := p.MediaType
		if style == "" {
			style = p.Style + wordIf(p.Explode, "*")
		}
		d.line(depth, p.In, p.Name, style, wordIf(p.Required, "required"), d.schema(p.Schema))
	}
}

func (d *describer) content(content []*model.Media) {
	for _, m := range content {
		d.line(2, m.Type, d.schema(m.Schema), wordIf(m.ItemSchema != nil, "items"), d.schema(m.ItemSchema))
		for _, e := range m.Encodings {
			d.line(3, e.Property, e.ContentType, e.Style+wordIf(e.Explode, "*"))
		}
	}
}

func (d *describer) schema(s *model.Schema) string {
	if s == nil {
		return ""
	}
	flat := d.merger.Flat(s)
	return strings.Join(append([]string{flat.Types.String(), flat.Format, wordIf(flat.Maximum != "", "<="+flat.Maximum)}, d.merger.Keys(flat)...), " ")
}
