package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/vendored"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

// runtimeUser is a Go file on disk that imports a copy of the runtime.
type runtimeUser struct {
	dir string // absolute
	// generated is set for a file of a project's package, and forwarder for one that took the place of another copy.
	generated, forwarder bool
	packages             []string
}

// users returns the files under the folder top that import the copy, tests included.
func (r runtimeSource) users(top string) (users []runtimeUser, err error) {
	err = fs.WalkDir(os.DirFS(top), ".", func(relative string, entry fs.DirEntry, err error) error {
		name := filepath.Join(top, relative)
		switch {
		case errors.Is(err, fs.ErrPermission): // the go command cannot read it either
		case err != nil:
			return err
		case entry.IsDir() && relative != "." && project.SkipsFolder(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && path.Ext(relative) == ".go":
			text, _ := os.ReadFile(name)
			packages := vendored.Imports(text, r.importPath)
			if marked := packages != nil && disk.Generated(text); packages != nil && (!marked || !within(r.dir, name)) {
				forwarder := marked && vendored.IsForwarder(text)
				users = append(users, runtimeUser{filepath.Dir(name), marked && !forwarder, forwarder, packages})
			}
		}
		return nil
	})
	return users, err
}

// copyUpdate is what must change in one copy of the runtime.
type copyUpdate struct {
	runtimeSource
	// changes are relative to the folder of the run.
	changes []disk.Change
	// files is how many it then has.
	files int
	// sharedWithOthers is whether generated code outside the run uses it.
	sharedWithOthers bool
	// successor is the import path of the runtime to which a copy that is given up forwards the packages forwarded.
	successor string
	forwarded []string
}

// copyRun updates the copies of one run.
type copyRun struct {
	dir     string
	plans   []*Plan
	updates []copyUpdate
}

// updateCopies compares the copies that the plans use, or no longer use, with the disk.
func updateCopies(dir string, plans []*Plan) ([]copyUpdate, error) {
	run := copyRun{dir: dir, plans: plans}
	// Those that are given up go first, since their successors need the packages that they forward.
	for _, plan := range plans {
		for _, r := range []runtimeSource{plan.formerCopy(), plan.previousRuntime} {
			if run.usersOf(r) != nil {
				continue
			}
			if err := run.add(r, plan); err != nil {
				return nil, err
			}
		}
	}
	for _, plan := range plans {
		if err := run.add(plan.runtime, plan); err != nil {
			return nil, err
		}
	}
	return run.updates, nil
}

// formerCopy returns the folder runtime in the last run's package, if that holds a copy or forwards to one.
func (p *Plan) formerCopy() runtimeSource {
	dir := filepath.Join(p.project.Root, p.previous.folder(), "runtime")
	if p.Module == nil || !holdsCopy(dir) && !isGenerated(dir, "runtime.go") {
		return runtimeSource{}
	}
	return copyAt(dir, p.Module)
}

func (c *copyRun) usersOf(r runtimeSource) (plans []*Plan) {
	for _, plan := range c.plans {
		if plan.runtime.dir == r.dir {
			plans = append(plans, plan)
		}
	}
	return plans
}

// add updates a copy once, unless it belongs to another repository than the plan.
func (c *copyRun) add(r runtimeSource, plan *Plan) error {
	if r.dir == "" || !sameRepository(r.dir, plan.project.Root) || slices.ContainsFunc(c.updates, func(u copyUpdate) bool { return u.dir == r.dir }) {
		return nil
	}
	// Other modules seldom use a copy, so the whole repository is read only before something is deleted.
	update, err := c.update(r, plan, r.module.Dir, plan.Module.Dir)
	top := project.Top(r.module.Dir)
	if err == nil && top != r.module.Dir && slices.ContainsFunc(update.changes, func(c disk.Change) bool { return c.Kind == disk.Delete }) {
		update, err = c.update(r, plan, top, plan.Module.Dir)
	}
	c.updates = append(c.updates, update)
	return err
}

// update compares a copy with what is needed by the run, and by the other code in the searched folders.
func (c *copyRun) update(r runtimeSource, plan *Plan, searched ...string) (update copyUpdate, err error) {
	update.runtimeSource = r
	wanted, imported := c.needs(r)
	for _, top := range slices.Compact(searched) {
		users, err := r.users(top)
		if err != nil {
			return update, err
		}
		for _, user := range slices.DeleteFunc(users, c.replaces) {
			wanted = append(wanted, user.packages...)
			update.sharedWithOthers = update.sharedWithOthers || user.generated
			imported = imported || user.generated && isGenerated(user.dir, exportsFile)
		}
	}
	existing := r.goFiles()
	var files map[string][]byte
	switch {
	case c.usersOf(r) != nil:
		// An importer that needs a package may not be checked out. Older versions copied every package, needed or not.
		if imported && isGenerated(r.dir, vendored.VersionFile) {
			for _, name := range existing {
				wanted = append(wanted, path.Dir(name))
			}
		}
		files, err = vendored.Runtime(r.importPath, wanted)
		if err == nil {
			files[vendored.VersionFile] = vendored.Version()
		}
	case update.sharedWithOthers:
		return update, nil // it is theirs to update
	case wanted != nil && plan.Code != nil && filepath.Dir(r.dir) == filepath.Join(plan.project.Root, plan.project.Config.Generate.Output):
		update.successor, update.forwarded = plan.Runtime, wanted
		files, err = vendored.Forward(plan.Runtime, wanted)
	}
	if err == nil {
		update.changes, err = r.compare(c.dir, files, existing)
	}
	update.files = len(files)
	return update, err
}

// needs returns the packages of a copy that the run's own files import, and whether a project that uses it is imported.
func (c *copyRun) needs(r runtimeSource) (packages []string, imported bool) {
	for _, plan := range c.usersOf(r) {
		imported = imported || plan.imported
		if plan.project.Config.Generate.Exports {
			packages = append(packages, vendored.All...)
		}
		for _, text := range plan.Code.Files {
			packages = append(packages, vendored.Imports(text, r.importPath)...)
		}
	}
	for _, other := range c.updates {
		if other.successor == r.importPath {
			packages = append(packages, other.forwarded...)
		}
	}
	return packages, imported
}

// replaces reports whether the run writes a file anew, or deletes it.
func (c *copyRun) replaces(user runtimeUser) bool {
	if user.forwarder {
		return slices.ContainsFunc(c.updates, func(u copyUpdate) bool { return within(u.dir, user.dir) })
	}
	return user.generated && slices.ContainsFunc(c.plans, func(p *Plan) bool {
		return slices.ContainsFunc(p.packageFolders(), func(folder string) bool { return filepath.Join(p.project.Root, folder) == user.dir })
	})
}

// goFiles lists the Go files in the copy's folder, by their paths within it.
func (r runtimeSource) goFiles() (names []string) {
	_ = fs.WalkDir(os.DirFS(r.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(name, ".go") {
			names = append(names, name)
		}
		return nil // comparing reports a planned file that cannot be read
	})
	return names
}

// compare lists what must change, relative to dir, for the copy to hold files in place of the existing ones.
func (r runtimeSource) compare(dir string, files map[string][]byte, existing []string) ([]disk.Change, error) {
	folder, planned := finding.Rebase(".", r.dir, dir), map[string][]byte{}
	addPackage(planned, r.module, folder, files)
	var candidates []string
	for _, name := range existing {
		candidates = append(candidates, path.Join(folder, name))
	}
	changes, err := disk.Compare(dir, planned, candidates)
	// Another version with the same runtime changes nothing, so that a team need not upgrade on one day.
	if len(changes) == 1 && changes[0].Kind == disk.Update && changes[0].Name == path.Join(folder, vendored.VersionFile) {
		return nil, err
	}
	return changes, err
}

// notes describes the update to a user whose run is in dir.
func (u copyUpdate) notes(dir string) (notes []string) {
	folder := finding.Rebase(".", u.dir, dir)
	switch {
	case len(u.changes) == 0:
	case u.successor != "":
		notes = append(notes, folder+" now forwards to "+u.successor+", so that your code still builds. charter gen deletes it once nothing imports it.")
	case u.files == 0:
		notes = append(notes, "Deleted the copy of the runtime in "+folder+".")
	default:
		notes = append(notes, "Copied the runtime to "+folder+".")
	}
	if u.sharedWithOthers && slices.ContainsFunc(u.changes, func(c disk.Change) bool { return c.Kind == disk.Update }) {
		notes = append(notes, "Other projects use that copy too: run charter gen --all above them.")
	}
	return notes
}
