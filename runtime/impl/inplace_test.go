package impl_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
)

var inPlaceSeeds = flag.Int("inplace", 150, "how many contracts TestInPlaceAgreesWithJSON tries")

// codec is the Go type of a scalar.
type codec struct {
	goType reflect.Type
	as     *wire.Scalar
}

func newCodec[T any](as *wire.Scalar) codec { return codec{reflect.TypeFor[T](), as} }

// scalarKind is a schema, a default for it, and texts that are valid or nearly so.
type scalarKind struct {
	codec
	schema, fallback string
	texts            []string
}

func kind(schema string, c codec, fallback string, texts ...string) scalarKind {
	return scalarKind{c, schema, fallback, texts}
}

const lowerUUID, upperUUID = "b5792422-6f69-46c2-b640-910fbcc2b680", "B5792422-6F69-46C2-B640-910FBCC2B680"

var (
	asBase64      = newCodec[[]byte](&wire.Base64)
	asBool        = newCodec[bool](nil)
	asDate        = newCodec[runtime.Date](nil)
	asDecimal     = newCodec[json.Number](nil)
	asFloat64     = newCodec[float64](nil)
	asInt32       = newCodec[int32](nil)
	asInt64       = newCodec[int64](nil)
	asQuotedInt64 = newCodec[int64](&wire.QuotedInt64)
	asString      = newCodec[string](nil)
	asTime        = newCodec[time.Time](nil)
	asUUID        = newCodec[runtime.UUID](nil)
	asUint8       = newCodec[uint8](nil)
)

var scalarKinds = []scalarKind{
	kind(`"type":"string"`, asString, `"a\"b"`, "a", "A", "a b", "a+b", "a,b", "é", "5%", `"a"`, "a longer text, with ünïcödé", "a|b", "a=b&c"),
	kind(`"type":"string","minLength":2,"maxLength":3`, asString, `"ab"`, "ab", "abc", "éé", "日本語", "é", "abcd"),
	kind(`"type":"string","pattern":"^[a-z]+$"`, asString, `"ab"`, "ab", "null", "true", "aB"),
	kind(`"type":"string","pattern":"^(?!x)(a+)+$"`, asString, `"a"`, "a", "aaaaaaaa", "aaaaaaab"),
	kind(`"type":"string","enum":["a","b c","a,b",""]`, asString, `"b c"`, "a", "b c", "a,b", "A"),
	kind(`"type":"string","enum":["a","b"]`, asString, `"b"`, "a", "b", "a,b"),
	kind(`"type":"string","format":"email"`, asString, `"a@b.c"`, "a@b.c", "a+b@example.com", "a"),
	kind(`"type":"string","format":"uuid"`, asUUID, `"`+lowerUUID+`"`, lowerUUID, upperUUID, lowerUUID[1:]),
	kind(`"type":"string","format":"uuid","pattern":"^[^b]"`, asUUID, `"`+upperUUID+`"`, upperUUID, "0"+lowerUUID[1:], lowerUUID),
	kind(`"type":"string","format":"date"`, asDate, `"2024-02-29"`, "2024-02-29", "1999-12-31", "2023-02-29"),
	kind(`"type":"string","format":"date-time"`, asTime, `"2024-02-29T10:00:00Z"`,
		"2024-02-29T10:00:00Z", "2024-02-29T10:00:00.0Z", "2024-02-29T11:00:00+01:00", "2016-12-31T23:59:60Z"),
	kind(`"type":"string","format":"byte"`, asBase64, `"QQ=="`, "QQ==", "QR==", "a+b/", "Q"),
	kind(`"type":"string","format":"int64"`, asQuotedInt64, `"-1"`, "1", "-7", "01", "9223372036854775808"),
	kind(`"type":"integer"`, asInt64, `-3`, "0", "10", "-7", "1e1", "10.0", "-0", "9223372036854775807", "9223372036854775808"),
	kind(`"type":"integer","format":"int32","minimum":1`, asInt32, `25`, "1", "25", "2147483647", "0", "2147483648"),
	kind(`"type":"integer","format":"uint8"`, asUint8, `0`, "0", "255", "256"),
	kind(`"type":"integer","multipleOf":5,"exclusiveMaximum":20`, asInt64, `5`, "5", "15", "20", "7"),
	kind(`"type":"integer","enum":[1,10]`, asInt64, `10`, "1", "10", "1e1", "2"),
	kind(`"type":"number","exclusiveMinimum":0`, asFloat64, `0.5`, "1", "1.0", "0.25", "1e-400", "0.1000000000000000001", "0.1", "1e400"),
	kind(`"type":"number","format":"decimal"`, asDecimal, `1.50`, "1.50", "1.5", "-2"),
	kind(`"type":"boolean"`, asBool, `true`, "true", "false", "True"),
	kind(`"type":"boolean","const":true`, asBool, `true`, "true", "false"),
}

