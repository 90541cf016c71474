// Package gen turns a contract into a Go package: it chooses the shapes,
// assigns every name in one pass, and prints the code.
package gen

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/operations"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/view"
)

// RuntimePath is the import path of the runtime in charter's own module.
const RuntimePath = "github.com/charter/charter/runtime"

// Options say what to generate. The zero value generates every part, in package api.
type Options struct {
	Package string
	// Runtime is the import path of the runtime; RuntimePath by default.
	Runtime string
	// Parts are any of types, server, client and middleware; the first three by default.
	// Types are generated unless middleware is the only part.
	Parts []string
	// Tags keeps only the operations that have one of them, and the schemas that those reach.
	Tags []string
	// Imports are the packages of the imported projects, each after those that it imports.
	Imports []Import
	// Exported adds what the packages of importing projects need.
	Exported bool
	// Originals is [Output.Originals] of the last run. It may be nil.
	Originals []string
}

// Output is a generated package, in memory.
type Output struct {
	// Files maps a name within the package's folder to its text.
	Files map[string][]byte
	// Types are the Go types declared for schemas.
	Types []Type
	Names Names
	// Operations are those that are generated: not planned, and not filtered out. Webhooks are not among them.
	Operations []Operation
	// Errors maps each code, the standard ones too, to its variable.
	Errors map[string]string
	// Originals are the types of the named schemas that stand for their copies. Given to the next run, they keep
	// the copies although a new schema says the same.
	Originals []string

	contract *model.Contract
	shapes   *shape.Builder
	api      *operations.API
	emitter  *emit.Emitter
}

// Type links a Go type to its schema. A type that schemas share is listed under the name of each, with that schema's
// own fields and parts.
type Type struct {
	Name   string
	Schema *model.Schema
	Fields []Field
	// Parts name the types of its items, values or branches. It is empty if there are Fields.
	Parts []string
}

// Field links a struct's field to its property.
type Field struct {
	Name string
	// Getter is the method that reads the field with its default, or empty.
	Getter string
	Key    string
	// Type names the declared type that it is, points to, lists or wraps. It is empty if this package declares none.
	Type string
	// Schema is the property's, flattened.
	Schema *model.Schema
}

// Code generates the package of a contract. The output is nil if the findings hold an error.
func Code(c *model.Contract, o Options) (*Output, finding.List) {
	var shapes *shape.Builder
	var imported *importer
	var api *operations.API
	tooLarge := withinBudget(c, func(compiler *compile.Compiler) {
		shapes = shape.NewBuilder(c, compiler)
		shapes.Originals = o.Originals
		imported = useImports(c, shapes, o.Imports)
		api = chooseTypes(c, shapes, imported, o)
	})
	if tooLarge != nil {
		return nil, tooLarge
	}

	e := emit.New(shapes, cmp.Or(o.Package, "api"), cmp.Or(o.Runtime, RuntimePath), origin(c))
	texts, err := render(e, api, o.Exported)
	e.Findings = slices.Concat(e.Findings, api.Findings, imported.findings, repeatedSources(c, shapes))
	if e.Findings.Failed() {
		return nil, e.Findings
	}
	if err != nil {
		return nil, append(e.Findings, finding.Errorf(rule.GeneratorFault, source.Position{File: origin(c), Line: 1, Column: 1}, "%v", err))
	}
	if api.Serves() {
		texts[operations.DocumentFile] = bundle.Document(c)
		if api.HasServerOnly() {
			texts[operations.CompleteDocumentFile] = bundle.Complete(c)
		}
		if api.HasExampleCalls() {
			texts[operations.CallsFile] = view.StoreCalls(c, newCalls(api, shapes, o).Call)
		}
	}
	out := &Output{Files: texts, Types: typesOf(shapes), Originals: shapes.Originals, contract: c, shapes: shapes, api: api, emitter: e}
	out.describeOperations()
	return out, e.Findings
}

