package load

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/pattern"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// assertion reads a keyword that constrains the value itself. It passes other keywords to applicator.
func (r *schemaReader) assertion(v locatedNode) {
	s := r.s
	switch v.name {
	case "type":
		r.types(v)
	case "enum":
		if values := r.expect(v, source.Array); values.Node != nil {
			r.applyEnum(values, values.Items)
		}
	case "const":
		r.applyEnum(v, []*source.Node{v.Node})
	case "format":
		s.Format = r.readLenientString(v)
	case "minimum":
		r.bound(v, &s.Minimum, "exclusiveMinimum", &s.ExclusiveMinimum)
	case "maximum":
		r.bound(v, &s.Maximum, "exclusiveMaximum", &s.ExclusiveMaximum)
	case "exclusiveMinimum":
		r.exclusiveBound(v, &s.ExclusiveMinimum, "minimum")
	case "exclusiveMaximum":
		r.exclusiveBound(v, &s.ExclusiveMaximum, "maximum")
	case "multipleOf":
		s.MultipleOf = r.readNumber(v)
		if s.MultipleOf != "" && rational(s.MultipleOf).Sign() <= 0 {
			s.MultipleOf = ""
			r.fail(rule.ValueInvalid, v, "", "multipleOf must be greater than 0")
		}
	case "minLength", "maxLength":
		r.readCount(v, &s.Length)
	case "minItems", "maxItems":
		r.readCount(v, &s.ItemCount)
	case "minProperties", "maxProperties":
		r.readCount(v, &s.PropertyCount)
	case "pattern":
		if expr := r.readString(v); r.checkPattern(v, expr) {
			s.Pattern = expr
		}
	case "uniqueItems":
		s.UniqueItems = r.readBool(v)
	case "required":
		if v.Kind == source.Bool {
			r.warn(rule.ValueUntidy, v, "List the property's name under its object's required.", "required should be a list of names; true on a property is read as requiring it, and has no effect elsewhere")
		} else {
			s.Required = r.readStrings(v)
		}
	default:
		r.applicator(v)
	}
}

func (r *schemaReader) types(v locatedNode) {
	if v.Kind == source.String && (v.Text == "" || v.Text == "any") {
		r.warn(rule.ValueUntidy, v, "Remove it.", "%s is not a type, and is read as allowing any type", v.JSON())
		return
	}
	if v.Kind != source.Array {
		r.s.Types = r.oneType(v)
		return
	}
	if len(v.Items) == 0 {
		r.fail(rule.ValueInvalid, v, "", "type must list at least one type")
	}
	for item := range v.children() {
		r.s.Types |= r.oneType(item)
	}
}

func (r *schemaReader) oneType(v locatedNode) wire.Types {
	if t, ok := wire.ParseType(v.Str()); ok {
		return t
	}
	if t, ok := wire.ParseType(strings.ToLower(v.Text)); ok {
		r.warn(rule.ValueUntidy, v, "Write "+strconv.Quote(strings.ToLower(v.Text))+", in quotes.", "%s is read as the type of that name", v.JSON())
		return t
	}
	if v.Text == "file" && r.dialect.Dialect == OpenAPI30 {
		r.s.Format = "binary"
		return wire.String
	}
	if v.Kind != source.String {
		r.fail(rule.ValueInvalid, v, "If type is a property, move it under properties.", "type must be a name or a list of names, not %s", v.Kind)
		return 0
	}
	names := slices.Sorted(slices.Values(model.AllTypes.Names()))
	fix := suggest.Hint(v.Text, names)
	if fix == "" {
		fix = "The types are " + strings.Join(names, ", ") + "."
	}
	r.fail(rule.ValueInvalid, v, fix, "%q is not a type", v.Text)
	return 0
}

// applyEnum applies an enum or a const. If a schema has both, both apply.
func (r *schemaReader) applyEnum(v locatedNode, values []*source.Node) {
	switch {
	case !r.checkNumbers(v):
	case len(values) == 0:
		r.s.Never = true
	case r.s.Enum == nil:
		r.s.Enum = values
	default:
		r.s.AllOf = append(r.s.AllOf, &model.Schema{Pos: v.key, Pointer: r.s.Pointer, Enum: values})
	}
}

// checkNumbers refuses the numbers under v that are too large to compare.
func (l *loader) checkNumbers(v locatedNode) bool {
	if v.Kind == source.Number && !source.InRange(v.Text) {
		l.fail(rule.Limit, v, "", "a number may have %d characters and an exponent within %[1]d", source.MaxNumber)
		return false
	}
	for child := range v.children() {
		if !l.checkNumbers(child) {
			return false
		}
	}
	return true
}

// readNumber reads a number as JSON text. It returns "" if v is not a number.
func (l *loader) readNumber(v locatedNode) string {
	if v.Kind == source.String {
		if n, err := source.ParseJSON("", []byte(v.Text)); err == nil && n.Kind == source.Number {
			l.warn(rule.ValueUntidy, v, "Remove the quotes.", "%s is text, and is read as a number", v.name)
			v.Node = n
		}
	}
	v = l.expect(v, source.Number)
	if v.Node == nil || !l.checkNumbers(v) {
		return ""
	}
	return v.Text
}

// rational returns the value of a number that [loader.readNumber] has read.
func rational(number string) *big.Rat {
	value, _ := new(big.Rat).SetString(number)
	return value
}

// bound reads minimum or maximum, which a boolean beside it may make exclusive.
func (r *schemaReader) bound(v locatedNode, inclusive *string, modifier string, exclusive *string) {
	if r.at.Get(modifier).True() {
		inclusive = exclusive
	}
	*inclusive = r.readNumber(v)
}

func (r *schemaReader) exclusiveBound(v locatedNode, exclusive *string, bound string) {
	switch wantsBool := r.dialect.Dialect&since6 == 0; {
	case v.Kind != source.Bool:
		*exclusive = r.readNumber(v)
		if wantsBool && *exclusive != "" {
			r.warn(rule.ValueUntidy, v, "Write the number as "+bound+", and true here.", "%s is a boolean in %s; the number is enforced as the bound", v.name, r.dialect)
		}
	case v.True() && r.at.Get(bound) == nil:
		r.warn(rule.KeywordIgnored, v, "", "%s: true has no effect without %s", v.name, bound)
	case !wantsBool:
		r.warn(rule.ValueUntidy, v, "Write the bound itself here.", "%s is a number in %s; the boolean is applied to %s", v.name, r.dialect, bound)
	}
}

// readCount reads one end of a range. A count that does not fit in an int becomes the largest int.
func (l *loader) readCount(v locatedNode, into *model.Range) {
	text := l.readNumber(v)
	if text == "" {
		return
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		value := rational(text)
		if !value.IsInt() || value.Sign() < 0 {
			l.fail(rule.ValueInvalid, v, "", "%s must be a whole number that is not negative", v.name)
			return
		}
		n = math.MaxInt
		if value.Num().IsInt64() {
			n = int(min(value.Num().Int64(), math.MaxInt))
		}
	}
	if strings.HasPrefix(v.name, "min") {
		into.Min = n
	} else {
		into.Max, into.HasMax = n, true
	}
}

func (l *loader) checkPattern(at locatedNode, expr string) bool {
	err, seen := l.patternErrors[expr]
	if !seen {
		_, err = pattern.Compile(expr)
		l.patternErrors[expr] = err
	}
	if err != nil {
		l.fail(rule.PatternInvalid, at, "Patterns are ECMA-262 regular expressions, as in JavaScript.", "the pattern cannot be enforced: %v", err)
	}
	return err == nil
}
