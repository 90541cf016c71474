package compile

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl/paging"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// Pages is an operation's x-charter-pagination, fitted to its parameters and its response.
type Pages struct {
	Scheme paging.Scheme
	// Response and Media hold a page.
	Response *model.Response
	Media    *model.Media
}

// Pages returns nil if the operation has no pagination, or one that does not fit. The findings then say why.
func (c *Compiler) Pages(op *model.Operation) (*Pages, finding.List) {
	p := op.Pagination
	if p == nil {
		return nil, nil
	}
	f := &pageFitter{Compiler: c, op: op}
	f.Scheme = paging.Scheme{Operation: op.ID, Items: p.Items, Link: p.Link, Next: p.Next, More: p.More, Total: p.Total, LastItem: p.LastItem}
	list := f.findList()
	if list == nil {
		return nil, f.findings
	}
	const numbers = wire.Integer | wire.Number
	f.inResponse("link", p.Link, wire.String)
	f.inResponse("more", p.More, wire.Boolean)
	f.inResponse("total", p.Total, numbers|wire.String)
	f.inResponse("next", p.Next, numbers|wire.String)
	if p.LastItem != "" {
		f.want("lastItem", f.follow("lastItem", list.Items, p.LastItem, wire.Response), numbers|wire.String)
	}
	switch {
	case p.Cursor != "":
		f.Scheme.Cursor = f.inRequest("cursor", p.Cursor)
	case p.Offset != "":
		f.Scheme.Offset = f.inRequest("offset", p.Offset)
	case p.Page != "":
		f.Scheme.Page = f.inRequest("page", p.Page)
	}
	if f.findings != nil {
		return nil, f.findings
	}
	return &f.Pages, nil
}

type pageFitter struct {
	*Compiler
	Pages
	op       *model.Operation
	findings finding.List
}

// fail reports a key of the extension, or all of it if that key is not written.
func (f *pageFitter) fail(key, fix, format string, args ...any) {
	p := f.op.Pagination
	at := p.Pos
	if p.Node.Get(key) != nil {
		at = p.Node.KeyPos(key)
	}
	f.findings = append(f.findings, finding.Errorf(rule.PaginationInvalid, at, "%s: "+format, append([]any{f.op.ID}, args...)...).WithFix("%s", fix))
}

// findList chooses the first success that is JSON, and returns the flat schema of its list, or nil.
func (f *pageFitter) findList() *model.Schema {
	for _, r := range f.op.Responses {
		i := slices.IndexFunc(r.Content, func(m *model.Media) bool { return f.Payload(m, true).Kind == runtime.MediaJSON })
		onlyDefault := r.Status == "default" && !slices.ContainsFunc(f.op.Responses, func(r *model.Response) bool { return r.Status < "4" })
		if i >= 0 && f.Response == nil && f.op.Method != http.MethodHead && r.Status != "204" && (r.Status[0] == '2' || onlyDefault) {
			f.Response, f.Media = r, r.Content[i]
		}
	}
	if f.Response == nil {
		f.fail("", "Describe a page under a response such as 200.", "no successful response has a JSON body to hold a page")
		return nil
	}
	items := f.op.Pagination.Items
	found := f.follow("items", f.Media.Schema, items, wire.Response)
	if found == nil {
		return nil
	}
	if f.Merger.Types(found)&^wire.Null != wire.Array {
		f.fail("items", "Point to the list, as in items: /data.", "%s is not a list", cmp.Or(items, "the body of the response "+f.Response.Status))
		return nil
	}
	s := f.Media.Schema
	for _, name := range source.Tokens(items) {
		s = f.Merger.WithoutNull(s).Property(name)
		if s == nil {
			f.fail("items", "Declare it beside the union.", "%s leads to %q, which only branches of a union declare", items, name)
			return nil
		}
	}
	return f.Merger.WithoutNull(s)
}

