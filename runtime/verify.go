package runtime

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
)

// CheckResponse holds a response against its route and reads its body, or a
// stream to its end. It returns the violations, or nil. A problem with a
// standard code, or with one that the operation lists, is always admitted.
func (c *Catalog) CheckResponse(route *Route, response *http.Response) []Violation {
	limits := Limits{}.withDefaults()
	check := responseCheck{catalog: c, route: route, plan: route.prepared(c), status: response.StatusCode, header: response.Header}
	check.in.limits, check.in.options = &limits, limits.options(check.plan.answering)
	check.bodiless = response.Request != nil && response.Request.Method == http.MethodHead
	defer check.in.reset()
	if check.mayBeProblem() {
		body, err := readAll(nil, response.Body, response.ContentLength, limits.Body)
		if err != nil {
			check.in.unreadable(err, limits.Body)
		} else {
			check.whole(body)
		}
	} else if check.head(); check.in.media != nil && check.in.kind.Streamed() {
		check.in.judgeItems(check.in.media, response.Body, 0)
	} else if check.in.media != nil && !check.in.kind.Raw() {
		check.in.readBody(contentTypeOf(response.Header), incoming{response.Body, response.ContentLength})
		check.in.decodeBody(nil)
	}
	return check.in.responseViolations()
}

// responseViolations words every failure of a response as violations.
func (in *intake) responseViolations() []Violation {
	switch r := in.refusal; {
	case r == nil:
		return in.violations
	case r.violations != nil:
		return append(in.violations, r.violations...)
	default:
		return append(in.violations, Violation{In: InBody, Code: "limit", Message: "cannot be read. " + r.detail})
	}
}

// responseCheck holds one response against its route.
type responseCheck struct {
	catalog  *Catalog
	route    *Route
	plan     *routePlan
	status   int
	header   http.Header
	bodiless bool
	in       intake
	code     Code   // of a problem
	pending  []byte // what a verifier holds back
}

func (c *responseCheck) mayBeProblem() bool {
	return c.status >= http.StatusBadRequest && essenceOf(contentTypeOf(c.header)) == problemType
}

// head checks the status and the headers, and chooses in.media if there is a body to check.
func (c *responseCheck) head() {
	if response := c.in.openResponse(c.route, c.plan, c.status); response != nil {
		c.in.readParams(&response.headers, &paramSource{header: c.header}, nil)
		if !c.bodiless {
			c.in.chooseMedia(response, c.status, c.header)
		}
	}
}

// whole checks a response that is in memory.
func (c *responseCheck) whole(body []byte) {
	if c.mayBeProblem() && (c.bodiless || c.knownProblem(body)) {
		return
	}
	c.head()
	c.body(body)
}

func (c *responseCheck) body(body []byte) {
	switch {
	case c.in.media == nil || c.in.kind.Raw():
	case c.in.kind == MediaJSON:
		c.in.data = append(body, ' ') // so that an empty body is judged too
	default:
		c.in.readBody(contentTypeOf(c.header), incoming{bytes.NewReader(body), int64(len(body))})
	}
	c.in.decodeBody(nil)
}

// knownProblem reports whether the body is a problem with a code of the ledger, and judges that code.
func (c *responseCheck) knownProblem(body []byte) (known bool) {
	if p := parseProblem(body); p != nil {
		c.code, known = c.catalog.code(p.Code)
	}
	switch name := c.code.Name(); {
	case !known:
	case !c.code.builtin() && !slices.Contains(c.route.Errors, name):
		c.in.refuseBody("/code", "code", "is "+name+", which the operation does not list in x-charter-errors")
	case c.code.Status() != c.status:
		c.in.refuseBody("/code", "code", "is "+name+", whose status is "+strconv.Itoa(c.code.Status()))
	}
	return known
}

func parseProblem(body []byte) *Problem {
	p := new(Problem)
	_ = json.Unmarshal(body, p) // another service's problem may use some members in other ways
	if p.Code == "" && p.Title == "" {
		return nil
	}
	return p
}

// openResponse returns the response that is declared for a status, or nil.
func (in *intake) openResponse(route *Route, plan *routePlan, status int) *responsePlan {
	if i := route.responseIndex(status); i >= 0 {
		return &plan.responses[i]
	}
	in.add(Violation{In: InStatus, Code: "status", Message: strconv.Itoa(status) + " is not declared"})
	return nil
}

