package mock

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// This file makes the lists that have x-charter-pagination end, so that a client can loop over them.

// pagesOf returns nil unless the selection is a page. An example that is asked for by name stays as it is.
func (m *Mock) pagesOf(sel selection) *compile.Pages {
	if pages := m.pages[sel.route]; pages != nil && pages.Media == sel.media && sel.example == "" {
		return pages
	}
	return nil
}

// positionIndex returns the index of the parameter that has the cursor, the offset or the page, or -1.
func positionIndex(pages *compile.Pages, request impl.Request) int {
	if pages.Scheme.InBody || request.Route == nil || request.Route.Params.Schema == nil {
		return -1
	}
	pointer := pages.Scheme.Cursor + pages.Scheme.Offset + pages.Scheme.Page
	return slices.IndexFunc(request.Route.Params.Schema.Properties, func(p wire.Property) bool { return pointer == "/"+source.Escape(p.Name) })
}

// position returns the cursor, the offset or the page that a request gives, or "".
func position(pages *compile.Pages, request impl.Request) string {
	var value *source.Node
	if i := positionIndex(pages, request); i >= 0 {
		value = resource.Parse(request.Given[i])
	} else if pages.Scheme.InBody {
		value = resource.Parse(request.Body).At(pages.Scheme.Cursor + pages.Scheme.Offset + pages.Scheme.Page)
	}
	if value == nil || value.Kind == source.Null {
		return ""
	}
	return value.Text
}

// asksPastEnd reports whether a request is for a later page, in a scheme where an empty page may be what ends the list.
func asksPastEnd(pages *compile.Pages, request impl.Request) bool {
	at := position(pages, request)
	return pages.Scheme.Next == "" && at != "" && (pages.Scheme.Cursor != "" || at != strconv.FormatInt(pages.Scheme.First, 10))
}

// asOnlyPage makes a sample the whole list.
func (m *Mock) asOnlyPage(sel selection, a *encodedResponse) *encodedResponse {
	pages := m.pagesOf(sel)
	if pages == nil {
		return a
	}
	total := len(cmp.Or(resource.Parse(a.values.Body).At(pages.Scheme.Items), new(source.Node)).Items)
	if sel.pastEnd {
		values := a.values
		values.Body = wire.With(values.Body, pages.Scheme.Items, []byte("[]"))
		if empty, violations := m.write(sel, values, nil); !slices.ContainsFunc(violations, inBody) {
			a = empty
		}
	}
	return m.withPageFacts(sel, a, total, false, "")
}

// withPageFacts corrects the total and the flag of a page, and its cursor or link, as far as the contract allows.
// next is empty for the last page.
func (m *Mock) withPageFacts(sel selection, a *encodedResponse, total int, hasMore bool, next string) *encodedResponse {
	// A number or a flag may have to be sent as text.
	forms := func(text string) []*source.Node {
		return []*source.Node{cmp.Or(resource.Parse([]byte(text)), resource.Text(text)), resource.Text(text)}
	}
	scheme, ways := m.pagesOf(sel).Scheme, forms(next)
	if next == "" {
		ways = []*source.Node{nil, {Kind: source.Null, Text: "null"}, resource.Text("")}
	}
	a = m.withValue(sel, a, scheme.Next+scheme.Link, ways...)
	a = m.withValue(sel, a, scheme.Total, forms(strconv.Itoa(total))...)
	return m.withValue(sel, a, scheme.More, forms(strconv.FormatBool(hasMore))...)
}

// withValue puts the first valid choice at a pointer or into a header. The choice nil leaves it out.
func (m *Mock) withValue(sel selection, a *encodedResponse, place string, choices ...*source.Node) *encodedResponse {
	if place == "" || a.err != nil {
		return a
	}
	for _, choice := range choices {
		values := a.values
		text, pointer := &values.Body, place
		if place[0] != '/' {
			i := slices.IndexFunc(sel.response.Headers, func(h *model.Parameter) bool { return strings.EqualFold(h.Name, place) })
			if i < 0 {
				return a
			}
			text, pointer = &values.Headers, "/"+source.Escape(sel.response.Headers[i].Name)
		}
		root, last := resource.Parse(*text), strings.LastIndexByte(pointer, '/')
		parent := root.At(pointer[:last])
		if !parent.Is(source.Object) {
			return a
		}
		resource.Set(parent, source.Tokens(pointer[last:])[0], choice)
		*text = root.JSON()
		if changed, violations := m.write(sel, values, nil); violations == nil {
			return changed
		}
	}
	return a
}
