package app

import (
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/retry"
)

type orders = iter.Seq2[api.Order, error]

func collect(t *testing.T, all orders) (ids []int64, last error) {
	for order, err := range all {
		if last != nil {
			t.Errorf("the loop goes on after %v", last)
		}
		if err == nil {
			ids = append(ids, order.ID)
		}
		last = err
	}
	return ids, last
}

func (f *fixture) byCursor() orders   { return f.ByCursorAll(f.Context(), api.ByCursorParams{}) }
func (f *fixture) byLastItem() orders { return f.ByLastItemAll(f.Context(), api.ByLastItemParams{}) }
func (f *fixture) byHeader() orders   { return f.ByHeaderAll(f.Context(), api.ByHeaderParams{}) }
func (f *fixture) byOffset() orders   { return f.ByOffsetAll(f.Context(), api.ByOffsetParams{}) }
func (f *fixture) byPage() orders     { return f.ByPageAll(f.Context(), api.ByPageParams{}) }
func (f *fixture) byLink() orders     { return f.ByLinkAll(f.Context(), api.ByLinkParams{}) }
func (f *fixture) byBody() orders     { return f.SearchAll(f.Context(), nil) }

func TestEachSchemeYieldsEveryItem(t *testing.T) {
	for name, c := range map[string]struct {
		all      func(*fixture) orders
		requests int
	}{
		"cursor": {(*fixture).byCursor, 3}, "last item": {(*fixture).byLastItem, 3}, "header": {(*fixture).byHeader, 4}, "offset": {(*fixture).byOffset, 3},
		"page": {(*fixture).byPage, 4}, "link": {(*fixture).byLink, 3}, "body": {(*fixture).byBody, 3},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			all := c.all(f)
			f.wantRequests(0)
			for range all {
				break
			}
			f.wantRequests(1)
			wantText(t, must(collect(t, all)), "[1 2 3 4 5]")
			f.wantRequests(1 + c.requests)

			ids, err := collect(t, c.all(start(t, nil, unavailable)))
			wantText(t, ids, "[1 2]")
			wantError(t, err, "503")
		})
	}
}

func TestALoopStartsWhereTheCallerSays(t *testing.T) {
	f, ctx := start(t, nil, unavailable).with(retry.With(quick)), t.Context()
	wantText(t, must(collect(t, f.ByCursorAll(ctx, api.ByCursorParams{After: runtime.Some("2"), Filter: runtime.Some("x")}))), "[3 4 5]")
	if queries := f.queries(); len(queries) != 3 || queries[1] != queries[2] || !strings.Contains(queries[2], "filter=x") {
		t.Errorf("the queries are %q", queries)
	}
	wantText(t, must(collect(t, f.ByOffsetAll(ctx, api.ByOffsetParams{Skip: runtime.Some[int64](1)}))), "[2 3 4 5]")
	wantText(t, must(collect(t, f.ByPageAll(ctx, api.ByPageParams{Page: runtime.Some[int64](2)}))), "[3 4 5]")
	body := &api.SearchRequest{Page: &api.SearchRequestPage{After: runtime.Some[int64](1)}}
	wantText(t, must(collect(t, f.SearchAll(ctx, body))), "[2 3 4 5]")
	wantText(t, body.Page.After.Value, "1")
}

func TestOddPages(t *testing.T) {
	type script = []http.HandlerFunc
	ok := func(body string, header ...string) http.HandlerFunc { return answer(200, body, header...) }
	next := func(cursor string) http.HandlerFunc { return ok(`{"meta":{"next":"` + cursor + `"}}`) }
	link := func(header string) http.HandlerFunc { return ok(`[{"id":9}]`, "Link", header) }
	for name, c := range map[string]struct {
		all      func(*fixture) orders
		script   script
		ids, err string
	}{
		"an empty page with a cursor": {(*fixture).byCursor, script{ok(`{"result":null,"meta":{"next":"4"}}`)}, "[5]", ""},
		"an empty cursor":             {(*fixture).byCursor, script{next("")}, "[]", ""},
		"the same cursor":             {(*fixture).byCursor, script{next("a"), next("a")}, "[]", "byCursor: the cursor of the next page has been used"},
		"a cycle":                     {(*fixture).byCursor, script{next("a"), next("b"), next("c"), next("a")}, "[]", "has been used"},
		"a cursor that is too long":   {(*fixture).byCursor, script{next(strings.Repeat("a", 21))}, "[]", "the request breaks the contract"},
		"an invalid page":             {(*fixture).byCursor, script{nil, ok(`{"meta":{"next":`)}, "[1 2]", "the response breaks the contract"},
		"more, but no item":           {(*fixture).byLastItem, script{ok(`{"data":[],"has_more":true}`)}, "[]", "says that there is more"},
		"another success":             {(*fixture).byHeader, script{nil, answer(202, "{}")}, "[1 2]", "202 is not a page"},
		"another media type":          {(*fixture).byHeader, script{ok("id", "Content-Type", "text/csv")}, "[]", "200 is not a page"},
		"a short page":                {(*fixture).byOffset, script{ok(`{"orders":[{"id":1}],"total":5}`)}, "[1 2 3 4 5]", ""},
		"a total that is not counted": {(*fixture).byOffset, script{ok(`{"orders":[{"id":1}],"total":0}`)}, "[1 2 3 4 5]", ""},
		"an ignored page":             {(*fixture).byPage, slices.Repeat(script{ok(`[{"id":1}]`)}, 20), "[1 1 1 1 1 1 1 1]", "are the same"},
		"a link to itself":            {(*fixture).byLink, script{link(`</v1/by-link>; rel=next`)}, "[9]", "followed before"},
		"a link among others":         {(*fixture).byLink, script{link(`<a,b>; title="x, <y>; rel=next"; rel=prev,<?from=4> ; REL = "last Next"`)}, "[9 5]", ""},
		"a malformed link":            {(*fixture).byLink, script{link(`/v1/by-link?from=4; rel=next`)}, "[9]", "malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			ids, err := collect(t, c.all(start(t, c.script...)))
			wantText(t, ids, c.ids)
			wantError(t, err, c.err)
		})
	}
}

func TestLinksAndCredentials(t *testing.T) {
	other := start(t)
	link := func(target string) http.HandlerFunc {
		return answer(200, "[]", "Link", fmt.Sprintf("<%s>; rel=next", target))
	}

	f := start(t, link(other.url+"/v1/by-page?key=secret")).with(api.WithKey("secret"))
	_, err := collect(t, f.byLink())
	wantText(t, err, "byLink: the link to the next page leads to another origin, "+other.url)

	// As from a server behind a proxy, which also echoes the key.
	f = start(t, link(other.url+"/v1/by-link?key=secret&from=4")).with(api.WithKey("secret"))
	wantText(t, must(collect(t, f.byLink())), "[5]")
	wantText(t, f.queries(), "[key=secret from=4&key=secret]")
	other.wantRequests(0)

	f = start(t, link("/v1/by-page?page=3")).with(api.WithBearer("token"))
	wantText(t, must(collect(t, f.byLink())), "[5]")
	wantText(t, f.headers("Authorization"), "[Bearer token Bearer token]")
}
