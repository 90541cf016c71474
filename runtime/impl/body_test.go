package impl_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
)

const (
	jsonType, formType, partsType = "application/json", "application/x-www-form-urlencoded", "multipart/form-data; boundary=cut"
	point                         = "{schema: {type: object, required: [x], properties: {x: {type: integer}, name: {type: string}, file: {type: string, format: binary}}}}"
)

func post(contentType, body string, header ...string) *http.Request {
	return request("POST", "/x", body, append(header, "Content-Type", contentType)...)
}

// parts makes a multipart body from what follows name= in each part.
func parts(list ...string) string {
	const start = "--cut\r\nContent-Disposition: form-data; name="
	return start + strings.Join(list, "\r\n"+start) + "\r\n--cut--\r\n"
}

func TestNoContentTypeGetsABodyPastItsSchema(t *testing.T) {
	server := spy(catalogOf(t, withBody("'*/*': "+point+", application/xml: "+point)), new(seen))
	expect(t, serve(server, post(jsonType, `{"x":1}`)), 204, "")
	expect(t, serve(server, post("application/vnd.a+json", `{}`)), 400, "/x")
	expect(t, serve(server, post(jsonType, "\ufeff{\"x\":1}")), 400, "byte order mark")
	expect(t, serve(server, post(formType, "x=1")), 204, "")
	expect(t, serve(server, post(formType, "y=1")), 400, "/x")
	expect(t, serve(server, post(partsType, parts("y\r\n\r\n1"))), 400, "/x")
	for _, contentType := range []string{"application/xml", "text/plain", "*/*", "", "application/jsonl", "application/json; charset=utf-16"} {
		expect(t, serve(server, post(contentType, `{"x":1}`)), 415, "")
	}
	expect(t, serve(server, post(jsonType, `{"x":1}`, "Content-Type", "application/xml")), 415, "")
	expect(t, serve(server, post(jsonType, `{"x":1}`, "Content-Encoding", "gzip")), 415, "compressed")
	expect(t, serve(server, post(jsonType+";charset=ISO-8859-1", `{"x":1}`)), 204, "")
	expect(t, serve(server, post(jsonType+";charset=ISO-8859-1", `{"x":1,"name":"é"}`)), 415, "UTF-8")

	server = spy(catalogOf(t, withBody("'*/*': {}, application/json: "+point+", 'application/json; v=2': {schema: {type: integer}}")), new(seen))
	expect(t, serve(server, post("text/plain", "{}")), 204, "")
	expect(t, serve(server, post("Application/JSON ; v=3", "{}")), 400, "/x")
	expect(t, serve(server, post(`application/json;v="2"`, "{}")), 400, "integer")
	for _, repeated := range []*http.Request{post(jsonType, "{}", "Content-Type", jsonType), post(jsonType+", text/plain", "{}")} {
		expect(t, serve(server, repeated), 415, "")
	}
}

func TestFormUnionsAreTypedByTheBranchThatFits(t *testing.T) {
	var got seen
	server := spy(catalogOf(t, withBody(formType+`: {schema: {type: object, properties: {p: {oneOf: [
      {type: object, required: [kind], properties: {kind: {const: count}, id: {type: integer}}},
      {type: object, required: [kind], properties: {kind: {const: name}, id: {type: string}}}]}}}}`)), &got)
	for form, want := range map[string]string{
		"p[kind]=count&p[id]=7":             `{"p":{"kind":"count","id":7}}`,
		"p[kind]=name&p[id]=7":              `{"p":{"kind":"name","id":"7"}}`,
		`p={"kind":"name"}&other[a]=1&z=&z`: `{"p":{"kind":"name"},"other":{"a":"1"},"z":["",""]}`,
	} {
		if w := serve(server, post(formType, form)); got.body != want || w.Code != 204 {
			t.Errorf("%s is read as %s %s", form, got.body, w.Body)
		}
	}
}

