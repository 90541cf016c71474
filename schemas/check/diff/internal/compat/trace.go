package compat

import (
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/report/rule"
)

// Trace calls hit with the index of each break, or assumed change, that concerns a recorded value of a root. The value must
// be valid JSON. hit may get an index more than once.
//
// A request is concerned if the break makes the new revision refuse it, or drop a part of it. A response
// was sent under the old revision, so it cannot show a widening: it is concerned if it has the changed part.
func (c *Comparison) Trace(root int, value []byte, hit func(change int)) {
	p := c.rootPairs[root]
	if p == nil {
		return
	}
	t := tracer{graph: c.graph, hit: hit, seen: map[pairAndValue]bool{}}
	if c.breakingSide() == before {
		t.refused = !c.Accepts(value, p.written[after])
	}
	t.visit(p, value)
}

type tracer struct {
	*graph
	hit func(change int)
	// refused is whether the new revision refuses the whole request value.
	refused bool
	seen    map[pairAndValue]bool
}

type pairAndValue struct {
	pair  *pair
	start *byte
}

func (t *tracer) visit(p *pair, value []byte) {
	if t.seen[pairAndValue{p, &value[0]}] {
		return
	}
	t.seen[pairAndValue{p, &value[0]}] = true
	for _, b := range p.breaks {
		if t.concerns(b.difference, value) {
			t.hit(b.change)
		}
	}
	for _, l := range p.children {
		if l.selects == nil {
			if t.Accepts(value, l.condition(), l.child.written[before]) {
				t.visit(l.child, value)
			}
			continue
		}
		for key, member := range wire.Members(value) {
			if l.selects(string(key), -1) {
				t.visit(l.child, member)
			}
		}
		i := 0
		for item := range wire.Elements(value) {
			if l.selects("", i) {
				t.visit(l.child, item)
			}
			i++
		}
	}
}

func (t *tracer) concerns(d *difference, value []byte) bool {
	if d.breaks || d.rule == rule.PropertyRetired {
		return Member(value, d.part.Name) != nil
	}
	if t.refused && t.isAssumed(d) {
		if sent := Member(value, d.part.Name); sent != nil {
			return !t.Accepts(sent, d.properties[after])
		}
	}
	if t.breakingSide() == after {
		return true
	}
	for _, set := range d.sets[before] {
		if t.refused && t.Accepts(value, set.goal) {
			return true
		}
	}
	return false
}

// Member returns the value of a key of a JSON object, or nil.
func Member(object []byte, name string) []byte {
	for key, value := range wire.Members(object) {
		if string(key) == name {
			return value
		}
	}
	return nil
}
