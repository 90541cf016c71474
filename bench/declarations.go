package main

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"
)

// declarationsOnly returns the Go files of a package with only its types, its constants and its exported functions,
// whose bodies are replaced by a panic. Compiling that is the floor of any package with the same interface.
func declarationsOnly(folder string) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range must(filepath.Glob(filepath.Join(folder, "*.go"))) {
		positions := token.NewFileSet()
		file := must(parser.ParseFile(positions, name, nil, 0))
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			if function, ok := decl.(*ast.FuncDecl); ok {
				return !function.Name.IsExported()
			}
			return decl.(*ast.GenDecl).Tok == token.VAR
		})
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				function.Body.List = []ast.Stmt{&ast.ExprStmt{X: must(parser.ParseExpr("panic(0)"))}}
			}
		}
		for _, spec := range slices.Clone(file.Imports) {
			if path := must(strconv.Unquote(spec.Path.Value)); !astutil.UsesImport(file, path) {
				astutil.DeleteImport(positions, file, path)
			}
		}
		var text bytes.Buffer
		check(format.Node(&text, positions, file))
		files[filepath.Base(name)] = text.Bytes()
	}
	return files
}