// chooseMedia sets in.media, if the response declares a body.
func (in *intake) chooseMedia(response *responsePlan, status int, header http.Header) {
	if len(response.content) == 0 || status == http.StatusNoContent || status == http.StatusNotModified {
		return
	}
	in.media, in.kind = response.content.match(contentTypeOf(header))
	if in.media == nil {
		in.add(Violation{In: InHeader, Name: "Content-Type", Code: "contentType", Message: "is not among the declared media types"})
	} else if !in.kind.Raw() && encoded(header) {
		in.media = nil
		in.add(Violation{In: InHeader, Name: "Content-Encoding", Code: "contentEncoding", Message: "keeps the body from being checked"})
	}
}

// verifier is a ResponseWriter that holds back a response, or each item of a
// stream, until it has been checked. If the server checks none, it only looks after streams.
type verifier struct {
	http.ResponseWriter
	x      *Exchange
	check  *responseCheck // which is the exchange's
	checks bool
	// before holds the headers that were there before the handler's.
	before http.Header

	decided   bool // whether the status is known
	holding   bool // whether the body is gathered in pending
	committed bool // whether the headers have left
	rejected  bool
	stream    *streamWriter
	index     int // of the next item
}

var errRejected = errors.New("the response breaks the contract")

// watchResponse puts a verifier before the response, if one is needed, and else returns nil.
func (x *Exchange) watchResponse() *verifier {
	s := x.server
	if !s.verifies && (s.next == nil || !x.plan.streams) {
		return nil
	}
	v, c := &verifier{ResponseWriter: x.w, x: x, check: &x.response, checks: s.verifies}, &x.response
	c.catalog, c.route, c.plan, c.header, c.bodiless = s.catalog, x.route, x.plan, x.w.Header(), x.r.Method == http.MethodHead
	c.in.limits, c.in.options = &s.responseLimits, s.responseLimits.options(x.plan.answering)
	if len(c.header) > 0 {
		v.before = c.header.Clone()
	}
	x.w, x.verifier = v, v
	return v
}

// retire cuts v off from its exchange, which is about to be another request's.
func (v *verifier) retire() {
	c := v.check
	c.in.reset()
	c.header, c.code, c.pending = nil, Code{}, recycle(c.pending)
	v.x, v.check, v.stream, v.decided, v.committed, v.rejected = nil, nil, nil, true, true, true
}

// forgetHeaders takes back the headers of a response that will not be sent.
func (v *verifier) forgetHeaders() {
	clear(v.check.header)
	maps.Copy(v.check.header, v.before)
}

func (v *verifier) Unwrap() http.ResponseWriter { return v.ResponseWriter }

// Hijack ends the checks, since what follows is no longer HTTP.
func (v *verifier) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(v.ResponseWriter).Hijack()
	if err == nil {
		v.bypass()
	}
	return conn, buffered, err
}

// bypass returns the writer behind v, for the server's own problem.
func (v *verifier) bypass() http.ResponseWriter {
	v.decided, v.committed, v.checks = true, true, false
	return v.ResponseWriter
}

func (v *verifier) WriteHeader(status int) {
	if v.decided || status < http.StatusOK {
		return
	}
	c := v.check
	v.decided, c.status = true, status
	if v.checks && c.mayBeProblem() {
		v.holding = true
		return
	}
	c.head()
	if v.checks && !v.passes() {
		return
	}
	checkable := c.in.media != nil && !c.in.kind.Raw()
	v.holding = v.checks && checkable && !c.in.kind.Streamed()
	if v.holding {
		return
	}
	v.commit()
	if checkable && c.in.kind.Streamed() {
		v.stream = v.x.newStreamWriter(v.ResponseWriter)
		_ = v.stream.write(nil)
	} else {
		v.checks = false
	}
}

func (v *verifier) commit() {
	v.committed, v.holding = true, false
	v.ResponseWriter.WriteHeader(v.check.status)
}

