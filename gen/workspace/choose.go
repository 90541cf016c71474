package workspace

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/schemas/project"
)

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
	isOwn, next := filepath.Dir(previous.dir) == oldOutput, imported
	if !next.decided() && isOwn {
		next, err = w.copyToJoin(p, module, previous, record.Runtime != "")
	}
	if !next.decided() && isOwn {
		next = copyAt(filepath.Join(output, "runtime"), module)
	}
	if err != nil || !next.decided() || next.importPath == previous.importPath {
		return previous, err
	}
	// A copy is given up only if that breaks nothing. The project's own leaves a forwarder for hand-written code, unless
	// the imports of that code must change anyway, as the package moves.
	users, err := previous.users(project.Top(p.Root))
	if err != nil || slices.ContainsFunc(users, func(u runtimeUser) bool {
		return u.forwarder || !isOwn && !u.generated || u.generated && u.dir != oldOutput
	}) {
		return previous, err
	}
	return next, nil
}

// copyToJoin returns the copy for which a project should give up its own, so that its module has one, if any.
// recorded is whether the project has chosen before. Older versions made a copy for each project without choosing.
func (w *Workspace) copyToJoin(p *project.Project, module *gomod.Module, own runtimeSource, recorded bool) (runtimeSource, error) {
	others, err := otherProjects(p, module)
	if err != nil {
		return runtimeSource{}, err
	}
	for _, other := range others {
		r := w.runtimes[other.Root]
		// A copy of an older version is left alone, as updating it would break its project's code.
		if record, _ := readOutputs(other); !r.decided() && record.Runtime != "" {
			r = previousRuntime(other, module)
		}
		// Of two projects that have chosen, the later one gives way.
		givesWay := !recorded || other.Root < p.Root && other.Config.Generate.Runtime == ""
		if givesWay && r.dir != "" && r.dir != own.dir && r.isUsableBy(p, module) {
			return r, nil
		}
	}
	if !recorded && slices.ContainsFunc(others, func(other *project.Project) bool { return !own.isUsableBy(other, module) }) {
		if top := topCopy(p, module, others); top.decided() && !exists(top.dir, ".") {
			return top, nil
		}
	}
	return runtimeSource{}, nil
}

// topCopy returns the place at the top of the module, which does not depend on which projects there are, if a project
// below can use it.
func topCopy(p *project.Project, module *gomod.Module, others []*project.Project) runtimeSource {
	dir := filepath.Join(module.Dir, project.DefaultOutput, "runtime")
	for _, other := range others {
		if other.Root == module.Dir {
			dir = filepath.Join(other.Root, other.Config.Generate.Output, "runtime")
		}
	}
	if r := copyAt(dir, module); p.Root != module.Dir && (holdsCopy(dir) || !exists(dir, ".")) && r.module == module && r.isUsableBy(p, module) {
		return r
	}
	return runtimeSource{}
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

// runtimeOfModule returns the source for a project that has none yet.
func (w *Workspace) runtimeOfModule(p *project.Project, module *gomod.Module) (runtimeSource, error) {
	others, err := otherProjects(p, module)
	if err != nil {
		return runtimeSource{}, err
	}
	var foreign []*project.Project
	for _, other := range others {
		configured, _ := configuredRuntime(other, module) // its own run reports a mistake
		for _, r := range []runtimeSource{configured, w.runtimes[other.Root], previousRuntime(other, module)} {
			if r.isUsableBy(p, module) {
				return r, nil
			}
		}
		foreign = append(foreign, slices.DeleteFunc(slices.Clone(other.Imports), func(imported *project.Project) bool { return isIn(imported.Root, module) })...)
	}
	if r, _ := w.runtimeOfFirst(foreign); r.isUsableBy(p, module) {
		return r, nil
	}
	if module.UsesCharter {
		return charterModule, nil
	}
	return cmp.Or(topCopy(p, module, others), copyAt(filepath.Join(p.Root, p.Config.Generate.Output, "runtime"), module)), nil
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
