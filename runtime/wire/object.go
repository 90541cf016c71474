package wire

import "cmp"

const undeclaredMessage = "is not a declared property"

// Undeclared is the Field of a key that the schema does not name.
const Undeclared = -1

// ObjectReader steps through the members of an object.
type ObjectReader struct {
	// Field is the current key's index in Schema.Properties, or Undeclared.
	Field int

	d     *Decoder
	n     *node // nil if the value was refused before it was opened
	start int
	count int
	// seen has a bit for each of the first 64 properties. Later ones have theirs at the end of Decoder.seen.
	seen uint64
	// order is the entry of Decoder.keyOrder that predicts the next key.
	order uint
	// key is the offset of an undeclared key.
	key int
	// keys is the number of this object's entries at the end of Decoder.keys.
	keys int
	// collected is the length of this object's members at the end of Decoder.collected.
	collected int
	// before is the byte that must precede the next key: first a brace, then a comma.
	before byte
	// retaining is set once Retain has collected a member.
	retaining bool
	// intoMap is set if the caller fills a map, and detects duplicate keys itself.
	intoMap bool
}

// open starts on the object at pos. o must be zero.
func (o *ObjectReader) open(d *Decoder, n *node) { o.d, o.n = d, o.begin(d, n) }

// begin returns n, or nil if the object cannot be read. Its callers store the result and are
// inlined, so that the compiler sees that the store needs no write barrier.
func (o *ObjectReader) begin(d *Decoder, n *node) *node {
	if n == nil {
		return nil
	}
	if !d.descend() {
		d.tooDeep()
		return nil
	}
	o.reset(d, n)
	for i := 64; i < len(n.props); i += 64 {
		d.seen = append(d.seen, 0)
	}
	return n
}

func (o *ObjectReader) reset(d *Decoder, n *node) { o.start, o.before, o.order = d.pos, '{', n.id }

// Next moves to the next member, whose value the caller must then read. At the end of the object
// it checks required and the property count, and returns false.
func (o *ObjectReader) Next() bool {
	d, n := o.d, o.n
	if n == nil || d.stopped {
		return false
	}
	data, i := d.data, d.pos
	if i >= len(data) {
		return o.afterValue()
	}
	if c := *oneAt(data, i); c != o.before {
		if c != '}' || o.keys != 0 || n.checksAtEnd || n.required[d.options.Direction]&^o.seen != 0 {
			return o.afterValue()
		}
		d.ascend()
		d.pos = i + 1
		return false
	}
	i++
	if i < len(data) && *oneAt(data, i) <= ' ' {
		i = skipIndent(data, i)
	}

	// Compare the text with the predicted key. One more byte must follow it.
	field := int(*d.keyOrder.at(o.order))
	if field >= len(n.props) {
		return o.byName(i)
	}
	p := &n.props[field]
	if i+len(p.quotedKey) >= len(data) || (load(data, i)^p.head|(load(data, i+p.tailOffset)^p.tail))&p.mask != 0 {
		return o.byName(i)
	}
	o.Field = field
	if !p.hasMiddle(data, i) {
		return o.byName(i)
	}
	o.count++
	o.before, o.order, d.step = ',', p.order, i
	i += p.length
	if *oneAt(data, i) <= ' ' {
		i = skipSpace(data, i)
	}
	d.pos = i
	seen := o.seen | p.bit
	if seen == o.seen {
		return o.declared()
	}
	// This is all that o.declared does for most properties.
	o.seen = seen
	d.moveTo(p.node)
	return true
}

// afterValue is Next where no comma follows at once.
func (o *ObjectReader) afterValue() bool {
	d := o.d
	if i := skipIndent(d.data, d.pos); i != d.pos {
		d.pos = i
		return o.Next()
	}
	return o.close(d.pos)
}

