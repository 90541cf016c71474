package impl

import (
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// announceDeprecation tells the caller and the observers that the operation is deprecated.
func (x *Exchange) announceDeprecation() {
	if x.outcome != nil {
		x.outcome.deprecatedRoute = true
	}
	if d := x.route.Deprecation; d != nil && d.Date != "" {
		x.w.Header().Set("Deprecation", d.Date)
	}
	if d := x.route.Deprecation; d != nil && d.Sunset != "" {
		x.w.Header().Set("Sunset", d.Sunset)
	}
}

// routeDeprecations finds what is deprecated in a route's requests. Each finder is nil where nothing is.
type routeDeprecations struct {
	params *wire.Deprecations
	bodies map[*runtime.Media]*wire.Deprecations
}

func newRouteDeprecations(route *runtime.Route) *routeDeprecations {
	d := &routeDeprecations{route.Params.Schema.Deprecations(), map[*runtime.Media]*wire.Deprecations{}}
	if route.Body != nil {
		for i := range route.Body.Content {
			d.bodies[&route.Body.Content[i]] = route.Body.Content[i].Schema.Deprecations()
		}
	}
	return d
}

// noteDeprecated tells the observers of the deprecated parameters and properties that a checked request has.
func (x *Exchange) noteDeprecated() {
	finders := x.server.mounts[x.index].deprecations()
	type place struct{ kind, parent, name string }
	var found []place
	note := func(p place) {
		if !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	if finders.params != nil {
		// They are read again, since a default is not a use.
		given := messageReader{limits: x.in.limits, options: x.in.options}
		given.readParamsAsJSON(&x.plan.params, &paramSource{header: x.r.Header, host: x.r.Host, query: x.r.URL.RawQuery, variables: x.variables}, nil)
		given.visitDeprecated(finders.params, given.params, func(parent, name string) {
			if parent == "" {
				note(place{"parameter", "", name})
			} else {
				note(place{"property", parent + ".", name})
			}
		})
	}
	if x.in.hasValue() && finders.bodies[x.in.media.Media] != nil && x.in.json() != nil {
		x.in.visitDeprecated(finders.bodies[x.in.media.Media], x.in.json(), func(parent, name string) {
			if parent != "" {
				parent += "."
			}
			note(place{"property", parent, name})
		})
	}
	if found == nil {
		return
	}
	uses := make([]runtime.DeprecatedUse, len(found))
	for i, p := range found {
		uses[i] = runtime.DeprecatedUse{Kind: p.kind, Name: p.parent + p.name}
	}
	x.outcome.deprecated.Store(&uses)
}

// visitDeprecated also reads a value that breaks its schema, since a report-only guard lets that pass. It must be JSON within the limits.
func (in *messageReader) visitDeprecated(finder *wire.Deprecations, value []byte, visit func(parent, name string)) {
	var anything *wire.Schema
	if finder != nil && (in.violations == nil || anything.Accepts(value, &in.options)) {
		finder.Visit(value, &in.options, visit)
	}
}
