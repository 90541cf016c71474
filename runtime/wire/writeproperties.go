package wire

import "bytes"

// Parameters and headers are the properties of one struct, but each travels apart from the others.

// Split sets values[i] to the value that a valid JSON object has for the property i of s.
func (s *Schema) Split(object []byte, values [][]byte) {
	for key, value := range Members(object) {
		if i := s.node().names.find(key); i >= 0 {
			values[i] = value
		}
	}
}

// PropertyError says which property EncodeProperties could not write.
type PropertyError struct {
	// Index counts as in the values that EncodeProperties sets.
	Index int
	Err   error
}

func (e *PropertyError) Error() string { return e.Err.Error() }
func (e *PropertyError) Unwrap() error { return e.Err }

// EncodeProperties is [Encoder.EncodeChecked] and then [Schema.Split]. If limits is nil, nothing is checked.
func (e *Encoder) EncodeProperties(v any, s *Schema, limits *Limits, values [][]byte) (valid bool, err error) {
	c, p := e.codecs.find(v)
	var n *node
	e.maxDepth = maxWrittenDepth
	if limits != nil {
		n = s.node()
		e.startChecking(limits)
	}
	if c.kind != structKind || c.checked != s.node() || p.isNil() || c.hasOtherFields(p) {
		object, err := e.encode(c, n, p)
		if err == nil {
			s.Split(object, values)
		}
		return n != nil && e.finishChecking(), err
	}
	e.depth++
	at := 0
	for f := c.written[e.direction%directions]; f != nil; f = f.next {
		value, written := f.find(p)
		if !written {
			e.checkAbsent(f, n)
			continue
		}
		start := put(e, at, f.key)
		at = e.writeField(f, n, value, start)
		values[f.index] = bytes.TrimSpace(e.buf[start:at:at]) // of a raw value
		if e.err != nil {
			e.err = &PropertyError{f.index, e.err}
			break
		}
	}
	e.depth--
	e.finishValue()
	return n != nil && e.finishChecking(), e.err
}
