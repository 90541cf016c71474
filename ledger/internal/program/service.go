package program

import (
	"go/ast"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Service returns the part of the module that belongs to the project. If the project is in a subfolder
// with a main package at or under it, that is the folder's packages and all that they import. Other
// services of the module are then left out. Otherwise it is the whole module.
func (p *Program) Service() *Program {
	folder := p.Module.Folder(p.root)
	inFolder := func(name string) bool { return strings.HasPrefix(name+"/", folder+"/") }
	if folder == "." || !slices.ContainsFunc(p.Packages, func(pkg *packages.Package) bool { return pkg.Name == "main" && inFolder(p.Module.Folder(pkg.Dir)) }) {
		return p
	}
	var queue []string
	imports := map[string][]string{}
	for _, pkg := range p.Packages {
		for _, imported := range pkg.Types.Imports() {
			imports[pkg.PkgPath] = append(imports[pkg.PkgPath], imported.Path())
		}
	}
	for _, file := range p.Files { // these add the imports of other platforms
		from := p.ImportPath(file)
		for _, spec := range file.Syntax.Node().(*ast.File).Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			imports[from] = append(imports[from], imported)
		}
		if inFolder(file.Folder) {
			queue = append(queue, from)
		}
	}
	reached := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]], queue = true, append(queue, imports[queue[0]]...)
		}
	}
	service := *p
	service.folder = folder + "/"
	service.Files = slices.DeleteFunc(slices.Clone(p.Files), func(file *File) bool { return !reached[p.ImportPath(file)] })
	return &service
}

// Shared reports whether a file is outside the folder of a [Program.Service], so that other services may use what it declares.
func (p *Program) Shared(file *File) bool { return !strings.HasPrefix(file.Folder+"/", p.folder) }

// ImportPath returns that of a file's package.
func (p *Program) ImportPath(file *File) string { return path.Join(p.Module.Path, file.Folder) }

// Root returns the absolute folder of the project.
func (p *Program) Root() string { return p.root }
