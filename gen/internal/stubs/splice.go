package stubs

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/emit"
)

// splice replaces a range of a file's bytes.
type splice struct {
	start, end int
	text       string
}

// edited returns the file's text after the splices, with the imports that they
// need and without those that they left unused. All other bytes stay as they
// are, line ends included.
func (f *file) edited(splices []splice, needs map[string]*ast.ImportSpec) ([]byte, error) {
	after, err := parse(f.name, f.spliced(splices))
	if err != nil {
		return nil, err
	}
	splices = nil
	before, now, imports := f.qualifiers(), after.qualifiers(), after.imports()
	for name, spec := range imports {
		if before[name] && !now[name] {
			splices = append(splices, after.dropImport(spec))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(needs)) {
		if now[name] && imports[name] == nil {
			splices = append(splices, after.addImport(needs[name]))
		}
	}
	text := after.spliced(splices)
	if formatted, err := format.Source(f.text); err != nil || !bytes.Equal(formatted, disk.Normal(f.text)) {
		return text, nil //nolint:nilerr // A file that gofmt would change is left as its author formatted it.
	}
	formatted, err := format.Source(text)
	return []byte(f.lineEnds(string(formatted))), err
}

func (f *file) spliced(splices []splice) []byte {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var text []byte
	at := 0
	for _, s := range splices {
		text = append(append(text, f.text[at:s.start]...), f.lineEnds(s.text)...)
		at = s.end
	}
	return append(text, f.text[at:]...)
}

func (f *file) lineEnds(text string) string {
	if bytes.Contains(f.text, []byte("\r\n")) {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// qualifiers returns the names that are used before a dot.
func (f *file) qualifiers() map[string]bool {
	names := map[string]bool{}
	for node := range ast.Preorder(f.syntax) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				names[name.Name] = true
			}
		}
	}
	return names
}

func (f *file) importDecls() []*ast.GenDecl {
	var decls []*ast.GenDecl
	for _, decl := range f.syntax.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			decls = append(decls, decl)
		}
	}
	return decls
}

func (f *file) dropImport(spec *ast.ImportSpec) splice {
	var dropped ast.Node = spec
	for _, decl := range f.importDecls() {
		if !decl.Lparen.IsValid() && decl.Specs[0] == spec {
			dropped = decl
		}
	}
	return f.dropLines(dropped.Pos(), dropped.End())
}

// dropLines removes a range, and its line end if nothing else is on its lines.
func (f *file) dropLines(from, to token.Pos) splice {
	start, end := f.offset(from), f.offset(to)
	head := bytes.TrimRight(f.text[:start], " \t")
	if tail := bytes.TrimPrefix(f.text[end:], []byte("\r")); bytes.HasSuffix(head, []byte("\n")) && bytes.HasPrefix(tail, []byte("\n")) {
		start, end = len(head), len(f.text)-len(tail)+1
	}
	return splice{start: start, end: end}
}

func (f *file) addImport(spec *ast.ImportSpec) splice {
	line := spec.Path.Value
	if spec.Name != nil {
		line = spec.Name.Name + " " + line
	}
	for _, decl := range f.importDecls() {
		if !decl.Lparen.IsValid() {
			continue
		}
		if !emit.IsStandard(importPath(spec)) {
			at := f.offset(decl.Rparen)
			return splice{at, at, "\n\t" + line + "\n"}
		}
		at := f.offset(decl.Lparen) + 1
		if f.text[at] != '\r' && f.text[at] != '\n' {
			line += "\n"
		}
		return splice{at, at, "\n\t" + line}
	}
	at := f.offset(f.syntax.Name.End())
	return splice{at, at, "\n\nimport " + line}
}
