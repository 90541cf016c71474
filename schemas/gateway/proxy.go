package gateway

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
)

// Proxy returns a gateway that forwards valid requests to u. It keeps
// no state. Where the service gives no answer, is too slow or breaks the
// contract, the caller gets one of [runtime.GatewayCodes].
func (u *Upstream) Proxy(catalog *runtime.Catalog, o Options, options ...guard.Option) http.Handler {
	// The request has the base path already.
	prefix := strings.TrimSuffix(strings.TrimSuffix(u.url.EscapedPath(), "/"), catalog.BasePath)
	proxy := &httputil.ReverseProxy{
		Rewrite:        func(r *httputil.ProxyRequest) { u.rewrite(r, prefix) },
		Transport:      u.transport,
		BufferPool:     &buffers,
		ModifyResponse: u.timeBody,
		ErrorHandler:   failed,
		ErrorLog:       log.New(io.Discard, "", 0), // the guard logs each failure, with its operation
	}
	guarded := o.newGuard(catalog, proxy, append([]guard.Option{guard.AsGateway()}, options...)...)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { guarded.ServeHTTP(w, withoutHopHeaders(r)) })
}

// withoutHopHeaders drops the headers that Connection names before they are
// validated. Dropped after, they would be missing from a request that passed.
func withoutHopHeaders(r *http.Request) *http.Request {
	cloned := false
	for _, line := range r.Header["Connection"] {
		for name := range strings.SplitSeq(line, ",") {
			name = http.CanonicalHeaderKey(strings.TrimSpace(name))
			if r.Header[name] == nil || name == "Upgrade" {
				continue
			}
			if !cloned {
				r, cloned = r.Clone(r.Context()), true
			}
			delete(r.Header, name)
		}
	}
	return r
}

func (u *Upstream) rewrite(r *httputil.ProxyRequest, prefix string) {
	in, out, route := r.In, r.Out, runtime.RouteOf(r.In.Context())
	// ReverseProxy has dropped from the query what net/url cannot parse.
	out.URL.Scheme, out.URL.Host, out.URL.User, out.URL.RawQuery = u.url.Scheme, u.url.Host, nil, in.URL.RawQuery
	if prefix != "" {
		out.URL.RawPath = prefix + in.URL.EscapedPath()
		out.URL.Path, _ = url.PathUnescape(out.URL.RawPath) // both halves are well escaped
	}
	if !declares(route, "Host") {
		out.Host = ""
	}
	if _, inMemory := in.Body.(io.WriterTo); inMemory && out.Body != nil {
		out.Body = in.Body // which the transport knows, and sends in one packet with the headers
	}
	out.Trailer = nil // nobody has validated it
	delete(out.Header, "Expect")
	// Nothing in a tunnel is checked, and one of HTTP/2 would carry any request.
	if protocol := out.Header.Get("Upgrade"); protocol != "" && (!switches(route) || strings.Contains(strings.ToLower(protocol), "h2")) {
		delete(out.Header, "Upgrade")
		delete(out.Header, "Connection")
	}
	forwarded(r, route)
}

func declares(route *runtime.Route, header string) bool {
	return route != nil && slices.ContainsFunc(route.Params.List, func(p runtime.Param) bool {
		return p.In == runtime.InHeader && strings.EqualFold(p.Name, header)
	})
}

func switches(route *runtime.Route) bool {
	return route != nil && slices.ContainsFunc(route.Responses, func(r runtime.Response) bool { return r.Code() == http.StatusSwitchingProtocols })
}

// forwarded keeps a load balancer's forwarding headers, and adds this hop.
func forwarded(r *httputil.ProxyRequest, route *runtime.Route) {
	const callers = "X-Forwarded-For"
	in, out := r.In.Header, r.Out.Header
	out[callers] = in[callers]
	if _, _, err := net.SplitHostPort(r.In.RemoteAddr); err == nil {
		r.SetXForwarded()
	}
	for _, name := range [...]string{"Forwarded", "X-Forwarded-Host", "X-Forwarded-Proto", callers} {
		if in[name] != nil && name != callers || declares(route, name) {
			out[name] = in[name]
		}
	}
}

// buffers saves the 32 KiB that ReverseProxy would allocate for each response.
var buffers bufferPool

type (
	bufferPool struct{ pool sync.Pool }
	buffer     [32 << 10]byte
)

func (p *bufferPool) Get() []byte {
	if b, ok := p.pool.Get().(*buffer); ok {
		return b[:]
	}
	return new(buffer)[:]
}

func (p *bufferPool) Put(b []byte) { p.pool.Put((*buffer)(b)) }
