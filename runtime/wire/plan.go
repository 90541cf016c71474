package wire

import "slices"

// plan is what remains to be checked of a node, for the values that have certain facts.
type plan struct {
	refuses bool
	// parts are checked without their subschemas for the same value, and whole are checked with them.
	parts, whole []*node
	// unions and passes hold the keywords that the facts did not resolve.
	unions []*union
	passes []*multiPass
}

// resolver makes the plan of a node whose verdict is undecided.
type resolver struct {
	*judge
	plan
	poll *poll
	// required holds the nodes that the plan covers already.
	required map[*node]bool
	// collects is set below unevaluatedProperties or unevaluatedItems. A subschema then counts even if
	// it is sure to accept the value, and varies is set unless parts evaluate the same for every value.
	collects, varies bool
}

// require adds n, which may be nil, to the plan.
func (r *resolver) require(n *node) {
	if n != nil && n.orNull != nil && r.value.kind != Null {
		r.require(n.orNull)
		return
	}
	if n == nil || r.required[n] || r.verdict(n, r.tolerance) == valid && !r.collects || !r.spend(1) {
		return
	}
	if r.required == nil {
		r.required = map[*node]bool{}
	}
	r.required[n] = true
	if n.unevaluated(r.value.kind) != nil {
		r.requireUnevaluated(n)
	} else {
		r.requireKeywords(n)
	}
}

// requireKeywords adds all of n's keywords except unevaluatedProperties and unevaluatedItems.
func (r *resolver) requireKeywords(n *node) {
	if r.collects || r.ownVerdict(n, r.tolerance) != valid {
		r.parts = append(r.parts, n)
	}
	if n.union != nil {
		r.requireUnion(n.union)
	}
	if n.multiPass != nil {
		r.requireMultiPass(n.multiPass)
	}
}

func (r *resolver) requireUnion(u *union) {
	possible, sure, ok := r.possibleBranches(u, r.tolerance)
	switch {
	case !ok:
		r.unions, r.varies = append(r.unions, u), true
		r.vote(subject{true, u.source.Tag.Property}, valueVote*len(u.branches))
	case len(possible) == 1 || !u.exactlyOne && sure == len(possible):
		for _, n := range possible {
			r.require(n)
		}
	case !u.exactlyOne && sure > 0 && !r.collects:
	case r.value.kind == Object && (len(r.members) >= maxQuestions || u.isLargeChoiceOfKeys()):
		r.unions, r.varies = append(r.unions, u), true
	default:
		// This union has no keys to look for, since the questions do that.
		rest := &union{source: &Schema{}, exactlyOne: u.exactlyOne}
		for _, n := range possible {
			rest.branches = append(rest.branches, branch{node: n, types: allTypes})
		}
		for bit := range rest.byType {
			rest.byType[bit] = manyBranches
		}
		r.unions, r.varies = append(r.unions, rest), true
		for _, n := range possible {
			r.askAbout(n, r.tolerance)
		}
	}
}

func (r *resolver) requireMultiPass(a *multiPass) {
	for _, part := range a.allOf {
		r.require(part)
	}
	rest := multiPass{MultiPass: &MultiPass{ContainsCount: a.ContainsCount}}
	if a.not != nil && r.verdict(a.not, strictCondition) != invalid {
		rest.not = a.not
		r.askAbout(a.not, strictCondition)
	}
	if a.when != nil && !r.resolveCondition(a) {
		rest.when, rest.then, rest.otherwise, r.varies = a.when, a.then, a.otherwise, true
	}
	for i, dependency := range a.Dependencies {
		if r.value.kind == Object && !r.resolveDependency(&dependency, a.dependencies[i]) {
			rest.Dependencies, rest.dependencies = append(rest.Dependencies, dependency), append(rest.dependencies, a.dependencies[i])
			r.varies = true
		}
	}
	if r.checksNames(a) {
		rest.propertyNames = a.propertyNames
	}
	if r.value.kind == Array && a.contains != nil {
		rest.contains, r.varies = a.contains, r.varies || a.ContainsEvaluates
	}
	if rest.not != nil || rest.when != nil || rest.dependencies != nil || rest.propertyNames != nil || rest.contains != nil {
		r.passes = append(r.passes, &rest)
	}
}

