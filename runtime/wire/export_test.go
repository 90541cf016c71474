package wire

// Peek lets a test decode values of any type.
func Peek(d *Decoder) byte { return d.peek() }

// Reread validates data, and reports whether it is valid and whether the memo was used.
func Reread(s *Schema, data []byte) (accepted, remembered bool) {
	d := open(data, s, nil)
	d.check(d.current, false)
	remembered = d.memo.outcomes != nil
	return d.finish() == nil, remembered
}