// byName is Next for a key at i that was not predicted. It may have escapes.
func (o *ObjectReader) byName(i int) bool {
	d, data := o.d, o.d.data
	d.step, d.pos = noStep, i
	if c := byteAt(data, i); c != '"' {
		if o.count == 0 && c == '}' {
			return o.close(i)
		}
		d.malformed(i, "a key")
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
	o.before, o.key, d.step, d.pos = ',', i, i, skipSpace(data, colon+1)
	field, g := o.n.names.search(name)
	if field >= 0 {
		*o.d.keyOrder.at(o.order) = uint16(field)
		o.Field, o.order = field, o.n.props[field].order
		return o.declared()
	}
	if !o.intoMap {
		o.d.keys = append(o.d.keys, keyRecord{g.hash(), o.key})
		o.keys++
	}
	o.Field = Undeclared
	if applies := o.n.anyOtherKey; applies != nil && !o.d.options.DistinctKeys {
		o.d.moveTo(applies)
		return true
	}
	return o.undeclared()
}

// name returns the current key, which is undeclared. It is valid until the next string is read.
func (o *ObjectReader) name() []byte {
	name, _ := o.d.stringAt(o.key)
	return name
}

// laterSeen returns the bits of the properties after the 64th.
func (o *ObjectReader) laterSeen() []uint64 {
	return o.d.seen[len(o.d.seen)-(len(o.n.props)-1)/64:]
}

// declared checks the key that the reader has just moved to.
func (o *ObjectReader) declared() bool {
	d, field, key := o.d, o.Field, o.d.step
	p := &o.n.props[field]
	word := &o.seen
	if field >= 64 {
		word = &o.laterSeen()[field>>6-1]
	}
	if *word>>(field&63)&1 != 0 {
		d.duplicate(key)
		return false
	}
	*word |= 1 << (field & 63)
	d.moveTo(p.node)
	switch {
	case !p.needsCheck:
	case d.tolerance >= tolerateExceptConst:
		if p.node.source.Never || p.NullTolerated && d.peek() == 'n' {
			d.moveTo(anything)
		}
	case p.forbiddenIn(d.options.Direction):
		d.refuseDirection(key)
	}
	return !d.stopped
}

func (o *ObjectReader) undeclared() bool {
	d, n, key := o.d, o.n, o.key
	if d.options.DistinctKeys && d.tolerance == strict {
		d.checkDistinct(n, o.name(), key)
	}

	var applies *node
	var name []byte
	forbidden := false
	for i, entry := range n.patterns {
		if name == nil {
			name = o.name()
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
	d.moveTo(cmp.Or(applies, anything))
	return !d.stopped
}

// skippedMember is the node for the value of a key that additionalProperties: false refuses or
// tolerates. It accepts every value, but unlike the node anything it counts as evaluated.
var skippedMember = func() *node { n := *anything; return &n }()

// evaluates reports whether a keyword of the schema applies to the current member.
func (o *ObjectReader) evaluates() bool {
	if o.Field == Undeclared {
		return o.d.current() != anything
	}
	return o.n.props[o.Field].Schema != nil
}

func (o *ObjectReader) close(i int) bool {
	d, n := o.d, o.n
	if byteAt(d.data, i) != '}' {
		d.step = noStep
		d.malformed(i, "a comma or a closing brace")
		return false
	}
	if o.keys > 1 {
		d.checkKeys(d.keys[len(d.keys)-o.keys:])
	}
	d.keys = d.keys[:len(d.keys)-o.keys]
	d.pos = i + 1
	d.ascend()
	if n.required[d.options.Direction]&^o.seen != 0 || n.requiresMore {
		o.checkRequired()
	}
	d.seen = d.seen[:len(d.seen)-len(o.laterSeen())]
	if o.count > n.maxProps || o.count < n.minProps && !d.options.Partial {
		d.refuseCount(o.start, o.count, n.minProps, n.maxProps, "Properties", "property", "properties")
	}
	return false
}

func (o *ObjectReader) checkRequired() {
	d := o.d
	if d.options.Partial {
		return
	}
	word := o.seen
	for i := range o.n.props {
		if i >= 64 && i%64 == 0 {
			word = o.laterSeen()[i/64-1]
		}
		p := &o.n.props[i]
		if word>>(i%64)&1 == 0 && p.requiredIn(d.options.Direction) && d.countViolation() {
			d.reportKey(p.Name, "required", o.start, "is required")
		}
	}
}
