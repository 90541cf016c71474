package diff_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
)

var contractMutations = flag.Uint64("contracts", 1500, "how many random contracts to mutate")

// If diff passes, each request that the old contract accepts must be accepted by the new one, reach
// the same operation and give it the same parameters. The server's own router and validator decide that.
func TestAPassedContractServesEveryOldRequest(t *testing.T) {
	passed, broken, compared := 0, 0, 0
	for seed := range *contractMutations {
		r := &randomContract{rand.New(rand.NewPCG(seed, 1))}
		before := r.operations()
		after := r.mutate(before)
		old, now := newRevision(before), newRevision(after)
		if old == nil || now == nil {
			continue
		}
		result := diff.Compare(old.contract, now.contract)
		if result.Failed() {
			broken++
			continue
		}
		passed++
		for range 150 {
			request := r.request(before, after)
			a := old.serve(request)
			if a.Failure != nil || isException(result, request, before[a.Route.Tags[0][0]-'0'], after) {
				continue
			}
			compared++
			if problem := difference(a, now.serve(request)); problem != "" {
				t.Errorf("seed %d: %s for %+v, but diff passes with %q\nold %s\nnew %s", seed, problem, request, messages(result), old.text, now.text)
				break
			}
		}
	}
	t.Logf("diff passed %d mutations and failed %d; %d valid requests were compared", passed, broken, compared)
	if total := int(*contractMutations); passed < total/5 || broken < total/5 || compared < 10*passed {
		t.Error("too few cases are tried")
	}
}

// isException reports whether a request has something that the old contract did not declare, or retired
// after a deprecation.
func isException(r *diff.Result, request testRequest, served testOperation, after []testOperation) bool {
	if served.number != request.operation && request.query+request.body != "" {
		return true
	}
	if !served.dropsKeys() {
		return false
	}
	return slices.ContainsFunc([]string{"key1", "key2"}, func(key string) bool {
		isNew := slices.ContainsFunc(after, func(op testOperation) bool {
			return op.declares(key) > served.declares(key) && op.number == served.number
		})
		return strings.Contains(fmt.Sprint(request), key) && (isNew || slices.ContainsFunc(r.Changes, func(c diff.Change) bool {
			return c.Rule == "property-retired" || c.Rule == "property-added"
		}))
	})
}

// dropsKeys reports whether the operation's first body or one of its parameters is an object that takes only the keys that it names.
func (op testOperation) dropsKeys() bool {
	return op.declares(`"properties"`) > op.declares(`"additionalProperties": true`)
}

// declares counts the schemas of the operation's first body and its parameters that have the property.
func (op testOperation) declares(key string) (count int) {
	for _, schema := range [][2]int{op.content[0].schema, op.parameters[0].schema, op.parameters[1].schema, op.parameters[2].schema} {
		count += strings.Count(string(schemaJSON(schema, "")), key)
	}
	return count
}

func difference(a, b impl.Request) string {
	if b.Failure != nil {
		return fmt.Sprint("the new contract answers ", b.Failure, b.Failure.Violations())
	}
	if a.Route.Tags[0] != b.Route.Tags[0] {
		return "the operation went from " + a.Route.Pattern() + " to " + b.Route.Pattern()
	}
	for i, p := range a.Route.Params.List {
		j := slices.IndexFunc(b.Route.Params.List, func(q runtime.Param) bool { return q.In == p.In && q.Name == p.Name })
		if j < 0 && p.In == runtime.InPath {
			j = i // it was renamed
		}
		var value []byte
		if j >= 0 {
			value = b.Params[j]
		}
		if (value == nil) != (a.Params[i] == nil) || value != nil && wire.FingerprintOf(value) != wire.FingerprintOf(a.Params[i]) {
			return fmt.Sprintf("%s went from %s to %s", p.Name, a.Params[i], value)
		}
	}
	return ""
}

type revision struct {
	text     []byte
	contract *model.Contract
	catalog  *runtime.Catalog
}

// newRevision returns nil if the operations are not a valid contract.
func newRevision(operations []testOperation) *revision {
	var paths []string
	for _, op := range operations {
		paths = append(paths, fmt.Sprintf("%q: {%q: %s}", op.path, op.method, op.json()))
	}
	text := []byte(`{"openapi": "3.2.0", "info": {"title": "T", "version": "1"}, "paths": {` + strings.Join(paths, ", ") + `}, "components": {"securitySchemes": {
"key": {"type": "apiKey", "in": "header", "name": "X-Key"}, "token": {"type": "http", "scheme": "bearer"}}}}`)
	c, findings := load.Bytes("contract.json", text)
	if findings.Failed() {
		return nil
	}
	return &revision{text, c, compile.New().Catalog(c)}
}

