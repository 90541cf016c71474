package workspace

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/vendored"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// runtimeSource is where generated code gets the runtime. The zero value means that this is not decided.
type runtimeSource struct {
	importPath string
	// dir is the absolute folder of a copy, and module the one that holds it. They are unset for charter's own module.
	dir    string
	module *gomod.Module
}

var charterModule = runtimeSource{importPath: gen.RuntimePath}

func (r runtimeSource) decided() bool { return r.importPath != "" }

// setting returns r as the generate.runtime of a project.
func (r runtimeSource) setting(p *project.Project) string {
	if r.dir == "" {
		return project.ModuleRuntime
	}
	return p.Relative(r.dir)
}

// copyAt returns the source for a copy in dir. It is undecided if no module holds dir. The module near may be one that
// is not written yet.
func copyAt(dir string, near *gomod.Module) runtimeSource {
	module, _ := gomod.Find(dir) // the go command reports a go.mod that is broken
	if within(near.Dir, dir) && (module == nil || len(module.Dir) <= len(near.Dir)) {
		module = near
	}
	if module == nil {
		return runtimeSource{}
	}
	return runtimeSource{module.ImportPath(dir), dir, module}
}

func holdsCopy(dir string) bool {
	text, _ := os.ReadFile(filepath.Join(dir, "compatible.go")) // which every version of the runtime has
	return disk.Generated(text)
}

// configuredRuntime returns the source that generate.runtime names, if any.
func configuredRuntime(p *project.Project, module *gomod.Module) (runtimeSource, error) {
	name := p.Config.Generate.Runtime
	switch name {
	case "":
		return runtimeSource{}, nil
	case project.ModuleRuntime:
		return charterModule, nil
	}
	r := copyAt(project.Absolute(p.Root, name), module)
	invalid := finding.Errorf(rule.ConfigInvalid, p.Config.Node.Locate("/generate/runtime"), "the runtime cannot be in %s", name)
	switch {
	case path.Base(name) != "runtime":
		return r, p.Failure(finding.List{invalid.WithFix("Write the word module, or a folder that is called runtime, such as api/runtime.")})
	case !r.decided() || !module.CanImport(r.module.Path) || !isVisible(r.importPath, module.ImportPath(filepath.Join(p.Root, p.Config.Generate.Output))):
		return r, p.Failure(finding.List{invalid.WithFix("Name a folder from which the generated package can import.")})
	}
	return r, nil
}

// previousRuntime returns the source that the project's code was last generated for, if any.
func previousRuntime(p *project.Project, module *gomod.Module) runtimeSource {
	record, _ := readOutputs(p) // planning the project reports a damaged record
	if record.Runtime == gen.RuntimePath {
		return charterModule
	}
	recorded, own := module.PackageDir(record.Runtime), filepath.Join(p.Root, record.folder(), "runtime")
	switch {
	case recorded != "" && (holdsCopy(recorded) || !holdsCopy(own)): // or else the copy has moved with the project
		return copyAt(recorded, module)
	case holdsCopy(own):
		return copyAt(own, module)
	}
	// Older versions kept no record.
	text, _ := p.ReadFile(path.Join(record.folder(), "schemas.go"))
	if imported, _ := vendored.Imports(text, gen.RuntimePath); imported != nil && disk.Generated(text) {
		return charterModule
	}
	return runtimeSource{}
}

// runtimeOf returns the source of a project's runtime. A choice that was made is kept, and a new one follows the
// project's imports or the other projects of its module.
func (w *Workspace) runtimeOf(p *project.Project, module *gomod.Module) (r runtimeSource, err error) {
	if r, known := w.runtimes[p.Root]; known {
		return r, nil
	}
	w.runtimes[p.Root] = r // undecided, for modules that import each other
	r, err = configuredRuntime(p, module)
	if err == nil && !r.decided() {
		r, err = w.chooseRuntime(p, module)
	}
	w.runtimes[p.Root] = r
	if err != nil {
		delete(w.runtimes, p.Root)
	}
	return r, err
}

