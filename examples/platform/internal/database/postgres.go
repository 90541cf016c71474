package database

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// Readers and writers have a pool of this size each, so that writers who
	// queue for a lock do not block readers.
	postgresConnections = 8
	signalChannel       = "platform_changes"
	schemaLock          = 0x706c6174666f726d // "platform"

	uniqueViolation  = "23505"
	deadlockDetected = "40P01"
)

type postgresEngine struct{ config *pgx.ConnConfig }

func connectPostgres(ctx context.Context, url string) (*DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	// A node that freezes or is cut off in a transaction must not keep its locks.
	if setting := "idle_in_transaction_session_timeout"; config.RuntimeParams[setting] == "" {
		config.RuntimeParams[setting] = "30s"
	}
	db := &DB{readers: postgresPool(config), writers: postgresPool(config), engine: postgresEngine{config}}
	if err := db.writers.PingContext(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func postgresPool(config *pgx.ConnConfig) *sql.DB {
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	return pool
}

func (postgresEngine) begin(ctx context.Context, writers *sql.DB) (*sql.Tx, error) {
	return writers.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
}

func (postgresEngine) lockSchema(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(schemaLock))
	return err
}

// Ordering by bytes, whatever the locale, is the one thing that the two databases write differently.
func (postgresEngine) translate(migration string) string {
	return strings.ReplaceAll(migration, `COLLATE BINARY`, `COLLATE "C"`)
}

func (postgresEngine) lostRace(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (e.Code == uniqueViolation || e.Code == deadlockDetected)
}

func (postgresEngine) signal(ctx context.Context, tx *sql.Tx, topic string) error {
	_, err := tx.ExecContext(ctx, `SELECT pg_notify($1, $2)`, signalChannel, topic)
	return err
}

func (e postgresEngine) listen(ctx context.Context, listener Listener) {
	for {
		err := e.listenOnce(ctx, listener)
		if ctx.Err() != nil {
			return
		}
		slog.WarnContext(ctx, "lost the signals of other nodes; reconnecting", "error", err)
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
	}
}

func (e postgresEngine) listenOnce(ctx context.Context, listener Listener) error {
	conn, err := pgx.ConnectConfig(ctx, e.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, `LISTEN `+signalChannel); err != nil {
		return err
	}
	listener.NotifyAll() // for what was signalled while we were not listening
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		listener.Notify(notification.Payload)
	}
}
