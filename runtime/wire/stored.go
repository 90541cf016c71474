package wire

import (
	"bytes"
	"math"
	"slices"
)

// DecodeStored decodes a text that an older schema accepted into the generated value v. It returns what
// today's schema refuses in it. It fails only if the text is not JSON, or if v's type cannot hold it.
func DecodeStored(data []byte, v Value) (outdated []Violation, err error) {
	codec, err := codecOf(v)
	if err != nil {
		return nil, err
	}
	outdated = violationsIn(v.UnmarshalJSON(data))
	if outdated != nil {
		err = decodeOutdated(data, v)
	} else if !encodesAs(v, data) {
		// The text may be valid only as another branch of a union than its own, which drops keys.
		if decodeOutdated(data, v) != nil || !encodesAs(v, data) {
			err = v.UnmarshalJSON(data)
		}
	}
	if err != nil {
		return nil, err
	}
	// A response needs its required readOnly properties, which UnmarshalJSON does not.
	if s := codec.Schema; s.hasForbiddenProperties(Request) {
		for _, missing := range s.missingIn(data, Response) {
			if !slices.ContainsFunc(outdated, func(known Violation) bool { return known.Pointer == missing.Pointer }) {
				outdated = append(outdated, missing)
			}
		}
	}
	return outdated, nil
}

func encodesAs(v Value, data []byte) bool {
	text, err := v.MarshalJSON()
	return err == nil && (bytes.Equal(text, data) || FingerprintOf(text) == FingerprintOf(data))
}

// missingIn lists the required properties that a value would lack if it were sent in a direction.
func (s *Schema) missingIn(data []byte, direction Direction) []Violation {
	violations := violationsIn(s.Validate(s.Strip(data, direction), &Options{Direction: direction}))
	return slices.DeleteFunc(violations, func(v Violation) bool { return v.Code != "required" })
}

func decodeOutdated(data []byte, v Value) error {
	if err := (*Schema)(nil).Validate(data, nil); err != nil {
		return err
	}
	for {
		codec, err := codecOf(v) // which clears what an earlier attempt has left
		if err != nil {
			return err
		}
		d := open(data, codec.Schema, &Options{Stored: true})
		d.retains = true
		codec.Decode(d)
		nulls := d.takeNullMembers()
		if err := d.finish(); len(nulls) == 0 {
			return err
		}
		data = parseTree(data).appendWithout(nil, nulls)
	}
}

// nullMember is the code of a stored member that is null, where its type has no room for that. The text is decoded again without it.
const nullMember = "null"

// noteNullMember reports whether v, which was just counted, is such a member. It is then listed past every limit, and does not count.
func (d *Decoder) noteNullMember(v Violation) bool {
	if !d.options.Stored || v.Code != "range" || d.step < 0 || d.data[v.Offset] != 'n' {
		return false
	}
	d.violations = append(d.violations, Violation{Code: nullMember, Offset: v.Offset})
	d.violationCount--
	return true
}

// takeNullMembers removes them from the violations, and returns their offsets.
func (d *Decoder) takeNullMembers() map[int]bool {
	offsets := map[int]bool{}
	var others []Violation
	for _, v := range d.violations {
		if v.Code == nullMember {
			offsets[v.Offset] = true
		} else {
			others = append(others, v)
		}
	}
	d.violations = others
	return offsets
}

// kept returns how many items or members a reader stores, where the schema allows limit.
func (d *Decoder) kept(limit int) int {
	if d.options.Stored {
		return math.MaxInt
	}
	return limit
}

// chooseStored is [Decoder.choose] for a stored value, which may match no branch, or several.
func (d *Decoder) chooseStored(c *candidates) int {
	start := d.pos
	end := valueEnd(d.data, start)
	chosen := noBranch
	if !c.tagged {
		chosen = c.closestBranch(d.data[start:end])
	}
	if chosen == noBranch {
		d.outOfRange(start, "one of "+c.names())
		d.pos = end
	} else {
		d.current = c.branches[chosen].node
	}
	return chosen
}

// closestBranch returns the only branch of the value's type. Among several, it returns the one with the fewest violations
// that would lose no key and contradicts no constant, or else the first that accepts the value, or noBranch.
func (c *candidates) closestBranch(value []byte) int {
	var ofType []int
	for i, b := range c.branches {
		if b.types&c.kind != 0 {
			ofType = append(ofType, i)
		}
	}
	if len(ofType) == 1 {
		return ofType[0]
	}
	parsed, closest, least := parseTree(value), noBranch, math.MaxInt
	firstValid, valid := noBranch, []*Schema(nil)
	for _, i := range ofType {
		s := c.branches[i].node.source
		violations := violationsIn(s.Validate(value, nil))
		if violations == nil {
			if valid == nil {
				firstValid = i
			}
			valid = append(valid, s)
		}
		contradicts := slices.ContainsFunc(violations, func(v Violation) bool { return v.Code == "const" })
		if len(violations) < least && !contradicts && holdsEveryKey([]*Schema{s}, parsed) {
			closest, least = i, len(violations)
		}
	}
	// An anyOf goes on from its first valid branch to the others, which share the keys.
	if closest == noBranch || !c.exactlyOne && valid != nil && holdsEveryKey(valid, parsed) {
		return firstValid
	}
	return closest
}

// holdsEveryKey reports whether the schemas, which all may apply to a value, have a place for each key at any depth.
func holdsEveryKey(schemas []*Schema, value *tree) bool {
	var applicable []*Schema
	for _, s := range schemas {
		if s == nil || s.Ref == nil && !s.HasConstraints() {
			return true // the value is kept raw
		}
		for _, part := range s.Applicable() {
			if !slices.Contains(applicable, part) {
				applicable = append(applicable, part)
			}
		}
	}
	for _, entry := range value.entries {
		var inner []*Schema
		for _, s := range applicable {
			switch field := s.node().names.find([]byte(entry.name)); {
			case value.isObject() && field >= 0 && s.Ref == nil:
				inner = append(inner, s.Properties[field].Schema)
			case value.isObject():
				inner = append(inner, s.UndeclaredSchemas()...)
			case entry.index < len(s.PrefixItems):
				inner = append(inner, s.PrefixItems[entry.index])
			case s.Items != nil:
				inner = append(inner, s.Items)
			}
		}
		if inner == nil && value.isObject() || inner != nil && entry.entries != nil && !holdsEveryKey(inner, entry) {
			return false
		}
	}
	return true
}
