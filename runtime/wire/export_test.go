package wire

import (
	"bytes"
	"errors"
	"io"
)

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

// CompareLayouts fails if the compiler lays out a slice, an interface or a map in another way than unsafe.go says.
func CompareLayouts() error {
	items, target := make([]int32, 2, 3), new(bytes.Buffer)
	var writer io.Writer = target
	switch {
	case *as[sliceHeader](pointerTo(&items)) != sliceHeader{pointerTo(&items[0]), 2, 3} || sizeOf[sliceHeader]() != sizeOf[[]int32]():
		return errors.New("a slice differs")
	case as[interfaceHeader](pointerTo(&writer)).value != pointerTo(target) || pointerTo(target).like((*bytes.Buffer)(nil)) != any(target):
		return errors.New("an interface differs")
	case mapLength(pointerTo(&map[string][40]string{"a": {}, "b": {}})) != 2 || mapLength(pointerTo(new(map[string]bool))) != 0:
		return errors.New("a map differs")
	}
	return nil
}
