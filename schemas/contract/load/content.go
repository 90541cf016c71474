package load

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

func (d *documentReader) body(v locatedNode) *model.Body {
	p, description := d.objectAndDescription(v)
	if p.Node == nil {
		return nil
	}
	d.checkFields(p, bodyFields)
	body := &model.Body{Pos: p.key, Description: description, Required: d.readBool(p.get("required")), Content: d.content(p.get("content"))}
	body.GoName = p.Get("x-go-name").Str()
	if body.Content != nil {
		return body
	}
	for entry := range p.get("content").children() {
		if entry.Get("schema") != nil && !strings.Contains(entry.name, "/") {
			// Leaving it out would accept any body.
			d.fail(rule.ValueInvalid, entry.get("schema"), "Put it under a media type, such as application/json.", "the request body has a schema but no media type")
			return nil
		}
	}
	if p.Get("schema") != nil {
		d.fail(rule.ValueInvalid, p.get("schema"), "Move it under content and a media type, such as application/json.", "the request body has a schema but no media type")
	} else {
		d.warn(rule.ValueUntidy, p, "Add content, or remove requestBody.", "the request body has no media type, and is left out")
	}
	return nil
}

var statusKey = lazyregexp.New(`^(?:[1-5](?:\d\d|XX)|DEFAULT)$`)

func (d *documentReader) responses(op *model.Operation, operation locatedNode) {
	for entry := range d.expect(operation.get("responses"), source.Object).children() {
		status := strings.ToUpper(entry.name)
		if entry.isExtension() {
			d.rejectMisplacedExtension(entry)
			continue
		}
		if target, _, _ := d.tryFollow(entry); isStandardProblem(target) {
			continue
		}
		if !statusKey.MatchString(status) {
			d.warn(rule.ValueUntidy, entry, "Write a code such as 404, a range such as 4XX, or default.", "%q is not an HTTP status, and the response is left out", entry.name)
			continue
		}
		if status == "DEFAULT" {
			status = "default"
		}
		if slices.ContainsFunc(op.Responses, func(r *model.Response) bool { return r.Status == status }) {
			d.fail(rule.ValueInvalid, entry, "Remove one of the two.", "the status %s is listed twice", status)
			continue
		}
		op.Responses = append(op.Responses, d.response(status, entry, operation))
	}
	if op.Responses == nil {
		d.warn(rule.ValueUntidy, operation.get("responses"), "Add responses.", "%s %s declares no response, and may answer with any status", op.Method, op.Path)
		op.Responses = []*model.Response{{Status: "default", Pos: op.Pos}}
	}
}

func (d *documentReader) response(status string, entry, operation locatedNode) *model.Response {
	if entry.Kind == source.String {
		d.warn(rule.ValueUntidy, entry, "Write {description: ...}.", "the response is only text, which is read as its description")
		return &model.Response{Status: status, Pos: entry.key, Description: entry.Text}
	}
	p, description := d.objectAndDescription(entry)
	r := &model.Response{Status: status, Pos: entry.key, Description: description, Headers: d.headers(p.get("headers"))}
	if ref := entry.Get("$ref").Str(); ref != "" && p.Node != nil {
		r.Component = d.responseName(entry, ref)
	}
	r.GoName = d.readLenientString(p.get("x-go-name"))
	r.Component = cmp.Or(r.Component, r.GoName)
	r.Middleware = d.readBool(p.get(middlewareMark))
	if r.Middleware && status < "3" {
		d.fail(rule.ExtensionInvalid, p.get(middlewareMark), "Mark only redirects and failures.", "the response %s is a success, which its handler must be able to return", status)
	}
	if d.swagger {
		d.checkFields(p, swaggerResponseFields)
		r.Content = d.swaggerContent(p, operation)
	} else {
		d.checkFields(p, responseFields)
		r.Content, r.Links = d.content(p.get("content")), d.readLinks(p.get("links"))
		r.Description = cmp.Or(r.Description, d.readLenientString(entry.get("summary")), d.readLenientString(p.get("summary")))
	}
	return r
}

// responseName returns the key under components.responses that a reference names, or "".
func (d *documentReader) responseName(from locatedNode, ref string) string {
	if target, err := d.resolve(from, ref); err == nil && (target.path == "/components/responses" || target.path == "/responses") {
		return target.name
	}
	return ""
}