func (v *revision) serve(request testRequest) impl.Request {
	r := httptest.NewRequest(request.method, request.path+"?"+request.query, strings.NewReader(request.body))
	r.Header = request.header
	read := impl.ReadRequest(v.catalog, r)
	if read.Failure == nil && read.Route.Security != nil && !slices.ContainsFunc(read.Route.Security, func(required runtime.Requirement) bool {
		return !slices.ContainsFunc(required, func(g runtime.Grant) bool { _, ok := impl.ReadCredential(v.catalog.Scheme(g.Scheme), r); return !ok })
	}) {
		read.Failure = runtime.ErrUnauthenticated.Wrap(nil)
	}
	return read
}

// The choices from which contracts and requests are made.
var (
	testPaths = []string{
		"/a", "/a/{x}", "/a/{y}", "/a/new", "/a/7", "/a/{x}.json", "/a/v{x}", "/{x}/new", "/{x}/{y}", "/{y}/{x}", "/a/{x}-{y}", "/a/{x}.{y}",
		"/q?kind=1", "/q?kind=2", "/q",
	}
	testMethods  = []string{"get", "post", "post", "head"}
	testSecurity = []string{`[]`, `[]`, `[{"key": []}]`, `[{"token": []}]`, `[{"key": []}, {"token": []}]`, `[{"key": [], "token": []}]`, `[{"key": []}, {}]`}
	testStyles   = map[string][]string{
		"path":   {"simple", "simple", "simple", "label", "matrix"},
		"query":  {"form", "form", "form", "pipeDelimited", "deepObject", "json"},
		"header": {"simple", "simple", "json"},
		"cookie": {"form", "cookie"},
	}
	// Schemas in one row are near each other, so that a mutation is often a widening.
	testSchemas = [][]string{
		{`"type": "string"`, ``, `"type": ["string", "integer"]`, `"type": ["string", "boolean"]`, `"type": "string", "maxLength": 3`, `"enum": ["a", "7"]`,
			`"type": ["string", "array"]`, `"type": "string", "minLength": 1`, `"type": ["string", "null"]`, `"type": ["string", "object"]`, `"type": "string", "format": "binary"`},
		{`"type": "integer"`, `"type": "number"`, ``, `"type": ["integer", "null"]`, `"type": ["integer", "string", "null"]`, `"minimum": 1`, `"type": "integer", "maximum": 5`,
			`"anyOf": [{"type": "integer", "maximum": 5}, {"type": "string"}]`, `"anyOf": [{"type": "integer"}, {"type": "string"}]`, `"type": ["integer", "array"]`},
		{`"type": "array", "items": {"enum": ["a", "b"]}`, `"type": "array", "items": {"type": "string"}`, `"type": "array", "items": {"type": "integer"}`, `"type": "array"`, ``,
			`"type": ["array", "string"], "items": {"type": "string"}`, `"type": "array", "items": {"type": ["integer", "string"]}`, `"type": ["array", "object"]`},
		{`"type": "object"`, `"type": "object", "properties": {"key1": {"type": "integer"}}`, `"type": "object", "properties": {"key1": {"type": "string"}}`, ``,
			`"type": "object", "properties": {"key1": {}, "key2": {"type": "boolean"}}`, `"type": "object", "additionalProperties": {"type": "integer"}`,
			`"type": "object", "properties": {"key1": {"type": ["string", "integer"]}}, "additionalProperties": true`, `"type": "object", "properties": {"key1": {"readOnly": true}}`,
			`"type": "object", "properties": {"key1": {"x-charter-retired": "No."}}`, `"type": "object", "properties": {"key1": {"type": "integer", "deprecated": true}}`,
			`"type": "object", "properties": {"key1": {"type": "string", "format": "binary"}}`, `"type": "object", "properties": {"key1": {"type": "object"}}`,
			`"type": "object", "properties": {"key1": {"type": "array", "items": {"type": "integer"}}}`, `"type": "object", "additionalProperties": {"readOnly": true}`},
	}
	testDefaults   = []string{``, ``, ``, `"default": 3`, `"default": 7`, `"default": "a"`, `"default": ["a"]`}
	testMediaTypes = []string{
		"application/json", "application/json", "application/x-www-form-urlencoded", "application/x-www-form-urlencoded", "multipart/form-data", "multipart/form-data",
		"text/plain", "text/csv", "application/xml", "application/jsonl", "application/*+json", "application/vnd.a+json", "*/*", "text/*",
	}
	testEncodings = []string{`{}`, `{}`, `{"contentType": "application/json"}`, `{"style": "form"}`, `{"style": "form", "explode": false}`, `{"style": "deepObject"}`}
	testTexts     = []string{"a", "b", "7", "3", "7", "true", "new", "", "null", "1.5", "a,b", "a%2Cb", "3,7", "3|7", "a%20b", "key1,7", "key1=7", "%22a%22", "%5B7%5D", "%7B%7D", "v7", "7.json", "a-b", "7.7"}
	testValues    = []string{`"a"`, `7`, `3`, `null`, `[7]`, `["a"]`, `{}`, `{"key1": 7}`, `{"key1": "a"}`, `{"key2": true}`, `a`, "\xff", "7\n3"}
)

