package main

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/charter/charter/examples/otel/api"
	"github.com/charter/charter/schemas/conformance"
)

func TestSpansAreNamedByRoute(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	handler := newHandler(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans)))
	for i, c := range []struct{ path, name, route, operation, code string }{
		{"/greetings/Ada", "GET /greetings/{name}", "/greetings/{name}", "greet", ""},
		{"/greetings/" + strings.Repeat("a", 21), "GET /greetings/{name}", "/greetings/{name}", "greet", "VALIDATION_FAILED"},
		{"/elsewhere", "HTTP", "", "", "ROUTE_NOT_FOUND"},
	} {
		handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, c.path, nil))
		span, has := spans.Ended()[i], map[attribute.Key]string{}
		for _, a := range span.Attributes() {
			has[a.Key] = a.Value.AsString()
		}
		if span.Name() != c.name || has["http.route"] != c.route || has["operation.id"] != c.operation || has["error.code"] != c.code {
			t.Errorf("%s: got the span %q with %v", c.path, span.Name(), has)
		}
	}
}

func TestADeprecatedCallIsAnEvent(t *testing.T) {
	spans, w := tracetest.NewSpanRecorder(), httptest.NewRecorder()
	newHandler(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/hello", nil))
	events := spans.Ended()[0].Events()
	if len(events) != 1 || !slices.Contains(events[0].Attributes, attribute.String("name", "greetWorld")) || w.Header().Get("Deprecation") == "" {
		t.Errorf("got the events %v and the headers %v", events, w.Header())
	}
}

func TestServerConformsToItsContract(t *testing.T) {
	conformance.Test(t, newHandler(noop.NewTracerProvider()), api.OpenAPI(), conformance.Options{Write: true})
}
