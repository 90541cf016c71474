package wire

import "slices"

// Direction says whether a value is in a request or a response, which readOnly and writeOnly depend on.
type Direction uint8

const (
	// Neutral keeps readOnly and writeOnly properties, and requires them only in plain JSON Schema.
	Neutral Direction = iota
	// Request refuses readOnly properties, and leaves them out when encoding.
	Request
	// Response refuses writeOnly properties, and leaves them out when encoding.
	Response

	// directions is the length of a table by direction. With a power of two, an index needs no bounds check.
	directions = 4
)

// Forbids reports whether a property with these keywords must be absent in the direction.
func (d Direction) Forbids(readOnly, writeOnly bool) bool {
	return d == Request && readOnly || d == Response && writeOnly
}

// CanRequire reports whether required applies, in the direction, to a property with these keywords.
func (d Direction) CanRequire(readOnly, writeOnly bool) bool {
	if d == Neutral {
		return !readOnly && !writeOnly
	}
	return !d.Forbids(readOnly, writeOnly)
}

func (p *Property) forbiddenIn(d Direction) bool { return d.Forbids(p.ReadOnly, p.WriteOnly) }

// IsAlwaysSent reports whether both directions require the property, so that its field needs no way to be absent.
func (p *Property) IsAlwaysSent() bool {
	return p.Required && Neutral.CanRequire(p.ReadOnly, p.WriteOnly)
}

func (p *Property) requiredIn(d Direction) bool {
	return p.Required && (d.CanRequire(p.ReadOnly, p.WriteOnly) || d == Neutral && p.PlainJSONSchema)
}

func (s *Schema) forbidsAdditional(d Direction) bool {
	return d.Forbids(s.AdditionalReadOnly, s.AdditionalWriteOnly)
}

func (s *Schema) forbidsUnevaluated(d Direction) bool {
	return s.MultiPass != nil && d.Forbids(s.MultiPass.UnevaluatedReadOnly, s.MultiPass.UnevaluatedWriteOnly)
}

// forbidsUndeclared is for the keys that match no name and no pattern.
func (s *Schema) forbidsUndeclared(d Direction) bool {
	return s.forbidsAdditional(d) || s.forbidsUnevaluated(d)
}

// forbidsSomeKey looks at s alone, and not at its subschemas.
func (s *Schema) forbidsSomeKey(d Direction) bool {
	forbidden := func(p Property) bool { return p.forbiddenIn(d) }
	return s.forbidsUndeclared(d) || slices.ContainsFunc(s.Properties, forbidden) || slices.ContainsFunc(s.PatternProperties, forbidden)
}

// hasForbiddenProperties reports whether the direction forbids a property of s or of a subschema, at any depth.
func (s *Schema) hasForbiddenProperties(d Direction) bool { return s.node().hasForbidden[d] }

// markForbidden sets hasForbidden on the new nodes.
func (p *preparer) markForbidden(d Direction) {
	var markParents func(n *node)
	markParents = func(n *node) {
		for _, parent := range p.parents[n] {
			if !parent.hasForbidden[d] {
				parent.hasForbidden[d] = true
				markParents(parent)
			}
		}
	}
	for _, n := range p.nodes {
		// A node that a Ref shares with an earlier call is already marked, and must not be written.
		if !n.hasForbidden[d] && n.source.forbidsSomeKey(d) {
			n.hasForbidden[d] = true
		}
	}
	// This includes the children that an earlier call prepared.
	for child := range p.parents {
		if child.hasForbidden[d] {
			markParents(child)
		}
	}
}

// refuseDirection reports a key that the decoder's direction forbids.
func (d *Decoder) refuseDirection(key int) {
	if d.options.Direction == Request {
		d.refuse("readOnly", key, "is read-only")
	} else {
		d.refuse("writeOnly", key, "is write-only")
	}
}