type testOperation struct {
	number                 int
	path, method, security string
	parameters             []testParameter
	content                []testMedia
	bodyRequired           bool
}

type testParameter struct {
	name, in, style, fallback     string
	schema                        [2]int
	explode, required, allowEmpty bool
}

type testMedia struct {
	mediaType, encoding string
	schema              [2]int
}

func schemaJSON(schema [2]int, more string) json.RawMessage {
	return json.RawMessage("{" + strings.Trim(testSchemas[schema[0]][schema[1]]+","+more, ",") + "}")
}

func (op testOperation) json() []byte {
	type object = map[string]any
	parameters, content := []object{}, object{}
	for _, p := range op.parameters {
		if p.in == "path" && !strings.Contains(op.path, "{"+p.name+"}") {
			continue
		}
		written := object{"name": p.name, "in": p.in, "required": p.required || p.in == "path", "allowEmptyValue": p.allowEmpty && p.in == "query"}
		if p.style == "json" {
			written["content"] = object{"application/json": object{"schema": schemaJSON(p.schema, p.fallback)}}
		} else {
			written["style"], written["explode"], written["schema"] = p.style, p.explode, schemaJSON(p.schema, p.fallback)
		}
		parameters = append(parameters, written)
	}
	for _, m := range op.content {
		content[m.mediaType] = object{"schema": schemaJSON(m.schema, ""), "encoding": object{"key1": json.RawMessage(m.encoding)}}
	}
	// The tag identifies the operation in both revisions.
	written := object{"operationId": fmt.Sprint("op", op.number), "tags": []string{fmt.Sprint(op.number)}, "parameters": parameters, "security": json.RawMessage(op.security)}
	if op.method == "post" && len(content) > 0 {
		written["requestBody"] = object{"required": op.bodyRequired, "content": content}
	}
	text, _ := json.Marshal(written)
	return text
}

type randomContract struct{ *rand.Rand }

func choose[T any](r *randomContract, list []T) T { return list[r.IntN(len(list))] }

func (r *randomContract) oneIn(n int) bool { return r.IntN(n) == 0 }

func (r *randomContract) schema(row int) [2]int { return [2]int{row, r.IntN(len(testSchemas[row]))} }

func (r *randomContract) parameter(name, in string) testParameter {
	return testParameter{name, in, choose(r, testStyles[in]), choose(r, testDefaults), r.schema(r.IntN(len(testSchemas))), r.oneIn(2), r.oneIn(6), r.oneIn(4)}
}

func (r *randomContract) media() testMedia {
	return testMedia{choose(r, testMediaTypes), choose(r, testEncodings), r.schema(min(r.IntN(6), 3))}
}

func (r *randomContract) operation(number int) testOperation {
	op := testOperation{number: number, path: choose(r, testPaths), method: choose(r, testMethods), security: choose(r, testSecurity), content: []testMedia{r.media()}}
	op.parameters = []testParameter{r.parameter("x", "path"), r.parameter("y", "path"), r.parameter("par1", choose(r, []string{"query", "query", "header", "cookie"}))}
	return op
}

func (r *randomContract) operations() (all []testOperation) {
	for i := range 1 + r.IntN(2) {
		all = append(all, r.operation(i))
	}
	return all
}

