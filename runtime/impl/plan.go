package impl

import (
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/internal/router"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

// routePlan is what can be computed from a route before any request.
type routePlan struct {
	params    paramsPlan
	body      contentPlan
	responses []responsePlan

	path  []pathPiece // without the base path
	query string      // the fixed query in the path's key
	// usualAddress is the path of a request that has no parameters in its URL. Such a request need not allocate its own.
	usualAddress string

	requestDirection, responseDirection wire.Direction
	// offers are the media types of the successful responses, among which Accept chooses.
	offers []string
	// accept is the header that a client sends.
	accept             string
	streams, redirects bool
	// opening is what [Exchange.Open] does.
	opening []func(*Exchange)
}

// pathPiece is escaped literal text, or else the parameter with that index.
type pathPiece struct {
	text  string
	param int
}

type responsePlan struct {
	*runtime.Response
	code    int
	headers paramsPlan
	content contentPlan
	// negotiated is whether Accept may have chosen the response or its media type.
	negotiated bool
	// hasHeaders is false if setHeaders has nothing to do.
	hasHeaders bool
}

func planOf(r *runtime.Route, c *runtime.Catalog) *routePlan {
	return bridge.Cached(r, func() *routePlan { return newRoutePlan(r, c) })
}

// planFor returns the plan of one of the route's responses, or nil for nil.
func (p *routePlan) planFor(response *runtime.Response) *responsePlan {
	for i := range p.responses {
		if p.responses[i].Response == response {
			return &p.responses[i]
		}
	}
	return nil
}

func routerOf(c *runtime.Catalog) *router.Router {
	return bridge.Cached(c, func() *router.Router {
		routes := new(router.Router)
		for i, route := range c.Routes {
			routes.Add(route.Method, route.BasePath+route.Path, i)
		}
		return routes
	})
}

func newRoutePlan(r *runtime.Route, c *runtime.Catalog) *routePlan {
	p := &routePlan{requestDirection: wire.Request, responseDirection: wire.Response}
	if r.Webhook {
		p.requestDirection, p.responseDirection = p.responseDirection, p.requestDirection
	}
	p.params.prepare(r.Params, c.Schemes)
	if !r.Webhook {
		p.planPath(r.Path)
		p.usualAddress = r.BasePath + r.Path
	}
	p.params.places = newPlacement(&p.params)
	if r.Body != nil {
		p.body = newContentPlan(r.Body.Content)
	}
	p.responses = make([]responsePlan, len(r.Responses))
	for i := range r.Responses {
		response := &p.responses[i]
		response.Response = &r.Responses[i]
		response.code, response.content = response.Code(), newContentPlan(response.Content)
		response.headers.prepare(response.Headers, nil)
		response.headers.places = newPlacement(&response.headers)
		p.redirects = p.redirects || response.Status[0] == '3'
		for _, m := range response.content {
			p.streams = p.streams || m.Kind.Streamed()
			if !r.Failure(response.Response) {
				p.offer(m, response.content)
			}
		}
	}
	for i := range p.responses {
		response := &p.responses[i]
		response.negotiated = len(response.content) > 1 || len(p.offers) > 1 && !r.Failure(response.Response)
		response.hasHeaders = response.negotiated || response.Headers.List != nil || r.Response(http.StatusUnauthorized) == response.Response
	}
	p.opening = p.openingSteps(r)
	if p.accept != "" && !slices.Contains(p.offers, failureType(c)) {
		p.accept += ", " + failureType(c) + ";q=0.5"
	}
	return p
}

func (p *routePlan) offer(m *mediaPlan, siblings contentPlan) {
	if slices.Contains(p.offers, m.Type) {
		return
	}
	p.offers = append(p.offers, m.Type)
	// A client does not ask for raw bytes where the same response can be typed.
	if m.Kind == runtime.MediaUnchecked && slices.ContainsFunc(siblings, func(s *mediaPlan) bool { return !s.Kind.Raw() }) {
		return
	}
	if p.accept != "" {
		p.accept += ", "
	}
	p.accept += m.Type
}

// prefersStream reports whether the successful response that a request asks for is a stream.
func (p *routePlan) prefersStream(accept []string) bool {
	return len(p.offers) > 0 && mediatype.KindOf(p.offers[negotiate(accept, p.offers)], nil).Streamed()
}

func (p *routePlan) planPath(key string) {
	var path string
	path, p.query = router.SplitKey(key)
	pieces, variables := router.Parse(path), 0
	for i, piece := range pieces {
		if !piece.Variable {
			p.path = append(p.path, pathPiece{text: piece.Escaped()})
			continue
		}
		at := slices.IndexFunc(p.params.list, func(q paramPlan) bool { return q.in == runtime.InPath && q.Name == piece.Text })
		if at < 0 {
			p.path = append(p.path, pathPiece{text: "-"})
		} else {
			p.path = append(p.path, pathPiece{param: at})
			p.params.list[at].variable = variables
			p.params.list[at].ExtraEscapes = delimiterAt(pieces, i)
		}
		variables++
	}
}

// delimiterAt returns the character at which the router would cut a value that
// follows another variable in its segment, as the dot of {name}.{type}.
func delimiterAt(pieces []router.Piece, i int) string {
	if i < 2 || pieces[i-1].Variable || slices.Contains([]byte(pieces[i-1].Text), '/') {
		return ""
	}
	return pieces[i-1].Text[:1]
}
