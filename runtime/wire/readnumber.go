package wire

import (
	"encoding/json"
	"math"
	"strconv"
)

// The readers in this file turn a number into a Go value. number.go scans and checks it.

func (d *Decoder) readDecimal(n *node) json.Number {
	start := d.pos
	n = d.enter(n, Integer)
	if n == nil {
		return ""
	}
	d.readNumber(n)
	return json.Number(d.copyString(d.data[start:d.pos]))
}

func readFloat(d *Decoder, _ *codec, n *node, p pointer, i int) int {
	if s, end, count := d.scanDigits(i); n.onePass&Number != 0 && d.isShortNumber(i, end, count) && !d.watched(i) {
		if f := s.float(); n.number.acceptsFloat(f) {
			*as[float64](p) = withSign(f, *oneAt(d.data, i))
			return end
		}
	}
	d.pos = i
	*as[float64](p) = withSign(d.readFloat(n), byteAt(d.data, i))
	return d.pos
}

// withSign restores the sign of -0, which its digits lose. first is the first byte of the number.
func withSign(f float64, first byte) float64 {
	return math.Float64frombits(math.Float64bits(f) | uint64(either(first == '-', 1, 0))<<63)
}

func (d *Decoder) readFloat(n *node) float64 {
	start := d.pos
	n = d.enter(n, Integer)
	if n == nil {
		return 0
	}
	s := d.scanNumber()
	if s.places >= 0 {
		f := s.float()
		if !n.number.acceptsFloat(f) || n.types&Number == 0 || d.watched(start) {
			d.checkNumber(n, s, start)
			// float64 distinguishes all numbers of 15 digits.
			if max(s.digits, -s.digits) >= 1e15 {
				return d.nearestValid(n, f, start)
			}
		}
		return f
	}
	d.checkNumber(n, s, start)
	if d.stopped {
		return 0
	}
	f, err := strconv.ParseFloat(string(d.data[start:d.pos]), 64)
	if err != nil {
		d.outOfRange(start, "a number that fits float64")
		return 0
	}
	return d.nearestValid(n, f, start)
}

// readInteger reads an integer of any size.
func readInteger(d *Decoder, c *codec, n *node, p pointer, i int) int {
	// Fast path: most integers have no sign, fraction or exponent.
	w := d.word(i)
	v, end, next := int64(byte(w)-'0'), i+1, byte(w>>8)
	if v > 0 && next-'0' <= 9 && v <= 9 {
		if flags := nonDigits(w); flags != 0 {
			count := firstOfFlags(flags)
			v, end, next = valueOfFirst(w, count), i+count, byte(w>>(8*count&63))
		} else {
			for v, end = valueOfDigits(w), i+8; ; end++ {
				next = byteAt(d.data, end)
				if next-'0' > 9 || end-i == maxIntegerDigits {
					break
				}
				v = v*10 + int64(next-'0')
			}
		}
	}
	if byte(w)-'0' <= 9 && !continuesNumber[next] && end-i <= d.maxNumber && v >= 0 &&
		n.onePass&Integer != 0 && n.number.acceptsInteger(shortNumber{digits: v}) && uint64(v) <= c.high {
		c.setInteger(p, v)
		return end
	}
	d.pos = i
	c.setInteger(p, d.integer(n, c.low, c.high))
	return d.pos
}

func (c *codec) setInteger(p pointer, v int64) {
	switch c.size {
	case 8:
		*as[int64](p) = v
	case 4:
		*as[int32](p) = int32(v)
	case 2:
		*as[int16](p) = int16(v)
	default:
		*as[int8](p) = int8(v)
	}
}

// integer reads the value at pos as an integer from low to high. The result's bits are those of an int64 or a uint64.
func (d *Decoder) integer(n *node, low int64, high uint64) int64 {
	start := d.pos
	n = d.enter(n, Integer)
	if n == nil {
		return 0
	}
	if s := d.readNumber(n); s.places == 0 && s.digits >= low && uint64(max(s.digits, 0)) <= high || d.stopped {
		return s.digits
	}
	return d.longInteger(start, low, high)
}

// longInteger converts the number from start to pos, which may have a fraction or an exponent.
func (d *Decoder) longInteger(start int, low int64, high uint64) int64 {
	x := parseDecimal(d.data[start:d.pos])
	switch v, ok := x.magnitude(); {
	case ok && x.negative && v <= -uint64(low):
		return -int64(v)
	case ok && !x.negative && v <= high:
		return int64(v)
	}
	d.outOfRange(start, "an integer from "+strconv.FormatInt(low, 10)+" to "+strconv.FormatUint(high, 10))
	return 0
}
