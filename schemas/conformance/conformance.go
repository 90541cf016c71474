// Package conformance tests a running server against its contract.
//
// For each operation it sends a valid request, an invalid one for each constraint, and one without
// credentials. For each path it tries the methods that are not declared. Before a value is sent,
// santhosh-tekuri/jsonschema/v5 confirms that it is valid or invalid as intended.
package conformance

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/internal/candidate"
	"github.com/charter/charter/schemas/internal/oracle"
	"github.com/charter/charter/schemas/report/suggest"
)

// DefaultTimeout is the default of [Options.Timeout].
const DefaultTimeout = 30 * time.Second

// Options configure a run. The zero value tests every operation that has a safe method.
type Options struct {
	// Write also sends POST, PUT, PATCH, DELETE and other unsafe methods, which
	// create, change and delete the server's data.
	Write bool
	// Header is sent with every request except the anonymous ones. Its values are never shown.
	Header http.Header
	// Credentials maps the name of a security scheme to a token, a key, or user:password. A scheme with no
	// credential here or in Header gets a placeholder.
	Credentials map[string]string
	// TLS has the authorities to trust, and in Certificates the client's certificate for mutualTLS schemes.
	// Anonymous requests are sent without that certificate.
	TLS *tls.Config
	// Seed chooses the sample values. The same seed gives the same requests.
	Seed uint64
	// Operations and Tags select what is tested; by default everything. An
	// operation is named by its ID, in which * stands for any text.
	Operations, Tags []string
	// Timeout limits each request.
	Timeout time.Duration
	// Progress, if set, is called before each operation.
	Progress func(done, total int, operation string)

	// mayLackOperations is set for a served document, which leaves out server-only operations.
	mayLackOperations bool
}

type run struct {
	Options
	*candidate.Source
	ctx context.Context
	url string
	// A transport, unlike a client, follows no redirect.
	transport, anonymousTransport http.RoundTripper
	guard                         http.Handler
	oracle                        *oracle.Oracle
	oracleResults                 map[oracleQuery]bool
	violations                    map[*model.Schema][]sample.Violation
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
}

// Run tests the server at url. A path in url replaces the contract's base path. An error means that
// the run could not start or finish. Violations of the contract are in the result.
func Run(ctx context.Context, contract *model.Contract, url string, o Options) (*Result, error) {
	transport, anonymousTransport := newTransport(o.TLS), newTransport(o.TLS)
	defer transport.CloseIdleConnections()
	defer anonymousTransport.CloseIdleConnections()
	if o.TLS != nil {
		anonymousTransport.TLSClientConfig.Certificates = nil
	}
	r := &run{
		Options: o, Source: candidate.New(contract, o.Seed), ctx: ctx, url: url, oracle: oracle.NewWithOwnFormats(wire.Request),
		transport: transport, anonymousTransport: anonymousTransport,
		ledger: map[string]bool{}, probed: map[string]bool{},
		oracleResults: map[oracleQuery]bool{}, violations: map[*model.Schema][]sample.Violation{},
	}
	r.Timeout, r.guard = cmp.Or(r.Timeout, DefaultTimeout), guard.New(r.Catalog, http.NotFoundHandler())
	for _, code := range r.Catalog.Errors {
		r.ledger[code.Name()] = true
	}
	routes, err := r.selected()
	err = cmp.Or(err, r.checkCredentials())
	if err != nil {
		return nil, err
	}
	if err := r.probeNotFound(cmp.Or(cmp.Or(routes...), new(runtime.Route))); err != nil {
		return nil, err
	}
	result := &Result{Unselected: len(r.Catalog.Routes) - len(routes), Webhooks: len(r.Catalog.Webhooks)}
	for i, route := range routes {
		if r.Progress != nil {
			r.Progress(i, len(routes), route.ID)
		}
		result.Operations = append(result.Operations, r.test(route))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return result, nil
}

func newTransport(config *tls.Config) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression, transport.TLSClientConfig = true, config.Clone()
	return transport
}

func (o *Options) hasCertificate() bool { return o.TLS != nil && len(o.TLS.Certificates) > 0 }

// selected returns the routes to test. DELETE comes last, so that the resources in the others' examples still exist.
func (r *run) selected() ([]*runtime.Route, error) {
	var ids, tags []string
	for _, route := range r.Catalog.Routes {
		ids, tags = append(ids, route.ID), append(tags, route.Tags...)
	}
	if ids == nil && r.Catalog.Webhooks == nil {
		return nil, errors.New("the contract has no operation to test")
	}
	for _, pattern := range r.Options.Operations {
		if !slices.ContainsFunc(ids, func(id string) bool { return matches(pattern, id) }) {
			return nil, fmt.Errorf("no operation has the ID %q\n%s", pattern, suggest.Hint(pattern, ids))
		}
	}
	for _, tag := range r.Tags {
		if !slices.Contains(tags, tag) {
			return nil, fmt.Errorf("no operation has the tag %q\n%s", tag, suggest.Hint(tag, tags))
		}
	}
	var routes, deletions []*runtime.Route
	for _, route := range r.Catalog.Routes {
		named := slices.ContainsFunc(r.Options.Operations, func(pattern string) bool { return matches(pattern, route.ID) })
		tagged := slices.ContainsFunc(r.Tags, func(tag string) bool { return slices.Contains(route.Tags, tag) })
		switch {
		case !named && !tagged && len(r.Options.Operations)+len(r.Tags) > 0:
		case route.Method == http.MethodDelete:
			deletions = append(deletions, route)
		default:
			routes = append(routes, route)
		}
	}
	return append(routes, deletions...), nil
}

func matches(pattern, id string) bool {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")), `\*`, ".*") + "$").MatchString(id)
}

// allows reports whether a method may be sent.
func (r *run) allows(method string) bool {
	return r.Write || slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY"}, method)
}
