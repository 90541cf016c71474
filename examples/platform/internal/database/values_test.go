package database_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/runtime"
)

// The runtime's values go through real drivers here, since its own module has none.
func TestValuesSurviveAColumn(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		db := databasetest.Open(t, kind(t))
		day, moment := runtime.Date{Year: 2030, Month: 1, Day: 31}, time.Date(2030, 1, 31, 23, 30, 0, 5e8, time.FixedZone("CET", 3600))
		survives(t, db, "DATE", day)
		survives(t, db, "TEXT", day)
		survives(t, db, "UUID", runtime.NewUUID())
		survives(t, db, "BIGINT", runtime.Version(7))
		survives(t, db, "TEXT", runtime.Version(1<<64-1))
		survives(t, db, "TEXT", api.PlatformIOS)
		survives(t, db, "BOOLEAN", false)
		survives(t, db, "INTEGER", int32(-5))
		survives(t, db, "DOUBLE PRECISION", 0.1)
		survives(t, db, "NUMERIC", json.Number("12.5"))
		survives(t, db, "TEXT", runtime.NotNull("nested"))
		if got := stored(t, db, "TIMESTAMPTZ", runtime.Some(moment)); !got.Value.Equal(moment) {
			t.Errorf("%v became %v", moment, got)
		}
	})
}

func survives[T comparable](t *testing.T, db *database.DB, columnType string, value T) {
	t.Helper()
	if got := stored(t, db, columnType, runtime.Some(value)); got != runtime.NotNull(value) {
		t.Errorf("%s: %v became %v", columnType, value, got)
	}
	if got := stored(t, db, columnType, runtime.Optional[T]{}); got != runtime.Null[T]() {
		t.Errorf("%s: NULL became %v", columnType, got)
	}
}

func stored[T any](t *testing.T, db *database.DB, columnType string, value runtime.Optional[T]) (got runtime.Nullable[T]) {
	t.Helper()
	table := `"` + runtime.NewUUID().String() + `"`
	databasetest.Exec(t, db, `CREATE TABLE `+table+` (v `+columnType+`)`)
	databasetest.Exec(t, db, `INSERT INTO `+table+` VALUES ($1)`, value.SQL())
	if err := db.QueryRow(t.Context(), `SELECT v FROM `+table).Scan(&got); err != nil {
		t.Errorf("%s: %v", columnType, err)
	}
	return got
}
