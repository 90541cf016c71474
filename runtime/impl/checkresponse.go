package impl

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/mediatype"
)

// CheckResponse validates a response against its route and reads its body, or a
// stream to its end. It returns the violations, or nil. A problem with a
// standard code, or with one that the operation lists, is always accepted.
func CheckResponse(c *runtime.Catalog, route *runtime.Route, response *http.Response) []runtime.Violation {
	limits := runtime.Limits{}.WithDefaults()
	check := responseCheck{catalog: c, route: route, plan: planOf(route, c), status: response.StatusCode, header: response.Header}
	check.in.limits, check.in.options = &limits, wireOptions(&limits, check.plan.responseDirection)
	check.request = response.Request
	Unpack(response)
	defer check.in.reset()
	if check.mayBeProblem() {
		body, err := readAll(nil, response.Body, response.ContentLength, limits.Body)
		if err != nil {
			check.in.unreadable(err, limits.Body)
		} else {
			check.whole(body)
		}
		return check.in.responseViolations()
	}
	check.head()
	if check.in.media != nil && check.in.kind.Streamed() {
		check.in.validateItems(check.in.media, response.Body, 0)
	} else if check.in.media != nil && !check.in.media.allowsAnyBody(check.in.kind) {
		check.in.readBody(contentTypeOf(response.Header), incoming{response.Body, response.ContentLength})
		check.in.decodeBody(nil)
	}
	return check.in.responseViolations()
}

// responseViolations returns every failure of a response as violations.
func (in *messageReader) responseViolations() []runtime.Violation {
	switch r := in.refusal; {
	case r == nil:
		return in.violations
	case r.Violations() != nil:
		return append(in.violations, r.Violations()...)
	default:
		return append(in.violations, runtime.Violation{In: runtime.InBody, Code: "limit", Message: "cannot be read. " + r.Detail()})
	}
}

// responseCheck validates one response against its route.
type responseCheck struct {
	catalog *runtime.Catalog
	route   *runtime.Route
	plan    *routePlan
	status  int
	header  http.Header
	request *http.Request // or nil
	in      messageReader
	code    runtime.Code // of a problem
	pending []byte       // what a verifier has buffered
}

func (c *responseCheck) mayBeProblem() bool {
	return c.status >= http.StatusBadRequest && mediatype.Essence(contentTypeOf(c.header)) == bridge.ProblemType
}

// hasBody reports whether HTTP allows the response a body.
func (c *responseCheck) hasBody() bool {
	return c.status >= http.StatusOK && c.status != http.StatusNoContent && c.status != http.StatusNotModified &&
		(c.request == nil || c.request.Method != http.MethodHead)
}

// head checks the status and the headers, and chooses in.media if there is a body to check.
func (c *responseCheck) head() {
	if c.implied() {
		return
	}
	response := c.in.openResponse(c.route, c.plan, c.status)
	if response == nil {
		return
	}
	c.in.readParams(&response.headers, &paramSource{header: c.header}, nil)
	switch contentType := c.header["Content-Type"]; {
	case !c.hasBody() || c.isFragment():
	case contentType == nil:
		c.in.chooseMedia(response, c.status, http.Header{"Content-Type": {"application/octet-stream"}}) // as RFC 9110 lets a recipient assume
	case codingOf(c.header) != nil:
		c.in.chooseMedia(response, c.status, http.Header{"Content-Type": contentType}) // the body will be unpacked
	default:
		c.in.chooseMedia(response, c.status, c.header)
	}
}

// unpacked returns a body without its content coding. The limit on bodies applies to the result too.
func (c *responseCheck) unpacked(body []byte) []byte {
	coding := codingOf(c.header)
	if coding == nil {
		return body
	}
	body, err := readAll(nil, &unpacker{coding: coding, source: bytes.NewReader(body)}, int64(len(body)), c.in.limits.Body)
	if err != nil {
		c.in.unreadable(err, c.in.limits.Body)
	}
	return body
}

// whole checks a response that is in memory.
func (c *responseCheck) whole(body []byte) {
	if c.mayBeProblem() && (!c.hasBody() || c.knownProblem(body)) {
		return
	}
	c.head()
	c.body(body)
}

func (c *responseCheck) body(body []byte) {
	switch {
	case c.in.media == nil || c.in.kind.Raw():
	case c.in.kind == runtime.MediaJSON:
		c.in.data = append(body, ' ') // so that an empty body is validated too
	default:
		c.in.readBody(contentTypeOf(c.header), incoming{bytes.NewReader(body), int64(len(body))})
	}
	c.in.decodeBody(nil)
}

// knownProblem reports whether the body is a problem with a code of the ledger, and checks that code.
func (c *responseCheck) knownProblem(body []byte) (known bool) {
	if p := parseProblem(body); p != nil {
		c.code, known = c.catalog.Code(p.Code)
	}
	switch name := c.code.Name(); {
	case !known:
	case !isBuiltin(c.code) && !slices.Contains(c.route.Errors, name):
		c.in.refuseBody("/code", "code", "is "+name+", which the operation does not list in x-charter-errors")
	case c.code.Status() != 0 && c.code.Status() != c.status:
		c.in.refuseBody("/code", "code", "is "+name+", whose status is "+strconv.Itoa(c.code.Status()))
	}
	return known
}

func parseProblem(body []byte) *runtime.Problem {
	p := new(runtime.Problem)
	_ = json.Unmarshal(body, p) // another service's problem may use some members in other ways
	if p.Type+p.Code+p.Title+p.Detail == "" {
		return nil
	}
	return p
}

// openResponse returns the response that is declared for a status, or nil.
func (in *messageReader) openResponse(route *runtime.Route, plan *routePlan, status int) *responsePlan {
	if response := plan.planFor(route.Response(status)); response != nil {
		return response
	}
	in.add(runtime.Violation{In: runtime.InStatus, Code: "status", Message: strconv.Itoa(status) + " is not declared"})
	return nil
}

// chooseMedia sets in.media, if the response declares a body.
func (in *messageReader) chooseMedia(response *responsePlan, status int, header http.Header) {
	if len(response.content) == 0 || status == http.StatusNoContent || status == http.StatusNotModified {
		return
	}
	in.media, in.kind = response.content.match(contentTypeOf(header))
	if in.media == nil {
		in.add(runtime.Violation{In: runtime.InHeader, Name: "Content-Type", Code: "contentType", Message: "is not among the declared media types"})
	} else if !in.kind.Raw() && encoded(header) {
		in.media = nil
		in.add(runtime.Violation{In: runtime.InHeader, Name: "Content-Encoding", Code: "contentEncoding", Message: "keeps the body from being checked"})
	}
}
