package conformance

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// operation is what a run knows and has found about one operation, in its own test and in those of others.
type operation struct {
	*run
	*resource.Operation
	// selected is false for an operation that is only called to create, read or delete items.
	selected bool
	outcome  Outcome
	params   *model.Schema
	// fixed has, for each parameter, the value that the user gave it, or nil.
	fixed []*source.Node
	// minimal returns a valid request for each media type.
	minimal func() []draft
	// working is a request that the server has accepted, or nil. hopeless is set if a search found none.
	working  *draft
	hopeless bool
	// edits are what random cases are made of.
	edits  []edit
	random *rand.Rand
	// paired has the pairs of edits that a mix has had.
	paired map[[2]choice]bool
	// crashesAt has the places whose value alone has made the server fail. Random values there would only find that again.
	crashesAt map[place]bool
	// refusesAt has the places at which even an ordinary value has failed. Their edits would make every batch fail.
	refusesAt map[place]bool
	// worksOnce is set if the operation has failed on an item that it had changed, and succeeded on a new one.
	worksOnce bool
	// conflicts is set once the server has answered 409, and makes every required value unique.
	conflicts bool
	// reported has the index of each finding by its key, because many requests may hit the same bug.
	reported map[string]int
	statuses map[int]bool
	// lastValid is the last success that met the contract. An equal one need not be validated again.
	lastValid *reply
	// unresponsive is set once a request has timed out, so that the others do not each wait too.
	unresponsive bool
	// checkedGone and checkedAfterDelete are set once a deletion has been followed by a read, and by other requests.
	checkedGone, checkedAfterDelete bool
	// leftBehind has what the operation created and the run could not delete.
	leftBehind []string
}

func (r *run) newOperation(op *resource.Operation, index uint64) *operation {
	t := &operation{
		run: r, Operation: op, outcome: Outcome{ID: op.ID, Skipped: SkipStopped, Partial: true}, params: r.ParamsSchema(op.Operation),
		random: rand.New(rand.NewPCG(r.Seed, index)), reported: map[string]int{}, statuses: map[int]bool{}, crashesAt: map[place]bool{},
		paired: map[[2]choice]bool{}, refusesAt: map[place]bool{},
	}
	t.minimal = sync.OnceValue(t.minimalDrafts)
	for i, p := range op.Parameters {
		t.fixed = append(t.fixed, r.fixedValue(p.Name, t.params.Properties[i].Schema))
	}
	return t
}

// usual returns the request that others are compared with, and false if the operation has no valid one.
func (t *operation) usual() (draft, bool) {
	if t.working != nil {
		return *t.working, true
	}
	if t.minimal() == nil {
		return draft{}, false
	}
	return t.minimal()[0], true
}

// mayTest reports whether the session's operation can be tested, and otherwise records why not.
func (s *session) mayTest() bool {
	t := s.subject
	switch {
	case s.Catalog.Resolve(t.Route) != t.Route:
		t.outcome.Skipped = SkipShadowed
	case !s.allows(t.Method):
		t.outcome.Skipped = SkipUnsafe
	case t.minimal() == nil:
		t.outcome.Skipped = SkipNoRequest
	default:
		t.outcome.Skipped = ""
	}
	return t.outcome.Skipped == ""
}

// testBriefly sends only the operation's usual request, with and without credentials.
func (s *session) testBriefly() {
	if s.mayTest() {
		s.sendUsual(s.subject.minimal()[0], true)
	}
}

// test runs every case of the session's operation.
func (s *session) test() {
	t := s.subject
	if s.mayTest() {
		routeFound := s.sendCases()
		t.outcome.Partial = s.stopped() || t.unresponsive || t.outcome.Skipped != ""
		if !routeFound {
			return
		}
	}
	if d, ok := t.usual(); ok && !s.stopped() && t.outcome.Skipped != SkipShadowed {
		s.probePath(d)
	}
}

// sendUsual finds a request in one media type that the server accepts, and for the first type repeats it without
// credentials. The reply is nil if nothing could be sent.
func (s *session) sendUsual(minimal draft, isFirst bool) (got *reply, routeFound bool) {
	t := s.subject
	if t.Lists != nil {
		s.ownItem(t.Lists) // an empty list would show nothing about its items
	}
	got = s.findWorking(minimal)
	if got == nil {
		if isFirst && !t.unresponsive && !s.down {
			t.outcome.Skipped = cmp.Or(s.withheld, SkipNoRequest)
		}
		return nil, true
	}
	if got.err == nil && !s.checkUsual(got) {
		return got, false
	}
	if t.Lists != nil && got.succeeded() {
		s.checkListed(got)
	}
	if isFirst {
		s.sendAnonymous(got.draft, got)
	}
	return got, true
}

