package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// parameterKey returns a function that identifies the parameters of a path as a request does: a path
// parameter by its position, and a header in any letter case.
func parameterKey(path string) func(*model.Parameter) string {
	templates := pathTemplate.FindAllString(path, -1)
	return func(p *model.Parameter) string {
		switch i := slices.Index(templates, "{"+p.Name+"}"); {
		case p.In == "path" && i >= 0:
			return "path " + strconv.Itoa(i)
		case p.In == "header":
			return "header " + strings.ToLower(p.Name)
		case p.In == "querystring":
			return p.In
		}
		return p.In + " " + p.Name
	}
}

// parameters compares a request's parameters or a response's headers. Adding or removing one follows
// the same rules as for an object's properties.
func (p operationPart) parameters(old, now []*model.Parameter, oldKey, newKey func(*model.Parameter) string) {
	flat := p.spaces[p.role].Flat
	pairUp(old, now, oldKey, newKey, func(old, now *model.Parameter) {
		either := cmp.Or(now, old)
		rules, name := parameterRules, fmt.Sprintf("%s parameter %q", either.In, either.Name)
		if either.In == "header" {
			rules, name = headerRules, fmt.Sprintf("header %q", either.Name)
		}
		at := p
		if now != nil {
			at.pos = now.Pos
		}
		switch {
		case old == nil && now.Required:
			at.reportByKind(rules.added, Narrowing, "the required %s was added", name)
		case old == nil:
			at.report(rules.added, Widening, false, "the optional %s was added", name)
		case now == nil && (flat(old.Schema).Never || flat(old.Schema).Planned):
		case now == nil:
			at.report(rules.removed, Widening, true, "the %s was removed", name)
		case flat(now.Schema).Retired && !flat(old.Schema).Never:
			at.report(rules.retired, Narrowing, p.role == Response, "the %s was retired", name)
		default:
			at.within(name, now.Pos).parameter(rules, old, now)
		}
	})
}

func (p operationPart) parameter(rules *ruleSet, old, now *model.Parameter) {
	p.required(rules, old.Required, now.Required)
	if a, b := p.effectiveStyle(old, old.Schema), p.effectiveStyle(now, old.Schema); a != b {
		p.reportByKind(rules.styleChanged, Both, "its style went from %s to %s", a, b)
	}
	p.allowKeyword(rules, "allowEmptyValue", old.AllowEmptyValue, now.AllowEmptyValue)
	p.allowKeyword(rules, "allowReserved", old.AllowReserved, now.AllowReserved)
	p.compareSchemas(old.Schema, now.Schema)
}

func (p operationPart) allowKeyword(rules *ruleSet, keyword string, old, now bool) {
	if old != now {
		p.reportByKind(rules.styleChanged, map[bool]Kind{true: Widening, false: Narrowing}[now], "%s is now %s", keyword, strconv.FormatBool(now))
	}
}

// effectiveStyle names how a parameter encodes the values of s. Styles that encode them alike get the same name.
func (p operationPart) effectiveStyle(parameter *model.Parameter, s *model.Schema) string {
	style, kinds := parameter.Style, p.spaces[p.role].Kinds(s)
	switch {
	case parameter.MediaType != "":
		return mediatype.Key(parameter.MediaType)
	case kinds&(wire.Array|wire.Object) == 0 && style != "label" && style != "matrix":
		return "plain"
	case kinds&(wire.Array|wire.Object) == 0, style == "deepObject", style == "simple" && kinds&wire.Object == 0:
		return style
	case !parameter.Explode:
		return style
	case strings.HasSuffix(style, "Delimited"):
		style = "form"
	}
	return "exploded " + style
}

// mediaFor returns the entry that applies to a media type: its own or a wildcard's.
func mediaFor(content []*model.Media, mediaType string) *model.Media {
	bare := mediatype.Essence(mediaType)
	group, _, _ := strings.Cut(bare, "/")
	for _, candidate := range []string{mediaType, bare, group + "/*", "*/*"} {
		if i := slices.IndexFunc(content, func(m *model.Media) bool { return mediatype.Key(m.Type) == candidate }); i >= 0 {
			return content[i]
		}
	}
	return nil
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
		switch {
		case a == nil:
			at.report(rule.MediaTypeAdded, Widening, p.role == Response && !negotiated, "the media type %s was added", mediaType)
		case b == nil:
			at.report(rule.MediaTypeRemoved, Narrowing, p.role == Request || negotiated, "the media type %s was removed", mediaType)
		default:
			if len(now) > 1 {
				at = at.within(mediaType, b.Pos)
			}
			if !p.isRawBody(a) || !p.isRawBody(b) {
				at.compareSchemas(a.Schema, b.Schema)
			}
			at.within("item", b.Pos).compareSchemas(a.ItemSchema, b.ItemSchema)
			at.encodings(a, b)
		}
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

// encodings compares how the properties that both revisions have are written in a form.
func (p operationPart) encodings(old, now *model.Media) {
	space, seen := p.spaces[p.role], map[string]bool{}
	for _, listed := range slices.Concat(now.Encodings, old.Encodings) {
		name := listed.Property
		schema := space.View(old.Schema).Property(name)
		if seen[name] || schema == nil || space.View(now.Schema).Property(name) == nil {
			continue
		}
		seen[name] = true
		a, b := encodingOf(old, name), encodingOf(now, name)
		at := p.within(fmt.Sprintf("field %q", name), b.Pos)
		styleOf := func(e model.Encoding) string {
			return p.effectiveStyle(&model.Parameter{Style: cmp.Or(e.Style, "form"), Explode: e.Explode || e.Style == ""}, schema)
		}
		if styleOf(a) != styleOf(b) {
			at.reportByKind(rule.EncodingChanged, Both, "its style went from %s to %s", styleOf(a), styleOf(b))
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