// oddTexts are sent as they are, with no escaping.
var oddTexts = []string{
	"", "null", "%", "%zz", "%2", "%ff", "%00", "%2C", "1,", ",", "1,2", "1%2C2", "+1", " 1", "1 ", "01", "1x", "-", "[1]", `["a"]`, "{}", `"1"`, "true,false", "tru", "truex", "a, b", "a\tb",
}

// member is one parameter, or one property of a form.
type member struct {
	scalarKind
	name, in, delimiter     string
	list, nullable, anyJSON bool
	required, explode       bool
	definition              string
}

type inventor struct{ *rand.Rand }

func (r inventor) oneIn(n int) bool { return r.IntN(n) == 0 }

func pick[T any](r inventor, choices ...T) T { return choices[r.IntN(len(choices))] }

func (r inventor) member(name, in string) member {
	m := member{scalarKind: pick(r, scalarKinds...), name: name, in: in, delimiter: ",", list: r.oneIn(3), nullable: r.oneIn(5), anyJSON: r.oneIn(15)}
	m.required, m.explode = in == "path" || r.oneIn(4), in == "form" || r.oneIn(2)
	schema, fallback, extra := m.schema, m.fallback, ""
	if m.list {
		schema = `"type":"array","items":{` + schema + `}` + pick(r, "", "", `,"uniqueItems":true`, `,"minItems":2`, `,"maxItems":2`)
		fallback = pick(r, "[]", "["+fallback+"]")
		if in == "query" && r.oneIn(3) {
			extra, m.delimiter = `,"style":"pipeDelimited"`, "|"
		}
	}
	if m.anyJSON {
		schema = pick(r, `"type":"object","properties":{"k":{"type":"integer"}}`, `"type":["integer","string"]`, `"type":"string","not":{"const":"a"}`)
		m.list, extra = false, ""
	}
	if m.nullable {
		schema, fallback = `"anyOf":[{`+schema+`},{"type":"null"}]`, pick(r, fallback, "null")
	}
	if r.oneIn(4) {
		schema += `,"default":` + fallback
	}
	if in == "query" && r.oneIn(6) {
		extra += `,"allowEmptyValue":true`
	}
	m.definition = fmt.Sprintf(`{"name":%q,"in":%q,"required":%t,"explode":%t%s,"schema":{%s}}`, name, in, m.required, m.explode, extra, schema)
	if in == "form" {
		m.definition = fmt.Sprintf(`%q:{%s,"readOnly":%t}`, name, schema, r.oneIn(15))
	}
	return m
}

