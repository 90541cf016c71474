package wire

import (
	"bytes"
	"math/bits"
	"reflect"
	"sync"
)

// Decoding counts what it builds against [Limits.Memory]. Structs, lists and maps count at their
// size in Go. Strings, bytes and raw values take no more than their text, so the text counts
// instead, once for each branch of an anyOf that holds it.

// minAllocation is what a raw value of one byte takes.
const minAllocation = 8

// spend counts bytes that are about to be allocated. Past the limit, it stops the decoder.
func (d *Decoder) spend(bytes int) {
	d.memoryLeft -= bytes
	if d.memoryLeft < 0 {
		d.outOfMemory()
	}
}

// afford is spend for an allocation that is made only if it returns true.
func (d *Decoder) afford(bytes int) bool {
	d.spend(bytes)
	return !d.stopped
}

// spendOnce is spend for what reserve must not count again, such as text. A negative amount returns
// text that turned out to be shared.
func (d *Decoder) spendOnce(bytes int) {
	d.countedOnce += bytes
	d.spend(bytes)
}

// reserve counts the structs of an anyOf again, because encoding decodes its Original. It does so for
// one anyOf at a time, so only the largest counts.
func (d *Decoder) reserve(bytes int) {
	if more := bytes - d.reserved; more > 0 {
		d.reserved = bytes
		d.spendOnce(more)
	}
}

// A Go map has a header, and a table with groups of slots.
const mapHeaderSize, groupSlots = 48, 8

// tableSize estimates the memory of a map without its header. A large one may be only half full.
func tableSize(entries, valueSize int) int {
	const keySize, maxInSlot, pointerSize = 17, 128, 8
	outside := 0
	if valueSize > maxInSlot {
		outside, valueSize = entries*valueSize, pointerSize
	}
	slots := groupSlots * min(entries, 1)
	if entries > slots {
		slots = 2 * entries
	}
	return slots*(keySize+valueSize) + outside
}

// foreignSize estimates the memory that encoding/json takes to decode text into a t.
func foreignSize(t reflect.Type, text []byte) int {
	const valueSize = 32 // an interface value, and what it points to
	containers := bytes.Count(text, []byte("{")) + bytes.Count(text, []byte("["))
	values := bytes.Count(text, []byte(","))
	if containers == 0 {
		return valueSize
	}
	widest, known := widestElements.Load(t)
	if !known {
		widest = widestElement(t, map[reflect.Type]bool{})
		widestElements.Store(t, widest)
	}
	size, _ := widest.(int)
	// Only a container, or null, can stand for a wide element.
	return (containers+bytes.Count(text, []byte("null")))*max(size, 2*valueSize) + values*valueSize
}

var widestElements sync.Map

// widestElement returns the size of the largest thing that a pointer, a slice or a map in t refers to.
func widestElement(t reflect.Type, seen map[reflect.Type]bool) (size int) {
	if seen[t] {
		return 0
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Array:
		return max(int(t.Elem().Size()), widestElement(t.Elem(), seen))
	case reflect.Struct:
		for field := range t.Fields() {
			size = max(size, widestElement(field.Type, seen))
		}
	}
	return size
}

// copies holds the copies of parts of the text that decoded values share.
type copies struct {
	// total counts the bytes that were copied.
	total   int
	windows map[window][]byte
}

// window is the text from index<<scale to (index+2)<<scale.
type window struct{ scale, index int }

// shares reports whether the next copy of a size is part of a window.
func (c *copies) shares(data []byte, size int) bool {
	const minShared = 64
	return c.total >= 2*len(data) && size >= minShared
}

// copyOf returns a copy of data[start:end]. Each level of a recursive anyOf may hold the rest of the
// text. So once the text has been copied twice over, values of about the same size and place share
// a window. A value then keeps at most four times its own size alive.
func (c *copies) copyOf(data []byte, start, end int) []byte {
	if !c.shares(data, end-start) {
		c.total += end - start
		return bytes.Clone(data[start:end])
	}
	scale := bits.Len(uint(end - start - 1))
	w, from := window{scale, start >> scale}, start>>scale<<scale
	if c.windows == nil {
		c.windows = map[window][]byte{}
	}
	if c.windows[w] == nil {
		c.windows[w] = bytes.Clone(data[from:min(from+2<<scale, len(data))])
		c.total += len(c.windows[w])
	}
	return c.windows[w][start-from : end-from : end-from]
}
