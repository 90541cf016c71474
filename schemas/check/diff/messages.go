package diff

import (
	"cmp"
	"fmt"
	"mime"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// mediaFor returns the entry that applies to a media type: its own, or else the one that covers it most exactly.
func mediaFor(content []*model.Media, mediaType string) (best *model.Media) {
	bestRank := 0
	for _, m := range content {
		key := mediatype.Key(m.Type)
		if key == mediaType {
			return m
		}
		if rank := mediatype.Covers(key, mediatype.Essence(mediaType)); rank > bestRank {
			best, bestRank = m, rank
		}
	}
	return best
}

// content compares media types. Those of a response are negotiated: the client chooses one, so only
// removing one is a break.
func (p operationPart) content(old, now []*model.Media, negotiated bool) {
	key := func(m *model.Media) string { return mediatype.Key(m.Type) }
	pairUp(old, now, key, key, func(a, b *model.Media) {
		mediaType := key(cmp.Or(a, b))
		if a == nil || b == nil {
			a, b = mediaFor(old, mediaType), mediaFor(now, mediaType)
		}
		at := p
		if b != nil {
			at.pos = b.Pos
		}
		at = at.when(func(c *call) bool {
			sent := mediatype.Key(c.contentType(negotiated))
			return mediaFor(old, sent) == a && (b == nil || mediaFor(now, sent) == b)
		})
		switch {
		case a == nil:
			at.report(rule.MediaTypeAdded, Widening, p.role == Response && !negotiated, "the media type %s was added", mediaType)
		case b == nil:
			at.report(rule.MediaTypeRemoved, Narrowing, p.role == Request || negotiated, "the media type %s was removed", mediaType)
		default:
			if len(now) > 1 {
				at = at.within(mediaType, b.Pos)
			}
			at.charset(a, b, now)
			at.codeExtension("x-charter-stream", flagText(a.Stream), flagText(b.Stream))
			at.media(a, b, negotiated)
		}
	})
}

func (p operationPart) media(old, now *model.Media, ofResponse bool) {
	body := p
	body.value = func(c *call) ([]byte, bool) { return c.body(ofResponse) }
	if !p.isRawBody(old) || !p.isRawBody(now) {
		body.compareSchemas(old.Schema, now.Schema)
	}
	if !ofResponse {
		p.bodySyntax(old, now)
	}
	item := body.within("item", now.Pos)
	item.ofItems = true
	item.compareSchemas(old.ItemSchema, now.ItemSchema)
	if p.compiler.Payload(old, ofResponse).Envelope && p.compiler.Payload(now, ofResponse).Envelope {
		p.eventData(old, now)
	}
	p.encodings(old, now)
}

// charsetOf returns the charset of a media type, which is UTF-8 unless it names another.
func charsetOf(mediaType string) string {
	_, parameters, _ := mime.ParseMediaType(mediaType) // the server ignores malformed parameters too
	if charset := strings.ToLower(parameters["charset"]); charset != "" && charset != "utf8" {
		return charset
	}
	return "utf-8"
}

// charset reports a change unless an entry of content still has old's media type in old's charset.
func (p operationPart) charset(old, now *model.Media, content []*model.Media) {
	a, b := charsetOf(old.Type), charsetOf(now.Type)
	if a == b || slices.ContainsFunc(content, func(m *model.Media) bool {
		return mediatype.Key(m.Type) == mediatype.Key(now.Type) && charsetOf(m.Type) == a
	}) {
		return
	}
	// ASCII is a part of UTF-8.
	kind := kindOf(a != "us-ascii" || b != "utf-8", a != "utf-8" || b != "us-ascii")
	p.reportByKind(rule.CharsetChanged, kind, "its charset went from %s to %s", a, b)
}

// syntaxNames says how a server reads a request's body. The names are hashed into IDs.
var syntaxNames = map[runtime.MediaKind]string{
	runtime.MediaJSON: "JSON", runtime.MediaForm: "a form", runtime.MediaMultipart: "a multipart form", runtime.MediaText: "UTF-8 text",
	runtime.MediaBinary: "bytes", runtime.MediaLines: "JSON Lines", runtime.MediaUnchecked: "a syntax that the server does not read",
}

// bodySyntax reports a request's body that the server reads in another way, as it may when a schema
// only loses format: binary or gains a type. If the schema loses a type, that is a break already.
func (p operationPart) bodySyntax(old, now *model.Media) {
	space := p.spaces[p.role]
	a, b := p.compiler.Payload(old, false), p.compiler.Payload(now, false)
	refused := p.when(refusedNow)
	switch {
	case a.Kind == runtime.MediaUnchecked || b.Kind == runtime.MediaBinary:
	case space.Kinds(old.Schema)&^space.Kinds(now.Schema) != 0 && (!p.isRawBody(old) || !p.isRawBody(now)):
	case a.Kind != b.Kind:
		refused.reportByKind(rule.EncodingChanged, Both, "it was read as %s, and is now read as %s", syntaxNames[a.Kind], syntaxNames[b.Kind])
	case a.Kind == runtime.MediaLines && space.Flat(a.Schema).Items != old.Schema && space.Flat(b.Schema).Items == now.Schema && len(space.Parts(now.Schema)) > 0:
		refused.reportByKind(rule.EncodingChanged, Both, "its schema described the whole body, and now describes each line")
	case a.Kind == runtime.MediaMultipart:
		for _, name := range p.compiler.Merger.Keys(space.Flat(a.Schema)) {
			if field := p.field(b.Schema, name); field != nil && p.isFile(p.field(a.Schema, name)) && !p.isFile(field) {
				refused.within(fmt.Sprintf("field %q", name), field.Pos).reportByKind(rule.EncodingChanged, Both, "it is no longer a file")
			}
		}
	}
}

// field returns the schema of a form's field, which a branch may declare, or nil.
func (c *comparison) field(form *model.Schema, name string) *model.Schema {
	for _, s := range c.applicable(form) {
		if field := s.Property(name); field != nil {
			return field
		}
	}
	return nil
}

// isFile reports whether a field of a multipart body may be a file, or a list of files.
func (c *comparison) isFile(field *model.Schema) bool {
	binary := func(s *model.Schema) bool { return s.Format == "binary" }
	return slices.ContainsFunc(c.applicable(field), func(s *model.Schema) bool {
		return binary(s) || slices.ContainsFunc(c.applicable(s.Items), binary)
	})
}

// isRawBody reports whether a body may be any bytes or text, which OpenAPI 3.0
// writes with a string schema and 3.1 with none.
func (p operationPart) isRawBody(m *model.Media) bool {
	if view := p.spaces[p.role].View(m.Schema); view.Keywords()&^model.TypeKeyword != 0 || view.Types&^wire.String != 0 {
		return false
	}
	kind := mediatype.KindOf(m.Type, p.compiler.Schema(m.Schema))
	return kind == runtime.MediaBinary || kind == runtime.MediaText
}

// encodings compares how the fields of a form are written, except those that were added or removed.
func (p operationPart) encodings(old, now *model.Media) {
	seen, isForm := map[string]bool{}, mediatype.KindOf(now.Type, nil) == runtime.MediaForm
	for _, listed := range slices.Concat(now.Encodings, old.Encodings) {
		name := listed.Property
		schema := p.field(old.Schema, name)
		if seen[name] || (schema == nil) != (p.field(now.Schema, name) == nil) {
			continue
		}
		seen[name], schema = true, cmp.Or(schema, p.spaces[p.role].Any)
		a, b := encodingOf(old, name), encodingOf(now, name)
		at := p.within(fmt.Sprintf("field %q", name), b.Pos)
		if !p.inRequest {
			at = at.when(hasField(name))
		}
		styleOf := func(e model.Encoding) string {
			return p.effectiveStyle(&model.Parameter{Style: cmp.Or(e.Style, "form"), Explode: e.Explode || e.Style == ""}, schema)
		}
		// Without a style, an object is written as JSON text. So is any field of a form whose type is JSON.
		isJSON := func(e model.Encoding) bool {
			return e.Style == "" && (p.readAs(schema)&wire.Object != 0 || isForm && mediatype.IsJSON(e.ContentType))
		}
		switch {
		case styleOf(a) != styleOf(b):
			at.reportByKind(rule.EncodingChanged, Both, "its style went from %s to %s", styleOf(a), styleOf(b))
		case isJSON(a) && !isJSON(b):
			at.reportByKind(rule.EncodingChanged, Both, "its style went from JSON to %s", styleOf(b))
		case isJSON(b) && !isJSON(a) && a.Style != "": // otherwise its media types have narrowed
			at.reportByKind(rule.EncodingChanged, Both, "its style went from %s to JSON", styleOf(a))
		}
		at.allowKeyword(encodingRules, "allowReserved", a.AllowReserved, b.AllowReserved)
		at.partTypes(a.ContentType, b.ContentType)
		at.parameters(a.Headers, b.Headers, parameterKey(""), parameterKey(""))
	}
}

func encodingOf(m *model.Media, property string) model.Encoding {
	if i := slices.IndexFunc(m.Encodings, func(e model.Encoding) bool { return e.Property == property }); i >= 0 {
		return m.Encodings[i]
	}
	return model.Encoding{Pos: m.Pos}
}

// partTypes compares the lists of media types that a part may have. An empty one allows any.
func (p operationPart) partTypes(old, now string) {
	old, now = cmp.Or(old, "*/*"), cmp.Or(now, "*/*")
	allowsMore := func(list, other string) bool {
		var allowed []*model.Media
		for mediaType := range strings.SplitSeq(other, ",") {
			allowed = append(allowed, &model.Media{Type: mediaType})
		}
		return slices.ContainsFunc(strings.Split(list, ","), func(mediaType string) bool { return mediaFor(allowed, mediatype.Key(mediaType)) == nil })
	}
	if kind := kindOf(allowsMore(old, now), allowsMore(now, old)); kind != "" {
		p.reportByKind(rule.EncodingChanged, kind, "its media types went from %s to %s", old, now)
	}
}
