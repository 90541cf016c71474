package stubs

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/emit"
)

// folder is a parsed package. Stubs are written while the package does not compile, so there is no type information.
type folder struct {
	dir     string
	files   []*file
	types   map[string]declaredType
	methods map[string][]declaredMethod // by receiver
}

type file struct {
	name   string
	text   []byte
	syntax *ast.File
}

type declaredType struct {
	*ast.TypeSpec
	file *file
}

type declaredMethod struct {
	*ast.FuncDecl
	file *file
}

// readFolder reads the files of every platform, but no tests. A missing folder is empty.
func readFolder(dir string) (*folder, error) {
	f := &folder{dir: dir, types: map[string]declaredType{}, methods: map[string][]declaredMethod{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name[0] == '.' || name[0] == '_' {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		parsed, err := parse(filepath.Join(dir, name), text)
		if err != nil {
			return nil, fmt.Errorf("cannot tell which handlers exist: %w", err)
		}
		f.add(parsed)
	}
	return f, nil
}

func parse(name string, text []byte) (*file, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
	return &file{name: filepath.Base(name), text: text, syntax: syntax}, err
}

func (f *folder) add(file *file) {
	f.files = append(f.files, file)
	for _, decl := range file.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil && len(decl.Recv.List) == 1 {
				_, receiver := typeName(decl.Recv.List[0].Type)
				f.methods[receiver] = append(f.methods[receiver], declaredMethod{decl, file})
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					f.types[spec.Name.Name] = declaredType{spec, file}
				}
			}
		}
	}
}

// typeName returns the named type inside a type expression, or inside a value such as (*T)(nil), &T{} or new(T).
func typeName(expr ast.Expr) (qualifier, name string) {
	switch expr := expr.(type) {
	case *ast.Ident:
		return "", expr.Name
	case *ast.SelectorExpr:
		_, qualifier = typeName(expr.X)
		return qualifier, expr.Sel.Name
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.ParenExpr:
		return typeName(expr.X)
	case *ast.UnaryExpr:
		return typeName(expr.X)
	case *ast.IndexExpr:
		return typeName(expr.X)
	case *ast.IndexListExpr:
		return typeName(expr.X)
	case *ast.CompositeLit:
		return typeName(expr.Type)
	case *ast.CallExpr:
		_, name = typeName(expr.Fun)
		if name == "new" && len(expr.Args) == 1 {
			return typeName(expr.Args[0])
		}
		return typeName(expr.Fun)
	}
	return "", ""
}

// imports returns the file's imports by their names in the file.
func (f *file) imports() map[string]*ast.ImportSpec {
	imports := map[string]*ast.ImportSpec{}
	for _, spec := range f.syntax.Imports {
		if spec.Name != nil {
			imports[spec.Name.Name] = spec
		} else {
			imports[path.Base(importPath(spec))] = spec
		}
	}
	return imports
}

func importPath(spec *ast.ImportSpec) string {
	unquoted, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return unquoted
}

func (f *file) offset(pos token.Pos) int { return int(pos - f.syntax.FileStart) }

func (f *file) source(node ast.Node) string {
	return string(f.text[f.offset(node.Pos()):f.offset(node.End())])
}

// methodSet collects the methods of a type, with those that it gets by
// embedding: a stub would silently hide a promoted method.
type methodSet struct {
	module  *gomod.Module
	names   map[string]bool
	visited map[string]bool
	// promoted holds the methods that embedded types have, unless they are stubs too.
	promoted map[string]bool
	// unknownEmbedded is an embedded type whose methods cannot be read, or empty.
	unknownEmbedded string
}

func newMethodSet(module *gomod.Module, in *folder, name string) (*methodSet, error) {
	s := &methodSet{module: module, names: map[string]bool{}, visited: map[string]bool{}, promoted: map[string]bool{}}
	return s, s.add(in, name)
}

func (s *methodSet) add(in *folder, name string) error {
	declared, ok := in.types[name]
	key := in.dir + "." + name
	if !ok || s.visited[key] {
		return nil
	}
	s.visited[key] = true
	embedded := len(s.visited) > 1
	for _, method := range in.methods[name] {
		s.names[method.Name.Name] = true
		if embedded && !method.file.isUntouched(method.FuncDecl) {
			s.promoted[method.Name.Name] = true
		}
	}
	_, isInterface := declared.Type.(*ast.InterfaceType)
	var members []*ast.Field
	switch t := declared.Type.(type) {
	case *ast.StructType:
		members = t.Fields.List
	case *ast.InterfaceType:
		members = t.Methods.List
	default:
		members = []*ast.Field{{Type: t}}
	}
	for _, member := range members {
		for _, name := range member.Names {
			s.names[name.Name] = true
			s.promoted[name.Name] = s.promoted[name.Name] || embedded && isInterface
		}
		if len(member.Names) == 0 {
			if err := s.embed(in, declared.file, member.Type); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *methodSet) embed(in *folder, from *file, embedded ast.Expr) error {
	qualifier, name := typeName(embedded)
	if qualifier == "" {
		return s.add(in, name)
	}
	imported := ""
	if spec := from.imports()[qualifier]; spec != nil {
		imported = importPath(spec)
	}
	if dir := s.module.PackageDir(imported); dir != "" {
		other, err := readFolder(dir)
		if err != nil {
			return err
		}
		return s.add(other, name)
	}
	if imported == "" || !emit.IsStandard(imported) {
		s.unknownEmbedded = from.source(embedded)
	}
	return nil
}

// missing returns the stubs for which the set has no method.
func (s *methodSet) missing(stubs []gen.Stub) []gen.Stub {
	return slices.DeleteFunc(slices.Clone(stubs), func(stub gen.Stub) bool { return s.names[stub.Name] })
}
