// Package users stores the row that a user's data refers to. Accounts belong to whoever issues tokens: a user is
// created here at their first write.
package users

import (
	"context"
	"database/sql"

	"github.com/charter/charter/examples/platform/internal/database"
)

// Ensure creates the user if they do not exist yet.
func Ensure(ctx context.Context, tx *sql.Tx, user string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO users (id) VALUES ($1) ON CONFLICT DO NOTHING`, user)
	return err
}

// Delete removes a user and their devices.
func Delete(ctx context.Context, db *database.DB, user string) error {
	_, err := db.Exec(ctx, `DELETE FROM users WHERE id = $1`, user)
	return err
}
