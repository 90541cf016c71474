package wire

import (
	"math"
	"reflect"
	"slices"
	"sync/atomic"
	"time"
)

// binding is a table's rules for one Go type, or for none.
type binding struct {
	// dynamicType is that of a pointer to the struct. codec is nil if that does not follow the table.
	dynamicType pointer
	codec       *codec
	rules       []fieldRule
	// bySpan has the rules in the order of their spans, if [FieldTable.ReadSpans] can read each.
	bySpan []fieldRule
}

// atomicBinding is an atomic.Pointer without its generic methods, which every generated package would compile again.
type atomicBinding atomic.Pointer[binding]

func (a *atomicBinding) Load() *binding   { return (*atomic.Pointer[binding])(a).Load() }
func (a *atomicBinding) Store(b *binding) { (*atomic.Pointer[binding])(a).Store(b) }

func (t *FieldTable) bindingFor(v any) *binding {
	known := &t.last
	if v == nil {
		known = &t.untyped
	}
	b := known.Load()
	if b == nil || b.dynamicType != headerOf(v).dynamicType {
		b = newBinding(t, reflect.TypeOf(v))
		known.Store(b)
	}
	return b
}

// newBinding takes the type of a pointer, or nil. As a method, it would add the functions of reflect.Type to every generated package.
func newBinding(t *FieldTable, goType reflect.Type) *binding {
	b := &binding{codec: t.object.checker, rules: slices.Clone(t.rules)}
	if goType != nil {
		zero := reflect.Zero(goType).Interface()
		b.dynamicType, b.codec = headerOf(zero).dynamicType, nil
		if goType.Kind() == reflect.Pointer {
			b.codec, _ = findCodec(zero)
		}
	}
	if b.codec != nil && b.codec.direct == t.object {
		b.bindMembers(0, b.codec)
		b.bySpan = bySpan(b.rules)
	} else {
		b.codec = nil
	}
	return b
}

func bySpan(rules []fieldRule) []fieldRule {
	sorted := slices.SortedFunc(slices.Values(rules), func(a, b fieldRule) int { return a.span - b.span })
	for i, r := range sorted {
		if r.span != i || r.reader != asPlainString && r.reader != asInteger && r.reader != asUUID || r.codec == nil || r.set != 0 {
			return nil
		}
	}
	return sorted
}

// bindMembers binds the rules from first on to the fields of a struct.
func (b *binding) bindMembers(first int, c *codec) {
	for i := range c.layout.props {
		if r := &b.rules[first+i]; c.isChecker() {
			b.bindRule(r, nil)
		} else if part := c.parts[i]; part.codec != nil {
			r.offset = part.offset
			b.bindRule(r, part.codec)
		}
	}
}

// bindRule chooses the reader for a value of the type c, which may be nil.
func (b *binding) bindRule(r *fieldRule, c *codec) {
	if c != nil && c.kind == wrapperKind && c.set != 0 {
		r.offset, r.set, c = r.offset+c.value, r.offset+c.set, c.elem
	}
	r.codec = c
	switch r.kind {
	case Array:
		if c == nil || c.isList() {
			r.inner = slices.Clone(r.inner)
			if c != nil {
				c = c.elem
			}
			b.bindRule(&r.inner[0], c)
			r.reader = asList
		}
	case Object:
		if c == nil {
			c = r.n.checker
		} else if c.kind == pointerKind {
			c = c.elem
		}
		if c.direct == r.n {
			b.bindMembers(r.first, c)
			r.reader = asObject
		}
	default:
		r.chooseReader(c)
	}
}

// chooseReader is for a scalar of the type c, which may be nil.
func (r *fieldRule) chooseReader(c *codec) {
	var goType any
	if c != nil && c.scalar != nil && c.scalar != &QuotedInt64 && c.scalar != &QuotedUint64 {
		goType = c.scalar.nilPointer
	}
	_, isBool := goType.(*bool)
	_, isFloat := goType.(*float64)
	_, isUUID := goType.(*[16]byte)
	_, isDate := goType.(*Date)
	_, isTime := goType.(*time.Time)
	switch text := &r.n.text; {
	case r.kind == String && (c == nil || c.kind == stringKind):
		r.reader, r.low, r.high = asString, int64(text.min), int64(text.max)
		if !text.content {
			r.reader = asPlainString
		}
	case r.kind == String && isUUID && text.onlyUUID:
		r.reader = asUUID
	case r.kind == String && isDate:
		r.reader = asDate
	case r.kind == String && isTime && text.onlyTime:
		r.reader = asTime
	case r.kind == Boolean && (c == nil || isBool) && r.n.literals&Boolean != 0:
		r.reader = asBool
	case r.kind == Integer && (c == nil || isFloat):
		r.reader = asFloat
	case r.kind == Integer && goType != nil && c.high != 0:
		r.reader, r.low, r.high = asInteger, max(c.low, r.n.number.low), min(int64(min(c.high, math.MaxInt64)), r.n.number.high)
	}
}
