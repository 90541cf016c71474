package wire

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// The methods in this file write Go scalars.

// Bool writes a boolean.
func (e *Encoder) Bool(key string, v bool) {
	word := "false"
	if v {
		word = "true"
	}
	e.write(key, word)
}

// String writes a string, which must be valid UTF-8.
func (e *Encoder) String(key, s string) {
	room := e.begin(key, len(s)+16)
	room[0] = '"'
	plain := copyPlain(room[1:], s)
	if plain == len(s) {
		room[plain+1] = '"'
		e.n += plain + 2
		return
	}
	e.n += plain + 1
	if !e.escape(s[plain:]) {
		e.failAt(key, "is not valid UTF-8")
	}
}

func word(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// copyPlain copies s up to its first special byte, and returns how far that is.
// It may write up to 8 bytes past that.
func copyPlain(room []byte, s string) int {
	if len(s) < 8 {
		for i := range len(s) {
			if escapeOf[s[i]] != 0 {
				return i
			}
			room[i] = s[i]
		}
		return len(s)
	}
	// The last word overlaps the one before, which is known to be plain.
	for i, last := 0, len(s)-8; ; i = min(i+8, last) {
		w := word(s, i)
		binary.LittleEndian.PutUint64(room[i:i+8], w)
		if flags := specials(w); flags != 0 {
			return i + bits.TrailingZeros64(flags)>>3
		}
		if i == last {
			return len(s)
		}
	}
}

// escapeOf is the letter that follows a byte's backslash, or 0 for a plain byte.
var escapeOf = func() (table [256]byte) {
	for c := range table {
		if special(byte(c)) {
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

// escape writes s, which starts with a special byte, and the closing quote.
func (e *Encoder) escape(s string) (valid bool) {
	for {
		if len(e.buf)-e.n < len(s)+16 {
			e.grow(len(s) + 16)
		}
		room := e.buf[e.n:]
		if s == "" {
			room[0] = '"'
			e.n++
			return true
		}
		read, written := 1, 2
		switch c := s[0]; {
		case c >= utf8.RuneSelf:
			for read = 0; read < len(s) && s[read] >= utf8.RuneSelf; {
				size := sequenceLength(s, read)
				if size == 0 {
					return false
				}
				read += size
			}
			written = copy(room, s[:read])
		case escapeOf[c] == 'u':
			written = copy(room, `\u0000`)
			room[4], room[5] = hexDigits[c>>4], hexDigits[c&15]
		default:
			room[0], room[1] = '\\', escapeOf[c]
		}
		plain := copyPlain(room[written:], s[read:])
		e.n += written + plain
		s = s[read+plain:]
	}
}

// AppendString appends s to b as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(b []byte, s string) []byte {
	e := Encoder{buf: b[:cap(b)], n: len(b)}
	if cap(b)-len(b) < len(s)+16 {
		e.buf = append(b, make([]byte, len(s)+16)...)
		e.buf = e.buf[:cap(e.buf)]
	}
	if e.String("", s); e.err != nil {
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

// eightDigits spreads a number below 10^8 over eight bytes, the first digit in the low one.
func eightDigits(v uint64) uint64 {
	v = v/10000 | v%10000<<32
	hundreds := v * 10486 >> 20 & 0x0000007F0000007F
	v = hundreds | (v-100*hundreds)<<16
	tens := v * 103 >> 10 & 0x000F000F000F000F
	return tens | (v-10*tens)<<8
}

// putUint writes v, and returns its length. It needs 24 bytes of room.
func putUint(room []byte, v uint64) int {
	if v >= 1e8 {
		n := putUint(room, v/1e8)
		binary.LittleEndian.PutUint64(room[n:], eightDigits(v%1e8)|lowBits*'0')
		return n + 8
	}
	digits := eightDigits(v)
	zeros := bits.TrailingZeros64(digits|1<<56) &^ 7
	binary.LittleEndian.PutUint64(room, (digits|lowBits*'0')>>zeros)
	return 8 - zeros>>3
}

func putInt(room []byte, v int64) int {
	if v >= 0 {
		return putUint(room, uint64(v))
	}
	room[0] = '-'
	return 1 + putUint(room[1:], -uint64(v))
}

const numberRoom = 40

// Int64 writes an integer.
func (e *Encoder) Int64(key string, v int64) {
	n := putInt(e.begin(key, numberRoom), v)
	e.n += n
}

// Uint64 writes an integer.
func (e *Encoder) Uint64(key string, v uint64) {
	n := putUint(e.begin(key, numberRoom), v)
	e.n += n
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
	room := e.begin(key, numberRoom)
	e.quote(room, putInt(room[1:], v))
}

// QuotedUint64 writes a version, or another integer as a string.
func (e *Encoder) QuotedUint64(key string, v uint64) {
	room := e.begin(key, numberRoom)
	e.quote(room, putUint(room[1:], v))
}

// quote ends a string whose content has been put at room[1:].
func (e *Encoder) quote(room []byte, length int) {
	room[0], room[length+1] = '"', '"'
	e.n += length + 2
}

// Float64 writes a finite number, with the fewest digits that read back as it.
func (e *Encoder) Float64(key string, v float64) {
	room := e.begin(key, numberRoom)
	size := math.Abs(v)
	// Most numbers in APIs have a few decimal places. If millionths give the number
	// back, they are its shortest spelling: float64 tells all of 15 digits apart.
	if millionths := uint64(int64(size*1e6 + 0.5)); size < 1e9 && float64(int64(millionths))/1e6 == size {
		n := 0
		if v < 0 {
			room[0], n = '-', 1
		}
		n += putUint(room[n:], millionths/1e6)
		if fraction := eightDigits(millionths % 1e6 * 100); fraction != 0 {
			room[n] = '.'
			binary.LittleEndian.PutUint64(room[n+1:], fraction|lowBits*'0')
			n += 9 - bits.LeadingZeros64(fraction)>>3
		}
		e.n += n
		return
	}
	notation := byte('f')
	switch {
	case math.IsNaN(v) || math.IsInf(v, 0):
		e.failAt(key, "is not a finite number")
		return
	case size < 1e-6 || size >= 1e21:
		notation = 'e'
	}
	e.n += len(strconv.AppendFloat(room[:0], v, notation, -1, 64))
}

var numberSchema = Schema{Types: Number}

// Decimal writes a number exactly. An empty one is 0.
func (e *Encoder) Decimal(key string, v json.Number) {
	if v == "" {
		v = "0"
	}
	text := strings.TrimSpace(string(v))
	if e.write(key, text); !numberSchema.Accepts(e.buf[e.n-len(text):e.n], nil) {
		e.failAt(key, "is not a number")
	}
}

// hexOf spells four bytes as eight hexadecimal digits, the first in the low byte.
func hexOf(b []byte) uint64 {
	v := uint64(binary.LittleEndian.Uint32(b))
	v = (v | v<<16) & 0x0000FFFF0000FFFF
	v = (v | v<<8) & 0x00FF00FF00FF00FF
	v = (v>>4 | v<<8) & (lowBits * 15)
	return v + lowBits*'0' + (v+lowBits*6)>>4&lowBits*('a'-'0'-10)
}

// AppendUUID appends the usual spelling of a UUID.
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
	room := e.begin(key, 38)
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
	room := e.begin(key, 12)
	putDate(room[1:], year, month, day)
	e.quote(room, 10)
}

// Time writes a string of the format date-time.
func (e *Encoder) Time(key string, t time.Time) {
	room := e.begin(key, 48)
	offset := 0
	if t.Location() != time.UTC {
		// RFC 3339 has no seconds in an offset, and none of a day or more.
		if _, offset = t.Zone(); offset%60 != 0 || max(offset, -offset) >= 24*60*60 {
			t, offset = t.UTC(), 0
		}
	}
	year, month, day := t.Date()
	if year < 0 || year > 9999 {
		e.failAt(key, "is not a time of the years 0 to 9999")
		return
	}
	if offset != 0 || t.Nanosecond() != 0 {
		e.quote(room, len(t.AppendFormat(room[1:1], time.RFC3339Nano)))
		return
	}
	const daySeconds = 24 * 60 * 60
	second := uint64(t.Unix()+1e7*daySeconds) % daySeconds
	putDate(room[1:], year, month, day)
	putPair(room[12:], second/3600)
	putPair(room[15:], second/60%60)
	putPair(room[18:], second%60)
	room[11], room[14], room[17], room[20] = 'T', ':', ':', 'Z'
	e.quote(room, 20)
}

// Base64 writes bytes as a string of base64.
func (e *Encoder) Base64(key string, v []byte) {
	length := base64.StdEncoding.EncodedLen(len(v))
	room := e.begin(key, length+2)
	base64.StdEncoding.Encode(room[1:], v)
	e.quote(room, length)
}
