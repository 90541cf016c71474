package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// styles lists the styles of each location. The first is its default.
var styles = map[string][]string{
	"path":        {"simple", "label", "matrix"},
	"query":       {"form", "spaceDelimited", "pipeDelimited", "tabDelimited", "deepObject"},
	"header":      {"simple"},
	"cookie":      {"form", "cookie"},
	"querystring": {"form"},
}

// declaredParameter is a parameter whose reference has been followed.
type declaredParameter struct {
	locatedNode
	name, in, description string
}

// identity is equal for two parameters if one overrides the other.
func (p declaredParameter) identity() [2]string {
	switch p.in {
	case "header":
		return [2]string{p.in, strings.ToLower(p.name)}
	case "body":
		return [2]string{p.in} // there is only one
	}
	return [2]string{p.in, p.name}
}

// IsReservedHeader reports whether OpenAPI 3 ignores a parameter, because other fields describe that header.
func IsReservedHeader(in, name string) bool {
	return in == "header" && slices.Contains([]string{"accept", "content-type", "authorization"}, strings.ToLower(name))
}

// declaredParameters returns the parameters of all lists. A later parameter overrides an earlier one.
func (d *documentReader) declaredParameters(lists ...locatedNode) []declaredParameter {
	var all []declaredParameter
	indexes := map[[2]string]int{}
	for _, list := range lists {
		own := map[[2]string]bool{}
		for _, item := range d.readList(list) {
			target, description := d.objectAndDescription(item)
			if target.Node == nil {
				continue
			}
			p := declaredParameter{target, d.readString(target.get("name")), d.readString(target.get("in")), description}
			if strings.EqualFold(p.in, "formData") {
				p.in = "formData"
			} else {
				p.in = strings.ToLower(p.in)
			}
			if p.name == "" && p.in != "body" || p.in == "" {
				d.fail(rule.ValueInvalid, target, "", "a parameter needs the keys \"name\" and \"in\"")
				continue
			}
			if own[p.identity()] {
				d.warn(rule.ValueUntidy, item, "Remove one of the two.", "the %s parameter %q is listed twice; the last one applies", p.in, p.name)
			}
			own[p.identity()] = true
			if i, ok := indexes[p.identity()]; ok {
				all[i] = p
			} else {
				indexes[p.identity()] = len(all)
				all = append(all, p)
			}
		}
	}
	return all
}

// parameters reads an operation's parameters, and checks that the path parameters match the path's templates.
func (d *documentReader) parameters(op *model.Operation, list []declaredParameter, isRoute bool) {
	var templates []string
	if path, _, _ := strings.Cut(strings.Replace(op.Path, "#", "?", 1), "?"); isRoute {
		for _, template := range pathTemplate.FindAllString(path, -1) {
			templates = append(templates, template[1:len(template)-1])
		}
		if strings.ContainsAny(pathTemplate.ReplaceAllString(path, ""), "{}") || slices.Contains(templates, "") {
			d.fail(rule.ValueInvalid, locatedNode{key: op.Pos}, "Write each template as {name}.", "the braces in the path %s do not enclose names", op.Path)
			return
		}
	}
	for _, p := range list {
		switch {
		case styles[p.in] == nil:
			fix := cmp.Or(suggest.Hint(p.in, []string{"path", "query", "header", "cookie"}), "Write path, query, header or cookie. A body goes under requestBody.")
			d.fail(rule.ValueInvalid, p.get("in"), fix, "a parameter cannot be in %q", p.in)
		case p.in == "path" && !slices.Contains(templates, p.name):
			d.warn(rule.KeywordIgnored, p.get("name"), suggest.Hint(p.name, templates), "%s has no template {%s}, so the parameter has no effect", op.Path, p.name)
		case IsReservedHeader(p.in, p.name) && !d.swagger && !d.readBool(p.get(EnforcedMark)):
			d.warn(rule.KeywordIgnored, p.get("name"), "Describe it with content or with security, or add "+EnforcedMark+": true.", "OpenAPI gives a header parameter called %s no effect", p.name)
		default:
			op.Parameters = append(op.Parameters, d.parameter(p))
		}
	}
	for _, name := range templates {
		if !slices.ContainsFunc(op.Parameters, func(p *model.Parameter) bool { return p.In == "path" && p.Name == name }) {
			d.warn(rule.ValueUntidy, locatedNode{key: op.Pos}, "Declare it under parameters.", "the template {%s} of %s has no parameter, and accepts any text", name, op.Path)
			op.Parameters = append(op.Parameters, &model.Parameter{Name: name, Pos: op.Pos, In: "path", Style: "simple", Required: true,
				Schema: &model.Schema{Pos: op.Pos, Types: wire.String}})
		}
	}
}

