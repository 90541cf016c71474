package metadata

import (
	"context"
	"math"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/runtime"
)

// lastVersion is the most that a BIGINT holds.
const lastVersion = math.MaxInt64

// Get returns an item.
func (s *Service) Get(ctx context.Context, org string, key Key) (api.Item, error) {
	found, err := database.Select(ctx, s.db, scanItem,
		`SELECT `+itemColumns+` FROM items WHERE org_id = $1 AND type = $2 AND name = $3`, org, key.Type, key.Name)
	if err != nil {
		return api.Item{}, err
	}
	if len(found) == 0 {
		return api.Item{}, api.ErrResourceNotFound
	}
	return found[0], nil
}

// List returns a page of the items of a type whose names come after a name, which may be empty.
func (s *Service) List(ctx context.Context, org string, itemType, after api.Identifier, limit int64) (page api.ItemPage, err error) {
	// With the version read first, a watch from it may repeat what the page shows, but misses nothing.
	page.Version, err = s.log.Head(ctx, org)
	if err != nil {
		return page, err
	}
	page.Items, err = database.Select(ctx, s.db, scanItem, `
		SELECT `+itemColumns+` FROM items
		WHERE org_id = $1 AND type = $2 AND name > $3 ORDER BY name LIMIT $4`,
		org, itemType, after, limit+1)
	if int64(len(page.Items)) > limit {
		page.Items, page.Next = page.Items[:limit], runtime.Some(page.Items[limit-1].Name)
	}
	return page, err
}

// History returns a page of an item's changes, newest first.
func (s *Service) History(ctx context.Context, org string, key Key, before runtime.Optional[runtime.Version], limit int64) (page api.ChangePage, err error) {
	page.Changes, err = database.Select(ctx, s.db, scanChange, `
		SELECT `+changeColumns+` FROM changes
		WHERE org_id = $1 AND type = $2 AND name = $3 AND version < $4 ORDER BY version DESC LIMIT $5`,
		org, key.Type, key.Name, min(before.Or(lastVersion), lastVersion), limit+1)
	if int64(len(page.Changes)) > limit {
		page.Changes, page.Next = page.Changes[:limit], runtime.Some(page.Changes[limit-1].Version)
	}
	return page, err
}
