package metadata

import (
	"context"
	"database/sql"
	"errors"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
)

// Watch subscribes to an organisation's changes: those after since, or else
// only new ones. An empty field of filter matches any value.
func (s *Service) Watch(ctx context.Context, org string, filter Key, since runtime.Optional[runtime.Version]) (*feed.Subscription[api.Change], error) {
	subscription, err := s.feed.Subscribe(ctx, feed.Query[api.Change]{
		Topic: org,
		Since: since,
		Filter: func(c api.Change) bool {
			return (filter.Type == "" || filter.Type == c.Type) && (filter.Name == "" || filter.Name == c.Name)
		},
	})
	switch {
	case errors.Is(err, feed.ErrAhead):
		return nil, api.ErrUnknownVersion.Wrap(err)
	case errors.Is(err, feed.ErrClosed):
		return nil, api.ErrServiceUnavailable.Wrap(err)
	}
	return subscription, err
}

// Log is the table of changes as a [feed.Log]. An organisation is a topic, and a version a position.
type Log struct{ db *database.DB }

// NewLog returns the log of a database.
func NewLog(db *database.DB) Log { return Log{db} }

// Head returns the version of the organisation's last write.
func (l Log) Head(ctx context.Context, org string) (version runtime.Version, err error) {
	err = l.db.QueryRow(ctx, `SELECT version FROM organisations WHERE id = $1`, org).Scan(&version)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return version, err
}

// Read returns the organisation's changes after a version.
func (l Log) Read(ctx context.Context, org string, after runtime.Version, limit int) ([]feed.Entry[api.Change], error) {
	scan := func(row *sql.Rows) (feed.Entry[api.Change], error) {
		change, err := scanChange(row)
		return feed.Entry[api.Change]{Position: change.Version, Event: change}, err
	}
	return database.Select(ctx, l.db, scan,
		`SELECT `+changeColumns+` FROM changes WHERE org_id = $1 AND version > $2 ORDER BY version LIMIT $3`, org, after, limit)
}
