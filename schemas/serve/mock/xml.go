package mock

import (
	"bytes"
	"cmp"
	"encoding/xml"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// xml encodes a JSON value as XML, following name, attribute and wrapped in the schemas' xml keywords.
func (m *Mock) xml(value []byte, s *model.Schema) []byte {
	var out bytes.Buffer
	w := xmlWriter{xml.NewEncoder(&out), m.source.Merger}
	w.element(cmp.Or(w.merger.Resolve(cmp.Or(s, &model.Schema{})).Name, "response"), value, s, true)
	_ = w.Close() // writing to a buffer cannot fail
	return out.Bytes()
}

type xmlWriter struct {
	*xml.Encoder
	merger *model.Merger
}

func (w xmlWriter) keyword(s *model.Schema, key string) *source.Node {
	for ; s != nil; s = s.Ref {
		if value := s.Node.Get("xml").Get(key); value != nil {
			return value
		}
	}
	return nil
}

func (w xmlWriter) element(name string, value []byte, s *model.Schema, root bool) {
	flat, start := w.merger.Flat(s), xml.StartElement{Name: xml.Name{Local: cmp.Or(w.keyword(s, "name").Str(), name)}}
	var children []func()
	switch value[0] {
	case 'n':
		return
	case '[':
		for item := range wire.Elements(value) {
			children = append(children, func() { w.element(start.Name.Local, item, flat.Items, false) })
		}
	case '{':
		for text, member := range wire.Members(value) {
			key := string(text)
			if schema := w.merger.Member(flat, key); w.keyword(schema, "attribute").True() {
				start.Attr = append(start.Attr, xml.Attr{Name: xml.Name{Local: cmp.Or(w.keyword(schema, "name").Str(), key)}, Value: string(scalarText(member))})
			} else {
				children = append(children, func() { w.element(key, member, schema, false) })
			}
		}
	default:
		children = append(children, func() { _ = w.EncodeToken(xml.CharData(scalarText(value))) })
	}
	if root || value[0] != '[' || w.keyword(s, "wrapped").True() {
		_ = w.EncodeToken(start) // fails only for an empty name, and then the end tag fails too
		defer func() { _ = w.EncodeToken(start.End()) }()
	}
	for _, write := range children {
		write()
	}
}

func scalarText(value []byte) []byte {
	if value[0] == '"' {
		return wire.Unquote(value)
	}
	return value
}
