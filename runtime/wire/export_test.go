package wire

// Reread validates data, and reports whether it is valid and whether the memo was used.
func Reread(s *Schema, data []byte) (accepted, remembered bool) {
	d := open(data, nil)
	d.check(s.node(), false)
	remembered = d.memo.outcomes != nil
	return d.finish() == nil, remembered
}

// ValidateAsWritten is Validate without plans.
func ValidateAsWritten(s *Schema, data []byte, o *Options) error {
	d := open(data, o)
	d.planning.off = true
	d.check(s.node(), false)
	d.planning.off = false
	return d.finish()
}

// AcceptsAsWritten is Accepts without plans.
func AcceptsAsWritten(s *Schema, data []byte, o *Options) bool {
	d := open(data, o)
	d.planning.off, d.failFast = true, true
	d.check(s.node(), false)
	d.planning.off = false
	return d.finishAsBool()
}

// BytesReadAgain returns how much of a valid text a trial reads more than once.
func BytesReadAgain(s *Schema, data []byte, o *Options) int {
	d := open(data, o)
	defer d.release()
	d.failFast = true
	d.check(s.node(), false)
	return d.memo.reread
}

// PlanBudgetIsSpent reports whether the decision trees of s have stopped growing.
func PlanBudgetIsSpent(s *Schema) bool {
	b := s.node().planner
	return b.bytes < 0 || b.steps < 0
}
