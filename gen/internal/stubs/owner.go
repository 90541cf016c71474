package stubs

import (
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/gomod"
)

// assertedType returns the type of a declaration such as var _ api.Handler = (*T)(nil), or "".
func (f *folder) assertedType(iface string) string {
	for _, file := range f.files {
		for node := range ast.Preorder(file.syntax) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 {
				continue
			}
			from, declared := typeName(spec.Type)
			qualifier, name := typeName(spec.Values[0])
			if _, local := f.types[name]; declared == iface && from != "http" && from != "slog" && qualifier == "" && local {
				return name
			}
		}
	}
	return ""
}

// bestMatch returns the concrete type that has the most of the methods, or "" if none has any.
func (f *folder) bestMatch(module *gomod.Module, methods []gen.Stub) string {
	best, fewest := "", len(methods)
	for _, name := range slices.Sorted(maps.Keys(f.types)) {
		present, _ := newMethodSet(module, f, name) // what cannot be read does not count
		if _, abstract := f.types[name].Type.(*ast.InterfaceType); !abstract && len(present.missing(methods)) < fewest {
			best, fewest = name, len(present.missing(methods))
		}
	}
	return best
}

// authenticator returns the type that checks credentials, or "", and the type of its principal. A method that the user
// wrote takes priority over a stub.
func (f *folder) authenticator(operations []gen.Stub) (owner string, principal jen.Code) {
	principal = jen.Any()
	for _, name := range slices.Sorted(maps.Keys(f.methods)) {
		for _, m := range f.methods[name] {
			isOperation := func(stub gen.Stub) bool { return stub.Name == m.Name.Name }
			if !strings.HasPrefix(m.Name.Name, "Authenticate") || m.Type.Params.NumFields() < 2 || m.Type.Results.NumFields() < 2 || slices.ContainsFunc(operations, isOperation) {
				continue
			}
			owner, principal = name, m.file.typeCode(m.Type.Results.List[0].Type)
			if !m.file.isUntouched(m.FuncDecl) {
				return owner, principal
			}
		}
	}
	return owner, principal
}

// typeCode returns a type of this file for use in another.
func (f *file) typeCode(t ast.Expr) jen.Code {
	switch t := t.(type) {
	case *ast.StarExpr:
		return jen.Op("*").Add(f.typeCode(t.X))
	case *ast.SelectorExpr:
		if qualifier, name := typeName(t); f.imports()[qualifier] != nil {
			return jen.Qual(importPath(f.imports()[qualifier]), name)
		}
	}
	return jen.Id(f.source(t))
}

// receiver returns a receiver like those of the type's other methods.
func (f *folder) receiver(owner string) jen.Code {
	name, pointer := strings.ToLower(string([]rune(owner)[:1])), true
	if methods := f.methods[owner]; len(methods) > 0 {
		first := methods[0].Recv.List[0]
		_, pointer = first.Type.(*ast.StarExpr)
		if len(first.Names) == 1 {
			name = first.Names[0].Name
		}
	}
	receiver := jen.Id(name)
	if pointer {
		receiver.Op("*")
	}
	receiver.Id(owner)
	if params := f.types[owner].TypeParams; params != nil {
		receiver.Types(slices.Repeat([]jen.Code{jen.Id("_")}, params.NumFields())...)
	}
	return receiver
}

func (f *folder) declares(name string) bool {
	_, declared := f.types[name]
	return declared
}

func (f *folder) imports(path string) bool {
	return slices.ContainsFunc(f.files, func(file *file) bool {
		return slices.ContainsFunc(file.syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == path })
	})
}
