package impl_test

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
)

func newRequest(t *testing.T, c *runtime.Catalog, values impl.RequestValues) *http.Request {
	t.Helper()
	r, err := impl.NewRequest(t.Context(), c, "http://api.test", c.Routes[0], values)
	if err != nil {
		t.Fatalf("%s%s: %v", values.Params, values.Body, err)
	}
	return r
}

func TestAFileMeetsEveryKeywordWithItsOwnBytes(t *testing.T) {
	large := strings.Repeat("x", 300_000) // which is spooled to disk
	for _, c := range []struct {
		keywords       string
		valid, invalid []string
	}{
		{"items: {maxLength: 1}", []string{"a", "", "b", "c", "d", "e", "f", "g", "h", "i", "j"}, []string{"é"}},
		{"items: {minLength: 200000}", []string{large}, []string{"a"}},
		{"if: {minItems: 1}, then: {items: {type: string, maxLength: 10}}", []string{"a"}, []string{large}},
		{"items: {not: {maxLength: 100}}", []string{large}, []string{"a"}},
		{"items: {oneOf: [{maxLength: 2}, {pattern: '^a'}]}", []string{"b", "abc"}, []string{"ab"}},
		{`items: {pattern: '^\x89PNG'}`, []string{"\x89PNG\xff" + large}, []string{"GIF89a"}},
		{"items: {enum: [a, é]}", []string{"é", "a"}, []string{"b"}},
		{"contains: {const: a}", []string{"b", "a"}, []string{"b", large}},
		{"not: {const: [a]}", []string{"b"}, []string{"a"}},
		{"uniqueItems: true", []string{large + "a", large + "b"}, []string{large, "a", large}},
	} {
		catalog := catalogOf(t, withBody("multipart/form-data: {schema: {properties: {f: {allOf: [{type: array, items: {type: string, format: binary}}, {"+c.keywords+"}]}}}}"))
		for status, contents := range map[int][]string{204: c.valid, 400: c.invalid} {
			var list, got []string
			for _, content := range contents {
				list = append(list, "f; filename=a\r\n\r\n"+content)
			}
			readParts := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				got = nil
				reader, _ := r.MultipartReader()
				for part, err := reader.NextPart(); err == nil; part, err = reader.NextPart() {
					content, _ := io.ReadAll(part)
					got = append(got, string(content))
				}
				w.WriteHeader(http.StatusNoContent)
			})
			server := impl.NewServer(catalog, func(x *impl.Exchange) {
				if x.Valid() {
					x.Reply("204").Empty()
				}
			}, nil, nil)
			for name, h := range map[string]http.Handler{"server": server, "guard": guard.New(catalog, readParts)} {
				if w := serve(h, post(partsType, parts(list...))); w.Code != status {
					t.Errorf("%s, %s: got %d %.200s, want %d", c.keywords, name, w.Code, w.Body, status)
				}
			}

			// The client's files are streams of unknown length.
			call := newCall(t, catalog, catalog.Routes[0], "http://api.test", runtime.WithHTTPClient(&http.Client{Transport: handling(readParts)}))
			got = nil
			var files []runtime.File
			for _, content := range contents {
				files = append(files, runtime.File{Content: io.MultiReader(strings.NewReader(content))})
			}
			call.Body("multipart/form-data", wire.Field{Go: &map[string][]runtime.File{"f": files}, As: &impl.File})
			call.Do()
			if err := call.End(); errors.Is(err, runtime.ErrValidationFailed) != (status == 400) || status == 204 && !slices.Equal(got, contents) {
				t.Errorf("%s, client: got %v, and %d files arrived, want %d", c.keywords, err, len(got), status)
			}
		}
	}
}

func TestAHandlerNeverSeesAPlaceholder(t *testing.T) {
	var got seen
	server := spy(catalogOf(t, withBody("multipart/form-data: {schema: {properties: {name: {type: string}}, additionalProperties: true}}")), &got)
	expect(t, serve(server, post(partsType, parts("a; filename=a\r\n\r\n\"é", "name\r\n\r\n\U0010FFFF0"))), 204, "")
	if got.body != "{\"a\":\"\\\"é\",\"name\":\"\U0010FFFF0\"}" {
		t.Errorf("got %s", got.body)
	}
	expect(t, serve(server, post(partsType, parts("a; filename=a\r\n\r\n\xff"))), 400, "does not describe a file")
}

