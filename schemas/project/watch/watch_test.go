package watch_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/charter/charter/schemas/project/watch"
)

// folder is a temporary folder whose files are watched.
type folder struct {
	*testing.T
	dir  string
	used chan string
}

func newFolder(t *testing.T) *folder { return &folder{t, t.TempDir(), make(chan string, 100)} }

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) check(err error) {
	f.Helper()
	if err != nil {
		f.Error(err)
	}
}

func (f *folder) write(name, text string) {
	f.check(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	f.check(os.WriteFile(f.path(name), []byte(text), 0o600))
}

func (f *folder) rename(from, to string) { f.check(os.Rename(f.path(from), f.path(to))) }

// watch joins the texts of the files after each change, until the test ends.
func (f *folder) watch(afterRead func(), files ...string) {
	var text string
	read := func() watch.Set {
		set := watch.Set{Trees: []string{f.path("schemas")}}
		text = ""
		for _, name := range files {
			data, _ := os.ReadFile(f.path(name))
			text, set.Files = text+string(data), append(set.Files, f.path(name))
		}
		afterRead()
		return set
	}
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- watch.Run(ctx, read, func() { f.used <- text }) }()
	f.Cleanup(func() {
		stop()
		f.check(<-done)
	})
}

func (f *folder) await(want string) {
	f.Helper()
	for timeout := time.After(20 * time.Second); ; {
		select {
		case got := <-f.used:
			if got == want {
				return
			}
		case <-timeout:
			f.Fatalf("%q was never read", want)
		}
	}
}

func TestRunSeesEachKindOfSave(t *testing.T) {
	f := newFolder(t)
	f.write("openapi.yaml", "a")
	f.watch(func() {}, "openapi.yaml", "schemas/deep/new.json")
	f.await("a")
	f.write("openapi.yaml", "b")
	f.await("b")
	f.write("openapi.yaml~", "c")
	f.rename("openapi.yaml~", "openapi.yaml")
	f.await("c")
	f.write("schemas/deep/new.json", "d")
	f.await("cd")
}

func TestRunSeesAnEditBetweenTheFirstReadAndTheWatch(t *testing.T) {
	f := newFolder(t)
	f.write("openapi.yaml", "a")
	f.write("next", "b") // its modification time is before the start
	f.watch(sync.OnceFunc(func() { f.rename("next", "openapi.yaml") }), "openapi.yaml")
	f.await("b")
}

// link points name at target in one step, as a deployment does.
func (f *folder) link(name, target string) {
	f.check(os.Symlink(target, f.path(name+".new")))
	f.rename(name+".new", name)
}

func TestRunFollowsThePathAndNotTheFolder(t *testing.T) {
	const file = "app/specs/openapi.yaml"
	plain := func(f *folder) { f.write(file, "old") }
	for name, c := range map[string]struct{ setUp, replace func(*folder) }{
		"folder renamed": {plain, func(f *folder) {
			f.write("next/openapi.yaml", "new")
			f.rename("app/specs", "previous")
			f.rename("next", "app/specs")
		}},
		"parent renamed": {plain, func(f *folder) {
			f.write("next/specs/openapi.yaml", "new")
			f.rename("app", "previous")
			f.rename("next", "app")
		}},
		"removed and made again at once": {plain, func(f *folder) {
			f.check(os.RemoveAll(f.path("app")))
			f.write(file, "new")
		}},
		"removed and made again later": {plain, func(f *folder) {
			f.check(os.RemoveAll(f.path("app")))
			f.await("")
			f.write(file, "new")
		}},
		"link to a parent": {func(f *folder) {
			f.write("v1/specs/openapi.yaml", "old")
			f.link("app", "v1")
		}, func(f *folder) {
			f.write("v2/specs/openapi.yaml", "new")
			f.link("app", "v2")
		}},
		"Kubernetes volume": {func(f *folder) {
			f.write("app/specs/..v1/openapi.yaml", "old")
			f.write("app/specs/..v2/openapi.yaml", "new")
			f.link("app/specs/..data", "..v1")
			f.link(file, "..data/openapi.yaml")
		}, func(f *folder) { f.link("app/specs/..data", "..v2") }},
		"link to a file of another name": {func(f *folder) {
			f.write("app/specs/README", "")
			f.write("store/blob", "old")
			f.link(file, "../../store/blob")
		}, func(f *folder) { f.write("store/blob", "new") }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			c.setUp(f)
			f.watch(func() {}, file)
			f.await("old")
			c.replace(f)
			f.await("new")
			f.write(file, "edited")
			f.await("edited")
		})
	}
}
