package wire

// facts are what the questions of a decision tree have found out about a value.
type facts struct {
	value   fact
	members []memberFact
}

// fact describes one value.
type fact struct {
	// kind is 0 for a key that is absent.
	kind Types
	// constant is the value as JSON text, or "" if it is not known.
	constant string
	// unlisted is set for a scalar that no enum or tag at its place lists.
	unlisted bool
}

type memberFact struct {
	key string
	fact
}

func (f *facts) member(key string) (fact, bool) {
	for _, m := range f.members {
		if m.key == key {
			return m.fact, true
		}
	}
	return fact{}, false
}

// verdict says whether a schema accepts the well-formed values that have some facts. The verdict
// of several schemas together is the least of theirs.
type verdict int8

const (
	invalid verdict = iota - 1
	undecided
	valid
)

func validIf(accepted bool) verdict {
	if accepted {
		return valid
	}
	return invalid
}

// judge gives verdicts from facts. It validates nothing itself: a constant goes to the decoder, and
// any other keyword that could refuse the value leaves the verdict undecided. Its results mean
// nothing once the budget's steps are spent.
type judge struct {
	budget *planBudget
	mode
	facts
	verdicts map[memoKey]verdict
}

func newJudge(b *planBudget, m mode, known facts) *judge {
	return &judge{budget: b, mode: m, facts: known}
}

// spend reports whether the work may go on.
func (j *judge) spend(steps int) bool {
	j.budget.steps -= steps
	return j.budget.steps >= 0
}

// verdict judges n, which may be nil, as a decoder with the tolerance t would apply it.
func (j *judge) verdict(n *node, t tolerance) verdict {
	switch {
	case n == nil:
		return valid
	case !j.spend(1):
		return undecided
	case n.orNull != nil && j.value.kind == Null:
		return valid
	case n.orNull != nil:
		return j.verdict(n.orNull, t)
	case j.value.constant != "":
		return j.constantVerdict(n, t)
	case n.union == nil && n.multiPass == nil:
		return j.ownVerdict(n, t)
	}
	key := memoKey{node: n, tolerance: t}
	v, known := j.verdicts[key]
	if known {
		return v
	}
	v = j.ownVerdict(n, t)
	if v != invalid && n.union != nil {
		v = min(v, j.unionVerdict(n.union, t))
	}
	if v != invalid && n.multiPass != nil {
		v = min(v, j.multiPassVerdict(n, t))
	}
	if j.verdicts == nil {
		j.verdicts = map[memoKey]verdict{}
	}
	j.verdicts[key] = v
	return v
}

func (j *judge) constantVerdict(n *node, t tolerance) verdict {
	d := open([]byte(j.value.constant), &Options{SkipFormats: j.skipFormats, DistinctKeys: j.distinctKeys})
	d.tolerance, d.failFast, d.noMessages, d.steps = t, true, true, j.budget.steps
	d.planning.off, d.planning.sawRounded = true, false
	d.check(n, false)
	j.budget.steps, d.planning.off = d.steps-d.memo.reread/len(d.data), false
	if d.fatal || d.planning.sawRounded {
		j.budget.steps = -1
	}
	return validIf(d.finishAsBool())
}

// ownVerdict judges the keywords that [Decoder.checkLocal] applies.
func (j *judge) ownVerdict(n *node, t tolerance) verdict {
	s, kind := n.source, j.value.kind
	isScalar := kind&(Array|Object) == 0
	if kind&n.types == 0 || n.enum != nil && (kind&n.enum.types == 0 || isScalar && j.value.unlisted) {
		return invalid
	}
	v, constrained := valid, false
	switch kind {
	case String:
		constrained = s.Length != Range{} || s.Pattern != "" || s.Format != "" || s.Version
	case Integer:
		constrained = n.types&Number == 0 || n.number.any
	case Array:
		constrained = s.PrefixItems != nil || !n.eachItem.acceptsAll() || s.ItemCount != Range{} || s.UniqueItems
	case Object:
		constrained = s.PatternProperties != nil || !j.additional(n).acceptsAll() || s.PropertyCount != Range{} ||
			j.refusesOtherCase(t) && len(s.Properties) > 0
		v = j.membersVerdict(n, t)
	}
	if constrained || n.enum != nil {
		return min(v, undecided)
	}
	return v
}

// refusesOtherCase reports whether [Decoder.checkDistinct] applies.
func (m mode) refusesOtherCase(t tolerance) bool { return m.distinctKeys && t == strict }

// acceptsAll reports whether n is nil or has no keyword.
func (n *node) acceptsAll() bool {
	return n == nil || n.onePass == allTypes && !n.source.HasConstraints()
}

