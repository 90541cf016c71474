package impl_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/impl"
)

const (
	integers = "{type: array, items: {type: integer}}"
	texts    = "{type: array, items: {type: string}}"
	colour   = "{type: object, properties: {R: {type: integer}, name: {type: string}}}"
)

// The written forms are those of the table of styles in the OpenAPI specification.
func TestStylesAreWrittenAndReadAsSpecified(t *testing.T) {
	const list, object = `["blue","a,b"]`, `{"R":1,"name":"x y"}`
	for _, c := range []struct{ parameter, schema, value, target string }{
		{"in: path", texts, list, "/x/blue,a%2Cb"},
		{"in: path", colour, object, "/x/R,1,name,x%20y"},
		{"in: path, explode: true", colour, object, "/x/R=1,name=x%20y"},
		{"in: path, style: label", texts, list, "/x/.blue,a%2Cb"},
		{"in: path, style: label, explode: true", colour, object, "/x/.R=1.name=x%20y"},
		{"in: path, style: matrix", texts, list, "/x/;c=blue,a%2Cb"},
		{"in: path, style: matrix, explode: true", texts, list, "/x/;c=blue;c=a%2Cb"},
		{"in: path, style: matrix, explode: true", colour, object, "/x/;R=1;name=x%20y"},
		{"in: query", texts, list, "/x?c=blue&c=a%2Cb"},
		{"in: query", colour, object, "/x?R=1&name=x%20y"},
		{"in: query, explode: false", colour, object, "/x?c=R,1,name,x%20y"},
		{"in: query, style: spaceDelimited", integers, "[1,2]", "/x?c=1%202"},
		{"in: query, style: pipeDelimited", texts, list, "/x?c=blue%7Ca%2Cb"},
		{"in: query, style: deepObject", colour, object, "/x?c%5BR%5D=1&c%5Bname%5D=x%20y"},
		{"in: query, allowReserved: true", "{type: string}", `"a/b?c&d+e"`, "/x?c=a/b?c%26d%2Be"},
	} {
		path := "/x"
		if strings.Contains(c.parameter, "path") {
			path = "'/x/{c}'"
		}
		catalog := catalogOf(t, withParameters(path, "{name: c, required: true, "+c.parameter+", schema: "+c.schema+"}"))
		values := `{"c":` + c.value + `}`
		r, err := impl.NewRequest(t.Context(), catalog, "http://api.test", catalog.Routes[0], impl.RequestValues{Params: []byte(values)})
		if err != nil || r.URL.RequestURI() != c.target {
			t.Errorf("%s: %s is written as %v, %v; want %s", c.parameter, c.value, r, err, c.target)
		}
		var got seen
		serve(spy(catalog, &got), request("GET", c.target, ""))
		if got.params != values {
			t.Errorf("%s: %s is read as %s", c.parameter, c.target, got.params)
		}
	}
}

