package gateway

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/internal/pace"
)

// DefaultTimeout is how long a service may stall, unless [NewUpstream] is told otherwise.
const DefaultTimeout = 30 * time.Second

// Upstream is the service behind a gateway, and the connections to it.
type Upstream struct {
	url       *url.URL
	timeout   time.Duration
	transport *http.Transport
}

// NewUpstream returns the service at an http or https URL. A path in the URL
// goes before each request's; the contract's base path at its end is not doubled.
//
// timeout limits each wait for the service: to connect, to read the request, to
// answer, and to send more of a body. A stream may be silent for any time.
func NewUpstream(address string, timeout time.Duration) (*Upstream, error) {
	target, err := url.Parse(address)
	switch {
	case err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https":
		return nil, errors.New("the upstream's URL must start with http:// or https:// and a host")
	case target.User != nil || target.RawQuery != "" || target.Fragment != "":
		return nil, errors.New("the upstream's URL cannot have credentials, a query or a fragment: requests are forwarded as they are")
	}
	u := &Upstream{url: target, timeout: cmp.Or(timeout, DefaultTimeout)}
	u.transport = &http.Transport{
		DialContext:           u.dial,
		ForceAttemptHTTP2:     true,
		DisableCompression:    true,
		TLSHandshakeTimeout:   u.timeout,
		ResponseHeaderTimeout: u.timeout,
		ExpectContinueTimeout: time.Second,
		IdleConnTimeout:       90 * time.Second,
		MaxIdleConnsPerHost:   1024,
	}
	return u, nil
}

// UseTLS sets the authorities and the client certificate for an https service. It must be called before the first request.
func (u *Upstream) UseTLS(config *tls.Config) { u.transport.TLSClientConfig = config.Clone() }

// Close closes the connections that are idle.
func (u *Upstream) Close() { u.transport.CloseIdleConnections() }

func (u *Upstream) dial(ctx context.Context, network, address string) (net.Conn, error) {
	c, err := (&net.Dialer{Timeout: u.timeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return pace.Writes(c, u.timeout), nil
}

// failed answers a request that got no response.
func failed(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() != nil {
		panic(http.ErrAbortHandler) // the caller has gone, or has stalled
	}
	runtime.WriteError(w.(*relay).ResponseWriter, r, withCode(err))
}

// withCode gives a failure its code. An upload that exceeded its limit has one already.
func withCode(err error) error {
	if own, ok := errors.AsType[*runtime.Error](err); ok {
		return own
	}
	if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
		return runtime.ErrUpstreamTimeout.Wrap(err)
	}
	return runtime.ErrUpstreamUnreachable.Wrap(err)
}

// timeBody applies the timeout to each read of a body, unless it is a stream.
func (u *Upstream) timeBody(response *http.Response) {
	if response.Body == http.NoBody || response.StatusCode == http.StatusSwitchingProtocols ||
		mediatype.KindOf(response.Header.Get("Content-Type"), nil).Streamed() {
		return
	}
	response.Body = &timedBody{ReadCloser: response.Body, timeout: u.timeout}
}

// timedBody runs its timer only while it waits, so a slow caller does not cause a timeout.
type timedBody struct {
	io.ReadCloser
	timeout time.Duration
	timer   *time.Timer
	expired atomic.Bool
}

func (b *timedBody) Read(p []byte) (int, error) {
	if b.timer == nil {
		b.timer = time.AfterFunc(b.timeout, func() {
			b.expired.Store(true)
			_ = b.Close() // which ends the read
		})
	} else {
		b.timer.Reset(b.timeout)
	}
	n, err := b.ReadCloser.Read(p)
	b.timer.Stop()
	if err == nil || err == io.EOF {
		return n, err
	}
	if b.expired.Load() {
		err = os.ErrDeadlineExceeded
	}
	// ReverseProxy would abort without a cause. The guard answers with the code, unless the response has begun.
	panic(fmt.Errorf("%w (%w)", withCode(fmt.Errorf("reading the body: %w", err)), http.ErrAbortHandler))
}
