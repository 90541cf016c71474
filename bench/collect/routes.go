package main

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/schemas/contract/source"
)

// routes is a contract with many operations.
type routes struct{ name, file string }

// collect adds to c only the paths, methods and path parameters of the contract.
// It returns an input that calls every fifth of the operations.
func (r routes) collect(c contract) workload.Input {
	in := workload.Input{Name: r.name, Kind: workload.Routes, Status: http.StatusNoContent, ServerOnly: true}
	count, shapes := 0, map[string]bool{}
	for _, route := range read(r.file + "#/paths").Members {
		// OpenAPI forbids paths that differ only in their parameters' names.
		shape := template.ReplaceAllString(route.Key, "{}")
		if shapes[shape] {
			continue
		}
		shapes[shape] = true
		item := literal(`{}`)
		for _, operation := range route.Value.Members {
			if operation.Value.Get("operationId") == nil {
				continue
			}
			bare := literal(`{"operationId": %q, "responses": {"204": {"description": "Done."}}, "parameters": []}`, operation.Value.Get("operationId").Str())
			target := route.Key
			for _, parameter := range parametersOf(r.file, route.Value, operation.Value) {
				if parameter.Get("in").Str() == "path" {
					bare.Get("parameters").Items = append(bare.Get("parameters").Items, c.copyOf(r.file, parameter))
					target = strings.Replace(target, "{"+parameter.Get("name").Str()+"}", inventedFor(parameter), 1)
				}
			}
			set(item, operation.Key, bare)
			if count%5 == 0 {
				in.Messages = append(in.Messages, workload.Message{Method: strings.ToUpper(operation.Key), Target: target})
			}
			count++
		}
		set(c.paths, route.Key, item)
	}
	return in
}

var template = regexp.MustCompile(`\{\w+\}`)

// parametersOf returns the parameters of an operation, after those of its path.
func parametersOf(file string, item, operation *source.Node) (parameters []*source.Node) {
	for _, owner := range []*source.Node{item, operation} {
		for _, p := range matching(owner, []string{"parameters", "*"}) {
			parameters = append(parameters, resolved(file, p))
		}
	}
	return parameters
}

// inventedFor returns a value for a path parameter.
func inventedFor(parameter *source.Node) string {
	schema := parameter.Get("schema")
	if prefix, ok := strings.CutSuffix(schema.Get("pattern").Str(), "[0-9a-fA-F]{32}$"); ok {
		return strings.TrimPrefix(prefix, "^") + "3f8a61c207de4b95a4e192c5d0b7e318"
	}
	switch {
	case schema.Get("enum") != nil:
		return schema.Get("enum").Items[0].Text
	case schema.Get("format").Str() == "uuid":
		return "3f8a61c2-07de-4b95-a4e1-92c5d0b7e318"
	}
	return "40217"
}
