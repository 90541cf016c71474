package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/candidate"
)

// source compiles the contract when the first example is needed.
func (v *View) source() *candidate.Source {
	if v.examples == nil {
		v.examples = candidate.New(v.Contract, 1)
	}
	return v.examples
}

// Compiler returns the compiler whose tables check the examples.
func (v *View) Compiler() *compile.Compiler { return v.source().Compiler }

// Example returns a valid value of s as JSON, or nil if none is found. It is the first valid one of
// written and the schema's own examples, or else a sample of a size that can be read.
func (v *View) Example(s *model.Schema, d wire.Direction, written ...model.Example) []byte {
	from := v.source()
	var nodes []*source.Node
	for _, e := range written {
		nodes = append(nodes, e.Value)
	}
	for _, node := range append(nodes, v.merger.Flat(s).Examples...) {
		if value := from.Example(node, s, d); value != nil {
			return value
		}
	}
	valid := func(asked *model.Schema, full bool) []byte {
		value, _ := from.Samples.Valid(asked, sample.Options{Direction: d, Full: full, Examples: true}) // nil says that there is none
		if d == wire.Request {
			return v.withoutNulls(value, s)
		}
		return value
	}
	if room := maxFullSchemas; fits(s, &room) {
		return valid(s, true)
	}
	if value := valid(from.Merger.And(s, v.outline(s, d, 0)), false); value != nil {
		return value
	}
	return valid(s, false)
}

// withoutNulls drops the nulls of a request's sample if it stays valid. They come from "default: null", and show nothing.
func (v *View) withoutNulls(value []byte, s *model.Schema) []byte {
	if !bytes.Contains(value, []byte("null")) {
		return value
	}
	node, err := source.ParseJSON("", value)
	if err != nil || !node.Is(source.Object) {
		return value
	}
	required := v.merger.Flat(s).Required
	shorter := &source.Node{Kind: source.Object}
	for _, m := range node.Members {
		if !m.Value.Is(source.Null) || slices.Contains(required, m.Key) {
			shorter.Members = append(shorter.Members, m)
		}
	}
	if valid := v.source().Example(shorter, s, wire.Request); valid != nil {
		return valid
	}
	return value
}

// maxFullSchemas is the size, in subschemas, above which a sample does not have every optional property.
const maxFullSchemas = 60

// fits counts the schemas within s off room, and reports whether any is left. A recursive schema never fits.
func fits(s *model.Schema, room *int) bool {
	if s == nil {
		return true
	}
	*room--
	for child := range s.Children() {
		if *room < 0 || !fits(child, room) {
			return false
		}
	}
	return *room >= 0
}

// outline returns a schema that asks for a little more than s requires: some optional scalars, and an item in each list.
func (v *View) outline(s *model.Schema, d wire.Direction, depth int) *model.Schema {
	flat, more := v.merger.Flat(s), &model.Schema{}
	if depth > 2 {
		return more
	}
	if flat.Items != nil && !v.isFalse(flat.Items) && (!flat.ItemCount.HasMax || flat.ItemCount.Max > 0) {
		more.ItemCount.Min, more.Items = 1, v.outline(flat.Items, d, depth+1)
	}
	room := 12 >> depth
	if d == wire.Request {
		room = 4 >> depth
	}
	for _, p := range flat.Properties {
		property := v.merger.Flat(p.Schema)
		switch types := v.merger.Types(p.Schema); {
		case property.Deprecated || !property.CanRequire(d) || types == 0:
		case slices.Contains(flat.Required, p.Name):
			if types&(wire.Array|wire.Object) != 0 {
				more.Properties = append(more.Properties, model.Property{Name: p.Name, Schema: v.outline(p.Schema, d, depth+1)})
			}
		case room > 0 && types&(wire.Array|wire.Object) == 0:
			more.Required, room = append(more.Required, p.Name), room-1
		}
	}
	return more
}

// MainMedia returns the media type that an example shows, or nil. It prefers one with a schema, and then JSON.
func MainMedia(content []*model.Media) *model.Media {
	if len(content) == 0 {
		return nil
	}
	rank := func(m *model.Media) int {
		switch {
		case SchemaOf(m) == nil:
			return 2
		case mediatype.IsJSON(m.Type):
			return 0
		}
		return 1
	}
	return slices.MinFunc(content, func(a, b *model.Media) int { return rank(a) - rank(b) })
}

// SchemaOf returns the schema of a body, or of its items if it is a stream. It may be nil.
func SchemaOf(m *model.Media) *model.Schema { return cmp.Or(m.ItemSchema, m.Schema) }

// Response returns a body as it is sent, with one item if it is a stream. It is empty for raw bytes.
func (v *View) Response(m *model.Media, d wire.Direction) string {
	return v.body(v.Compiler().Payload(m, true), d, m.Examples...)
}

func (v *View) body(p compile.Payload, d wire.Direction, written ...model.Example) string {
	if p.Kind.Raw() {
		if i := slices.IndexFunc(written, func(e model.Example) bool { return e.Value.Str() != "" }); i >= 0 {
			return written[i].Value.Text
		}
		return ""
	}
	if p.Schema == nil && written == nil {
		return ""
	}
	value := v.Example(p.Schema, d, written...)
	node, err := source.ParseJSON("", value)
	if err != nil {
		return ""
	}
	switch p.Kind {
	case runtime.MediaText:
		return cmp.Or(node.Str(), string(value))
	case runtime.MediaLines:
		return string(value)
	case runtime.MediaEvents:
		if !p.Envelope {
			node = &source.Node{Members: []source.Member{{Key: "data", Value: node}}}
		}
		var lines []string
		for _, member := range node.Members {
			lines = append(lines, member.Key+": "+cmp.Or(member.Value.Str(), string(member.Value.JSON())))
		}
		return strings.Join(lines, "\n")
	}
	return Indent(value)
}

// Indent returns JSON on several lines, with its numbers as they are.
func Indent(value []byte) string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, value, "", "  ") // writes nothing if there is no value
	return indented.String()
}

// WrittenExample is one of the contract's examples of a body, as it is shown.
type WrittenExample struct {
	model.Example
	Text string
}

// WrittenExamples returns those of a body's own examples that are valid.
func (v *View) WrittenExamples(m *model.Media, d wire.Direction) (valid []WrittenExample) {
	payload := v.Compiler().Payload(m, true)
	for _, e := range m.Examples {
		if v.source().Example(e.Value, payload.Schema, d) == nil {
			continue
		}
		if text := v.body(payload, d, e); text != "" {
			valid = append(valid, WrittenExample{e, text})
		}
	}
	return valid
}
