package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	sqliteReaders = 4
	// A commit is on the disk before it is acknowledged, and a transaction
	// takes the write lock at its start, where it can wait for it.
	sqliteOptions = "_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)&_pragma=synchronous(full)&_txlock=immediate"
)

type sqliteEngine struct{}

func connectSQLite(ctx context.Context, path string) (*DB, error) {
	name := "file:" + url.PathEscape(path) + "?" + sqliteOptions
	writers, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, err
	}
	readers, err := sql.Open("sqlite", name+"&_pragma=query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writers.Close())
	}
	// SQLite has one writer at a time. Ours queue for a connection, not for the file.
	writers.SetMaxOpenConns(1)
	readers.SetMaxOpenConns(sqliteReaders)
	readers.SetMaxIdleConns(sqliteReaders)
	db := &DB{readers: readers, writers: writers, engine: sqliteEngine{}}
	if err := enableWAL(ctx, writers); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

// enableWAL lets readers work beside the writer. When two processes do this to
// a new file at once, one fails at once, whatever the busy timeout.
func enableWAL(ctx context.Context, writers *sql.DB) error {
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		_, err := writers.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
		if primary := sqliteCode(err) & 0xff; primary != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code()
	}
	return 0
}

func (sqliteEngine) begin(ctx context.Context, writers *sql.DB) (*sql.Tx, error) {
	return writers.BeginTx(ctx, nil)
}

// The transaction already holds the whole file.
func (sqliteEngine) lockSchema(context.Context, *sql.Tx) error { return nil }

func (sqliteEngine) translate(migration string) string { return migration }

func (sqliteEngine) lostRace(err error) bool {
	return sqliteCode(err) == codes.SQLITE_CONSTRAINT_UNIQUE
}

func (sqliteEngine) signal(context.Context, *sql.Tx, string) error { return nil }

func (sqliteEngine) listen(ctx context.Context, _ Listener) { <-ctx.Done() }
