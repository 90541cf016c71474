// Package scaffold makes the files that charter init writes once, and that are
// the user's from then on.
package scaffold

import (
	_ "embed"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// StubsFolder is where a new project keeps its handlers.
const StubsFolder = "handlers"

// ConfigSchemaFile gives editors completion for charter.yaml. It is hidden, so that no glob of sources takes it.
const ConfigSchemaFile = ".charter.schema.json"

// Starter is the contract of a project that was given none.
//
//go:embed starter.yaml
var Starter []byte

// plainPath matches the paths that YAML reads as strings without quotes.
var plainPath = lazyregexp.New(`^[\w.][\w./*-]*(/[\w*-]+|\.(json|ya?ml))$`)

// Config returns a charter.yaml. Stubs is the folder of the handlers, or empty.
func Config(sources, imports []string, stubs string) []byte {
	text := appendPaths([]byte("# yaml-language-server: $schema="+ConfigSchemaFile+"\nsources:\n"), sources)
	if len(imports) > 0 {
		text = appendPaths(append(text, "imports:\n"...), imports)
	}
	if stubs != "" {
		text = fmt.Appendf(text, "generate:\n  stubs: %s\n", stubs)
	}
	return text
}

func appendPaths(text []byte, names []string) []byte {
	for _, name := range names {
		if !plainPath.MatchString(name) {
			name = string(wire.AppendString(nil, name))
		}
		text = fmt.Appendf(text, "  - %s\n", name)
	}
	return text
}

// GoGenerate returns a file of the generated package that lets go generate run charter.
func GoGenerate(pkg string) []byte {
	file := jen.NewFile(pkg)
	file.Comment("//go:generate go tool charter gen")
	return []byte(file.GoString())
}

// NextSteps tells what to do with a new project, whose generated package is at apiPath, and whose handlers are in
// the folder stubs.
func NextSteps(serves, starter, tool bool, apiPath, stubs string) []string {
	command := "charter"
	if tool {
		command = "go tool charter"
	}
	lines := []string{"", "Next:"}
	if serves {
		lines = append(lines, "  Start the server:           go run ./cmd/server")
		if starter {
			lines = append(lines, `  See it refuse a request:    curl -i localhost:8080/notes -H 'Content-Type: application/json' -d '{"text": ""}'`)
		}
		lines = append(lines, "  Fill in the stubs in:       "+stubs+"/")
	} else {
		lines = append(lines, "  Import the types from:      "+apiPath)
	}
	return append(lines,
		"  After editing the contract: "+command+" gen",
		"  Before each commit:         "+command+" check")
}
