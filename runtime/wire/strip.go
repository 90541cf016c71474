package wire

import "slices"

// Strip returns data without the properties that the direction refuses, at any
// depth. It is for text that no generated encoder wrote: examples, raw values
// and merged branches. In a union it follows the branches that the value
// matches, or all of them if it matches none. Text that is not JSON, or has
// nothing to leave out, is returned as it is.
func (s *Schema) Strip(data []byte, direction Direction) []byte {
	if !s.HasForbiddenProperties(direction) || !(*Schema)(nil).Accepts(data, &anyDepth) {
		return data
	}
	d := open(data, s, &anyDepth)
	defer d.release()
	return d.strip(make([]byte, 0, len(data)), []*node{d.at}, direction)
}

// HasForbiddenProperties reports whether the direction refuses any property that s reaches.
func (s *Schema) HasForbiddenProperties(direction Direction) bool { return s.node().bars[direction] }

// strip appends the value at pos, to which all of nodes apply.
func (d *Decoder) strip(b []byte, nodes []*node, direction Direction) []byte {
	start := d.pos
	var applicable []*node
	if d.peek()|0x20 == '{' {
		for _, n := range nodes {
			applicable = d.appendApplicable(applicable, n, direction)
		}
	}
	if len(applicable) == 0 {
		d.pos = d.lookPast(start)
		return append(b, d.data[start:d.pos]...)
	}
	var c cursor
	opened, end := len(b), start+1
	for i, more := 0, c.first(d.data, start); more; i, more = i+1, c.next(end) {
		d.pos = c.value
		if !c.object {
			b = d.strip(append(b, ','), itemNodes(applicable, i), direction)
		} else if inner, barred := d.memberNodes(applicable, c.name(&d.scratch), direction); barred {
			d.pos = d.lookPast(c.value)
		} else {
			b = d.strip(append(append(append(b, ','), d.data[c.key:c.keyEnd]...), ':'), inner, direction)
		}
		end = d.pos
	}
	d.pos = skipSpace(d.data, end) + 1
	if c.object {
		return Enclose(b, opened, "{}")
	}
	return Enclose(b, opened, "[]")
}

// appendApplicable adds n and the schemas that it applies to the same value, if they bar anything.
func (d *Decoder) appendApplicable(nodes []*node, n *node, direction Direction) []*node {
	if n == nil || !n.bars[direction] || slices.Contains(nodes, n) {
		return nodes
	}
	nodes = d.appendApplicable(append(nodes, n), n.orNull, direction)
	if a := n.also; a != nil {
		for _, part := range slices.Concat(a.allOf, a.dependencies, []*node{a.then, a.otherwise}) {
			nodes = d.appendApplicable(nodes, part, direction)
		}
	}
	if n.union != nil {
		for _, part := range d.matching(n.union) {
			nodes = d.appendApplicable(nodes, part, direction)
		}
	}
	return nodes
}

// matching returns the branches that the value at pos matches, or all if it matches none.
func (d *Decoder) matching(u *union) (matches []*node) {
	var c candidates
	d.sift(u, &c)
	var all []*node
	for i, b := range u.branches {
		all = append(all, b.node)
		if !c.has(i) {
			continue
		}
		if _, ok := d.try(b.node, strict, false); ok || c.tagged {
			matches = append(matches, b.node)
		}
	}
	if matches == nil {
		return all
	}
	return matches
}

func itemNodes(nodes []*node, i int) (inner []*node) {
	for _, n := range nodes {
		switch {
		case i < len(n.prefix):
			inner = append(inner, n.prefix[i])
		case n.items != nil:
			inner = append(inner, n.items)
		default:
			inner = append(inner, n.unevaluated(Array))
		}
		if n.also != nil {
			inner = append(inner, n.also.contains)
		}
	}
	return inner
}

func (d *Decoder) memberNodes(nodes []*node, name []byte, direction Direction) (inner []*node, barred bool) {
	for _, n := range nodes {
		if field := n.names.find(name); field >= 0 {
			inner, barred = append(inner, n.props[field].node), barred || n.props[field].barredIn(direction)
			continue
		}
		before := len(inner)
		for i, entry := range n.patterns {
			if entry.pattern.Match(name, &d.steps) || d.steps < 0 {
				inner, barred = append(inner, entry.node), barred || n.source.PatternProperties[i].barredIn(direction)
			}
		}
		if len(inner) == before {
			inner, barred = append(inner, n.additional, n.unevaluated(Object)), barred || n.source.barsUndeclared(direction)
		}
	}
	return inner, barred
}

func (s *Schema) barsUndeclared(d Direction) bool {
	return s.additionalBarredIn(d) || s.Also.barredIn(d)
}

// spreadBars marks each new node with the directions in which it reaches a barred property.
func (p *preparer) spreadBars() {
	var spread func(n *node, direction Direction)
	spread = func(n *node, direction Direction) {
		if !n.bars[direction] {
			n.bars[direction] = true
			for _, user := range p.users[n] {
				spread(user, direction)
			}
		}
	}
	for _, direction := range []Direction{Request, Response} {
		for used, users := range p.users {
			if used.bars[direction] {
				for _, user := range users {
					spread(user, direction)
				}
			}
		}
		for _, n := range p.nodes {
			if slices.ContainsFunc(n.props, func(p property) bool { return p.barredIn(direction) }) || n.source.barsUndeclared(direction) ||
				slices.ContainsFunc(n.source.PatternProperties, func(p Property) bool { return p.barredIn(direction) }) {
				spread(n, direction)
			}
		}
	}
}
