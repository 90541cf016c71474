// Package conformance tests a running server against its contract.
//
// For each operation it creates or finds the items that the path names, and sends valid requests of many
// kinds, an invalid one for each constraint, and one without credentials. It changes and deletes only
// what it has created itself.
package conformance

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/candidate"
	"github.com/charter/charter/schemas/internal/oracle"
	"github.com/charter/charter/schemas/internal/resource"
	"github.com/charter/charter/schemas/report/suggest"
)

// DefaultTimeout is the default of [Options.Timeout].
const DefaultTimeout = 30 * time.Second

// Options configure a run. The zero value tests every operation that has a safe method.
type Options struct {
	// Write also sends POST, PUT, PATCH, DELETE and other unsafe methods, which
	// create, change and delete the server's data. The run changes only what it has created or Params names, and
	// deletes only the former.
	Write bool
	// Params fixes the parameters of these names, wherever they occur.
	Params map[string]string
	// AllowChanges names, as Operations does, those that may change data which the run has not created, such as PUT /settings.
	AllowChanges []string
	// Header is sent with every request except the anonymous ones. Its values are never shown.
	Header http.Header
	// Credentials maps the name of a security scheme to a token, a key, or user:password. A scheme with no
	// credential here or in Header gets a placeholder.
	Credentials map[string]string
	// TLS has the authorities to trust, and in Certificates the client's certificate for mutualTLS schemes.
	// Anonymous requests are sent without that certificate.
	TLS *tls.Config
	// Seed chooses the sample values. The same seed gives the same requests, apart from IDs and unique names.
	Seed uint64
	// Operations and Tags select what is tested; by default everything. An
	// operation is named by its ID, in which * stands for any text.
	Operations, Tags []string
	// Timeout limits each request.
	Timeout time.Duration
	// MaxTime, if set, ends the run after that time, and fills what is left of it with random cases. Cleaning up may take longer.
	MaxTime time.Duration
	// Workers is how many operations are tested at once. The default is 1.
	Workers int
	// Rate, if set, is the most requests in a second.
	Rate float64
	// UpdateBaseline makes [Test] record the errors in [BaselineFile] or, if that exists, remove the entries that no longer occur.
	UpdateBaseline bool
	// Progress, if set, is called before each operation.
	Progress func(done, total int, operation string)
}

type run struct {
	Options
	*candidate.Source
	// mu guards the run and all that it refers to. A worker holds it except while it waits for the server.
	mu  sync.Mutex
	ctx context.Context
	url string
	// A transport, unlike a client, follows no redirect.
	transport, anonymousTransport http.RoundTripper
	guard                         http.Handler
	oracle                        *oracle.Oracle
	graph                         *resource.Graph
	operations                    map[*resource.Operation]*operation
	// ledger holds the contract's own codes.
	ledger map[string]bool
	// prefix is the escaped path in the URL that comes before the contract's paths.
	prefix string
	// hasBasePath is true if the base path follows the prefix, and false if the prefix replaces it.
	hasBasePath bool
	// notFound is the server's response for an unknown path.
	notFound *reply
	// probed holds the paths whose other methods have been tried.
	probed          map[string]bool
	warnedAuthOrder bool
	// existing holds the keys of the items that were listed before the run created any.
	existing map[*resource.Resource]map[string]bool
	// listedOnce has a channel for each entry of existing, which is closed when that is complete.
	listedOnce map[*resource.Resource]chan struct{}
	// remembers caches whether an address answers 404 for an item that was never created.
	remembers map[*resource.Address]bool
	// unreadable has the paths with an invalid key at which a read has found nothing.
	unreadable map[string]bool
	// unique draws the names and keys that no earlier run may have used.
	unique *rand.Rand
	// nextRequest is the earliest time that Rate allows.
	nextRequest time.Time
	// down is set once the server has stopped answering.
	down bool
}

// Run tests the server at url. A path in url replaces the contract's base path. An error means that
// the run could not start. Violations of the contract are in the result. If ctx ends, Run cleans up and
// returns the result so far, with the error of ctx.
func Run(ctx context.Context, contract *model.Contract, url string, o Options) (*Result, error) {
	transport, anonymousTransport := newTransport(o.TLS), newTransport(o.TLS)
	defer transport.CloseIdleConnections()
	defer anonymousTransport.CloseIdleConnections()
	if o.TLS != nil {
		anonymousTransport.TLSClientConfig.Certificates = nil
	}
	r := newRun(ctx, contract, url, o)
	r.transport, r.anonymousTransport = transport, anonymousTransport
	selected, err := r.selected()
	err = cmp.Or(err, r.checkCredentials(), r.checkParams())
	if err != nil {
		return nil, err
	}
	if err := r.probeNotFound(selected); err != nil {
		return nil, err
	}
	if o.MaxTime > 0 {
		var stop func()
		r.ctx, stop = context.WithTimeout(ctx, o.MaxTime)
		defer stop()
		r.forEach(selected, (*session).testBriefly) // the time may end before the last one's full test
	}
	r.forEach(selected, (*session).test)
	searchable := slices.DeleteFunc(slices.Clone(selected), func(t *operation) bool { return t.edits == nil })
	for o.MaxTime > 0 && !r.stopped() && slices.ContainsFunc(searchable, func(t *operation) bool { return !t.unresponsive }) {
		r.forEach(searchable, (*session).sendRandom)
	}
	return r.result(selected), ctx.Err()
}