// sendCases sends the operation's requests, and reports whether the server has its route.
func (s *session) sendCases() bool {
	t := s.subject
	for i, d := range t.minimal() {
		got, routeFound := s.sendUsual(d, i == 0)
		if !routeFound {
			return false
		}
		if got == nil {
			continue
		}
		base := got.draft
		if t.outcome.Skipped != "" {
			break
		}
		inputs := base.inputs()
		if i > 0 {
			inputs = []int{inBody}
		}
		if !got.isNotFound() {
			s.sendVariations(base, inputs)
		}
		s.sendViolations(base, inputs, got)
	}
	s.sendRandom()
	s.readLists()
	return true
}

// checkUsual checks the answer to the best valid request that was found, and reports whether the server has the route.
func (s *session) checkUsual(got *reply) bool {
	t := s.subject
	switch status := got.StatusCode; {
	case t.isRouteMissing(got):
		t.report(finding.Error, rule.RouteMissing, t.Pos, got, "the server does not serve %s: it answered %s", t.Route.Pattern(), got)
		return false
	case status == http.StatusNotImplemented:
		t.outcome.Skipped = SkipStub
		return true
	case got.crashed():
		return true
	case (status == http.StatusUnauthorized || status == http.StatusForbidden) && !t.outcome.Succeeded:
		t.outcome.Skipped = SkipCredentials
		if requiresAuth(t.Route) && !slices.ContainsFunc(t.Route.Security, t.canSatisfy) {
			t.outcome.Skipped = SkipScheme
		}
	case isValidationStatus(status) || status > http.StatusInternalServerError:
		t.report(finding.Warning, rule.ValidRefused, t.Pos, got, "a valid request was answered with %s", got)
	}
	s.checkResponse(got, t.outcome.Skipped == "")
	return true
}

// isRouteMissing reports whether a reply means that the route is missing, and not just the resource.
func (t *operation) isRouteMissing(got *reply) bool {
	switch {
	case got.code == runtime.ErrRouteNotFound.Name():
		return true
	case got.StatusCode == http.StatusMethodNotAllowed:
		// A contract may declare 405 for a feature that is turned off.
		return got.code == runtime.ErrMethodNotAllowed.Name() || !t.declares(http.StatusMethodNotAllowed)
	case got.StatusCode != http.StatusNotFound || t.outcome.Succeeded || !got.resembles(t.notFound):
		return false
	case got.code != t.notFound.code && (t.ledger[got.code] || got.code == runtime.ErrResourceNotFound.Name()):
		return false
	}
	// The reply looks like the one for unknown paths. It means a missing resource only if the contract declares it.
	declared := t.Route.Response(http.StatusNotFound)
	namesResource := slices.ContainsFunc(t.Parameters, func(p *model.Parameter) bool { return p.Required && (p.In == "path" || p.In == "query") })
	described := declared != nil && (declared.Content != nil || len(got.body) == 0) || got.code == runtime.ErrResourceNotFound.Name()
	return !namesResource || !described || got.violations(t.Catalog, t.Route) != nil
}

// declares reports whether the operation has a response for exactly that status.
func (t *operation) declares(status int) bool {
	return slices.ContainsFunc(t.Responses, func(r *model.Response) bool { return r.Status == fmt.Sprint(status) })
}

// isValidationStatus reports whether a status says that the request itself is invalid.
func isValidationStatus(status int) bool {
	return slices.Contains([]int{400, 411, 413, 414, 415, 422, 431}, status)
}

func (t *operation) finding(severity finding.Severity, id rule.ID, pos source.Position, format string, args ...any) finding.Finding {
	return finding.Finding{Rule: id, Severity: severity, Pos: pos, Message: t.ID + ": " + fmt.Sprintf(format, args...)}
}

func (t *operation) report(severity finding.Severity, id rule.ID, pos source.Position, got *reply, format string, args ...any) {
	t.add("", t.finding(severity, id, pos, format, args...).WithFix("%s", script(got)))
}

// has reports whether a finding with that key and at least that severity is known.
func (t *operation) has(key string, severity finding.Severity) bool {
	i, known := t.reported[key]
	return known && (severity != finding.Error || t.outcome.Findings[i].Severity == finding.Error)
}

// add records a finding unless one with the same key is known. The default key is the message. An error replaces a warning.
func (t *operation) add(key string, f finding.Finding) {
	key, f.Operation = cmp.Or(key, f.Message), t.ID
	switch i, known := t.reported[key]; {
	case !known:
		t.reported[key], t.outcome.Findings = len(t.outcome.Findings), append(t.outcome.Findings, f)
	case !t.has(key, f.Severity):
		t.outcome.Findings[i] = f
	}
}
