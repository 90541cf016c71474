package gateway

import (
	"crypto/tls"
	"encoding/base64"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// Proxy returns a gateway that forwards valid requests to u. It keeps
// no state. Where the service gives no answer, is too slow or breaks the
// contract, the caller gets one of [runtime.GatewayCodes].
func (u *Upstream) Proxy(catalog *runtime.Catalog, o Options, options ...guard.Option) http.Handler {
	// The request has the base path already.
	prefix := strings.TrimSuffix(strings.TrimSuffix(u.url.EscapedPath(), "/"), catalog.BasePath)
	proxy := &httputil.ReverseProxy{
		Rewrite:    func(r *httputil.ProxyRequest) { u.rewrite(r, prefix) },
		Transport:  u.transport,
		BufferPool: &buffers,
		ModifyResponse: func(response *http.Response) error {
			response.Header.Add("Via", via(response.ProtoMajor, response.ProtoMinor))
			u.relocate(response, prefix)
			dropPreflightBody(response)
			u.timeBody(response)
			return nil
		},
		ErrorHandler: failed,
		ErrorLog:     log.New(io.Discard, "", 0), // the guard logs each failure, with its operation
	}
	relayed := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		proxy.ServeHTTP(&relay{ResponseWriter: w, header: http.Header{}, informs: r.ProtoAtLeast(1, 1)}, r)
	})
	guarded := o.newGuard(catalog, relayed, append([]guard.Option{guard.AsGateway()}, options...)...)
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
				r, cloned = r.WithContext(r.Context()), true // Clone would miss the trailers that are still to come
				r.Header = r.Header.Clone()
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
	if out.Body == nil {
		delete(out.Header, "Expect")
	} else if len(out.Trailer) > 0 {
		out.Body = &trailedBody{out.Body, in.Trailer, out.Trailer}
	}
	for _, name := range [...]string{"Keep-Alive", "Proxy-Authorization"} { // which are otherwise for this hop
		if in.Header[name] != nil && declares(route, name) {
			out.Header[name] = in.Header[name]
		}
	}
	if !declares(route, "Via") {
		out.Header.Add("Via", via(in.ProtoMajor, in.ProtoMinor))
	}
	if in.TLS != nil {
		passCertificate(out.Header, in.TLS)
	}
	// Nothing in a tunnel is checked, and one of HTTP/2 would carry any request.
	if protocol := out.Header.Get("Upgrade"); protocol != "" && (!switches(route) || strings.Contains(strings.ToLower(protocol), "h2")) {
		delete(out.Header, "Upgrade")
		delete(out.Header, "Connection")
	}
	forwarded(r, route)
}

// via returns the gateway's entry in Via, for a message that it received in that version of HTTP.
func via(major, minor int) string {
	switch {
	case major > 1:
		return strconv.Itoa(major) + " charter"
	case minor == 0:
		return "1.0 charter"
	}
	return "1.1 charter"
}

// trailedBody gives a forwarded request the values of its trailers, which come after the body.
// Only those that were announced pass, since the guard has seen their names.
type trailedBody struct {
	io.ReadCloser
	received, announced http.Header
}

func (b *trailedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF {
		for name := range b.announced {
			b.announced[name] = b.received[name]
		}
	}
	return n, err
}

// passCertificate gives the service the caller's verified certificate as RFC 9440 says, and removes one that the caller only claims.
func passCertificate(header http.Header, state *tls.ConnectionState) {
	maps.DeleteFunc(header, func(name string, _ []string) bool { return clientCert.MatchString(name) })
	if len(state.VerifiedChains) > 0 {
		header.Set("Client-Cert", ":"+base64.StdEncoding.EncodeToString(state.VerifiedChains[0][0].Raw)+":")
	}
}

var clientCert = lazyregexp.New(`^(?i)client[-_.]cert([-_.]chain)?$`)

// dropPreflightBody removes what no browser reads. A preflight has no
// credentials, and a service that ignores the method would answer it with data.
func dropPreflightBody(response *http.Response) {
	r := response.Request
	if r.Method == http.MethodOptions && r.Header["Access-Control-Request-Method"] != nil && runtime.RouteOf(r.Context()) == nil {
		_ = response.Body.Close()
		response.Body, response.ContentLength = http.NoBody, 0
		response.Header.Del("Content-Length")
	}
}

// relocate changes a link to the service's own address into one to the gateway.
func (u *Upstream) relocate(response *http.Response, prefix string) {
	for _, name := range [...]string{"Location", "Content-Location"} {
		link := response.Header.Get(name)
		if link == "" {
			continue
		}
		path, absolute := strings.CutPrefix(link, u.url.Scheme+"://"+u.url.Host)
		path, inside := strings.CutPrefix(path, prefix+"/")
		scheme, _, _ := strings.Cut(response.Request.Header.Get("X-Forwarded-Proto"), ",")
		host, _, _ := strings.Cut(response.Request.Header.Get("X-Forwarded-Host"), ",")
		switch {
		case !inside || strings.HasPrefix(path, "/"):
		case absolute && scheme != "" && host != "":
			response.Header.Set(name, scheme+"://"+host+"/"+path)
		default:
			response.Header.Set(name, "/"+path)
		}
	}
}

func declares(route *runtime.Route, header string) bool {
	return route != nil && slices.ContainsFunc(route.Params.List, func(p runtime.Param) bool {
		return p.In == runtime.InHeader && strings.EqualFold(p.Name, header)
	})
}

func switches(route *runtime.Route) bool {
	return route != nil && slices.ContainsFunc(route.Responses, func(r runtime.Response) bool { return r.Status == "101" || strings.EqualFold(r.Status, "1XX") })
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
