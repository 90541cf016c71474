package devices_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/examples/platform/internal/devices"
	"github.com/charter/charter/examples/platform/internal/users"
	"github.com/charter/charter/runtime"
)

// These tests cover what has no route. Package server has the rest.

type fixture struct {
	*testing.T
	db      *database.DB
	service *devices.Service
}

func newFixture(t *testing.T, kind databasetest.Kind) fixture {
	db := databasetest.Open(t, kind(t))
	return fixture{t, db, devices.New(db)}
}

func onEach(t *testing.T, test func(fixture)) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) { test(newFixture(t, kind)) })
}

func phone(id api.DeviceID, token string) api.Registration {
	return api.Registration{DeviceID: runtime.Some(id), Token: token, Platform: api.PlatformIOS}
}

func (f fixture) register(user string, r api.Registration) {
	f.Helper()
	if _, err := f.service.Register(f.Context(), user, r); err != nil {
		f.Fatal(err)
	}
}

// wantDevices checks the ids and order of a user's devices, and returns them.
func (f fixture) wantDevices(user string, want ...api.DeviceID) []devices.Device {
	f.Helper()
	list, err := f.service.List(f.Context(), user)
	if err != nil || !slices.EqualFunc(list, want, func(d devices.Device, id api.DeviceID) bool { return d.ID == id }) {
		f.Fatalf("%s has %+v, %v; want %q", user, list, err, want)
	}
	return list
}

func TestLastSeenComesFirst(t *testing.T) {
	onEach(t, func(f fixture) {
		for _, id := range []api.DeviceID{"a", "b", "c", "b"} {
			databasetest.Exec(f, f.db, `UPDATE devices SET last_seen_at = last_seen_at - 1000000`) // a second passes
			f.register("u1", phone(id, string(id)))
		}
		f.wantDevices("u1", "b", "c", "a")
	})
}

func TestInvalidationKeepsTheRow(t *testing.T) {
	onEach(t, func(f fixture) {
		f.register("u1", phone("a", "t1"))
		f.register("u2", phone("b", "t2"))
		invalidate := func(token string) time.Time {
			if err := f.service.Invalidate(f.Context(), token); err != nil {
				f.Fatal(err)
			}
			return f.wantDevices("u1", "a")[0].Disabled
		}
		if !invalidate("unknown").IsZero() || !invalidate("t2").IsZero() {
			f.Error("another token disabled the device")
		}
		before := time.Now().Truncate(time.Microsecond)
		if first := invalidate("t1"); first.Before(before) || !invalidate("t1").Equal(first) {
			f.Errorf("the device is dated %v, and not by its first invalidation", first)
		}
		f.register("u1", phone("a", "t1"))
		if !f.wantDevices("u1", "a")[0].Disabled.IsZero() {
			f.Error("registering did not revive the device")
		}
	})
}

func TestDevicesAreDeletedWithTheirUser(t *testing.T) {
	onEach(t, func(f fixture) {
		f.register("u1", phone("a", "t1"))
		f.register("u2", phone("b", "t2"))
		if err := users.Delete(f.Context(), f.db, "u1"); err != nil {
			f.Fatal(err)
		}
		f.wantDevices("u1")
		f.wantDevices("u2", "b")
	})
}

func TestRefusedWriteLeavesTheHolder(t *testing.T) {
	onEach(t, func(f fixture) {
		f.register("u1", phone("a", "t1"))

		// Storage refuses the id only after the token has been taken from its holder.
		_, err := f.service.Register(f.Context(), "u2", phone(api.DeviceID(strings.Repeat("x", 256)), "t1"))
		if err == nil || errors.Is(err, api.ErrUniqueViolation) {
			f.Errorf("a long id: got %v, want the database's error", err)
		}
		_, err = f.service.Register(f.Context(), "u2", api.Registration{Token: "t1", Platform: api.PlatformWeb})
		if !errors.Is(err, api.ErrValidationFailed) {
			f.Errorf("web with no vendor: got %v", err)
		}
		f.wantDevices("u1", "a")
		f.wantDevices("u2")
	})
}

// A trigger simulates the other node, and takes the token just before each of the
// first inserts. It counts them in a sequence, which no rollback undoes.
func TestThreeAttempts(t *testing.T) {
	for rivals, want := range map[string]error{"2": nil, "3": api.ErrUniqueViolation} {
		f := newFixture(t, databasetest.Postgres)
		f.register("u1", phone("a", "t1"))
		databasetest.Exec(f, f.db, `
			CREATE SEQUENCE attempts;
			CREATE FUNCTION rival() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
				IF nextval('attempts') <= `+rivals+` THEN
					INSERT INTO devices VALUES ('u1', 'rival', NEW.token, 'ios', 'apns', NULL, 0, NULL);
				END IF;
				RETURN NEW;
			END $$;
			CREATE TRIGGER rival BEFORE INSERT ON devices FOR EACH ROW WHEN (NEW.user_id = 'u2') EXECUTE FUNCTION rival()`)

		if _, err := f.service.Register(f.Context(), "u2", phone("b", "t1")); !errors.Is(err, want) {
			t.Errorf("with %s rivals: got %v, want %v", rivals, err, want)
		}
		if databasetest.Count(f, f.db, `attempts WHERE last_value = 3`) != 1 {
			t.Errorf("with %s rivals, there were not three attempts", rivals)
		}
		if want == nil {
			f.wantDevices("u1")
		} else {
			f.wantDevices("u1", "a")
		}
	}
}