func TestWhatAPartMeans(t *testing.T) {
	const unfilled = "; filename=\"\"\r\nContent-Type: application/octet-stream\r\n\r\n"
	var got seen
	server := spy(catalogOf(t, withBody(`multipart/form-data: {schema: {properties: {text: {type: string}, icon: {type: string, contentEncoding: base64},
      file: {type: string, format: binary}, files: {type: array, items: {type: string, format: binary}}}}}`)), &got)
	for part, want := range map[string]string{
		"file" + unfilled: "{}", "files" + unfilled: "{}", "file" + unfilled + "a": `{"file":"a"}`, "file; filename=a\r\n\r\n": `{"file":""}`,
		"text" + unfilled: `{"text":""}`,
		"icon\r\nContent-Transfer-Encoding: BASE64\r\n\r\nYQ==":         `{"icon":"YQ=="}`,
		"text\r\nContent-Transfer-Encoding: base64\r\n\r\nYQ==":         "",
		"text\r\nContent-Type: text/plain; charset=utf-16; x\r\n\r\nab": "",
	} {
		got = seen{}
		if w := serve(server, post(partsType, parts(part))); got.body != want || want == "" && w.Code != 415 {
			t.Errorf("%q came as %s, %s", part, got.body, w.Body)
		}
	}
}

func TestAListThatIsEncodedAsJSONHasAFieldForEachItem(t *testing.T) {
	const objects, matrix = "{type: array, items: {type: object}}", "{type: array, items: {type: array, items: {type: integer}}}"
	for _, c := range []struct{ schema, value, fields string }{
		{objects, `[{"a":1},{"a":2}]`, `{"a":1} {"a":2}`},
		{objects, `[{"a":1}]`, `{"a":1}`},
		{objects, `[]`, `[]`},
		{"{type: array, items: {type: string}}", `["[]"]`, `"[]"`},
		{matrix, `[[1],[]]`, `[1] []`},
		{matrix, `[[1,2]]`, `[1,2]`},
		{matrix, `[[]]`, `[[]]`},
		{"{type: [array, 'null'], items: {type: [integer, 'null']}}", `[null]`, `[null]`},
		{"{type: [array, 'null'], items: {type: [integer, 'null']}}", `null`, `null`},
		{"{oneOf: [{type: integer}, {type: array, items: {type: integer}}]}", `[1]`, `[1]`},
		{"{type: string}", `"a"`, `"a"`},
	} {
		for _, mediaType := range []string{formType, "multipart/form-data"} {
			catalog := catalogOf(t, withBody(mediaType+": {schema: {properties: {c: "+c.schema+"}}, encoding: {c: {contentType: application/json}}}"))
			values := impl.RequestValues{MediaType: mediaType, Body: []byte(`{"c":` + c.value + "}")}
			var got seen
			w, r := serve(spy(catalog, &got), newRequest(t, catalog, values)), newRequest(t, catalog, values)
			_ = r.ParseMultipartForm(1 << 20) // which reads a plain form too
			if fields := strings.Join(r.PostForm["c"], " "); fields != c.fields || got.body != string(values.Body) {
				t.Errorf("%s: %s went as %s and came as %s%s", mediaType, c.value, fields, got.body, w.Body)
			}
		}
	}
}

func TestPartsInOrder(t *testing.T) {
	catalog := catalogOf(t, withBody(`multipart/mixed: {schema: {type: array, minItems: 2, prefixItems: [{type: object, required: [a]}, {type: integer}], items: {maxLength: 3}},
      prefixEncoding: [{}, {}], itemEncoding: {contentType: image/png, headers: {Content-ID: {required: true, schema: {type: string}}}}}`))
	var got seen
	server := spy(catalog, &got)
	const object, number, image = "Content-Type: application/json\r\n\r\n{\"a\":1}", "\r\n7", "Content-Id: x\r\nContent-Type: image/png\r\n\r\nabc"
	mixed := func(list ...string) *http.Request {
		return post("multipart/mixed; boundary=cut", "--cut\r\n"+strings.Join(list, "\r\n--cut\r\n")+"\r\n--cut--\r\n")
	}
	expect(t, serve(server, mixed(object)), 400, "minItems")
	expect(t, serve(server, mixed(number, object)), 400, `"pointer":"/0","code":"type"`)
	expect(t, serve(server, mixed(object, number, image+"d")), 400, `"pointer":"/2","code":"maxLength"`)
	expect(t, serve(server, mixed(object, number, strings.Replace(image, "png", "gif", 1))), 400, "must have the media type image/png")
	expect(t, serve(server, mixed(object, number, "\r\nabc")), 400, "header Content-ID is required")
	expect(t, serve(server, mixed(object, number, image, image)), 204, "")
	guarded := guard.New(catalog, server, guard.WithoutAmbiguity())
	expect(t, serve(guarded, mixed(object, number, image+"d")), 400, "maxLength")
	expect(t, serve(guarded, mixed(object, number, image, image)), 204, "")
	const want = `[{"a":1},7,"abc","abc"]`
	if got.body != want {
		t.Errorf("got %s", got.body)
	}
	r := newRequest(t, catalog, impl.RequestValues{MediaType: "multipart/mixed", Body: []byte(want), PartHeaders: map[string][]byte{"*": []byte(`{"Content-ID":"x"}`)}})
	_, boundary, _ := strings.Cut(r.Header.Get("Content-Type"), "multipart/mixed; boundary=")
	sent, _ := io.ReadAll(r.Body)
	if expected, _ := io.ReadAll(mixed(object, number, image, image).Body); strings.ReplaceAll(string(sent), boundary, "cut") != string(expected) {
		t.Errorf("sent %q", sent)
	}
}

