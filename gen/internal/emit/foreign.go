package emit

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
	"golang.org/x/mod/module"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// standardPackages may be named in x-go-type with no x-go-type-import.
var standardPackages = map[string]string{
	"big": "math/big", "json": "encoding/json", "net": "net", "netip": "net/netip", "sql": "database/sql", "time": "time", "url": "net/url",
}

// foreignType returns the Go expression for an x-go-type. It is rebuilt from its syntax tree, so that only a type can
// reach the output.
func (e *Emitter) foreignType(t *shape.Type) *jen.Statement {
	s := t.Origin
	if e.foreign[t] == nil {
		expr, err := parser.ParseExpr(s.GoType)
		e.foreign[t] = e.typeExpr(expr, s)
		if err != nil || e.foreign[t] == nil {
			e.foreign[t] = jen.Any()
			e.Findings = append(e.Findings, finding.Errorf(rule.GoTypeInvalid, s.Pos, "x-go-type %q is not a Go type whose package is known", s.GoType).
				WithFix("write a type such as decimal.Decimal, and its package as x-go-type-import: {path: ...}"))
		}
	}
	return of(e.foreign[t])
}

// typeExpr returns nil for anything but a type.
func (e *Emitter) typeExpr(expr ast.Expr, s *model.Schema) jen.Code {
	compose := func(build func(parts []jen.Code) jen.Code, exprs ...ast.Expr) jen.Code {
		parts := make([]jen.Code, len(exprs))
		for i := range exprs {
			parts[i] = e.typeExpr(exprs[i], s)
			if parts[i] == nil {
				return nil
			}
		}
		return build(parts)
	}
	generic := func(parts []jen.Code) jen.Code { return of(parts[0]).Types(parts[1:]...) }
	switch x := expr.(type) {
	case *ast.Ident:
		// A name without a package is declared beside the generated code of the schema's own project.
		if declaring := cmp.Or(e.shapes.PackageOf[s.Pos.Document()], e.importPath); declaring != "" && types.Universe.Lookup(x.Name) == nil {
			return jen.Qual(declaring, x.Name)
		}
		return jen.Id(x.Name)
	case *ast.SelectorExpr:
		name := types.ExprString(x.X)
		path := cmp.Or(standardPackages[name], s.GoImport)
		if name == s.GoImportName || strings.HasSuffix(s.GoImport, "/"+name) {
			path = s.GoImport
		}
		if module.CheckImportPath(path) == nil {
			return jen.Qual(path, x.Sel.Name)
		}
	case *ast.StarExpr:
		return compose(func(parts []jen.Code) jen.Code { return jen.Op("*").Add(parts[0]) }, x.X)
	case *ast.ArrayType:
		length := jen.Null()
		if literal, ok := x.Len.(*ast.BasicLit); ok {
			length = jen.Op(literal.Value)
		} else if x.Len != nil {
			return nil
		}
		return compose(func(parts []jen.Code) jen.Code { return jen.Index(length).Add(parts[0]) }, x.Elt)
	case *ast.MapType:
		return compose(func(parts []jen.Code) jen.Code { return jen.Map(parts[0]).Add(parts[1]) }, x.Key, x.Value)
	case *ast.IndexExpr:
		return compose(generic, x.X, x.Index)
	case *ast.IndexListExpr:
		return compose(generic, append([]ast.Expr{x.X}, x.Indices...)...)
	case *ast.InterfaceType:
		if x.Methods.NumFields() == 0 {
			return jen.Any()
		}
	}
	return nil
}

// lowerNames are the lower-case names that generated code declares or imports.
var lowerNames = strings.Fields("a api auth b body both branch c call catalog client cmp context ctx d data decodeForm document e embed err errors f h http i impl io " +
	"item iter json key o ok options out page paging params r result runtime scheme serve start tagged time token unedited unsafe v value w wire x")

// aliasImports keeps the packages of x-go-type and of imported projects from sharing a name with anything that is
// generated.
func (e *Emitter) aliasImports(f *jen.File) {
	for imported := range e.shapes.Imports {
		// jennifer names a package by the letters and digits of its last element.
		name := packageName(imported)
		if name == "api" { // as most generated packages are called
			f.ImportAlias(imported, cmp.Or(packageName(path.Dir(imported)), "other")+name)
		} else if slices.Contains(lowerNames, name) && strings.Contains(imported, "/") && !slices.Contains([]string{"encoding/json", "net/http"}, imported) && imported != e.runtime {
			f.ImportAlias(imported, name+"pkg")
		}
	}
}

func packageName(importPath string) string {
	return strings.TrimLeft(notInNames.ReplaceAllString(strings.ToLower(path.Base(importPath)), ""), "0123456789")
}

var notInNames = lazyregexp.New(`[^a-z0-9]`)
