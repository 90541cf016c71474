package ledger

import (
	"go/types"
	"slices"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/ledger/internal/emission"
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
		return slices.ContainsFunc(other.contract.Operations, func(op *model.Operation) bool { return op.ListsCode(code) })
	})
}
