package main

import (
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/schemas/contract/source"
)

// recording is the requests to one operation in the files of VCR.py that a pattern matches.
type recording struct{ name, files, method, path string }

// collect returns the requests that have a bearer token, as they were sent. It adds to c an operation that is inferred from them.
func (r recording) collect(c contract) workload.Input {
	operation, in := addRequest(c, r.name, r.method, r.path, bearer)
	route := regexp.MustCompile("^" + template.ReplaceAllString(r.path, "[^/]+") + "$")
	query, form := url.Values{}, url.Values{}
	for _, file := range must(filepath.Glob(r.files)) {
		for _, sent := range matching(read(file), []string{"interactions", "*", "request"}) {
			address := must(url.Parse(sent.Get("uri").Str()))
			m := workload.Message{Method: sent.Get("method").Str(), Target: address.RequestURI(), Headers: map[string]string{}, Body: workload.Text(sent.Get("body").Str())}
			for _, header := range sent.Get("headers").Members {
				m.Headers[header.Key] = header.Value.Items[0].Text
			}
			if !strings.EqualFold(m.Method, r.method) || !route.MatchString(address.Path) ||
				m.Headers["Authorization"] == "" || r.method != "get" && m.Headers["Content-Type"] != formType {
				continue
			}
			in.Messages = appendMessage(in.Messages, m)
			addValues(query, address.RawQuery)
			addValues(form, string(m.Body))
		}
	}
	parameters := operation.Get("parameters")
	for _, name := range template.FindAllString(r.path, -1) {
		parameters.Items = append(parameters.Items, literal(`{"name": %q, "in": "path", "required": true, "schema": {"type": "string"}}`, strings.Trim(name, "{}")))
	}
	for _, field := range inferFields(query).Members {
		parameters.Items = append(parameters.Items, literal(`{"name": %q, "in": "query", "schema": %s}`, field.Key, field.Value.JSON()))
	}
	if len(form) > 0 {
		in.Kind = workload.Form
		addForm(operation, literal(`{"type": "object", "properties": %s}`, inferFields(form).JSON()))
	}
	return in
}

func addValues(all url.Values, encoded string) {
	for name, texts := range must(url.ParseQuery(encoded)) {
		all[name] = append(all[name], texts...)
	}
}

// inferFields returns a schema for each name: an integer if it has only digits, and an array if it ends with [].
func inferFields(all url.Values) *source.Node {
	fields := literal(`{}`)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		schema := literal(`{"type": "string"}`)
		if strings.Trim(strings.Join(all[name], ""), "0123456789") == "" {
			schema = literal(`{"type": "integer", "format": "int64"}`)
		}
		if strings.HasSuffix(name, "[]") {
			schema = literal(`{"type": "array", "items": %s}`, schema.JSON())
		}
		set(fields, name, schema)
	}
	return fields
}