// texts returns what is sent for m, once for each time that its key is.
func (r inventor) texts(m member, care int) (texts []string) {
	count := 1
	if m.list || r.oneIn(4*care) {
		count += r.IntN(3)
	}
	for range count {
		text := m.texts[r.IntN(len(m.texts))/(1+r.IntN(min(care, 3)))]
		switch {
		case r.oneIn(2 * care):
			text = pick(r, oddTexts...)
		case m.in == "path" || m.in == "cookie":
			text = url.PathEscape(text)
		case m.in != "header":
			text = url.QueryEscape(text)
		}
		texts = append(texts, text)
	}
	if m.in == "path" || m.list && (!m.explode || m.in == "header") {
		return []string{strings.Join(texts, pick(r, m.delimiter, m.delimiter, url.QueryEscape(m.delimiter), m.delimiter+" "))}
	}
	return texts
}

func (r inventor) request(members []member) *http.Request {
	care, path, header, pairs := pick(r, 1, 5, 30), "/x", http.Header{"Content-Type": {formType}}, map[string][]string{}
	for _, m := range members {
		if m.in != "path" && r.oneIn(care+1) || !m.required && r.oneIn(2) {
			continue
		}
		for _, text := range r.texts(m, care) {
			key := url.QueryEscape(m.name)
			if r.oneIn(8 * care) {
				key = pick(r, key+"[]", key+"[0]", key+"[k]", "k", "other", "", fmt.Sprintf("%%%X", m.name[0])+m.name[1:])
			}
			switch m.in {
			case "path":
				path += "/" + text
			case "header":
				header.Add(m.name, text)
			default:
				pairs[m.in] = append(pairs[m.in], key+"="+text)
			}
		}
	}
	for _, list := range [][]string{pairs["query"], pairs["form"]} {
		if r.oneIn(4) {
			r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		}
	}
	if r.oneIn(20) {
		pairs["query"] = append(pairs["query"], "long="+strings.Repeat("x", 3000))
	}
	header.Set("Cookie", strings.Join(pairs["cookie"], "; "))
	sent := request("POST", "/", strings.Join(pairs["form"], "&"))
	sent.Header, sent.URL.RawQuery, sent.URL.Path = header, strings.Join(pairs["query"], pick(r, "&", "&", "&&")), path
	if plain, err := url.PathUnescape(path); err == nil && plain != path {
		sent.URL.Path, sent.URL.RawPath = plain, path
	}
	return sent
}

var lastStruct atomic.Int64

// structFor registers the type that would be generated for the members of a schema.
func structFor(members []member, s *wire.Schema) reflect.Type {
	flag := func(name string) reflect.StructField {
		return reflect.StructField{Name: name, Type: reflect.TypeFor[bool]()}
	}
	described, unique := wire.Type{Form: wire.Struct, Schema: s}, reflect.StructTag(fmt.Sprint(lastStruct.Add(1)))
	var fields []reflect.StructField
	for i, m := range members {
		t, name := m.goType, fmt.Sprint("F", i)
		if m.list {
			t = reflect.SliceOf(t)
		}
		switch value := (reflect.StructField{Name: "Value", Type: t}); {
		case m.anyJSON:
			t, m.as = reflect.TypeFor[json.RawMessage](), nil
		case m.nullable:
			t = reflect.StructOf([]reflect.StructField{value, flag("Set"), flag("Null")})
		case t.Kind() != reflect.Slice && !s.Properties[i].IsAlwaysSent():
			t = reflect.StructOf([]reflect.StructField{value, flag("Set")})
		}
		fields, described.Fields = append(fields, reflect.StructField{Name: name, Type: t, Tag: unique}), append(described.Fields, wire.Field{Name: name, As: m.as})
	}
	described.Go = reflect.Zero(reflect.PointerTo(reflect.StructOf(fields))).Interface()
	wire.Register([]wire.Type{described})
	return reflect.StructOf(fields)
}

// reading is one way to read a request: it returns the values, and whether no JSON was needed.
type reading func(x *impl.Exchange, params, form reflect.Type) (values []any, inPlace bool)

func readInPlace(x *impl.Exchange, params, form reflect.Type) ([]any, bool) {
	p, f := reflect.New(params), reflect.New(form)
	inPlace := !x.MakesJSON(func() {
		x.Params(p.Interface())
		x.Body(f.Interface())
	})
	return []any{p.Elem().Interface(), f.Elem().Interface()}, inPlace
}

