package database

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"
)

// A migration that has been released is never edited: add the next number.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrate applies what the database lacks in one transaction, so that it
// happens whole or not at all, and once however many nodes start together.
func (db *DB) migrate(ctx context.Context, files fs.FS) error {
	names, err := fs.Glob(files, "migrations/*.sql")
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx *sql.Tx) error {
		if err := db.engine.lockSchema(ctx, tx); err != nil {
			return err
		}
		applied, err := schemaVersion(ctx, tx)
		if err != nil {
			return err
		}
		if applied > len(names) {
			return fmt.Errorf("its schema is at version %d, and this program knows only up to %d: run a newer release", applied, len(names))
		}
		for i := applied; i < len(names); i++ {
			if err := db.apply(ctx, tx, files, names[i], i+1); err != nil {
				return fmt.Errorf("%s: %w", names[i], err)
			}
		}
		return nil
	})
}

func schemaVersion(ctx context.Context, tx *sql.Tx) (version int, err error) {
	_, err = tx.ExecContext(ctx, `
		CREATE TABLE IF NOT EXISTS migrations (
			version    BIGINT NOT NULL PRIMARY KEY,
			applied_at BIGINT NOT NULL
		)`)
	if err != nil {
		return 0, err
	}
	err = tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM migrations`).Scan(&version)
	return version, err
}

func (db *DB) apply(ctx context.Context, tx *sql.Tx, files fs.FS, name string, version int) error {
	if prefix := fmt.Sprintf("%04d_", version); !strings.HasPrefix(path.Base(name), prefix) {
		return fmt.Errorf("the next migration's name must start with %s", prefix)
	}
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, db.engine.translate(string(text))); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO migrations (version, applied_at) VALUES ($1, $2)`, version, time.Now().UnixMicro())
	return err
}
