package wire

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"
)

// checkUnique checks the valid array that spans from start to pos.
func (d *Decoder) checkUnique(start int) {
	d.countReread(d.pos - start)
	// Only fingerprints are remembered, and only they know a file by its content.
	if d.memo.outcomes == nil && d.options.Attachments == nil && d.itemsClearlyDiffer(start) {
		return
	}
	fingerprints := d.fingerprints[:0]
	var c cursor
	for more := c.first(d.data, start); more; {
		f, end := d.fingerprint(c.value)
		fingerprints, more = append(fingerprints, f), c.next(end)
	}
	d.fingerprints = fingerprints
	slices.SortFunc(fingerprints, func(a, b Fingerprint) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	if len(slices.Compact(fingerprints)) < len(fingerprints) {
		d.refuse("uniqueItems", start, "must not repeat an item")
	}
}

// itemsClearlyDiffer reports whether the items of the array at start all have different rough hashes.
func (d *Decoder) itemsClearlyDiffer(start int) bool {
	hashes := d.hashes[:0]
	var c cursor
	for more := c.first(d.data, start); more; {
		hash, end := d.roughHash(c.value)
		hashes, more = append(hashes, hash|1), c.next(end) // 0 marks a free slot
	}
	// A table that is at most half full follows the hashes.
	count, size := len(hashes), 2<<bits.Len(uint(len(hashes)))
	hashes = append(hashes, make([]uint64, size)...)
	if cap(hashes) < maxPooled {
		d.hashes = hashes
	}
	table := hashes[count:]
	for _, hash := range hashes[:count] {
		slot := slotOf(hash*digestSeeds[2], size)
		for ; table[slot] != 0; slot = (slot + 1) & (size - 1) {
			if table[slot] == hash {
				return false
			}
		}
		table[slot] = hash
	}
	return true
}

// roughHash adds up the hashes of the keys and scalars in the valid value at i, and returns where it
// ends. That ignores their arrangement, and so is much quicker than a fingerprint. Equal values
// have equal sums.
func (d *Decoder) roughHash(i int) (sum uint64, end int) {
	data := d.data
	for depth := 0; ; {
		end = i + 1
		switch typeOf[data[i]] {
		case String:
			var text []byte
			text, end = d.stringAt(i)
			sum += maphash.Bytes(seeds[0], text)
		case Integer:
			end = valueEnd(data, i)
			x := parseDecimal(data[i:end])
			digits := appendDigits(appendDigits(0, x.head), x.tail)
			sum += mix(uint64(digits), uint64(x.exponent*4+x.sign()))
		case Boolean, Null:
			end = valueEnd(data, i)
			sum += mix(uint64(data[i]), 1<<32)
		case Array, Object:
			depth++
		default:
			if data[i]|0x20 == '}' {
				depth--
			}
		}
		if depth == 0 {
			return sum, end
		}
		i = end
	}
}

// appendDigits returns v followed by some digits, which may overflow.
func appendDigits(v int64, digits []byte) int64 {
	for _, digit := range digits {
		v = v*10 + int64(digit-'0')
	}
	return v
}
