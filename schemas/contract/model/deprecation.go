package model

import (
	"time"

	"github.com/charter/charter/schemas/contract/source"
)

// Deprecation holds the dates of a deprecated operation, parameter or schema. Each is in UTC, and zero where it is not given.
type Deprecation struct {
	// Date is when it was or will be deprecated, and Sunset when it will stop working.
	Date, Sunset time.Time
	SunsetPos    source.Position
}

// DateText returns a date of a [Deprecation] as a contract writes it, or "" if it is zero.
func DateText(t time.Time) string {
	switch {
	case t.IsZero():
		return ""
	case t.Equal(t.Truncate(24 * time.Hour)):
		return t.Format(time.DateOnly)
	}
	return t.Format(time.RFC3339)
}
