// Package metadata keeps each organisation's items, their history, and the feed of their changes.
package metadata

import (
	"context"
	"database/sql"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/runtime/feed"
	"github.com/charter/charter/runtime/storage"
)

// Key names an item within an organisation.
type Key struct{ Type, Name api.Identifier }

// Service reads, writes and watches items.
type Service struct {
	db   *database.DB
	log  Log
	feed *feed.Feed[api.Change]
}

// New returns the service for a database. Call [Service.Run] too.
func New(db *database.DB, options feed.Options) *Service {
	log := NewLog(db)
	return &Service{db: db, log: log, feed: feed.New(log, options)}
}

// Run wakes this node's watchers when other nodes write. When ctx ends, it ends every watch and returns.
func (s *Service) Run(ctx context.Context) {
	defer s.feed.Close()
	s.db.Listen(ctx, s.feed)
}

// The columns that scanItem and scanChange read.
const (
	itemColumns   = `type, name, version, content, updated_by, updated_at`
	changeColumns = `type, name, version, parent_version, content, changed_by, changed_at`
)

func scanItem(row *sql.Rows) (item api.Item, err error) {
	var content []byte
	var updatedAt int64
	if err := row.Scan(&item.Type, &item.Name, &item.Version, &content, &item.UpdatedBy, &updatedAt); err != nil {
		return item, err
	}
	item.UpdatedAt = time.UnixMicro(updatedAt).UTC()
	item.Content, err = decodeContent(content)
	return item, err
}

func scanChange(row *sql.Rows) (c api.Change, err error) {
	var content []byte
	var changedAt int64
	if err := row.Scan(&c.Type, &c.Name, &c.Version, &c.ParentVersion, &content, &c.ChangedBy, &changedAt); err != nil {
		return c, err
	}
	c.Action, c.ChangedAt = api.ActionDelete, time.UnixMicro(changedAt).UTC()
	if content != nil {
		c.Action = api.ActionPut
		c.Content, err = decodeContent(content)
	}
	return c, err
}

// decodeContent reads content as it was stored. History is never rewritten, so it must outlive any limit that the contract gains.
func decodeContent(stored []byte) (content api.Content, err error) {
	_, err = storage.Decode(stored, &content, nil)
	return content, err
}