func TestQueriesAsClientsReallySendThem(t *testing.T) {
	for _, c := range []struct{ parameters, query, want string }{
		{"{name: c, in: query, explode: false, schema: " + integers + "}", "c=1%2C2", `{"c":[1,2]}`},
		{"{name: c, in: query, explode: false, schema: " + integers + "}", "c=", `{"c":[]}`},
		{"{name: c, in: query, explode: false, schema: " + integers + "}", "c=1&c=2", "more than once"},
		{"{name: c, in: query, schema: " + texts + "}", "c[]=a&c%5B%5D=b+c", `{"c":["a","b c"]}`},
		{"{name: c, in: query, schema: " + texts + "}", "c=[1]", `{"c":["[1]"]}`},
		{"{name: c, in: query, schema: " + texts + "}", "c[1]=b&c[0]=a", `{"c":["a","b"]}`},
		{"{name: c, in: query, schema: " + texts + "}", "c[99999999]=b", "without a gap"},
		{"{name: 'c[]', in: query, schema: " + integers + "}", "c[]=1", `{"c[]":[1]}`},
		{"{name: c, in: query, schema: {type: integer}}", "c=1&c=1", "more than once"},
		{"{name: c, in: query, schema: {type: integer}}", "c=1,%22d%22:2", "must be an integer"},
		{"{name: c, in: query, schema: {type: integer}}", "c=", "must be an integer"},
		{"{name: c, in: query, allowEmptyValue: true, schema: {type: integer, default: 3}}", "c=", `{"c":3}`},
		{"{name: c, in: query, schema: {type: [integer, 'null']}}", "c=null", `{"c":null}`},
		{"{name: c, in: query, schema: {type: [string, 'null']}}", "c=null", `{"c":"null"}`},
		{"{name: c, in: query, schema: {type: string}}", "c=a;b&%zz=1", `{"c":"a;b"}`},
		{"{name: c, in: query, schema: {type: string}}", "c=%zz", "percent-escape"},
		{"{name: c, in: query, required: true, schema: {type: string}}", "c=%ff", `"errors":[{"in":"query","name":"c","code":"syntax","message":"is not valid UTF-8"}]`},
		{"{name: c, in: query, schema: {enum: [1, two]}}", "c=1", `{"c":1}`},
		{"{name: c, in: query, schema: {oneOf: [{type: integer, maximum: 5}, {type: string}]}}", "c=7", `{"c":"7"}`},
		{"{name: c, in: query, schema: {oneOf: [{type: string}, " + texts + "]}}", "c=a", `{"c":"a"}`},
		{"{name: c, in: query, style: deepObject, schema: {anyOf: [" + colour + ", {type: integer}]}}", "c=4", `{"c":4}`},
		{"{name: c, in: query, style: deepObject, schema: " + colour + "}", "c[R]=x", `"name":"c","pointer":"/R"`},
		{"{name: c, in: query, style: deepObject, schema: " + colour + "}", "c=1&c[R]=1", "both as a value"},
		{"{name: c, in: query, schema: {type: object, additionalProperties: {type: integer}}}, {name: d, in: query, schema: {type: string}}", "a=1&d=2", `{"c":{"a":1},"d":"2"}`},
		{"{name: c, in: query, content: {application/json: {schema: {}}}}", "c=1,%22d%22:2", "is not JSON"},
		{"{name: c, in: querystring, content: {application/x-www-form-urlencoded: {schema: " + colour + "}}}", "R=1&name=2", `{"c":{"R":1,"name":"2"}}`},
	} {
		var got seen
		w := serve(spy(catalogOf(t, withParameters("/x", c.parameters)), &got), request("GET", "/x?"+c.query, ""))
		if w.Code == http.StatusNoContent && got.params != c.want || w.Code != http.StatusNoContent && (w.Code != 400 || !strings.Contains(w.Body.String(), c.want)) {
			t.Errorf("%s: %s gives %d %s%s, want %s", c.parameters, c.query, w.Code, got.params, w.Body, c.want)
		}
	}
}

func TestCookieListsHaveCommasOrRepeat(t *testing.T) {
	var got seen
	server := spy(catalogOf(t, withParameters("/x", "{name: c, in: cookie, schema: "+integers+"}")), &got)
	for _, cookies := range []string{"c=1,2", `c=1; other=x;c="2"`} {
		serve(server, request("GET", "/x", "", "Cookie", cookies))
		if got.params != `{"c":[1,2]}` {
			t.Errorf("%s is read as %s", cookies, got.params)
		}
	}
}

// shape is a schema, and a source of its values.
type shape struct {
	schema string
	value  func(*rand.Rand) any
}

