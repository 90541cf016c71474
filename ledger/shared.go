package ledger

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

// This file follows a contract's schemas and error codes into the other projects that share them.

// importer is a project that imports the one under analysis.
type importer struct {
	project  *project.Project
	contract *model.Contract
	// module is nil if it is in none.
	module *gomod.Module
}

func (a *Analysis) findImporters() (importers []importer) {
	for _, p := range a.project.Importers() {
		// What is wrong with an importer is for its own check to report.
		c, _ := p.Load()
		module, _ := gomod.Find(p.Root)
		importers = append(importers, importer{p, c, module})
	}
	return importers
}

// reachedByImporters returns the schemas that an importer's contract reaches, or that Go code in its module uses.
func (a *Analysis) reachedByImporters(code *goCode) (schemas []*model.Schema, notChecked []string) {
	reached, modules := map[schemaLocation]bool{}, map[string]bool{code.Module.Dir: true}
	for _, other := range a.importers() {
		for _, s := range other.contract.Schemas {
			reached[schemaLocation{finding.Rebase(s.Pos.Document(), other.project.Root, a.project.Root), s.Pointer}] = true
		}
		if other.module == nil || modules[other.module.Dir] {
			continue
		}
		modules[other.module.Dir] = true
		loaded, err := a.loadModule(other.module)
		if err != nil {
			notChecked = append(notChecked, "liveness: uses in the module "+other.module.Path+", which does not compile")
			continue
		}
		schemas = append(schemas, code.usedBy(loaded.Files)...)
	}
	for _, s := range a.contract.Schemas {
		if reached[locationOf(s)] {
			schemas = append(schemas, s)
		}
	}
	return schemas, notChecked
}

// importerModules is the code of the importers in other modules.
type importerModules struct {
	read []importerModule
	// unread are the importers that are in no module, or in one that does not compile.
	unread []importer
	// unknown is set if the project is released on its own, so that it may have importers anywhere.
	unknown bool
}

type importerModule struct {
	*emitters
	variables []codeVariable
}

func (a *Analysis) importerModules(own *gomod.Module) (m importerModules) {
	m.unknown = a.project.Config.Generate.Exports
	for _, other := range a.importers() {
		if other.module == nil {
			m.unread = append(m.unread, other)
			continue
		}
		if other.module.Dir == own.Dir || m.hold(other.module.Dir) {
			continue
		}
		if loaded, err := a.loadModule(other.module); err != nil {
			m.unread = append(m.unread, other)
		} else {
			m.read = append(m.read, importerModule{&emitters{Program: loaded, finder: emission.NewFinder(loaded)}, codeVariables(loaded)})
		}
	}
	return m
}

// hold reports whether a folder belongs to one of the modules that were read.
func (m importerModules) hold(dir string) bool {
	module, _ := gomod.Find(dir)
	return module != nil && slices.ContainsFunc(m.read, func(other importerModule) bool { return other.Module.Dir == module.Dir })
}

// sitesOf returns the emissions of a code that own declares, through its variable or an importer's.
func (m importerModules) sitesOf(own *emitters, code string) (sites []site) {
	if own.generated == nil {
		return nil
	}
	value := own.generated.errorValues(code)[0]
	for _, other := range m.read {
		var values []types.Object
		for _, v := range other.variables {
			// Each module is loaded on its own, and has its own object for the variable.
			if v.imported == nil || v.imported.Name() != value.Name() || v.imported.Pkg().Path() != value.Pkg().Path() {
				continue
			}
			if values == nil {
				values = append(values, v.imported)
			}
			values = append(values, v.Object)
		}
		for _, v := range values {
			sites = append(sites, other.sitesOf(own.Module, other.finder.Of(v))...)
		}
	}
	return sites
}

// unreadImporterLists reports whether an operation may list a code, where its handler cannot be seen.
func (m importerModules) unreadImporterLists(code string) bool {
	return m.unknown || slices.ContainsFunc(m.unread, func(other importer) bool {
		return slices.ContainsFunc(other.contract.Operations, func(op *model.Operation) bool {
			return slices.ContainsFunc(op.Errors, func(listed model.Mention) bool { return listed.Name == code })
		})
	})
}

// codeVariable is a variable that charter generated for a code, in any package of the module.
type codeVariable struct {
	types.Object
	// imported is the variable that it copies. If that is nil, row holds the arguments that declare it.
	imported types.Object
	row      string
}

func codeVariables(p *program.Program) (variables []codeVariable) {
	for _, pkg := range p.Packages {
		for _, init := range pkg.TypesInfo.InitOrder {
			if p.HandWritten(init.Lhs[0].Pos()) {
				continue
			}
			switch value := init.Rhs.(type) {
			case *ast.SelectorExpr:
				variables = append(variables, codeVariable{Object: init.Lhs[0], imported: pkg.TypesInfo.Uses[value.Sel]})
			case *ast.CallExpr:
				if calls(value, "DeclareDetails") {
					value, _ = value.Args[0].(*ast.CallExpr)
				}
				if calls(value, "DeclareCode") {
					variables = append(variables, codeVariable{Object: init.Lhs[0], row: types.ExprString(value)})
				}
			}
		}
	}
	return variables
}

// declarations counts the generated packages of the module that declare a code of this name.
func (c *goCode) declarations(name string) (count int) {
	for _, v := range c.codeVariables {
		if strings.Contains(v.row, "DeclareCode("+strconv.Quote(name)+",") {
			count++
		}
	}
	return count
}

func calls(call *ast.CallExpr, name string) bool {
	if call == nil {
		return false
	}
	callee, ok := call.Fun.(*ast.SelectorExpr)
	return ok && callee.Sel.Name == name
}

// sameCode returns the other packages' variables that hold the same code as value: those that import it or that it
// imports, and those that another contract declares alike.
func (c *goCode) sameCode(value types.Object) (imported, alike []types.Object) {
	i := slices.IndexFunc(c.codeVariables, func(v codeVariable) bool { return v.Object == value })
	if i < 0 {
		return nil, nil
	}
	own := c.codeVariables[i]
	if own.imported != nil {
		value, imported = own.imported, []types.Object{own.imported}
	}
	for _, other := range c.codeVariables {
		switch {
		case other == own:
		case other.imported == value:
			imported = append(imported, other.Object)
		case own.row != "" && other.row == own.row:
			alike = append(alike, other.Object)
		}
	}
	return imported, alike
}

// ofOtherVariables returns the emissions of a code through other packages' variables. Another contract that declares
// the code alike has owners of its own, so its variable counts only where an owner of row emits it.
func (e *emitters) ofOtherVariables(row *model.ErrorCode, value types.Object) (emissions []emission.Emission) {
	imported, alike := e.generated.sameCode(value)
	for _, other := range imported {
		emissions = append(emissions, e.finder.Of(other)...)
	}
	for _, other := range alike {
		emissions = append(emissions, slices.DeleteFunc(e.finder.Of(other), func(at emission.Emission) bool {
			return !slices.ContainsFunc(row.Owners, func(owner model.Mention) bool { return ownerFolder(owner) == at.Folder })
		})...)
	}
	return emissions
}
