package wire

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"
)

// The functions in this file write Go scalars.

func (e *Encoder) writeNull(n *node, at int) int {
	store(e.buf, at, nullWord)
	if n != nil {
		e.checkLiteral(n, Null, at, at+len("null"))
	}
	return at + len("null")
}

func writeBool(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	end := putBool(e.buf, at, *as[bool](p))
	if n != nil {
		e.checkLiteral(n, Boolean, at, end)
	}
	return end
}

func putBool(buf []byte, at int, v bool) int {
	word, end := uint64(falseWord), at+len("false")
	if v {
		word, end = trueWord, at+len("true")
	}
	storeFour(buf, at, word)
	*oneAt(buf, at+4) = 'e'
	return end
}

func writeInteger[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](e *Encoder, _ *codec, n *node, p pointer, at int) int {
	v := int64(*as[T](p))
	end := putInt(e.buf, at, v)
	if n != nil {
		e.checkInteger(n, v, at, end)
	}
	return end
}

func writeUint64(e *Encoder, c *codec, n *node, p pointer, at int) int {
	if *as[uint64](p) <= math.MaxInt64 {
		return writeInteger[int64](e, c, n, p, at)
	}
	end := putUint(e.buf, at, *as[uint64](p))
	e.reread(n, at, end)
	return end
}

func writeQuotedInt64(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	return e.quote(n, at, putInt(e.buf[at+1:], 0, *as[int64](p)), noFormat)
}

func writeQuotedUint64(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	return e.quote(n, at, putUint(e.buf[at+1:], 0, *as[uint64](p)), noFormat)
}

// quote adds the quotes around ASCII that needs no escape, and starts one byte after start.
func (e *Encoder) quote(n *node, start, length int, format knownFormat) int {
	end := start + length + len(`""`)
	e.buf[start], e.buf[end-1] = '"', '"'
	if n != nil {
		e.checkPlain(n, format, start, end)
	}
	return end
}

var numberSchema = Schema{Types: Number}

// writeDecimal writes a number exactly. An empty one is 0.
func writeDecimal(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	end := put(e, at, strings.TrimSpace(cmp.Or(*as[string](p), "0")))
	if !numberSchema.Accepts(e.buf[at:end], nil) {
		e.failAt(at, "is not a number")
	}
	e.reread(n, at, end)
	return end
}

// hexOf returns four bytes as eight hexadecimal digits, the first in the low byte.
func hexOf(b []byte) uint64 {
	v := uint64(binary.LittleEndian.Uint32(b))
	v = (v | v<<16) & 0x0000FFFF0000FFFF
	v = (v | v<<8) & 0x00FF00FF00FF00FF
	v = (v>>4 | v<<8) & (lowBits * 15)
	return v + lowBits*'0' + (v+lowBits*6)>>4&lowBits*('a'-'0'-10)
}

// AppendUUID appends a UUID in the 8-4-4-4-12 form.
func AppendUUID(b []byte, id [16]byte) []byte {
	b = append(b, make([]byte, 36)...)
	putUUID((*[36]byte)(b[len(b)-36:]), &id)
	return b
}

func putUUID(room *[36]byte, id *[16]byte) {
	le := binary.LittleEndian
	second, third := hexOf(id[4:]), hexOf(id[8:])
	le.PutUint64(room[0:], hexOf(id[0:]))
	le.PutUint32(room[9:], uint32(second))
	le.PutUint32(room[14:], uint32(second>>32))
	le.PutUint32(room[19:], uint32(third))
	le.PutUint32(room[24:], uint32(third>>32))
	le.PutUint64(room[28:], hexOf(id[12:]))
	room[8], room[13], room[18], room[23] = '-', '-', '-', '-'
}

func writeUUID(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	putUUID((*[36]byte)(e.buf[at+1:]), as[[16]byte](p))
	return e.quote(n, at, 36, uuidFormat)
}
