package conformance

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

func requiresAuth(route *runtime.Route) bool {
	return len(route.Security) > 0 && !slices.ContainsFunc(route.Security, func(r runtime.Requirement) bool { return len(r) == 0 })
}

// sendAnonymous repeats a valid request without credentials. usual is the reply that it got with them.
func (s *session) sendAnonymous(d draft, usual *reply) {
	t := s.subject
	if !requiresAuth(t.Route) {
		return
	}
	d.anonymous, d.what = true, "a request without credentials"
	switch got := s.sendCase(d); {
	case got == nil || got.crashed() || got.hasStatus(http.StatusUnauthorized, http.StatusForbidden):
	case got.isNotFound():
		// A server may hide from a stranger that the item exists.
		t.outcome.AuthUnproven = !usual.accepted()
	case got.succeeded() || got.accepted() && usual.hasStatus(got.StatusCode) && got.Header.Get("Location") == usual.Header.Get("Location"):
		t.report(finding.Error, rule.AnonymousAccepted, t.Pos, got, "a request without credentials was answered with %s, not 401", got)
	default:
		t.report(finding.Warning, rule.AnonymousInformed, t.Pos, got, "a request without credentials was answered with %s, not 401", got)
	}
}

// methods are tried in this order. Frameworks handle the last two automatically.
var methods = []string{
	http.MethodGet, http.MethodPatch, http.MethodPut, http.MethodPost, http.MethodDelete, http.MethodTrace, http.MethodHead, http.MethodOptions,
}

// probePath runs once for each path. It sends one undeclared method with credentials, and all of them without.
func (s *session) probePath(d draft) {
	t := s.subject
	key := t.Route.Pattern()[len(t.Route.Method):]
	if t.probed[key] {
		return
	}
	t.probed[key] = true
	request, _ := t.request(d) // cannot fail: the draft was encoded before
	request.URL = t.withoutPrefix(request.URL)
	var undeclared []string
	for _, request.Method = range methods {
		if t.Catalog.Match(request) == nil && t.allows(request.Method) {
			undeclared = append(undeclared, request.Method)
		}
	}
	for _, method := range undeclared {
		if method == http.MethodOptions {
			break
		}
		got := s.send(d.withMethod(method, false))
		if got.succeeded() {
			t.report(finding.Error, rule.MethodAccepted, t.Pos, got, "the contract has no %s%s, and the server answered it with %s", method, key, got)
		}
		if got != nil {
			break
		}
	}
	for _, method := range undeclared {
		// Expect 401 only where a generated server would send it.
		expected, bare := httptest.NewRecorder(), &url.URL{Path: request.URL.Path, RawPath: request.URL.RawPath}
		t.guard.ServeHTTP(expected, &http.Request{Method: method, URL: bare})
		if expected.Code == http.StatusUnauthorized && requiresAuth(t.Route) {
			s.probeAnonymously(d, method, key)
		}
	}
}

func (d draft) withMethod(method string, anonymous bool) draft {
	d.method, d.anonymous, d.what, d.prepare = method, anonymous, "a request with the method "+method, nil
	d.media, d.body = nil, nil
	return d
}

func (s *session) probeAnonymously(d draft, method, path string) {
	t := s.subject
	switch got := s.send(d.withMethod(method, true)); {
	case got == nil || got.crashed() || got.hasStatus(http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound):
	case got.StatusCode < http.StatusMultipleChoices && method != http.MethodOptions:
		t.report(finding.Error, rule.AnonymousAccepted, t.Pos, got, "%s%s without credentials was answered with %s, not 401", method, path, got)
	case !t.warnedAuthOrder:
		t.warnedAuthOrder = true // the framework does the same on every path, so warn once
		t.report(finding.Warning, rule.AnonymousInformed, t.Pos, got, "%s%s without credentials was answered with %s, not 401, which reveals that the path exists", method, path, got)
	}
}
