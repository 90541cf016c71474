package wire

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"strings"
	"time"
)

// The methods in this file write Go scalars.

// Bool writes a boolean.
func (e *Encoder) Bool(key string, v bool) {
	buf, start := e.reserve(len(key)+8), e.n+len(key)
	putKey(buf, e.n, key)
	word, length := uint64(falseWord), len("false")
	if v {
		word, length = trueWord, len("true")
	}
	store(buf, start, word)
	e.endWord(key, start, length, Boolean)
}

const numberRoom = 48

// Int64 writes an integer.
func (e *Encoder) Int64(key string, v int64) {
	buf, start := e.reserve(len(key)+numberRoom), e.n+len(key)
	putKey(buf, e.n, key)
	if uint64(v) < 1e9 {
		e.n = putMedium(buf, start, uint64(v))
	} else {
		e.n = putInt(buf, start, v)
	}
	if e.checking {
		e.checkInteger(key, start, v)
	}
}

// Uint64 writes an integer.
func (e *Encoder) Uint64(key string, v uint64) {
	if v <= math.MaxInt64 {
		e.Int64(key, int64(v))
		return
	}
	length := putUint(e.room(key, numberRoom), 0, v)
	e.n += length
	e.checkText(key, e.n-length)
}

// Int32 writes an integer.
func (e *Encoder) Int32(key string, v int32) { e.Int64(key, int64(v)) }

// Int16 writes an integer.
func (e *Encoder) Int16(key string, v int16) { e.Int64(key, int64(v)) }

// Int8 writes an integer.
func (e *Encoder) Int8(key string, v int8) { e.Int64(key, int64(v)) }

// Uint32 writes an integer.
func (e *Encoder) Uint32(key string, v uint32) { e.Int64(key, int64(v)) }

// Uint16 writes an integer.
func (e *Encoder) Uint16(key string, v uint16) { e.Int64(key, int64(v)) }

// Uint8 writes an integer.
func (e *Encoder) Uint8(key string, v uint8) { e.Int64(key, int64(v)) }

// QuotedInt64 writes an integer as a string.
func (e *Encoder) QuotedInt64(key string, v int64) {
	room := e.room(key, numberRoom)
	e.quote(key, putInt(room, 1, v)-1, noFormat)
}

// QuotedUint64 writes a version, or another integer as a string.
func (e *Encoder) QuotedUint64(key string, v uint64) {
	room := e.room(key, numberRoom)
	e.quote(key, putUint(room, 1, v)-1, noFormat)
}

// quote adds the quotes around ASCII that needs no escape, and starts at the second byte of the room.
func (e *Encoder) quote(key string, length int, format knownFormat) {
	start := e.n
	e.buf[start], e.buf[start+length+1] = '"', '"'
	e.n += length + 2
	if e.checking {
		e.checkPlain(key, start, format)
	}
}

var numberSchema = Schema{Types: Number}

// Decimal writes a number exactly. An empty one is 0.
func (e *Encoder) Decimal(key string, v json.Number) {
	if v == "" {
		v = "0"
	}
	text := strings.TrimSpace(string(v))
	e.write(key, text)
	if !numberSchema.Accepts(e.buf[e.n-len(text):e.n], nil) {
		e.failAt(key, "is not a number")
	}
	e.checkText(key, e.n-len(text))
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

// UUID writes a string of the format uuid.
func (e *Encoder) UUID(key string, id [16]byte) {
	room := e.room(key, 38)
	putUUID((*[36]byte)(room[1:]), &id)
	e.quote(key, 36, uuidFormat)
}

func putDate(room []byte, year int, month time.Month, day int) {
	putPair(room, uint64(year/100))
	putPair(room[2:], uint64(year%100))
	putPair(room[5:], uint64(month))
	putPair(room[8:], uint64(day))
	room[4], room[7] = '-', '-'
}

// Date writes a string of the format date.
func (e *Encoder) Date(key string, v Date) {
	year, month, day := time.Date(v.Year, v.Month, v.Day, 0, 0, 0, 0, time.UTC).Date()
	if v != (Date{year, month, day}) || year < 0 || year > 9999 {
		e.failAt(key, "is not a date of the years 0 to 9999")
		return
	}
	room := e.room(key, 12)
	putDate(room[1:], year, month, day)
	e.quote(key, 10, dateFormat)
}

// Time writes a string of the format date-time.
func (e *Encoder) Time(key string, t time.Time) {
	room := e.room(key, 48)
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
		e.failAt(key, "is not a time of the years 0 to 9999")
		return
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
	e.quote(key, n, timeFormat)
}
