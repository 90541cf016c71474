// Package users keeps the row from which a user's data hangs. Accounts belong
// to whoever issues tokens: a user is known here from their first write.
package users

import (
	"context"
	"database/sql"

	"github.com/charter/charter/examples/platform/internal/database"
)

// Ensure makes the user known, if they are not yet.
func Ensure(ctx context.Context, tx *sql.Tx, user string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO users (id) VALUES ($1) ON CONFLICT DO NOTHING`, user)
	return err
}

// Delete forgets a user, and their devices with them.
func Delete(ctx context.Context, db *database.DB, user string) error {
	_, err := db.Exec(ctx, `DELETE FROM users WHERE id = $1`, user)
	return err
}
