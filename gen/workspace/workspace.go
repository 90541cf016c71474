// Package workspace keeps the files of projects up to date with their contracts. It plans them in memory, and then
// writes them or reports how the files on disk differ.
package workspace

import (
	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
)

// Workspace plans the projects of one run, and those that they import, each once.
type Workspace struct {
	// These are by a project's folder. inRun holds the projects that the run is for, and imported those whose types
	// one of them uses.
	inRun, imported map[string]bool
	plans           map[string]*Plan
	runtimes        map[string]runtimeSource

	// reported holds the absolute paths of the files in the runtime's copies that [Plan.Check] has found to be stale.
	reported map[string]bool
}

// New returns the Workspace of a run on these projects.
func New(projects ...*project.Project) *Workspace {
	w := &Workspace{
		inRun: map[string]bool{}, imported: map[string]bool{}, plans: map[string]*Plan{}, runtimes: map[string]runtimeSource{},
		reported: map[string]bool{},
	}
	for _, p := range projects {
		w.inRun[p.Root] = true
		for _, imported := range p.Imports {
			w.imported[imported.Root] = w.imported[imported.Root] || len(p.Config.Generate.Parts) > 0
		}
	}
	return w
}

// NewPlan generates the files of one project in memory.
func NewPlan(p *project.Project, c *model.Contract) (*Plan, error) { return New(p).Plan(p, c) }

// Plan generates the files of one of the run's projects in memory.
func (w *Workspace) Plan(p *project.Project, c *model.Contract) (*Plan, error) {
	if plan := w.plans[p.Root]; plan != nil && plan.contract == c {
		return plan, nil
	}
	module, err := gomod.Find(p.Root)
	if err != nil {
		return nil, err
	}
	plan, err := w.newPlan(p, c, module, w.imported[p.Root])
	if err == nil {
		w.plans[p.Root] = plan
	}
	return plan, err
}
