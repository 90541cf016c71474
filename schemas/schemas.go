// Package schemas validates JSON against a JSON Schema, or a schema of an OpenAPI
// document, that is only known at run time. Its results and messages are the same as
// those of generated servers.
//
// It reads drafts 4, 6, 7, 2019-09 and 2020-12, in JSON or YAML. Numbers compare as
// the decimals written, patterns are ECMA-262, and known formats are asserted.
package schemas

import (
	"io/fs"
	"testing/fstest"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/finding"
)

// Options change how a schema is read and applied. Nil means the defaults.
type Options struct {
	// FS holds the schema's file and those that it refers to, such as an
	// [embed.FS]. By default they are read from the current folder and from the
	// schema's own. A $ref never reaches another folder, or the network.
	FS fs.FS
	// Map gives, for each URL prefix, the folder that holds its files.
	Map map[string]string
	// Dialect applies to a schema that has no $schema: draft4, draft6, draft7,
	// draft2019-09, openapi3.0 or, by default, draft2020-12.
	Dialect string
	// SkipFormats makes format an annotation.
	SkipFormats bool
	// Limits bound the work that one value may cause.
	Limits Limits
}

type (
	// Limits bound the work that one value may cause. A zero field takes its default.
	Limits = wire.Limits
	// Invalid is the error for a value that fails its schema.
	Invalid = wire.Invalid
	// Violation is one way in which a value fails its schema.
	Violation = wire.Violation

	// Failure is the error for a schema that cannot be compiled. Its field Findings
	// lists every problem.
	Failure = finding.Failure
	// Finding is one problem in a schema. Its fields include Rule, Pos, Message and Fix.
	Finding = finding.Finding
	// Findings is a list of problems in a schema.
	Findings = finding.List
)

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	// Warnings lists the problems that did not stop compilation, such as a keyword that has no effect.
	Warnings Findings

	table   *wire.Schema
	options wire.Options
}

// CompileFile compiles the schema in a file. The path may end in # and a JSON
// Pointer, an anchor or a schema's name, as in "openapi.yaml#Order".
//
// For a broken schema the error is a [*Failure], which lists every problem with its position.
func CompileFile(path string, o *Options) (*Schema, error) {
	if o == nil {
		o = &Options{}
	}
	dialect, err := load.ParseDialect(o.Dialect)
	if err != nil {
		return nil, err
	}
	file, fragment := load.SplitReference(path)
	s, findings := load.Schema(file, fragment, load.Options{FS: o.FS, Map: o.Map, Dialect: dialect})
	if err := findings.Err(); err != nil {
		return nil, err
	}
	return &Schema{Warnings: findings, table: compile.New().Schema(s), options: wire.Options{SkipFormats: o.SkipFormats, Limits: o.Limits}}, nil
}

// Compile is [CompileFile] for a schema's text. Its references reach no files but those of o.FS.
func Compile(text []byte, o *Options) (*Schema, error) {
	const name = "schema"
	var options Options
	if o != nil {
		options = *o
	}
	options.FS = overlay{name, fstest.MapFS{name: {Data: text}}, options.FS}
	return CompileFile(name, &options)
}

// overlay is a file system with one more file.
type overlay struct {
	name       string
	file, rest fs.FS
}

func (o overlay) Open(name string) (fs.File, error) {
	if name == o.name || o.rest == nil {
		return o.file.Open(name)
	}
	return o.rest.Open(name)
}

// Validate returns nil if data is one JSON value that the schema accepts, and
// otherwise an [*Invalid]. It allocates nothing for a valid value.
func (s *Schema) Validate(data []byte) error { return s.table.Validate(data, &s.options) }

// Accepts is [Schema.Validate] without the list of violations, and stops at the first.
func (s *Schema) Accepts(data []byte) bool { return s.table.Accepts(data, &s.options) }
