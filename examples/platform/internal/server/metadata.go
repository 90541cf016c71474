package server

import (
	"context"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/metadata"
)

func (h *handler) ListItems(ctx context.Context, params api.ListItemsParams) (*api.ItemPage, error) {
	page, err := h.metadata.List(ctx, caller(ctx).Organisation, params.Type, params.After.Or(""), params.GetLimit())
	return &page, err
}

func (h *handler) GetItem(ctx context.Context, params api.GetItemParams) (*api.TaggedItemResponse, error) {
	item, err := h.metadata.Get(ctx, caller(ctx).Organisation, metadata.Key{Type: params.Type, Name: params.Name})
	if err != nil {
		return nil, err
	}
	return tagged(item), params.Preconditions().Check(item.Version)
}

func tagged(item api.Item) *api.TaggedItemResponse {
	return api.TaggedItemResponse{Body: item}.WithETag(item.Version.ETag())
}

func (h *handler) PutItem(ctx context.Context, params api.PutItemParams, body *api.ItemWrite) (*api.Item, error) {
	item, err := h.metadata.Put(ctx, caller(ctx), metadata.Key{Type: params.Type, Name: params.Name}, body.Content, body.ParentVersion)
	return &item, err
}

func (h *handler) PatchItem(ctx context.Context, params api.PatchItemParams, body api.Content) (*api.TaggedItemResponse, error) {
	item, err := h.metadata.Patch(ctx, caller(ctx), metadata.Key{Type: params.Type, Name: params.Name}, body, params.Preconditions())
	return tagged(item), err
}

func (h *handler) DeleteItem(ctx context.Context, params api.DeleteItemParams) (*api.Change, error) {
	change, err := h.metadata.Delete(ctx, caller(ctx), metadata.Key{Type: params.Type, Name: params.Name}, params.ParentVersion)
	return &change, err
}

func (h *handler) GetHistory(ctx context.Context, params api.GetHistoryParams) (*api.ChangePage, error) {
	key := metadata.Key{Type: params.Type, Name: params.Name}
	page, err := h.metadata.History(ctx, caller(ctx).Organisation, key, params.Before, params.GetLimit())
	return &page, err
}
