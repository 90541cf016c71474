package wire

import (
	"bytes"
	"math"
	"strconv"
)

// numberRules are a node's keywords for numbers.
type numberRules struct {
	// Every integer from low to high satisfies all the keywords. Any other number gets the exact
	// checks. If low > high, every number does.
	low, high int64
	// So does every number whose nearest float64 lies strictly between these.
	above, below float64
	// any is set if the schema has a keyword for numbers.
	any      bool
	bounds   []bound
	multiple *decimal
}

// bound is one of the four limits, or one end of an integer format.
type bound struct {
	limit decimal
	// nearest is the limit as a float64. Out of range it is infinite, which compares correctly.
	nearest float64
	// sign is 1 for a lower bound and -1 for an upper one.
	sign          int
	exclusive     bool
	code, message string
}

// integerFormats are the formats that give an integer its size.
var integerFormats = map[string]struct{ low, high string }{
	"int8": {"-128", "127"}, "uint8": {"0", "255"},
	"int16": {"-32768", "32767"}, "uint16": {"0", "65535"},
	"int32": {"-2147483648", "2147483647"}, "uint32": {"0", "4294967295"},
	"int64": {"-9223372036854775808", "9223372036854775807"}, "uint64": {"0", "18446744073709551615"},
}

// IntegerFormat returns the range of a format such as int32, as JSON text.
func IntegerFormat(name string) (low, high string, ok bool) {
	size, ok := integerFormats[name]
	return size.low, size.high, ok
}

func newNumberRules(s *Schema) numberRules {
	r := numberRules{low: math.MinInt64, high: math.MaxInt64, above: math.Inf(-1), below: math.Inf(1)}
	r.bound(s.Minimum, 1, false, "minimum", "must be at least ")
	r.bound(s.ExclusiveMinimum, 1, true, "exclusiveMinimum", "must be greater than ")
	r.bound(s.Maximum, -1, false, "maximum", "must be at most ")
	r.bound(s.ExclusiveMaximum, -1, true, "exclusiveMaximum", "must be less than ")
	if size, ok := integerFormats[s.Format]; ok {
		r.bound(size.low, 1, false, "format", "must fit "+s.Format+", which starts at ")
		r.bound(size.high, -1, false, "format", "must fit "+s.Format+", which ends at ")
	}
	if s.MultipleOf != "" {
		divisor := parseDecimal([]byte(s.MultipleOf))
		r.multiple = &divisor
	}
	if r.multiple != nil || s.Enum != nil {
		r.any, r.low, r.high, r.above, r.below = true, 1, 0, 1, 0
	}
	return r
}

func (r *numberRules) bound(text string, sign int, exclusive bool, code, message string) {
	if text == "" {
		return
	}
	nearest, _ := strconv.ParseFloat(text, 64)
	b := bound{parseDecimal([]byte(text)), nearest, sign, exclusive, code, message + text}
	r.bounds, r.any = append(r.bounds, b), true

	inner, exists := b.innermostInteger()
	if !exists {
		r.low, r.high = math.MaxInt64, math.MinInt64
	}
	if sign > 0 {
		r.low, r.above = max(r.low, inner), max(r.above, nearest)
	} else {
		r.high, r.below = min(r.high, inner), min(r.below, nearest)
	}
}

// innermostInteger returns an int64 from which on all are within the bound. That is the first one, if the limit is an integer.
func (b *bound) innermostInteger() (inner int64, exists bool) {
	size, isInteger := b.limit.magnitude()
	isInteger = isInteger && b.limit.isInteger()
	switch {
	case isInteger && size < math.MaxInt64:
		inner = int64(size)
		if b.limit.negative {
			inner = -inner
		}
		if b.exclusive {
			inner += int64(b.sign)
		}
		return inner, true
	case math.Abs(b.nearest) < 9e18:
		// Above 2^53, nearest may be on either side of the limit.
		return int64(b.nearest) + int64(b.sign)*(1+int64(math.Abs(b.nearest))>>52), true
	case b.limit.negative == (b.sign > 0):
		return int64(b.sign) * -8.99e18, true
	}
	return 0, false
}

// shortNumber is digits / 10^places, with at most 18 digits after the leading zeros, and few places.
type shortNumber struct {
	digits int64
	// places is -1 for a number that is not short.
	places int
}

