package impl_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	goruntime "runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
)

func raw(value string) *json.RawMessage {
	return new(json.RawMessage(value))
}

// handling is a transport that calls a handler.
func handling(h http.HandlerFunc) http.RoundTripper {
	return transportFunc(func(r *http.Request) (*http.Response, error) {
		response := serve(h, r).Result()
		response.Request = r
		return response, nil
	})
}

// opaque hides that a Doer is an http.Client.
type opaque struct{ runtime.Doer }

// Guarantee 2: a call that succeeds has reached the service as it was sent.
func TestARedirectedCallArrivesAsItWasSentOrFails(t *testing.T) {
	const keyed = "components: {securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}}\nsecurity: [{key: []}]\n"
	clients := map[string]func(http.RoundTripper) runtime.Doer{
		"plain":   func(rt http.RoundTripper) runtime.Doer { return &http.Client{Transport: rt} },
		"timeout": func(rt http.RoundTripper) runtime.Doer { return &http.Client{Transport: rt, Timeout: time.Minute} },
		"own rule": func(rt http.RoundTripper) runtime.Doer {
			return &http.Client{Transport: rt, CheckRedirect: func(*http.Request, []*http.Request) error { return nil }}
		},
		"opaque": func(rt http.RoundTripper) runtime.Doer { return opaque{&http.Client{Transport: rt}} },
	}
	bodies := map[string]func(*impl.Call){
		"":         func(*impl.Call) {},
		`"text"`:   func(c *impl.Call) { c.Body(jsonType, raw(`"text"`)) },
		"x=1":      func(c *impl.Call) { c.Body(formType, raw(`{"x":1}`)) },
		`name="x"`: func(c *impl.Call) { c.Body("multipart/form-data", raw(`{"x":1}`)) },
		"bytes":    func(c *impl.Call) { c.File("image/png", runtime.File{Content: strings.NewReader("bytes")}) },
	}
	for _, method := range []string{"get", "head", "post", "put", "patch", "delete", "options", "query"} {
		for _, success := range []string{"'200'", "default"} {
			catalog := catalogOf(t, "  /x: {"+method+": {requestBody: {content: {application/json: {}, image/png: {}, multipart/form-data: "+point+", "+formType+": "+point+
				"}}, responses: {"+success+": {description: Done}}}}\n"+keyed)
			for _, statuses := range [][]int{{300}, {301}, {302}, {303}, {305}, {307}, {308}, {307, 302}, {301, 308}} {
				for name, client := range clients {
					for body, write := range bodies {
						arrived, key := "", ""
						call := newCall(t, catalog, catalog.Routes[0], "http://hop0", runtime.WithCredential("key", runtime.Credential{Token: "secret"}),
							runtime.WithHTTPClient(client(handling(func(w http.ResponseWriter, r *http.Request) {
								if hop, _ := strconv.Atoi(r.URL.Host[len("hop"):]); hop < len(statuses) {
									http.Redirect(w, r, fmt.Sprintf("http://hop%d/x", hop+1), statuses[hop])
									return
								}
								text, _ := io.ReadAll(runtime.File{Content: r.Body})
								arrived, key = r.Method+" "+string(text), r.Header.Get("X-Key")
							}))))
						write(call)
						call.Do()
						err := call.End()
						whole := strings.HasPrefix(arrived, strings.ToUpper(method)+" ") && strings.Contains(arrived, body)
						last := statuses[len(statuses)-1]
						mustFollow := body == "" && (method == "get" || method == "head") && last != 300 && last != 305 ||
							len(statuses) == 1 && last >= 307 && body != "bytes" && body != `name="x"`
						if err == nil && !whole || err != nil && mustFollow || name != "opaque" && (key != "" || arrived != "" && !whole) {
							t.Errorf("%s %q, %s client, %v: got %v, and the service saw %q with the key %q", method, body, name, statuses, err, arrived, key)
						}
					}
				}
			}
		}
	}
}

func TestARedirectThatIsNotFollowedIsAResponseError(t *testing.T) {
	catalog := catalogOf(t, "  /x: {delete: {"+done+"}, post: {responses: {'303': {description: Elsewhere}}}}")
	transport := runtime.WithHTTPClient(&http.Client{Transport: handling(http.RedirectHandler("/y", http.StatusSeeOther).ServeHTTP)})
	for _, route := range catalog.Routes {
		call := newCall(t, catalog, route, "http://api.test", transport)
		key := call.Do()
		refused, _ := errors.AsType[*runtime.ResponseError](call.End())
		if route.Method == http.MethodPost && (key != "303" || refused != nil) ||
			route.Method == http.MethodDelete && (refused == nil || refused.Header.Get("Location") != "/y" || !strings.Contains(refused.Error(), "303 See Other: the redirect was not followed")) {
			t.Errorf("%s: got %q and %v", route.Method, key, refused)
		}
	}
}

