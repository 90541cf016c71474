package metadata

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/auth"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/storage"
)

// Parent is the version at which a write expects its item to be, or 0 if it
// expects none. Without a value, the write is unconditional.
type Parent = runtime.Optional[runtime.Version]

// MaxContent is the most bytes that a write may have, and that patches may make of an item's content.
const MaxContent = 64 << 10

// Put creates or replaces an item.
func (s *Service) Put(ctx context.Context, caller auth.Caller, key Key, content api.Content, parent Parent) (api.Item, error) {
	change := api.Change{Action: api.ActionPut, Type: key.Type, Name: key.Name, Content: content, ChangedBy: caller.User}
	err := s.commit(ctx, caller.Organisation, &change, func(*sql.Tx) error { return checkParent(parent, change.ParentVersion) })
	return itemAfter(change), err
}

// Patch applies a merge patch to an item's content. History has the result, as it would after a Put.
func (s *Service) Patch(ctx context.Context, caller auth.Caller, key Key, patch api.Content, conditions runtime.Preconditions) (api.Item, error) {
	change := api.Change{Action: api.ActionPut, Type: key.Type, Name: key.Name, ChangedBy: caller.User}
	err := s.commit(ctx, caller.Organisation, &change, func(tx *sql.Tx) (err error) {
		if change.ParentVersion == 0 {
			return api.ErrResourceNotFound
		}
		if err := conditions.Check(change.ParentVersion); err != nil {
			return err
		}
		change.Content, err = patchedContent(ctx, tx, caller.Organisation, key, patch)
		return err
	})
	return itemAfter(change), err
}

func patchedContent(ctx context.Context, tx *sql.Tx, org string, key Key, patch api.Content) (api.Content, error) {
	var stored []byte
	err := tx.QueryRowContext(ctx, `SELECT content FROM items WHERE org_id = $1 AND type = $2 AND name = $3`, org, key.Type, key.Name).Scan(&stored)
	if err != nil {
		return nil, err
	}
	content, err := decodeContent(stored)
	if err != nil {
		return nil, err
	}
	patched, err := storage.MergePatch(&content, patch)
	if err != nil {
		return nil, err
	}
	text, err := patched.MarshalJSON()
	if len(text) > MaxContent {
		return nil, api.ErrPayloadTooLarge.WithDetail("The content would be too large.")
	}
	return *patched, err
}

// Delete removes an item, and keeps its history.
func (s *Service) Delete(ctx context.Context, caller auth.Caller, key Key, parent Parent) (api.Change, error) {
	change := api.Change{Action: api.ActionDelete, Type: key.Type, Name: key.Name, ChangedBy: caller.User}
	err := s.commit(ctx, caller.Organisation, &change, func(*sql.Tx) error {
		if change.ParentVersion == 0 {
			return api.ErrResourceNotFound
		}
		return checkParent(parent, change.ParentVersion)
	})
	return change, err
}

func checkParent(parent Parent, current runtime.Version) error {
	if parent.Set && parent.Value != current {
		return api.ErrStaleVersion.WithDetail("The item is at version " + current.String() + ".")
	}
	return nil
}

func itemAfter(c api.Change) api.Item {
	return api.Item{Type: c.Type, Name: c.Name, Version: c.Version, Content: c.Content, UpdatedBy: c.ChangedBy, UpdatedAt: c.ChangedAt}
}

// commit gives a change its versions, lets prepare refuse or complete it, and stores it with its time.
// A refused change does not consume a version.
func (s *Service) commit(ctx context.Context, org string, c *api.Change, prepare func(*sql.Tx) error) error {
	err := s.db.Write(ctx, func(tx *sql.Tx) (err error) {
		c.Version, err = nextVersion(ctx, tx, org)
		if err != nil {
			return err
		}
		c.ParentVersion, err = currentVersion(ctx, tx, org, c)
		if err != nil {
			return err
		}
		if err := prepare(tx); err != nil {
			return err
		}
		c.ChangedAt = time.Now().UTC().Truncate(time.Microsecond)
		if err := store(ctx, tx, org, c); err != nil {
			return err
		}
		return s.db.Signal(ctx, tx, org)
	})
	if err == nil {
		s.feed.Notify(org)
	}
	return err
}

// nextVersion locks the organisation's row until tx ends, so its writes commit
// one at a time and in the order of their versions, on however many nodes.
func nextVersion(ctx context.Context, tx *sql.Tx, org string) (version runtime.Version, err error) {
	err = tx.QueryRowContext(ctx, `
		INSERT INTO organisations (id, version) VALUES ($1, 1)
		ON CONFLICT (id) DO UPDATE SET version = organisations.version + 1
		RETURNING version`, org).Scan(&version)
	return version, err
}

// currentVersion returns the version of the item that c changes, or 0 if it does not exist.
func currentVersion(ctx context.Context, tx *sql.Tx, org string, c *api.Change) (version runtime.Version, err error) {
	err = tx.QueryRowContext(ctx, `SELECT version FROM items WHERE org_id = $1 AND type = $2 AND name = $3`, org, c.Type, c.Name).Scan(&version)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return version, err
}

func store(ctx context.Context, tx *sql.Tx, org string, c *api.Change) error {
	content, err := c.Content.MarshalJSON()
	if err != nil {
		return err
	}
	isPut := c.Action == api.ActionPut
	_, err = tx.ExecContext(ctx, `INSERT INTO changes (org_id, `+changeColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		org, c.Type, c.Name, c.Version, c.ParentVersion, sql.NullString{String: string(content), Valid: isPut}, c.ChangedBy, c.ChangedAt.UnixMicro())
	if err != nil {
		return err
	}
	if !isPut {
		_, err = tx.ExecContext(ctx, `DELETE FROM items WHERE org_id = $1 AND type = $2 AND name = $3`, org, c.Type, c.Name)
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO items (org_id, `+itemColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (org_id, type, name) DO UPDATE SET
			version = excluded.version,
			content = excluded.content,
			updated_by = excluded.updated_by,
			updated_at = excluded.updated_at`,
		org, c.Type, c.Name, c.Version, string(content), c.ChangedBy, c.ChangedAt.UnixMicro())
	return err
}
