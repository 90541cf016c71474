package shape

import (
	"cmp"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// Finder returns the type that another generated package declares for s, and that package's import path. The
// declaration is nil if there is none.
type Finder func(s *model.Schema) (decl *Decl, importPath string)

// imports holds what a Builder has taken from other generated packages.
type imports struct {
	// Find may be nil. Set it before the first type is requested.
	Find Finder
	// PackageOf maps each file of an imported project to the import path of its package.
	PackageOf map[string]string
	// ImportedTables maps a table of this package's Compiler to the imported type that has its own copy of it.
	ImportedTables map[*wire.Schema]*Type
	// importedTypes has one entry for each imported declaration, however it was reached.
	importedTypes map[*names.Name]*Type
}

// Imported reports whether another generated package declares the type that t is, points to or wraps.
func (t *Type) Imported() bool {
	t = t.Value().Target()
	return t.Kind == Named && t.Decl.Package != ""
}

// imported returns the type that another package declares for s, or nil. A named schema gets an alias here.
func (b *Builder) imported(s *model.Schema) *Type {
	if b.Find == nil || !isShareable(s) {
		return nil
	}
	decl, importPath := b.Find(s)
	if decl == nil {
		return nil
	}
	t := b.importDecl(decl, importPath)
	if cmp.Or(decl.CopyOf, decl).Form >= Struct {
		b.ImportedTables[b.Compiler.Schema(s)] = t
	}
	if s.Name != "" {
		t = b.declare(&Decl{Name: b.schemaName(s), Form: Alias, Schema: s, Layout: s, Underlying: t})
	}
	b.values[s] = t
	return t
}

// importDecl returns a declaration of the package at importPath as this package sees it.
func (b *Builder) importDecl(decl *Decl, importPath string) *Type {
	if b.importedTypes == nil {
		b.importedTypes, b.ImportedTables = map[*names.Name]*Type{}, map[*wire.Schema]*Type{}
	}
	if t := b.importedTypes[decl.Name]; t != nil {
		return t
	}
	seen := *decl
	if seen.Package == "" { // or else that package has imported it too
		seen.Package = importPath
	}
	if seen.Form == Alias && seen.Underlying.Kind == Named {
		seen.Underlying, seen.target = b.importDecl(seen.Underlying.Decl, seen.Package), nil
	}
	b.importedTypes[decl.Name] = &Type{Kind: Named, Decl: &seen}
	return b.importedTypes[decl.Name]
}

// isShareable reports whether every contract that reads the file of s has the same schema, under the same pointer
// and name. One that was merged for a certain use may not.
func isShareable(s *model.Schema) bool { return s.Node != nil || s.Name != "" }

// Export prepares every type for other packages, whose clients may decode it. Call it before Finish.
func (b *Builder) Export() {
	b.Fill()
	for _, decl := range b.Exports() {
		b.Receive(&Type{Kind: Named, Decl: decl})
	}
}

// Exports returns the declarations that other packages may use: each is the type of a schema in the sources.
func (b *Builder) Exports() (decls []*Decl) {
	for _, decl := range b.Decls {
		if t := b.values[decl.Schema]; t != nil && t.Decl == decl && isShareable(decl.Schema) && decl.Purpose == "" {
			decls = append(decls, decl)
		}
	}
	return decls
}
