package impl

import (
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/mediatype"
)

// HeaderLines returns the values of a header parameter as the lines of [runtime.Preconditions].
func HeaderLines[S ~string](sent bool, values ...S) []string {
	if !sent {
		return nil
	}
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i] = string(value)
	}
	return lines
}

// sendNotModified answers 304, with the Vary that the full response would have. route may be nil.
func (s *Server) sendNotModified(w http.ResponseWriter, route *runtime.Route, header http.Header) {
	bridge.MergeHeaders(w.Header(), header)
	if route != nil && len(planOf(route, s.catalog).offers) > 1 {
		bridge.AddToList(w.Header(), "Vary", "Accept")
	}
	w.WriteHeader(http.StatusNotModified)
}

// strayNotModified reports whether status is a 304 that is none of the route's results.
func strayNotModified(route *runtime.Route, status int) bool {
	if status != http.StatusNotModified {
		return false
	}
	declared := route.Response(status)
	return declared == nil || route.Failure(declared)
}

// askedFor holds the statuses that HTTP itself gives to a request with one of these headers.
// Browsers, caches and frameworks use them whether or not a contract lists them.
var askedFor = map[int][]string{
	http.StatusPartialContent:               {"Range"},
	http.StatusNotModified:                  {"If-None-Match", "If-Modified-Since"},
	http.StatusPreconditionFailed:           {"If-Match", "If-None-Match", "If-Unmodified-Since"},
	http.StatusRequestedRangeNotSatisfiable: {"Range"},
	http.StatusExpectationFailed:            {"Expect"},
}

// noSuchMethod holds the statuses with which a service says that it has no HEAD. A contract that declares only GET does not promise one.
var noSuchMethod = []int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}

// implied reports whether the request asked for the response's status, and the contract does not describe that response.
func (c *responseCheck) implied() bool {
	if c.status == http.StatusOK || c.request == nil {
		return false
	}
	if c.request.Method == http.MethodHead && c.route.Method != http.MethodHead && slices.Contains(noSuchMethod, c.status) {
		return true
	}
	if !slices.ContainsFunc(askedFor[c.status], func(name string) bool { return c.request.Header[name] != nil }) {
		return false
	}
	declared := c.plan.planFor(c.route.Response(c.status))
	switch {
	case declared != nil && declared.code == c.status:
		return false
	case c.status == http.StatusPartialContent:
		return c.plan.servesRanges(c.route)
	case declared == nil || c.status == http.StatusNotModified:
		return true
	}
	media, _ := declared.content.match(contentTypeOf(c.header))
	return media == nil
}

// isFragment reports whether the body is ranges of bytes, which no schema describes.
func (c *responseCheck) isFragment() bool {
	return c.status == http.StatusPartialContent && c.plan.servesRanges(c.route) &&
		(strings.HasPrefix(c.header.Get("Content-Range"), "bytes ") || mediatype.Essence(contentTypeOf(c.header)) == "multipart/byteranges")
}

// servesRanges reports whether a part of a response may be sent: the contract
// declares 206, or the whole body would not be checked either.
func (p *routePlan) servesRanges(route *runtime.Route) bool {
	if partial := route.Response(http.StatusPartialContent); partial != nil && partial.Code() != 0 {
		return true
	}
	whole := p.planFor(route.Response(http.StatusOK))
	return whole != nil && !slices.ContainsFunc(whole.content, func(m *mediaPlan) bool { return !m.allowsAnyBody(m.Kind) })
}

// allowsAnyBody reports whether a body of this kind has nothing to check: it is raw bytes, or text with no constraint.
func (m *mediaPlan) allowsAnyBody(kind runtime.MediaKind) bool {
	if kind != runtime.MediaText {
		return kind.Raw()
	}
	s := m.Schema
	for s != nil && s.Ref != nil {
		s = s.Ref
	}
	return s == nil || !s.HasConstraints() && m.shape().AllowsString()
}
