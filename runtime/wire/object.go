package wire

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"slices"
)

// property is a Property made ready for use.
type property struct {
	// words and masks match the first 16 bytes of `"name":`, and rest the others.
	words, masks [2]uint64
	rest         string
	length       int
	node         *node
	// guarded is set where the key itself may be refused.
	guarded bool
	*Property
}

func newProperty(declared *Property, n *node) property {
	spelled := append(AppendString(nil, declared.Name), ':')
	var text, mask [16]byte
	head := copy(text[:], spelled)
	for i := range head {
		mask[i] = 0xFF
	}
	le := binary.LittleEndian
	return property{
		words: [2]uint64{le.Uint64(text[:]), le.Uint64(text[8:])},
		masks: [2]uint64{le.Uint64(mask[:]), le.Uint64(mask[8:])},
		rest:  string(spelled[head:]), length: len(spelled),
		node: n, guarded: declared.ReadOnly || declared.WriteOnly || n.source.Never, Property: declared,
	}
}

// startsAt reports whether the key and its colon stand at i, in their usual spelling.
func (p *property) startsAt(data []byte, i int) bool {
	if i+16 > len(data) {
		return false
	}
	head := data[i : i+16]
	return (binary.LittleEndian.Uint64(head)&p.masks[0]^p.words[0])|(binary.LittleEndian.Uint64(head[8:])&p.masks[1]^p.words[1]) == 0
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
	key   int
	count int
	// expected is the property that most likely comes next.
	expected int
	seen     uint64
	// keyBase and seenBase are where this object's share of the Decoder's stacks begins.
	keyBase, seenBase int
}

func (o *ObjectReader) open(d *Decoder, n *node) {
	o.d = d
	if !d.descend() {
		return
	}
	o.n, o.start, o.keyBase, o.seenBase = n, d.pos, len(d.keys), len(d.seen)
	for i := 64; i < len(n.props); i += 64 {
		d.seen = append(d.seen, 0)
	}
}

// Next moves to the next member, whose value the caller must then read. At the
// end of the object it applies the keywords that wait for that, and returns false.
func (o *ObjectReader) Next() bool {
	d, n := o.d, o.n
	if n == nil || d.stopped {
		return false
	}
	data, i := d.data, d.pos
	if o.count > 0 && byteAt(data, i) != ',' {
		if i = skipSpace(data, i); byteAt(data, i) != ',' {
			return o.close(i)
		}
	}
	i = skipSpace(data, i+1)

	// Keys mostly come in the order of the schema, so that one is tried first.
	field := o.expected
	if field >= len(n.props) || !n.props[field].startsAt(data, i) {
		return o.nextByName(i)
	}
	p := &n.props[field]
	if p.rest != "" && !(i+p.length <= len(data) && string(data[i+16:i+p.length]) == p.rest) {
		return o.nextByName(i)
	}
	o.count++
	d.step(i)
	d.pos = skipSpace(data, i+p.length)
	if bit := uint64(1) << uint(field); bit&^o.seen != 0 && !p.guarded {
		o.Field, o.expected, o.seen, d.at = field, field+1, o.seen|bit, p.node
		return true
	}
	return o.declared(field, i)
}

// nextByName reads the key at i, which is not the expected one.
func (o *ObjectReader) nextByName(i int) bool {
	d := o.d
	d.step(noStep)
	if c := byteAt(d.data, i); c == '}' && o.count == 0 {
		return o.close(i)
	} else if c != '"' {
		d.malformed(i, "a key")
		return false
	}
	d.pos = i
	name, _ := d.scanText()
	colon := skipSpace(d.data, d.pos)
	if byteAt(d.data, colon) != ':' || d.stopped {
		d.malformed(colon, "a colon")
		return false
	}
	o.count++
	d.step(i)
	d.pos = skipSpace(d.data, colon+1)
	if field := o.n.names.find(name); field >= 0 {
		return o.declared(field, i)
	}
	return o.undeclared(name, i)
}

