package conformance

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

func secured(route *runtime.Route) bool {
	return len(route.Security) > 0 && !slices.ContainsFunc(route.Security, func(r runtime.Requirement) bool { return len(r) == 0 })
}

// sendAnonymous repeats a valid request, which was answered with that status, without credentials.
func (t *trial) sendAnonymous(d draft, validStatus int) {
	if !secured(t.route) {
		return
	}
	t.Requests.Anonymous++
	got := t.call(d, t.route.Method, true)
	switch {
	case got == nil:
	case got.StatusCode == http.StatusUnauthorized || got.StatusCode == http.StatusForbidden:
		t.checkResponse(got, false)
	case got.StatusCode < http.StatusMultipleChoices || got.StatusCode == validStatus && validStatus != http.StatusTooManyRequests:
		t.report(finding.Error, rule.AnonymousAccepted, t.op.Pos, got, "a request without credentials was answered with %s, not 401", got)
	default:
		t.report(finding.Warning, rule.AnonymousInformed, t.op.Pos, got, "a request without credentials was answered with %s, not 401", got)
	}
}

// methods are tried in this order. Frameworks answer the last two by themselves.
var methods = []string{
	http.MethodGet, http.MethodPatch, http.MethodPut, http.MethodPost, http.MethodDelete, http.MethodTrace, http.MethodHead, http.MethodOptions,
}

// probePath tries, once for each path, a method that it does not take, and all of them without credentials.
func (t *trial) probePath(d draft) {
	key := t.route.Pattern()[len(t.route.Method):]
	if t.probed[key] {
		return
	}
	t.probed[key] = true
	request, _ := t.request(d) // it was written once before
	request.URL = t.withoutPrefix(request.URL)
	var undeclared []string
	for _, request.Method = range methods {
		if t.Catalog.Match(request) == nil && t.allows(request.Method) {
			undeclared = append(undeclared, request.Method)
		}
	}
	if method := cmp.Or(undeclared...); method != "" && method != http.MethodOptions {
		t.Requests.Undeclared++
		if got := t.call(d, method, false); got != nil && got.StatusCode < http.StatusMultipleChoices {
			t.report(finding.Error, rule.MethodAccepted, t.op.Pos, got, "the contract has no %s%s, and the server answered it with %s", method, key, got)
		}
	}
	for _, method := range undeclared {
		// A path is secured where a generated server would want credentials.
		proper, bare := httptest.NewRecorder(), &url.URL{Path: request.URL.Path, RawPath: request.URL.RawPath}
		t.guard.ServeHTTP(proper, &http.Request{Method: method, URL: bare})
		if proper.Code == http.StatusUnauthorized && secured(t.route) {
			t.probeAnonymously(d, method, key)
		}
	}
}

func (t *trial) probeAnonymously(d draft, method, path string) {
	t.Requests.Anonymous++
	switch got := t.call(d, method, true); {
	case got == nil || got.StatusCode == http.StatusUnauthorized || got.StatusCode == http.StatusForbidden:
	case got.StatusCode < http.StatusMultipleChoices && method != http.MethodOptions:
		t.report(finding.Error, rule.AnonymousAccepted, t.op.Pos, got, "%s%s without credentials was answered with %s, not 401", method, path, got)
	case !t.warnedOrder:
		t.warnedOrder = true // it is the way of the server's framework, on every path
		t.report(finding.Warning, rule.AnonymousInformed, t.op.Pos, got, "%s%s without credentials was answered with %s, not 401, which tells a stranger what exists", method, path, got)
	}
}
