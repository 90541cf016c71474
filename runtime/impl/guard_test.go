package impl_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/impl"
)

var echo = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })

func TestGuardPassesOnTheBytesThatItRead(t *testing.T) {
	catalog := catalogOf(t, withBody(jsonType+": "+point+", "+formType+": "+point+", multipart/form-data: "+point+
		", image/png: {}, image/gif: {schema: {type: string, format: binary, maxLength: 5}}")+"  /y: {post: {"+done+"}}")
	var log bytes.Buffer
	limits := runtime.WithLimits(runtime.Limits{Body: 1000, Upload: 2 << 20})
	strict := guard.New(catalog, echo, limits)
	lenient := guard.New(catalog, echo, limits, guard.WithReportOnly(), runtime.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	file := func(n int) string { return "file; filename=a\r\n\r\n" + strings.Repeat("f", n) }
	for _, c := range []struct {
		contentType, body string
		valid             bool
	}{
		{jsonType, ` { "x" : 1.0, "other": 1 }`, true}, {formType, "x=1&name=a+b", true}, {"image/png", "\xff", true}, {"image/gif", "12345", true},
		{partsType, "preamble\r\n" + parts("x\r\n\r\n1", file(1<<20)) + "epilogue", true},
		{jsonType, "{", false}, {jsonType, strings.Repeat(" ", 5000), false}, {formType, "x=%zz", false}, {"text/plain", "text", false},
		{"image/gif", "123456", false}, {partsType, parts(file(1 << 20)), false}, {partsType, parts(file(3 << 20)), false}, {partsType, "nonsense", false},
	} {
		for _, prepare := range []func(*http.Request) *http.Request{chunked, func(r *http.Request) *http.Request { return r }} {
			if w := serve(strict, prepare(post(c.contentType, c.body))); (w.Body.String() == c.body) != c.valid || (w.Code == 200) != c.valid {
				t.Errorf("%s %.40q: got %d %.100s", c.contentType, c.body, w.Code, w.Body)
			}
			log.Reset()
			if w := serve(lenient, prepare(post(c.contentType, c.body))); w.Body.String() != c.body || (log.Len() == 0) != c.valid {
				t.Errorf("report only, %s %.40q: got %d bytes of %d, and the log %q", c.contentType, c.body, w.Body.Len(), len(c.body), &log)
			}
		}
	}
	if w := serve(strict, request("POST", "/y", "undeclared")); w.Body.Len() > 0 {
		t.Errorf("a body that nothing checked was passed on: %s", w.Body)
	}
	expect(t, serve(lenient, request("POST", "/nowhere", "kept")), 200, "kept")
}

func TestOnlyAGuardRefusesDotSegments(t *testing.T) {
	catalog := catalogOf(t, withParameters("'/x/{c}/y'", "{name: c, in: path, required: true, schema: {type: string}}"))
	expect(t, serve(spy(catalog, new(seen)), request("GET", "/x/../y", "")), 204, "")
	expect(t, serve(guard.New(catalog, echo), request("GET", "/x/../y", "")), 404, "")
}

const answers = `  /x:
    get:
      x-charter-errors: [LISTED]
      responses:
        '200':
          description: Done
          headers: {X-Count: {schema: {type: integer}}}
          content:
            application/json: {schema: {type: object, required: [x], properties: {x: {type: integer}, pin: {writeOnly: true}}}}
            text/event-stream: ` + point + `
            application/jsonl: ` + point + `
            image/png: {}
x-charter-errors:
  LISTED: {status: 409, title: Listed, owners: [a]}
  UNLISTED: {status: 409, title: Unlisted, owners: [a]}
`

func TestResponsesAreValidated(t *testing.T) {
	const problem = "application/problem+json"
	catalog := catalogOf(t, answers)
	for _, c := range []struct {
		status                   int
		contentType, count, body string
		wrong, passed            string
	}{
		{200, jsonType, "1", `{"x": 1}`, "", ""},
		{200, "image/png", "1", "\xff", "", ""},
		{200, "text/event-stream", "1", ": hello\r\n\r\ndata: {\"x\":\r\ndata: 1}\r\n\r\ndata: [DONE]\n\n", "", ""},
		{404, problem, "1", `{"code":"RESOURCE_NOT_FOUND"}`, "", ""},
		{409, problem, "1", `{"code":"LISTED"}`, "", ""},
		{409, problem, "1", `{"code":"UNLISTED"}`, "does not list", ""},
		{409, problem, "1", `{"code":"INVENTED"}`, "409 is not declared", ""},
		{400, problem, "1", `{"code":"LISTED"}`, "whose status is 409", ""},
		{201, jsonType, "1", `{"x":1}`, "201 is not declared", ""},
		{200, jsonType, "x", `{"x":1}`, "header X-Count", ""},
		{200, jsonType, "1", `{"x":1,"pin":"secret"}`, "body /pin", ""},
		{200, jsonType, "1", "", "not JSON", ""},
		{200, "text/html", "1", "<p>", "header Content-Type", ""},
		{200, "application/jsonl", "1", "{\"x\":1}\n{}\n{\"x\":3}\n", "body /1/x", "{\"x\":1}\n"},
		{200, "text/event-stream", "1", "data: {\"x\":1}\n\ndata: {}\n\n", "body /1/x", "data: {\"x\":1}\n\n"},
	} {
		upstream := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.Header().Set("X-Count", c.count)
			w.WriteHeader(c.status)
			for i := range len(c.body) {
				_, _ = w.Write([]byte{c.body[i]})
			}
		})
		response := serve(upstream, request("GET", "/x", "")).Result()
		if found := impl.CheckResponse(catalog, catalog.Routes[0], response); (found == nil) != (c.wrong == "") || !strings.Contains(fmt.Sprint(found), c.wrong) {
			t.Errorf("%s: got %v, want %q", c.body, found, c.wrong)
		}
		_ = response.Body.Close()
		options := []guard.Option{quiet, guard.AsGateway(), runtime.WithResponseValidation()}
		switch w := serve(guard.New(catalog, upstream, options...), request("GET", "/x", "")); {
		case c.wrong == "":
			expect(t, w, c.status, c.body)
		case c.passed == "":
			expect(t, w, 502, "UPSTREAM_INVALID")
		case w.Body.String() != c.passed+"{": // a recorder has no connection to break
			t.Errorf("%q passed of %q", w.Body, c.body)
		}
		expect(t, serve(guard.New(catalog, upstream, append(options, guard.WithReportOnly())...), request("GET", "/x", "")), c.status, c.body)
	}
}