func (o *ObjectReader) declared(field, key int) bool {
	d, p := o.d, &o.n.props[field]
	word := &o.seen
	if field >= 64 {
		word = &d.seen[o.seenBase+field/64-1]
	}
	if *word>>(field%64)&1 != 0 {
		d.duplicate(key)
		return false
	}
	*word |= 1 << (field % 64)
	o.Field, o.key, o.expected, d.at = field, key, field+1, p.node
	switch {
	case !p.guarded:
	case d.tolerance >= tolerateButTags:
		if p.node.source.Never {
			d.at = anything
		}
	case p.ReadOnly && d.options.Direction == Request:
		d.refuse("readOnly", key, "is read-only")
	case p.WriteOnly && d.options.Direction == Response:
		d.refuse("writeOnly", key, "is write-only")
	}
	return !d.stopped
}

func (o *ObjectReader) undeclared(name []byte, key int) bool {
	d, n := o.d, o.n
	o.Field, o.key = Undeclared, key
	d.keys = append(d.keys, keyRecord{maphash.Bytes(seeds[0], name), key})

	var applies *node
	for _, entry := range n.patterns {
		if !d.matches(entry.pattern, name, key) {
			continue
		}
		if applies != nil {
			d.apply(applies, false)
			name = o.name() // checking the value may have written over it
		}
		applies = entry.node
	}
	if applies == nil && n.additional != nil {
		if applies = n.additional; applies.source.Never {
			if applies = refused; d.tolerance < tolerateButTags {
				d.refuse("additionalProperties", key, undeclaredMessage)
			}
		}
	}
	d.at = cmp.Or(applies, anything)
	return !d.stopped
}

// refused stands for the value of a key that is refused or tolerated: it is
// read like anything, and counts as evaluated.
var refused = func() *node { n := *anything; return &n }()

func (o *ObjectReader) name() []byte {
	return content(o.d.data[o.key:stringEnd(o.d.data, o.key)], &o.d.scratch)
}

// evaluates reports whether a keyword of the schema applies to the current member.
func (o *ObjectReader) evaluates() bool {
	if o.Field == Undeclared {
		return o.d.at != anything
	}
	return o.n.props[o.Field].Schema != nil
}

func (o *ObjectReader) close(i int) bool {
	d, n := o.d, o.n
	if byteAt(d.data, i) != '}' {
		d.step(noStep)
		d.malformed(i, "a comma or a closing brace")
		return false
	}
	if len(d.keys) > o.keyBase {
		d.checkKeys(d.keys[o.keyBase:])
		d.keys = d.keys[:o.keyBase]
	}
	d.pos = i + 1
	d.ascend()
	if n.required[d.options.Direction]&^o.seen != 0 || len(n.props) > 64 {
		o.checkRequired()
		d.seen = d.seen[:o.seenBase]
	}
	if o.count > n.maxProps || o.count < n.minProps && !d.options.Partial {
		d.badCount(o.start, o.count, n.minProps, n.maxProps, "Properties", "property", "properties")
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
		if word>>(i%64)&1 == 0 && p.requiredIn(d.options.Direction) && d.fault() {
			d.listKey(p.Name, "required", o.start, "is required")
		}
	}
}

// keyRecord is an undeclared key, kept to find duplicates.
type keyRecord struct {
	hash   uint64
	offset int
}

func (d *Decoder) checkKeys(keys []keyRecord) {
	// Among few keys each meets all before it; among many, only those of its hash.
	sorted := len(keys) > 24
	if sorted {
		slices.SortFunc(keys, func(a, b keyRecord) int {
			if a.hash < b.hash {
				return -1
			}
			return cmp.Compare(a.hash, b.hash)
		})
	}
	for i, key := range keys {
		for j := i - 1; j >= 0 && (!sorted || keys[j].hash == key.hash); j-- {
			if keys[j].hash == key.hash && bytes.Equal(Unquote(d.data[key.offset:]), Unquote(d.data[keys[j].offset:])) {
				d.duplicate(max(key.offset, keys[j].offset))
				return
			}
		}
	}
}

func (d *Decoder) duplicate(key int) {
	d.step(key)
	d.abort("duplicateKey", key, "occurs twice in its object")
}