// chooseTypes builds and names the types of the schemas and the operations.
func chooseTypes(c *model.Contract, shapes *shape.Builder, imported *importer, o Options) *operations.API {
	tablesOnly := slices.Equal(o.Parts, []string{"middleware"})
	if len(o.Tags) == 0 && !tablesOnly {
		for _, s := range c.Schemas {
			shapes.Type(s, shape.NameHint{})
		}
	}
	has := func(part string) bool { return len(o.Parts) == 0 || slices.Contains(o.Parts, part) }
	api := operations.New(c, shapes, operations.Options{
		Server: has("server"), Client: has("client"), Middleware: slices.Contains(o.Parts, "middleware"), TablesOnly: tablesOnly, Tags: o.Tags,
	})
	imported.linkErrors(c, api.Errors)
	if o.Exported {
		shapes.Export()
	}
	shapes.Finish()
	return api
}

// origin names the first sources.
func origin(c *model.Contract) string {
	var files []string
	for _, document := range c.Documents {
		if document.Source {
			files = append(files, document.File)
		}
	}
	if len(files) > 3 {
		return files[0] + " and other sources"
	}
	return strings.Join(files, ", ")
}

// render prints the Go files. Each becomes a draft as soon as it can, since
// jennifer's trees are most of the memory that a large contract takes.
func render(e *emit.Emitter, api *operations.API, exported bool) (map[string][]byte, error) {
	drafts := map[string][]byte{}
	var failures []error
	draft := func(name string, f *emit.Files, fill func(*emit.Files)) {
		fill(f)
		texts, err := f.Drafts(name)
		maps.Copy(drafts, texts)
		failures = append(failures, err)
	}
	if !api.TablesOnly {
		draft("types.go", e.Files(), e.Declarations)
		draft("json.go", e.Files(), e.Codecs)
	}
	if e.HasCopies() {
		draft("aliases.go", e.Files(), e.Copies)
	}
	if exported {
		draft("exports.go", e.Files(), func(f *emit.Files) {
			f.Add(emit.Comment("Other projects import this one. While this file exists, charter gen removes no package from a copied runtime, since they may need it."))
		})
	}
	for name, f := range api.Files(e) {
		draft(name, f, func(*emit.Files) {})
	}
	draft("schemas.go", e.Files(), func(f *emit.Files) {
		f.Add(emit.Comment("If this does not compile, this code was generated for another version of the runtime: run charter gen.")).
			Const().Id("_").Op("=").Add(e.Runtime("RunCharterGenIfThisIsUndefinedV2")).Line()
		e.Tables(f)
	})
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return formatAll(drafts)
}

func formatAll(files map[string][]byte) (map[string][]byte, error) {
	names := slices.Sorted(maps.Keys(files))
	texts := make([][]byte, len(names))
	var group errgroup.Group
	group.SetLimit(2) // limits memory use
	for i, name := range names {
		group.Go(func() (err error) {
			texts[i], err = emit.Format(files[name])
			return err
		})
	}
	err := group.Wait()
	for i, name := range names {
		files[name] = texts[i]
	}
	return files, err
}

func typesOf(shapes *shape.Builder) []Type {
	types := make([]Type, len(shapes.Decls))
	for i, decl := range shapes.Decls {
		t := Type{Name: decl.Name.String(), Schema: decl.Schema}
		var parts []*shape.Type
		for _, f := range decl.Fields {
			if cmp.Or(decl.CopyOf, decl).Form != shape.Struct {
				parts = append(parts, f.Type)
				continue
			}
			field := Field{Name: f.Name.String(), Key: f.Key, Type: declaredName(f.Type), Schema: f.Schema}
			if f.Getter != nil {
				field.Getter = f.Getter.String()
			}
			t.Fields = append(t.Fields, field)
		}
		if decl.Rest != nil && t.Fields == nil {
			parts = append(parts, decl.Rest.Type)
		}
		for _, part := range append(parts, decl.OwnUnderlying()) {
			if name := declaredName(part); name != "" {
				t.Parts = append(t.Parts, name)
			}
		}
		types[i] = t
	}
	return types
}

func declaredName(t *shape.Type) string {
	for t != nil && t.Kind != shape.Named {
		t = t.Elem
	}
	if t == nil || t.Decl.Package != "" {
		return ""
	}
	return t.Decl.Name.String()
}
