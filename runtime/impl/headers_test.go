package impl_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
)

func TestChallenges(t *testing.T) {
	catalog := catalogOf(t, `  /scoped: {get: {security: [{key: []}, {bearer: [read, write]}], `+done+`}}
  /both: {get: {security: [{bearer: [], key: []}], `+done+`}}
  /open: {get: {`+done+`}}
  /nobody: {get: {security: [{undefined: []}], `+done+`}}
  /typed: {get: {security: [{bearer: []}], responses: {'204': {description: Done}, '401': {description: Expired}}}}
components: {securitySchemes: {bearer: {type: http, scheme: bearer}, key: {type: apiKey, in: header, name: X-Key}}}`)
	server := impl.NewServer(catalog, func(x *impl.Exchange) {
		if x.Route().Path == "/typed" {
			x.Reply("401").Empty()
		} else {
			x.Failed(runtime.ErrUnauthenticated)
		}
	}, func(_ context.Context, _ string, c runtime.Credential) (any, []string, error) {
		if c.Token != "good" {
			return nil, nil, runtime.ErrUnauthenticated
		}
		return nil, []string{"read"}, nil
	}, nil)
	const bearer, key, invalid = `Bearer realm="api"`, ` | ApiKey realm="api", in="header", name="X-Key"`, `, error="invalid_token"`
	for _, c := range []struct{ path, token, key, want string }{
		{"/scoped", "", "", "401 " + bearer + key},
		{"/scoped", "", "bad", "401 " + bearer + key},
		{"/scoped", "bad", "bad", "401 " + bearer + invalid + key},
		{"/scoped", "good", "", "403 " + bearer + `, error="insufficient_scope", scope="read write"`},
		{"/both", "good", "bad", "401 " + bearer + key},
		{"/open", "", "", `401 Credentials realm="api"`},
		{"/nobody", "good", "", `401 Credentials realm="api"`},
		{"/typed", "good", "", "401 " + bearer + invalid},
	} {
		w := serve(server, request("GET", c.path, "", "Authorization", "Bearer "+c.token, "X-Key", c.key))
		if got := fmt.Sprint(w.Code, " ", strings.Join(w.Header().Values("WWW-Authenticate"), " | ")); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAResponseKeepsTheHeadersOfMiddleware(t *testing.T) {
	catalog := catalogOf(t, `  /x: {get: {responses: {'200': {description: Done, content: {text/plain: {}, image/png: {}, application/jsonl: {}}, headers: {
      Left: {required: true, schema: {type: integer}}, Set: {required: true, schema: {type: integer}}, Optional: {schema: {type: integer}},
      Own: {required: true, schema: {type: integer}}, Content-Length: {required: true, schema: {type: integer}},
      Vary: {schema: {type: string}}, Set-Cookie: {schema: {type: string}}}}}}}`)
	type headers struct {
		Left, Set          int64
		Optional           *int64
		Own, ContentLength int64
		Vary, SetCookie    *string
	}
	wire.Register([]wire.Type{{Go: (*headers)(nil), Form: wire.Struct, Schema: catalog.Routes[0].Responses[0].Headers.Schema}})
	reply := func(x *impl.Exchange) *impl.Reply {
		return x.Reply("200").Headers(&headers{Set: 1, Optional: new(int64), Vary: new("origin, Cookie"), SetCookie: new("b=2")})
	}
	const want = "[9] [1] [0] [0] [no-store] [Origin Cookie Accept] [a=1 b=2]"
	for name, answer := range map[string]func(*impl.Exchange){
		"text": func(x *impl.Exchange) { reply(x).Send("text/plain", raw(`"text"`)) },
		"file": func(x *impl.Exchange) {
			reply(x).SendFile("image/png", runtime.File{Content: io.MultiReader(strings.NewReader("text"))})
		},
		"stream": func(x *impl.Exchange) { impl.SendItems[int](reply(x), "application/jsonl", nil, nil) },
		"error": func(x *impl.Exchange) {
			x.Failed(runtime.ErrRateLimited.WithHeader("Set", "1").WithHeader("Optional", "0").WithHeader("Own", "0").
				WithHeader("Vary", "Cookie, Accept").WithHeader("Set-Cookie", "b=2"))
		},
	} {
		h := serve(impl.NewServer(catalog, answer, nil, []runtime.ServerOption{runtime.WithMiddleware(func(_ *runtime.Route, next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				maps.Copy(w.Header(), http.Header{"Left": {"9"}, "Set": {"9"}, "Optional": {"9"}, "Cache-Control": {"no-store"}, "Vary": {"Origin"}, "Set-Cookie": {"a=1"}})
				next.ServeHTTP(w, r)
			})
		})}), request("GET", "/x", "")).Header()
		if got := fmt.Sprint(h["Left"], h["Set"], h["Optional"], h["Own"], h["Cache-Control"], h["Vary"], h["Set-Cookie"]); got != want || h["Content-Length"] != nil {
			t.Errorf("%s: got %s, and the length %v", name, got, h["Content-Length"])
		}
	}
}

