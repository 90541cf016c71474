package gomod

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/project"
)

// CanImport reports whether code in m can import the packages of the module with that path.
func (m *Module) CanImport(modulePath string) bool {
	return m.Path == modulePath || slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool { return r.Mod.Path == modulePath }) ||
		slices.ContainsFunc(m.workspace(), func(other *Module) bool { return other.Path == modulePath })
}

// PackageDir returns the folder of a package that is in m, in its workspace, or in a folder that replaces one of its
// requirements. It returns "" for any other package.
func (m *Module) PackageDir(importPath string) string {
	modules := append(m.workspace(), m)
	for _, r := range m.file.Replace {
		if r.New.Version == "" {
			modules = append(modules, &Module{Path: r.Old.Path, Dir: project.Absolute(m.Dir, r.New.Path)})
		}
	}
	dir, longest := "", 0
	for _, other := range modules {
		if rest, found := strings.CutPrefix(importPath+"/", other.Path+"/"); found && len(other.Path) > longest {
			dir, longest = filepath.Join(other.Dir, rest), len(other.Path)
		}
	}
	return dir
}

// workspace returns the modules of the go.work that uses m. It returns none if that file or a module of it is broken,
// which the go command reports.
func (m *Module) workspace() (modules []*Module) {
	name := os.Getenv("GOWORK")
	if name == "" || name == "auto" {
		name = filepath.Join(load.Enclosing(m.Dir, "go.work"), "go.work")
	}
	data, err := os.ReadFile(name)
	if err != nil || !filepath.IsAbs(name) { // GOWORK is off, or there is no such file
		return nil
	}
	file, err := modfile.ParseWork(name, data, nil)
	if err != nil {
		return nil
	}
	for _, use := range file.Use {
		other, err := Find(project.Absolute(filepath.Dir(name), use.Path))
		if other == nil || err != nil {
			return nil
		}
		modules = append(modules, other)
	}
	if !slices.ContainsFunc(modules, func(other *Module) bool { return other.Path == m.Path }) {
		return nil
	}
	return modules
}
