package model

import (
	"cmp"
	"slices"
	"strconv"
)

// CompareCodes orders error codes: numbers by their value, and then the others as text.
func CompareCodes(a, b string) int {
	x, errX := strconv.ParseInt(a, 10, 64)
	y, errY := strconv.ParseInt(b, 10, 64)
	switch {
	case errX == nil && errY == nil:
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	case errX == nil:
		return -1
	case errY == nil:
		return 1
	}
	return cmp.Compare(a, b)
}

// ErrorRow returns the row of a code, or nil.
func (c *Contract) ErrorRow(code string) *ErrorCode {
	if i := slices.IndexFunc(c.Errors, func(row *ErrorCode) bool { return row.Code == code }); i >= 0 {
		return c.Errors[i]
	}
	return nil
}

// ListsCode reports whether the operation may answer with one of the contract's own codes.
func (op *Operation) ListsCode(code string) bool {
	return slices.ContainsFunc(op.Errors, func(listed Mention) bool { return listed.Name == code })
}
