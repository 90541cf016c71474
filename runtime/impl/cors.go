package impl

import (
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
)

func isPreflight(r *http.Request) bool {
	return r.Method == http.MethodOptions && r.Header.Get("Origin") != "" && r.Header.Get("Access-Control-Request-Method") != ""
}

// allowOrigin sets the headers of a request from another origin, and reports whether that origin may call.
func allowOrigin(c *runtime.CORS, header http.Header, r *http.Request) bool {
	header.Add("Vary", "Origin")
	origin := r.Header.Get("Origin")
	switch {
	case origin == "":
		return false
	case origin != "*" && slices.ContainsFunc(c.Origins, func(o string) bool { return strings.EqualFold(o, origin) }):
		header.Set("Access-Control-Allow-Origin", origin)
		if c.Credentials {
			header.Set("Access-Control-Allow-Credentials", "true")
		}
	case slices.Contains(c.Origins, "*"):
		header.Set("Access-Control-Allow-Origin", "*")
	default:
		return false
	}
	return true
}

// crossOrigin applies CORS, and answers a preflight.
func (x *Exchange) crossOrigin() (proceed bool) {
	header := x.w.Header()
	allowed := allowOrigin(x.server.cors, header, x.r)
	if !isPreflight(x.r) {
		if allowed && x.route != nil {
			header.Set("Access-Control-Expose-Headers", exposedHeaders(x.route))
		}
		return true
	}
	routes := advertised(x.routesAtPath(), x.r.Header.Get("Access-Control-Request-Method"))
	if methods := methodsOf(routes); allowed && methods != "" {
		header.Add("Vary", "Access-Control-Request-Headers")
		header.Set("Access-Control-Allow-Methods", methods)
		header.Set("Access-Control-Allow-Headers", strings.Join(x.r.Header["Access-Control-Request-Headers"], ", "))
		header.Set("Access-Control-Max-Age", "600")
	}
	x.w.WriteHeader(http.StatusNoContent)
	return false
}

// exposedHeaders lists the headers that the route's responses may carry.
func exposedHeaders(route *runtime.Route) string {
	names := []string{"Content-Disposition", "Retry-After", "WWW-Authenticate"}
	if route.Deprecation != nil {
		names = append(names, "Deprecation", "Sunset")
	}
	for _, response := range route.Responses {
		for _, header := range response.Headers.List {
			if !slices.Contains(names, header.Name) {
				names = append(names, header.Name)
			}
		}
	}
	return strings.Join(names, ", ")
}
