package app

import (
	"context"
	"log/slog"
	"net/http"
	"strings"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

// service answers with what it gets, and shows each note to keep.
type service struct {
	keep func(api.EchoNoteParams, *api.Note)
}

func (s service) handler(options ...runtime.ServerOption) http.Handler {
	return api.NewServer(s, s, append(options, runtime.WithLogger(slog.New(slog.DiscardHandler)))...)
}

func (service) AuthenticateOauth(_ context.Context, token string) (string, []string, error) {
	name, scope, _ := strings.Cut(token, ".")
	return name, []string{scope}, nil
}

func (s service) EchoNote(ctx context.Context, params api.EchoNoteParams, note *api.Note) (*api.EchoNoteOK, error) {
	s.keep(params, note)
	caller, _ := runtime.Principal[string](ctx)
	return &api.EchoNoteOK{Headers: api.EchoNoteOKHeaders{XMark: caller}, Body: *note}, nil
}

func (service) EchoTagged(_ context.Context, v *api.Tagged) (*api.Tagged, error) { return v, nil }

func (service) EchoUntagged(_ context.Context, v *api.Untagged) (*api.Untagged, error) { return v, nil }

func (service) EchoOverlap(_ context.Context, v *api.Overlap) (*api.Overlap, error) { return v, nil }

func (service) EchoUnique(_ context.Context, v *api.Unique) (*api.Unique, error) { return v, nil }

func (service) EchoUnevaluated(_ context.Context, v *api.Unevaluated) (*api.Unevaluated, error) {
	return v, nil
}

func (service) EchoKeys(_ context.Context, v api.Keys) (api.Keys, error) { return v, nil }

func (service) EchoOpen(_ context.Context, v *api.Open) (*api.Open, error) { return v, nil }

func (service) EchoClosed(_ context.Context, v *api.Closed) (*api.Closed, error) { return v, nil }

func (service) EchoWides(_ context.Context, v api.Wides) (api.Wides, error) { return v, nil }

func (service) EchoNullWides(_ context.Context, v api.NullWides) (api.NullWides, error) {
	return v, nil
}

func (service) EchoHolders(_ context.Context, v api.Holders) (api.Holders, error) { return v, nil }

func (service) EchoPatterns(_ context.Context, v api.Patterns) (api.Patterns, error) { return v, nil }

func (service) EchoNumbers(_ context.Context, v api.Numbers) (api.Numbers, error) { return v, nil }

func (service) EchoSecrets(_ context.Context, v *api.Secrets) (*api.Secrets, error) { return v, nil }

func (service) EchoForm(_ context.Context, v *api.Form) (*api.Form, error) { return v, nil }

func (service) EchoPerson(_ context.Context, v *api.Person) (*api.Person, error) { return v, nil }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
