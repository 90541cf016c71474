package database_test

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
)

func TestLocations(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, location := range []string{"", ":memory:", "mysql://localhost/platform", "dbname=platform"} {
		_, err := database.Open(t.Context(), location)
		wantError(t, err, "give a postgres:// URL")
	}

	if err := os.WriteFile("notes.txt", []byte("These notes are not a database."), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := database.Open(t.Context(), "notes.txt")
	wantError(t, err, "notes.txt: file is not a database")

	for _, path := range []string{"relative.db", filepath.Join(t.TempDir(), "50% é #1.db")} {
		databasetest.Open(t, path)
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

// signals receives each topic, and "*" for NotifyAll.
type signals chan string

func (s signals) Notify(topic string) { s <- topic }
func (s signals) NotifyAll()          { s <- "*" }

// await skips other topics, since tests that share the server share its signals.
func (s signals) await(t *testing.T, want string) {
	t.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case <-timeout:
			t.Fatalf("%q was not signalled", want)
		case topic := <-s:
			if topic == "rolled back" {
				t.Fatal("a transaction that failed was signalled")
			}
			if topic == want {
				return
			}
		}
	}
}

func TestSignalsFollowCommitsAndSurviveALostConnection(t *testing.T) {
	db := databasetest.Open(t, databasetest.Postgres(t))
	signal := func(topic string, outcome error) {
		err := db.Write(t.Context(), func(tx *sql.Tx) error { return errors.Join(db.Signal(t.Context(), tx, topic), outcome) })
		if !errors.Is(err, outcome) {
			t.Fatal(err)
		}
	}
	received := make(signals, 1<<16)
	ctx, stop := context.WithCancel(t.Context())
	var listening sync.WaitGroup
	listening.Go(func() { db.Listen(ctx, received) })
	defer listening.Wait()
	defer stop()

	received.await(t, "*")
	signal("rolled back", errors.New("refused"))
	signal("first", nil)
	received.await(t, "first")

	databasetest.Exec(t, db, `
		SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE application_name = current_setting('application_name') AND query LIKE 'LISTEN %'`)
	received.await(t, "*")
	signal("second", nil)
	received.await(t, "second")
}
