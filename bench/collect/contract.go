package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

const schemasPointer = "#/components/schemas/"

// contract is an OpenAPI document that is being built.
type contract struct{ root, paths, schemas *source.Node }

func newContract(title, version string) contract {
	root := literal(`{"openapi": %q, "info": {"title": %q, "version": "1"}, "paths": {}, "components": {"schemas": {}}}`, version, title)
	return contract{root, root.Get("paths"), root.Get("components").Get("schemas")}
}

func (c contract) text() []byte { return must(source.Indented(json.RawMessage(c.root.JSON()))) }

// addEcho adds an operation that answers a body with itself, and returns its path.
func (c contract) addEcho(schema string) string {
	content := fmt.Sprintf(`{"application/json": {"schema": {"$ref": %q}}}`, schemasPointer+schema)
	set(c.paths, "/"+schema, literal(`{"post": {"operationId": %q, "requestBody": {"required": true, "content": %s},
		"responses": {"200": {"description": "The same value.", "content": %[2]s}}}}`, "echo"+schema, content))
	return "/" + schema
}

// addReferred copies the schema that a reference in a file names, with all that it refers to. It returns the copy's name.
func (c contract) addReferred(from, reference string) string {
	file, pointer, _ := strings.Cut(reference, "#")
	if file == "" {
		file = from
	} else {
		file = findNear(from, file)
	}
	name := path.Base(pointer)
	if pointer == "" {
		name, _, _ = strings.Cut(path.Base(file), ".")
	}
	if c.schemas.Get(name) == nil {
		schema := literal("%s", read(file+"#"+pointer).JSON())
		// Without a type, ogen keeps an object as raw text, and does none of the work.
		if schema.Get("properties") != nil && cmp.Or(schema.Get("type"), schema.Get("allOf"), schema.Get("oneOf"), schema.Get("anyOf")) == nil {
			set(schema, "type", literal(`"object"`))
		}
		set(c.schemas, name, schema)
		c.adapt(file, schema)
	}
	return name
}

// copyOf returns a copy of a part of a file, and copies the schemas that it refers to.
func (c contract) copyOf(file string, n *source.Node) *source.Node {
	n = literal("%s", n.JSON())
	c.adapt(file, n)
	return n
}

// findNear resolves a relative reference. GitHub's are relative to the folder above the file.
func findNear(from, file string) string {
	if _, err := os.Stat(path.Join(path.Dir(from), file)); err != nil {
		from = path.Dir(from)
	}
	return path.Join(path.Dir(from), file)
}

// adapt points the references in a schema at copies. It removes what ties the schema to its
// file, and readOnly and writeOnly, because here the same value is a request and a response.
func (c contract) adapt(file string, n *source.Node) {
	// This format says nothing of an integer, and ogen's code for the two together does not compile.
	if n.Get("type").Str() == "integer" && n.Get("format").Str() == "date-time" {
		n.Members = slices.DeleteFunc(n.Members, func(m source.Member) bool { return m.Key == "format" })
	}
	n.Members = slices.DeleteFunc(n.Members, func(m source.Member) bool {
		return slices.Contains([]string{"$id", "$schema", "readOnly", "writeOnly"}, m.Key) && !m.Value.Is(source.Object)
	})
	for _, m := range n.Members {
		switch {
		case m.Key == "$ref" && m.Value.Is(source.String):
			m.Value.Text = schemasPointer + c.addReferred(file, m.Value.Text)
		case m.Key == "discriminator" && m.Value.Get("mapping") != nil:
			for _, branch := range m.Value.Get("mapping").Members {
				branch.Value.Text = schemasPointer + c.addReferred(file, branch.Value.Text)
			}
		default:
			c.adapt(file, m.Value)
		}
	}
	for _, item := range n.Items {
		c.adapt(file, item)
	}
}

var parsed = map[string]*source.Node{}

// read returns the value at FILE or FILE#POINTER. Callers must not change it.
func read(place string) *source.Node {
	file, pointer, _ := strings.Cut(place, "#")
	if parsed[file] == nil {
		parsed[file] = must(source.Parse(file, must(os.ReadFile(file))))
	}
	value := parsed[file].At(pointer)
	if value == nil {
		check(fmt.Errorf("there is no value at %s", place))
	}
	return value
}

// resolved follows n if it is a reference within its file.
func resolved(file string, n *source.Node) *source.Node {
	if reference := n.Get("$ref").Str(); reference != "" {
		return read(file + reference)
	}
	return n
}

func literal(format string, args ...any) *source.Node {
	return must(source.ParseJSON("", fmt.Appendf(nil, format, args...)))
}

func set(object *source.Node, key string, value *source.Node) {
	object.Members = append(object.Members, source.Member{Key: key, Value: value})
}
