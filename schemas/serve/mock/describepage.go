package mock

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/impl/paging"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// pageURL returns the request's URL with an argument in place of those that select its page.
func (x *exchange) pageURL(a argument) string {
	query := x.http.URL.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool {
		return slices.Contains(slices.Concat(offsetNames, pageNames, afterNames, beforeNames), resource.Normalize(name))
	})
	query.Set(a.Name, a.value)
	return x.origin() + x.http.URL.EscapedPath() + "?" + query.Encode()
}

// describePage corrects the totals and the ways to other pages, in the fields around a list.
func (x *exchange) describePage(body *source.Node, schema *model.Schema, p page) {
	for _, m := range slices.Clone(body.Members) {
		member := x.store.Member(schema, m.Key)
		if m.Value.Is(source.Object) {
			x.describePage(m.Value, member, p)
			continue
		}
		values := x.pageFact(m, member, p)
		// A link that leads nowhere is left out. A client would follow the sample for ever.
		if len(values) == 1 && values[0] == nil && slices.Contains(x.source.Merger.Flat(schema).Required, m.Key) {
			values = []*source.Node{{Kind: source.Null, Text: "null"}, resource.Text("")}
		}
		if i := slices.IndexFunc(values, func(value *source.Node) bool { return value == nil || x.isValid(member, value) }); i >= 0 {
			resource.Set(body, m.Key, values[i])
		}
	}
}

// pageFact returns the values that a field of that name may stand for, the likeliest first. nil leaves the field out.
func (x *exchange) pageFact(m source.Member, schema *model.Schema, p page) []*source.Node {
	name, words := resource.Normalize(m.Key), resource.Words(m.Key)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	fitting := func(text string) []*source.Node {
		return slices.DeleteFunc([]*source.Node{x.store.Fit(resource.Text(text), schema)}, func(value *source.Node) bool { return value == nil })
	}
	isNumber, isFlag, other := m.Value.Is(source.Number), m.Value.Is(source.Bool), p.next
	looksBack := has("prev", "previous", "before") || has("start") && has("cursor")
	if looksBack {
		other = p.previous
	}
	switch {
	case m.Value.Is(source.Array):
	case isNumber && (has("pages") || has("page") && has("count")):
		return []*source.Node{number((p.total + p.size - 1) / max(p.size, 1))}
	case isNumber && (words[0] == "total" || words[0] == "count"):
		return []*source.Node{number(p.total)}
	case isNumber && slices.Contains(sizeNames, name):
		return []*source.Node{number(p.size)}
	case isNumber && slices.Contains(offsetNames, name):
		return []*source.Node{number(p.start)}
	case isNumber && slices.Contains(pageNames, strings.TrimPrefix(name, "current")):
		return []*source.Node{number(p.number)}
	case isFlag && looksBack:
		return []*source.Node{flag(p.start > 0)}
	case isFlag && has("next"):
		return []*source.Node{flag(p.hasNext())}
	case isFlag && has("more"):
		return []*source.Node{flag(p.hasMore())}
	case len(p.items) > 0 && name == "firstid":
		return fitting(p.items[0].lastKey())
	case len(p.items) > 0 && name == "lastid":
		return fitting(p.items[len(p.items)-1].lastKey())
	case !looksBack && !has("next", "after", "cursor", "continue", "continuation"):
	case other.Parameter == nil:
		return []*source.Node{nil}
	// A bare "next" is a link, unless the list has cursors or its schema says otherwise.
	case has("url", "link", "uri", "href"), len(words) == 1 && !slices.Contains(slices.Concat(afterNames, beforeNames), resource.Normalize(other.Name)):
		return append([]*source.Node{resource.Text(x.pageURL(other))}, fitting(other.value)...)
	default:
		return append(fitting(other.value), resource.Text(x.pageURL(other)))
	}
	return nil
}

func flag(set bool) *source.Node {
	return &source.Node{Kind: source.Bool, Text: strconv.FormatBool(set)}
}

// linkHeader returns the links to the pages beside p, as RFC 8288 writes them.
func (x *exchange) linkHeader(p page) string {
	var links []string
	if p.next.Parameter != nil {
		links = append(links, "<"+x.pageURL(p.next)+`>; rel="next"`)
	}
	if p.previous.Parameter != nil {
		links = append(links, "<"+x.pageURL(p.previous)+`>; rel="prev"`)
	}
	return strings.Join(links, ", ")
}

// withPageHeaders is describePage for the headers that the response declares.
func (x *exchange) withPageHeaders(a *encodedResponse, p page) *encodedResponse {
	for _, h := range x.sel.response.Headers {
		switch name := strings.TrimPrefix(resource.Normalize(h.Name), "x"); {
		case name == "total" || name == "totalcount":
			x.setHeader(a, h.Name, strconv.Itoa(p.total))
		case name == "link" && x.linkHeader(p) != "":
			x.setHeader(a, h.Name, x.linkHeader(p))
		case name == "link" && !h.Required:
			a.header.Del(h.Name)
		}
	}
	return a
}

// withDeclaredFacts fills in the places that x-charter-pagination names.
func (x *exchange) withDeclaredFacts(a *encodedResponse, scheme paging.Scheme, p page) *encodedResponse {
	next := ""
	switch {
	case p.next.Parameter == nil:
	case scheme.Next != "":
		next = p.next.value
	case strings.EqualFold(scheme.Link, "Link"):
		next = x.linkHeader(p)
	default:
		next = x.pageURL(p.next)
	}
	return x.withPageFacts(x.sel, a, p.total, p.hasMore(), next)
}
