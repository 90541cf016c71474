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

// Load loads the contract of a project.
func Load(p *project.Project) Loaded {
	c, findings := p.Load()
	return Loaded{Project: p, Contract: c, Findings: findings}
}

// Contract opens the project at root and loads it, at once and after each change
// to its configuration, its contract or its imports, until ctx ends.
func Contract(ctx context.Context, root string, open func() (*project.Project, error), use func(Loaded)) error {
	return Contracts(ctx, root, One(open), func(all []Loaded, err error) {
		if err != nil {
			use(Loaded{Err: err})
		} else {
			use(all[0])
		}
	})
}

// One adapts a function that opens one project for [Contracts].
func One(open func() (*project.Project, error)) func() ([]*project.Project, error) {
	return func() ([]*project.Project, error) {
		p, err := open()
		if p == nil {
			return nil, err
		}
		return []*project.Project{p}, err
	}
}

// Contracts is [Contract] for the projects in or under the folder dir. If open fails, use gets only its error.
func Contracts(ctx context.Context, dir string, open func() ([]*project.Project, error), use func([]Loaded, error)) error {
	var all []Loaded
	var failure error
	read := func() Set {
		set := Set{Files: []string{filepath.Join(dir, project.ConfigFile)}}
		projects, err := open()
		all, failure = nil, err
		set.addFailure(err)
		for _, p := range projects {
			set.addProject(p)
			if err == nil {
				all = append(all, Load(p))
				set.addContract(all[len(all)-1])
			}
		}
		return set
	}
	return Run(ctx, read, func() {
		use(all, failure)
		all = nil // a large contract should not stay in memory while nothing changes
	})
}

// addProject adds what the configuration of a project names, and that of its imports.
func (set *Set) addProject(p *project.Project) {
	for _, imported := range p.Imports {
		// A stale import stops an importer until its code is generated again.
		set.Folders = append(set.Folders, filepath.Join(imported.Root, imported.Config.Generate.Output))
	}
	for _, p := range append(slices.Clone(p.Imports), p) {
		for _, root := range append(p.ImportRoots(), p.Root) {
			set.Files = append(set.Files, filepath.Join(root, project.ConfigFile))
		}
		for _, pattern := range slices.Concat(p.Config.Sources, p.Config.Overlays) {
			set.addSource(p.Root, pattern)
		}
	}
}

// addContract adds the files that were read.
func (set *Set) addContract(l Loaded) {
	root := l.Project.Root
	for _, document := range l.Contract.Documents {
		set.Files = append(set.Files, project.Absolute(root, document.File))
	}
	set.addFailure(&finding.Failure{Root: root, Findings: l.Findings.Errors()}) // a file that does not parse is not among the documents
}

// addFailure adds the files that an error's findings are about.
func (set *Set) addFailure(err error) {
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
