package wire

import "slices"

// poll chooses the next question of a decision tree. Each undecided subschema votes for the facts
// that could decide it.
type poll struct {
	subjects []subject // in the order of their first votes
	votes    map[subject]int
	voters   map[*node]bool
}

// A value tells more subschemas apart than the presence of a key does.
const presenceVote, valueVote = 1, 3

// fewProperties is the size up to which a schema may be a mere test of its optional keys.
const fewProperties = 4

func (p *poll) winner() (best subject, ok bool) {
	most := 0
	for _, s := range p.subjects {
		if p.votes[s] > most {
			best, most = s, p.votes[s]
		}
	}
	return best, most > 0
}

func (r *resolver) vote(s subject, weight int) {
	if _, known := r.member(s.key); s.isMember && known || !s.isMember && r.value.unlisted {
		return
	}
	p := r.poll
	if p.votes == nil {
		p.votes = map[subject]int{}
	}
	if p.votes[s] == 0 {
		p.subjects = append(p.subjects, s)
	}
	p.votes[s] += weight
}

// askAbout votes for the facts that could decide n, which may be nil. t is strictCondition under if and not.
func (r *resolver) askAbout(n *node, t tolerance) {
	if r.value.kind == Array || r.poll.voters[n] || r.verdict(n, t) != undecided || !r.spend(1) {
		return
	}
	if r.poll.voters == nil {
		r.poll.voters = map[*node]bool{}
	}
	r.poll.voters[n] = true
	if r.value.kind == Object {
		r.askAboutMembers(n, t)
		if n.union != nil && n.union.isLargeChoiceOfKeys() {
			return
		}
	} else if n.enum != nil {
		r.vote(subject{}, valueVote)
	}
	for _, part := range n.appendInPlace(nil) {
		r.askAbout(part, t)
	}
}

// isLargeChoiceOfKeys reports whether the union finds its branch sooner than a question for each key would.
func (u *union) isLargeChoiceOfKeys() bool {
	const fewBranches = 8
	return len(u.branches) > fewBranches && u.source.Tag == nil && u.keysTellApart()
}

func (r *resolver) askAboutMembers(n *node, t tolerance) {
	// An optional key of a large schema seldom decides it, and each question multiplies the paths.
	small := len(n.props) <= fewProperties
	r.spend(len(n.props) / 4)
	for i := range n.props {
		p := &n.props[i]
		required, values := p.requiredIn(r.direction), len(p.node.source.Enum)
		switch {
		case values == 1 || values > 0 && (required || small):
			r.vote(subject{true, p.Name}, valueVote)
		case required || small && (t == strictCondition || p.node.source.Never):
			r.vote(subject{true, p.Name}, presenceVote)
		}
	}
	if tag := n.source.Tag; tag != nil {
		r.vote(subject{true, tag.Property}, valueVote*len(n.union.branches))
	}
	if n.multiPass != nil {
		for i := range n.multiPass.Dependencies {
			r.askAboutDependency(&n.multiPass.Dependencies[i])
		}
	}
}

func (r *resolver) askAboutDependency(dependency *Dependency) {
	r.vote(subject{true, dependency.Name}, presenceVote)
	if r.presence(dependency.Name) == valid {
		for _, key := range dependency.Required {
			r.vote(subject{true, key}, presenceVote)
		}
	}
}

// constants returns every scalar that an enum or a tag of n or its subschemas lists for the
// subject. A value that is none of them is unlisted.
func (j *judge) constants(n *node, s subject) (constants []Case) {
	seen := map[Fingerprint]bool{}
	add := func(text string) {
		if !j.spend(1) || typeOf[text[0]]&(Array|Object) != 0 {
			return
		}
		if f := FingerprintOf([]byte(text)); !seen[f] {
			seen[f], constants = true, append(constants, Case{text, len(constants)})
		}
	}
	schemas := []*node{n}
	if s.isMember {
		schemas = nil
		for _, part := range j.inPlace(n) {
			schemas = append(append(schemas, j.memberSchemas(part, s.key)...), part.unevaluated(Object))
			if tag := part.source.Tag; tag != nil && tag.Property == s.key {
				for _, c := range tag.Cases {
					add(c.Value)
				}
			}
		}
	}
	for _, part := range j.inPlace(schemas...) {
		for _, text := range part.source.Enum {
			add(text)
		}
	}
	return constants
}

// inPlace returns the nodes and all their subschemas that look at the same value, each once.
func (j *judge) inPlace(nodes ...*node) (all []*node) {
	seen := map[*node]bool{nil: true}
	for pending := slices.Clone(nodes); len(pending) > 0 && j.spend(1); pending = pending[1:] {
		if n := pending[0]; !seen[n] {
			seen[n], all = true, append(all, n)
			pending = n.appendInPlace(pending)
		}
	}
	return all
}
