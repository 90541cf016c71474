package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/stubs"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/watch"
	"github.com/charter/charter/schemas/report/finding"
)

// Result says what a run did. If a finding is an error, nothing was written.
type Result struct {
	// Root is the folder that the findings' files are relative to.
	Root     string
	Findings finding.List
	// Lines tell the user what was written, and what to do next.
	Lines []string
}

// Generate brings the project's generated files and stubs up to date.
func Generate(p *project.Project) (Result, error) {
	c, findings := p.Load()
	return generate(p, c, findings)
}

func generate(p *project.Project, c *model.Contract, findings finding.List) (Result, error) {
	result := Result{Root: p.Root, Findings: findings}
	if findings.Failed() {
		return result, nil
	}
	plan, err := NewPlan(p, c)
	if err != nil {
		return result, err
	}
	if plan.Module == nil && len(plan.files) == 0 && plan.previous.Reference == "" && p.Config.Errors == nil {
		return result, errors.New("there is no go.mod in the project or above it: run `go mod init` with your module's path")
	}
	changes, stubs, err := result.prepare(plan)
	if err != nil || result.Findings.Failed() {
		return result, err
	}
	result.Lines = append([]string{describe(changes)}, stubs.Notes...)
	result.Lines = append(result.Lines, plan.importNotes(changes)...)
	return result, disk.Apply(p.Root, append(changes, stubs.Changes...))
}

// prepare returns the changes to the generated files and the handlers. It returns none if it adds an error to the
// findings.
func (r *Result) prepare(plan *Plan) ([]disk.Change, stubs.Update, error) {
	r.Findings = slices.Concat(r.Findings, plan.Findings)
	if r.Findings.Failed() {
		return nil, stubs.Update{}, nil
	}
	changes, blocked, err := plan.changes()
	r.Findings = append(r.Findings, blocked...)
	if err != nil || r.Findings.Failed() {
		return nil, stubs.Update{}, err
	}
	update, err := plan.stubs(changes)
	return changes, update, err
}

// importNotes lists the imports in the user's own code that the changes break.
func (p *Plan) importNotes(changes []disk.Change) []string {
	if p.moves(changes) {
		previous := p.Module.ImportPath(filepath.Join(p.project.Root, p.previous.folder()))
		return []string{fmt.Sprintf("The package has moved: in your own code, import %s in place of %s. Then run charter gen again for the stubs.", p.API, previous)}
	}
	if p.runtime == gen.RuntimePath && deletesFrom(changes, path.Join(p.project.Config.Generate.Output, "runtime")) {
		return []string{fmt.Sprintf("go.mod now requires charter: in your own code, import %s in place of %s/runtime.", p.runtime, p.API)}
	}
	return nil
}

// moves reports whether the changes give the generated package another import path.
func (p *Plan) moves(changes []disk.Change) bool {
	return p.Code != nil && p.previousOutputUnused() && deletesFrom(changes, p.previous.folder())
}

func deletesFrom(changes []disk.Change, folder string) bool {
	return slices.ContainsFunc(changes, func(c disk.Change) bool { return c.Kind == disk.Delete && path.Dir(c.Name) == folder })
}

func describe(changes []disk.Change) string {
	written := len(slices.DeleteFunc(slices.Clone(changes), func(c disk.Change) bool { return c.Kind == disk.Delete }))
	switch deleted := len(changes) - written; {
	case len(changes) == 0:
		return "The generated files are up to date."
	case deleted > 0:
		return "Generated " + finding.Count(written, "file") + ", and deleted " + finding.Count(deleted, "file") + "."
	}
	return "Generated " + finding.Count(written, "file") + "."
}

// Watch generates the project at root, and again after each change to its configuration or its contract, until ctx
// ends. It passes each result to done.
func Watch(ctx context.Context, root string, done func(Result, error)) error {
	open := func() (*project.Project, error) { return project.Open(root) }
	return watch.Contract(ctx, root, open, func(l watch.Loaded) {
		if l.Err != nil {
			done(Result{Root: root}, l.Err)
		} else {
			done(generate(l.Project, l.Contract, l.Findings))
		}
	})
}
