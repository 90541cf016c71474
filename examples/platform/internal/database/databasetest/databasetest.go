// Package databasetest gives each test an empty database of either kind.
package databasetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/charter/charter/examples/platform/internal/database"
)

// Variable names the environment variable that holds a PostgreSQL URL. Tests
// work there in schemas of their own, and drop them after.
const Variable = "PLATFORM_TEST_POSTGRES"

// Kind is SQLite or PostgreSQL, as a function that returns the location of an empty database.
type Kind func(t testing.TB) string

// Each runs test on SQLite and on PostgreSQL.
func Each(t *testing.T, test func(t *testing.T, kind Kind)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite) })
	t.Run("postgres", func(t *testing.T) {
		postgresURL(t) // skip once, not in each subtest
		test(t, Postgres)
	})
}

// Open opens a database until the test ends.
func Open(t testing.TB, location string) *database.DB {
	t.Helper()
	db, err := database.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// Exec runs a statement that must succeed.
func Exec(t testing.TB, db *database.DB, statement string, args ...any) {
	t.Helper()
	if _, err := db.Exec(t.Context(), statement, args...); err != nil {
		t.Fatal(err)
	}
}

// Count returns the number of rows in a table, which a WHERE clause may follow.
func Count(t testing.TB, db *database.DB, table string, args ...any) (count int) {
	t.Helper()
	if err := db.QueryRow(t.Context(), `SELECT COUNT(*) FROM `+table, args...).Scan(&count); err != nil {
		t.Fatal(err)
	}
	return count
}

// SQLite returns the path of a file that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "platform.db") }

// Postgres returns the URL of an empty schema, or skips the test. Its
// connections have the schema's name as their application_name.
func Postgres(t testing.TB) string {
	t.Helper()
	server := postgresURL(t)
	location, err := url.Parse(server)
	if err != nil {
		t.Fatalf("%s is not a URL", Variable)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	execOnce(t, server, `CREATE SCHEMA `+schema)
	t.Cleanup(func() { execOnce(t, server, `DROP SCHEMA `+schema+` CASCADE`) })

	query := location.Query()
	query.Set("search_path", schema)
	query.Set("application_name", schema)
	location.RawQuery = query.Encode()
	return location.String()
}

func postgresURL(t testing.TB) string {
	t.Helper()
	server := os.Getenv(Variable)
	if server == "" {
		t.Skipf("no PostgreSQL: set %s to its URL", Variable)
	}
	return server
}

func execOnce(t testing.TB, server, statement string) {
	t.Helper()
	ctx := context.Background() // the test's own has ended when cleanups run
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}
