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
	dir       string // absolute
	generated bool
	packages  []string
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
			packages, _ := vendored.Imports(text, r.importPath)
			if generated := packages != nil && disk.Generated(text); packages != nil && (!generated || !within(r.dir, name)) {
				users = append(users, runtimeUser{filepath.Dir(name), generated, packages})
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
}

// updateCopies compares the copies that the plans use, or no longer use, with the disk.
func updateCopies(dir string, plans []*Plan) (updates []copyUpdate, err error) {
	for _, plan := range plans {
		for _, r := range []runtimeSource{plan.runtime, plan.previousRuntime} {
			if r.dir == "" || slices.ContainsFunc(updates, func(u copyUpdate) bool { return u.dir == r.dir }) {
				continue
			}
			// Other modules seldom use a copy, so the whole repository is read only before something is deleted.
			update, err := r.update(dir, plans, r.module.Dir, plan.Module.Dir)
			top := project.Top(r.module.Dir)
			if err == nil && top != r.module.Dir && slices.ContainsFunc(update.changes, func(c disk.Change) bool { return c.Kind == disk.Delete }) {
				update, err = r.update(dir, plans, top, plan.Module.Dir)
			}
			if err != nil {
				return nil, err
			}
			updates = append(updates, update)
		}
	}
	return updates, nil
}

// update compares a copy with what is needed by the plans, and by the other code in the searched folders.
func (r runtimeSource) update(dir string, plans []*Plan, searched ...string) (copyUpdate, error) {
	update := copyUpdate{runtimeSource: r}
	var wanted []string
	used, replaced := false, map[string]bool{}
	for _, plan := range plans {
		for _, folder := range plan.packageFolders() {
			replaced[filepath.Join(plan.project.Root, folder)] = true
		}
		if plan.runtime.dir == r.dir {
			used = true
			for _, text := range plan.Code.Files {
				packages, _ := vendored.Imports(text, r.importPath)
				wanted = append(wanted, packages...)
			}
		}
	}
	for _, top := range slices.Compact(searched) {
		users, err := r.users(top)
		if err != nil {
			return update, err
		}
		for _, user := range users {
			if !user.generated || !replaced[user.dir] {
				wanted = append(wanted, user.packages...)
				update.sharedWithOthers = update.sharedWithOthers || user.generated
			}
		}
	}
	var files map[string][]byte
	var err error
	if used {
		files, err = vendored.Runtime(r.importPath, wanted)
	} else if update.sharedWithOthers {
		return update, nil // it is theirs to update
	}
	if err == nil {
		update.changes, err = r.compare(dir, files)
	}
	update.files = len(files)
	return update, err
}

// compare lists what must change for the copy to hold files. It adds the record of charter's version to them.
func (r runtimeSource) compare(dir string, files map[string][]byte) ([]disk.Change, error) {
	folder, planned := finding.Rebase(".", r.dir, dir), map[string][]byte{}
	var existing []string
	err := fs.WalkDir(os.DirFS(r.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(name, ".go") {
			existing = append(existing, path.Join(folder, name))
		}
		return nil // comparing reports a planned file that cannot be read
	})
	if err != nil {
		return nil, err
	}
	if files == nil {
		return disk.Compare(dir, nil, existing)
	}
	files[vendored.VersionFile] = vendored.Version()
	addPackage(planned, r.module, folder, files)
	changes, err := disk.Compare(dir, planned, existing)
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

// duplicateNotes says how to merge two copies in one module. It does so only when the second changes, as on an upgrade.
func duplicateNotes(dir string, updates []copyUpdate) (notes []string) {
	first := map[string]string{} // by module
	for _, u := range updates {
		switch kept := first[u.module.Dir]; {
		case u.files == 0:
		case kept == "":
			first[u.module.Dir] = finding.Rebase(".", u.dir, dir)
		case len(u.changes) > 0:
			notes = append(notes, "The module has two copies of the runtime, "+kept+" and "+finding.Rebase(".", u.dir, dir)+
				". For their projects to share error values, options and middleware, set generate.runtime to one of them.")
		}
	}
	return notes
}
