package conformance

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/resource"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// session is a sequence of requests with items of its own, which it deletes once they are used.
type session struct {
	*run
	// subject is the operation under test.
	subject *operation
	// isReplay is set for a session that only finds out whether a failure happens again. It reports nothing.
	isReplay bool
	// own has the created item of each resource that paths name, and second the one that values name beside it.
	own, second map[*resource.Resource]*item
	listed      map[*resource.Resource][]*item
	// unused has keys that name nothing.
	unused  map[*resource.Address][]resource.Key
	created []*item
	// history has the latest writes that succeeded.
	history []draft
	// fruitless counts the creations that returned an item which the server already had.
	fruitless map[*resource.Resource]int
	// tried has the hashes of the cases that the operation under test has sent, and ordinary the reply to the last
	// one with an ordinary value.
	tried    map[uint64]bool
	ordinary *reply
	// busy has the operations that are being searched or called for an item, so that a cycle of references ends.
	busy map[*operation]bool
	// openLists counts the calls of noteExisting that are under way.
	openLists int
	// withheld is why the last draft was not sent, or "".
	withheld Skip
}

const maxHistory = 64

func (r *run) newSession(subject *operation) *session {
	return &session{
		run: r, subject: subject, own: map[*resource.Resource]*item{}, second: map[*resource.Resource]*item{},
		listed: map[*resource.Resource][]*item{}, unused: map[*resource.Address][]resource.Key{}, busy: map[*operation]bool{},
		tried: map[uint64]bool{}, fruitless: map[*resource.Resource]int{},
	}
}

// send sends a draft, makes the checks that hold for every request, and follows what it did to items. It
// returns nil if the draft cannot or may not be sent.
func (s *session) send(d draft) *reply {
	t := d.op
	if t.unresponsive || s.down || !s.allows(d.method) {
		return nil
	}
	var preparation *reply
	if d.prepare != nil {
		preparation = s.sendWorking(d.prepare, nil)
	}
	got := s.exchange(d)
	if got == nil {
		return nil
	}
	got.preparation = preparation
	t.count(got)
	switch {
	case s.isReplay:
	case got.crashed() && d.batchOf != "" && !got.timedOut() && !s.down: // sendBatch looks for the edit that causes it
	case got.crashed():
		s.reportCrash(got)
	case !t.selected: // only its crashes are reported
	case d.method == t.Method && got.StatusCode != http.StatusNotImplemented && (!got.accepted() || !d.violates && !d.anonymous) && !t.isRouteMissing(got):
		s.checkResponse(got, !d.violates && !d.anonymous && !isRefusal(got.StatusCode))
	}
	if got.succeeded() {
		s.follow(got)
	}
	if got.hasStatus(http.StatusConflict) && t.Creates != nil && d.isPlain() && !t.conflicts {
		t.conflicts = true
		return cmp.Or(s.send(d), got)
	}
	return got
}

// isRefusal reports whether a status is one with which any server may turn a request down.
func isRefusal(status int) bool {
	return isValidationStatus(status) || slices.Contains([]int{401, 403, 404, 405, 406, 409, 410, 412, 416, 428, 429}, status)
}

// exchange fills in a draft and sends it. Every request of a test passes here, and so through [filler.isPermitted].
func (s *session) exchange(d draft) *reply {
	t := d.op
	f := s.fill(d)
	if f == nil {
		return nil
	}
	request, err := t.request(s.withoutSampleKeys(f.filled))
	if err != nil {
		return nil
	}
	request.Method = d.method
	c := s.withCredentials(request, t.Route, d.target(), d.anonymous)
	c.brief = t.outcome.Succeeded
	if d.violates && !t.stillViolates(c, d) {
		return nil
	}
	if t.Creates != nil && d.method == t.Method {
		s.noteExisting(t.Creates, f.bindings)
	}
	got := s.call(c)
	if got.err != nil && !got.timedOut() && !s.confirmDrop(d, got) {
		return nil
	}
	t.unresponsive = t.unresponsive || got.timedOut()
	got.draft, got.sent, got.bindings, got.needs = d, f.filled.body, f.bindings, f.needs
	return got
}

// withoutSampleKeys drops a sample API key from an anonymous request, and does not let it replace the user's key.
func (s *session) withoutSampleKeys(d draft) draft {
	for i, p := range d.op.Parameters {
		if s.isAPIKey(runtime.Location(p.In), p.Name) && p != d.target() && (d.anonymous || len(s.Credentials) > 0) {
			d = d.with(i, nil)
		}
	}
	return d
}

// stillViolates checks a complete request, since a credential or a header of the user's may supply what the draft lacks.
func (t *operation) stillViolates(c call, d draft) bool {
	rejection, _ := t.validateRequest(c.request(false)) // one that cannot be read has no rejection
	return rejection != nil && (d.contentType != "" || slices.ContainsFunc(rejection.Violations(), violationIn(d.target())))
}

