package metadata_test

import (
	"context"
	"errors"
	"testing"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/auth"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/examples/platform/internal/metadata"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
	"github.com/charter/charter/runtime/feed/feedtest"
)

func TestLogConforms(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		feedtest.Run(t, func(t *testing.T) feedtest.Subject[api.Change] {
			db := databasetest.Open(t, kind(t))
			service := metadata.New(db, feed.Options{})
			return feedtest.Subject[api.Change]{
				Log: metadata.NewLog(db),
				Append: func(ctx context.Context, org, label string) error {
					key := metadata.Key{Type: "view", Name: api.Identifier(label)}
					_, err := service.Put(ctx, auth.Caller{User: "u1", Organisation: org}, key, api.Content{}, metadata.Parent{})
					return err
				},
				Label: func(change api.Change) string { return string(change.Name) },
			}
		})
	})
}

func TestWriteAndEventCommitTogether(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		db := databasetest.Open(t, kind(t))
		service := metadata.New(db, feed.Options{})
		put := func(name api.Identifier) (api.Item, error) {
			return service.Put(t.Context(), auth.Caller{User: "u1", Organisation: "o1"}, metadata.Key{Type: "view", Name: name}, api.Content{}, metadata.Parent{})
		}
		// With this index a second view fails at the last step, after its event is written.
		databasetest.Exec(t, db, `CREATE UNIQUE INDEX one_of_a_type ON items (type)`)
		if _, err := put("first"); err != nil {
			t.Fatal(err)
		}
		if _, err := put("second"); err == nil {
			t.Fatal("the index did not refuse the write")
		}
		if item, err := put("first"); item.Version != 2 || err != nil {
			t.Errorf("the next write has version %d and error %v, want 2", item.Version, err)
		}
		if events := databasetest.Count(t, db, `changes WHERE name = 'second'`); events != 0 {
			t.Errorf("the failed write left %d events", events)
		}
	})
}

func TestWatchIsRefusedAfterShutdown(t *testing.T) {
	service := metadata.New(databasetest.Open(t, databasetest.SQLite(t)), feed.Options{})
	ended, end := context.WithCancel(t.Context())
	end()
	service.Run(ended)
	_, err := service.Watch(t.Context(), "o1", metadata.Key{}, runtime.Optional[runtime.Version]{})
	if !errors.Is(err, api.ErrServiceUnavailable) {
		t.Errorf("got %v, want %v", err, api.ErrServiceUnavailable)
	}
}
