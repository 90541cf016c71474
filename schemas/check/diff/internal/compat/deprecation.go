package compat

import (
	"cmp"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// Deprecation is what one revision says of an operation, a parameter or a schema. Dates may be nil.
type Deprecation struct {
	Deprecated bool
	Dates      *model.Deprecation
}

func (d Deprecation) sunset() string {
	if d.Dates == nil {
		return ""
	}
	return model.DateText(d.Dates.Sunset)
}

func (d Deprecation) date() string {
	if d.Dates == nil {
		return ""
	}
	return model.DateText(d.Dates.Date)
}

// CompareDeprecation returns the rule and the message of a change, or an empty rule.
func CompareDeprecation(old, now Deprecation) (id rule.ID, message string) {
	switch {
	case old.Deprecated && !now.Deprecated:
		return rule.DeprecationWithdrawn, "it is no longer deprecated"
	case now.Deprecated && !old.Deprecated && now.sunset() != "":
		return rule.Deprecated, "it is now deprecated, and its sunset is " + now.sunset()
	case now.Deprecated && !old.Deprecated:
		return rule.Deprecated, "it is now deprecated"
	case old.sunset() != now.sunset():
		return rule.SunsetChanged, "its sunset went from " + cmp.Or(old.sunset(), "none") + " to " + cmp.Or(now.sunset(), "none")
	case old.date() != now.date():
		return rule.Deprecated, "its date of deprecation went from " + cmp.Or(old.date(), "none") + " to " + cmp.Or(now.date(), "none")
	}
	return "", ""
}
