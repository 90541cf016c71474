// Package devices keeps the devices on which users receive push messages.
// A device belongs to a user, whatever their organisation, and a token to one device.
package devices

import (
	"context"
	"database/sql"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/examples/platform/internal/users"
	"github.com/charter/charter/runtime"
)

// attempts is how often a registration is tried when another node registers the same token.
const attempts = 3

var impliedVendors = map[api.Platform]api.Vendor{
	api.PlatformIOS:     api.VendorApns,
	api.PlatformAndroid: api.VendorFcm,
}

// Device is a registered device.
type Device struct {
	ID       api.DeviceID
	Token    string
	Platform api.Platform
	Vendor   api.Vendor
	Name     string
	LastSeen time.Time
	// Disabled is when the token was invalidated, or zero.
	Disabled time.Time
}

// Service registers, lists and removes devices.
type Service struct{ db *database.DB }

// New returns the service for a database.
func New(db *database.DB) *Service { return &Service{db} }

// Register creates or refreshes one of the user's devices, takes the token from
// any other device that has it, and returns the device's id.
func (s *Service) Register(ctx context.Context, user string, r api.Registration) (api.DeviceID, error) {
	device := Device{
		ID:       r.DeviceID.Or(api.DeviceID(runtime.NewUUID().String())),
		Token:    r.Token,
		Platform: r.Platform,
		Vendor:   r.Vendor.Or(impliedVendors[r.Platform]),
	}
	if device.Vendor == "" { // the contract refuses this too, but only over HTTP
		return "", api.ErrValidationFailed.WithViolations(runtime.Violation{Pointer: "/vendor", Code: "required", Message: "is required"})
	}
	for attempt := 1; ; attempt++ {
		err := s.db.Write(ctx, func(tx *sql.Tx) error { return claim(ctx, tx, user, device, r.Name) })
		switch {
		case err == nil:
			return device.ID, nil
		case !s.db.LostRace(err):
			return "", err
		case attempt == attempts:
			return "", api.ErrUniqueViolation.Wrap(err)
		}
	}
}

// claim fails on the token's unique index if another node registers the token
// between its two steps. The former holder is then put back by the rollback.
func claim(ctx context.Context, tx *sql.Tx, user string, d Device, name runtime.Optional[string]) error {
	if err := users.Ensure(ctx, tx, user); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM devices WHERE token = $1 AND NOT (user_id = $2 AND id = $3)`, d.Token, user, d.ID)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO devices (user_id, id, token, platform, vendor, name, last_seen_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (user_id, id) DO UPDATE SET
			token = excluded.token,
			platform = excluded.platform,
			vendor = excluded.vendor,
			name = COALESCE(excluded.name, devices.name),
			last_seen_at = excluded.last_seen_at,
			disabled_at = NULL`,
		user, d.ID, d.Token, d.Platform, d.Vendor, name.SQL(), time.Now().UnixMicro())
	return err
}

// Unregister removes one of the user's devices. Another user's is not found.
func (s *Service) Unregister(ctx context.Context, user string, id api.DeviceID) error {
	removed, err := s.db.Exec(ctx, `DELETE FROM devices WHERE user_id = $1 AND id = $2`, user, id)
	if err == nil && removed == 0 {
		return api.ErrNotFound
	}
	return err
}

// List returns the user's devices, disabled ones too, the last seen first.
func (s *Service) List(ctx context.Context, user string) ([]Device, error) {
	return database.Select(ctx, s.db, scanDevice, `
		SELECT id, token, platform, vendor, COALESCE(name, ''), last_seen_at, disabled_at
		FROM devices WHERE user_id = $1 ORDER BY last_seen_at DESC, id`, user)
}

// Invalidate disables the device that has a token which its vendor has
// rejected, until it is registered again. An unknown token is not an error.
func (s *Service) Invalidate(ctx context.Context, token string) error {
	_, err := s.db.Exec(ctx, `UPDATE devices SET disabled_at = $1 WHERE token = $2 AND disabled_at IS NULL`, time.Now().UnixMicro(), token)
	return err
}

func scanDevice(row *sql.Rows) (d Device, err error) {
	var lastSeen int64
	var disabled sql.NullInt64
	err = row.Scan(&d.ID, &d.Token, &d.Platform, &d.Vendor, &d.Name, &lastSeen, &disabled)
	d.LastSeen = time.UnixMicro(lastSeen)
	if disabled.Valid {
		d.Disabled = time.UnixMicro(disabled.Int64)
	}
	return d, err
}
