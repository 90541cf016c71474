package impl

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
)

// withRedirectRules returns a Doer that sends through doer, and never takes a redirected write for a success.
func (c *Client) withRedirectRules(doer runtime.Doer) runtime.Doer {
	standard, ok := doer.(*http.Client)
	if !ok {
		return checkedDoer{doer}
	}
	own, decide := *standard, standard.CheckRedirect
	if decide == nil {
		decide = followUndeclared
	}
	own.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if changesRequest(next.Response.StatusCode, via[0]) {
			return http.ErrUseLastResponse
		}
		c.dropCredentials(next, via)
		return decide(next, via)
	}
	if own.Jar == nil && own.Timeout == 0 {
		return (*directDoer)(&own)
	}
	return &own
}

// changesRequest reports whether following a redirect would lose r's method or body.
func changesRequest(status int, r *http.Request) bool {
	onlyReads := (r.Method == http.MethodGet || r.Method == http.MethodHead) && (r.Body == nil || r.Body == http.NoBody)
	return !onlyReads && status != http.StatusTemporaryRedirect && status != http.StatusPermanentRedirect
}

// redirectsKey marks the context of a call whose operation declares redirects.
type redirectsKey struct{}

// followUndeclared follows a redirect unless the operation declares it as a result.
func followUndeclared(next *http.Request, via []*http.Request) error {
	if route, ok := next.Context().Value(redirectsKey{}).(*runtime.Route); ok && !strayRedirect(route, next.Response.StatusCode) {
		return http.ErrUseLastResponse
	}
	if len(via) >= 10 {
		return errors.New("stopped after 10 redirects")
	}
	return nil
}

// strayRedirect reports whether status is a redirect that only the default response covers, or none.
func strayRedirect(route *runtime.Route, status int) bool {
	if status/100 != 3 || status == http.StatusNotModified {
		return false
	}
	declared := route.Response(status)
	return declared == nil || declared.Status == "default"
}

// dropCredentials removes the credentials from a request once its redirects have left the first origin.
func (c *Client) dropCredentials(next *http.Request, via []*http.Request) {
	foreign := func(r *http.Request) bool { return !sameOrigin(r.URL, via[0].URL) }
	if !foreign(next) && !slices.ContainsFunc(via, foreign) {
		return
	}
	for _, name := range []string{"Authorization", "Cookie", "Referer"} {
		next.Header.Del(name)
	}
	for _, scheme := range c.catalog.Schemes {
		if scheme.In == runtime.InHeader {
			next.Header.Del(scheme.Parameter)
		}
	}
}

// checkedDoer is a Doer whose redirects cannot be controlled. It finds out afterwards what was followed.
type checkedDoer struct{ runtime.Doer }

func (d checkedDoer) Do(r *http.Request) (*http.Response, error) {
	response, err := d.Doer.Do(r)
	if err != nil {
		return nil, err
	}
	for sent := response.Request; sent != nil && sent.Response != nil; sent = sent.Response.Request {
		if status := sent.Response.StatusCode; changesRequest(status, r) {
			_ = response.Body.Close()
			return nil, fmt.Errorf("the HTTP client followed a %d redirect, which turned the %s into a GET with no body", status, r.Method)
		}
	}
	return response, nil
}

// directDoer is an http.Client that has no jar and no timeout. It prepares for
// redirects only when it gets one, because that is a third of a small call's cost.
type directDoer http.Client

func (d *directDoer) Do(r *http.Request) (*http.Response, error) {
	if r.URL.User != nil {
		return (*http.Client)(d).Do(r)
	}
	transport := d.Transport
	if transport == nil {
		transport = http.DefaultTransport
	}
	response, err := transport.RoundTrip(r)
	if err == nil && response != nil && response.Body != nil && response.StatusCode/100 != 3 {
		return response, nil
	}
	client := http.Client(*d)
	client.Transport = &replayer{response, err, transport, false}
	return client.Do(r)
}

// replayer gives an http.Client the outcome of a request that has been sent, and sends any later ones.
type replayer struct {
	response *http.Response
	err      error
	next     http.RoundTripper
	used     bool
}

func (t *replayer) RoundTrip(r *http.Request) (*http.Response, error) {
	if t.used {
		return t.next.RoundTrip(r)
	}
	t.used = true
	return t.response, t.err
}
