package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// planImports plans the imported projects, and sets p.imports to those that have Go code. The schemas of the others
// get their types in this package.
func (p *Plan) planImports() error {
	for _, imported := range p.project.Imports {
		plan, err := p.workspace.planImport(imported)
		if err != nil {
			return err
		}
		p.Findings = append(p.Findings, plan.Findings.Errors().Rebased(imported.Root, p.project.Root)...)
		if plan.Code != nil {
			p.imports = append(p.imports, plan)
		}
	}
	return nil
}

func (w *Workspace) planImport(p *project.Project) (*Plan, error) {
	if plan := w.plans[p.Root]; plan != nil {
		return plan, nil
	}
	c, err := p.Contract()
	if err != nil {
		return nil, err
	}
	return w.Plan(p, c)
}

// ImportedAPIs returns the import paths of the imported projects' packages.
func (p *Plan) ImportedAPIs() (paths []string) {
	for _, other := range p.imports {
		paths = append(paths, other.API)
	}
	return paths
}

// usableImports returns the imports for the generator. It adds a finding if this package cannot use one.
func (p *Plan) usableImports() (imports []gen.Import) {
	for _, other := range p.imports {
		folder := p.project.Relative(other.project.Root)
		unusable := func(format string, args ...any) finding.Finding {
			return finding.Errorf(rule.ImportUnusable, p.project.ImportPos(other.project), format, args...)
		}
		switch {
		case !p.Module.CanImport(other.Module.Path):
			p.Findings = append(p.Findings, unusable("%s is in the module %s, which %s cannot import", folder, other.Module.Path, p.Module.Path).
				WithFix("Add both modules to a go.work, or add a require and a replace for it to go.mod."))
		case !isVisible(other.API, p.API):
			p.Findings = append(p.Findings, unusable("the package of %s is %s, which is internal", folder, other.API).
				WithFix("Set its generate.output to a folder that %s may import.", p.API))
		case !other.project.Config.Generate.Exports && (!sameRepository(p.project.Root, other.project.Root) || p.Module.PackageDir(other.API) == ""):
			p.Findings = append(p.Findings, unusable("%s is released separately, and does not generate what an importer needs", folder).
				WithFix("Set generate.exports to true in its charter.yaml, run charter gen there, and use that version of it."))
		case other.Runtime != p.Runtime || !isVisible(p.Runtime, p.API):
			p.Findings = append(p.Findings, unusable("%s uses the runtime %s, and this project uses %s", folder, other.Runtime, p.Runtime).
				WithFix("Projects that share types need one runtime. Set generate.runtime to %s here, or to %s in %s, and import that runtime in your own code.",
					other.runtime.setting(p.project), p.runtime.setting(other.project), folder))
		}
		if p.Findings.Failed() {
			return nil // the other imports mostly fail for the same reason
		}
		imports = append(imports, gen.Import{Path: other.API, Folder: folder, Code: other.Code})
	}
	return imports
}

// exportsFile is the file that only the package of an imported project has.
const exportsFile = "exports.go"

// sameRepository reports whether two folders are in one git repository, or both in none.
func sameRepository(a, b string) bool { return load.Enclosing(a, ".git") == load.Enclosing(b, ".git") }

// isVisible reports whether Go's rule for internal folders lets the package from import the package target.
func isVisible(target, from string) bool {
	i := strings.LastIndex(target+"/", "/internal/")
	return i < 0 || strings.HasPrefix(from+"/", target[:i+1])
}

// checkImports reports the imports outside the run whose code on disk is not what their contracts generate. It also
// returns those that are up to date, but have never been imported and so lack what an importer needs.
func (p *Plan) checkImports() (stale finding.List, unprepared []*Plan, err error) {
	for _, other := range p.imports {
		if p.workspace.inRun[other.project.Root] {
			continue
		}
		asGenerated, prepared := other, other.previous.Imported || other.project.Config.Generate.Exports
		if !prepared {
			asGenerated, err = p.workspace.newPlan(other.project, other.contract, other.Module, false)
			if err != nil {
				return nil, nil, err
			}
		}
		changes, _, err := asGenerated.changes()
		if err != nil {
			return nil, nil, err
		}
		i := slices.IndexFunc(changes, func(c disk.Change) bool { return path.Dir(c.Name) == other.project.Config.Generate.Output })
		folder := p.project.Relative(other.project.Root)
		switch {
		case i >= 0:
			stale = append(stale, finding.Errorf(rule.ImportStale, p.project.ImportPos(other.project), "the generated code of %s is stale: %s %s", folder, changes[i].Name, stateWords[changes[i].Kind]).
				WithFix("Run charter gen in %s, or charter gen --all in a folder above both.", folder))
		case !prepared:
			unprepared = append(unprepared, other)
		}
	}
	return stale, unprepared, nil
}
