package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dlclark/regexp2"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/schemas/contract/source"
)

// api is the payloads that share a contract. Their files must not give one name to different schemas.
type api struct {
	name string
	// openapi is the version. An inferred schema that allows null needs 3.0.
	openapi string
	// folder is what the places of its payloads are relative to.
	folder string
	layout layout
	bodies []body
}

// layout is how the sender writes JSON.
type layout int

const (
	compact layout = iota
	indented
	// asRecorded keeps the bytes of a file.
	asRecorded
)

// body is the source of one input.
type body struct {
	name string
	// schema is FILE or FILE#POINTER. If it is empty, the schema is inferred from the messages.
	schema string
	// messages is a pattern for files, and perhaps for a pointer after #.
	// If it is empty, they are the examples that the schema's file gives for it.
	messages string
	// tooHard is set if ogen cannot generate the schema. One is inferred in its place.
	tooHard bool
	// spoil, if set, adds an input whose messages are refused, because its first string is replaced with the second.
	spoil [2]string
}

func collectPayloads() map[string][]byte {
	files := map[string][]byte{}
	for _, s := range sets {
		add := func(name string, c contract, inputs ...workload.Input) {
			for i := range inputs {
				inputs[i].HeldOut = s.heldOut
			}
			files[name+".yaml"], files[name+workload.InputsSuffix] = c.text(), must(json.MarshalIndent(inputs, "", "  "))
		}
		for _, a := range s.apis {
			c := newContract(a.name, a.openapi)
			var inputs []workload.Input
			for _, b := range a.bodies {
				inputs = append(inputs, a.collect(c, b)...)
			}
			add(a.name, c, inputs...)
		}
		for _, r := range s.requests {
			c := newContract(r.name, read(r.file+"#/openapi").Text)
			add(r.name, c, r.collect(c))
		}
		for _, r := range s.recordings {
			c := newContract(r.name, "3.0.3")
			add(r.name, c, r.collect(c))
		}
		for _, r := range s.routes {
			c := newContract("Routes", "3.0.3")
			add(r.name, c, r.collect(c))
		}
	}
	return files
}

// collect adds the schema and the operation of a body to c, and returns its inputs.
func (a api) collect(c contract, b body) []workload.Input {
	name, schema := a.name+"-"+b.name, "Body"+strings.ToUpper(b.name[:1])+b.name[1:]
	values := a.valuesOf(b)
	inferred := b.schema == "" || b.tooHard
	if inferred {
		set(c.schemas, schema, infer(values))
	} else {
		// A copy under a name that suits every generator.
		file, pointer, _ := strings.Cut(path.Join(a.folder, b.schema), "#")
		set(c.schemas, schema, literal("%s", read(file+"#"+pointer).JSON()))
		c.adapt(file, c.schemas.Get(schema))
	}
	target := c.addEcho(schema)

	// Documented examples are often wrong. Neither charter nor ogen is the judge of that.
	// An inferred schema admits them all, though this judge refuses null where a schema is empty.
	judge := must(openapi3.NewLoader().LoadFromData(c.text())).Components.Schemas[schema].Value
	var valid, spoiled []workload.Text
	for _, value := range values {
		text := a.layout.write(value)
		var plain any
		check(json.Unmarshal(text, &plain))
		if err := judge.VisitJSON(plain, openapi3.WithStringFormatValidators(formats()), openapi3.SetSchemaRegexCompiler(compilePattern)); err != nil && !inferred {
			log.Printf("%s: the example at %s is invalid, and is left out: %.160s", name, value.Pos, strings.Split(err.Error(), "\n")[0])
		} else if !slices.ContainsFunc(valid, func(other workload.Text) bool { return bytes.Equal(other, text) }) {
			valid = append(valid, text)
			if b.spoil[0] != "" && bytes.Contains(text, []byte(b.spoil[0])) {
				spoiled = append(spoiled, bytes.Replace(text, []byte(b.spoil[0]), []byte(b.spoil[1]), 1))
			}
		}
	}
	if valid == nil {
		log.Fatalf("%s has no valid message", name)
	}
	inputs := []workload.Input{workload.Post(name, a.name, target, schema, valid...)}
	if spoiled != nil {
		inputs = append(inputs, workload.Post(name+"-refused", a.name, target, schema, spoiled...).Refused())
	}
	return inputs
}

// pattern is a regular expression that may look ahead, as Go's own may not.
type pattern struct{ *regexp2.Regexp }

func compilePattern(text string) (openapi3.RegexMatcher, error) {
	compiled, err := regexp2.Compile(text, regexp2.ECMAScript)
	return pattern{compiled}, err
}

func (p pattern) MatchString(text string) bool { return must(p.Regexp.MatchString(text)) }

func formats() map[string]openapi3.StringFormatValidator {
	validators := map[string]openapi3.StringFormatValidator{}
	for name, valid := range jsonschema.Formats {
		validators[name] = openapi3.NewCallbackValidator(func(text string) error {
			if !valid(text) {
				return errors.New("it is no " + name)
			}
			return nil
		})
	}
	delete(validators, "uri-template") // it refuses {/name}, which RFC 6570 allows
	return validators
}

func (l layout) write(value *source.Node) []byte {
	switch l {
	case indented:
		var text bytes.Buffer
		check(json.Indent(&text, value.JSON(), "", "  "))
		return text.Bytes()
	case asRecorded:
		return must(os.ReadFile(value.Pos.File))
	}
	return value.JSON()
}

func (a api) valuesOf(b body) (values []*source.Node) {
	if b.messages == "" {
		file, pointer, _ := strings.Cut(path.Join(a.folder, b.schema), "#")
		return examples(file, read(file), "#"+pointer)
	}
	pattern, pointer, _ := strings.Cut(path.Join(a.folder, b.messages), "#")
	for _, file := range must(filepath.Glob(pattern)) {
		values = append(values, matching(read(file), source.Tokens(pointer))...)
	}
	return values
}

// matching returns the values at a pointer, in which * stands for each item of an array.
func matching(n *source.Node, tokens []string) (values []*source.Node) {
	switch {
	case n == nil:
		return nil
	case len(tokens) == 0:
		return []*source.Node{n}
	case tokens[0] != "*":
		return matching(n.Child(tokens[0]), tokens[1:])
	}
	for _, item := range n.Items {
		values = append(values, matching(item, tokens[1:])...)
	}
	return values
}

// examples returns the examples of the media types under n whose schema is a reference.
func examples(file string, n *source.Node, reference string) (values []*source.Node) {
	if n.Get("schema").Get("$ref").Str() != reference {
		for _, m := range n.Members {
			values = append(values, examples(file, m.Value, reference)...)
		}
		return values
	}
	values = append(values, n.Get("example"))
	for _, key := range n.Get("examples").Keys() {
		example := n.Get("examples").Get(key)
		if target := example.Get("$ref").Str(); target != "" {
			example = read(file + target)
		}
		values = append(values, example.Get("value"))
	}
	return slices.DeleteFunc(values, func(v *source.Node) bool { return v == nil })
}
