// Package project finds and reads charter.yaml, and loads the contract that it names.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// ErrNotFound means that neither the given folder nor any parent has a charter.yaml.
var ErrNotFound = errors.New("there is no " + ConfigFile + " in this folder or above it")

// Project is a contract's sources and what is configured for them.
type Project struct {
	// Root is the absolute path of the folder that paths and positions are relative to.
	Root   string
	Config Config
	// Sources are the files that Config.Sources matched at the last [Project.Expand].
	Sources []string
	// Imports are the projects that it imports, directly or not, each after those that it imports.
	Imports []*Project
	// fsys replaces the files under Root, or is nil.
	fsys fs.FS
	// selected is set if Config.Sources come from the command line.
	selected bool
	// versions is set by [ShareOverlays].
	versions map[string]string
}

// Open reads the project that dir is in. A configuration that is not valid, or
// whose sources match nothing, gives a [*finding.Failure].
func Open(dir string) (*Project, error) {
	p, err := find(dir)
	if err != nil {
		return nil, err
	}
	return p, p.Expand()
}

// OpenFS reads the project whose charter.yaml is at the top of fsys, such as files
// in memory. Root is the folder that fsys represents.
func OpenFS(fsys fs.FS, root string) (*Project, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	p := &Project{Root: root, fsys: fsys}
	if err := p.readConfig(); err != nil {
		return nil, err
	}
	return p, p.Expand()
}

// Around returns the project that the current folder is in or, where there is
// none, the current folder with the default configuration. It has no Sources.
func Around() (*Project, error) {
	p, err := find(".")
	if errors.Is(err, ErrNotFound) {
		p = &Project{Config: defaultConfig()}
		p.Root, err = filepath.Abs(".")
	}
	return p, err
}

// Select returns what a command that takes [SOURCE...] works on: the current
// project where no source is given, the project in a folder that is given, or
// else the given files with the settings of the project around them.
func Select(sources []string) (*Project, error) {
	if len(sources) == 0 {
		p, err := Open(".")
		if errors.Is(err, ErrNotFound) {
			err = fmt.Errorf("%w: name a source, or run `charter init`", err)
		}
		return p, err
	}
	if _, err := os.Stat(filepath.Join(sources[0], ConfigFile)); err == nil && len(sources) == 1 {
		return Open(sources[0])
	}
	if _, err := os.Stat(sources[0]); err == nil && len(sources) == 1 && filepath.Base(sources[0]) == ConfigFile {
		return Open(filepath.Dir(sources[0]))
	}
	p, err := Around()
	if err != nil {
		return nil, err
	}
	p.Config.Sources, p.selected = nil, true
	for _, name := range sources {
		if _, err := os.Stat(name); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		}
		matches, err := p.SourceFiles(p.Relative(name))
		if err != nil {
			return nil, err
		}
		p.Config.Sources, p.Sources = append(p.Config.Sources, p.Relative(name)), append(p.Sources, matches...)
	}
	return p, new(opener).openImports(p)
}

// Reopen reads the project again from Root, with the same selection of sources. It does not use the
// current folder, which stays with the old folder if another one takes over its path.
func (p *Project) Reopen() (*Project, error) {
	next := &Project{Root: p.Root, Config: defaultConfig(), fsys: p.fsys, selected: p.selected}
	if err := next.readConfig(); err != nil && (!p.selected || !errors.Is(err, ErrNotFound)) {
		return nil, err
	}
	if !p.selected {
		return next, next.Expand()
	}
	next.Config.Sources = p.Config.Sources
	for _, name := range next.Config.Sources {
		matches, err := next.SourceFiles(name)
		if err != nil {
			return next, err
		}
		next.Sources = append(next.Sources, matches...)
	}
	return next, new(opener).openImports(next)
}

func find(dir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for {
		p := &Project{Root: dir}
		if err := p.readConfig(); !errors.Is(err, ErrNotFound) {
			return p, err
		}
		if _, err := os.Stat(filepath.Join(dir, "charter.yml")); err == nil {
			return nil, fmt.Errorf("found %s: rename it to %s", filepath.Join(dir, "charter.yml"), ConfigFile)
		}
		dir = filepath.Dir(dir)
		if dir == p.Root {
			return nil, ErrNotFound
		}
	}
}

func (p *Project) readConfig() error {
	data, err := p.ReadFile(ConfigFile)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	if err != nil {
		return err
	}
	var findings finding.List
	p.Config, findings = ParseConfig(data)
	return p.Failure(findings)
}

// Expand sets Sources to the files that Config.Sources match now, and opens the imports.
func (p *Project) Expand() error {
	if err := p.expandSources(); err != nil {
		return err
	}
	return new(opener).openImports(p)
}

func (p *Project) expandSources() error {
	p.Sources = nil
	findings := p.checkOverlays()
	seen := map[string]bool{}
	for _, name := range p.overlays().Files {
		seen[name] = true // a folder of sources may hold overlays too
	}
	for i, pattern := range p.Config.Sources {
		matches, err := p.SourceFiles(pattern)
		if err != nil {
			findings = append(findings, finding.Errorf(rule.ConfigInvalid, p.Config.Node.Locate("/sources/"+strconv.Itoa(i)), "%v", err))
		}
		for _, name := range matches {
			if !seen[name] {
				seen[name], p.Sources = true, append(p.Sources, name)
			}
		}
	}
	return p.Failure(findings)
}

// SourceFiles is like Glob, but a folder matches all JSON and YAML files under it.
func (p *Project) SourceFiles(pattern string) ([]string, error) {
	if fsys, name := p.locate(toSlash(pattern)); isDir(fsys, name) {
		return p.glob(toSlash(pattern), "**/*.{json,yaml,yml}")
	}
	return p.Glob(pattern)
}

// Failure returns the findings that fail a run as an error, or nil if there are none.
func (p *Project) Failure(findings finding.List) error {
	if !findings.Failed() {
		return nil
	}
	return &finding.Failure{Findings: findings.Errors().Sorted(), Root: p.Root}
}

// Options returns the project's settings for the loader.
func (p *Project) Options() load.Options {
	o := p.ownOptions()
	o.Imports = p.imports()
	return o
}

func (p *Project) ownOptions() load.Options {
	dialect, _ := load.ParseDialect(p.Config.Dialect) // the configuration's schema has checked it
	return load.Options{
		Root: p.Root, FS: p.fsys, Dialect: dialect, Map: p.Config.Map, Overlays: p.overlays(),
		RequireStatus: p.Config.Node != nil && p.Config.Errors == nil,
	}
}

// Load reads the contract. It is never nil, but is incomplete if a finding is an error.
func (p *Project) Load() (*model.Contract, finding.List) {
	return load.Sources(p.Sources, p.Options())
}

// Contract is Load for a command that cannot run on a broken contract and does not show warnings.
func (p *Project) Contract() (*model.Contract, error) {
	c, findings := p.Load()
	return c, p.Failure(findings)
}

// Relative converts a path from the command line to the form that positions use: relative to Root, with forward
// slashes.
func (p *Project) Relative(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		if rel, err := filepath.Rel(p.Root, abs); err == nil {
			name = rel
		} else {
			name = abs
		}
	}
	return filepath.ToSlash(name)
}

// Absolute returns the absolute path of name, which is absolute already or relative to root.
func Absolute(root, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(root, name)
}

// ReadText returns a file's content as UTF-8.
func (p *Project) ReadText(name string) ([]byte, error) {
	data, err := p.ReadFile(name)
	return source.Text(data), err
}
