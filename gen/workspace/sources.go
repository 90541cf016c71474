package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/ledgerfile"
	"github.com/charter/charter/gen/internal/operations"
	"github.com/charter/charter/gen/internal/scaffold"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

// copiedSourcesFolder receives the sources from outside the repository.
const copiedSourcesFolder = "contract"

// initialSources describes the contract of a new project.
type initialSources struct {
	sources []string      // for the configuration
	files   []disk.Change // to be written before the sources can be read
	starter bool
	// imports are the other projects whose sources it refers to.
	imports []string
	// loaded is the contract, or nil if its files must be written first.
	loaded   *model.Contract
	findings finding.List
	lines    []string
}

// prepareSources decides where a new project's sources are. Those in the same repository stay where they are. Others
// are copied in, with the files that they refer to, so that code can be generated from a checkout on any machine.
func prepareSources(root string, module *gomod.Module, sources []string) (initialSources, error) {
	if len(sources) == 0 {
		return starter(root)
	}
	var g initialSources
	for _, name := range sources {
		name = (&project.Project{Root: root}).Relative(project.Absolute(root, name))
		if !slices.Contains(g.sources, name) {
			g.sources = append(g.sources, name)
		}
	}
	p, err := openSources(root, g.sources, nil)
	if err != nil {
		return g, err
	}
	if slices.ContainsFunc(g.sources, func(source string) bool { return matchesOutput(source, p.Config.Generate.Output) }) {
		g.sources = p.Sources
	}
	g.loaded, g.findings = p.Load()
	if g.findings.Failed() {
		return g, nil
	}
	repo := cmp.Or(load.Enclosing(root, ".git"), module.Dir)
	var outside []string
	for _, document := range g.loaded.Documents {
		if name := project.Absolute(root, document.File); !within(repo, name) {
			outside = append(outside, name)
		}
	}
	if len(outside) == 0 {
		g.imports = referredProjects(p, g.loaded)
		return g, nil
	}
	return g.copyIn(root, repo, outside)
}

// referredProjects returns the folders of the other projects whose sources a new contract refers to.
func referredProjects(p *project.Project, c *model.Contract) (folders []string) {
	sourcesOf := map[string][]string{"": nil, p.Root: nil} // by a project's folder, until it has been named
	for _, document := range c.Documents {
		name := project.Absolute(p.Root, document.File)
		root := load.Enclosing(filepath.Dir(name), project.ConfigFile)
		if _, opened := sourcesOf[root]; !opened {
			sourcesOf[root] = nil
			if other, _ := project.Open(root); other != nil { // its own run reports a mistake
				sourcesOf[root] = other.Sources
			}
		}
		if !document.Source && slices.Contains(sourcesOf[root], finding.Rebase(".", name, root)) {
			sourcesOf[root], folders = nil, append(folders, p.Relative(root))
		}
	}
	return folders
}

// matchesOutput reports whether a folder or a glob would match the files that charter generates.
func matchesOutput(source, output string) bool {
	return slices.ContainsFunc([]string{ledgerfile.Routes, path.Join(output, operations.DocumentFile)}, func(name string) bool {
		return source == "." || source == path.Dir(name) || doublestar.MatchUnvalidated(source, name)
	})
}

func starter(root string) (initialSources, error) {
	const name = "openapi.yaml"
	g := initialSources{sources: []string{name}, starter: true, lines: []string{"Created " + name + ", a starter contract."}}
	if err := g.add(root, name, scaffold.Starter); err != nil {
		return g, fmt.Errorf("%s exists already: to use it, run `charter init %[1]s`", name)
	}
	return g, nil
}

// add plans a file, unless an interrupted run has written it.
func (g *initialSources) add(root, name string, text []byte) error {
	if !exists(root, name) {
		g.files = append(g.files, disk.Change{Name: name, New: text})
	} else if old, _ := os.ReadFile(filepath.Join(root, name)); !bytes.Equal(old, text) {
		return fmt.Errorf("cannot copy a source to %s, which exists already", name)
	}
	return nil
}

func (g initialSources) copyIn(root, repo string, outside []string) (initialSources, error) {
	base := filepath.Dir(outside[0])
	for _, name := range slices.Concat(outside, g.sources) {
		for name = project.Absolute(root, name); !within(repo, name) && !within(base, name) && base != filepath.Dir(base); {
			base = filepath.Dir(base)
		}
	}
	copyName := func(name string) string {
		return path.Join(copiedSourcesFolder, (&project.Project{Root: base}).Relative(name))
	}
	for _, name := range outside {
		text, err := os.ReadFile(name)
		if err == nil {
			err = g.add(root, copyName(name), text)
		}
		if err != nil {
			return g, err
		}
	}
	for i, name := range g.sources {
		name = project.Absolute(root, name)
		if !within(repo, name) {
			g.sources[i] = copyName(name)
		}
	}
	g.loaded, g.lines = nil, []string{fmt.Sprintf("Copied %s from %s to %s/.", finding.Count(len(outside), "file"), base, copiedSourcesFolder)}
	return g, nil
}

func within(dir, name string) bool {
	rest, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(rest)
}

// openSources returns the project that a configuration with these sources and imports would give.
func openSources(root string, sources, imports []string) (*project.Project, error) {
	config, findings := project.ParseConfig(scaffold.Config(sources, imports, ""))
	p := &project.Project{Root: root, Config: config}
	if err := errors.Join(findings.Err(), p.Expand()); err != nil {
		return nil, errors.New(firstMessage(err))
	}
	return p, nil
}

// firstMessage leaves out the position of a finding, which is in a configuration that does not exist yet.
func firstMessage(err error) string {
	if failure, ok := errors.AsType[*finding.Failure](err); ok {
		return failure.Findings[0].Message
	}
	return err.Error()
}