const (
	maxShortDigits = 18
	// maxIntegerDigits fit a uint64, so an int64 that they overflow is negative.
	maxIntegerDigits = 19
	maxShortPlaces   = len(powersOfFive) - 1
)

// scanNumber reads the number at pos.
func (d *Decoder) scanNumber() shortNumber {
	s, end, count := d.scanDigits(d.pos)
	switch {
	case count == noLeadingDigit:
		d.malformed(end, "a number with no leading zero")
		return shortNumber{}
	case count == noFraction:
		d.malformed(end, "a digit")
		return shortNumber{}
	case !d.isShortNumber(d.pos, end, count):
		return d.scanNumberEnd(s, end)
	}
	d.pos = end
	return s
}

// These are the counts that scanDigits gives a malformed number.
const noLeadingDigit, noFraction = math.MaxInt, math.MaxInt - 1

// scanDigits reads the number at start, up to any exponent. Its digits overflow if their count is past maxShortDigits.
func (d *Decoder) scanDigits(start int) (s shortNumber, end, count int) {
	data, w := d.data, d.word(start)
	first, sign := start, int64(1)
	if byte(w) == '-' {
		first, sign, w = start+1, -1, d.word(start+1)
	}
	flags := nonDigits(w)
	if flags&0x80 != 0 || byte(w) == '0' && flags&0x8000 == 0 {
		return s, first, noLeadingDigit
	}
	var digits int64
	point := 0
	for end = first; ; flags = nonDigits(w) {
		if flags == 0 {
			digits, end = digits*1e8+valueOfDigits(w), end+8
		} else {
			last := firstOfFlags(flags)
			digits, end = digits*wholePowersOfTen[last]+valueOfFirst(w, last), end+last
			if point != 0 || byte(w>>(8*last&63)) != '.' {
				break
			}
			end++
			point = end
			if digits == 0 {
				first += 1 + firstFlag(d.word(end)^lowBits*'0') // leading zeros do not count
			}
		}
		w = wordWithTail(data, end, d.tail)
	}
	switch point {
	case 0:
		return shortNumber{digits * sign, 0}, end, end - first
	case end:
		return s, end, noFraction
	}
	return shortNumber{digits * sign, end - point}, end, end - first - 1
}

// isShortNumber reports whether scanDigits has read all of a short number.
func (d *Decoder) isShortNumber(start, end, count int) bool {
	return count <= maxShortDigits && byteAt(d.data, end)|0x20 != 'e' && end-start <= d.maxNumber
}

var continuesNumber = [256]bool{
	'.': true, 'e': true, 'E': true, '0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
}

// significantDigits counts the digits of a number with no exponent, without its leading zeros.
func significantDigits(number []byte) int {
	digits := bytes.TrimLeft(number, "-0.")
	return len(digits) - bytes.Count(digits, []byte("."))
}

// scanNumberEnd is for a number at pos that is long, or has an exponent at i. s is what comes before i.
func (d *Decoder) scanNumberEnd(s shortNumber, i int) shortNumber {
	data, start := d.data, d.pos
	short := i-start <= maxShortDigits || significantDigits(data[start:i]) <= maxShortDigits
	if limit := d.options.Limits.exponent(); byteAt(data, i)|0x20 == 'e' {
		i++
		sign := byteAt(data, i)
		if sign == '+' || sign == '-' {
			i++
		}
		first, exponent := i, 0
		for ; byteAt(data, i)-'0' < 10; i++ {
			exponent = min(exponent*10+int(data[i]-'0'), hugeExponent)
		}
		if i == first {
			d.malformed(i, "a digit")
		} else if exponent > limit {
			d.abort("limit", start, "has an exponent past "+strconv.Itoa(limit))
		}
		if sign == '-' {
			exponent = -exponent
		}
		s.places -= exponent
	}
	d.pos = i
	if i-start > d.maxNumber {
		d.abort("limit", start, "is a number of more than "+strconv.Itoa(d.maxNumber)+" characters")
	}
	if !short || s.places < 0 || s.places > maxShortPlaces || d.stopped {
		return shortNumber{places: -1}
	}
	return s
}

