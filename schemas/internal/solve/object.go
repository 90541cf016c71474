package solve

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// memberCondition requires a member whose key and value satisfy these schemas.
type memberCondition struct{ key, value *model.Schema }

// objectBuilder gathers the members of one object.
type objectBuilder struct {
	*Solver
	c     *state
	count model.Range
	// keys are those that a schema names, in its order, and then the generated ones.
	keys     []string
	keyRules []*model.Schema
	patterns []string
	values   map[string][]byte
	// extra has the schemas that conditions have added to the goal of each member.
	extra        map[string][]*model.Schema
	memberExtras int // the Style.Extras of each member
}

func (s *Solver) object(c *state) outcome {
	b := s.newObject(c)
	if !allows(b.count, b.count.Min) {
		return empty
	}
	verdict := b.addRequired()
	if verdict == Empty {
		return empty
	}
	verdict = min(verdict, b.addMembers())
	if verdict != Found {
		return outcome{verdict: verdict}
	}
	verdict = b.addOptional()
	if verdict != Found {
		return outcome{verdict: verdict}
	}
	text := []byte{'{'}
	for _, key := range b.keys {
		if value := b.values[key]; value != nil {
			if len(text) > 1 {
				text = append(text, ',')
			}
			text = append(append(wire.AppendString(text, key), ':'), value...)
		}
	}
	return found(append(text, '}'))
}

func (s *Solver) newObject(c *state) *objectBuilder {
	b := &objectBuilder{Solver: s, c: c, values: map[string][]byte{}, extra: map[string][]*model.Schema{}}
	named := map[string]bool{}
	name := func(key string) {
		if !named[key] {
			named[key] = true
			b.keys = append(b.keys, key)
		}
	}
	for _, view := range c.satisfied {
		b.count = b.count.Intersect(view.PropertyCount)
		for _, p := range view.Properties {
			name(p.Name)
		}
		for _, key := range view.Required {
			name(key)
		}
		for _, p := range view.PatternProperties {
			if !slices.Contains(b.patterns, p.Name) {
				b.patterns = append(b.patterns, p.Name)
			}
		}
		if view.PropertyNames != nil {
			b.keyRules = append(b.keyRules, view.PropertyNames)
		}
	}
	if c.Extras > 0 {
		b.memberExtras = max(c.Extras-len(b.keys), 0) * 2 / (len(b.keys) + 3)
	}
	return b
}

// add gives key a value that also satisfies more. On failure it leaves the key as it was.
func (b *objectBuilder) add(key string, more ...*model.Schema) Verdict {
	if b.values[key] == nil && !allows(b.count, len(b.values)+1) {
		return Empty
	}
	if b.keyRules != nil && !b.Accepts(wire.AppendString(nil, key), b.keyRules...) {
		return Empty
	}
	var goal []*model.Schema
	for _, view := range b.c.satisfied {
		if member := b.Member(view, key); member != nil {
			goal = append(goal, member)
		}
	}
	more = slices.Concat(b.extra[key], more)
	o := b.solve(Style{Name: key, Extras: b.memberExtras, serial: b.c.serial}, append(goal, more...)...)
	if o.verdict == Found {
		b.values[key], b.extra[key] = o.value, more
	}
	return o.verdict
}

// addRequired starts with the latest choices, which are the likeliest to be impossible.
func (b *objectBuilder) addRequired() Verdict {
	verdict := Found
	for _, view := range slices.Backward(b.c.satisfied) {
		for _, key := range view.Required {
			if b.values[key] != nil {
				continue
			}
			verdict = min(verdict, b.add(key))
			if verdict == Empty {
				return Empty
			}
		}
	}
	return verdict
}

// addMembers satisfies the member conditions one by one. A failure proves nothing unless
// the condition also fails when it comes first.
func (b *objectBuilder) addMembers() Verdict {
	verdict := Found
	for i, d := range b.c.members {
		added := b.addMember(d)
		if added != Found && i > 0 {
			alone := b.newObject(b.c)
			alone.addRequired()
			added = min(alone.addMember(d), Unknown)
		}
		verdict = min(verdict, added)
		if verdict == Empty {
			break
		}
	}
	return verdict
}

func (b *objectBuilder) addMember(d memberCondition) Verdict {
	verdict := b.addNew(d)
	for _, key := range b.keys {
		if verdict != Found && b.Accepts(wire.AppendString(nil, key), d.key) {
			verdict = max(verdict, b.add(key, d.value))
		}
	}
	return verdict
}

// addNew adds a key that no schema names.
func (b *objectBuilder) addNew(d memberCondition) Verdict {
	return b.addMatching(append([]*model.Schema{b.otherThan(b.keys), d.key}, b.keyRules...), b.patterns, d.value)
}

// addMatching tries one key for each set of patterns that a key can match,
// since the same schemas apply to all such keys.
func (b *objectBuilder) addMatching(keyGoal []*model.Schema, patterns []string, value *model.Schema) Verdict {
	o := b.solve(Style{Name: "key", serial: len(b.values)}, keyGoal...)
	if o.verdict != Found {
		return o.verdict
	}
	if len(patterns) == 0 {
		key := string(wire.Unquote(o.value))
		verdict := b.add(key, value)
		if verdict == Found {
			b.keys = append(b.keys, key)
		}
		return verdict
	}
	matching := b.Derive(model.Schema{Pattern: patterns[0]})
	verdict := b.addMatching(append(slices.Clip(keyGoal), matching), patterns[1:], value)
	if verdict != Found {
		verdict = max(verdict, b.addMatching(append(slices.Clip(keyGoal), b.Not(matching)), patterns[1:], value))
	}
	return verdict
}

// addOptional adds members until there are minProperties of them, and then up to Style.Extras.
func (b *objectBuilder) addOptional() Verdict {
	failure, extras := Empty, b.c.Extras
	if len(b.c.members) > 0 {
		failure = Unknown
	}
	for _, key := range b.keys {
		if b.values[key] != nil || len(b.values) >= b.count.Min && extras <= 0 {
			continue
		}
		if b.add(key) == Unknown {
			failure = Unknown
		}
		extras--
	}
	anyKey := memberCondition{b.Any, b.Any}
	for len(b.values) < b.count.Min {
		if verdict := b.addNew(anyKey); verdict != Found {
			return max(failure, verdict)
		}
	}
	isMap := func(view *model.Schema) bool {
		return len(view.PatternProperties) > 0 || len(b.Parts(view.AdditionalProperties)) > 0
	}
	if extras > 0 && len(b.keys) == 0 && slices.ContainsFunc(b.c.satisfied, isMap) {
		b.addNew(anyKey)
	}
	return Found
}