func TestLimitsJustBelowAndPast(t *testing.T) {
	catalog := catalogOf(t, withBody(jsonType+": "+point+", "+formType+": "+point+", multipart/form-data: "+point+
		", image/png: {schema: {type: string, format: binary, maxLength: 5}}"))
	upload := func(n int) string { return parts("x\r\n\r\n1", "file; filename=a\r\n\r\n"+strings.Repeat("a", n)) }
	for name, c := range map[string]struct {
		limits      runtime.Limits
		contentType string
		body        func(n int) string
		at, status  int
	}{
		"body":     {runtime.Limits{}, jsonType, func(n int) string { return `{"x":1}` + strings.Repeat(" ", n-7) }, 8 << 20, 413},
		"form":     {runtime.Limits{Body: 9}, formType, func(n int) string { return "x=" + strings.Repeat("1", n-2) }, 9, 413},
		"fields":   {runtime.Limits{Fields: 9}, formType, func(n int) string { return "x=1" + strings.Repeat("&a=1", n-1) }, 9, 413},
		"brackets": {runtime.Limits{Fields: 9}, formType, func(n int) string { return "x=1&a" + strings.Repeat("[b]", n-2) }, 9, 413},
		"depth":    {runtime.Limits{}, formType, func(n int) string { return "x=1&a" + strings.Repeat("[b]", n-1) }, 256, 400},
		"parts": {runtime.Limits{}, partsType, func(n int) string {
			return parts(append(strings.Split(strings.Repeat("a\r\n\r\n,", n-1), ",")[:n-1], "x\r\n\r\n1")...)
		}, 1000, 413},
		"texts":  {runtime.Limits{Body: 20}, partsType, func(n int) string { return parts("x\r\n\r\n1", "a\r\n\r\n"+strings.Repeat("a", n-3)) }, 20, 413},
		"upload": {runtime.Limits{Body: 100, Upload: int64(len(upload(1 << 20)))}, partsType, upload, 1 << 20, 413},
		"length": {runtime.Limits{}, "image/png", func(n int) string { return strings.Repeat("\xff", n) }, 5, 400},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			t.Setenv("TMPDIR", folder)
			server := spy(catalog, new(seen), runtime.WithLimits(c.limits))
			for n, status := range map[int]int{c.at: 204, c.at + 1: c.status} {
				expect(t, serve(server, post(c.contentType, c.body(n))), status, "")
				expect(t, serve(server, chunked(post(c.contentType, c.body(n)))), status, "")
			}
			if left, _ := os.ReadDir(folder); len(left) > 0 {
				t.Errorf("temporary files are left: %v", left)
			}
		})
	}
}

