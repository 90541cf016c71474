package workspace

import (
	"bytes"
	"fmt"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/ledgerfile"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/reference"
	"github.com/charter/charter/schemas/report/rule"
)

// Plan is what charter gen would write.
type Plan struct {
	// Module is nil where the project is in none. Then no Go code is planned.
	Module *gomod.Module
	// Code is nil where there is no module, no Go is wanted, or Findings hold an error.
	Code *gen.Output
	// API and Runtime are the import paths of the generated package and of the runtime that it uses.
	API, Runtime string
	// Findings are the generator's.
	Findings finding.List

	workspace *Workspace
	project   *project.Project
	contract  *model.Contract
	// imports are the plans of the imported projects that have Go code, and imported is whether this one is among
	// another's.
	imports  []*Plan
	imported bool
	// files do not include the runtime's copy, which projects share.
	files                    map[string][]byte
	previous                 outputs // where the last run wrote
	runtime, previousRuntime runtimeSource
	takenNames               finding.List
}

// newPlan plans a project. With imported set, or if an earlier run had it set, the package is made for importers.
func (w *Workspace) newPlan(p *project.Project, c *model.Contract, module *gomod.Module, imported bool) (*Plan, error) {
	previous, err := readOutputs(p)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: restore or delete it: %w", project.OutputsFile, err)
	}
	plan := &Plan{
		Module: module, workspace: w, project: p, contract: c, files: map[string][]byte{}, previous: previous,
		imported: imported || previous.Imported || p.Config.Generate.Exports,
	}
	if module != nil {
		plan.previousRuntime = previousRuntime(p, module)
	}
	if err := plan.addFiles(); err != nil {
		return nil, err
	}
	return plan, plan.addOutputs()
}

func (p *Plan) addFiles() error {
	if name := p.project.Config.Generate.Reference; name != "" {
		p.files[name] = disk.MarkPage(name, reference.Markdown(bundle.WithPlanned(p.contract)))
	}
	if p.Module != nil && len(p.project.Config.Generate.Parts) > 0 {
		if err := p.addCode(); err != nil || p.Code == nil {
			return err
		}
	} else if p.project.Config.Errors == nil {
		return nil
	}
	ledger, err := ledgerfile.Files(p.contract, p.Code == nil || len(p.project.Config.Carriers()) > 0)
	maps.Copy(p.files, ledger)
	return err
}

func (p *Plan) addCode() (err error) {
	config := p.project.Config.Generate
	dir := filepath.Join(p.project.Root, config.Output)
	name := filepath.Base(dir)
	if !token.IsIdentifier(name) || name == "main" || name == "runtime" {
		return p.project.Failure(finding.List{finding.Errorf(rule.ConfigInvalid, p.project.Config.Node.Locate("/generate/output"),
			"%q cannot be the name of the generated package", name).WithFix("End generate.output in a Go identifier, such as api.")})
	}
	p.API = p.Module.ImportPath(dir)
	if err := module.CheckImportPath(p.API); err != nil {
		return fmt.Errorf("the go command cannot import a package from this folder: %w", err)
	}
	if err := p.planImports(); err != nil || p.Findings.Failed() {
		return err
	}
	p.runtime, err = p.workspace.runtimeOf(p.project, p.Module)
	if err != nil {
		return err
	}
	p.Runtime = p.runtime.importPath
	imports := p.usableImports()
	if p.Findings.Failed() {
		return nil
	}
	record, _ := p.project.ReadText(namesFile) // the comparison reports a file that cannot be read
	p.Code, p.Findings = gen.Code(p.contract, gen.Options{
		Package: name, Runtime: p.Runtime, Parts: config.Parts, Tags: config.Tags, Imports: imports, Exported: p.imported,
		Originals: recordedOriginals(string(record)),
	})
	if p.Code != nil {
		addPackage(p.files, p.Module, config.Output, p.Code.Files)
		p.addNames(string(record))
	}
	return nil
}

// addPackage adds Go files to those that are planned. In a module with an older go line, a build
// constraint gives each the language version that it needs.
func addPackage(planned map[string][]byte, module *gomod.Module, folder string, files map[string][]byte) {
	for name, text := range files {
		if path.Ext(name) == ".json" {
			text = disk.MarkDocument(text)
		} else if module.OldGo {
			text = withGoVersion(text)
		}
		planned[path.Join(folder, name)] = text
	}
}

var buildLine = lazyregexp.New(`(?m)^//go:build (.+)$`)

// withGoVersion adds the version to a file's build constraint, of which it may have only one.
func withGoVersion(text []byte) []byte {
	line := "//go:build go" + gomod.GoVersion
	head, _, _ := bytes.Cut(text, []byte("\npackage "))
	at := buildLine.FindSubmatchIndex(head)
	if at == nil {
		return slices.Concat([]byte(line+"\n\n"), text)
	}
	own := string(head[at[2]:at[3]])
	if strings.Contains(own, "||") {
		own = "(" + own + ")"
	}
	return slices.Concat(text[:at[0]], []byte(line+" && "+own), text[at[1]:])
}

// changes compares the plan with the disk. Its findings say why the changes must not be made.
func (p *Plan) changes() ([]disk.Change, finding.List, error) {
	previousFiles, err := p.previousFiles()
	if err != nil {
		return nil, nil, err
	}
	changes, err := disk.Compare(p.project.Root, p.files, previousFiles)
	// project.OutputsFile is written last, so that the previous outputs are still known after an interrupted run.
	if i := slices.IndexFunc(changes, func(c disk.Change) bool { return c.Name == project.OutputsFile }); i >= 0 {
		changes = slices.Concat(changes[:i], changes[i+1:], changes[i:i+1])
	}
	return changes, slices.Concat(inTheWay(changes), p.takenNames), err
}

// inTheWay reports the user's files that have the name of a generated one.
func inTheWay(changes []disk.Change) (blocked finding.List) {
	for _, change := range changes {
		if change.Kind == disk.Blocked {
			blocked = append(blocked, finding.Errorf(rule.FileInTheWay, source.Position{File: change.Name, Line: 1, Column: 1},
				"charter did not generate %s, and needs its name", change.Name).WithFix("Rename or remove it. charter overwrites only what it generated."))
		}
	}
	return blocked
}
