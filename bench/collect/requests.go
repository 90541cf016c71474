package main

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/schemas/contract/source"
)

const formType = "application/x-www-form-urlencoded"

// request is an operation of a real contract that takes no JSON.
type request struct {
	name, file, method, path string
	credential               credential
}

// credential is a security scheme, and an invented secret for the Authorization header or for the query parameter key.
type credential struct{ scheme, header, key string }

var (
	bearer   = credential{scheme: `{"type": "http", "scheme": "bearer"}`, header: "Bearer live_Zr8wQ2nVx7KpT4mYb1HcJ9sLd6FgA3"}
	basic    = credential{scheme: `{"type": "http", "scheme": "basic"}`, header: "Basic YWNjb3VudC00MDIxNzpuN1RxMnhXYjlLcDRMbThSdjFaYzZIczM="}
	token    = credential{scheme: `{"type": "apiKey", "in": "header", "name": "Authorization"}`, header: "Token token=k3Vd8sQx1LmB7pRt5Wze"}
	queryKey = credential{scheme: `{"type": "apiKey", "in": "query", "name": "key"}`, key: "Hq7Lw2Xc9Rb4Tn1Vm6Zs8Kd3Pf5Gy0JaUe7Oi2C"}
)

// collect copies the parameters and the form of the operation to c. An operation with a form gets a message for each
// example of it. Any other gets one with the required parameters, and one more for each other parameter that has an example.
func (r request) collect(c contract) workload.Input {
	item := read(r.file + "#/paths").Get(r.path)
	operation, in := addRequest(c, r.name, r.method, r.path, r.credential)
	var sent, optional []*source.Node
	for _, p := range parametersOf(r.file, item, item.Get(r.method)) {
		operation.Get("parameters").Items = append(operation.Get("parameters").Items, c.copyOf(r.file, p))
		if p.Get("required").True() {
			sent = append(sent, p)
		} else if r.exampleOf(p) != nil {
			optional = append(optional, p)
		}
	}
	form := item.Get(r.method).Get("requestBody").Get("content").Get(formType)
	if form == nil {
		for count := range len(optional) + 1 {
			in.Messages = append(in.Messages, r.message(slices.Concat(sent, optional[:count])))
		}
		return in
	}
	in.Kind = workload.Form
	addForm(operation, c.copyOf(r.file, form.Get("schema")))
	for _, example := range form.Get("examples").Members {
		var pairs []string
		for _, field := range example.Value.Get("value").Members {
			pairs = appendPairs(pairs, field.Key, textsOf(field.Value)...)
		}
		m := r.message(sent)
		m.Headers["Content-Type"], m.Body = formType, workload.Text(strings.Join(pairs, "&"))
		in.Messages = appendMessage(in.Messages, m)
	}
	return in
}

// message returns a request with the example of each parameter.
func (r request) message(parameters []*source.Node) workload.Message {
	m := workload.Message{Method: strings.ToUpper(r.method), Target: r.path, Headers: map[string]string{"Accept": "application/json"}}
	var query []string
	for _, p := range parameters {
		name, texts := p.Get("name").Str(), []string{inventedFor(p)}
		if example := r.exampleOf(p); example != nil {
			texts = textsOf(example)
		}
		if p.Get("style").Str() == "pipeDelimited" {
			texts = []string{strings.Join(texts, "|")}
		}
		switch p.Get("in").Str() {
		case "path":
			m.Target = strings.Replace(m.Target, "{"+name+"}", url.PathEscape(texts[0]), 1)
		case "header":
			m.Headers[name] = texts[0]
		default:
			query = appendPairs(query, name, texts...)
		}
	}
	if r.credential.key != "" {
		query = appendPairs(query, "key", r.credential.key)
	} else {
		m.Headers["Authorization"] = r.credential.header
	}
	if query != nil {
		m.Target += "?" + strings.Join(query, "&")
	}
	return m
}

// exampleOf returns the first example of a parameter, or nil.
func (r request) exampleOf(p *source.Node) *source.Node {
	if keys := p.Get("examples").Keys(); len(keys) > 0 {
		return p.Get("examples").Get(keys[0]).Get("value")
	}
	return cmp.Or(p.Get("example"), resolved(r.file, p.Get("schema")).Get("example"))
}

// addRequest adds an operation with a small answer and no parameters yet. It returns it, and its input with no messages yet.
func addRequest(c contract, name, method, path string, with credential) (*source.Node, workload.Input) {
	set(c.root.Get("components"), "securitySchemes", literal(`{"secret": %s}`, with.scheme))
	set(c.schemas, "Answer", literal(`{"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}}}`))
	set(c.paths, path, literal(`{%q: {"operationId": "call", "security": [{"secret": []}], "parameters": [], "responses":
		{"200": {"description": "Done.", "content": {"application/json": {"schema": {"$ref": %q}}}}}}}`, method, schemasPointer+"Answer"))
	return c.paths.Get(path).Get(method), workload.Input{Name: name, Kind: workload.Parameters, Status: http.StatusOK, Answer: workload.Text(`{"id":"40217"}`)}
}

func addForm(operation, schema *source.Node) {
	set(operation, "requestBody", literal(`{"required": true, "content": {%q: {"schema": %s}}}`, formType, schema.JSON()))
}

// textsOf returns the text of a scalar, or of each item of an array.
func textsOf(value *source.Node) (texts []string) {
	switch {
	case value.Is(source.String):
		return []string{value.Text}
	case !value.Is(source.Array):
		return []string{string(value.JSON())}
	}
	for _, item := range value.Items {
		texts = append(texts, textsOf(item)...)
	}
	return texts
}

func appendPairs(pairs []string, name string, texts ...string) []string {
	for _, text := range texts {
		pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(text))
	}
	return pairs
}

// appendMessage adds m, unless there is a message with its target and body.
func appendMessage(messages []workload.Message, m workload.Message) []workload.Message {
	if slices.ContainsFunc(messages, func(other workload.Message) bool { return other.Target == m.Target && slices.Equal(other.Body, m.Body) }) {
		return messages
	}
	return append(messages, m)
}