// follow returns the schema at a pointer, where a property of any branch counts. If there is none, it reports the key and returns nil.
func (f *pageFitter) follow(key string, s *model.Schema, pointer string, d wire.Direction) *model.Schema {
	s = cmp.Or(s, new(model.Schema))
	for _, name := range source.Tokens(pointer) {
		flat := f.Merger.Flat(s)
		var found []*model.Schema
		for _, part := range append([]*model.Schema{flat}, f.Merger.Possible(flat)...) {
			if property := f.Merger.InDirection(part, d).Property(name); property != nil && !f.Merger.Flat(property).Never {
				found = append(found, property)
			}
		}
		switch keys := f.Merger.Keys(flat); {
		case found == nil && slices.Contains(keys, name):
			f.fail(key, "Give it a schema, without readOnly or writeOnly.", "%s leads to %q, which is never sent here or has no schema", pointer, name)
			return nil
		case found == nil:
			f.fail(key, cmp.Or(suggest.Hint(name, keys), "Declare the property, or correct the pointer."), "%s leads nowhere, because no property is called %q", pointer, name)
			return nil
		case len(found) == 1 || flat.Property(name) != nil:
			s = found[0]
		default:
			s = &model.Schema{AnyOf: found}
		}
	}
	return s
}

// want reports a key whose schema, which may be nil, allows none of the types.
func (f *pageFitter) want(key string, s *model.Schema, types wire.Types) {
	if s != nil && f.Merger.Types(s)&types == 0 {
		f.fail(key, "Name another value.", "%s must be %s, not %s", key, types.Simplified(), f.Merger.Types(s).Simplified())
	}
}

// inResponse checks a place, which may be empty. Since a header is text, any type will do there.
func (f *pageFitter) inResponse(key, place string, types wire.Types) {
	switch {
	case place == "" || key == "link" && strings.EqualFold(place, "Link"):
	case place[0] == '/':
		f.want(key, f.follow(key, f.Media.Schema, place, wire.Response), types)
	case !slices.ContainsFunc(f.Response.Headers, func(h *model.Parameter) bool { return strings.EqualFold(h.Name, place) }):
		f.fail(key, "For a property of the body, write /"+strings.ReplaceAll(place, ".", "/")+". For a header, declare it.",
			"the response %s has no header called %q", f.Response.Status, place)
	}
}

// inRequest checks the place of the cursor, the offset or the page, and returns its pointer.
func (f *pageFitter) inRequest(key, place string) (pointer string) {
	var s *model.Schema
	required := false
	if place[0] == '/' {
		pointer, s = place, f.inBody(key, place)
	} else if i := f.parameter(key, place); i >= 0 {
		property := f.ParamsSchema(f.op).Properties[i]
		pointer, s, required = "/"+wire.EscapeToken(property.Name), property.Schema, f.op.Parameters[i].Required
	}
	if s == nil {
		return ""
	}
	f.want(key, s, wire.Integer|wire.Number|wire.String)
	f.Scheme.Types = f.Merger.Types(s) & (wire.Integer | wire.Number | wire.String)
	if key == "cursor" {
		return pointer
	}
	flat, first := f.Merger.Flat(s), ""
	if flat.Default != nil {
		first = flat.Default.Text
	} else if flat.Minimum == "1" || flat.ExclusiveMinimum == "0" {
		first = "1"
	}
	var err error
	f.Scheme.First, err = strconv.ParseInt(first, 10, 64)
	if err != nil && key == "page" && !required {
		f.fail(key, "Give its schema default: 1, or default: 0.", "%s has no default, so the number of the first page is not known", place)
	}
	return pointer
}

// parameter returns the index of the parameter with a name, or -1.
func (f *pageFitter) parameter(key, name string) int {
	var names []string
	for i, p := range f.op.Parameters {
		if p.Name == name || p.In == "header" && strings.EqualFold(p.Name, name) {
			return i
		}
		names = append(names, p.Name)
	}
	f.fail(key, cmp.Or(suggest.Hint(name, names), "Declare it. For a property of the request's body, write /"+name+"."), "no parameter is called %q", name)
	return -1
}

func (f *pageFitter) inBody(key, pointer string) *model.Schema {
	f.Scheme.InBody = true
	if f.op.Body != nil {
		for _, m := range f.op.Body.Content {
			if p := f.Payload(m, false); p.Kind == runtime.MediaJSON || p.Kind == runtime.MediaForm {
				return f.follow(key, p.Schema, pointer, wire.Request)
			}
		}
	}
	f.fail(key, "For a parameter, write its name with no slash.", "%s points into a request body of JSON or a form, and there is none", pointer)
	return nil
}
