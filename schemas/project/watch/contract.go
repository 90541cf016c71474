package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

// Loaded is the result of loading a project once.
type Loaded struct {
	// Err says why the project could not be opened. The rest is then unset.
	Err      error
	Project  *project.Project
	Contract *model.Contract
	Findings finding.List
}

// Contract opens the project at root and loads it, at once and after each change
// to its configuration or its contract, until ctx ends.
func Contract(ctx context.Context, root string, open func() (*project.Project, error), use func(Loaded)) error {
	var loaded Loaded
	read := func() Set {
		set := Set{Files: []string{filepath.Join(root, project.ConfigFile)}}
		p, err := open()
		if p != nil {
			set.AddProject(p)
		}
		if err != nil {
			set.AddFailure(err)
			loaded = Loaded{Err: err}
			return set
		}
		c, findings := p.Load()
		set.AddContract(root, c, findings)
		loaded = Loaded{Project: p, Contract: c, Findings: findings}
		return set
	}
	return Run(ctx, read, func() {
		use(loaded)
		loaded = Loaded{} // a large contract should not stay in memory while nothing changes
	})
}

// AddProject adds what the configuration of a project names, and that of its imports.
func (set *Set) AddProject(p *project.Project) {
	for _, p := range append(slices.Clone(p.Imports), p) {
		for _, root := range append(p.ImportRoots(), p.Root) {
			set.Files = append(set.Files, filepath.Join(root, project.ConfigFile))
		}
		for _, pattern := range slices.Concat(p.Config.Sources, p.Config.Overlays) {
			set.addSource(p.Root, pattern)
		}
	}
}

// AddContract adds the files that were read for the contract of the project at root.
func (set *Set) AddContract(root string, c *model.Contract, findings finding.List) {
	for _, document := range c.Documents {
		set.Files = append(set.Files, project.Absolute(root, document.File))
	}
	set.AddFailure(&finding.Failure{Root: root, Findings: findings.Errors()}) // a file that does not parse is not among the documents
}

// AddFailure adds the files that an error's findings are about.
func (set *Set) AddFailure(err error) {
	if failure, ok := errors.AsType[*finding.Failure](err); ok {
		for _, f := range failure.Findings {
			set.Files = append(set.Files, project.Absolute(failure.Root, f.Pos.File))
		}
	}
}

func (set *Set) addSource(root, pattern string) {
	name := project.Absolute(root, pattern)
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		set.Trees = append(set.Trees, name)
	} else if base, rest := doublestar.SplitPattern(pattern); filepath.Base(name) != rest {
		set.Trees = append(set.Trees, project.Absolute(root, base))
	} else {
		set.Files = append(set.Files, name) // a file or a glob, either of which has its folder watched
	}
}
