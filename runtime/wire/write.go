package wire

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// The methods in this file write Go scalars.

// Bool writes a boolean.
func (e *Encoder) Bool(key string, v bool) {
	word, length := uint64(falseWord), len("false")
	if v {
		word, length = trueWord, len("true")
	}
	n := e.begin(key, 8)
	store(e.buf, n, word)
	e.n = n + length
}

// String writes a string, which must be valid UTF-8.
func (e *Encoder) String(key, text string) {
	s := []byte(text)
	n := e.begin(key, len(s)+16) + 1
	buf := e.buf
	*oneAt(buf, n-1) = '"'
	// The string is copied while it is scanned. Its last piece overlaps the one before.
	var flags uint64
	switch last := len(s) - 8; {
	case last >= 0:
		for i := 0; i < last && flags == 0; i += 8 {
			w := load(s, i)
			store(buf, n+i, w)
			flags = specialBytes(w)
		}
		w := load(s, last)
		store(buf, n+last, w)
		flags |= specialBytes(w)
	case len(s) >= 4:
		head, tail := fourAt(s, 0), fourAt(s, len(s)-4)
		*fourAt(buf, n), *fourAt(buf, n+len(s)-4) = *head, *tail
		flags = specialBytes(uint64(binary.LittleEndian.Uint32(head[:])) | uint64(binary.LittleEndian.Uint32(tail[:]))<<32)
	default:
		for i, c := range s {
			*oneAt(buf, n+i), flags = c, flags|uint64(escapeOf[c])
		}
	}
	if flags == 0 {
		*oneAt(buf, n+len(s)), e.n = '"', n+len(s)+1
		return
	}
	valid := e.escape(n, s)
	if !valid {
		e.failAt(key, "is not valid UTF-8")
	}
}

// escapeOf is the letter that follows a byte's backslash, or 0 for a plain byte.
var escapeOf = func() (table [256]byte) {
	for c := range table {
		if isSpecial(byte(c)) {
			table[c] = 'u'
		}
	}
	for letter, c := range escapes {
		if c != 0 && c != '/' {
			table[c] = byte(letter)
		}
	}
	return table
}()

const hexDigits = "0123456789abcdef"

// copyPlain copies s[i:] to buf[n:] eight bytes at a time, and returns the number of bytes before
// the first special one. buf must have room for them and eight more.
func copyPlain(buf []byte, n int, s []byte, i int) int {
	start, shift := i, n-i
	for last := len(s) - 8; i <= last; i += 8 {
		w := load(s, i)
		store(buf, i+shift, w)
		if flags := specialBytes(w); flags != 0 {
			return i + firstFlag(flags) - start
		}
	}
	return i - start
}

// escape writes the content of a string at n, with escapes. String has made room for the unescaped content.
func (e *Encoder) escape(n int, s []byte) (valid bool) {
	buf := e.buf
	for i := 0; ; {
		plain := copyPlain(buf, n, s, i)
		i, n = i+plain, n+plain
		if i == len(s) {
			buf[n], e.n = '"', n+1
			return true
		}
		c := s[i]
		switch letter := escapeOf[c]; {
		case letter == 0:
			buf[n], i, n = c, i+1, n+1
		case c >= utf8.RuneSelf:
			end, _ := scanUTF8(s, i)
			if end == i {
				return false
			}
			i, n = end, n+copy(buf[n:], s[i:end])
		default:
			if need := len(s) - i + 24; len(buf)-n < need {
				e.n = n
				e.grow(need)
				buf = e.buf
			}
			buf[n], buf[n+1], i, n = '\\', letter, i+1, n+2
			if letter == 'u' {
				buf[n], buf[n+1], buf[n+2], buf[n+3], n = '0', '0', hexDigits[c>>4], hexDigits[c&15], n+4
			}
		}
	}
}

// AppendString appends s to b as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(b []byte, s string) []byte {
	b = slices.Grow(b, len(s)+24)
	e := Encoder{buf: b[:cap(b)], n: len(b)}
	e.String("", s)
	if e.err != nil {
		return AppendString(b, strings.ToValidUTF8(s, "\uFFFD"))
	}
	return e.buf[:e.n]
}

// digitPairs holds the two digits of each number below 100, the first in the low byte.
var digitPairs = func() (pairs [100]uint16) {
	for i := range pairs {
		pairs[i] = uint16('0'+i/10) | uint16('0'+i%10)<<8
	}
	return pairs
}()

func putPair(room []byte, v uint64) { binary.LittleEndian.PutUint16(room, digitPairs[v]) }

// putUint writes v at n, where there is room for 24 bytes, and returns where it ends.
func putUint(buf []byte, n int, v uint64) int {
	switch {
	case v < 100:
		single := int(v-10) >> 63 // -1 for one digit
		store(buf, n, uint64(digitPairs[v])>>(single&8))
		return n + 2 + single
	case v >= 1e8:
		n = putUint(buf, n, v/1e8)
		store(buf, n, eightDigits(v%1e8)|lowBits*'0')
		return n + 8
	}
	digits := eightDigits(v)
	zeros := bits.TrailingZeros64(digits|1<<56) & 56
	store(buf, n, (digits|lowBits*'0')>>zeros)
	return n + 8 - zeros>>3
}

const numberRoom = 48

// Int64 writes an integer.
func (e *Encoder) Int64(key string, v int64) {
	n := e.begin(key, numberRoom)
	if v < 0 {
		*oneAt(e.buf, n), n, v = '-', n+1, -v
	}
	e.n = putUint(e.buf, n, uint64(v))
}

// Uint64 writes an integer.
func (e *Encoder) Uint64(key string, v uint64) {
	n := e.begin(key, numberRoom)
	e.n = putUint(e.buf, n, v)
}

// Int32 writes an integer.
func (e *Encoder) Int32(key string, v int32) { e.Int64(key, int64(v)) }

// Int16 writes an integer.
func (e *Encoder) Int16(key string, v int16) { e.Int64(key, int64(v)) }

// Int8 writes an integer.
func (e *Encoder) Int8(key string, v int8) { e.Int64(key, int64(v)) }

// Uint32 writes an integer.
func (e *Encoder) Uint32(key string, v uint32) { e.Uint64(key, uint64(v)) }

// Uint16 writes an integer.
func (e *Encoder) Uint16(key string, v uint16) { e.Uint64(key, uint64(v)) }

// Uint8 writes an integer.
func (e *Encoder) Uint8(key string, v uint8) { e.Uint64(key, uint64(v)) }

// QuotedInt64 writes an integer as a string.
func (e *Encoder) QuotedInt64(key string, v int64) {
	e.write(key, `"`)
	e.Int64("", v)
	e.write("", `"`)
}

// QuotedUint64 writes a version, or another integer as a string.
func (e *Encoder) QuotedUint64(key string, v uint64) {
	room := e.room(key, numberRoom)
	e.quote(room, putUint(room, 1, v)-1)
}

// quote adds the quotes around a string whose content is at room[1:].
func (e *Encoder) quote(room []byte, length int) {
	room[0], room[length+1] = '"', '"'
	e.n += length + 2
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
	e.quote(room, 36)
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
	e.quote(room, 10)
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
		store(room, n+1, eightDigits(nanos/10)|lowBits*'0')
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
	e.quote(room, n)
}

// Base64 writes bytes as a string of base64.
func (e *Encoder) Base64(key string, v []byte) {
	length := base64.StdEncoding.EncodedLen(len(v))
	room := e.room(key, length+2)
	base64.StdEncoding.Encode(room[1:], v)
	e.quote(room, length)
}
