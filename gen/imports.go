package gen

import (
	"path"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/equal"
	"github.com/charter/charter/gen/internal/operations"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Import is the package of another project, whose types are used in place of new ones.
type Import struct {
	// Path is the package's import path, and Folder the project's folder relative to the importer's.
	Path, Folder string
	// Code must have been generated with [Options.Exported], and for the same runtime.
	Code *Output
}

// schemaLocation identifies a schema across the contracts that read its file.
type schemaLocation struct{ file, pointer, name string }

type export struct {
	from *Import
	decl *shape.Decl
}

// importer finds the types of a contract's schemas in other packages.
type importer struct {
	shapes  *shape.Builder
	imports []Import
	// exports may have several for one location: the loader copies some schemas, and imports may share a file.
	exports  map[schemaLocation][]export
	equal    equal.Tables
	findings finding.List
}

// useImports makes shapes prefer the types of the imports. Of two that have a type, the first is used.
func useImports(c *model.Contract, shapes *shape.Builder, imports []Import) *importer {
	im := &importer{shapes: shapes, imports: imports, exports: map[schemaLocation][]export{}, equal: equal.Tables{}}
	own := map[string]bool{}
	for _, document := range c.Documents {
		own[document.File] = document.Source
	}
	shapes.PackageOf = map[string]string{}
	for i, from := range imports {
		shapes.Imports[from.Path] = true
		for _, document := range from.Code.contract.Documents {
			if file := path.Join(from.Folder, document.File); !own[file] && !document.Imported && shapes.PackageOf[file] == "" {
				shapes.PackageOf[file] = from.Path
			}
		}
		for _, decl := range from.Code.shapes.Exports() {
			s := decl.Schema
			if at := (schemaLocation{path.Join(from.Folder, s.Pos.Document()), s.Pointer, s.Name}); !own[at.file] {
				im.exports[at] = append(im.exports[at], export{&imports[i], decl})
			}
		}
	}
	if len(im.exports) > 0 {
		shapes.Find = im.find
	}
	return im
}

func (im *importer) find(s *model.Schema) (*shape.Decl, string) {
	candidates := im.exports[schemaLocation{s.Pos.Document(), s.Pointer, s.Name}]
	for _, found := range candidates {
		if im.equal.Equal(im.shapes.Compiler.Schema(s), found.from.Code.shapes.Compiler.Schema(found.decl.Schema)) {
			return found.decl, found.from.Path
		}
	}
	if len(candidates) > 0 && s.Name != "" {
		im.findings = append(im.findings, finding.Warnf(rule.ImportDiffers, s.Pos, "%s allows other values here than in %s, so it gets a Go type of its own", s.Name, candidates[0].from.Folder).
			WithFix("To share the type, move what extends it or changes it (a child of its discriminator, a $dynamicAnchor, an overlay) to that project."))
	}
	return nil, ""
}

// linkErrors makes each imported code refer to its variable in the first import that has one.
func (im *importer) linkErrors(c *model.Contract, codes []operations.Error) {
	importedFiles := c.ImportedFiles()
	for i, e := range codes {
		first := slices.IndexFunc(im.imports, func(from Import) bool { return from.Code.Errors[e.Code.Name()] != "" })
		if e.Row != nil && importedFiles[e.Row.Pos.Document()] && first >= 0 {
			from := im.imports[first]
			codes[i].Imported = jen.Qual(from.Path, from.Code.Errors[e.Code.Name()])
		}
	}
}
