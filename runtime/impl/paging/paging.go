// Package paging reads all the pages of a list. Only generated code calls it, and only
// for a contract that has x-charter-pagination. It may change in any release.
package paging

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
	"github.com/charter/charter/runtime/wire"
)

// Scheme is an operation's x-charter-pagination. Exactly one of Cursor, Offset, Page and Link is set.
type Scheme struct {
	Operation string
	// Items points to the list within a page.
	Items string
	// Accept is the page's media type, if the operation has others too.
	Accept string

	// Each of these is a pointer into the object of the parameters or, with InBody, into the request's body.
	Cursor, Offset, Page string
	InBody               bool
	// Types are those that the request allows there.
	Types wire.Types
	// First is the offset or the page that a request gets if it names none.
	First int64

	// Each of these is a pointer into the response's body, or the name of a header.
	Link, Next, More, Total string
	// LastItem points to the cursor within the last item, in place of Next.
	LastItem string
}

// ErrNoPage is what the function for [All] returns for a success other than the one that holds a page.
var ErrNoPage = errors.New("no page")

// All yields the items of one page after another, and then at most one error. Each loop starts from the first page.
//
//go:noinline
func All[T any](s Scheme, options []runtime.CallOption, get func(...runtime.CallOption) ([]T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		p := &pager{Scheme: &s, number: s.First}
		all := append(slices.Clip(options), p)
		if s.Accept != "" {
			all = append(all, runtime.Accept(s.Accept))
		}
		for !p.done {
			items, err := get(all...)
			if errors.Is(err, ErrNoPage) {
				p.noPage()
			} else if err != nil {
				yield(zero, err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
		}
		if p.err != nil {
			yield(zero, fmt.Errorf("%s: %w", s.Operation, p.err))
		}
	}
}

// pager is the impl.Pager of one loop.
type pager struct {
	option.ForCall
	*Scheme

	// value is the JSON of the next request's cursor, offset or page, and link its URL. Both are nil at first.
	value []byte
	link  *url.URL
	// unedited is the last request's query, before credentials and editors.
	unedited string
	// number is the offset or the page of the last request, and count the items so far.
	number, count int64
	history       history
	// placed is whether the request has a place for the value, which an optional body may lack.
	placed bool

	// status is that of the last response.
	status int
	done   bool
	err    error // why there is no next page, although the list goes on
}

func (p *pager) EditParams(_ *runtime.Route, object []byte) []byte {
	if p.InBody || p.Link != "" {
		return object
	}
	return p.edit(object)
}

func (p *pager) EditBody(body []byte) []byte {
	if !p.InBody {
		return body
	}
	return p.edit(body)
}

// edit puts the value into a request. The first request stays as the caller made it, and says where the list starts.
func (p *pager) edit(request []byte) []byte {
	p.placed = true
	pointer := p.Cursor + p.Offset + p.Page
	if p.value != nil {
		return wire.With(request, pointer, p.value)
	}
	given := wire.At(request, pointer)
	if p.Cursor != "" {
		p.history.repeats(text(given))
	} else if n, err := strconv.ParseInt(text(given), 10, 64); err == nil {
		p.number = n
	}
	return request
}

func (p *pager) EditURL(u *url.URL) {
	if p.link != nil {
		u.Path, u.RawPath, u.RawQuery = p.link.Path, p.link.RawPath, p.link.RawQuery
	} else if p.Link != "" {
		p.history.repeats(u.RequestURI())
	}
	p.unedited = u.RawQuery
}

// page is a response.
type page struct {
	header http.Header
	body   []byte
}

// at returns the JSON at a pointer, or a header as a string.
func (r page) at(place string) []byte {
	switch {
	case place == "":
		return nil
	case place[0] == '/':
		return wire.At(r.body, place)
	}
	return wire.AppendString(nil, r.header.Get(place))
}

// text returns a JSON scalar without quotes. It is empty for null, and for no value.
func text(value []byte) string {
	switch {
	case len(value) == 0 || value[0] == 'n':
		return ""
	case value[0] == '"':
		return string(wire.Unquote(value))
	}
	return string(value)
}

func (p *pager) Received(sent *http.Request, response *http.Response, body []byte) {
	p.done, p.status = true, response.StatusCode
	if body == nil {
		p.noPage()
		return
	}
	r := page{response.Header, body}
	if p.More != "" && !strings.EqualFold(text(r.at(p.More)), "true") {
		return
	}
	var found bool
	switch {
	case p.Link != "":
		found, p.err = p.turnByLink(r, sent, response)
	case p.Cursor != "":
		found, p.err = p.turnByCursor(r)
	default:
		found, p.err = p.turnByNumber(r)
	}
	switch {
	case !found && p.err == nil && p.More != "":
		p.err = errors.New("the page says that there is more, but does not lead to another")
	case found && p.InBody && !p.placed:
		p.err = errors.New("the next page is asked for in the request's body, so the call needs one")
	}
	p.done = !found || p.err != nil
}

// noPage ends the list. Only 204 says that it is complete.
func (p *pager) noPage() {
	p.done, p.err = true, nil
	if p.status != http.StatusNoContent {
		p.err = fmt.Errorf("the response %d is not a page of the list", p.status)
	}
}

// items returns the page's list, how many items that has, and the last of them.
func (p *pager) items(r page) (list []byte, count int64, last []byte) {
	list = wire.At(r.body, p.Items)
	if wire.TypeOf(list) == wire.Array {
		for last = range wire.Elements(list) {
			count++
		}
	}
	return list, count, last
}

func (p *pager) turnByCursor(r page) (found bool, err error) {
	cursor := r.at(p.Next)
	if p.Next == "" {
		_, count, last := p.items(r)
		cursor = wire.At(last, p.LastItem)
		if count > 0 && text(cursor) == "" {
			return false, fmt.Errorf("the last item has no %s to ask for the next page with", p.LastItem)
		}
	}
	switch {
	case text(cursor) == "":
		return false, nil
	case p.history.repeats(text(cursor)):
		return false, errors.New("the cursor of the next page has been used before, so the list would never end")
	}
	p.setValue(cursor)
	return true, nil
}

// maxEqualPages stops a server that ignores the offset or the page. A few equal pages may be real.
const maxEqualPages = 8

// turnByNumber does not take a short page for the last, since a server may send less than it is asked for.
func (p *pager) turnByNumber(r page) (found bool, err error) {
	list, count, _ := p.items(r)
	p.count += count
	passed := p.count
	if p.Offset != "" {
		p.number += count
		passed = p.number - p.First
	} else {
		p.number++
	}
	// A total that is less than what has come is not the list's. Some servers send 0 or -1 where they have not counted.
	total, unknown := strconv.ParseInt(text(r.at(p.Total)), 10, 64)
	switch {
	case count == 0 || unknown == nil && passed == total && p.More == "":
		return false, nil
	case p.history.inARow(list) >= maxEqualPages && (unknown != nil || passed > total):
		return false, fmt.Errorf("%d pages in a row are the same, so the server seems to ignore which one is asked for", maxEqualPages)
	}
	p.setValue(strconv.AppendInt(nil, p.number, 10))
	return true, nil
}

// setValue keeps a scalar for the next request, with quotes or without them, as the request needs it.
func (p *pager) setValue(value []byte) {
	quoted := value[0] == '"'
	switch {
	case !quoted && p.Types&(wire.Number|wire.Integer) == 0 && p.Types&wire.String != 0:
		p.value = wire.AppendString(nil, text(value))
	case quoted && p.Types&wire.String == 0 && json.Valid([]byte(text(value))):
		p.value = []byte(text(value))
	default:
		p.value = slices.Clone(value)
	}
}
