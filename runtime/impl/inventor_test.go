package impl_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// The code in this file invents contracts, their Go types and requests, for TestInPlaceAgreesWithJSON.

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
	// members are those of an object, and spreads is set if their keys have no brackets.
	members []member
	spreads bool
	// definition is for the contract, as encoding is for an object in a form.
	definition, encoding string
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
	if m.list && in == "query" && extra == "" && r.oneIn(4) {
		extra, m.explode = `,"style":"deepObject"`, true
	}
	if (in == "query" || in == "form") && r.oneIn(4) {
		schema, fallback = r.object(&m), "{}"
		extra = pick(r, `,"style":"deepObject"`, `,"style":"deepObject"`, `,"style":"form"`, "")
		m.spreads = extra == `,"style":"form"` || extra == "" && in == "query"
		if in == "form" && extra != "" {
			m.encoding = fmt.Sprintf(`%q:{"explode":true%s}`, name, extra)
		}
	}
	if m.anyJSON {
		schema = pick(r, `"type":"object","properties":{"k":{"type":"integer"}}`, `"type":["integer","string"]`, `"type":"string","not":{"const":"a"}`,
			`"anyOf":[{"type":"object","additionalProperties":{"type":"string"}},{"type":"integer"}]`)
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
		m.definition = fmt.Sprintf(`%q:{%s,%q:%t}`, name, schema, pick(r, "readOnly", "writeOnly"), r.oneIn(8))
	}
	return m
}

// object makes m an object, and returns its schema.
func (r inventor) object(m *member) string {
	m.list, m.nullable, m.anyJSON, m.explode = false, false, false, true
	var properties, required []string
	names := []string{"k", "m", "n", "o p", "b", "q[]"}
	for _, i := range r.Perm(len(names) - r.IntN(2)*2)[:1+r.IntN(3)] {
		inner := member{scalarKind: pick(r, scalarKinds...), name: names[i], in: m.in, required: r.oneIn(4), explode: true}
		if inner.required {
			required = append(required, `"`+inner.name+`"`)
		}
		m.members, properties = append(m.members, inner), append(properties, fmt.Sprintf(`%q:{%s,"readOnly":%t}`, inner.name, inner.schema, r.oneIn(20)))
	}
	return fmt.Sprintf(`"type":"object","properties":{%s},"required":[%s]%s`, strings.Join(properties, ","), strings.Join(required, ","),
		pick(r, "", "", `,"additionalProperties":false`, `,"additionalProperties":{"type":"string"}`))
}

// senders returns the members with each object replaced by its own, named by their keys.
func senders(members []member) (flat []member) {
	for _, m := range members {
		if m.members == nil {
			flat = append(flat, m)
		}
		for _, inner := range m.members {
			if !m.spreads {
				inner.name = m.name + "[" + inner.name + "]"
			}
			flat = append(flat, inner)
		}
	}
	return flat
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
	for _, m := range senders(members) {
		if m.in != "path" && r.oneIn(care+1) || !m.required && r.oneIn(2) {
			continue
		}
		brackets := r.IntN(4)
		for i, text := range r.texts(m, care) {
			key := m.name
			if m.list && brackets < 2 {
				key += []string{"[]", fmt.Sprint("[", i, "]")}[brackets]
			}
			if r.oneIn(2) {
				key = url.QueryEscape(key)
			}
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
	if r.oneIn(5) {
		pairs["form"] = append(pairs["form"], "extra="+pick(r, oddTexts...))
	}
	if r.oneIn(20) {
		pairs["query"] = append(pairs["query"], "long="+strings.Repeat("x", 3000))
	}
	header.Set("Cookie", strings.Join(pairs["cookie"], "; "))
	sent := request("POST", "/", strings.Join(pairs["form"], "&"))
	sent.Header, sent.URL.RawQuery, sent.URL.Path = header, strings.Join(pairs["query"], pick(r, "&", "&", "&&")), path
	if plain, err := url.PathUnescape(path); err == nil && plain != path {
		sent.URL.Path = plain
		if sent.URL.EscapedPath() != path { // as net/url does
			sent.URL.RawPath = path
		}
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
		case m.members != nil:
			t, m.as = structFor(m.members, s.Properties[i].Schema), nil
			if !m.required {
				t = reflect.PointerTo(t)
			}
		case m.nullable:
			t = reflect.StructOf([]reflect.StructField{value, flag("Set"), flag("Null")})
		case t.Kind() != reflect.Slice && !s.Properties[i].IsAlwaysSent():
			t = reflect.StructOf([]reflect.StructField{value, flag("Set")})
		}
		fields, described.Fields = append(fields, reflect.StructField{Name: name, Type: t, Tag: unique}), append(described.Fields, wire.Field{Name: name, As: m.as})
	}
	if s.AdditionalProperties != nil && !s.AdditionalProperties.Never {
		fields = append(fields, reflect.StructField{Name: "Extra", Type: reflect.TypeFor[map[string]json.RawMessage]()})
	}
	described.Go = reflect.Zero(reflect.PointerTo(reflect.StructOf(fields))).Interface()
	wire.Register([]wire.Type{described})
	return reflect.StructOf(fields)
}

func (r inventor) contract() (paths string, params, form []member) {
	path, names := "/x", []string{"a", "ab", "b", "a[k]", "c d", "k", "longer-name"}
	var parameters, properties, required, encodings []string
	onlyPath := r.oneIn(8)
	for _, i := range r.Perm(len(names))[:1+r.IntN(4)] {
		in, name := pick(r, "query", "query", "query", "path", "header", "cookie"), names[i]
		if onlyPath {
			in, name = "path", fmt.Sprint("p", i)
		} else if strings.ContainsAny(name, "[ ") {
			in = "query"
		}
		m := r.member(name, in)
		for onlyPath && (m.list || m.nullable || m.anyJSON || !slices.Contains([]codec{asString, asInt64, asInt32, asUint8}, m.codec)) {
			m = r.member(name, in)
		}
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
		if m.encoding != "" {
			encodings = append(encodings, m.encoding)
		}
		form, properties = append(form, m), append(properties, m.definition)
	}
	body := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]%s}`, strings.Join(properties, ","), strings.Join(required, ","),
		pick(r, "", "", "", `,"additionalProperties":false`, `,"additionalProperties":false`, `,"additionalProperties":true`, `,"maxProperties":2`))
	return fmt.Sprintf("  %q: {post: {parameters: [%s], requestBody: {required: true, content: {%s: {schema: %s, encoding: {%s}}}}, %s}}\n",
		path, strings.Join(parameters, ","), formType, body, strings.Join(encodings, ","), done), params, form
}
