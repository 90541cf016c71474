// Command otel shows OpenTelemetry on a generated server. The server sets each
// request's Pattern to its route, from which otelhttp names spans and labels
// metrics, so charter's runtime imports no telemetry.
package main

//go:generate go tool charter gen

import (
	"context"
	"flag"
	"log"
	"net/http"
	"time"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/charter/charter/examples/otel/api"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/viewer"
)

type greeter struct{}

func (greeter) Greet(_ context.Context, params api.GreetParams) (*api.Greeting, error) {
	return &api.Greeting{Text: "Hello, " + params.Name}, nil
}

func (g greeter) GreetWorld(ctx context.Context) (*api.Greeting, error) {
	return g.Greet(ctx, api.GreetParams{Name: "world"})
}

func newHandler(traces trace.TracerProvider) http.Handler {
	server := viewer.Mount(api.NewServer(greeter{}, runtime.WithObserver(annotate)), api.OpenAPI())
	return otelhttp.NewHandler(server, "", otelhttp.WithTracerProvider(traces), otelhttp.WithSpanNameFormatter(spanName))
}

// spanName is called before the server has routed a request, and again after.
func spanName(_ string, r *http.Request) string {
	if r.Pattern == "" {
		return "HTTP"
	}
	return r.Pattern
}

// annotate adds the route, the operation, the error code and any use of something deprecated to a request's span.
func annotate(r *http.Request, o runtime.Outcome) {
	span := trace.SpanFromContext(r.Context())
	if o.Route != nil {
		span.SetAttributes(attribute.String("http.route", o.Route.BasePath+o.Route.Path), attribute.String("operation.id", o.Route.ID))
	}
	if o.Code != "" {
		span.SetAttributes(attribute.String("error.code", o.Code))
	}
	for _, use := range o.Deprecated {
		span.AddEvent("deprecated", trace.WithAttributes(attribute.String("kind", use.Kind), attribute.String("name", use.Name)))
	}
}

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "where to listen")
	flag.Parse()
	exporter, err := stdouttrace.New(stdouttrace.WithPrettyPrint())
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{
		Addr: *addr, Handler: newHandler(sdktrace.NewTracerProvider(sdktrace.WithSyncer(exporter))), ReadHeaderTimeout: 10 * time.Second,
	}
	log.Printf("try: curl http://%s/greetings/Ada", *addr)
	log.Fatal(server.ListenAndServe())
}
