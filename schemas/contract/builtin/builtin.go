// Package builtin holds the schemas of charter's own files and messages, and
// checks documents against them. Each is the file NAME.schema.json here.
package builtin

import (
	"bytes"
	"embed"
	"io/fs"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

//go:embed *.schema.json
var files embed.FS

const suffix = ".schema.json"

// Names lists the schemas.
func Names() []string {
	names, _ := fs.Glob(files, "*"+suffix) // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, suffix)
	}
	return names
}

// Schema returns the text of a schema. It panics on a name that is not in [Names].
func Schema(name string) []byte {
	text, err := files.ReadFile(name + suffix)
	if err != nil {
		panic(err)
	}
	return text
}

// Check validates a document against the named schema, and reports each failure under the rule id.
func Check(name string, document *source.Node, id rule.ID) finding.List {
	url := "mem://charter/" + name
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	if err := compiler.AddResource(url, bytes.NewReader(Schema(name))); err != nil {
		panic(err)
	}
	return Validate(compiler.MustCompile(url), document, id)
}