func randomText(r *rand.Rand) string {
	pieces := []string{"a", "é", "😀", "1", "true", "null", " ", ",", ".", "..", ";", "=", "&", "+", "%", "%2F", "/", "?", "#", "|", "[", "]", "{}", `"`, `\`, "\n"}
	var text string
	for range r.IntN(4) {
		text += pieces[r.IntN(len(pieces))]
	}
	return text
}

func listOf(item shape) shape {
	return shape{"{type: array, minItems: 1, items: " + item.schema + "}", func(r *rand.Rand) any {
		list := make([]any, 1+r.IntN(3))
		for i := range list {
			list[i] = item.value(r)
		}
		return list
	}}
}

func objectOf(a, b shape) shape {
	return shape{"{type: object, properties: {a: " + a.schema + ", 'b c': " + b.schema + "}}", func(r *rand.Rand) any {
		return map[string]any{"a": a.value(r), "b c": b.value(r)}
	}}
}

func shapes() []shape {
	text := shape{"{type: string}", func(r *rand.Rand) any { return randomText(r) }}
	number := shape{"{type: number}", func(r *rand.Rand) any { return []float64{0, -1, 1.5, 1e21, -2.5e-7}[r.IntN(5)] }}
	flag := shape{"{type: boolean}", func(r *rand.Rand) any { return r.IntN(2) == 0 }}
	dictionary := shape{"{type: object, additionalProperties: {type: string}}", func(r *rand.Rand) any {
		return map[string]any{"k" + randomText(r): randomText(r)}
	}}
	return []shape{text, number, flag, listOf(text), listOf(number), objectOf(text, number), dictionary, objectOf(listOf(text), objectOf(flag, text)), listOf(objectOf(text, flag))}
}

// overTheWire passes a request through net/http's writer and parser.
func overTheWire(t *testing.T, r *http.Request) *http.Request {
	t.Helper()
	var text bytes.Buffer
	if err := r.Write(&text); err != nil {
		t.Fatal(err)
	}
	parsed, err := http.ReadRequest(bufio.NewReader(&text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// A value arrives as it was sent, or the client refuses it. Only a style that
// has no escape for some text may refuse: an empty path segment, a header, or a
// delimiter that is itself written escaped.
func TestAnyValidValueRoundTrips(t *testing.T) {
	places := map[string]bool{
		"in: path": false, "in: path, explode: true": false, "in: path, style: label": false, "in: path, style: label, explode: true": false,
		"in: path, style: matrix": false, "in: path, style: matrix, explode: true": false, "in: query": false, "in: query, explode: false": false,
		"in: query, allowReserved: true": false, "in: query, style: deepObject": false, "in: cookie": false, "in: cookie, explode: false": false, "json": false,
		"in: query, style: pipeDelimited": true, "in: query, style: spaceDelimited": true, "in: header": true, "in: header, explode: true": true,
		"in: cookie, style: cookie": true, "application/x-www-form-urlencoded": false, "multipart/form-data": false,
	}
	for place, lossy := range places {
		for i, s := range shapes() {
			random, arrived := rand.New(rand.NewPCG(1, uint64(i))), 0
			catalog := catalogOf(t, operationFor(place, s.schema))
			var got seen
			server := spy(catalog, &got)
			for range 150 {
				sent, _ := json.Marshal(map[string]any{"c": s.value(random)})
				if strings.Contains(place, "allowReserved") { // under which an escape stands for its character
					sent = bytes.ReplaceAll(sent, []byte("%2F"), []byte("%2G"))
				}
				values := impl.RequestValues{Params: sent}
				if strings.Contains(place, "/") {
					values = impl.RequestValues{MediaType: place, Body: sent}
				}
				r, err := impl.NewRequest(t.Context(), catalog, "http://api.test", catalog.Routes[0], values)
				if err != nil {
					if !lossy && !strings.Contains(err.Error(), "empty") {
						t.Errorf("%s: %s: %v", place, sent, err)
					}
					continue
				}
				w := serve(server, overTheWire(t, r))
				arrived++
				if !sameJSON(got.params+got.body, sent) {
					t.Errorf("%s: %s went as %s %v and came as %s%s", place, sent, r.URL, r.Header, got, w.Body)
					break
				}
			}
			if arrived == 0 && !lossy {
				t.Errorf("%s: no value of %s was sent", place, s.schema)
			}
		}
	}
}

func operationFor(place, schema string) string {
	switch {
	case strings.Contains(place, "/"):
		return withBody(place + ": {schema: {type: object, properties: {c: " + schema + "}}}")
	case place == "json":
		return withParameters("/x", "{name: c, in: query, content: {application/json: {schema: "+schema+"}}}")
	case strings.Contains(place, "path"):
		return withParameters("'/x/{c}/y'", "{name: c, required: true, "+place+", schema: "+schema+"}")
	}
	return withParameters("/x", "{name: c, required: true, "+place+", schema: "+schema+"}")
}

func sameJSON(a string, b []byte) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

// net/url is the reference for the one parameter that is a plain string.
func FuzzParameters(f *testing.F) {
	parameters := "{name: s, in: query, schema: {type: string}}, {name: p, in: path, required: true, style: matrix, explode: true, schema: " + colour + "}"
	for i, s := range shapes() {
		parameters += fmt.Sprintf(", {name: d%d, in: query, style: deepObject, schema: %s}, {name: f%[1]d, in: query, explode: false, schema: %[2]s}", i, s.schema)
		parameters += fmt.Sprintf(", {name: c%d, in: cookie, schema: %s}", i, s.schema)
	}
	var got seen
	server := spy(catalogOf(f, withParameters("'/x/{p}'", parameters+", {name: h, in: header, explode: true, schema: "+colour+"}")), &got)
	f.Add(";R=1", "s=a+b%26&d7[a][]=1&d8[][a]=x&f5=a,b", "c3=1; c3=\"2\"", "R=1, name=x")
	f.Fuzz(func(t *testing.T, segment, query, cookies, header string) {
		r := request("GET", "/", "", "Cookie", cookies, "H", header)
		r.URL.Path, r.URL.RawQuery = "/x/"+segment, query
		w := serve(server, r)
		if w.Code == http.StatusInternalServerError {
			t.Fatal(w.Body)
		}
		if values, err := url.ParseQuery(query); err == nil && w.Code == http.StatusNoContent {
			var params map[string]any
			if err := json.Unmarshal([]byte(got.params), &params); err != nil || values.Has("s") && params["s"] != values.Get("s") {
				t.Fatalf("%q is read as %s, %v", query, got.params, err)
			}
		}
	})
}
