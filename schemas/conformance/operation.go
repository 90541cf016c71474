package conformance

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// operationTest is the test of one operation.
type operationTest struct {
	*run
	route  *runtime.Route
	op     *model.Operation
	params *model.Schema
	Outcome
	// reported holds the findings so far, because many requests may hit the same bug.
	reported map[string]bool
	// unresponsive is set once a request has timed out, so that the others do not each wait too.
	unresponsive bool
}

func (r *run) test(route *runtime.Route) Outcome {
	t := &operationTest{run: r, route: route, op: r.Source.Operations[route], Outcome: Outcome{ID: route.ID}, reported: map[string]bool{}}
	t.params = r.ParamsSchema(t.op)
	if r.Catalog.Resolve(route) != route {
		t.Skipped = SkipShadowed
		return t.Outcome
	}
	drafts := t.validDrafts()
	switch {
	case !r.allows(route.Method):
		t.Skipped = SkipUnsafe
	case drafts == nil:
		t.Skipped = SkipNoRequest
	default:
		routeFound := t.sendRequests(drafts)
		if !routeFound {
			return t.Outcome
		}
	}
	if drafts != nil {
		t.probePath(drafts[0])
	}
	return t.Outcome
}

// validDrafts returns a valid request for each media type that can have one.
func (t *operationTest) validDrafts() (drafts []draft) {
	var content []*model.Media
	if t.op.Body != nil {
		content = t.op.Body.Content
	}
	for _, media := range content {
		if d, ok := t.findValid(media); ok {
			drafts = append(drafts, d)
		} else if t.allows(t.route.Method) {
			t.add(finding.Finding{Rule: rule.CaseNotFound, Severity: finding.Note, Pos: media.Pos, Message: "found no valid request in " + media.Type})
		}
	}
	if drafts == nil {
		if d, ok := t.findValid(nil); ok {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

// sendRequests sends the operation's requests, and reports whether the server has its route.
func (t *operationTest) sendRequests(drafts []draft) bool {
	for i, d := range drafts {
		got := t.sendValid(d)
		if got == nil {
			return false
		}
		if i == 0 {
			t.sendAnonymous(d, got.StatusCode)
		}
		if t.Skipped != "" {
			break
		}
		if i == 0 {
			t.violateParams(d)
		}
		if d.media != nil {
			t.violateBody(d)
			if i == 0 {
				t.violateContentType(d)
			}
		}
	}
	return true
}

func (t *operationTest) add(f finding.Finding) {
	if key := f.Pos.String() + f.Message; !t.reported[key] {
		t.reported[key], t.Findings = true, append(t.Findings, f)
	}
}

func (t *operationTest) report(severity finding.Severity, id rule.ID, pos source.Position, got *reply, format string, args ...any) {
	t.add(finding.Finding{
		Rule: id, Severity: severity, Pos: pos, Message: t.ID + ": " + fmt.Sprintf(format, args...), Fix: got.curl(),
	})
}

// sendDraft sends a draft. If no response arrives, it records that and returns nil.
func (t *operationTest) sendDraft(d draft, method string, anonymous bool) *reply {
	if t.unresponsive {
		return nil
	}
	for i, p := range t.op.Parameters {
		// Drop a sample API key from an anonymous request, and do not let it replace the user's key.
		if t.isAPIKey(runtime.Location(p.In), p.Name) && p != d.target && (anonymous || len(t.Credentials) > 0) {
			d = d.withParam(i, d.target, nil)
		}
	}
	request, _ := t.request(d) // cannot fail: the draft was encoded before
	if method != t.route.Method {
		request.Method, request.Body, request.GetBody, request.ContentLength = method, nil, nil, 0
		request.Header.Del("Content-Type")
	}
	got := t.send(t.withCredentials(request, t.route, d.target, anonymous))
	if got.err == nil {
		return got
	}
	if anonymous && t.hasCertificate() && !got.timedOut() {
		return nil // a server may require the certificate in the handshake
	}
	// A server may close the connection if a request is too large.
	const large = 8 << 10
	t.unresponsive = got.timedOut()
	if !t.unresponsive && len(request.URL.String())+len(slices.Concat(d.params...))+len(d.body) > large {
		t.Requests.Inconclusive++
	} else {
		t.report(finding.Error, rule.ResponseMissing, t.op.Pos, got, "no complete response arrived: %s", got.cause())
	}
	return nil
}

// sendValid returns nil if the route is missing or does not respond.
func (t *operationTest) sendValid(d draft) *reply {
	t.Requests.Valid++
	got := t.sendDraft(d, t.route.Method, false)
	if got == nil {
		return nil
	}
	switch status := got.StatusCode; {
	case t.isRouteMissing(got):
		t.report(finding.Error, rule.RouteMissing, t.op.Pos, got, "the server does not serve %s: it answered %s", t.route.Pattern(), got)
		return nil
	case status == http.StatusNotImplemented:
		t.Skipped = SkipStub
		return got
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		t.Skipped = SkipCredentials
		if requiresAuth(t.route) && !slices.ContainsFunc(t.route.Security, t.canSatisfy) {
			t.Skipped = SkipScheme
		}
	case status < http.StatusBadRequest:
		t.Succeeded = true
	case isValidationStatus(status) || status >= http.StatusInternalServerError:
		t.report(finding.Warning, rule.ValidRefused, t.op.Pos, got, "a valid request was answered with %s", got)
	}
	t.checkResponse(got, t.Skipped == "")
	return got
}

// isRouteMissing reports whether a reply means that the route is missing, and not just the resource.
func (t *operationTest) isRouteMissing(got *reply) bool {
	switch {
	case got.code == runtime.ErrRouteNotFound.Name(), got.StatusCode == http.StatusMethodNotAllowed:
		return true
	case got.StatusCode != http.StatusNotFound || !got.resembles(t.notFound):
		return false
	case got.code != t.notFound.code && (t.ledger[got.code] || got.code == runtime.ErrResourceNotFound.Name()):
		return false
	}
	// The reply looks like the one for unknown paths. It means a missing resource only if the contract declares it.
	declared := t.route.Response(http.StatusNotFound)
	namesResource := slices.ContainsFunc(t.op.Parameters, func(p *model.Parameter) bool { return p.Required && (p.In == "path" || p.In == "query") })
	described := declared != nil && (declared.Content != nil || len(got.body) == 0) || got.code == runtime.ErrResourceNotFound.Name()
	return !namesResource || !described || got.violations(t.Catalog, t.route) != nil
}

// isValidationStatus reports whether a status says that the request itself is invalid.
func isValidationStatus(status int) bool {
	return slices.Contains([]int{400, 411, 413, 414, 415, 422, 431}, status)
}

func (t *operationTest) sendViolating(d draft, pos source.Position, what string) {
	got := t.sendDraft(d, t.route.Method, false)
	if got == nil {
		return
	}
	t.Requests.Violating++
	inPath := d.target != nil && d.target.In == "path"
	switch status := got.StatusCode; {
	case status < http.StatusBadRequest:
		t.report(finding.Error, rule.ViolationAccepted, pos, got, "the server accepted a request that %s: it answered %s", what, got)
		return
	case status == http.StatusInternalServerError || status == http.StatusNotImplemented:
		t.report(finding.Error, rule.ViolationAccepted, pos, got, "the server did not reject a request that %s: it failed with %s", what, got)
		return
	case !isValidationStatus(status) && (!inPath || status != http.StatusNotFound):
		t.Requests.Inconclusive++
	}
	t.checkResponse(got, false)
}
