package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// Swagger 2.0 differs from OpenAPI 3 in where it writes servers, bodies and the
// schemas of parameters. They are read from the tree like the rest, which keeps
// their positions and exact numbers.

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// swaggerServers converts schemes, host and basePath to a list of servers.
func (d *documentReader) swaggerServers(schemeList locatedNode) locatedNode {
	host, path := d.readString(d.root.get("host")), d.readString(d.root.get("basePath"))
	urls := []string{"/" + strings.TrimPrefix(path, "/")}
	if host != "" {
		schemes := d.readStrings(schemeList)
		if schemes == nil {
			schemes = []string{"https"}
		}
		path, urls = strings.TrimSuffix(urls[0], "/"), nil
		for _, scheme := range schemes {
			urls = append(urls, scheme+"://"+host+path)
		}
	} else if path == "" {
		return locatedNode{}
	}
	at := d.root.get("basePath")
	at.Node = &source.Node{Kind: source.Array, Pos: at.key}
	for _, url := range urls {
		member := source.Member{Key: "url", Pos: at.key, Value: &source.Node{Kind: source.String, Pos: at.key, Text: url}}
		at.Items = append(at.Items, &source.Node{Kind: source.Object, Pos: at.key, Members: []source.Member{member}})
	}
	return at
}

// mediaTypes reads consumes or produces for a body with the schema s, which may be nil. An
// operation's own list replaces the document's, even if it is empty.
func (d *documentReader) mediaTypes(operation locatedNode, key string, s *model.Schema) []string {
	list := operation.get(key)
	inherited := list.isMissingOrNull()
	if inherited {
		list = d.root.get(key)
	}
	for item := range list.children() {
		if item.Is(source.String) && !strings.Contains(item.Text, "/") {
			d.warn(rule.ValueUntidy, item, "Write a type and a subtype, such as application/json.", "%q is not a media type, and is left out", item.Text)
		}
	}
	types := slices.DeleteFunc(d.readStrings(list), func(t string) bool { return !strings.Contains(t, "/") })
	isFile := s != nil && slices.ContainsFunc(d.allParts(s), func(part *model.Schema) bool { return part.Format == "binary" })
	onlyJSON := !slices.ContainsFunc(types, func(t string) bool { return !mediatype.IsJSON(t) })
	d.spend(partSteps*len(types), operation.key)
	switch {
	case isFile && (len(types) == 0 || inherited && onlyJSON):
		// Nothing says what the file is: a document's default of JSON is for its other bodies.
		return []string{"*/*"}
	case len(types) == 0:
		return []string{"application/json"}
	}
	return types
}

// swaggerBody builds op's body from the parameters in body or formData, and returns the others.
func (d *documentReader) swaggerBody(op *model.Operation, operation locatedNode, all []declaredParameter) (others []declaredParameter) {
	var fields []declaredParameter
	for _, p := range all {
		switch p.in {
		case "formData":
			fields = append(fields, p)
		case "body":
			op.Body = &model.Body{Pos: p.key, Description: p.description, Required: d.readBool(p.get("required"))}
			d.checkFields(p.locatedNode, parameterFields)
			s := d.schema(p.get("schema"))
			for _, t := range d.mediaTypes(operation, "consumes", s) {
				op.Body.Content = append(op.Body.Content, &model.Media{Type: t, Pos: p.key, Schema: s})
			}
		default:
			others = append(others, p)
		}
	}
	if fields != nil && op.Body != nil {
		d.fail(rule.ValueInvalid, fields[0].get("in"), "", "an operation cannot have parameters both in body and in formData")
	} else if fields != nil {
		op.Body = d.formBody(fields, d.mediaTypes(operation, "consumes", nil))
	}
	return others
}

