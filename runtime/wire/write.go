package wire

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math"
	"strings"
	"time"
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
	word, end := uint64(falseWord), at+len("false")
	if *as[bool](p) {
		word, end = trueWord, at+len("true")
	}
	store(e.buf, at, word)
	if n != nil {
		e.checkLiteral(n, Boolean, at, end)
	}
	return end
}

func writeInteger[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](e *Encoder, _ *codec, n *node, p pointer, at int) (end int) {
	v := int64(*as[T](p))
	if uint64(v) < 1e9 {
		end = putMedium(e.buf, at, uint64(v))
	} else {
		end = putInt(e.buf, at, v)
	}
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

func writeRaw(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	return e.putRaw(n, *as[[]byte](p), at)
}

// putRaw writes JSON text, on one line. An empty one is null.
func (e *Encoder) putRaw(n *node, raw []byte, at int) int {
	if len(raw) == 0 {
		return e.writeNull(n, at)
	}
	if !(*Schema)(nil).Accepts(raw, &anyDepth) {
		e.failAt(at, "holds raw text that is not JSON")
		return at
	}
	end := put(e, at, raw)
	// In valid JSON a line break is always white space. In a stream it would end the value.
	if text := e.buf[at:end]; bytes.IndexByte(text, '\n') >= 0 || bytes.IndexByte(text, '\r') >= 0 {
		for i, c := range text {
			if c == '\n' || c == '\r' {
				text[i] = ' '
			}
		}
	}
	e.reread(n, at, end)
	return end
}

var anyDepth = Options{Limits: Limits{Depth: maxWrittenDepth}}

// writeForeign writes an x-go-type, through encoding/json.
func writeForeign(e *Encoder, c *codec, n *node, p pointer, at int) int {
	raw, err := json.Marshal(p.like(c.nilPointer))
	if err != nil {
		e.fail(err)
	}
	return e.putRaw(n, raw, at)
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

func putDate(room []byte, year int, month time.Month, day int) {
	putPair(room, uint64(year/100))
	putPair(room[2:], uint64(year%100))
	putPair(room[5:], uint64(month))
	putPair(room[8:], uint64(day))
	room[4], room[7] = '-', '-'
}

func writeDate(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	v := *as[Date](p)
	year, month, day := time.Date(v.Year, v.Month, v.Day, 0, 0, 0, 0, time.UTC).Date()
	if v != (Date{year, month, day}) || year < 0 || year > 9999 {
		e.failAt(at, "is not a date of the years 0 to 9999")
		return at
	}
	putDate(e.buf[at+1:], year, month, day)
	return e.quote(n, at, 10, dateFormat)
}

func writeTime(e *Encoder, _ *codec, rules *node, p pointer, at int) int {
	t, room := *as[time.Time](p), e.buf[at:at+scalarRoom]
	offset := 0
	if t.Location() != time.UTC {
		// RFC 3339 cannot write an offset that has seconds, or is a day or more.
		_, offset = t.Zone()
		if offset%60 != 0 || max(offset, -offset) >= 24*60*60 {
			t, offset = t.UTC(), 0
		}
	}
	year, month, day := t.Date()
	if year < 0 || year > 9999 {
		e.failAt(at, "is not a time of the years 0 to 9999")
		return at
	}
	const daySeconds = 24 * 60 * 60
	second := uint64(t.Unix()+int64(offset)+1e7*daySeconds) % daySeconds
	putDate(room[1:], year, month, day)
	putPair(room[12:], second/3600)
	putPair(room[15:], second/60%60)
	putPair(room[18:], second%60)
	room[11], room[14], room[17] = 'T', ':', ':'
	n := 20
	if nanos := uint64(t.Nanosecond()); nanos != 0 {
		room[n], room[n+9] = '.', '0'+byte(nanos%10)
		putDigits(room, n+1, eightDigits(nanos/10))
		for n += 10; room[n-1] == '0'; {
			n--
		}
	}
	room[n] = 'Z'
	if offset != 0 {
		room[n], room[n+3] = '+', ':'
		if offset < 0 {
			room[n], offset = '-', -offset
		}
		putPair(room[n+1:], uint64(offset/3600))
		putPair(room[n+4:], uint64(offset/60%60))
		n += 5
	}
	return e.quote(rules, at, n, timeFormat)
}
