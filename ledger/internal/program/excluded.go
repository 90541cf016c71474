package program

import (
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// addExcluded adds the files that this platform's build leaves out: a code that
// only the Windows build emits is still emitted.
func (p *Program) addExcluded() error {
	built, siblings := map[string]bool{}, map[string][]*ast.File{}
	for _, pkg := range p.Packages {
		siblings[pkg.Dir] = pkg.Syntax
		for _, name := range pkg.GoFiles {
			built[name] = true
		}
	}
	var excluded []string
	err := filepath.WalkDir(p.Module.Dir+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		name = filepath.Clean(name)
		switch {
		case err != nil, name == p.Module.Dir:
			return err
		case entry.IsDir():
			return p.visitFolder(name)
		case hidden(entry.Name()), built[name], filepath.Ext(name) != ".go":
		case strings.HasSuffix(name, "_test.go"):
			p.tests = append(p.tests, name)
		default:
			excluded = append(excluded, name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	files, err := p.typeCheckExcluded(excluded, siblings)
	p.Files = append(p.Files, files...)
	return err
}

// visitFolder skips the folders that the pattern ./... does.
func (p *Program) visitFolder(dir string) error {
	if base := filepath.Base(dir); hidden(base) || base == "testdata" || base == "vendor" || base == "node_modules" {
		return fs.SkipDir
	}
	if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
		p.Nested = append(p.Nested, p.Module.Folder(dir))
		return fs.SkipDir
	}
	return nil
}

func hidden(name string) bool { return name[0] == '.' || name[0] == '_' }

// Tests returns the hand-written test files. Each call parses them again.
func (p *Program) Tests() ([]*File, error) {
	siblings := map[string][]*ast.File{}
	for _, pkg := range p.Packages {
		if pkg.Types == p.API {
			siblings[pkg.Dir] = pkg.Syntax
		}
	}
	return p.typeCheckExcluded(p.tests, siblings)
}

// typeCheckExcluded resolves what it can in files that are not in the build, together
// with the built files of their folder. Type errors are expected: declarations conflict
// between platforms, and some imports are not loaded.
func (p *Program) typeCheckExcluded(names []string, siblings map[string][]*ast.File) ([]*File, error) {
	groups := map[string][]*ast.File{}
	for _, name := range names {
		file, err := parser.ParseFile(p.Fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if file != nil && hasIgnoreTag(file) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("the Go code does not compile:\n  %w", err)
		}
		key := filepath.Join(filepath.Dir(name), file.Name.Name)
		groups[key] = append(groups[key], file)
	}
	var files []*File
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		dir := filepath.Dir(key)
		info := &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		}
		config := types.Config{Importer: loadedImporter(p.byPath), FakeImportC: true, Error: func(error) {}}
		_, _ = config.Check(p.Module.ImportPath(dir), p.Fset, slices.Concat(groups[key], siblings[dir]), info)
		files = append(files, p.handWritten(dir, info, groups[key], true)...)
	}
	return files, nil
}

// hasIgnoreTag reports whether file is a script, which by convention no build includes.
func hasIgnoreTag(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if file.Package != token.NoPos && comment.Pos() > file.Package {
				return false
			}
			if expr, err := constraint.Parse(comment.Text); err == nil && expr.String() == "ignore" {
				return true
			}
		}
	}
	return false
}

type loadedImporter map[string]*types.Package

func (l loadedImporter) Import(path string) (*types.Package, error) {
	if pkg := l[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	return nil, fs.ErrNotExist
}
