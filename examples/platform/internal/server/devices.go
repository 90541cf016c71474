package server

import (
	"context"

	"github.com/charter/charter/examples/platform/api"
)

func (h *handler) RegisterDevice(ctx context.Context, body *api.Registration) (*api.RegisteredDevice, error) {
	id, err := h.devices.Register(ctx, caller(ctx).User, *body)
	if err != nil {
		return nil, err
	}
	return &api.RegisteredDevice{DeviceID: id, Success: true}, nil
}

func (h *handler) UnregisterDevice(ctx context.Context, params api.UnregisterDeviceParams) error {
	return h.devices.Unregister(ctx, caller(ctx).User, params.DeviceID)
}