func (d *documentReader) formBody(fields []declaredParameter, consumes []string) *model.Body {
	body := &model.Body{Pos: fields[0].key}
	form := &model.Schema{Pos: body.Pos, Pointer: fields[0].path, Types: wire.Object}
	d.addSchema(form, nil)
	var encodings []model.Encoding
	fallback := formType
	for _, p := range fields {
		s := d.schema(p.get("schema"))
		if s == nil {
			s = d.inlineSchema(p.locatedNode)
			s.Description = p.description
		}
		if s.Types&wire.String == 0 && p.Get("allowEmptyValue").True() {
			d.warnIgnored(p.locatedNode, "on a field of a form", "allowEmptyValue")
		}
		d.spend(partSteps, p.key)
		form.Properties = append(form.Properties, model.Property{Name: p.name, Pos: p.key, Schema: s})
		if d.readBool(p.get("required")) {
			form.Required, body.Required = append(form.Required, p.name), true
		}
		if s.Format == "binary" || s.Items != nil && s.Items.Format == "binary" {
			fallback = multipartType
		} else if s.Types&wire.Array != 0 {
			e := model.Encoding{Property: p.name, Pos: p.key}
			e.Style, e.Explode = d.collectionFormat(p.locatedNode, "query")
			encodings = append(encodings, e)
		}
	}
	// Some APIs take a form's fields as JSON too, and list both.
	isForm := func(t string) bool { return strings.HasPrefix(t, formType) || strings.HasPrefix(t, multipartType) }
	consumes = slices.DeleteFunc(consumes, func(t string) bool { return !isForm(t) && (fallback != formType || !strings.Contains(t, "json")) })
	if !slices.ContainsFunc(consumes, isForm) {
		consumes = []string{fallback}
	}
	for _, t := range consumes {
		media := &model.Media{Type: t, Pos: body.Pos, Schema: form}
		if isForm(t) {
			media.Encodings = encodings
		}
		body.Content = append(body.Content, media)
	}
	return body
}

// inlineSchema reads the schema keywords that are written on a parameter or a header itself.
func (d *documentReader) inlineSchema(p locatedNode) *model.Schema {
	if s := d.schemas[p.Node]; s != nil {
		return s
	}
	written := p.Node
	p.Node = &source.Node{Kind: source.Object, Pos: written.Pos}
	for _, m := range written.Members {
		if !slices.Contains(parameterFields, m.Key) && m.Key != "collectionFormat" && m.Key != "x-go-name" {
			p.Members = append(p.Members, m)
		}
	}
	s := d.schema(p)
	d.schemas[written] = s
	return s
}

// collectionFormat returns the style of a list. Swagger's default is commas.
func (d *documentReader) collectionFormat(p locatedNode, in string) (style string, explode bool) {
	format := cmp.Or(d.readString(p.get("collectionFormat")), "csv")
	switch {
	case format == "csv":
		return styles[in][0], false
	case format == "multi" && in == "query":
		return "form", true
	case format == "ssv":
		return "spaceDelimited", false
	case format == "pipes":
		return "pipeDelimited", false
	case format == "tsv":
		return "tabDelimited", false
	case format == "multi":
		d.warn(rule.ValueUntidy, p.get("collectionFormat"), "Write csv.", "only a query or a form can repeat a parameter; the values are read as separated by commas")
	default:
		d.fail(rule.ValueInvalid, p.get("collectionFormat"), "Write csv, ssv, tsv, pipes or multi.", "%q is not a collectionFormat", format)
	}
	return styles[in][0], false
}

func (d *documentReader) swaggerContent(response, operation locatedNode) []*model.Media {
	schema := response.get("schema")
	if schema.isMissingOrNull() {
		return nil
	}
	var content []*model.Media
	for _, t := range d.mediaTypes(operation, "produces", d.schema(schema)) {
		media := &model.Media{Type: t, Pos: schema.key, Schema: d.schema(schema)}
		if example := response.Get("examples").Get(t); example != nil {
			media.Examples = []model.Example{{Value: example}}
		}
		content = append(content, media)
	}
	return content
}