func TestEqualPartsAreSentAsEqualBytes(t *testing.T) {
	catalog := catalogOf(t, withBody("multipart/form-data: "+point))
	typeOf := func(value string) string {
		return newRequest(t, catalog, impl.RequestValues{MediaType: "multipart/form-data", Body: []byte(value)}).Header.Get("Content-Type")
	}
	if first := typeOf(`{"file":"a"}`); first != typeOf(`{"file":"a"}`) || first == typeOf(`{"file":"b"}`) {
		t.Error("the boundary does not follow the content")
	}
}

func TestHowParametersAreWritten(t *testing.T) {
	const (
		text, list = "schema: {type: string}", "schema: {type: array, items: {type: string}}"
		form       = `in: querystring, content: {application/x-www-form-urlencoded: {encoding: {a: {explode: false}, b: {contentType: application/json}, c: {style: deepObject}},
      schema: {additionalProperties: false, properties: {a: {type: array, items: {type: integer}}, b: {type: string}, c: {type: object}}}}}`
	)
	for _, c := range []struct{ parameter, value, target, read string }{
		{"in: query, " + text, `"x%2By"`, "/x?c=x%252By", ""},
		{"in: query, allowReserved: true, " + text, `"x%2by 5%x/%,=&#+%2"`, "/x?c=x%2by%205%25x/%25,=%26%23%2B%252", `"x+y 5%x/%,=&#+%2"`},
		{"in: query, allowReserved: true, explode: false, " + list, `["a,b","c%2Cd"]`, "/x?c=a%2Cb,c%2Cd", `["a,b","c,d"]`},
		{"in: path, required: true, allowReserved: true, " + text, `"a:b/%41?"`, "/x/a:b%2F%41%3F", `"a:b/A?"`},
		{form, `{"a":[1,2],"b":"x","c":{"k":"v"}}`, "/x?a=1,2&b=%22x%22&c%5Bk%5D=v", ""},
	} {
		path := "/x"
		if strings.Contains(c.parameter, "path") {
			path = "'/x/{c}'"
		}
		catalog := catalogOf(t, withParameters(path, "{name: c, "+c.parameter+"}")+"components: {securitySchemes: {key: {type: apiKey, in: query, name: key}}}")
		r := newRequest(t, catalog, impl.RequestValues{Params: []byte(`{"c":` + c.value + "}")})
		target := r.URL.RequestURI()
		r.URL.RawQuery += "&key=secret"
		var got seen
		w := serve(spy(catalog, &got), r)
		if target != c.target || got.params != `{"c":`+cmp.Or(c.read, c.value)+"}" {
			t.Errorf("%s went as %s and came as %s%s", c.value, target, got.params, w.Body)
		}
	}
}

func TestAStatedLengthReservesLittle(t *testing.T) {
	catalog := catalogOf(t, "  /x: {post: {requestBody: {content: {application/json: {}, multipart/form-data: "+point+"}}, responses: {'200': {description: Done, content: {application/json: {}}}}}}")
	half := func(start string) io.ReadCloser {
		return io.NopCloser(io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrUnexpectedEOF)))
	}
	receive := func(h http.Handler, contentType, start string) func() {
		return func() {
			r := post(contentType, "")
			r.ContentLength, r.Body = 8_000_000, half(start)
			expect(t, serve(h, r), 400, "")
		}
	}
	call := func(status int) func() {
		return func() {
			call := newCall(t, catalog, catalog.Routes[0], "http://api.test", runtime.WithHTTPClient(&http.Client{Transport: transportFunc(func(*http.Request) (*http.Response, error) {
				return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {jsonType}}, ContentLength: 8_000_000, Body: half(`"`)}, nil
			})}))
			call.Do()
			if call.End() == nil {
				t.Error("half a response is a success")
			}
		}
	}
	server, guarded := spy(catalog, new(seen)), guard.New(catalog, http.NotFoundHandler())
	const upload = "--cut\r\nContent-Disposition: form-data; name=file; filename=a\r\n\r\nab"
	for name, run := range map[string]func(){
		"server": receive(server, jsonType, `"`), "guard": receive(guarded, jsonType, `"`),
		"upload": receive(server, partsType, upload), "guarded upload": receive(guarded, partsType, upload),
		"client": call(200), "client's failure": call(500),
	} {
		run()
		goruntime.GC()
		goruntime.GC() // which empties the pools
		var before, after goruntime.MemStats
		goruntime.ReadMemStats(&before)
		run()
		goruntime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 100<<10 {
			t.Errorf("%s: one byte of a long body took %d bytes", name, used)
		}
	}
}
