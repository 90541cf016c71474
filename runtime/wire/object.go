package wire

import "cmp"

const undeclaredMessage = "is not a declared property"

// undeclared is the field of a key that the schema does not name.
const undeclared = -1

// objectReader is the state of an open object.
type objectReader struct {
	n     *node
	start int
	count int
	// seen has a bit for each of the first 64 properties. Later ones have theirs at the end of Decoder.seen.
	seen    uint64
	special uint64 // see specialOf
	// order is the entry of Decoder.keyOrder that predicts the next key.
	order uint
	// field is the index in Schema.Properties of the key that readKey has read, or undeclared. key is its offset.
	field, key int
	// keys is the number of this object's entries at the end of Decoder.keys.
	keys int
	// collected is the length of this object's members at the end of Decoder.collected.
	collected int
	// intoMap is set if the caller fills a map, and detects duplicate keys itself.
	intoMap bool
}

// openObject starts on the object at pos. It returns false if that is nested too deep.
func (d *Decoder) openObject(n *node) bool {
	if !d.descend() {
		d.tooDeep()
		return false
	}
	for i := 64; i < len(n.props); i += 64 {
		d.seen = append(d.seen, 0)
	}
	return true
}

// next moves from pos to the value of the next member, and returns its node. At the end of the object it returns nil.
func (o *objectReader) next(d *Decoder) *node {
	if d.stopped {
		return nil
	}
	i := skipIndent(d.data, d.pos)
	switch {
	case o.count > 0 && byteAt(d.data, i) != ',':
		o.close(d, i)
	case !o.readKey(d, skipIndent(d.data, i+1)):
	case o.field == undeclared:
		return o.undeclared(d)
	default:
		return o.declared(d, o.field)
	}
	return nil
}

// readKey reads the key at i, which may have escapes, and moves to its value. It returns false if the object has ended.
func (o *objectReader) readKey(d *Decoder, i int) bool {
	data := d.data
	d.step, d.pos = noStep, i
	if c := byteAt(data, i); c != '"' {
		if o.count == 0 && c == '}' {
			o.close(d, i)
		} else {
			d.malformed(i, "a key")
		}
		return false
	}
	end := plainEnd(data, i)
	var name []byte
	if end > 0 {
		name = data[i+1 : end-1]
	} else {
		name, _ = d.scanText()
		end = d.pos
	}
	colon := skipSpace(data, end)
	if byteAt(data, colon) != ':' || d.stopped {
		d.malformed(colon, "a colon")
		return false
	}
	o.count++
	o.key, d.step, d.pos = i, i, skipSpace(data, colon+1)
	field, g := o.n.names.search(name)
	o.field = field
	if field >= 0 {
		*d.keyOrder.at(o.order) = uint16(field)
		o.order = o.n.id + 1 + uint(field)
	} else if !o.intoMap {
		d.keys = append(d.keys, keyRecord{g.hash(), i})
		o.keys++
	}
	return true
}

// name returns the key that readKey has read. It is valid until the next string is read.
func (o *objectReader) name(d *Decoder) []byte {
	name, _ := d.stringAt(o.key)
	return name
}

// laterSeen returns the bits of the properties after the 64th.
func (o *objectReader) laterSeen(d *Decoder) []uint64 {
	return d.seen[len(d.seen)-(len(o.n.props)-1)/64:]
}

// declared checks the key of the value at pos, and returns the node of that value. It returns nil if the decoder has stopped.
func (o *objectReader) declared(d *Decoder, field int) *node {
	p, key, word := &o.n.props[field], d.step, &o.seen
	if field >= 64 {
		word = &o.laterSeen(d)[field>>6-1]
	}
	if *word>>(field&63)&1 != 0 {
		d.duplicate(key)
		return nil
	}
	*word |= 1 << (field & 63)
	if d.tolerance >= tolerateExceptConst {
		if p.node.source.Never || p.NullTolerated && d.peek() == 'n' {
			return anything
		}
	} else if p.forbiddenIn(d.options.Direction) {
		d.refuseDirection(key)
	}
	if d.stopped {
		return nil
	}
	return p.node
}

// undeclared is declared for any other key.
func (o *objectReader) undeclared(d *Decoder) *node {
	n, key := o.n, o.key
	if n.anyOtherKey != nil && !d.options.DistinctKeys {
		return n.anyOtherKey
	}
	if d.options.DistinctKeys && d.tolerance == strict {
		d.checkDistinct(n, o.name(d), key)
	}

	var applies *node
	var name []byte
	forbidden := false
	for i, entry := range n.patterns {
		if name == nil {
			name = o.name(d)
		}
		if !d.matches(entry.pattern, name, key) {
			continue
		}
		if applies != nil {
			d.apply(applies, false)
			d.watch(len(d.data)) // where the value ends is not known here
			name = nil           // checking the value may have overwritten it
		}
		applies, forbidden = entry.node, forbidden || n.source.PatternProperties[i].forbiddenIn(d.options.Direction)
	}
	if applies == nil && n.additional != nil {
		forbidden = n.source.forbidsAdditional(d.options.Direction)
		applies = n.additional
		if applies.source.Never {
			applies = skippedMember
			if d.tolerance < tolerateExceptConst {
				d.refuse("additionalProperties", key, undeclaredMessage)
			}
		}
	}
	if forbidden && d.tolerance < tolerateExceptConst {
		d.refuseDirection(key)
	}
	if d.stopped {
		return nil
	}
	return cmp.Or(applies, anything)
}

// evaluates reports whether a keyword of the schema applies to the current member, whose node is n.
func (o *objectReader) evaluates(n *node) bool {
	if o.field == undeclared {
		return n != anything
	}
	return o.n.props[o.field].Schema != nil
}

// close ends the object at i, and checks required and the property count.
func (o *objectReader) close(d *Decoder, i int) {
	n := o.n
	d.pos = i
	if byteAt(d.data, i) != '}' {
		d.step = noStep
		d.malformed(i, "a comma or a closing brace")
		return
	}
	if o.keys > 1 {
		d.checkKeys(d.keys[len(d.keys)-o.keys:])
	}
	d.keys = d.keys[:len(d.keys)-o.keys]
	d.pos = i + 1
	d.ascend()
	if n.required[d.options.Direction%directions]&^o.seen != 0 || n.requiresMore {
		o.checkRequired(d)
	}
	d.seen = d.seen[:len(d.seen)-len(o.laterSeen(d))]
	if !n.allowsProperties(o.count) && (o.count > n.maxProps || !d.options.Partial) {
		d.refuseCount(o.start, o.count, n.minProps, n.maxProps, "Properties", "property", "properties")
	}
}

func (o *objectReader) checkRequired(d *Decoder) {
	if d.options.Partial {
		return
	}
	word := o.seen
	for i := range o.n.props {
		if i >= 64 && i%64 == 0 {
			word = o.laterSeen(d)[i/64-1]
		}
		p := &o.n.props[i]
		if word>>(i%64)&1 == 0 && p.requiredIn(d.options.Direction) && d.countViolation() {
			d.reportKey(p.Name, "required", o.start, "is required")
		}
	}
}
