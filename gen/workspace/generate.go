package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/stubs"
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
func Generate(p *project.Project) (Result, error) { return GenerateAll(p.Root, []*project.Project{p}) }

// GenerateAll is Generate for projects in or under the absolute folder dir, each listed after those that it imports.
// It writes nothing unless it succeeds for all of them.
func GenerateAll(dir string, projects []*project.Project) (Result, error) {
	var all []watch.Loaded
	for _, p := range projects {
		all = append(all, watch.Load(p))
	}
	return generate(dir, all)
}

// Watch calls GenerateAll for the projects that open returns, and again after each change to their configurations or
// their contracts, until ctx ends. It passes each result to done.
func Watch(ctx context.Context, dir string, open func() ([]*project.Project, error), done func(Result, error)) error {
	return watch.Contracts(ctx, dir, open, func(all []watch.Loaded, err error) {
		if err != nil {
			done(Result{Root: dir}, err)
		} else {
			done(generate(dir, all))
		}
	})
}

var errNoModule = errors.New("there is no go.mod in the project or above it: run `go mod init` with your module's path")

func generate(dir string, all []watch.Loaded) (Result, error) {
	result := Result{Root: dir}
	var projects []*project.Project
	for _, loaded := range all {
		projects, result.Findings = append(projects, loaded.Project), append(result.Findings, loaded.Findings.Rebased(loaded.Project.Root, dir)...)
	}
	if result.Findings.Failed() {
		return result, nil
	}
	w := New(projects...)
	var plans []*Plan
	for _, loaded := range all {
		plan, err := w.Plan(loaded.Project, loaded.Contract)
		if err != nil {
			return result, inProject(dir, loaded.Project, err)
		}
		plans = append(plans, plan)
	}
	if !slices.ContainsFunc(plans, func(p *Plan) bool { return !p.lacksModule() }) {
		return result, errNoModule
	}
	changes, _, err := result.prepare(plans)
	if err != nil || result.Findings.Failed() {
		result.Lines = nil
		return result, err
	}
	return result, disk.Apply(dir, changes)
}

// inProject adds to an error the project that it is about, unless the run is in that project's folder.
func inProject(dir string, p *project.Project, err error) error {
	if _, located := errors.AsType[*finding.Failure](err); err == nil || located || p.Root == dir {
		return err
	}
	return fmt.Errorf("%s: %w", finding.Rebase(".", p.Root, dir), err)
}

// lacksModule reports whether there is nothing to do because the project is in no Go module.
func (p *Plan) lacksModule() bool {
	return p.Module == nil && len(p.files) == 0 && p.previous.Reference == "" && p.project.Config.Errors == nil
}

// prepare returns the changes to the generated files and the handlers, relative to r.Root, and each plan's update of
// its handlers. It describes them in r.Lines. They are incomplete if it adds an error to the findings.
func (r *Result) prepare(plans []*Plan) (all []disk.Change, handlers []stubs.Update, err error) {
	plans, err = r.withUnpreparedImports(plans)
	if err != nil || r.Findings.Failed() {
		return nil, nil, err
	}
	copies, err := updateCopies(r.Root, plans)
	if err != nil {
		return nil, nil, err
	}
	for _, update := range copies {
		all, r.Findings = append(all, update.changes...), append(r.Findings, inTheWay(update.changes)...)
		r.Lines = append(r.Lines, update.notes(r.Root)...)
	}
	for _, plan := range plans {
		changes, update, err := r.prepareProject(plan, len(all) > 0 && len(plans) == 1)
		if err != nil {
			return nil, nil, inProject(r.Root, plan.project, err)
		}
		all, handlers = append(all, changes...), append(handlers, update)
	}
	return all, handlers, nil
}

// withUnpreparedImports adds the plans' findings to r's, and returns the plans with those of the projects that are
// imported for the first time.
func (r *Result) withUnpreparedImports(plans []*Plan) ([]*Plan, error) {
	for _, plan := range plans {
		r.Findings = append(r.Findings, plan.Findings.Rebased(plan.project.Root, r.Root)...)
		if plan.Findings.Failed() {
			continue
		}
		stale, unprepared, err := plan.checkImports()
		if err != nil {
			return nil, inProject(r.Root, plan.project, err)
		}
		r.Findings = append(r.Findings, stale.Rebased(plan.project.Root, r.Root)...)
		for _, other := range unprepared {
			if !slices.Contains(plans, other) {
				plans = append(plans, other)
			}
		}
	}
	return plans, nil
}

// prepareProject is prepare for one plan. With quiet set, it does not say that the files are up to date.
func (r *Result) prepareProject(p *Plan, quiet bool) (changes []disk.Change, update stubs.Update, err error) {
	changes, blocked, err := p.changes()
	r.Findings = append(r.Findings, blocked.Rebased(p.project.Root, r.Root)...)
	if err != nil || blocked.Failed() {
		return nil, update, err
	}
	var lines []string
	switch {
	case !p.workspace.inRun[p.project.Root]:
		lines = append(lines, describe(changes)+" They now have what an importer needs.")
	case p.lacksModule():
		lines = append(lines, "Generated nothing: the project is in no Go module.")
	default:
		if len(changes) > 0 || !quiet {
			lines = append(lines, describe(changes))
		}
		update, err = p.stubs(changes)
	}
	for _, line := range slices.Concat(lines, update.Notes, p.importNotes(changes)) {
		if p.project.Root != r.Root {
			line = finding.Rebase(".", p.project.Root, r.Root) + ": " + line
		}
		r.Lines = append(r.Lines, line)
	}
	changes = append(changes, update.Changes...)
	for i := range changes {
		changes[i].Name = finding.Rebase(changes[i].Name, p.project.Root, r.Root)
	}
	return changes, update, err
}

// importNotes tells the user of the imports that the changes break.
func (p *Plan) importNotes(changes []disk.Change) (notes []string) {
	if p.moves(changes) {
		previous := p.Module.ImportPath(filepath.Join(p.project.Root, p.previous.folder()))
		notes = append(notes, fmt.Sprintf("The package has moved: in your own code, import %s in place of %s. Then run charter gen again for the stubs.", p.API, previous))
	}
	if p.Code != nil && p.previousRuntime.decided() && p.previousRuntime.importPath != p.Runtime {
		notes = append(notes, fmt.Sprintf("The runtime has moved: in your own code, import %s in place of %s.", p.Runtime, p.previousRuntime.importPath))
	}
	if p.runtime == charterModule && !p.Module.CanImport(gomod.Charter) {
		notes = append(notes, "The runtime comes from charter's module, which go.mod does not require: run go get -tool "+gomod.Command+".")
	}
	return notes
}

// moves reports whether the changes give the generated package another import path.
func (p *Plan) moves(changes []disk.Change) bool {
	return p.Code != nil && p.previousOutputUnused() &&
		slices.ContainsFunc(changes, func(c disk.Change) bool { return c.Kind == disk.Delete && path.Dir(c.Name) == p.previous.folder() })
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
