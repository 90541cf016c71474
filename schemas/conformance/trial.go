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

// trial is the test of one operation.
type trial struct {
	*run
	route  *runtime.Route
	op     *model.Operation
	params *model.Schema
	Outcome
	// said holds the messages so far, since many requests may meet one fault.
	said map[string]bool
	// silent is set once a request has timed out, so that the others do not each wait too.
	silent bool
}

func (r *run) test(route *runtime.Route) Outcome {
	t := &trial{run: r, route: route, op: r.Source.Operations[route], Outcome: Outcome{ID: route.ID}, said: map[string]bool{}}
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
	case !t.exercise(drafts):
		return t.Outcome
	}
	if drafts != nil {
		t.probePath(drafts[0])
	}
	return t.Outcome
}

// validDrafts returns a valid request for each media type that can have one.
func (t *trial) validDrafts() (drafts []draft) {
	var content []*model.Media
	if t.op.Body != nil {
		content = t.op.Body.Content
	}
	for _, media := range content {
		if d, ok := t.valid(media); ok {
			drafts = append(drafts, d)
		} else if t.allows(t.route.Method) {
			t.add(finding.Finding{Rule: rule.CaseNotFound, Severity: finding.Note, Pos: media.Pos, Message: "found no valid request in " + media.Type})
		}
	}
	if drafts == nil {
		if d, ok := t.valid(nil); ok {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

// exercise sends the operation's own requests, and reports whether the server has its route.
func (t *trial) exercise(drafts []draft) bool {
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
				t.violateEnvelope(d)
			}
		}
	}
	return true
}

func (t *trial) add(f finding.Finding) {
	if key := f.Pos.String() + f.Message; !t.said[key] {
		t.said[key], t.Findings = true, append(t.Findings, f)
	}
}

func (t *trial) report(severity finding.Severity, id rule.ID, pos source.Position, got *reply, format string, args ...any) {
	t.add(finding.Finding{
		Rule: id, Severity: severity, Pos: pos, Message: t.ID + ": " + fmt.Sprintf(format, args...), Fix: got.curl(),
	})
}

// call sends a draft. It returns nil if no response came, which it has reported.
func (t *trial) call(d draft, method string, anonymous bool) *reply {
	if t.silent {
		return nil
	}
	for i, p := range t.op.Parameters {
		// A sample value must stand neither in a request without credentials nor in the place of the user's.
		if t.isKey(runtime.Location(p.In), p.Name) && p != d.spared && (anonymous || len(t.Credentials) > 0) {
			d = d.withParam(i, d.spared, nil)
		}
	}
	request, _ := t.request(d) // it was written once before
	if method != t.route.Method {
		request.Method, request.Body, request.GetBody, request.ContentLength = method, nil, nil, 0
		request.Header.Del("Content-Type")
	}
	got := t.send(t.dressed(request, t.route, d.spared, anonymous))
	if got.err == nil {
		return got
	}
	// A server may hang up on a request that it finds too large.
	const large = 8 << 10
	t.silent = got.timedOut()
	if !t.silent && len(request.URL.String())+len(slices.Concat(d.params...))+len(d.body) > large {
		t.Requests.Inconclusive++
	} else {
		t.report(finding.Error, rule.ResponseMissing, t.op.Pos, got, "no whole response came: %s", got.cause())
	}
	return nil
}

// sendValid returns nil if the route is missing or silent.
func (t *trial) sendValid(d draft) *reply {
	t.Requests.Valid++
	got := t.call(d, t.route.Method, false)
	if got == nil {
		return nil
	}
	switch status := got.StatusCode; {
	case t.lacksRoute(got):
		t.report(finding.Error, rule.RouteMissing, t.op.Pos, got, "the server does not serve %s: it answered %s", t.route.Pattern(), got)
		return nil
	case status == http.StatusNotImplemented:
		t.Skipped = SkipStub
		return got
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		t.Skipped = SkipCredentials
		if secured(t.route) && !slices.ContainsFunc(t.route.Security, t.canMeet) {
			t.Skipped = SkipScheme
		}
	case status < http.StatusBadRequest:
		t.Succeeded = true
	case refusesForm(status) || status >= http.StatusInternalServerError:
		t.report(finding.Warning, rule.ValidRefused, t.op.Pos, got, "a valid request was answered with %s", got)
	}
	t.checkResponse(got, t.Skipped == "")
	return got
}

// lacksRoute tells a missing route from a missing resource.
func (t *trial) lacksRoute(got *reply) bool {
	switch {
	case got.code == runtime.ErrRouteNotFound.Name(), got.StatusCode == http.StatusMethodNotAllowed:
		return true
	case got.StatusCode != http.StatusNotFound || !got.resembles(t.notFound):
		return false
	case got.code != t.notFound.code && (t.ledger[got.code] || got.code == runtime.ErrResourceNotFound.Name()):
		return false
	}
	// The answer is the one for unknown paths. Only the contract can make it one for unknown resources too.
	declared := t.route.Response(http.StatusNotFound)
	names := slices.ContainsFunc(t.op.Parameters, func(p *model.Parameter) bool { return p.Required && (p.In == "path" || p.In == "query") })
	described := declared != nil && (declared.Content != nil || len(got.body) == 0) || got.code == runtime.ErrResourceNotFound.Name()
	return !names || !described || got.violations(t.Catalog, t.route) != nil
}

// refusesForm reports whether a status finds fault with the request itself.
func refusesForm(status int) bool {
	return slices.Contains([]int{400, 411, 413, 414, 415, 422, 431}, status)
}

func (t *trial) sendViolating(d draft, pos source.Position, what string) {
	got := t.call(d, t.route.Method, false)
	if got == nil {
		return
	}
	t.Requests.Violating++
	inPath := d.spared != nil && d.spared.In == "path"
	switch status := got.StatusCode; {
	case status < http.StatusBadRequest:
		t.report(finding.Error, rule.ViolationAccepted, pos, got, "the server accepted a request that %s: it answered %s", what, got)
		return
	case status == http.StatusInternalServerError || status == http.StatusNotImplemented:
		t.report(finding.Error, rule.ViolationAccepted, pos, got, "the server did not refuse a request that %s: it failed with %s", what, got)
		return
	case !refusesForm(status) && (!inPath || status != http.StatusNotFound):
		t.Requests.Inconclusive++
	}
	t.checkResponse(got, false)
}