func newRun(ctx context.Context, contract *model.Contract, url string, o Options) *run {
	r := &run{
		Options: o, Source: candidate.New(contract, o.Seed), ctx: ctx, url: url, oracle: oracle.NewWithOwnFormats(wire.Request),
		ledger: map[string]bool{}, probed: map[string]bool{}, operations: map[*resource.Operation]*operation{},
		existing: map[*resource.Resource]map[string]bool{}, remembers: map[*resource.Address]bool{}, unreadable: map[string]bool{},
		listedOnce: map[*resource.Resource]chan struct{}{}, unique: rand.New(rand.NewPCG(o.Seed, 0)),
	}
	if o.Write {
		r.unique = rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	}
	r.Timeout, r.guard = cmp.Or(r.Timeout, DefaultTimeout), guard.New(r.Catalog, http.NotFoundHandler())
	r.graph = resource.Infer(r.Compiler, r.Catalog.Routes, r.Source.Operations)
	for _, code := range r.Catalog.Errors {
		r.ledger[code.Name()] = true
	}
	for i, route := range r.Catalog.Routes {
		op := r.graph.Operations[route]
		r.operations[op] = r.newOperation(op, uint64(i))
	}
	return r
}

// forEach gives each worker a session, whose operations share the items that are still as they were created.
func (r *run) forEach(operations []*operation, test func(*session)) {
	var workers sync.WaitGroup
	next := 0
	for range min(max(r.Workers, 1), len(operations)) {
		workers.Go(func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			s := r.newSession(nil)
			for next < len(operations) && !r.stopped() {
				t := operations[next]
				if r.Progress != nil {
					r.Progress(next, len(operations), t.ID)
				}
				next++
				s.begin(t)
				test(s)
			}
			s.cleanUp()
		})
	}
	workers.Wait()
}

// stopped reports whether no further case may start.
func (r *run) stopped() bool { return r.down || r.ctx.Err() != nil }

func newTransport(config *tls.Config) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	transport.DisableCompression, transport.TLSClientConfig = true, config.Clone()
	return transport
}

func (o *Options) hasCertificate() bool { return o.TLS != nil && len(o.TLS.Certificates) > 0 }

// selected returns the operations to test. POST comes first, since its responses may show where items are, and DELETE last.
func (r *run) selected() ([]*operation, error) {
	var ids, tags []string
	for _, route := range r.Catalog.Routes {
		ids, tags = append(ids, route.ID), append(tags, route.Tags...)
	}
	if ids == nil && r.Catalog.Webhooks == nil {
		return nil, errors.New("the contract has no operation to test")
	}
	for _, pattern := range slices.Concat(r.Options.Operations, r.AllowChanges) {
		if pattern != "*" && !slices.ContainsFunc(ids, func(id string) bool { return matches(pattern, id) }) {
			return nil, fmt.Errorf("no operation has the ID %q\n%s", pattern, suggest.Hint(pattern, ids))
		}
	}
	for _, tag := range r.Tags {
		if !slices.Contains(tags, tag) {
			return nil, fmt.Errorf("no operation has the tag %q\n%s", tag, suggest.Hint(tag, tags))
		}
	}
	var selected []*operation
	for _, route := range r.Catalog.Routes {
		tagged := slices.ContainsFunc(r.Tags, func(tag string) bool { return slices.Contains(route.Tags, tag) })
		if tagged || matchesAny(r.Options.Operations, route.ID) || len(r.Options.Operations)+len(r.Tags) == 0 {
			t := r.operations[r.graph.Operations[route]]
			t.selected, selected = true, append(selected, t)
		}
	}
	order := map[string]int{http.MethodPost: -1, http.MethodPut: 1, http.MethodPatch: 1, http.MethodDelete: 2}
	slices.SortStableFunc(selected, func(a, b *operation) int { return order[a.Method] - order[b.Method] })
	return selected, nil
}

func matchesAny(patterns []string, id string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, id) })
}

func matches(pattern, id string) bool {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")), `\*`, ".*") + "$").MatchString(id)
}