// confirmDrop reports whether a request that got no answer shows a failure.
func (s *session) confirmDrop(d draft, got *reply) bool {
	if d.anonymous && s.hasCertificate() {
		return false // a server may require the certificate in the handshake
	}
	for range 2 { // the first may meet another connection that the server has closed
		s.down = s.call(s.notFound.call).Response == nil
		if !s.down {
			break
		}
	}
	// A server may close the connection if a request is too large.
	const large = 8 << 10
	return s.down || len(got.call.base.URL.String())+len(slices.Concat(d.params...))+len(d.body) <= large
}

func (t *operation) count(got *reply) {
	switch d, sent := got.draft, &t.outcome.Requests; {
	case d.anonymous:
		sent.Anonymous++
	case d.method != t.Method:
		sent.Undeclared++
	case d.violates:
		sent.Violating++
	default:
		sent.Valid++
		t.outcome.Succeeded = t.outcome.Succeeded || got.accepted()
		t.outcome.Coverage.Succeeded = t.outcome.Coverage.Succeeded || got.succeeded()
	}
	if got.err == nil && got.draft.method == t.Method {
		t.statuses[got.StatusCode] = true
	}
}

// reportCrash reports a 500 or a missing response, once for each smallest sequence that causes it.
func (s *session) reportCrash(got *reply) {
	t, sequence, id := got.draft.op, []*reply{got}, rule.ServerError
	if got.err != nil {
		id = rule.ResponseMissing
	}
	key := string(id) + got.draft.cause()
	if t.has(key, finding.Error) {
		return
	}
	if !got.timedOut() {
		fails := func(again *reply) bool { return again.crashed() && (again.err == nil) == (got.err == nil) }
		sequence = s.shrink(got, fails, func(op *operation, p place) bool { return op == t && t.crashesAt[p] })
	}
	last := sequence[len(sequence)-1].draft
	if places := last.differences(); len(places) == 1 && !last.violates {
		t.crashesAt[places[0]] = true
	}
	what := last.what
	for _, step := range sequence[:len(sequence)-1] {
		what += ", after " + step.draft.op.ID + " got " + step.draft.what
	}
	f := t.finding(finding.Error, id, t.Pos, "the server failed with 500 on %s", what)
	if got.err != nil {
		f = t.finding(finding.Error, id, t.Pos, "no complete response arrived for %s: %s", what, got.cause())
	}
	smallest := string(id) + last.cause()
	t.add(smallest, f.WithFix("%s", script(sequence...)))
	t.reported[key] = t.reported[smallest]
}

// sendWorking calls an operation as a step of another's test. The scope may be nil.
func (s *session) sendWorking(t *operation, items scope) *reply {
	d, ok := t.usual()
	if !ok || s.busy[t] {
		return nil
	}
	d.scope = items
	if t.working == nil && !t.hopeless && items == nil {
		return s.findWorking(d)
	}
	if t.hopeless && !isSafe(t.Method) && items == nil {
		return nil
	}
	s.busy[t] = true
	defer delete(s.busy, t)
	return s.send(d)
}

// findWorking sends a minimal request, and then fuller ones until the server accepts one. It returns the
// reply to that one, or else the first reply.
func (s *session) findWorking(minimal draft) *reply {
	t := minimal.op
	s.busy[t] = true
	defer delete(s.busy, t)
	first := s.send(minimal)
	got := first
	isForbidden := first.hasStatus(http.StatusForbidden) && t != s.subject && len(t.Uses) == 0 // as /admin/users is to most callers
	if first != nil && !first.accepted() && !first.hasStatus(401, 405, 429, 501) && !isForbidden {
		for d := range s.alternatives(first) {
			got = s.send(d)
			if got.accepted() || s.stopped() {
				break
			}
		}
	}
	if !got.accepted() {
		t.hopeless = t.working == nil && !s.stopped()
		return first
	}
	got.draft.isVaried, got.draft.isMixed, got.draft.what = false, false, minimal.what
	if t.working == nil {
		t.working, t.hopeless = new(got.draft), false
	}
	return got
}

// currentETag reads the item that a request is about to change, and returns the last ETag that is known for it.
func (s *session) currentETag(d draft, bindings []binding) string {
	var readers []*resource.Operation
	for _, op := range s.graph.SamePath(d.op.Operation) {
		if op.Method == http.MethodGet && op != d.op.Operation {
			readers = append(readers, op)
		}
	}
	if last := len(bindings) - 1; last >= 0 && bindings[last].Read != nil && bindings[last].Read != d.op.Operation {
		readers = append(readers, bindings[last].Read)
	}
	for _, op := range readers {
		if got := s.sendWorking(s.operations[op], scopeOf(bindings)); got.succeeded() && got.Header.Get("ETag") != "" {
			return got.Header.Get("ETag")
		}
	}
	if last := len(bindings) - 1; last >= 0 && bindings[last].item != nil {
		return bindings[last].item.etag
	}
	return ""
}

func isHeader(p *model.Parameter, name string) bool {
	return p.In == "header" && strings.EqualFold(p.Name, name)
}

func isIdempotencyKey(name string) bool {
	name = resource.Normalize(name)
	return strings.Contains(name, "idempoten") || slices.Contains([]string{"clienttoken", "xrequestid", "requestid", "nonce"}, name)
}
