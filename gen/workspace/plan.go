// Package workspace keeps a project's files up to date with its contract. It plans them in memory, and then writes
// them or reports how the files on disk differ.
package workspace

import (
	"bytes"
	"fmt"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/ledgerfile"
	"github.com/charter/charter/gen/internal/vendored"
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
	// API is the import path of the generated package.
	API string
	// Findings are the generator's.
	Findings finding.List

	project  *project.Project
	contract *model.Contract
	runtime  string // the import path
	files    map[string][]byte
	previous outputs // where the last run wrote
}

// NewPlan generates a project's files in memory.
func NewPlan(p *project.Project, c *model.Contract) (*Plan, error) {
	module, err := gomod.Find(p.Root)
	if err != nil {
		return nil, err
	}
	return newPlan(p, c, module)
}

func newPlan(p *project.Project, c *model.Contract, module *gomod.Module) (*Plan, error) {
	plan := &Plan{Module: module, project: p, contract: c, files: map[string][]byte{}}
	if err := plan.addOutputs(); err != nil {
		return nil, err
	}
	if name := p.Config.Generate.Reference; name != "" {
		plan.files[name] = disk.MarkPage(name, reference.Markdown(c))
	}
	if module != nil && len(p.Config.Generate.Parts) > 0 {
		if err := plan.addCode(); err != nil || plan.Code == nil {
			return plan, err
		}
	} else if p.Config.Errors == nil {
		return plan, nil
	}
	ledger, err := ledgerfile.Files(c, plan.Code == nil)
	maps.Copy(plan.files, ledger)
	return plan, err
}

func (p *Plan) addCode() error {
	config := p.project.Config.Generate
	dir := filepath.Join(p.project.Root, config.Output)
	name := filepath.Base(dir)
	if !token.IsIdentifier(name) || name == "main" || name == "runtime" {
		return p.project.Failure(finding.List{finding.Errorf(rule.ConfigInvalid, p.project.Config.Node.Locate("/generate/output"),
			"%q cannot be the name of the generated package", name).WithFix("End generate.output in a Go identifier, such as api.")})
	}
	p.API, p.runtime = p.Module.ImportPath(dir), gen.RuntimePath
	if err := module.CheckImportPath(p.API); err != nil {
		return fmt.Errorf("the go command cannot import a package from this folder: %w", err)
	}
	if !p.Module.UsesCharter {
		p.runtime = p.API + "/runtime"
		files, err := vendored.Runtime(p.runtime)
		if err != nil {
			return err
		}
		p.addPackage(path.Join(config.Output, "runtime"), files)
	}
	code, findings := gen.Code(p.contract, gen.Options{Package: name, Runtime: p.runtime, Parts: config.Parts, Tags: config.Tags})
	p.Findings = findings
	if !findings.Failed() {
		p.Code = code
		p.addPackage(config.Output, code.Files)
	}
	return nil
}

// addPackage plans Go files. In a module with an older go line, a build
// constraint gives each the language version that it needs.
func (p *Plan) addPackage(folder string, files map[string][]byte) {
	for name, text := range files {
		if path.Ext(name) == ".json" {
			text = disk.MarkDocument(text)
		} else if p.Module.OldGo {
			text = withGoVersion(text)
		}
		p.files[path.Join(folder, name)] = text
	}
}

var buildLine = regexp.MustCompile(`(?m)^//go:build (.+)$`)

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

// changes compares the plan with the disk. Its findings name the user's files that are in the way.
func (p *Plan) changes() ([]disk.Change, finding.List, error) {
	previousFiles, err := p.previousFiles()
	if err != nil {
		return nil, nil, err
	}
	changes, err := disk.Compare(p.project.Root, p.files, previousFiles)
	// outputsFile is written last, so that the previous outputs are still known after an interrupted run.
	if i := slices.IndexFunc(changes, func(c disk.Change) bool { return c.Name == outputsFile }); i >= 0 {
		changes = slices.Concat(changes[:i], changes[i+1:], changes[i:i+1])
	}
	var blocked finding.List
	for _, change := range changes {
		if change.Kind == disk.Blocked {
			blocked = append(blocked, finding.Errorf(rule.FileInTheWay, source.Position{File: change.Name, Line: 1, Column: 1},
				"charter did not generate %s, and needs its name", change.Name).WithFix("Rename or remove it. charter overwrites only what it generated."))
		}
	}
	return changes, blocked, err
}

// Check is the generated gate: it reports each file that charter gen would change.
func (p *Plan) Check() (finding.Report, error) {
	report := finding.Report{Findings: p.Findings}
	if p.Findings.Failed() {
		report.NotChecked = []string{"generated: no code can be generated from the contract"}
		return report, nil
	}
	changes, blocked, err := p.changes()
	switch nothingToDo := len(p.files)+len(changes) == 0; {
	case err != nil:
		return report, err
	case nothingToDo && p.Module == nil:
		return finding.Report{NotChecked: []string{"generated: there is no Go module"}}, nil
	case nothingToDo:
		return finding.Report{NotChecked: []string{"generated: generate.parts is empty"}}, nil
	}
	report.Findings = append(report.Findings, blocked...)
	for _, change := range changes {
		state := map[disk.Kind]string{
			disk.Create: "is missing", disk.Update: "differs from what the contract generates",
			disk.Delete: "is no longer generated", disk.Blocked: "is not what the contract generates",
		}[change.Kind]
		report.Findings = append(report.Findings, finding.Errorf(rule.GeneratedStale, source.Position{File: change.Name, Line: change.Line()},
			"%s %s", change.Name, state).WithFix("Run charter gen, and commit what it writes."))
	}
	report.Checked = []string{"generated: " + finding.Count(len(p.files), "file")}
	if p.Module == nil {
		report.NotChecked = []string{"generated: Go code, because there is no Go module"}
	}
	return report, nil
}
