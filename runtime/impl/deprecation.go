package impl

import (
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// announceDeprecation tells the caller and the observers that the operation is deprecated.
func (x *Exchange) announceDeprecation() (proceed bool) {
	if x.outcome != nil {
		x.outcome.deprecatedRoute = true
	}
	if d := x.route.Deprecation; d != nil && d.Date != "" {
		x.w.Header().Set("Deprecation", d.Date)
	}
	if d := x.route.Deprecation; d != nil && d.Sunset != "" {
		x.w.Header().Set("Sunset", d.Sunset)
	}
	return true
}

// routeDeprecations finds what is deprecated in a route's requests.
type routeDeprecations struct {
	params *wire.Deprecations // or nil
	bodies map[*runtime.Media]*wire.Deprecations
}

// newRouteDeprecations returns nil if no parameter or property is deprecated.
func newRouteDeprecations(route *runtime.Route) *routeDeprecations {
	d := &routeDeprecations{route.Params.Schema.Deprecations(), map[*runtime.Media]*wire.Deprecations{}}
	for i := 0; route.Body != nil && i < len(route.Body.Content); i++ {
		if finder := route.Body.Content[i].Schema.Deprecations(); finder != nil {
			d.bodies[&route.Body.Content[i]] = finder
		}
	}
	if d.params == nil && len(d.bodies) == 0 {
		return nil
	}
	return d
}

// noteDeprecated tells the observers of the deprecated parameters and properties that a checked request has.
func (x *Exchange) noteDeprecated() {
	finders := x.mount.deprecations()
	if finders == nil {
		return
	}
	var uses []runtime.DeprecatedUse
	if finders.params != nil {
		// They are read again, since a default is not a use.
		given := messageReader{limits: x.in.limits, options: x.in.options}
		given.readParamsAsJSON(&x.plan.params, &paramSource{header: x.r.Header, host: x.r.Host, query: x.r.URL.RawQuery, variables: x.PathValues()}, nil)
		uses = given.appendUses(uses, finders.params, given.params, "parameter")
	}
	if x.in.hasValue() && finders.bodies[x.in.media.Media] != nil && x.in.json() != nil {
		uses = x.in.appendUses(uses, finders.bodies[x.in.media.Media], x.in.json(), "property")
	}
	if uses != nil {
		x.outcome.deprecated.Store(uses)
	}
}

// appendUses adds what is deprecated in a value, whose outermost keys are of outerKind. It also reads
// JSON that breaks its schema, since a report-only guard lets that pass.
func (in *messageReader) appendUses(uses []runtime.DeprecatedUse, finder *wire.Deprecations, value []byte, outerKind string) []runtime.DeprecatedUse {
	var anything *wire.Schema
	if in.violations != nil && !anything.Accepts(value, &in.options) {
		return uses
	}
	finder.Visit(value, &in.options, func(parent, name string) {
		use := runtime.DeprecatedUse{Kind: outerKind, Name: name}
		if parent != "" {
			use = runtime.DeprecatedUse{Kind: "property", Name: parent + "." + name}
		}
		if !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
	})
	return uses
}