// resolveCondition reports whether the plan can do without if.
func (r *resolver) resolveCondition(a *multiPass) bool {
	switch r.verdict(a.when, strictCondition) {
	case invalid:
		r.require(a.otherwise)
	case valid:
		if r.collects && r.refusesOtherCase(r.tolerance) {
			r.varies = true // as a part, the condition would refuse more than it does
		} else if r.collects {
			r.require(a.when)
		}
		r.require(a.then)
	default:
		if !r.collects && r.conditionVerdict(a, r.tolerance) == valid {
			return true
		}
		r.askAbout(a.when, strictCondition)
		return false
	}
	return true
}

// resolveDependency reports whether the plan can do without the dependency.
func (r *resolver) resolveDependency(dependency *Dependency, schema *node) bool {
	if r.presence(dependency.Name) == invalid {
		return true
	}
	if r.presence(dependency.Name) != valid || r.presence(dependency.Required...) != valid {
		r.askAboutDependency(dependency)
		return false
	}
	r.require(schema)
	return true
}

// requireUnevaluated turns unevaluatedProperties into additionalProperties, or unevaluatedItems into
// items, if the facts say which subschemas apply.
func (r *resolver) requireUnevaluated(n *node) {
	inner := resolver{judge: r.judge, poll: r.poll, collects: true}
	inner.requireKeywords(n)
	if inner.varies || r.hasAmbiguousNames(inner.parts) || slices.ContainsFunc(inner.parts, (*node).namesWithoutEvaluating) {
		r.whole, r.varies = append(r.whole, n), true
		return
	}
	r.parts, r.passes = append(r.parts, inner.parts...), append(r.passes, inner.passes...)
	if rest := r.unevaluatedAsOwn(n, inner.parts); rest != nil {
		r.parts = append(r.parts, rest.prepare(r.budget))
	}
}

// namesWithoutEvaluating reports whether n's patterns and additionalProperties fail to say which
// other keys it evaluates. That takes a table that was written by hand.
func (n *node) namesWithoutEvaluating() bool {
	isNil := func(p Property) bool { return p.Schema == nil }
	s := n.source
	return slices.ContainsFunc(s.PatternProperties, isNil) ||
		(s.PatternProperties != nil || s.AdditionalProperties != nil) && slices.ContainsFunc(s.Properties, isNil)
}

// unevaluatedAsOwn returns a table that checks what the parts do not evaluate, or nil if they leave nothing.
func (r *resolver) unevaluatedAsOwn(n *node, parts []*node) *Schema {
	rest, s := n.unevaluated(r.value.kind), new(Schema)
	if r.value.kind == Array {
		for _, part := range parts {
			if part.items != nil {
				return nil
			}
			if len(part.prefix) > len(s.PrefixItems) {
				s.PrefixItems = make([]*Schema, len(part.prefix))
			}
		}
		s.Items = rest.source
		return s
	}
	// The schemas are not nil, which would say that an outer unevaluatedProperties applies.
	evaluated, named := new(Schema), map[string]bool{}
	for _, part := range parts {
		if part.additional != nil {
			return nil
		}
		r.spend(len(part.props))
		for _, p := range part.source.Properties {
			if p.Schema != nil && !named[p.Name] {
				named[p.Name], s.Properties = true, append(s.Properties, Property{Name: p.Name, Schema: evaluated})
			}
		}
		for _, p := range part.source.PatternProperties {
			s.PatternProperties = append(s.PatternProperties, Property{Name: p.Name, Schema: evaluated})
		}
	}
	s.AdditionalProperties = neverIf(n.source.forbidsUnevaluated(r.direction), rest).source
	return s
}

// finish merges the parts, and returns the plan.
func (r *resolver) finish() *plan {
	p := r.plan
	p.parts = r.mergeParts(slices.DeleteFunc(p.parts, func(n *node) bool { return r.ownVerdict(n, r.tolerance) == valid }))
	if len(p.parts)+len(p.whole)+len(p.unions) == 0 {
		p.parts = []*node{anything} // something must find the end of the value, and check its syntax
	}
	for _, u := range p.unions {
		r.budget.bytes -= decisionBytes + entryBytes*len(u.branches)/4
	}
	r.budget.bytes -= decisionBytes*len(p.passes) + entryBytes*(len(p.parts)+len(p.whole))/4
	return &p
}
