package main

import (
	"context"
	"io"
	"log/slog"
	"net/http"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/gateway"
)

// guarding compares the two kinds of middleware on each body, in front of a handler that only answers.
func guarding(responses bool) func() []comparison {
	return func() []comparison {
		return eachInput(isBasic, func(in workload.Input) (ours, peer []func()) {
			text, quiet := workload.Contract(in.Contract), []runtime.ServerOption{runtime.WithLogger(slog.New(slog.DiscardHandler))}
			guard := must(gateway.Middleware(text, gateway.Options{SkipResponses: !responses, Server: quiet}))
			for _, m := range in.Messages {
				handler := answering(m.Body)
				ours, peer = append(ours, replay(guard(handler), in, m)), append(peer, replay(filter(text, responses, handler), in, m))
			}
			return ours, peer
		})
	}
}

var jsonType = []string{"application/json"}

func answering(body []byte) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		must(io.Copy(io.Discard, r.Body))
		w.Header()["Content-Type"] = jsonType
		must(w.Write(body))
	})
}

// filter returns openapi3filter at its fastest: it writes no defaults into a body, and words no error.
func filter(text []byte, responses bool, next http.Handler) http.Handler {
	router := must(legacy.NewRouter(must(openapi3.NewLoader().LoadFromData(text))))
	options := openapi3filter.Options{SkipSettingDefaults: true}
	if responses {
		return openapi3filter.NewValidator(router, openapi3filter.Strict(true), openapi3filter.ValidationOptions(options),
			openapi3filter.OnLog(func(context.Context, string, error) {})).Middleware(next)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route, variables, err := router.FindRoute(r)
		check(err)
		input := &openapi3filter.RequestValidationInput{Request: r, PathParams: variables, Route: route, Options: &options}
		if openapi3filter.ValidateRequest(r.Context(), input) != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}