const secured = `  /x: {get: {responses: {'200': {description: Done, headers: {X-Count: {schema: {type: integer}}}}}}}
  /open: {get: {security: [{}, {key: []}], ` + done + `}}
security: [{key: []}, {cookie: []}]
components: {securitySchemes: {key: {type: apiKey, in: query, name: key}, cookie: {type: apiKey, in: cookie, name: id}}}
`

func TestUnauthenticatedComesFirst(t *testing.T) {
	guarded := guard.New(catalogOf(t, secured), echo)
	for line, status := range map[string]int{
		"GET /x": 401, "GET /x?key=": 401, "GET /x?key=a&key=b": 401, "PUT /x": 401, "GET /nowhere": 401, "OPTIONS /x": 401,
		"GET /x?key=a": 200, "HEAD /x?key=a": 200, "PUT /x?key=a": 405, "GET /nowhere?key=a": 404, "GET /open": 200, "PUT /open": 405,
	} {
		method, target, _ := strings.Cut(line, " ")
		if w := serve(guarded, request(method, target, "")); w.Code != status {
			t.Errorf("%s: got %d, want %d", line, w.Code, status)
		}
	}
	expect(t, serve(guarded, request("GET", "/x", "", "Cookie", "a=b; id=c")), 200, "")
}

func TestCORS(t *testing.T) {
	catalog := catalogOf(t, secured)
	guarded := guard.New(catalog, echo, runtime.WithCORS(runtime.CORS{Origins: []string{"https://app.test"}, Credentials: true}))
	preflight := func(origin string) *http.Request {
		return request("OPTIONS", "/x", "", "Origin", origin, "Access-Control-Request-Method", "GET", "Access-Control-Request-Headers", "x-a")
	}
	allowed := func(h http.Handler, r *http.Request) string {
		w := serve(h, r)
		text := fmt.Sprint(w.Code)
		for _, name := range []string{"Origin", "Credentials", "Methods", "Headers"} {
			text += "|" + w.Header().Get("Access-Control-Allow-"+name)
		}
		return text
	}
	everyone := guard.New(catalog, echo, runtime.WithCORS(runtime.CORS{Origins: []string{"*"}, Credentials: true}))
	for _, c := range [][2]string{
		{allowed(guarded, preflight("https://app.test")), "204|https://app.test|true|GET, HEAD|x-a"},
		{allowed(guarded, preflight("https://other.test")), "204||||"},
		{allowed(guarded, request("GET", "/x", "", "Origin", "https://app.test")), "401|https://app.test|true||"},
		{allowed(everyone, preflight("https://other.test")), "204|*||GET, HEAD|x-a"},
		{allowed(guard.New(catalog, echo), preflight("https://app.test")), "405||||"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestEveryFailureGoesThroughTheHookAndTheObserver(t *testing.T) {
	var outcomes []string
	guarded := guard.New(catalogOf(t, secured), http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("secret") }), quiet,
		runtime.WithProblemWriter(func(w http.ResponseWriter, _ *http.Request, p *runtime.Problem) {
			http.Error(w, "own "+p.Code, p.Status)
		}),
		runtime.WithObserver(func(r *http.Request, o runtime.Outcome) {
			outcomes = append(outcomes, fmt.Sprintf("%s:%d:%s", r.Pattern, o.Status, o.Code))
		}))
	expect(t, serve(guarded, request("GET", "/nowhere", "")), 401, "own UNAUTHENTICATED")
	expect(t, serve(guarded, request("GET", "/open", "")), 500, "own INTERNAL_ERROR")
	if got := fmt.Sprint(outcomes); got != "[:401:UNAUTHENTICATED GET /open:500:INTERNAL_ERROR]" {
		t.Error(got)
	}
}

func TestACallerWhoHangsUpIsNoServerError(t *testing.T) {
	for _, c := range []struct {
		err    error
		hangUp bool
		want   string
	}{
		{context.Canceled, true, "499 "},
		{io.ErrClosedPipe, true, "499 "},
		{runtime.ErrResourceNotFound, true, "404 RESOURCE_NOT_FOUND"},
		{context.Canceled, false, "500 INTERNAL_ERROR"},
	} {
		var got string
		ctx, cancel := context.WithCancel(t.Context())
		server := impl.NewServer(catalogOf(t, withParameters("/x", "")), func(x *impl.Exchange) {
			if c.hangUp {
				cancel()
			}
			x.Failed(c.err)
		}, nil, []runtime.ServerOption{quiet, runtime.WithObserver(func(_ *http.Request, o runtime.Outcome) { got = fmt.Sprint(o.Status, " ", o.Code) })})
		serve(server, request("GET", "/x", "").WithContext(ctx))
		if got != c.want {
			t.Errorf("%v: got %q, want %q", c.err, got, c.want)
		}
		cancel()
	}
}

func TestNoHeaderLetsAWriteOnlyPropertyOut(t *testing.T) {
	catalog := catalogOf(t, `  /x: {get: {responses: {'204': {description: Done, headers: {
    X-User: {content: {application/json: {schema: {properties: {name: {}, pin: {writeOnly: true}}}}}}}}}}}`)
	server := impl.NewServer(catalog, func(x *impl.Exchange) {
		x.Reply("204").Headers(raw(`{"X-User":{"name":"ann","pin":1}}`)).Empty()
	}, nil, nil)
	if got := serve(server, request("GET", "/x", "")).Header().Get("X-User"); got != `{"name":"ann"}` {
		t.Error(got)
	}
}
