package mock

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strconv"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// The normalized names of the query parameters that select a page.
var (
	sizeNames   = []string{"limit", "pagesize", "perpage", "size", "top", "maxresults"}
	offsetNames = []string{"offset", "skip"}
	pageNames   = []string{"page", "pagenumber"}
	afterNames  = []string{"cursor", "startcursor", "pagetoken", "nexttoken", "continuationtoken", "continue", "marker", "after", "startingafter"}
	beforeNames = []string{"before", "endingbefore"}
)

// defaultPageSize applies where the client could choose a size, and the contract gives no default.
const defaultPageSize = 20

// argument is a parameter that selects a page, with its value. It is zero if the operation has no such parameter.
type argument struct {
	*model.Parameter
	// value is empty if the request has none.
	value string
}

// count returns the value as a number, or -1.
func (a argument) count() int {
	n, err := strconv.ParseInt(a.value, 10, 32)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return -1
	}
	return int(max(n, -1))
}

func (a argument) with(value string) argument { return argument{a.Parameter, value} }

func (x *exchange) argument(names []string) argument {
	p, value := x.query(names...)
	return argument{p, cmp.Or(value, new(source.Node)).Text}
}

// pageSelectors are the parameters with which a list is paged.
type pageSelectors struct {
	offset, number, after, before argument
	// firstOffset and firstNumber are those of the first page.
	firstOffset, firstNumber int
	// byField is the pointer of the field of an item that is its cursor, or "".
	byField string
}

// pageSelectors finds the parameters by x-charter-pagination, or else by their names.
func (x *exchange) pageSelectors() pageSelectors {
	p := pageSelectors{offset: x.argument(offsetNames), number: x.argument(pageNames), after: x.argument(afterNames), before: x.argument(beforeNames), firstNumber: 1}
	if p.number.Parameter != nil {
		flat := x.source.Merger.Flat(p.number.Schema)
		if flat.Default.Is(source.Number) && flat.Default.Text == "0" || flat.Default == nil && flat.Minimum == "0" {
			p.firstNumber = 0
		}
	}
	pages := x.pagesOf(x.sel)
	if pages == nil {
		return p
	}
	scheme, declared := pages.Scheme, argument{new(model.Parameter), position(pages, x.request)}
	if i := positionIndex(pages, x.request); i >= 0 {
		declared.Parameter = x.op.Parameters[i]
	}
	switch {
	case scheme.Cursor != "":
		return pageSelectors{after: declared, before: p.before, byField: scheme.LastItem}
	case scheme.Offset != "":
		return pageSelectors{offset: declared, firstOffset: int(scheme.First)}
	case scheme.Page != "":
		return pageSelectors{number: declared, firstNumber: int(scheme.First)}
	case cmp.Or(p.offset.Parameter, p.number.Parameter, p.after.Parameter) == nil:
		// A link may have a parameter that the contract does not declare.
		p.after = argument{&model.Parameter{Name: "cursor"}, x.http.URL.Query().Get("cursor")}
	}
	return p
}

// page is the part of a list that a request selects.
type page struct {
	items []*item
	// total counts the items of all pages, size is the most on one, and start counts those before this one.
	total, size, start int
	// number is that of the page, as the contract counts.
	number int
	// next and previous select the pages beside it. Each is zero if there is none.
	next, previous argument
	// backwards is set if the request asks for the items before a cursor.
	backwards bool
}

func (p page) hasNext() bool { return p.start+len(p.items) < p.total }

// hasMore reports whether there are more items in the direction of the request.
func (p page) hasMore() bool {
	if p.backwards {
		return p.start > 0
	}
	return p.hasNext()
}

// page selects from items, which are in that order.
func (x *exchange) page(items []*item, order ordering, allowed model.Range) page {
	p, by := page{total: len(items), size: len(items)}, x.pageSelectors()
	if size := x.argument(sizeNames); size.count() >= 0 {
		p.size = size.count()
	} else if size.Parameter != nil {
		p.size = defaultPageSize
	}
	if allowed.HasMax {
		p.size = min(p.size, allowed.Max)
	}
	// The item of a cursor may have been deleted, or no longer pass a filter. It still has its place in the order.
	end := p.total
	switch after, before := x.itemAt(by.after.value, by), x.itemAt(by.before.value, by); {
	case after != nil:
		p.start = sort.Search(p.total, func(i int) bool { return order.compare(items[i], after) > 0 })
		if before != nil {
			end = max(p.start, sort.Search(p.total, func(i int) bool { return order.compare(items[i], before) >= 0 }))
		}
	case before != nil:
		end = sort.Search(p.total, func(i int) bool { return order.compare(items[i], before) >= 0 })
		p.start, p.backwards = max(0, end-p.size), true
	case by.offset.count() > by.firstOffset:
		p.start = min(by.offset.count()-by.firstOffset, p.total)
	case by.number.count() > by.firstNumber:
		p.start = min(min(by.number.count()-by.firstNumber, p.total)*min(p.size, p.total), p.total)
	}
	p.items = items[p.start : p.start+min(p.size, end-p.start)]
	p.number = max(by.number.count(), by.firstNumber+p.start/max(p.size, 1))
	if len(p.items) > 0 {
		x.linkNeighbours(&p, by)
	}
	return p
}

// linkNeighbours sets the next and the previous of a page that has items.
func (x *exchange) linkNeighbours(p *page, by pageSelectors) {
	switch {
	case by.number.Parameter != nil && by.offset.count() <= by.firstOffset:
		p.next, p.previous = by.number.with(strconv.Itoa(p.number+1)), by.number.with(strconv.Itoa(p.number-1))
	case by.offset.Parameter != nil:
		offset := by.firstOffset + p.start
		p.next, p.previous = by.offset.with(strconv.Itoa(offset+len(p.items))), by.offset.with(strconv.Itoa(max(by.firstOffset, offset-p.size)))
	}
	if by.after.Parameter != nil {
		p.next = by.after.with(x.cursorOf(p.items[len(p.items)-1], by.after, by))
	}
	if by.before.Parameter != nil {
		p.previous = by.before.with(x.cursorOf(p.items[0], by.before, by))
	}
	if !p.hasNext() {
		p.next = argument{}
	}
	if p.start == 0 {
		p.previous = argument{}
	}
}

// cursorForms are the ways to name an item in a cursor, the best first.
var cursorForms = []func(*item, pageSelectors) string{
	func(it *item, by pageSelectors) string {
		if by.byField == "" {
			return "item" + strconv.FormatUint(it.position, 10)
		}
		return cmp.Or(resource.Parse(wire.At(it.fields, by.byField)), new(source.Node)).Text
	},
	func(it *item, _ pageSelectors) string { return it.lastKey() },
	func(it *item, _ pageSelectors) string { return strconv.FormatUint(it.position, 10) },
}

// cursorOf returns the first form that a parameter allows.
func (x *exchange) cursorOf(it *item, parameter argument, by pageSelectors) string {
	for _, form := range cursorForms {
		if cursor := form(it, by); x.store.Fit(resource.Text(cursor), parameter.Schema) != nil {
			return cursor
		}
	}
	return it.lastKey()
}

// itemAt returns the item that a cursor names, which may have been deleted, or nil.
func (x *exchange) itemAt(cursor string, by pageSelectors) *item {
	if cursor == "" {
		return nil
	}
	known := slices.Concat(x.store.items, x.store.removed)
	for _, form := range cursorForms {
		if i := slices.IndexFunc(known, func(it *item) bool { return x.lists(it) && form(it, by) == cursor }); i >= 0 {
			return known[i]
		}
	}
	return nil
}