func TestEachPartHasItsHeadersChecked(t *testing.T) {
	catalog := catalogOf(t, withBody(`multipart/form-data: {schema: {properties: {f: {type: array, items: {type: string, format: binary}}}},
      encoding: {f: {headers: {X-N: {required: true, schema: {type: integer}}}}}}`))
	server := spy(catalog, new(seen))
	const good = "f; filename=a\r\nx-n: 1\r\n\r\na"
	expect(t, serve(server, post(partsType, parts(good, good, "other\r\n\r\n"))), 204, "")
	expect(t, serve(server, post(partsType, parts(good, "f; filename=b\r\n\r\nb"))), 400, `"pointer":"/f","code":"required"`)
	expect(t, serve(server, post(partsType, parts("\"f[]\"\r\nX-N: one\r\n\r\nb", good))), 400, "header X-N must be an integer")

	r, err := impl.NewRequest(t.Context(), catalog, "http://localhost", catalog.Routes[0], impl.RequestValues{
		MediaType: "multipart/form-data", Body: []byte(`{"f":["a"]}`), PartHeaders: map[string][]byte{"f": []byte(`{"X-N":1}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, serve(server, r), 204, "")
}

func TestPartsAreFilesOrTextsAndNeverBoth(t *testing.T) {
	server := spy(catalogOf(t, withBody("multipart/form-data: {schema: {properties: {name: {type: string}, any: {type: string, format: binary}, inner: {properties: {small: {type: string, format: binary, maxLength: 3}}}}}}")), new(seen))
	const file = "any; filename=a\r\n\r\nlong text"
	for part, status := range map[string]int{
		"other\r\nContent-Type: application/octet-stream\r\n\r\nab": 204,
		"name\r\n\r\n\U0010FFFF0":                                   204,
		"inner\r\n\r\n{\"small\":\"\U0010FFFF0\"}":                  204,
		"inner\r\n\r\n{\"small\":\"\\uDBFF\\udfff0\"}":              204,
	} {
		expect(t, serve(server, post(partsType, parts(file, part))), status, "")
	}
}

func TestOnlyJSONsWhiteSpaceSurroundsALine(t *testing.T) {
	server := spy(catalogOf(t, withBody("application/jsonl: "+point)), new(seen))
	expect(t, serve(server, post("application/jsonl", " {\"x\":1}\t\r\n \n")), 204, "")
	expect(t, serve(server, post("application/jsonl", "{\"x\":1}\u00a0")), 400, "is not JSON")
}

func TestOrderOfRefusals(t *testing.T) {
	server := spy(catalogOf(t, "  /x: {post: {parameters: [{name: n, in: query, required: true, schema: {type: integer}}], requestBody: {content: {application/json: "+point+"}}, "+done+"}}"),
		new(seen), runtime.WithLimits(runtime.Limits{Body: 4, Violations: 2}))
	expect(t, serve(server, request("PUT", "/x", "12345")), 405, "")
	expect(t, serve(server, post("text/plain", "12345")), 413, "")
	expect(t, serve(server, post("text/plain", "1")), 415, "application/json")
	expect(t, serve(server, post(jsonType, "{}")), 400, `[{"in":"query","name":"n","code":"required","message":"is required"},{"in":"body","pointer":"/x","code":"required"`)
	expect(t, serve(server, chunked(request("POST", "/x?n=1", ""))), 204, "")
}

func TestBrokenMultipart(t *testing.T) {
	server := spy(catalogOf(t, withBody("multipart/form-data: "+point)), new(seen))
	whole := parts("x\r\n\r\n1", "file; filename=a\r\n\r\nabc")
	for n := range len(whole) - len("--\r\n") {
		if w := serve(server, post(partsType, whole[:n])); w.Code != 400 {
			t.Errorf("%q gives %d", whole[:n], w.Code)
		}
	}
	expect(t, serve(server, post(partsType, parts("x\r\n\r\n1", "x\r\n\r\n2"))), 400, "more than once")
	expect(t, serve(server, post(partsType, parts("x\r\n\r\n1", "file; filename=a\r\n\r\n", "file; filename=b\r\n\r\n"))), 400, "more than once")
	expect(t, serve(server, post(partsType, parts("x\r\nContent-Type: application/json\r\n\r\n1,\"y\":2"))), 400, "not JSON")
	expect(t, serve(server, post(partsType, parts("x\r\nContent-Transfer-Encoding: base64\r\n\r\n1234"))), 415, "")
	expect(t, serve(server, post(partsType, parts("x\r\n\r\n1", "name; filename=a\r\n\r\n\xff"))), 400, "UTF-8")
}

// net/url is the reference for the one field that is a plain string.
func FuzzForms(f *testing.F) {
	properties := "s: {type: string}"
	for i, s := range shapes() {
		properties += ", " + string(rune('a'+i)) + ": {anyOf: [" + s.schema + ", " + colour + "]}"
	}
	schema := ": {schema: {type: object, properties: {" + properties + "}}}"
	var got seen
	server := spy(catalogOf(f, withBody(formType+schema+", multipart/form-data"+schema)), &got)
	f.Add("s=a+%26&d[]=1&h[a][0]=x&i[][a]=1&f={}")
	f.Add(parts("s\r\n\r\na", "\"h[a][]\"; filename=b\r\n\r\n1"))
	f.Fuzz(func(t *testing.T, body string) {
		if w := serve(server, post(partsType, body)); w.Code == http.StatusInternalServerError {
			t.Fatal(w.Body)
		}
		w := serve(server, post(formType, body))
		if w.Code == http.StatusInternalServerError {
			t.Fatal(w.Body)
		}
		if values, err := url.ParseQuery(body); err == nil && w.Code == http.StatusNoContent {
			var fields map[string]any
			if err := json.Unmarshal([]byte(got.body), &fields); err != nil || values.Has("s") && fields["s"] != values.Get("s") {
				t.Fatalf("%q is read as %s, %v", body, got.body, err)
			}
		}
	})
}

// Buffers are pooled, so each caller must get back its own values, and a kept value must stay as it was.
func TestPooledBuffersAreNotShared(t *testing.T) {
	catalog := catalogOf(t, `  /x: {post: {parameters: [{name: p, in: query, schema: {type: string}}], requestBody: {content: {`+jsonType+": "+point+", "+formType+": "+point+`}},
      responses: {'200': {description: Done, content: {text/plain: {}}}}}}`)
	var kept sync.Map
	server := impl.NewServer(catalog, func(x *impl.Exchange) {
		var body json.RawMessage
		params := *x.Params(new(json.RawMessage)).(*json.RawMessage)
		x.Body(&body)
		if x.Valid() {
			kept.Store(string(params)+string(body), [2][]byte{params, body})
			x.Reply("200").Send("text/plain", new(string(params)+string(body)))
		}
	}, nil, nil)
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for i := range 200 {
				n := strconv.Itoa(caller*1000 + i)
				send := func(contentType, body string) *httptest.ResponseRecorder {
					return serve(server, request("POST", "/x?p="+n, body, "Content-Type", contentType))
				}
				expect(t, send(jsonType, `{"x":`+n+`}`), 200, `{"p":"`+n+`"}{"x":`+n+`}`)
				expect(t, send(formType, "name="+n), 400, `"pointer":"/x"`)
				expect(t, send(formType, "x=-1"+n), 200, `{"p":"`+n+`"}{"x":-1`+n+`}`)
				if w := send("", ""); w.Body.String() != `{"p":"`+n+`"}` {
					t.Errorf("a request with no body got %s", w.Body)
				}
			}
		})
	}
	callers.Wait()
	for text, values := range kept.Range {
		if now := values.([2][]byte); string(now[0])+string(now[1]) != text {
			t.Fatalf("%s has become %s", text, now)
		}
	}
}

// The usual spellings of a Content-Type take a shortcut, which must choose as the others do.
func TestACharsetChoosesNoOtherMediaType(t *testing.T) {
	catalog := catalogOf(t, withBody(`'application/json; v=2': {schema: {const: 2}}, application/json: {schema: {const: 1}}, '*/*': {schema: {const: 3}}`))
	server := spy(catalog, new(seen))
	for _, charset := range []string{"; charset=utf-8", ";charset=UTF-8", "; Charset=Utf-8"} {
		for body, mediaType := range map[string]string{"1": jsonType, "2": jsonType + "; v=2", "3": "text/json"} {
			expect(t, serve(server, request("POST", "/x", body, "Content-Type", mediaType+charset)), http.StatusNoContent, "")
		}
	}
}
