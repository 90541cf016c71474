package database_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
)

// released lists each migration with the start of its SHA-256.
var released = []struct{ name, sum string }{
	{"0001_devices.sql", "169a7d1aadd4aee6"},
	{"0002_metadata.sql", "262b489e3febd49e"},
}

// release returns the first migrations, as an older release had them.
func release(t *testing.T, count int) fstest.MapFS {
	files := fstest.MapFS{}
	for _, migration := range released[:count] {
		text, err := fs.ReadFile(database.MigrationFiles, "migrations/"+migration.name)
		if err != nil {
			t.Fatal(err)
		}
		files["migrations/"+migration.name] = &fstest.MapFile{Data: text}
	}
	return files
}

func withMigration(t *testing.T, name, text string) fstest.MapFS {
	files := release(t, len(released))
	files["migrations/"+name] = &fstest.MapFile{Data: []byte(text)}
	return files
}

func openWith(t *testing.T, location string, files fs.FS) (*database.DB, error) {
	db, err := database.OpenWith(t.Context(), location, files)
	if db != nil {
		t.Cleanup(func() { db.Close() })
	}
	return db, err
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one that says %q", err, text)
	}
}

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	if names, _ := fs.Glob(database.MigrationFiles, "migrations/*"); len(names) != len(released) {
		t.Errorf("the migrations are %q: list each in this test", names)
	}
	files := release(t, len(released))
	for _, migration := range released {
		text := bytes.ReplaceAll(files["migrations/"+migration.name].Data, []byte("\r\n"), []byte("\n"))
		if sum := fmt.Sprintf("%x", sha256.Sum256(text))[:16]; sum != migration.sum {
			t.Errorf("%s now has the sum %s: databases have run it already, so add a new migration instead", migration.name, sum)
		}
	}
}

func TestUpgradeKeepsData(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		location := kind(t)
		old, err := openWith(t, location, release(t, 1))
		if err != nil {
			t.Fatal(err)
		}
		databasetest.Exec(t, old, `INSERT INTO users (id) VALUES ('u1')`)

		db := databasetest.Open(t, location)
		for table, want := range map[string]int{"users": 1, "items": 0, "migrations": len(released)} {
			if got := databasetest.Count(t, db, table); got != want {
				t.Errorf("%s has %d rows, want %d", table, got, want)
			}
		}
	})
}

func TestNodesStartTogether(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		for range 5 {
			location := kind(t)
			var nodes sync.WaitGroup
			for range 4 {
				nodes.Go(func() {
					db, err := database.Open(t.Context(), location)
					if err != nil {
						t.Error(err)
						return
					}
					db.Close()
				})
			}
			nodes.Wait()
			if got := databasetest.Count(t, databasetest.Open(t, location), "migrations"); got != len(released) {
				t.Errorf("%d migrations are recorded, want %d", got, len(released))
			}
		}
	})
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		location := kind(t)
		next := len(released) + 1
		if _, err := openWith(t, location, withMigration(t, fmt.Sprintf("%04d_next.sql", next), `CREATE TABLE later (id TEXT)`)); err != nil {
			t.Fatal(err)
		}
		_, err := database.Open(t.Context(), location)
		wantError(t, err, fmt.Sprintf("schema is at version %d, and this program knows only up to %d", next, next-1))
	})
}

func TestFailedMigrationLeavesNothing(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		location := kind(t)
		name := fmt.Sprintf("%04d_next.sql", len(released)+1)
		_, err := openWith(t, location, withMigration(t, name, `CREATE TABLE later (id TEXT); DROP TABLE missing`))
		wantError(t, err, name)

		_, err = openWith(t, location, withMigration(t, "0099_next.sql", `CREATE TABLE later (id TEXT)`))
		wantError(t, err, "must start with "+name[:5])

		if _, err := openWith(t, location, withMigration(t, name, `CREATE TABLE later (id TEXT)`)); err != nil {
			t.Errorf("the fixed migration: %v", err)
		}
	})
}
