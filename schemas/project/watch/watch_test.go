package watch_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/charter/charter/schemas/project/watch"
)

func TestRunSeesEachKindOfSave(t *testing.T) {
	dir := t.TempDir()
	source, added := filepath.Join(dir, "openapi.yaml"), filepath.Join(dir, "schemas", "deep", "new.json")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.WriteFile(source, []byte("a"), 0o600))

	ctx, stop := context.WithCancel(t.Context())
	seen, done := make(chan string, 100), make(chan error)
	go func() {
		done <- watch.Run(ctx, func() watch.Set {
			first, _ := os.ReadFile(source)
			second, _ := os.ReadFile(added)
			seen <- string(first) + string(second)
			return watch.Set{Files: []string{source, added}, Trees: []string{filepath.Join(dir, "schemas")}}
		})
	}()
	// save is repeated, since the test cannot know when the watch is in place.
	await := func(want string, save func()) {
		t.Helper()
		for range 100 {
			save()
			select {
			case got := <-seen:
				if got == want {
					return
				}
			case <-time.After(300 * time.Millisecond):
			}
		}
		t.Fatalf("the step never saw %q", want)
	}
	await("a", func() {})
	await("b", func() { must(os.WriteFile(source, []byte("b"), 0o600)) })
	await("c", func() {
		must(os.WriteFile(source+"~", []byte("c"), 0o600))
		must(os.Rename(source+"~", source))
	})
	await("cd", func() {
		must(os.MkdirAll(filepath.Dir(added), 0o700))
		must(os.WriteFile(added, []byte("d"), 0o600))
	})
	stop()
	must(<-done)
}
