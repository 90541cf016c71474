package wire

import "strconv"

// field is what writeFields needs for one property.
type field struct {
	next *field
	when presence
	// step is for a value that is not checked, and checkedStep for one that is.
	step, checkedStep step
	// These are for the value inside any wrapper and pointer. Its flags are at set and null.
	offset, set, null uintptr
	// key is `,"name":`, and head is its start, which is copied with no call.
	key   string
	head  [2][16]byte
	room  int // for the key and a scalar
	write writer
	codec *codec
	node  *node
	// whole is the node of the property, which may allow null.
	whole *node
	// constant is written in place of a zero value.
	constant pointer
	index    int // of the property
}

// step says how writeFields writes a field. For the commonest types it does so itself, if there is nothing to check.
type step uint8

const (
	callStep step = iota
	stringStep
	int64Step
	int32Step
	floatStep
	boolStep
	listStep // which is for an empty list
	pointerStep
	constantStep
	longKeyStep // for a key that does not fit head
)

// stepFor returns the step for a type, and whether n accepts all that this step writes.
func stepFor(c *codec, n *node) (_ step, accepted bool) {
	if c.isList() {
		n = n.forType(Array)
		return listStep, n.onePass&Array != 0 && n.allowsItems(0)
	}
	if c.scalar == nil || c.scalar == &QuotedInt64 {
		return callStep, false
	}
	switch c.scalar.nilPointer.(type) {
	case *string:
		return stringStep, n.forType(String).anyString
	case *int64:
		return int64Step, n.forType(Integer).acceptsRangeOf(c)
	case *int32:
		return int32Step, n.forType(Integer).acceptsRangeOf(c)
	case *float64:
		n = n.forType(Integer)
		return floatStep, n.onePass&Number != 0 && !n.number.any
	case *bool:
		return boolStep, n.forType(Boolean).literals&Boolean != 0
	}
	return callStep, false
}

// acceptsRangeOf reports whether n accepts every value of an integer type.
func (n *node) acceptsRangeOf(c *codec) bool {
	return n.onePass&Integer != 0 && (!n.number.any || n.enum == nil && n.number.multiple == nil &&
		n.source.Accepts(strconv.AppendInt(nil, c.low, 10), nil) && n.source.Accepts(strconv.AppendUint(nil, c.high, 10), nil))
}

// presence says when a field is written. It is 0 for one that always is.
type presence uint8

const (
	ifSet presence = 1 << iota
	ifNotNil
	throughPointer
	// A Nullable that has no value is written as null if its flag says so, or always.
	nullIfFlagged
	nullIfAbsent
	orConstant
	// required marks a field that can be left out, though its direction requires it.
	required
)

func newField(key string, p part, n *node, always bool, constant string) field {
	c := p.codec
	f := field{offset: p.offset, node: n, whole: n, key: key, room: len(key) + scalarRoom}
	copy(f.head[0][:], key)
	copy(f.head[1][:], key[min(len(key), len(f.head[0])):])
	if c.kind == wrapperKind && (c.null != 0 || !always) {
		f.when, f.offset, f.set, f.null = ifSet, p.offset+c.value, p.offset+c.set, p.offset+c.null
		if c.null != 0 && always {
			f.when |= nullIfAbsent
		} else if c.null != 0 {
			f.when |= nullIfFlagged
		}
		c = c.elem
	} else if c.kind == nilableKind && !always {
		f.when = ifNotNil
	}
	if c.kind == pointerKind && (f.when != 0 || !always) {
		f.when, c = f.when|ifNotNil|throughPointer, c.elem
	}
	if c.kind == stringKind || c.kind == structKind && c.form == Struct && c.nonObject.codec == nil {
		f.node = n.notNull()
	}
	if constant != "" {
		f.when, f.constant = orConstant, c.allocate()
		d := open([]byte(constant), nil)
		c.read(d, c, anything, f.constant, 0)
		d.release()
	}
	f.write, f.codec = c.write, c
	switch step, accepted := stepFor(c, f.node); {
	case len(key) > sizeOf[[2][16]byte]():
		f.step, f.checkedStep = longKeyStep, longKeyStep
	case constant != "":
		f.step, f.checkedStep = constantStep, constantStep
	case f.when&throughPointer != 0:
		f.step, f.checkedStep = pointerStep, pointerStep
	case accepted:
		f.step, f.checkedStep = step, step
	default:
		f.step = step
	}
	return f
}

// putHead writes the key, unless the step is longKeyStep.
func (f *field) putHead(buf []byte, at int) {
	*sixteenAt(buf, at) = f.head[0]
	*sixteenAt(buf, at+16) = f.head[1]
}

// link returns the first of some fields, and points each to the next. A loop over them then needs only one register.
func link(fields []field) (first *field) {
	for i := len(fields) - 1; i >= 0; i-- {
		fields[i].next, first = first, &fields[i]
	}
	return first
}

// isAbsent reports whether the struct at p has no value in this field.
func (f *field) isAbsent(p pointer) bool {
	return f.when&ifSet != 0 && !p.flagAt(f.set) || f.when&ifNotNil != 0 && p.pointerAt(f.offset).isNil()
}

// isNull reports whether a field that has no value is written as null.
func (f *field) isNull(p pointer) bool {
	return f.when&nullIfAbsent != 0 || f.when&nullIfFlagged != 0 && p.flagAt(f.null)
}

// find returns the address of the value for the struct at p. That is nil for null, and if the field is left out.
func (f *field) find(p pointer) (value pointer, written bool) {
	switch {
	case f.isAbsent(p):
		return pointer{}, f.isNull(p)
	case f.when&throughPointer != 0:
		return p.pointerAt(f.offset), true
	}
	return p.at(f.offset), true
}

// orConstant returns the address of the constant if the value at p is zero.
func (f *field) orConstant(p pointer) pointer {
	if f.codec.kind == stringKind && *as[string](p) == "" || f.codec.kind != stringKind && valueAt(f.codec, p).IsZero() {
		return f.constant
	}
	return p
}

// text returns what a field of strings writes for the struct at p, or "".
func (f *field) text(p pointer) string {
	value, _ := f.find(p)
	if f.when == orConstant {
		value = f.orConstant(value)
	}
	if value.isNil() {
		return ""
	}
	return *as[string](value)
}
