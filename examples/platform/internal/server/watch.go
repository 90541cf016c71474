package server

import (
	"context"
	"iter"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/metadata"
	"github.com/charter/charter/runtime"
)

// WatchItems subscribes before the response starts, so that a refusal has its
// status and a caller who has seen 200 misses nothing.
func (h *handler) WatchItems(ctx context.Context, params api.WatchItemsParams) (iter.Seq2[api.WatchItemsEvent, error], error) {
	since := params.Since
	if params.LastEventID.Set {
		since = params.LastEventID
	}
	only := metadata.Key{Type: params.Type.Or(""), Name: params.Name.Or("")}
	subscription, err := h.metadata.Watch(ctx, caller(ctx).Organisation, only, since)
	if err != nil {
		return nil, err
	}
	return func(yield func(api.WatchItemsEvent, error) bool) {
		expiry := time.AfterFunc(time.Until(caller(ctx).Expires), subscription.Close)
		defer expiry.Stop()

		id := runtime.NewUUID()
		if !yield(subscribed(id, subscription.Start()), nil) {
			return
		}
		for entry, err := range subscription.All(ctx) {
			if !yield(changed(id, entry.Event), err) {
				return
			}
		}
	}, nil
}

// subscribed is the first message. It gives the caller a version to resume from, even if the stream breaks before any
// change.
func subscribed(subscription runtime.UUID, since runtime.Version) api.WatchItemsEvent {
	return api.WatchItemsEvent{ID: since.String(), Data: api.Message{Value: &api.SubscribedMessage{
		MessageID:      runtime.NewUUID(),
		Timestamp:      time.Now().UTC(),
		SubscriptionID: subscription,
		Since:          since,
	}}}
}

func changed(subscription runtime.UUID, change api.Change) api.WatchItemsEvent {
	return api.WatchItemsEvent{ID: change.Version.String(), Data: api.Message{Value: &api.EventMessage{
		MessageID:      runtime.NewUUID(),
		Timestamp:      time.Now().UTC(),
		SubscriptionID: subscription,
		EventName:      api.EventNameMetadataChanged,
		Object:         string(change.Type + "/" + change.Name),
		Payload:        change,
	}}}
}
