package wire

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"math/bits"
)

// property is the prepared form of a Property.
type property struct {
	// words and masks match the first 16 bytes of quotedKey, which is `"name":`.
	words, masks [2]uint64
	length       int
	node         *node
	// bit is the property's bit in ObjectReader.seen. It is 0 if the fast path cannot read the key:
	// after the 64th property, with needsCheck, or with a long name.
	bit       uint64
	quotedKey string
	// needsCheck is set if the direction or the tolerance affects the property.
	needsCheck bool
	*Property
}

func newProperty(declared *Property, n *node, field int) property {
	quotedKey := append(AppendString(nil, declared.Name), ':')
	var text, mask [16]byte
	head := copy(text[:], quotedKey)
	for i := range head {
		mask[i] = 0xFF
	}
	p := property{
		words: [2]uint64{load(text[:], 0), load(text[:], 8)}, masks: [2]uint64{load(mask[:], 0), load(mask[:], 8)},
		quotedKey: string(quotedKey), length: len(quotedKey),
		node: n, needsCheck: declared.ReadOnly || declared.WriteOnly || declared.NullTolerated || n.source.Never, Property: declared,
	}
	if !p.needsCheck && head == len(quotedKey) {
		p.bit = 1 << field
	}
	return p
}

// matchesAt reports whether the 16 bytes at i match the start of quotedKey.
func (p *property) matchesAt(data []byte, i int) bool {
	return (load(data, i)&p.masks[0]^p.words[0])|(load(data, i+8)&p.masks[1]^p.words[1]) == 0
}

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
	// key is the offset of an undeclared key, and text its content until the value is read.
	key   int
	text  []byte
	count int
	// expected is the property that most likely comes next.
	expected int
	// before is the byte that must precede the next key: first a brace, then a comma.
	before byte
	// retaining is set once Retain has collected a member.
	retaining bool
	// intoMap is set if the caller fills a map, and detects duplicate keys itself.
	intoMap bool
	seen    uint64
	// collected is the length of this object's members at the end of Decoder.collected.
	collected int
	// keyBase and seenBase are where this object's entries begin in Decoder.keys and Decoder.seen.
	keyBase, seenBase int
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
	o.start, o.before, o.keyBase, o.seenBase = d.pos, '{', len(d.keys), len(d.seen)
	for i := 64; i < len(n.props); i += 64 {
		d.seen = append(d.seen, 0)
	}
	return n
}

// Next moves to the next member, whose value the caller must then read. At the end of the object
// it checks required and the property count, and returns false.
func (o *ObjectReader) Next() bool {
	d, n := o.d, o.n
	if n == nil || d.stopped {
		return false
	}
	// Fast path: keys usually come in the order of the schema, with no space around them. This does
	// the work of o.declared for such a key, without a call.
	if data, i, field := d.data, d.pos+1, o.expected; uint(field) < uint(len(n.props)) && i+17 <= len(data) {
		if p := &n.props[field]; *oneAt(data, i-1) == o.before && p.matchesAt(data, i) && p.bit&^o.seen != 0 && *oneAt(data, i+p.length) > ' ' {
			o.Field, o.expected, o.before = field, field+1, ','
			o.count++
			o.seen |= p.bit
			d.step, d.pos = i, i+p.length
			d.current = p.node
			return true
		}
	}
	if d.peek() == '}' {
		return o.close(d.pos)
	}
	return o.advance()
}

// advance is the slow path of Next.
func (o *ObjectReader) advance() bool {
	d, data := o.d, o.d.data
	i := skipSpace(data, d.pos)
	if byteAt(data, i) != o.before {
		return o.close(i)
	}
	i = skipSpace(data, i+1)
	if byteAt(data, i) != '"' {
		d.step = noStep
		if o.count == 0 && byteAt(data, i) == '}' {
			return o.close(i)
		}
		d.malformed(i, "a key")
		return false
	}
	o.count, o.before = o.count+1, ','
	if len(o.n.props) == 0 {
		return o.byName(i)
	}
	if field := o.n.findQuotedKey(data, i, o.expected); field >= 0 {
		d.step, d.pos = i, skipSpace(data, i+o.n.props[field].length)
		return o.declared(field, i)
	}
	return o.byName(i)
}

// byName reads the key at i, which may have escapes.
func (o *ObjectReader) byName(i int) bool {
	d, data := o.d, o.d.data
	d.step, d.pos = noStep, i
	name, _ := d.scanText()
	colon := skipSpace(data, d.pos)
	if byteAt(data, colon) != ':' || d.stopped {
		d.malformed(colon, "a colon")
		return false
	}
	d.step, d.pos = i, skipSpace(data, colon+1)
	if field := o.n.names.find(name); field >= 0 {
		return o.declared(field, i)
	}
	return o.undeclared(name, i)
}

