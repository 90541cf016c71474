package runtime

import (
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/internal/router"
	"github.com/charter/charter/runtime/wire"
)

// Catalog is a contract as the runtime enforces it: every route with its
// schemas. It is prepared on first use. After that, neither it nor its parts
// may be changed or copied.
type Catalog struct {
	// Server is the contract's first server, or empty, and BasePath the path of that URL.
	Server, BasePath string
	// Routes are the operations that are served. Planned ones are not among them.
	Routes []*Route
	// Webhooks are the requests that the API sends: webhooks and callbacks.
	Webhooks []*Route
	Schemes  []*Scheme
	// Security is the document's top-level security, which also applies to unknown paths.
	Security []Requirement
	// Errors are the contract's codes, beyond the standard ones.
	Errors []Code
	// Details has an entry for each of those that has details.
	Details []CodeDetails
	// ErrorFormat and ErrorSchema describe the API's own error body. They are nil if a failure is a [Problem].
	ErrorFormat *ErrorFormat
	ErrorSchema *wire.Schema

	once   sync.Once
	router router.Router
	cache  //nolint:unused // read through bridge.Cached
}

// cache stores what package impl computes from a catalog or a route.
type cache = bridge.Cache //nolint:unused // embedded, under a name that is not exported

// Route is one operation.
type Route struct {
	ID     string
	Method string
	// Path is as the contract writes it, and is served under BasePath.
	Path     string
	BasePath string
	// Server is the operation's own server, if the contract gives it another than the catalog's.
	Server string
	Tags   []string
	Params Params
	// Body is nil where the operation takes none.
	Body      *Body
	Responses []Response
	// Security allows a caller who meets any one requirement, or everyone if it is empty.
	Security []Requirement
	// Errors names the contract's codes that the operation lists.
	Errors     []string
	Deprecated bool
	// Deprecation is nil unless the contract has dates for a deprecated operation.
	Deprecation *Deprecation
	ServerOnly  bool
	// Webhook marks a request that the API sends, so that readOnly and writeOnly swap.
	Webhook bool

	cache //nolint:unused // read through bridge.Cached
}

// Params are the parameters of a request or the headers of a response. Their
// values are validated together as one JSON object.
type Params struct {
	// Schema describes that object. Its properties are in the order of List, and have the
	// parameters' names. A name that repeats is prefixed with the location and a colon.
	Schema *wire.Schema
	List   []Param
}

// Param is a request parameter or a response header.
type Param struct {
	Name string
	In   Location
	// Style is OpenAPI's, and empty for the location's default. It is "json"
	// where the value is a JSON text, and "text" for a Set-Cookie header that has a line for each cookie.
	Style           string
	Explode         bool
	AllowReserved   bool
	AllowEmptyValue bool
	// Implied marks the Last-Event-ID of a stream of events, where the contract does not list it.
	Implied bool
	// Default is the JSON text that a handler gets when the parameter is absent.
	Default string
	// Encodings are those of a form that is the whole query.
	Encodings []Encoding
}

// Body is what a request may carry.
type Body struct {
	Required bool
	Content  []Media
}

// Response is one response that an operation declares.
type Response struct {
	// Status is a code such as "200", a range such as "4XX", or "default".
	Status  string
	Headers Params
	Content []Media
}

// Pattern returns the method and the whole path, as in "GET /v1/orders/{id}".
func (r *Route) Pattern() string {
	path, _ := router.SplitKey(r.Path)
	return r.Method + " " + r.BasePath + path
}

// Response returns the response that the operation declares for status: the
// exact one, else its range, else the default, else nil.
func (r *Route) Response(status int) (found *Response) {
	for i := range r.Responses {
		switch key := r.Responses[i].Status; {
		case key == "default":
			if found == nil {
				found = &r.Responses[i]
			}
		case len(key) != 3 || int(key[0]-'0') != status/100:
		case key[1] == 'X' || key[1] == 'x':
			found = &r.Responses[i]
		case int(key[1]-'0')*10+int(key[2]-'0') == status%100:
			return &r.Responses[i]
		}
	}
	return found
}

// Code returns the status, if the response has exactly one, else 0.
func (r *Response) Code() int {
	code, _ := strconv.Atoi(r.Status)
	return code
}

// Failure reports whether the response is for statuses from 400 up. The default
// response is, unless the operation has no other for success.
func (r *Route) Failure(response *Response) bool {
	if response.Status != "default" {
		return response.Status >= "4"
	}
	for i := range r.Responses {
		if r.Responses[i].Status < "4" {
			return true
		}
	}
	return false
}

// PlainStatus returns the first status that belongs to a range or to the default response.
func (r *Route) PlainStatus(response *Response) int {
	status := http.StatusOK
	if response.Status != "default" {
		status = int(response.Status[0]-'0') * 100
	} else if r.Failure(response) {
		status = http.StatusInternalServerError
	}
	for first := status; status < first+100; status++ {
		if r.Response(status) == response {
			return status
		}
	}
	return http.StatusBadRequest
}

// Route returns the route or webhook with that operation ID, or nil.
func (c *Catalog) Route(id string) *Route {
	for _, list := range [][]*Route{c.Routes, c.Webhooks} {
		for _, route := range list {
			if route.ID == id {
				return route
			}
		}
	}
	return nil
}

// Scheme returns the security scheme of that name, or nil.
func (c *Catalog) Scheme(name string) *Scheme {
	for _, scheme := range c.Schemes {
		if scheme.Name == name {
			return scheme
		}
	}
	return nil
}

func (c *Catalog) routing() *router.Router {
	c.once.Do(func() {
		for i, route := range c.Routes {
			c.router.Add(route.Method, route.BasePath+route.Path, i)
		}
	})
	return &c.router
}

// Match returns the route that serves r, or nil.
func (c *Catalog) Match(r *http.Request) *Route {
	if i := c.routing().Find(r.Method, router.Path(r.URL), r.URL.RawQuery); i >= 0 {
		return c.Routes[i]
	}
	return nil
}

// Resolve returns the route that serves a request made for route. That is
// route itself, unless an earlier route matches the same
// requests. It is nil if no request reaches the route's path.
func (c *Catalog) Resolve(route *Route) *Route {
	path, query := router.SplitKey(route.BasePath + route.Path)
	var target strings.Builder
	for _, piece := range router.Parse(path) {
		if piece.Variable {
			target.WriteString("%00") // matches no literal text
		} else {
			target.WriteString(piece.Escaped())
		}
	}
	if i := c.routing().Find(route.Method, target.String(), query); i >= 0 {
		return c.Routes[i]
	}
	return nil
}