// parameter reads a parameter or a header.
func (d *documentReader) parameter(at declaredParameter) *model.Parameter {
	p := &model.Parameter{
		Name: at.name, Pos: at.key, In: at.in, Description: at.description,
		Required:        d.readBool(at.get("required")),
		AllowReserved:   d.readBool(at.get("allowReserved")) && (at.in == "query" || strings.HasPrefix(d.root.res.file.OpenAPI, "3.2")),
		AllowEmptyValue: d.readBool(at.get("allowEmptyValue")),
		GoName:          d.readLenientString(at.get("x-go-name")),
		Examples:        d.examples(at.locatedNode),
	}
	p.Deprecated, p.Deprecation = d.deprecation(at.locatedNode)
	if p.In == "path" && !p.Required {
		d.warn(rule.ValueUntidy, at.get("required"), "Write required: true.", "the path parameter %q is always required", p.Name)
		p.Required = true
	}
	if p.AllowEmptyValue && p.In != "query" {
		d.warnIgnored(at.locatedNode, "outside the query", "allowEmptyValue")
		p.AllowEmptyValue = false
	}
	p.Style, p.Explode = d.style(at.locatedNode, p.In)
	if at.Get("schema") == nil && at.Get("content") == nil && (d.swagger || at.Get("type") != nil) {
		if !d.swagger {
			d.warn(rule.ValueUntidy, at.get("type"), "Move it under schema.", "type is written on the parameter, as in Swagger 2.0, and is read as part of its schema")
		}
		d.spend(partSteps, at.key)
		p.Schema = d.inlineSchema(at.locatedNode)
		if p.Schema.Types&wire.Array != 0 && at.Get("style") == nil {
			p.Style, p.Explode = d.collectionFormat(at.locatedNode, p.In)
		}
		return p
	}
	d.checkFields(at.locatedNode, parameterFields)
	d.parameterSchema(p, at.locatedNode)
	return p
}

func (d *documentReader) parameterSchema(p *model.Parameter, at locatedNode) {
	p.Schema = d.schema(at.get("schema"))
	if content := d.content(at.get("content")); len(content) > 1 || len(content) == 1 && p.Schema != nil {
		d.fail(rule.ValueInvalid, at.get("content"), "", "a parameter has either a schema or one media type under content")
	} else if len(content) == 1 {
		d.warnIgnored(at, "beside content", "style", "explode", "allowReserved")
		p.MediaType, p.Schema = content[0].Type, cmp.Or(content[0].Schema, &model.Schema{Pos: p.Pos})
		p.Encodings = content[0].Encodings
		p.Examples = append(p.Examples, content[0].Examples...)
	}
	if p.Schema == nil {
		d.warn(rule.ValueUntidy, at, "Add a schema.", "%q has no schema, and accepts any text", p.Name)
		p.Schema = &model.Schema{Pos: p.Pos, Types: wire.String}
	}
}

// style reads style and explode, with their defaults.
func (d *documentReader) style(at locatedNode, in string) (style string, explode bool) {
	style = cmp.Or(d.readString(at.get("style")), styles[in][0])
	switch {
	case slices.Contains(styles[in], style):
	case (in == "path" || in == "header") && strings.HasSuffix(style, "Delimited") && slices.Contains(styles["query"], style):
		// Swagger 2.0 has these, and so has the document that is served for it.
	case style == "simple" || style == "form":
		// Both write a scalar as it is, and a list with commas.
		d.warn(rule.ValueUntidy, at.get("style"), "Write "+styles[in][0]+".", "a %s parameter has no style %s; its values are read as separated by commas", in, style)
		return styles[in][0], false
	default:
		d.fail(rule.ValueInvalid, at.get("style"), "The styles here are "+strings.Join(styles[in], ", ")+".", "a %s parameter has no style %q", in, style)
		style = styles[in][0]
	}
	if written := at.get("explode"); !written.isMissingOrNull() {
		return style, d.readBool(written)
	}
	return style, style == "form" || style == "cookie" || style == "deepObject"
}

// headers reads the headers of a response or of a part.
func (d *documentReader) headers(v locatedNode) []*model.Parameter {
	var headers []*model.Parameter
	seen := map[string]bool{}
	for entry := range d.expect(v, source.Object).children() {
		target, description := d.objectAndDescription(entry)
		switch name := strings.ToLower(entry.name); {
		case target.Node == nil:
		case name == "content-type":
			d.warn(rule.KeywordIgnored, entry, "Remove it: the media type says what Content-Type is.", "a header called %s has no effect", entry.name)
		case seen[name]:
			d.warn(rule.ValueUntidy, entry, "Remove one of the two.", "the header %s is listed twice; the first one applies", entry.name)
		default:
			seen[name] = true
			headers = append(headers, d.parameter(declaredParameter{target, entry.name, "header", description}))
		}
	}
	return headers
}