func readAsJSON(x *impl.Exchange, params, form reflect.Type) ([]any, bool) {
	defer x.ReadAllAsJSON()()
	return readInPlace(x, params, form)
}

func checkInPlace(x *impl.Exchange, _, _ reflect.Type) ([]any, bool) {
	x.Params(nil)
	x.Body(nil)
	return nil, false
}

func checkAsJSON(x *impl.Exchange, _, _ reflect.Type) ([]any, bool) {
	defer x.ReadAllAsJSON()()
	return checkInPlace(x, nil, nil)
}

func (r inventor) contract() (paths string, params, form []member) {
	path, names := "/x", []string{"a", "ab", "b", "a[k]", "c d", "k", "longer-name"}
	var parameters, properties, required []string
	for _, i := range r.Perm(len(names))[:1+r.IntN(4)] {
		in := pick(r, "query", "query", "query", "path", "header", "cookie")
		if strings.ContainsAny(names[i], "[ ") {
			in = "query"
		}
		m := r.member(names[i], in)
		if in == "path" {
			path += "/{" + m.name + "}"
		}
		params, parameters = append(params, m), append(parameters, m.definition)
	}
	for _, i := range r.Perm(len(names))[:1+r.IntN(3)] {
		m := r.member(names[i], "form")
		if m.required {
			required = append(required, `"`+m.name+`"`)
		}
		form, properties = append(form, m), append(properties, m.definition)
	}
	body := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]%s}`, strings.Join(properties, ","), strings.Join(required, ","),
		pick(r, "", "", "", `,"additionalProperties":false`, `,"additionalProperties":false`, `,"maxProperties":2`))
	return fmt.Sprintf("  %q: {post: {parameters: [%s], requestBody: {required: true, content: {%s: {schema: %s}}}, %s}}\n",
		path, strings.Join(parameters, ","), formType, body, done), params, form
}

// comparison is a server that reads each request in every way.
type comparison struct {
	server   http.Handler
	contract string
	// read is the way of the next request, and the others are its results.
	read    reading
	values  []any
	inPlace bool
}

func newComparison(t testing.TB, paths string, params, form []member, limits runtime.Limits) *comparison {
	c := &comparison{contract: fmt.Sprintf("%s%+v", paths, limits)}
	catalog := catalogOf(t, paths)
	route := catalog.Routes[0]
	paramsType, formType := structFor(params, route.Params.Schema), structFor(form, route.Body.Content[0].Schema)
	c.server = impl.NewServer(catalog, func(x *impl.Exchange) {
		c.values, c.inPlace = c.read(x, paramsType, formType)
		if x.Valid() {
			x.Reply("204").Empty()
		}
	}, nil, []runtime.ServerOption{runtime.WithLimits(limits)})
	return c
}

func (c *comparison) outcome(read reading, r *http.Request) string {
	c.read, c.inPlace = read, false
	switch w := serve(c.server, r); {
	case w.Code == http.StatusNoContent:
		return fmt.Sprintf("valid %#v", c.values)
	case strings.Contains(w.Body.String(), "maxItems"):
		// Whether the items past maxItems are converted, and so can be out of range, depends on pooled memory.
		return "too many items"
	default:
		return fmt.Sprint(w.Code, w.Body)
	}
}

// compare fails unless all ways agree on the request that newRequest returns each time.
func (c *comparison) compare(t *testing.T, newRequest func() *http.Request) (valid, inPlace bool) {
	for _, pair := range [][2]reading{{checkAsJSON, checkInPlace}, {readAsJSON, readInPlace}} {
		want, got := c.outcome(pair[0], newRequest()), c.outcome(pair[1], newRequest())
		if got != want {
			r := newRequest()
			body, _ := io.ReadAll(r.Body)
			t.Fatalf("%s\n%s %q\n%s\nin place: %s\n as JSON: %s", c.contract, r.URL, r.Header, body, got, want)
		}
		valid = strings.HasPrefix(got, "valid")
	}
	return valid, c.inPlace
}

// Reading in place must change no value, verdict or message.
func TestInPlaceAgreesWithJSON(t *testing.T) {
	const requests = 60
	valid, inPlace := 0, 0
	for seed := range uint64(*inPlaceSeeds) {
		r := inventor{rand.New(rand.NewPCG(seed, 0))}
		paths, params, form := r.contract()
		limits := pick(r, runtime.Limits{}, runtime.Limits{}, runtime.Limits{}, runtime.Limits{Memory: 1 << 20}, runtime.Limits{Memory: 60},
			runtime.Limits{Depth: 1}, runtime.Limits{NumberLength: 2}, runtime.Limits{Violations: 1}, runtime.Limits{PatternSteps: 300})
		c := newComparison(t, paths, params, form, limits)
		for i := range uint64(requests) {
			isValid, isInPlace := c.compare(t, func() *http.Request {
				return inventor{rand.New(rand.NewPCG(seed, i+1))}.request(slices.Concat(params, form))
			})
			if isValid {
				valid++
			}
			if isInPlace {
				inPlace++
			}
		}
	}
	t.Logf("of %d requests, %d are valid and %d were read in place", requests**inPlaceSeeds, valid, inPlace)
	if inPlace < valid/5 || valid < requests**inPlaceSeeds/10 {
		t.Error("too few requests are read in place")
	}
}

func FuzzInPlace(f *testing.F) {
	var comparisons []*comparison
	for seed := range uint64(32) {
		paths, params, form := inventor{rand.New(rand.NewPCG(seed, 0))}.contract()
		comparisons = append(comparisons, newComparison(f, paths, params, form, runtime.Limits{}))
		r := inventor{rand.New(rand.NewPCG(seed, 1))}.request(slices.Concat(params, form))
		body, _ := io.ReadAll(r.Body)
		f.Add(uint8(seed), r.URL.Path, r.URL.RawQuery, r.Header.Get("Cookie"), r.Header.Get("A"), string(body))
	}
	f.Fuzz(func(t *testing.T, contract uint8, path, query, cookie, header, body string) {
		comparisons[int(contract)%len(comparisons)].compare(t, func() *http.Request {
			r := request("POST", "/", body, "Content-Type", formType, "Cookie", cookie, "A", header)
			r.URL.Path, r.URL.RawQuery = path, query
			return r
		})
	})
}

type unreadable struct{}

func (*unreadable) UnmarshalJSON([]byte) error { panic("it cannot be read") }

// An exchange is reused after a panic, which the UnmarshalJSON of an x-go-type may raise.
func TestAPanicWhileDecodingLeavesNothingBehind(t *testing.T) {
	catalog := catalogOf(t, withParameters("/x", "{name: a, in: query, schema: {type: string}}, {name: b, in: query, schema: {type: string}}"))
	type params struct {
		A *unreadable
		B runtime.Optional[string]
	}
	wire.Register([]wire.Type{{Go: (*params)(nil), Form: wire.Struct, Schema: catalog.Routes[0].Params.Schema, Fields: []wire.Field{{Name: "A", As: &wire.Foreign, Depth: 1}}}})
	var got params
	server := impl.NewServer(catalog, func(x *impl.Exchange) {
		got = params{}
		x.Params(&got)
		if x.Valid() {
			x.Reply("204").Empty()
		}
	}, nil, []runtime.ServerOption{quiet})
	for range 10 {
		expect(t, serve(server, request("GET", "/x?a=1&b=secret", "")), http.StatusInternalServerError, "")
		expect(t, serve(server, request("GET", "/x", "")), http.StatusNoContent, "")
		if got.B.Set {
			t.Fatalf("an absent parameter is %q", got.B.Value)
		}
	}
}