// mutate makes one or two edits.
func (r *randomContract) mutate(before []testOperation) []testOperation {
	all := slices.Clone(before)
	for range 1 + r.IntN(4)/3 {
		op := &all[r.IntN(len(all))]
		op.parameters, op.content = slices.Clone(op.parameters), slices.Clone(op.content)
		p, m := &op.parameters[min(r.IntN(5), len(op.parameters)-1)], &op.content[0]
		other := r.parameter(p.name, p.in)
		schema := func() { p.schema = r.schema(p.schema[0]) }
		body := func() { m.schema = r.schema(m.schema[0]) }
		route := func() { all = slices.Insert(all, r.IntN(len(all)+1), r.operation(len(all))) }
		choose(r, []func(){
			schema, schema, schema, schema, body, body, body, route, route, route,
			func() { slices.Reverse(all) },
			func() { all[0].number, op.number = op.number, all[0].number },
			func() { op.path = choose(r, testPaths) },
			func() { op.method = choose(r, testMethods) },
			func() { op.security = choose(r, testSecurity) },
			func() { op.bodyRequired = !op.bodyRequired },
			func() {
				op.parameters = append(op.parameters, r.parameter(choose(r, []string{"par2", "key1"}), "query"))
			},
			func() { op.content = append(op.content, r.media()) },
			func() { p.style = other.style },
			func() { p.fallback = other.fallback },
			func() { p.explode = !p.explode },
			func() { p.required = !p.required },
			func() { p.allowEmpty = !p.allowEmpty },
			func() { m.mediaType = choose(r, testMediaTypes) },
			func() { m.encoding = choose(r, testEncodings) },
		})()
	}
	return all
}

type testRequest struct {
	operation                 int
	method, path, query, body string
	header                    http.Header
}

var pathVariable = regexp.MustCompile(`\{(.)\}`)

// request returns a request for one of the old operations, with only what that one declares. It may be invalid.
func (r *randomContract) request(before, after []testOperation) testRequest {
	op := choose(r, before)
	request := testRequest{operation: op.number, method: strings.ToUpper(op.method), header: http.Header{}}
	if op.method == "get" && r.oneIn(4) {
		request.method = http.MethodHead
	}
	request.path, request.query, _ = strings.Cut(op.path, "?")
	request.path = pathVariable.ReplaceAllStringFunc(request.path, func(variable string) string {
		style := op.parameters[variable[1]-'x'].style
		return map[string]string{"label": ".", "matrix": ";" + variable[1:2] + "="}[style] + choose(r, testTexts)
	})
	if r.oneIn(8) {
		path, _, _ := strings.Cut(choose(r, after).path, "?")
		request.path, request.query = pathVariable.ReplaceAllString(path, choose(r, testTexts)), ""
	}
	for _, name := range []string{"X-Key", "Authorization"} {
		if !r.oneIn(4) {
			request.header.Set(name, "Bearer t")
		}
	}
	p := op.parameters[2]
	if text := choose(r, testTexts); p.in == "header" && !r.oneIn(4) {
		request.header.Set(p.name, text)
	} else if pairs := r.pairs(p); p.in == "cookie" {
		request.header.Set("Cookie", strings.Join(pairs, "; "))
	} else if p.in == "query" {
		request.query = strings.Trim(request.query+"&"+strings.Join(pairs, "&"), "&")
	}
	if op.method == "post" && !r.oneIn(6) {
		r.addBody(&request, op.content[0].mediaType)
	}
	return request
}

func (r *randomContract) pairs(p testParameter) (pairs []string) {
	keys := []string{p.name}
	if text := testSchemas[p.schema[0]][p.schema[1]]; strings.Contains(text, `"object"`) && p.style != "json" {
		keys = append(keys, p.name+"[key1]")
		if p.explode && p.style != "deepObject" {
			keys = append(keys, "key1")
		}
	}
	for range choose(r, []int{0, 1, 1, 1, 2}) {
		pairs = append(pairs, choose(r, keys)+"="+choose(r, testTexts))
	}
	return pairs
}

func (r *randomContract) addBody(request *testRequest, declared string) {
	sent := map[string][]string{
		"*/*": {"application/json", "text/plain", "application/vnd.a+json"}, "text/*": {"text/plain", "text/csv"}, "application/*+json": {"application/vnd.a+json"},
	}[declared]
	request.header.Set("Content-Type", declared)
	if sent != nil {
		request.header.Set("Content-Type", choose(r, sent))
	}
	switch declared {
	case "application/x-www-form-urlencoded":
		request.body = "key1=" + choose(r, testTexts)
	case "multipart/form-data":
		request.header.Set("Content-Type", declared+"; boundary=B")
		request.body = "--B\r\nContent-Disposition: form-data; name=\"key1\"" + choose(r, []string{"", "; filename=\"f\""}) + "\r\n\r\n" + choose(r, testValues) + "\r\n--B--\r\n"
	default:
		request.body = choose(r, testValues)
	}
}
