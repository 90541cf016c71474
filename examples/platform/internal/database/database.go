// Package database opens SQLite or PostgreSQL and hides how they differ, so
// that each query of the service is written once.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// DB is an open database whose schema is up to date.
type DB struct {
	readers, writers *sql.DB
	engine           engine
}

// engine is all that differs between the databases.
type engine interface {
	// begin starts a transaction in which each statement sees what was committed before it.
	begin(ctx context.Context, writers *sql.DB) (*sql.Tx, error)
	// lockSchema makes other nodes' migrations wait until tx ends.
	lockSchema(ctx context.Context, tx *sql.Tx) error
	translate(migration string) string
	lostRace(err error) bool
	signal(ctx context.Context, tx *sql.Tx, topic string) error
	listen(ctx context.Context, listener Listener)
}

// Open connects to a postgres:// URL, or else opens or creates the SQLite file
// at that path, and applies the migrations that the database lacks.
func Open(ctx context.Context, location string) (*DB, error) {
	db, err := connect(ctx, location)
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	if err := db.migrate(ctx, migrationFiles); err != nil {
		return nil, errors.Join(fmt.Errorf("migrating the database: %w", err), db.Close())
	}
	return db, nil
}

// keywordForm matches PostgreSQL's other kind of connection string, such as "dbname=platform".
var keywordForm = regexp.MustCompile(`^\w+ *=`)

func connect(ctx context.Context, location string) (*DB, error) {
	scheme, _, isURL := strings.Cut(location, "://")
	switch {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return connectPostgres(ctx, location)
	case isURL || location == "" || location == ":memory:" || keywordForm.MatchString(location):
		// A connection string that is mistaken for a file name would silently create an empty database.
		return nil, errors.New("give a postgres:// URL, or the path of a SQLite file")
	}
	return connectSQLite(ctx, location)
}

// Close closes the connections.
func (db *DB) Close() error { return errors.Join(db.readers.Close(), db.writers.Close()) }

// Write runs change in a transaction, which is committed only if change returns nil.
func (db *DB) Write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := db.engine.begin(ctx, db.writers)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Exec runs one statement that writes, and returns how many rows it changed.
func (db *DB) Exec(ctx context.Context, statement string, args ...any) (int64, error) {
	result, err := db.writers.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// QueryRow runs a query that reads at most one row.
func (db *DB) QueryRow(ctx context.Context, query string, args ...any) *sql.Row {
	return db.readers.QueryRowContext(ctx, query, args...)
}

// Select runs a query that reads, and returns what scan makes of each row.
func Select[T any](ctx context.Context, db *DB, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.readers.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		value, err := scan(rows)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// LostRace reports whether a transaction failed on a unique index or in a
// deadlock, so that another attempt may succeed.
func (db *DB) LostRace(err error) bool { return db.engine.lostRace(err) }

// Listener receives the signals of all nodes. A feed is one.
type Listener interface {
	Notify(topic string)
	// NotifyAll is called when signals may have been lost.
	NotifyAll()
}

// Signal tells every node's listener of topic, if and when tx commits.
// SQLite has no signals: there, processes that share a file must poll.
func (db *DB) Signal(ctx context.Context, tx *sql.Tx, topic string) error {
	return db.engine.signal(ctx, tx, topic)
}

// Listen passes signals to listener, reconnecting as needed. It returns when ctx ends.
func (db *DB) Listen(ctx context.Context, listener Listener) { db.engine.listen(ctx, listener) }
