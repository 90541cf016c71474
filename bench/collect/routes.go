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
			for _, parameter := range matching(operation.Value, []string{"parameters", "*"}) {
				if reference := parameter.Get("$ref").Str(); reference != "" {
					parameter = read(r.file + reference)
				}
				if parameter.Get("in").Str() == "path" {
					bare.Get("parameters").Items = append(bare.Get("parameters").Items, parameter)
					target = strings.Replace(target, "{"+parameter.Get("name").Str()+"}", exampleOf(parameter), 1)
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

func exampleOf(parameter *source.Node) string {
	if parameter.Get("schema").Get("format").Str() == "uuid" {
		return "3f8a61c2-07de-4b95-a4e1-92c5d0b7e318"
	}
	return "40217"
}