// findQuotedKey returns the property whose quotedKey is at i. It tries only a few, starting at
// expected, and returns -1 if none of them matches.
func (n *node) findQuotedKey(data []byte, i, expected int) int {
	for range min(len(n.props), 12) {
		if expected == len(n.props) {
			expected = 0
		}
		p, quick := &n.props[expected], i+16 <= len(data)
		if (!quick || p.matchesAt(data, i)) && (quick && p.length <= 16 || bytes.HasPrefix(data[i:], []byte(p.quotedKey))) {
			return expected
		}
		expected++
	}
	return -1
}

func (o *ObjectReader) declared(field, key int) bool {
	d, p := o.d, &o.n.props[field]
	word := &o.seen
	if field >= 64 {
		word = &d.seen[o.seenBase+field>>6-1]
	}
	if *word>>(field&63)&1 != 0 {
		d.duplicate(key)
		return false
	}
	*word |= 1 << (field & 63)
	o.Field, o.expected = field, field+1
	d.current = p.node
	switch {
	case !p.needsCheck:
	case d.tolerance >= tolerateExceptConst:
		if p.node.source.Never || p.NullTolerated && d.peek() == 'n' {
			d.current = anything
		}
	case p.forbiddenIn(d.options.Direction):
		d.refuseDirection(key)
	}
	return !d.stopped
}

func (o *ObjectReader) undeclared(name []byte, key int) bool {
	d, n := o.d, o.n
	o.Field, o.key, o.text = Undeclared, key, name
	if !o.intoMap {
		d.keys = append(d.keys, keyRecord{maphash.Bytes(seeds[0], name), key})
	}
	if d.options.DistinctKeys && d.tolerance == strict {
		d.checkDistinct(n, name, key)
	}

	var applies *node
	forbidden := false
	for i, entry := range n.patterns {
		if !d.matches(entry.pattern, name, key) {
			continue
		}
		if applies != nil {
			d.apply(applies, false)
			d.watch(len(d.data)) // where the value ends is not known here
			// Checking the value may have overwritten the name.
			name = content(d.data[key:stringEnd(d.data, key)], &d.scratch)
			o.text = name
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
	d.current = cmp.Or(applies, anything)
	return !d.stopped
}

// checkDistinct refuses an undeclared key that differs from a declared one only in case.
func (d *Decoder) checkDistinct(n *node, name []byte, key int) {
	for _, declared := range n.names.names {
		if bytes.EqualFold(name, []byte(declared)) && d.countViolation() {
			d.report("ambiguous", key, "differs only in case from the property "+declared)
		}
	}
}

// skippedMember is the node for the value of a key that additionalProperties: false refuses or
// tolerates. It accepts every value, but unlike the node anything it counts as evaluated.
var skippedMember = func() *node { n := *anything; return &n }()

// evaluates reports whether a keyword of the schema applies to the current member.
func (o *ObjectReader) evaluates() bool {
	if o.Field == Undeclared {
		return o.d.current != anything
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
	if len(d.keys) > o.keyBase+1 {
		d.checkKeys(d.keys[o.keyBase:])
	}
	d.keys = d.keys[:o.keyBase]
	d.pos = i + 1
	d.ascend()
	if n.required[d.options.Direction]&^o.seen != 0 || n.requiresMore {
		o.checkRequired()
	}
	d.seen = d.seen[:o.seenBase]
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
			word = d.seen[o.seenBase+i/64-1]
		}
		p := &o.n.props[i]
		if word>>(i%64)&1 == 0 && p.requiredIn(d.options.Direction) && d.countViolation() {
			d.reportKey(p.Name, "required", o.start, "is required")
		}
	}
}

// keyRecord is an undeclared key, kept to find duplicates.
type keyRecord struct {
	hash   uint64
	offset int
}

// checkKeys finds duplicates among an object's undeclared keys, with a hash table that is at most half full.
func (d *Decoder) checkKeys(keys []keyRecord) {
	size := 2 << bits.Len(uint(len(keys)))
	slots := append(d.slots[:0], make([]int32, size)...)
	d.slots = slots
	for i, key := range keys {
		slot := int(key.hash) & (size - 1)
		for ; slots[slot] != 0; slot = (slot + 1) & (size - 1) {
			if other := keys[slots[slot]-1]; other.hash == key.hash && bytes.Equal(Unquote(d.data[key.offset:]), Unquote(d.data[other.offset:])) {
				d.duplicate(key.offset)
				return
			}
		}
		slots[slot] = int32(i + 1)
	}
}

func (d *Decoder) duplicate(key int) {
	d.step = key
	d.abort("duplicateKey", key, "occurs twice in its object")
}
