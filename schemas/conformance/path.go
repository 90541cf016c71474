package conformance

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

func requiresAuth(route *runtime.Route) bool {
	return len(route.Security) > 0 && !slices.ContainsFunc(route.Security, func(r runtime.Requirement) bool { return len(r) == 0 })
}

// sendAnonymous repeats a valid request without credentials. validStatus is the status that it got with them.
func (t *operationTest) sendAnonymous(d draft, validStatus int) {
	if !requiresAuth(t.route) {
		return
	}
	t.Requests.Anonymous++
	got := t.sendDraft(d, t.route.Method, true)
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

// methods are tried in this order. Frameworks handle the last two automatically.
var methods = []string{
	http.MethodGet, http.MethodPatch, http.MethodPut, http.MethodPost, http.MethodDelete, http.MethodTrace, http.MethodHead, http.MethodOptions,
}

// probePath runs once for each path. It sends one undeclared method with credentials, and all of them without.
func (t *operationTest) probePath(d draft) {
	key := t.route.Pattern()[len(t.route.Method):]
	if t.probed[key] {
		return
	}
	t.probed[key] = true
	request, _ := t.request(d) // cannot fail: the draft was encoded before
	request.URL = t.withoutPrefix(request.URL)
	var undeclared []string
	serverOnly := t.serverOnlyMethods(d)
	for _, request.Method = range methods {
		if t.Catalog.Match(request) == nil && t.allows(request.Method) && !slices.Contains(serverOnly, request.Method) {
			undeclared = append(undeclared, request.Method)
		}
	}
	if method := cmp.Or(undeclared...); method != "" && method != http.MethodOptions {
		t.Requests.Undeclared++
		if got := t.sendDraft(d, method, false); got != nil && got.StatusCode < http.StatusMultipleChoices {
			t.report(finding.Error, rule.MethodAccepted, t.op.Pos, got, "the contract has no %s%s, and the server answered it with %s", method, key, got)
		}
	}
	for _, method := range undeclared {
		// Expect 401 only where a generated server would send it.
		expected, bare := httptest.NewRecorder(), &url.URL{Path: request.URL.Path, RawPath: request.URL.RawPath}
		t.guard.ServeHTTP(expected, &http.Request{Method: method, URL: bare})
		if expected.Code == http.StatusUnauthorized && requiresAuth(t.route) {
			t.probeAnonymously(d, method, key)
		}
	}
}

// serverOnlyMethods asks for the methods of a path that a served document may lack. A
// server that enforces the whole contract lists them all in its 405.
func (t *operationTest) serverOnlyMethods(d draft) []string {
	if !t.mayLackOperations {
		return nil
	}
	got := t.sendDraft(d, http.MethodTrace, false)
	if got == nil || got.code != runtime.ErrMethodNotAllowed.Name() {
		return nil
	}
	return strings.Split(got.Header.Get("Allow"), ", ")
}

func (t *operationTest) probeAnonymously(d draft, method, path string) {
	t.Requests.Anonymous++
	switch got := t.sendDraft(d, method, true); {
	case got == nil || got.StatusCode == http.StatusUnauthorized || got.StatusCode == http.StatusForbidden:
	case got.StatusCode < http.StatusMultipleChoices && method != http.MethodOptions:
		t.report(finding.Error, rule.AnonymousAccepted, t.op.Pos, got, "%s%s without credentials was answered with %s, not 401", method, path, got)
	case !t.warnedAuthOrder:
		t.warnedAuthOrder = true // the framework does the same on every path, so warn once
		t.report(finding.Warning, rule.AnonymousInformed, t.op.Pos, got, "%s%s without credentials was answered with %s, not 401, which reveals that the path exists", method, path, got)
	}
}
