package wire

import "slices"

// Strip returns data without the properties that the direction forbids, at any depth. It is for
// text that no Encoder wrote: examples, raw values and merged branches. In a union it
// follows the branches that the value matches, or all of them if it matches none. Text that is not
// JSON, or has nothing to leave out, is returned unchanged.
func (s *Schema) Strip(data []byte, direction Direction) []byte {
	return s.stripAndList(data, direction, nil)
}

// stripAndList is Strip. It also adds the offset of each value that it leaves out to removed, unless that is nil.
func (s *Schema) stripAndList(data []byte, direction Direction, removed map[int]bool) []byte {
	if !s.hasForbiddenProperties(direction) || !(*Schema)(nil).Accepts(data, &anyDepth) {
		return data
	}
	d := open(data, &anyDepth)
	defer d.release()
	return d.strip(make([]byte, 0, len(data)), []*node{s.node()}, direction, removed)
}

// strip appends the value at pos, to which all of nodes apply.
func (d *Decoder) strip(b []byte, nodes []*node, direction Direction, removed map[int]bool) []byte {
	start := d.pos
	var applicable []*node
	if d.peek()|0x20 == '{' {
		for _, n := range nodes {
			applicable = d.appendApplicable(applicable, n, direction)
		}
	}
	if len(applicable) == 0 {
		d.pos = d.skipValue(start)
		return append(b, d.data[start:d.pos]...)
	}
	var c cursor
	opened, end := len(b), start+1
	for i, more := 0, c.first(d.data, start); more; i, more = i+1, c.next(end) {
		d.pos = c.value
		if c.object {
			b = d.stripMember(b, &c, applicable, direction, removed)
		} else {
			b = d.strip(append(b, ','), itemNodes(applicable, i), direction, removed)
		}
		end = d.pos
	}
	d.pos = skipSpace(d.data, end) + 1
	if c.object {
		return CloseContainer(b, opened, "{}")
	}
	return CloseContainer(b, opened, "[]")
}

// stripMember appends the member at c, unless the direction forbids it.
func (d *Decoder) stripMember(b []byte, c *cursor, nodes []*node, direction Direction, removed map[int]bool) []byte {
	inner, forbidden := d.memberNodes(nodes, c.name(&d.scratch), direction)
	if forbidden {
		if removed != nil {
			removed[c.value] = true
		}
		d.pos = d.skipValue(c.value)
		return b
	}
	b = append(append(append(b, ','), d.data[c.key:c.keyEnd]...), ':')
	return d.strip(b, inner, direction, removed)
}

// appendApplicable adds n and the nodes that it applies to the value at pos, if they have forbidden properties.
func (d *Decoder) appendApplicable(nodes []*node, n *node, direction Direction) []*node {
	if n == nil || !n.hasForbidden[direction] || slices.Contains(nodes, n) {
		return nodes
	}
	nodes = append(nodes, n)
	n.source.eachInPlace(d.matchingBranches(n.union), func(part *Schema) {
		nodes = d.appendApplicable(nodes, part.node(), direction)
	})
	return nodes
}

// matchingBranches returns the branches that the value at pos matches, or all if it matches none. u may be nil.
func (d *Decoder) matchingBranches(u *union) (matches []*Schema) {
	if u == nil {
		return nil
	}
	var c candidates
	d.findCandidates(u, &c)
	all := u.source.Branches()
	for i, b := range u.branches {
		if !c.has(i) {
			continue
		}
		if _, ok := d.try(b.node, strict, false); ok || c.tagged {
			matches = append(matches, all[i])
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
		if n.multiPass != nil {
			inner = append(inner, n.multiPass.contains)
		}
	}
	return inner
}

func (d *Decoder) memberNodes(nodes []*node, name []byte, direction Direction) (inner []*node, forbidden bool) {
	for _, n := range nodes {
		if field := n.names.find(name); field >= 0 {
			inner, forbidden = append(inner, n.props[field].node), forbidden || n.props[field].forbiddenIn(direction)
			continue
		}
		before := len(inner)
		for i, entry := range n.patterns {
			if entry.pattern.Match(name, &d.steps) || d.steps < 0 {
				inner, forbidden = append(inner, entry.node), forbidden || n.source.PatternProperties[i].forbiddenIn(direction)
			}
		}
		if len(inner) == before {
			inner, forbidden = append(inner, n.additional, n.unevaluated(Object)), forbidden || n.source.forbidsUndeclared(direction)
		}
	}
	return inner, forbidden
}
