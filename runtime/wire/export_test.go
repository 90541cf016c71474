package wire

// Peek lets a test decode values of any type.
func Peek(d *Decoder) byte { return d.peek() }

// Reread validates data, and returns the verdict and whether the memo came into use.
func Reread(s *Schema, data []byte) (accepted, remembered bool) {
	d := open(data, s, nil)
	d.check(d.at, false)
	remembered = d.memo.outcomes != nil
	return d.finish() == nil, remembered
}