func (d *documentReader) content(v locatedNode) []*model.Media {
	var content []*model.Media
	for entry := range d.expect(v, source.Object).children() {
		if !strings.Contains(entry.name, "/") {
			if slices.Contains(mediaFields, entry.name) && entry.name != "example" && entry.name != "examples" {
				d.fail(rule.ValueInvalid, entry, "Put it under a media type, such as application/json.", "%q is not a media type", entry.name)
			} else {
				d.warn(rule.ValueUntidy, entry, "Write a type and a subtype, such as application/json.", "%q is not a media type, and is left out", entry.name)
			}
			continue
		}
		p, _ := d.objectAndDescription(entry)
		if isStandardProblem(p) {
			continue
		}
		schema := p.get("schema")
		if isStandardProblem(schema) {
			schema = d.declaredSchema(schema)
		}
		d.checkFields(p, mediaFields)
		m := &model.Media{
			Type: entry.name, Pos: entry.key,
			Schema: d.schema(schema), ItemSchema: d.schema(p.get("itemSchema")),
			Encodings: d.encodings(p, entry.name), Examples: d.examples(p), Stream: d.readBool(p.get("x-charter-stream")),
		}
		d.positionalEncodings(m, p)
		content = append(content, m)
	}
	return content
}

// declaredSchema returns the contract's own part of a schema that a bundled document has combined with failures.
func (d *documentReader) declaredSchema(combined locatedNode) locatedNode {
	if combined.Get("allOf") != nil {
		return d.child(combined.get("allOf"), "0")
	}
	return d.child(combined.get("anyOf"), "0")
}

func (d *documentReader) encodings(media locatedNode, mediaType string) []model.Encoding {
	essence := mediatype.Essence(mediaType)
	if essence != formType && !strings.HasPrefix(essence, "multipart/") {
		d.warnIgnored(media, "outside a form or a multipart body", "encoding")
		return nil
	}
	var encodings []model.Encoding
	for entry := range d.expect(media.get("encoding"), source.Object).children() {
		encodings = append(encodings, d.encoding(entry.name, entry))
	}
	return encodings
}

// positionalEncodings reads prefixEncoding and itemEncoding.
func (d *documentReader) positionalEncodings(m *model.Media, media locatedNode) {
	prefix, item := media.get("prefixEncoding"), media.get("itemEncoding")
	at := prefix
	if at.Node == nil {
		at = item
	}
	switch {
	case at.Node == nil:
	case !strings.HasPrefix(strings.ToLower(m.Type), "multipart/"):
		d.warn(rule.KeywordIgnored, at, "Remove it.", "%s has no effect outside a multipart media type", at.name)
	case m.Encodings != nil:
		d.fail(rule.ValueInvalid, at, "Keep one of them.", "encoding is for parts with names and %s for parts in order, so they cannot be used together", at.name)
	case m.Schema == nil && m.ItemSchema == nil:
		d.fail(rule.ValueInvalid, at, "Add itemSchema, or a schema of type array.", "%s needs a schema for the parts", at.name)
	default:
		m.Positional = true
		for i, entry := range d.readList(prefix) {
			m.Encodings = append(m.Encodings, d.encoding(strconv.Itoa(i), entry))
		}
		if item.Node != nil {
			m.Encodings = append(m.Encodings, d.encoding("*", item))
		}
	}
}

func (d *documentReader) encoding(property string, entry locatedNode) model.Encoding {
	p := d.object(entry)
	d.checkFields(p, encodingFields)
	e := model.Encoding{Property: property, Pos: entry.key, ContentType: d.readString(p.get("contentType")),
		AllowReserved: d.readBool(p.get("allowReserved")), Headers: d.headers(p.get("headers"))}
	if cmp.Or(p.Get("style"), p.Get("explode"), p.Get("allowReserved")) != nil {
		e.Style, e.Explode = d.style(p, "query")
	}
	return e
}

// examples reads example and examples. They do not affect validation, so problems are only warnings.
func (d *documentReader) examples(p locatedNode) []model.Example {
	var examples []model.Example
	if example := cmp.Or(p.Get("example"), p.Get("x-example")); example != nil {
		examples = append(examples, model.Example{Value: example})
	}
	list, _, _ := d.tryFollow(p.get("examples"))
	if list.Is(source.Array) {
		d.warn(rule.ValueUntidy, list, "Write NAME: {value: ...} for each.", "examples should be a map of names, and are left out")
		return examples
	}
	for entry := range list.children() {
		d.spend(partSteps, entry.key)
		target, at, err := d.tryFollow(entry)
		if err != nil && err.message != "" {
			d.warn(rule.RefUnresolved, at, err.fix, "the example is left out: %s", err.message)
		}
		if value := cmp.Or(target.Get("dataValue"), target.Get("value")); value != nil {
			text := func(key string) string {
				return cmp.Or(d.readLenientString(entry.get(key)), d.readLenientString(target.get(key)))
			}
			examples = append(examples, model.Example{Name: entry.name, Value: value, Summary: text("summary"), Description: text("description")})
		} else {
			d.warnIgnored(target, "in charter, which checks and serves only value and dataValue", "serializedValue", "externalValue")
		}
	}
	return examples
}