func TestAnOperationsOwnServer(t *testing.T) {
	catalog := catalogOf(t, `  /blobs: {servers: [{url: 'https://store.test/store/'}], get: {`+done+`}}
  /ping: {get: {`+done+`}}
  /next: {get: {servers: [{url: /v2}], `+done+`}}
servers: [{url: 'https://api.test/v1'}]`)
	const own = "https://store.test/store/blobs https://api.test/v1/ping https://api.test/v2/next"
	for base, want := range map[string]string{
		catalog.Server:         own,
		"https://api.test":     own,
		"http://local.test":    "http://local.test/store/blobs http://local.test/v1/ping http://local.test/v2/next",
		"http://local.test/v1": "http://local.test/store/blobs http://local.test/v1/ping http://local.test/v2/next",
	} {
		var got []string
		for _, route := range catalog.Routes {
			call := newCall(t, catalog, route, base, runtime.WithHTTPClient(&http.Client{Transport: handling(func(w http.ResponseWriter, r *http.Request) {
				got = append(got, r.URL.String())
				w.WriteHeader(http.StatusNoContent)
			})}))
			call.Do()
			if err := call.End(); err != nil {
				t.Error(err)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s", base, got)
		}
	}
}

// items returns what a client makes of a stream: each item, and then any error.
func items(t *testing.T, content, body string) string {
	mediaType, _, _ := strings.Cut(content, ":")
	catalog := catalogOf(t, "  /x: {get: {responses: {'200': {description: Items, content: {"+content+"}}}}}")
	call := newCall(t, catalog, catalog.Routes[0], "http://api.test", runtime.WithHTTPClient(&http.Client{Transport: answering(mediaType, strings.NewReader(body))}))
	call.Do()
	events := impl.ReceiveEvents[json.RawMessage](call, nil)
	if err := call.End(); err != nil {
		t.Fatal(err)
	}
	var got []string
	for e, err := range events {
		switch data := strings.Join(strings.Fields(string(e.Data)), ""); {
		case err != nil:
			got = append(got, "error")
		case e.ID != "" && e.Data[0] != '{' || e.Retry != 0:
			got = append(got, fmt.Sprintf("%s#%s/%v", data, e.ID, e.Retry))
		default:
			got = append(got, data)
		}
	}
	return strings.Join(got, " ")
}

func TestWhatAClientReadsFromAStream(t *testing.T) {
	const (
		records, events = "application/json-seq: {}", "text/event-stream: {}"
		envelopes       = "text/event-stream: {itemSchema: {required: [data], properties: {event: {}, id: {type: string}, data: {type: string}}}}"
		optionalData    = "text/event-stream: {itemSchema: {properties: {event: {}, data: {type: string}}}}"
	)
	for _, c := range []struct{ content, body, want string }{
		{records, "\x1e{\n \"a\": [\n\"}\\\"\"\n]\n}\n\x1e\x1e 2\r\n\n", `{"a":["}\""]} 2`},
		{records, "\x1e{}\x1e\"a\"\x1e[]", `{} "a" []`},
		{records, "\x1e1\n\x1e12\x1e3\n", "1 error"},
		{records, "\x1e1\n\x1etrue", "1 error"},
		{records, "\x1e{\n\x1e1\n", "error"},
		{records, "\x1e1\n2\n", "1 error"},
		{"application/jsonl: {}", "1\r\n\n {}", "1 {}"},
		{"application/jsonl: {}", "1\n{", "1 error"},
		{events, "id: 1\ndata: a\n\ndata: b\n\nid: 9\n\ndata: c\n\nid\ndata: d\n\nid: \x00\ndata: e\n\n", `"a"#1/0s "b"#1/0s "c"#9/0s "d" "e"`},
		{events, "retry: 2000\n\nevent: lost\n\ndata\n\n", `""#/2s`},
		{events, "data: a\n\nevent: b\n", `"a" error`},
		{envelopes, "event: ping\n\nid: 7\n\ndata: a\n\n", `{"id":"7","data":"a"}`},
		{optionalData, "id: 7\n\nevent: ping\n\n", `{"event":"ping"}`},
	} {
		if got := items(t, c.content, c.body); got != c.want {
			t.Errorf("%q: got %s, want %s", c.body, got, c.want)
		}
	}
}

func TestAStreamThatIsNeverReadIsClosed(t *testing.T) {
	catalog := catalogOf(t, "  /x: {get: {responses: {'200': {description: Items, content: {application/jsonl: {}}}}}}")
	left := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/jsonl")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(left)
	}))
	t.Cleanup(server.Close)
	call := newCall(t, catalog, catalog.Routes[0], server.URL)
	call.Do()
	impl.ReceiveItems[int64](call, nil)
	_ = call.End()
	for range 1000 {
		goruntime.GC()
		select {
		case <-left:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
	t.Error("the connection is still open")
}

func TestAClientDecodesAForm(t *testing.T) {
	catalog := catalogOf(t, "  /x: {get: {responses: {'200': {description: Done, content: {"+formType+": "+point+"}}}}}")
	for body, want := range map[string]string{"x=1": `{"x":1}`, "x=%zz": "malformed percent-escape"} {
		call := newCall(t, catalog, catalog.Routes[0], "http://example.test", runtime.WithHTTPClient(&http.Client{
			Transport: handling(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", formType)
				_, _ = io.WriteString(w, body)
			}),
		}))
		got := ""
		if call.Do() == "200" {
			var body json.RawMessage
			call.Decode(&body)
			got = string(body)
		}
		if err := call.End(); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

// Calls are pooled, and a client reads responses with tolerance.
func TestARequestIsCheckedStrictlyAfterAResponse(t *testing.T) {
	catalog, address := catalogOf(t, withBody(jsonType+": {schema: {enum: [a]}}")), "http://example.test"
	transport := handling(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	client, err := impl.NewClient(catalog, &address, []runtime.ClientOption{runtime.WithHTTPClient(&http.Client{Transport: transport})})
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range []string{`"a"`, `"b"`, `"a"`, `"b"`} {
		call := client.Begin(t.Context(), catalog.Routes[0], nil)
		call.Body(jsonType, raw(value))
		call.Do()
		if err := call.End(); (err == nil) != (value == `"a"`) {
			t.Errorf("sending %s: %v", value, err)
		}
	}
}
