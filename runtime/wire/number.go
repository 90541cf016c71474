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

	// Only integers of up to 18 digits use the fast test. Above 2^53 that test may be stricter than the bound.
	inner := int64(math.Trunc(min(max(nearest, -2e18), 2e18)))
	if exclusive || !b.limit.isInteger() || math.Abs(nearest) >= 1<<53 {
		inner += int64(sign) * (1 + int64(math.Abs(float64(inner)))>>52)
	}
	if sign > 0 {
		r.low, r.above = max(r.low, inner), max(r.above, nearest)
	} else {
		r.high, r.below = min(r.high, inner), min(r.below, nearest)
	}
}

// shortNumber is digits / 10^places, with at most 18 digits after the leading zeros, and few places.
type shortNumber struct {
	digits int64
	// places is -1 for a number that is not short.
	places int
}

const (
	maxShortDigits = 18
	maxShortPlaces = len(powersOfFive) - 1
)

// scanNumber reads the number at pos.
func (d *Decoder) scanNumber() shortNumber {
	data, first := d.data, d.pos
	negative := d.at('-')
	if negative {
		first++
	}
	digits, end := appendDigits(0, data, first)
	count, places := end-first, 0
	if count == 0 || count > 1 && *oneAt(data, first) == '0' {
		d.malformed(first, "a number with no leading zero")
		return shortNumber{}
	}
	if end < len(data) && *oneAt(data, end) == '.' {
		// A fraction is often long, or varies in length, so it is read in words.
		end++
		w := d.word(end)
		for ; nonDigits(w) == 0; w = d.word(end + places) {
			digits, places = digits*1e8+valueOfDigits(w), places+8
		}
		last := firstFlag(nonDigits(w))
		digits, places = digits*wholePowersOfTen[last&7]+valueOfFirst(w, last), places+last
		end += places
		if places == 0 {
			d.malformed(end, "a digit")
			return shortNumber{}
		}
	}
	if negative {
		digits = -digits
	}
	if count+places > maxShortDigits || end < len(data) && *oneAt(data, end)|0x20 == 'e' || end-d.pos > d.maxNumber {
		return d.scanNumberEnd(shortNumber{digits, places}, end)
	}
	d.pos = end
	return shortNumber{digits, places}
}

var continuesNumber = [256]bool{'.': true, 'e': true, 'E': true}

// appendDigits returns v followed by the digits at i, which may overflow, and where they end.
func appendDigits(v int64, data []byte, i int) (digits int64, end int) {
	for ; i < len(data); i++ {
		digit := uint64(*oneAt(data, i)) - '0'
		if digit > 9 {
			break
		}
		v = v*10 + int64(digit)
	}
	return v, i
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