func (j *judge) membersVerdict(n *node, t tolerance) verdict {
	v := valid
	for _, m := range j.members {
		if m.kind == 0 {
			continue
		}
		for _, schema := range j.memberSchemas(n, m.key) {
			v = min(v, j.memberVerdict(schema, m.fact, t))
		}
	}
	if v == invalid || !j.spend(len(n.props)/4) {
		return min(v, undecided)
	}
	for i := range n.props {
		p := &n.props[i]
		switch m, known := j.member(p.Name); {
		case known && m.kind == 0 && p.requiredIn(j.direction):
			return invalid
		case !known && v == valid && (p.requiredIn(j.direction) || p.forbiddenIn(j.direction) || !p.node.acceptsAll()):
			v = undecided
		}
	}
	return v
}

func (j *judge) memberVerdict(n *node, member fact, t tolerance) verdict {
	return newJudge(j.budget, j.mode, facts{value: member}).verdict(n, t)
}

var never = &Schema{Never: true}

func neverIf(forbidden bool, n *node) *node {
	if forbidden {
		return never.node()
	}
	return n
}

// memberSchemas returns what n's own keywords apply to the value of a key.
func (j *judge) memberSchemas(n *node, key string) (schemas []*node) {
	if i := n.names.find([]byte(key)); i >= 0 {
		return []*node{neverIf(n.props[i].forbiddenIn(j.direction), n.props[i].node)}
	}
	for i, entry := range n.patterns {
		if j.spend(1) && entry.pattern.Match([]byte(key), &j.budget.steps) {
			schemas = append(schemas, j.patternSchema(n, i))
		}
	}
	if schemas == nil && n.additional != nil {
		return []*node{j.additional(n)}
	}
	return schemas
}

func (m mode) patternSchema(n *node, i int) *node {
	return neverIf(n.source.PatternProperties[i].forbiddenIn(m.direction), n.patterns[i].node)
}

func (m mode) additional(n *node) *node {
	return neverIf(n.additional != nil && n.source.forbidsAdditional(m.direction), n.additional)
}

// possibleBranches returns the branches that the value may match, and how many of them it is sure
// to. ok is false if that depends on a tag that is not known.
func (j *judge) possibleBranches(u *union, t tolerance) (possible []*node, sure int, ok bool) {
	branches := u.branches
	if tag := u.source.Tag; tag != nil && j.value.kind == Object {
		member, known := j.member(tag.Property)
		if !known {
			return nil, 0, false
		}
		d := open([]byte(member.constant), nil)
		i := d.branchOfTag(&u.tags, 0)
		d.release()
		branches = branches[max(i, 0) : i+1]
	}
	for _, b := range branches {
		v := j.verdict(b.node, t)
		if v != invalid {
			possible = append(possible, b.node)
		}
		if v == valid {
			sure++
		}
	}
	return possible, sure, true
}

func (j *judge) unionVerdict(u *union, t tolerance) verdict {
	switch possible, sure, ok := j.possibleBranches(u, t); {
	case !ok:
		return undecided
	case len(possible) == 0 || u.exactlyOne && sure > 1:
		return invalid
	case sure > 0 && (!u.exactlyOne || len(possible) == 1):
		return valid
	}
	return undecided
}

func (j *judge) multiPassVerdict(n *node, t tolerance) verdict {
	a, v := n.multiPass, valid
	for _, part := range a.allOf {
		v = min(v, j.verdict(part, t))
	}
	if a.not != nil {
		v = min(v, -j.verdict(a.not, strictCondition))
	}
	if a.when != nil {
		v = min(v, j.conditionVerdict(a, t))
	}
	if j.value.kind == Object {
		for i := range a.Dependencies {
			v = min(v, j.dependencyVerdict(&a.Dependencies[i], a.dependencies[i], t))
		}
	}
	if n.unevaluated(j.value.kind) != nil || j.checksNames(a) || j.value.kind == Array && a.contains != nil {
		return min(v, undecided)
	}
	return v
}

// checksNames reports whether propertyNames could refuse the value.
func (j *judge) checksNames(a *multiPass) bool {
	return j.value.kind == Object && j.memberVerdict(a.propertyNames, fact{kind: String}, strict) != valid
}

func (j *judge) conditionVerdict(a *multiPass, t tolerance) verdict {
	switch j.verdict(a.when, strictCondition) {
	case valid:
		return j.verdict(a.then, t)
	case invalid:
		return j.verdict(a.otherwise, t)
	}
	if v := j.verdict(a.then, t); v == j.verdict(a.otherwise, t) {
		return v
	}
	return undecided
}

func (j *judge) dependencyVerdict(dependency *Dependency, schema *node, t tolerance) verdict {
	present := j.presence(dependency.Name)
	if present == invalid {
		return valid
	}
	return max(-present, min(j.presence(dependency.Required...), j.verdict(schema, t)))
}

// presence is the verdict of required.
func (j *judge) presence(keys ...string) verdict {
	v := valid
	j.spend(len(keys))
	for _, key := range keys {
		if m, known := j.member(key); known {
			v = min(v, validIf(m.kind != 0))
		} else {
			v = min(v, undecided)
		}
	}
	return v
}