// readNumber reads the number at pos and validates it against n's own keywords.
func (d *Decoder) readNumber(n *node) shortNumber {
	start := d.pos
	s := d.scanNumber()
	if !n.number.acceptsInteger(s) {
		d.checkNumber(n, s, start)
	}
	return s
}

func (r *numberRules) acceptsInteger(s shortNumber) bool {
	return s.places == 0 && r.low <= s.digits && s.digits <= r.high
}

func (r *numberRules) acceptsFloat(f float64) bool { return r.above < f && f < r.below }

// checkNumber checks the number from start to pos. It uses exact arithmetic only if float64 cannot decide.
func (d *Decoder) checkNumber(n *node, s shortNumber, start int) {
	if d.stopped || n.types&Number != 0 && (!n.number.any || s.places >= 0 && n.number.acceptsFloat(s.float())) {
		return
	}
	listed := n.enum != nil && s.places == 0 && n.enum.integers[s.digits]
	if listed && n.number.bounds == nil && n.number.multiple == nil {
		return
	}
	x := parseDecimal(d.data[start:d.pos])
	if n.types&Number == 0 && !x.isInteger() {
		if d.countViolation() {
			code, message := n.typeViolation()
			d.report(code, start, message)
		}
		return
	}
	violationCount := d.violationCount
	d.checkBounds(n, &x, start)
	if d.options.DistinctKeys && d.violationCount == violationCount {
		d.checkRounded(n, start)
	}
	if n.enum != nil && !listed && !n.enum.others[x.fingerprint()] {
		d.refuseEnum(n.enum, start)
	}
}

// checkRounded refuses a valid number from start to pos that a parser with float64 would read as
// one outside an exclusive bound. A trial leaves that out, so that it changes no other verdict.
func (d *Decoder) checkRounded(n *node, start int) {
	if d.tolerance != strict || n.types&Number == 0 || n.source.Format == "decimal" {
		return
	}
	f, _ := strconv.ParseFloat(string(d.data[start:d.pos]), 64)
	for i := range n.number.bounds {
		switch b := &n.number.bounds[i]; {
		case !b.exclusive || f != b.nearest:
		case d.failFast:
			d.planning.sawRounded = true
		default:
			d.refuse("ambiguous", start, "is rounded to its bound by most parsers, and "+b.message)
		}
	}
}

func (d *Decoder) checkBounds(n *node, x *decimal, offset int) {
	r := &n.number
	for i := range r.bounds {
		b := &r.bounds[i]
		order := x.compare(&b.limit) * b.sign
		if (order < 0 || order == 0 && b.exclusive) && (b.code != "format" || !d.options.SkipFormats) {
			d.refuse(b.code, offset, b.message)
			break
		}
	}
	if r.multiple != nil && !x.multipleOf(r.multiple) && d.countViolation() {
		d.report("multipleOf", offset, "must be a multiple of "+n.source.MultipleOf)
	}
}

const versionMessage = "must be a version: a string of decimal digits with no leading zero, up to 18446744073709551615"

// checkDigits checks a string that holds a version, an int64 or a uint64.
func (d *Decoder) checkDigits(n *node, text []byte, offset int) {
	s := n.source
	if s.Version {
		if _, ok := ParseVersion(text); !ok {
			d.refuse("format", offset, versionMessage)
		} else if n.number.any {
			x := parseDecimal(text)
			d.checkBounds(n, &x, offset)
		}
		return
	}
	_, ok := ParseVersion(text)
	if s.Format == "int64" {
		_, ok = parseSigned(text)
	}
	if !ok && !d.options.SkipFormats && d.countViolation() {
		d.report("format", offset, "must be the decimal digits of an integer that fits "+s.Format)
	}
}

// ParseVersion reads decimal digits with no sign and no leading zero.
func ParseVersion(text []byte) (uint64, bool) {
	if len(text) == 0 || len(text) > 20 || len(text) > 1 && text[0] == '0' {
		return 0, false
	}
	v, err := strconv.ParseUint(string(text), 10, 64)
	return v, err == nil
}

func parseSigned(text []byte) (int64, bool) {
	if byteAt(text, 0) == '-' {
		v, ok := ParseVersion(text[1:])
		return -int64(v), ok && v != 0 && v <= 1<<63
	}
	v, ok := ParseVersion(text)
	return int64(v), ok && v < 1<<63
}
