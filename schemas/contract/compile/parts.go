package compile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// encodings returns those encodings of a form or multipart body that say something.
func (c *Compiler) encodings(m *model.Media, p Payload, response bool) (encodings []runtime.Encoding) {
	multipart, written := p.Kind == runtime.MediaMultipart, slices.Clone(m.Encodings)
	flat := c.Merger.Flat(p.Schema)
	for _, property := range flat.Properties {
		if !slices.ContainsFunc(written, func(e model.Encoding) bool { return e.Property == property.Name }) {
			written = append(written, model.Encoding{Property: property.Name})
		}
	}
	for i, e := range written {
		compiled, part := encoding(e), flat.Property(e.Property)
		if p.Positional {
			part = flat.Items
			if e.Property != "*" && i < len(flat.PrefixItems) {
				part = flat.PrefixItems[i]
			}
		}
		if multipart {
			compiled.TransferEncoding = c.transferEncoding(part)
		}
		if multipart && !response {
			compiled.Headers = c.params(e.Headers, c.PartHeadersSchema(m, e))
		}
		if p.Positional || e.Style+e.ContentType+compiled.TransferEncoding != "" || compiled.Headers.List != nil {
			encodings = append(encodings, compiled)
		}
	}
	return encodings
}

func encoding(e model.Encoding) runtime.Encoding {
	return runtime.Encoding{Property: e.Property, ContentType: e.ContentType, Style: e.Style, Explode: e.Explode, AllowReserved: e.AllowReserved}
}

// transferEncoding returns "base64" or "base64url" for a text, or a list of them, that is encoded so. Readers
// of multipart bodies pass those on as they are, which is what the schema describes.
func (c *Compiler) transferEncoding(s *model.Schema) string {
	flat := c.Merger.Flat(s)
	if flat.Items != nil {
		flat = c.Merger.Flat(flat.Items)
	}
	switch name := strings.ToLower(flat.ContentEncoding); {
	case flat.Format == "binary":
	case flat.Format == "byte":
		return "base64"
	case strings.HasPrefix(name, "base64"):
		return name
	}
	return ""
}

// withItemFiles is withFiles for a list that has an item for each part.
func (c *Compiler) withItemFiles(m *model.Media, list *model.Schema) *model.Schema {
	flat := c.Merger.Flat(list)
	changed := *flat
	changed.Name, changed.GoName, changed.Node, changed.Types, changed.PrefixItems = "", "", nil, wire.Array, nil
	prefix, rest := m.Encodings, ""
	if n := len(prefix); n > 0 && prefix[n-1].Property == "*" {
		prefix, rest = prefix[:n-1], prefix[n-1].ContentType
	}
	part := func(s *model.Schema, contentType string) *model.Schema {
		s = cmp.Or(s, &model.Schema{Pos: m.Pos})
		if c.Merger.Types(s) == wire.Array {
			return s // which is one JSON text
		}
		return cmp.Or(c.asFile(s, contentType), s)
	}
	for i := range max(len(prefix), len(flat.PrefixItems)) {
		s, contentType := flat.Items, rest
		if i < len(flat.PrefixItems) {
			s = flat.PrefixItems[i]
		}
		if i < len(prefix) {
			contentType = prefix[i].ContentType
		}
		changed.PrefixItems = append(changed.PrefixItems, part(s, contentType))
	}
	changed.Items = part(flat.Items, rest)
	return c.Merger.DeriveFlat("parts of "+m.Type+" at "+m.Pos.String(), flat, &changed)
}

// withFiles gives format: binary to the parts that OpenAPI 3.1 marks as files in other ways.
func (c *Compiler) withFiles(m *model.Media) *model.Schema {
	flat := c.Merger.Flat(m.Schema)
	files, kind := map[string]*model.Schema{}, "files"
	for _, p := range flat.Properties {
		contentType := ""
		if i := slices.IndexFunc(m.Encodings, func(e model.Encoding) bool { return e.Property == p.Name }); i >= 0 {
			contentType = m.Encodings[i].ContentType
		}
		if file := c.asFile(p.Schema, contentType); file != nil {
			files[p.Name], kind = file, kind+" "+p.Name
		}
	}
	if len(files) == 0 {
		return m.Schema
	}
	return c.replaced(kind, flat, func(p model.Property) *model.Schema { return files[p.Name] })
}

// asFile returns s with format: binary, if it stands for a file or a list of them and lacks that.
func (c *Compiler) asFile(s *model.Schema, contentType string) *model.Schema {
	file := *c.Merger.Flat(s)
	file.Name, file.Node = "", nil
	if file.Types == wire.Array && file.Items != nil && c.Merger.Types(file.Items) != wire.Array {
		file.Items = c.asFile(file.Items, contentType)
		if file.Items == nil {
			return nil
		}
		return &file
	}
	contentType = cmp.Or(contentType, file.ContentMediaType)
	textual := mediatype.IsJSON(contentType) || strings.HasPrefix(mediatype.Essence(contentType), "text/plain")
	unsized := file
	unsized.Length = model.Range{} // which OpenAPI applies to bytes too
	raw := unsized.Keywords() == 0 && !textual || file.Types&^wire.Null == wire.String && contentType != "" && !textual
	if !raw || file.Format+file.ContentEncoding+file.Pattern != "" || file.Enum != nil {
		return nil
	}
	file.Types, file.Format = wire.String, "binary"
	return &file
}
