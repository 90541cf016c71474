package mock

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// The normalized names of the query parameters that select a page.
var (
	sizeNames   = []string{"limit", "pagesize", "perpage", "size", "top", "maxresults"}
	offsetNames = []string{"offset", "skip"}
	pageNames   = []string{"page", "pagenumber"}
	cursorNames = []string{"cursor", "startcursor", "pagetoken", "nexttoken", "continuationtoken", "continue", "marker", "after", "startingafter"}
)

const (
	// defaultPageSize applies where the client could choose a size, and the contract gives no default.
	defaultPageSize = 20
	cursorPrefix    = "after"
)

// page is the part of a list that a request selects.
type page struct {
	items []*item
	// total counts the items of all pages, and size is the most on one.
	total, size int
	// next is the parameter that selects the next page, with its value. next is nil if there is none.
	next      *model.Parameter
	nextValue string
	hasMore   bool
}

// count returns a paging parameter, which may be nil, with its value and whether it has one.
func (x *exchange) count(names []string) (p *model.Parameter, n int, given bool) {
	p, value := x.query(names...)
	n, err := strconv.Atoi(cmp.Or(value, new(source.Node)).Text)
	return p, min(n, x.store.maxItems), err == nil && n >= 0
}

func (x *exchange) page(items []*item, newestFirst bool, allowed model.Range) page {
	p := page{total: len(items), size: len(items)}
	if param, size, given := x.count(sizeNames); given {
		p.size = size
	} else if param != nil {
		p.size = defaultPageSize
	}
	if allowed.HasMax {
		p.size = min(p.size, allowed.Max)
	}
	if pages := x.pagesOf(x.sel); pages != nil {
		start, end := x.declaredPage(pages, p.total, p.size)
		if allowed.HasMax {
			end = min(end, start+allowed.Max)
		}
		p.items, p.hasMore = items[start:end], end < p.total
		return p
	}
	offsetParam, offset, hasOffset := x.count(offsetNames)
	pageParam, pageNumber, hasPage := x.count(pageNames)
	cursorParam, cursor := x.query(cursorNames...)
	firstPage := 1
	if pageParam != nil {
		flat := x.source.Merger.Flat(pageParam.Schema)
		if flat.Default.Is(source.Number) && flat.Default.Text == "0" || flat.Default == nil && flat.Minimum == "0" {
			firstPage = 0
		}
	}
	pageNumber = max(pageNumber, firstPage)
	start := 0
	switch {
	case cursor != nil && cursor.Text != "":
		start = indexAfter(items, cursor.Text, newestFirst)
	case hasOffset && (offset > 0 || !hasPage):
		start = offset
	default:
		start = (pageNumber - firstPage) * p.size
	}
	start = min(start, p.total)
	end := min(start+p.size, p.total)
	p.items, p.hasMore = items[start:end], end < p.total
	switch {
	case !p.hasMore || start == end:
	case cursorParam != nil:
		p.next, p.nextValue = cursorParam, cursorPrefix+strconv.FormatUint(items[end-1].position, 10)
	case pageParam != nil && offset == 0:
		p.next, p.nextValue = pageParam, strconv.Itoa(pageNumber+1)
	case offsetParam != nil:
		p.next, p.nextValue = offsetParam, strconv.Itoa(end)
	}
	return p
}

// indexAfter returns where the list goes on after a cursor, which is an item's key or one that the mock gave. The
// latter still works once its item is deleted. Any other starts the list.
func indexAfter(items []*item, cursor string, newestFirst bool) int {
	text, isOurs := strings.CutPrefix(cursor, cursorPrefix)
	position, err := strconv.ParseUint(text, 10, 64)
	isOurs = isOurs && err == nil
	i := slices.IndexFunc(items, func(it *item) bool { return it.lastKey() == cursor || isOurs && it.position == position })
	if i >= 0 || !isOurs {
		return i + 1
	}
	if i := slices.IndexFunc(items, func(it *item) bool { return it.position < position == newestFirst }); i >= 0 {
		return i
	}
	return len(items)
}

func (x *exchange) nextURL(p page) string {
	query := x.http.URL.Query()
	query.Set(p.next.Name, p.nextValue)
	return x.origin() + x.http.URL.EscapedPath() + "?" + query.Encode()
}

// describePage corrects the totals and the way to the next page, in the fields around a list.
func (x *exchange) describePage(body *source.Node, schema *model.Schema, p page) {
	for _, m := range slices.Clone(body.Members) {
		member, words := x.store.Member(schema, m.Key), resource.Words(m.Key)
		has := func(wanted ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
		}
		var values []*source.Node
		switch {
		case m.Value.Is(source.Object):
			x.describePage(m.Value, member, p)
		case m.Value.Is(source.Number) && has("pages"), m.Value.Is(source.Number) && has("page") && has("count"):
			values = append(values, number((p.total+p.size-1)/max(p.size, 1)))
		case m.Value.Is(source.Number) && (words[0] == "total" || words[0] == "count"):
			values = append(values, number(p.total))
		case m.Value.Is(source.Bool) && has("more", "next"):
			values = append(values, &source.Node{Kind: source.Bool, Text: strconv.FormatBool(p.hasMore)})
		case len(p.items) > 0 && resource.Normalize(m.Key) == "lastid":
			values = append(values, x.store.Fit(resource.Text(p.items[len(p.items)-1].lastKey()), member))
		case !has("next", "cursor", "continue", "continuation"):
		case p.next != nil && !has("prev", "previous", "start"):
			// A bare "next" is a link, unless its schema says otherwise.
			values = append(values, x.store.Fit(resource.Text(p.nextValue), member), resource.Text(x.nextURL(p)))
			if has("url", "link", "uri", "href") || len(words) == 1 && has("next") && !slices.Contains(cursorNames, resource.Normalize(p.next.Name)) {
				slices.Reverse(values)
			}
		case slices.Contains(x.source.Merger.Flat(schema).Required, m.Key): // a client would follow the sample for ever
			values = append(values, &source.Node{Kind: source.Null, Text: "null"}, resource.Text(""))
		default:
			resource.Set(body, m.Key, nil)
		}
		if i := slices.IndexFunc(values, func(value *source.Node) bool { return value != nil && x.isValid(member, value) }); i >= 0 {
			resource.Set(body, m.Key, values[i])
		}
	}
}

// withPageHeaders does the same in the headers that the response declares.
func (x *exchange) withPageHeaders(a *encodedResponse, p page) *encodedResponse {
	for _, h := range x.sel.response.Headers {
		switch name := strings.TrimPrefix(resource.Normalize(h.Name), "x"); {
		case name == "total" || name == "totalcount":
			x.setHeader(a, h.Name, strconv.Itoa(p.total))
		case name == "link" && p.next != nil:
			x.setHeader(a, h.Name, "<"+x.nextURL(p)+`>; rel="next"`)
		case name == "link" && !h.Required:
			a.header.Del(h.Name)
		}
	}
	return a
}