// passes reports whether the response may go on. If not, it has been replaced or cut off.
func (v *verifier) passes() bool {
	violations := v.check.in.responseViolations()
	if violations == nil {
		return true
	}
	x, s := v.x, v.x.server
	err := &ContractError{Operation: x.route.ID, Response: true, Violations: violations}
	v.checks = false
	if s.reportOnly {
		x.outcome.tolerate(s.brokenResponse())
		s.log(x.ctx, slog.LevelWarn, errRejected.Error(), x.route, err)
		return true
	}
	v.rejected, v.holding = true, false
	if v.committed {
		s.log(x.ctx, slog.LevelError, errRejected.Error(), x.route, err)
	} else {
		v.forgetHeaders()
		s.fail(v.ResponseWriter, x.r, x.route, x.outcome, s.brokenResponse().Wrap(err))
	}
	return false
}

func (v *verifier) Write(p []byte) (int, error) {
	v.WriteHeader(http.StatusOK)
	switch {
	case v.rejected && !v.committed:
		return len(p), nil // the problem has been sent in its place
	case v.rejected:
		return 0, errRejected
	case v.stream != nil:
		return len(p), v.writeItems(p)
	case !v.holding:
		return v.ResponseWriter.Write(p)
	}
	v.check.pending = append(v.check.pending, p...)
	if int64(len(v.check.pending)) > v.check.in.limits.Body {
		v.check.in.refusal = tooLarge(v.check.in.limits.Body)
		v.release()
	}
	return len(p), nil
}

// release sends the body that was held, if it passes.
func (v *verifier) release() {
	if v.passes() {
		v.commit()
		_, _ = v.ResponseWriter.Write(v.check.pending) // it fails only when the caller has gone
	}
}

// writeItems passes on the items that are complete.
func (v *verifier) writeItems(p []byte) error {
	if !v.checks {
		return v.stream.write(p)
	}
	in := &v.check.in
	seen := max(len(v.check.pending)-3, 0)
	v.check.pending = append(v.check.pending, p...)
	end := endOfItems(v.check.pending, seen, in.kind)
	if in.kind == MediaLines && string(v.check.pending) == " " { // a keep-alive between lines
		v.check.pending = v.check.pending[:0]
		return v.stream.write(p)
	}
	if end == 0 && int64(len(v.check.pending)) <= 2*in.limits.Body {
		return nil
	} else if end == 0 {
		end = len(v.check.pending)
	}
	return v.releaseItems(end)
}

func (v *verifier) releaseItems(end int) error {
	in := &v.check.in
	v.index = in.judgeItems(in.media, bytes.NewReader(v.check.pending[:end]), v.index)
	if !v.passes() {
		return errRejected
	}
	if !v.checks {
		end = len(v.check.pending)
	}
	err := v.stream.write(v.check.pending[:end])
	v.check.pending = append(v.check.pending[:0], v.check.pending[end:]...)
	return err
}

// endOfItems returns where the last complete item ends, looking from seen on, or 0.
func endOfItems(b []byte, seen int, kind MediaKind) (end int) {
	marks := []string{"\n"}
	if kind == MediaEvents {
		marks = []string{"\n\n", "\n\r\n", "\r\r"}
	}
	for _, mark := range marks {
		if i := bytes.LastIndex(b[seen:], []byte(mark)); i >= 0 {
			end = max(end, seen+i+len(mark))
		}
	}
	return end
}

// Flush passes on only what needs no holding back.
func (v *verifier) Flush() {
	v.WriteHeader(http.StatusOK)
	if v.committed && v.stream == nil {
		_ = http.NewResponseController(v.ResponseWriter).Flush()
	}
}

// finish checks what is still held. v may be nil.
func (v *verifier) finish() {
	if v == nil {
		return
	}
	c := v.check
	v.WriteHeader(http.StatusOK)
	if v.holding {
		if c.mayBeProblem() {
			c.whole(v.check.pending)
		} else {
			c.body(v.check.pending)
		}
		if c.code != (Code{}) {
			v.x.outcome.note(c.code)
		}
		v.release()
	}
	if v.stream != nil {
		if v.checks && len(v.check.pending) > 0 {
			_ = v.releaseItems(len(v.check.pending))
		}
		v.stream.close()
	}
	v.x.interrupting = v.x.interrupting || v.rejected && v.committed
}
