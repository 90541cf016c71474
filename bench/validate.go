package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/schemas"
	"github.com/charter/charter/schemas/contract/source"
)

// standalone returns one of a contract's schemas as a draft 7 document, which other validators can read.
func standalone(contract, schema string) []byte {
	components := must(source.Parse(contract+".yaml", workload.Contract(contract))).Get("components")
	var definitions map[string]any
	check(json.Unmarshal(bytes.ReplaceAll(components.Get("schemas").JSON(), []byte("#/components/schemas/"), []byte("#/definitions/")), &definitions))
	var respell func(value any)
	respell = func(value any) {
		object, _ := value.(map[string]any)
		if object["nullable"] == true {
			object["type"] = []any{object["type"], "null"}
		}
		delete(object, "nullable")
		delete(object, "discriminator")
		if format, _ := object["format"].(string); strings.HasPrefix(format, "int") || format == "double" {
			delete(object, "format")
		}
		for _, member := range object {
			respell(member)
		}
	}
	respell(definitions)
	return must(json.Marshal(map[string]any{
		"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/definitions/" + schema, "definitions": definitions,
	}))
}

func validateV5(s *jsonschema.Schema, body []byte) error {
	var value any
	d := json.NewDecoder(bytes.NewReader(body))
	d.UseNumber()
	check(d.Decode(&value))
	return s.Validate(value)
}

func validating() []comparison {
	cases := eachInput(isBasic, func(in workload.Input) (ours, peer []func()) {
		text := standalone(in.Contract, in.Schema)
		own, other := must(schemas.Compile(text, nil)), must(jsonschema.CompileString("mem://schema.json", string(text)))
		for _, m := range in.Messages {
			validate := func() { expect(&in, own.Validate(m.Body)) }
			if allocations := testing.AllocsPerRun(20, validate); allocations > 0 && in.Status < 400 {
				fmt.Printf("  %s: validation allocates %v times\n", in.Name, allocations)
			}
			ours, peer = append(ours, validate), append(peer, func() { expect(&in, validateV5(other, m.Body)) })
		}
		return ours, peer
	})
	for name, entry := range shared("schemas") {
		if c, ok := realSamples(name, entry); ok {
			cases = append(cases, c)
		}
	}
	return cases
}

// realSamples compares the two on all the valid JSON samples of a real schema.
func realSamples(name, entry string) (c comparison, ok bool) {
	folder := filepath.Dir(entry)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	compiler.LoadURL = func(url string) (io.ReadCloser, error) { return os.Open(filepath.Join(folder, filepath.Base(url))) }
	var ours, peer []func()
	for _, file := range filesUnder(filepath.Join(folder, "valid"), ".json") {
		// A sample in a folder belongs to the definition of that name.
		pointer := ""
		if parent := filepath.Base(filepath.Dir(file)); parent != "valid" {
			pointer = "#/$defs/" + parent
		}
		body := must(os.ReadFile(file))
		own := must(schemas.CompileFile(entry+pointer, nil))
		other, err := compiler.Compile("mem://real/" + filepath.Base(entry) + pointer)
		if err != nil {
			fmt.Printf("  %s is left out: jsonschema/v5 cannot compile it\n", name)
			return c, false
		}
		ours, peer = append(ours, func() { check(own.Validate(body)) }), append(peer, func() { check(validateV5(other, body)) })
	}
	return inProcess(input{name: name}, func() (_, _ []func()) { return ours, peer }), len(ours) > 0
}

func filesUnder(folder, extension string) (files []string) {
	// A schema may have no samples, and so no folder.
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == extension {
			files = append(files, path)
		}
		return err
	})
	return files
}
