package impl

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
	"github.com/charter/charter/runtime/internal/router"
	"github.com/charter/charter/runtime/wire"
)

// Server routes and authenticates requests, and passes them to its [Mode].
type Server struct {
	Config
	mode Mode
	// serve, if it is not nil, is all that the mode does for a request that needs no [Exchange.Open].
	serve    func(*Exchange)
	catalog  *runtime.Catalog
	routes   []*runtime.Route
	schemes  []schemePlan
	mounts   []mount
	unrouted mount
	router   *router.Router

	// direction is that of the requests.
	direction      wire.Direction
	prefix         string
	limits         runtime.Limits
	responseLimits runtime.Limits
	middleware     []runtime.Middleware
	observers      []func(*http.Request, runtime.Outcome)
	// writeProblem is nil if failures are sent as problems.
	writeProblem func(http.ResponseWriter, *http.Request, *runtime.Problem)
	logger       *slog.Logger
	cors         *runtime.CORS
	unchecked    []string
	keepAlive    time.Duration
	verifies     bool
	// records is whether each response goes through a Recorder.
	records bool

	// closing is done when streams must end.
	closing    context.Context
	endStreams context.CancelFunc
	// shutdownOf returns a context that is done once the http.Server that runs a request shuts down.
	shutdownOf func(request context.Context) context.Context
}

func newServer[O any](c *runtime.Catalog, mode Mode, config Config, options []O) *Server {
	s := &Server{Config: config, mode: mode, catalog: c, direction: wire.Request, writeProblem: failureWriter(c), keepAlive: 15 * time.Second}
	for _, o := range options {
		s.apply(o)
	}
	for _, scheme := range c.Schemes {
		s.schemes = append(s.schemes, newSchemePlan(scheme))
	}
	s.records = s.RecordsAlways || s.observers != nil || s.middleware != nil
	s.limits = s.limits.WithDefaults()
	s.responseLimits = limitsForResponses(s.limits)
	s.closing, s.endStreams = context.WithCancel(context.Background())
	s.shutdownOf = watchHosts()
	return s
}

func (s *Server) apply(o any) {
	switch o := o.(type) {
	case option.Limits[runtime.Limits]:
		s.limits = o.Value
	case option.Prefix:
		s.prefix = o.Path
	case option.Middleware[runtime.Middleware]:
		s.middleware = append(s.middleware, o.List...)
	case option.Verifier:
		verify := func(_ *runtime.Route, next http.Handler) http.Handler { return o.Wrap(next, s.limits.Body) }
		s.middleware = slices.Insert(s.middleware, 0, runtime.Middleware(verify))
	case option.ProblemWriter[runtime.Problem]:
		s.writeProblem = o.Write
	case option.Logger:
		s.logger = o.Value
	case option.Observer[runtime.Outcome]:
		s.observers = append(s.observers, o.Observe)
	case option.CORS[runtime.CORS]:
		s.cors = &o.Value
	case option.ResponseValidation:
		s.verifies = true
	case option.UncheckedBodies:
		s.unchecked = append(s.unchecked, o.Operations...)
	case option.KeepAlive:
		s.keepAlive = o.Interval
	default:
		panic(unknownOption(o))
	}
}

func unknownOption(o any) string { return fmt.Sprintf("charter: %T is not a known option", o) }

// EndStreams implements [runtime.Server.EndStreams].
func (s *Server) EndStreams() { s.endStreams() }

// recordingServer is a server whose responses go through a Recorder.
type recordingServer struct{ *Server }

func (s recordingServer) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.record(w, r) }

// ServeHTTP must be given a Recorder if the server records.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := s.exchange(w, r)
	defer x.finish()
	m := &s.unrouted
	if i := s.router.Route(r, s.prefix, &x.match); uint(i) < uint(len(s.mounts)) {
		m = &s.mounts[i]
	}
	if s.RefusesDotSegments && slices.ContainsFunc(x.PathValues(), isDotSegment) {
		m, x.match = &s.unrouted, router.Match{}
	}
	x.enter(m)
	if x.plan == nil {
		x.makePlan()
	}
	if m.pattern != "" {
		r.Pattern = m.pattern
	}
	for _, step := range m.steps {
		if !step(x) {
			return
		}
	}
	if s.serve != nil && x.plan.opening == nil {
		s.serve(x)
	} else {
		s.mode.Serve(x)
	}
}

func isDotSegment(value string) bool { return value == "." || value == ".." }
