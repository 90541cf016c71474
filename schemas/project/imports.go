package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// ErrNoProjects means that there is no charter.yaml in the given folder or under it.
var ErrNoProjects = errors.New("there is no " + ConfigFile + " in this folder or under it")

// opener opens projects with their imports, each once.
type opener struct {
	opened map[string]*Project // by folder, with links resolved
	// chain holds the projects that are being opened, each imported by the one before it.
	chain []*Project
}

func (o *opener) open(root string) (*Project, error) {
	if p := o.opened[resolved(root)]; p != nil {
		return p, nil
	}
	p := &Project{Root: root}
	if err := p.readConfig(); err != nil {
		return nil, err
	}
	if err := p.expandSources(); err != nil {
		return nil, err
	}
	if err := o.openImports(p); err != nil {
		return nil, err
	}
	if o.opened == nil {
		o.opened = map[string]*Project{}
	}
	o.opened[resolved(root)] = p
	return p, nil
}

// openImports sets p.Imports.
func (o *opener) openImports(p *Project) error {
	o.chain, p.Imports = append(o.chain, p), nil
	defer func() { o.chain = o.chain[:len(o.chain)-1] }()
	for i, root := range p.ImportRoots() {
		name, at := p.Config.Imports[i], p.importPos(i)
		if start := slices.IndexFunc(o.chain, func(other *Project) bool { return resolved(other.Root) == resolved(root) }); start >= 0 {
			return p.Failure(finding.List{cycle(at, p, o.chain[start:])})
		}
		imported, err := o.open(root)
		if errors.Is(err, ErrNotFound) {
			return p.Failure(finding.List{finding.Errorf(rule.ConfigInvalid, at, "%s is not a project: it has no %s", name, ConfigFile).
				WithFix("Name the folder of another project. A $ref reaches a plain file with no entry here.")})
		}
		if err != nil {
			return err
		}
		for _, other := range append(slices.Clone(imported.Imports), imported) {
			if !slices.Contains(p.Imports, other) {
				p.Imports = append(p.Imports, other)
			}
		}
	}
	return nil
}

// cycle reports that p, the last project of chain, imports the first.
func cycle(at source.Position, p *Project, chain []*Project) finding.Finding {
	var names []string
	for _, other := range slices.Concat([]*Project{p}, chain) {
		names = append(names, filepath.Base(other.Root))
	}
	return finding.Errorf(rule.ImportCycle, at, "the imports form a cycle: %s", strings.Join(names, " imports ")).
		WithFix("Move what these projects share to another project that imports none of them.")
}

func resolved(dir string) string {
	if actual, err := filepath.EvalSymlinks(dir); err == nil {
		return actual
	}
	return dir
}

// ImportRoots returns the absolute folder of each entry of imports.
func (p *Project) ImportRoots() (roots []string) {
	for _, name := range p.Config.Imports {
		name = path.Clean(toSlash(name))
		if path.Base(name) == ConfigFile {
			name = path.Dir(name)
		}
		roots = append(roots, Absolute(p.Root, filepath.FromSlash(name)))
	}
	return roots
}

func (p *Project) importPos(i int) source.Position {
	return p.Config.Node.Locate("/imports/" + strconv.Itoa(i))
}

// ImportPos returns the position of the entry of imports that names one of p.Imports. If only another import
// names it, that is the position of the list.
func (p *Project) ImportPos(imported *Project) source.Position {
	if i := slices.Index(p.ImportRoots(), imported.Root); i >= 0 {
		return p.importPos(i)
	}
	return p.Config.Node.Locate("/imports")
}

// imports returns the imported projects for the loader.
func (p *Project) imports() (imports []load.Import) {
	for _, imported := range p.Imports {
		rebase := func(name string) string { return p.Relative(Absolute(imported.Root, name)) }
		rebaseAll := func(names []string) (rebased []string) {
			for _, name := range names {
				rebased = append(rebased, rebase(name))
			}
			return rebased
		}
		o := imported.ownOptions()
		o.Overlays.Files, o.Overlays.Sources = rebaseAll(o.Overlays.Files), rebaseAll(o.Overlays.Sources)
		o.Map = map[string]string{}
		for prefix, dir := range imported.Config.Map {
			o.Map[prefix] = rebase(dir)
		}
		imports = append(imports, load.Import{Sources: rebaseAll(imported.Sources), Options: o})
	}
	return imports
}

// Folders returns the absolute folder of each project in or under dir, in lexical order.
func Folders(dir string) (roots []string, err error) {
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission) && name != ".": // such as a database's volume
		case err != nil:
			return err
		case entry.IsDir() && name != "." && SkipsFolder(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && (entry.Name() == ConfigFile || entry.Name() == "charter.yml"):
			roots = append(roots, filepath.Join(dir, path.Dir(name)))
		}
		return nil
	})
	slices.Sort(roots)
	return slices.Compact(roots), err
}

// All opens every project in or under dir, and returns each after those that it imports. If some cannot be
// opened, it returns the others, and an error whose findings are relative to dir.
func All(dir string) ([]*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	roots, err := Folders(dir)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, ErrNoProjects
	}
	var o opener
	var all []*Project
	var findings finding.List
	for _, root := range roots {
		p, err := o.open(root)
		if errors.Is(err, ErrNotFound) {
			_, err = find(root) // which says what is wrong with the file's name
		}
		if failure, ok := errors.AsType[*finding.Failure](err); ok {
			// Each project of a cycle finds it.
			if !isCycle(failure.Findings[0]) || !slices.ContainsFunc(findings, isCycle) {
				findings = append(findings, failure.Findings.Rebased(failure.Root, dir)...)
			}
			continue
		}
		if err != nil {
			return nil, err
		}
		for _, other := range append(slices.Clone(p.Imports), p) {
			if slices.Contains(roots, other.Root) && !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
	}
	return all, (&Project{Root: dir}).Failure(findings)
}

func isCycle(f finding.Finding) bool { return f.Rule == rule.ImportCycle }

// Top returns the outermost of the git repository, the Go workspace and the Go module that hold the absolute
// folder dir, or dir if there is none.
func Top(dir string) string {
	top := dir
	for _, marker := range []string{".git", "go.work", "go.mod"} {
		if found := load.Enclosing(dir, marker); found != "" && len(found) < len(top) {
			top = found
		}
	}
	return top
}

// Importers returns the projects under [Top] that import p, directly or not. It leaves out any that cannot be opened.
func (p *Project) Importers() []*Project {
	all, _ := All(Top(p.Root)) // their own checks report what is wrong with the others
	return slices.DeleteFunc(all, func(other *Project) bool {
		return !slices.ContainsFunc(other.Imports, func(imported *Project) bool { return resolved(imported.Root) == resolved(p.Root) })
	})
}
