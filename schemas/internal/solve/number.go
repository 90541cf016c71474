package solve

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// maxExponent keeps arithmetic cheap. The validator refuses larger values anyway.
const maxExponent = 1000

var one = big.NewRat(1, 1)

// parseNumber returns nil for text that is not a number, or is too large to compute with.
func parseNumber(text string) *big.Rat {
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		if exponent, err := strconv.Atoi(text[i+1:]); err != nil || exponent > maxExponent || exponent < -maxExponent {
			return nil
		}
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

// limit is one end of an interval. With no value, there is no end.
type limit struct {
	value     *big.Rat
	exclusive bool
}

// allows reports whether x is on the limit's inner side: +1 above it, -1 below.
func (l limit) allows(x *big.Rat, side int) bool {
	if l.value == nil {
		return true
	}
	order := x.Cmp(l.value)
	return order == side || order == 0 && !l.exclusive
}

func (l *limit) tighten(other limit, side int) {
	if other.value != nil && l.allows(other.value, side) {
		*l = other
	}
}

// numbers is a set of numbers.
type numbers struct {
	low, high limit
	step      *big.Rat // nil if there is no multipleOf
	notSteps  []*big.Rat
	notValues map[string]bool // by RatString
	// partial is set if a constraint was left out because its number is too large.
	partial bool
}

func (n *numbers) parse(text string) *big.Rat {
	if text == "" {
		return nil
	}
	value := parseNumber(text)
	n.partial = n.partial || value == nil
	return value
}

func (n *numbers) between(low, high string) {
	n.low.tighten(limit{value: n.parse(low)}, 1)
	n.high.tighten(limit{value: n.parse(high)}, -1)
}

// fit limits the set to the range of an integer format.
func (n *numbers) fit(format string) {
	low, high, _ := wire.IntegerFormat(format)
	n.between(low, high)
}

// multipleOf makes the step the least common multiple of itself and step.
func (n *numbers) multipleOf(step *big.Rat) {
	switch {
	case step == nil || step.Sign() <= 0:
	case n.step == nil:
		n.step = step
	default:
		ratio := new(big.Rat).Quo(n.step, step)
		n.step = ratio.Mul(n.step, new(big.Rat).SetInt(ratio.Denom()))
	}
}

// numbersOf collects the numeric constraints of c. For a string, these are the bounds of a version.
func numbersOf(c *state) numbers {
	n := numbers{notValues: map[string]bool{}}
	if c.kind == wire.Number {
		n.notSteps = append(n.notSteps, one)
	} else {
		n.step = one
	}
	for _, view := range c.satisfied {
		if c.kind == wire.String && !view.Version {
			continue
		}
		n.between(view.Minimum, view.Maximum)
		n.low.tighten(limit{n.parse(view.ExclusiveMinimum), true}, 1)
		n.high.tighten(limit{n.parse(view.ExclusiveMaximum), true}, -1)
		n.multipleOf(n.parse(view.MultipleOf))
		n.fit(view.Format)
	}
	for _, text := range c.notMultiples {
		if step := n.parse(text); step != nil && step.Sign() > 0 {
			n.notSteps = append(n.notSteps, step)
		}
	}
	for _, node := range c.notValues {
		if value := parseNumber(node.Text); value != nil && (c.kind != wire.String || value.RatString() == node.Text) {
			n.notValues[value.RatString()] = true
		}
	}
	return n
}

func (s *Solver) number(c *state) outcome {
	return numbersOf(c).outside(c.notFormats, s.likelyNumber(c))
}

// outside picks a number that is outside the range of each integer format.
func (n numbers) outside(formats []string, near *big.Rat) outcome {
	if len(formats) == 0 {
		return n.pick(near)
	}
	least, most, ok := wire.IntegerFormat(formats[0])
	if !ok {
		return empty // a string format refuses no number
	}
	high, low := n, n
	high.low.tighten(limit{parseNumber(most), true}, 1)
	low.high.tighten(limit{parseNumber(least), true}, -1)
	verdict := Empty
	for _, side := range []numbers{high, low} {
		o := side.outside(formats[1:], near)
		if o.verdict == Found {
			return o
		}
		verdict = max(verdict, o.verdict)
	}
	return outcome{verdict: verdict}
}

// pick returns a member close to near, with as few decimals as it can.
func (n numbers) pick(near *big.Rat) outcome {
	if n.low.value != nil && n.high.value != nil && (!n.low.allows(n.high.value, 1) || !n.high.allows(n.low.value, -1)) {
		return empty
	}
	if n.low.value != nil && near.Cmp(n.low.value) < 0 {
		near = n.low.value
	}
	if n.high.value != nil && near.Cmp(n.high.value) > 0 {
		near = n.high.value
	}
	switch {
	case n.step != nil:
		return n.walk(near, n.step)
	case n.low.value != nil && n.high.value != nil && n.low.value.Cmp(n.high.value) == 0:
		if !n.isAllowed(near) {
			return empty
		}
		return n.format(near)
	}
	step := big.NewRat(1, 2)
	for range maxExponent {
		if o := n.walk(near, step); o.verdict == Found {
			return o
		}
		step = new(big.Rat).Quo(step, big.NewRat(10, 1))
	}
	return unknown
}

// isAllowed reports whether nothing excludes x.
func (n numbers) isAllowed(x *big.Rat) bool {
	return !n.dividedByExcluded(x) && !n.notValues[x.RatString()]
}

func (n numbers) dividedByExcluded(x *big.Rat) bool {
	return slices.ContainsFunc(n.notSteps, func(step *big.Rat) bool { return new(big.Rat).Quo(x, step).IsInt() })
}

// walk tries the multiples of step, upwards from near and then downwards.
func (n numbers) walk(near, step *big.Rat) outcome {
	if n.dividedByExcluded(step) {
		return empty
	}
	ratio := new(big.Rat).Quo(near, step)
	start := ratio.Mul(step, new(big.Rat).SetInt(new(big.Int).Div(ratio.Num(), ratio.Denom())))
	verdict := Empty
	for _, side := range []struct {
		end  limit
		sign int
		step *big.Rat
	}{{n.high, -1, step}, {n.low, 1, new(big.Rat).Neg(step)}} {
		tries := 100 + 2*len(n.notValues)
		for x := start; side.end.allows(x, side.sign); x = new(big.Rat).Add(x, side.step) {
			if n.low.allows(x, 1) && n.high.allows(x, -1) && n.isAllowed(x) {
				return n.format(x)
			}
			tries--
			if tries == 0 {
				verdict = Unknown
				break
			}
		}
	}
	return outcome{verdict: verdict}
}

func (n numbers) format(x *big.Rat) outcome {
	decimals, exact := x.FloatPrec()
	if n.partial || !exact {
		return unknown
	}
	return found([]byte(x.FloatString(decimals)))
}
