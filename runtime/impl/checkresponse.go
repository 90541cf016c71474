package impl

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
)

// CheckResponse validates a response against its route and reads its body, or a
// stream to its end. It returns the violations, or nil. A problem with a
// standard code, or with one that the operation lists, is always accepted. So is the
// API's own error body where the route declares nothing else; see [Failure.Unlisted] for its code.
func CheckResponse(c *runtime.Catalog, route *runtime.Route, response *http.Response) []runtime.Violation {
	limits := runtime.Limits{}.WithDefaults()
	check := responseCheck{catalog: c, route: route, plan: planOf(route, c), status: response.StatusCode, header: response.Header}
	check.in.limits, check.in.options = &limits, wireOptions(&limits, check.plan.responseDirection)
	check.request = response.Request
	Unpack(response)
	defer check.in.reset()
	if check.mayBeFailure() {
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
	// frozenHeader is the map that a verifier copies header into.
	frozenHeader http.Header
	request      *http.Request // or nil
	in           messageReader
	failure      *Failure // or nil
	pending      []byte   // what a verifier has buffered
}

func (c *responseCheck) mayBeFailure() bool {
	return c.status >= http.StatusBadRequest && mediatype.Essence(contentTypeOf(c.header)) == mediatype.Essence(failureType(c.catalog))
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
	c.in.readHeaders(&response.headers, c.header, nil)
	if !c.hasBody() || c.isFragment() {
		return
	}
	contentType := contentTypeOf(c.header)
	if contentType == "" && c.header["Content-Type"] == nil {
		c.in.chooseMedia(response, c.status, "application/octet-stream", false) // as RFC 9110 lets a recipient assume
		return
	}
	c.in.chooseMedia(response, c.status, contentType, encoded(c.header) && codingOf(c.header) == nil) // a known coding will be unpacked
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
	if c.mayBeFailure() && (!c.hasBody() || c.checkFailure(body)) {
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

// checkFailure reads a failure and checks its details. It reports whether the body is
// allowed whatever the route declares, and so needs no other check.
func (c *responseCheck) checkFailure(body []byte) (allowed bool) {
	f := ReadFailure(c.catalog, c.status, body)
	c.failure = f
	if f == nil {
		return false
	}
	format, known := c.catalog.ErrorFormat, f.Code != (runtime.Code{})
	if format == nil {
		c.checkDetails("")
		if reason := f.Unlisted(c.catalog, c.route, c.status); known && reason != "" {
			c.in.refuseBody("/code", "code", "is "+f.Spelling+", "+reason)
		}
		return known
	}
	c.checkDetails(format.Details)
	if declared := c.plan.planFor(c.route.Response(c.status)); declared != nil {
		if media, _ := declared.content.match(format.MediaType); media != nil || len(declared.content) == 0 {
			return false
		}
	}
	return c.catalog.ErrorSchema.Accepts(body, &c.in.options)
}

// checkDetails validates the details of the failure, which are members of the object at pointer.
func (c *responseCheck) checkDetails(pointer string) {
	if schema := detailsSchema(c.catalog, c.failure.Code.Name()); schema != nil {
		for _, v := range violationsOf(schema.Validate(orEmptyObject(c.failure.Problem.Details), &c.in.options)) {
			c.in.refuseBody(pointer+v.Pointer, v.Code, v.Message)
		}
	}
}

// openResponse returns the response that is declared for a status, or nil.
func (in *messageReader) openResponse(route *runtime.Route, plan *routePlan, status int) *responsePlan {
	if response := plan.planFor(route.Response(status)); response != nil {
		return response
	}
	in.add(runtime.Violation{In: runtime.InStatus, Code: "status", Message: strconv.Itoa(status) + " is not declared"})
	return nil
}

// chooseMedia sets in.media, if the response declares a body. packed is whether that has a content coding.
func (in *messageReader) chooseMedia(response *responsePlan, status int, contentType string, packed bool) {
	if len(response.content) == 0 || status == http.StatusNoContent || status == http.StatusNotModified {
		return
	}
	in.media, in.kind = response.content.match(contentType)
	if in.media == nil {
		in.add(runtime.Violation{In: runtime.InHeader, Name: "Content-Type", Code: "contentType", Message: "is not among the declared media types"})
	} else if !in.kind.Raw() && packed {
		in.media = nil
		in.add(runtime.Violation{In: runtime.InHeader, Name: "Content-Encoding", Code: "contentEncoding", Message: "keeps the body from being checked"})
	}
}
