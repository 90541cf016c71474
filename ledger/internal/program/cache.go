package program

import (
	"cmp"
	"context"
	"fmt"

	"github.com/charter/charter/gen/gomod"
)

// Cache reads each module once, for all the projects in it.
type Cache struct {
	// Dir is the folder that the positions in an error are relative to.
	Dir     string
	modules map[string]loaded // by folder
}

type loaded struct {
	program *Program
	err     error
}

// Project says how one project sees its module.
type Project struct {
	// Root is the folder that positions are relative to.
	Root string
	// API and Runtime are the import paths of the generated package and its runtime, or empty.
	API, Runtime string
	// Imports are the import paths of the imported projects' packages.
	Imports []string
}

// Load returns a module as a project sees it. Code that does not compile is an error, the same one for every project.
func (c *Cache) Load(ctx context.Context, module *gomod.Module, project Project) (*Program, error) {
	shared, known := c.modules[module.Dir]
	if !known {
		shared.program, shared.err = loadModule(ctx, module, cmp.Or(c.Dir, project.Root))
		if c.modules == nil {
			c.modules = map[string]loaded{}
		}
		c.modules[module.Dir] = shared
	}
	if shared.err != nil {
		return nil, shared.err
	}
	p := *shared.program
	p.root, p.project, p.API = project.Root, project, p.byPath[project.API]
	if p.API == nil && project.API != "" {
		return nil, fmt.Errorf("the module has no package %s: run charter gen", project.API)
	}
	return &p, nil
}
