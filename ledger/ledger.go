// Package ledger compares what a contract declares with what the Go code does:
// error codes, routes and liveness. Package check runs these analyses as gates.
package ledger

import (
	"context"
	"errors"
	"sync"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
)

// Analysis compares one project's contract with its Go code. It loads the code once, on first use.
type Analysis struct {
	project  *project.Project
	contract *model.Contract
	program  func() (*program.Program, error)
	// code is the program together with its generated package.
	code      func() (*goCode, error)
	importers func() []importer
	// loadModule reads another module.
	loadModule func(*gomod.Module) (*program.Program, error)
}

// Modules reads each Go module once, for all the analyses of a run.
type Modules = program.Cache

// New returns the analysis of a project. The function plan returns what charter gen would write for it.
func New(ctx context.Context, p *project.Project, c *model.Contract, modules *Modules, plan func() (*workspace.Plan, error)) *Analysis {
	a := &Analysis{project: p, contract: c}
	a.importers = sync.OnceValue(a.findImporters)
	a.loadModule = func(m *gomod.Module) (*program.Program, error) {
		return modules.Load(ctx, m, program.Project{Root: p.Root})
	}
	a.program = sync.OnceValues(func() (*program.Program, error) {
		plan, err := plan()
		switch {
		case err != nil:
			return nil, err
		case plan.Module == nil:
			return nil, errors.New("errors.carriers names Go code, but there is no go.mod in the project or above it")
		}
		return modules.Load(ctx, plan.Module, program.Project{Root: p.Root, API: plan.API, Runtime: plan.Runtime, Imports: plan.ImportedAPIs()})
	})
	a.code = sync.OnceValues(func() (*goCode, error) {
		plan, err := plan()
		switch {
		case err != nil:
			return nil, err
		case plan.Module == nil:
			return &goCode{whyAbsent: "there is no Go module"}, nil
		case plan.Findings.Failed():
			return nil, p.Failure(plan.Findings)
		case plan.Code == nil:
			return &goCode{whyAbsent: "generate.parts is empty"}, nil
		}
		loaded, err := a.program()
		if err != nil {
			return nil, err
		}
		return newGoCode(loaded, plan.Code), nil
	})
	return a
}
