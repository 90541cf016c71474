package gocode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/project"

	gomodule "golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"
)

// module gives snippets the packages that a Go module can import.
type module struct {
	ctx    context.Context
	dir    string
	fset   *token.FileSet
	loaded map[string]*packages.Package
}

// Import implements [types.Importer].
func (m *module) Import(path string) (*types.Package, error) {
	switch pkg := m.loaded[path]; {
	case path == "unsafe":
		return types.Unsafe, nil
	case pkg == nil || pkg.Name == "":
		return nil, errors.New("the module has no such package")
	case slices.ContainsFunc(pkg.Errors, func(e packages.Error) bool { return !project.IsMissingEmbed(e.Msg) }):
		return nil, errors.New("it does not compile")
	default:
		return pkg.Types, nil
	}
}

func (m *module) load(mode packages.LoadMode, patterns ...string) ([]*packages.Package, error) {
	loaded, err := packages.Load(&packages.Config{Context: m.ctx, Dir: m.dir, Fset: m.fset, Mode: mode}, patterns...)
	if err != nil {
		return nil, fmt.Errorf("cannot load the Go packages of the fences marked compile: %w", err)
	}
	return loaded, nil
}

// loadImports loads what the snippets import, and adds the imports that an excerpt leaves out.
func (m *module) loadImports(snippets []*parsed) error {
	byName, err := m.packagesByName()
	if err != nil {
		return err
	}
	needed := map[string]bool{}
	for _, p := range snippets {
		for _, spec := range slices.Concat(p.code.Imports, p.context.Imports) {
			needed[importPath(spec)] = true
		}
		for name := range selections(p.code, p.context) {
			for _, path := range byName[name] {
				needed[path] = true
			}
		}
	}
	// A page's text must not become a flag or a pattern of the go command.
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(needed)), func(path string) bool { return gomodule.CheckImportPath(path) != nil || isPattern(path) })
	m.loaded = map[string]*packages.Package{}
	if len(paths) > 0 {
		loaded, err := m.load(packages.NeedName|packages.NeedTypes, paths...)
		if err != nil {
			return err
		}
		for _, pkg := range loaded {
			m.loaded[pkg.PkgPath] = pkg
		}
	}
	for _, p := range snippets {
		if !p.whole {
			m.addImports(p.code, p, byName)
		}
		m.addImports(p.context, p, byName)
	}
	return nil
}

func isPattern(path string) bool {
	return strings.Contains(path, "...") || slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, path)
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

// packagesByName lists the import paths that a name may stand for: the module's own packages, then
// those that they import, then the standard library.
func (m *module) packagesByName() (map[string][]string, error) {
	roots, err := m.load(packages.NeedName|packages.NeedImports|packages.NeedDeps|packages.NeedModule, "std", "work", "./...")
	if err != nil {
		return nil, err
	}
	slices.SortFunc(roots, func(a, b *packages.Package) int {
		return cmp.Or(len(a.PkgPath)-len(b.PkgPath), cmp.Compare(a.PkgPath, b.PkgPath))
	})
	var own, imported, standard []*packages.Package
	for _, pkg := range roots {
		if pkg.Module != nil {
			own = append(own, pkg)
			for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
				imported = append(imported, pkg.Imports[path])
			}
		} else if !strings.Contains(pkg.PkgPath, "internal") && !strings.HasPrefix(pkg.PkgPath, "vendor/") {
			standard = append(standard, pkg)
		}
	}
	byName := map[string][]string{}
	for _, pkg := range slices.Concat(own, imported, standard) {
		if pkg.Name != "main" && !slices.Contains(byName[pkg.Name], pkg.PkgPath) {
			byName[pkg.Name] = append(byName[pkg.Name], pkg.PkgPath)
		}
	}
	return byName, nil
}

// selections returns the names after each identifier and a dot. Some of the identifiers are packages.
func selections(files ...*ast.File) map[string][]string {
	selected := map[string][]string{}
	for _, file := range files {
		for n := range ast.Preorder(file) {
			if selector, ok := n.(*ast.SelectorExpr); ok {
				if base, ok := selector.X.(*ast.Ident); ok {
					selected[base.Name] = append(selected[base.Name], selector.Sel.Name)
				}
			}
		}
	}
	return selected
}

// addImports imports a package for each name before a dot that is not declared at the top level.
func (m *module) addImports(file *ast.File, p *parsed, byName map[string][]string) {
	declared, own, fromContext := declaredNames(p.code, p.context), m.importsOf(file), m.importsOf(p.context)
	for name, members := range selections(file) {
		path := cmp.Or(fromContext[name], m.bestPackage(byName[name], members))
		if path != "" && own[name] == "" && !declared[name] {
			spec := &ast.ImportSpec{Name: &ast.Ident{NamePos: file.Name.Pos(), Name: name}, Path: &ast.BasicLit{ValuePos: file.Name.Pos(), Kind: token.STRING, Value: strconv.Quote(path)}}
			file.Decls = slices.Insert(file.Decls, 0, ast.Decl(&ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}}))
		}
	}
}

// importsOf returns the paths that a file imports, by name.
func (m *module) importsOf(file *ast.File) map[string]string {
	paths := map[string]string{}
	for _, spec := range file.Imports {
		path := importPath(spec)
		name := path[strings.LastIndexByte(path, '/')+1:]
		if spec.Name != nil {
			name = spec.Name.Name
		} else if pkg := m.loaded[path]; pkg != nil {
			name = cmp.Or(pkg.Name, name)
		}
		paths[name] = path
	}
	return paths
}

// bestPackage returns the first of the packages that has the most of the members.
func (m *module) bestPackage(paths, members []string) (best string) {
	most := -1
	for _, path := range paths {
		count := 0
		for _, member := range members {
			if pkg := m.loaded[path]; pkg != nil && pkg.Types != nil && pkg.Types.Scope().Lookup(member) != nil {
				count++
			}
		}
		if count > most {
			best, most = path, count
		}
	}
	return best
}

func declaredNames(files ...*ast.File) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				names[n.Name.Name] = names[n.Name.Name] || n.Recv == nil
			case *ast.TypeSpec:
				names[n.Name.Name] = true
			case *ast.ValueSpec:
				for _, name := range n.Names {
					names[name.Name] = true
				}
			default:
				return true
			}
			return false
		})
	}
	return names
}