func TestEachCookieHasItsOwnLine(t *testing.T) {
	const noDigit = "{type: string, not: {pattern: 'sid=[0-9]'}}"
	lines := []string{"lang=en; Expires=Wed, 09 Jun 2100 10:18:14 GMT", "sid=abc"}
	for header, value := range map[string]string{
		"explode: true, schema: {type: object, required: [sid], properties: {sid: {type: string, pattern: '^[a-z]'}}}": `{"lang":"en; Expires=Wed, 09 Jun 2100 10:18:14 GMT","sid":"abc"}`,
		"schema: {type: array, items: " + noDigit + "}":                                                                `["` + strings.Join(lines, `","`) + `"]`,
		"content: {text/plain: {schema: " + noDigit + "}}":                                                             `"` + strings.Join(lines, `\n`) + `\n"`,
		"schema: " + noDigit: "",
	} {
		catalog := catalogOf(t, "  /x: {get: {responses: {'204': {description: Done, headers: {Set-Cookie: {"+header+"}}}}}}")
		w := httptest.NewRecorder()
		err := impl.WriteResponse(catalog, w, request("GET", "/x", ""), catalog.Routes[0],
			impl.ResponseValues{Status: 204, Headers: []byte(`{"Set-Cookie":` + cmp.Or(value, `"a=1\nadmin=1"`) + "}")})
		if got := w.Header()["Set-Cookie"]; (err != nil) != (value == "") || err == nil && !slices.Equal(got, lines) {
			t.Errorf("%s: wrote %q, %v", header, got, err)
		}
		for _, c := range [][]string{lines, {lines[0], "sid=1"}, {"sid=1", lines[1]}, {lines[1], "sid=1"}} {
			found := impl.CheckResponse(catalog, catalog.Routes[0], &http.Response{StatusCode: http.StatusNoContent, Header: http.Header{"Set-Cookie": c}, Body: http.NoBody})
			if (found != nil) != slices.Contains(c, "sid=1") {
				t.Errorf("%s: %q gave %v", header, c, found)
			}
		}
	}
}

func TestHeaderListsFollowRFC9110(t *testing.T) {
	catalog := catalogOf(t, withParameters("/x", "{name: If-Match, in: header, schema: {type: array, items: {type: string}}}"))
	var got seen
	for text, want := range map[string]string{
		`a, ,b,`: `["a","b"]`, `"a,b", W/"c\",d"`: `["\"a,b\"","W/\"c\\\",d\""]`, `5", 6"`: `["5\"","6\""]`, `"a, b`: `["\"a","b"]`, `,`: `[]`,
	} {
		serve(spy(catalog, &got), request("GET", "/x", "", "If-Match", text))
		if got.params != `{"If-Match":`+want+"}" {
			t.Errorf("%s came as %s", text, got.params)
		}
	}
	for list, want := range map[string]string{`["\"a,b\"","c"]`: `"a,b",c`, `["\"a","b\""]`: "", `["a",""]`: "", `["a,b"]`: ""} {
		r, err := impl.NewRequest(t.Context(), catalog, "http://api.test", catalog.Routes[0], impl.RequestValues{Params: []byte(`{"If-Match":` + list + "}")})
		if (err != nil) != (want == "") || err == nil && r.Header.Get("If-Match") != want {
			t.Errorf("%s went as %v, %v", list, r, err)
		}
	}
}

func TestAProblemHasATypeAndMayHaveAnInstance(t *testing.T) {
	w := httptest.NewRecorder()
	runtime.WriteError(w, request("GET", "/", ""), runtime.ErrUnauthenticated.WithInstance("/failures/7"))
	expect(t, w, 401, `{"type":"urn:problem-type:UNAUTHENTICATED","status":401,`)
	expect(t, w, 401, `"instance":"/failures/7"`)
	if w.Header().Get("WWW-Authenticate") == "" {
		t.Error("the 401 has no challenge")
	}
}
