package database

import (
	"context"
	"io/fs"
)

// MigrationFiles are the migrations of this release.
var MigrationFiles fs.FS = migrationFiles

// OpenWith opens a database as a release with other migrations would.
func OpenWith(ctx context.Context, location string, files fs.FS) (*DB, error) {
	db, err := connect(ctx, location)
	if err != nil {
		return nil, err
	}
	return db, db.migrate(ctx, files)
}