func (w *Workspace) chooseRuntime(p *project.Project, module *gomod.Module) (runtimeSource, error) {
	imported, err := w.runtimeOfFirst(p.Imports)
	previous := previousRuntime(p, module)
	switch {
	case err != nil:
		return imported, err
	case !previous.decided() && imported.decided():
		return imported, nil
	case !previous.decided():
		return w.runtimeOfModule(p, module)
	case previous.dir == "":
		return previous, nil
	}
	record, _ := readOutputs(p)
	oldOutput, output := filepath.Join(p.Root, record.folder()), filepath.Join(p.Root, p.Config.Generate.Output)
	followsImport := imported.decided() && imported.importPath != previous.importPath
	followsOutput := !imported.decided() && oldOutput != output && filepath.Dir(previous.dir) == oldOutput
	if !followsImport && !followsOutput {
		return previous, nil
	}
	// A copy is given up only if that breaks nothing, or nothing but the imports of the package that moves anyway.
	users, err := previous.users(project.Top(p.Root))
	users = slices.DeleteFunc(users, func(u runtimeUser) bool { return u.generated && u.dir == oldOutput || followsOutput && !u.generated })
	switch {
	case err != nil || len(users) > 0:
		return previous, err
	case followsImport:
		return imported, nil
	}
	return copyAt(filepath.Join(output, "runtime"), module), nil
}

// runtimeOfFirst returns the source of the first of the projects that has Go code, if any.
func (w *Workspace) runtimeOfFirst(projects []*project.Project) (runtimeSource, error) {
	for _, p := range projects {
		module, err := gomod.Find(p.Root)
		if err != nil {
			return runtimeSource{}, err
		}
		if module != nil && len(p.Config.Generate.Parts) > 0 {
			return w.runtimeOf(p, module)
		}
	}
	return runtimeSource{}, nil
}

// runtimeOfModule returns the source for a project that has none yet. Without another project to follow, a copy is put
// at the top of the module, where it does not depend on which projects there are.
func (w *Workspace) runtimeOfModule(p *project.Project, module *gomod.Module) (runtimeSource, error) {
	own := filepath.Join(p.Root, p.Config.Generate.Output, "runtime")
	usable := func(r runtimeSource) bool {
		return r.decided() && (r.dir == "" || module.CanImport(r.module.Path) && isVisible(r.importPath, module.ImportPath(own)))
	}
	others, err := otherProjects(p, module)
	if err != nil {
		return runtimeSource{}, err
	}
	top, foreign := filepath.Join(module.Dir, project.DefaultOutput, "runtime"), []*project.Project(nil)
	for _, other := range others {
		configured, _ := configuredRuntime(other, module) // its own run reports a mistake
		for _, r := range []runtimeSource{configured, previousRuntime(other, module)} {
			if usable(r) {
				return r, nil
			}
		}
		if other.Root == module.Dir {
			top = filepath.Join(other.Root, other.Config.Generate.Output, "runtime")
		}
		foreign = append(foreign, slices.DeleteFunc(slices.Clone(other.Imports), func(imported *project.Project) bool { return isIn(imported.Root, module) })...)
	}
	if r, _ := w.runtimeOfFirst(foreign); usable(r) {
		return r, nil
	}
	if module.UsesCharter {
		return charterModule, nil
	}
	if p.Root != module.Dir && (holdsCopy(top) || !exists(top, ".")) && isIn(top, module) && usable(copyAt(top, module)) {
		return copyAt(top, module), nil
	}
	return copyAt(own, module), nil
}

// otherProjects returns the module's other projects that have Go code, as far as they can be opened.
func otherProjects(p *project.Project, module *gomod.Module) (others []*project.Project, err error) {
	roots, err := project.Folders(module.Dir)
	for _, root := range roots {
		if root == p.Root || !isIn(root, module) {
			continue
		}
		if other, _ := project.Open(root); other != nil && len(other.Config.Generate.Parts) > 0 {
			others = append(others, other)
		}
	}
	return others, err
}

// isIn reports whether a folder belongs to the module, and not to another one above it or inside it.
func isIn(dir string, module *gomod.Module) bool { return copyAt(dir, module).module == module }
