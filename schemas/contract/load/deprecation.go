package load

import (
	"strings"
	"time"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// DeprecationKey is the extension that holds the dates of a deprecation.
const DeprecationKey = "x-charter-deprecation"

const dateFix = "Write a date such as 2027-06-30, or a time such as 2027-06-30T12:00:00Z."

// deprecation returns whether an operation, a parameter or a schema is deprecated, and its dates if it has any.
func (l *loader) deprecation(p locatedNode) (deprecated bool, dates *model.Deprecation) {
	flag, block := p.get("deprecated"), p.get(DeprecationKey)
	deprecated = l.readLenientBool(flag)
	if block.Node == nil {
		return deprecated, l.foreignSunset(p.get("x-sunset"), deprecated)
	}
	if len(block.Members) == 0 {
		l.fail(rule.ExtensionInvalid, block, "Write {date: 2027-01-01, sunset: 2027-06-30}, or one of the two.", "%s must have a date or a sunset", block.name)
		return true, nil
	}
	if flag.Node != nil && !deprecated {
		l.fail(rule.ExtensionInvalid, block, "Remove one of the two.", "%s contradicts deprecated: false", block.name)
	}
	l.rejectUnknownKeys(block, "date", "sunset")
	sunset := block.get("sunset")
	dates = &model.Deprecation{Date: l.readDate(block.get("date")), Sunset: l.readDate(sunset), SunsetPos: sunset.key}
	if !dates.Sunset.IsZero() && dates.Sunset.Before(dates.Date) {
		l.fail(rule.ExtensionInvalid, sunset, "Correct one of the dates.", "the sunset %s is before the date of deprecation, %s",
			model.DateText(dates.Sunset), model.DateText(dates.Date))
	}
	return true, dates
}

// foreignSunset reads x-sunset, which other tools write beside deprecated. A contract that is wrong only there still loads.
func (l *loader) foreignSunset(v locatedNode, deprecated bool) *model.Deprecation {
	if v.isMissingOrNull() || !deprecated {
		return nil
	}
	sunset, ok := parseDate(v.Node)
	if !ok {
		l.warn(rule.ValueUntidy, v, dateFix, "x-sunset is %s, which is not a date, and has no effect", v.JSON())
		return nil
	}
	return &model.Deprecation{Sunset: sunset, SunsetPos: v.key}
}

func (l *loader) readDate(v locatedNode) time.Time {
	date, ok := parseDate(v.Node)
	if !ok && v.Node != nil {
		l.fail(rule.ExtensionInvalid, v, dateFix, "%s is %s, which is not a date", v.name, v.JSON())
	}
	return date
}

// parseDate reads a date, which stands for its start in UTC, or a time of RFC 3339. n may be nil.
func parseDate(n *source.Node) (_ time.Time, ok bool) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.Parse(layout, strings.ToUpper(n.Str())); err == nil && t.Unix() >= 0 {
			return t.UTC().Truncate(time.Second), true
		}
	}
	return time.Time{}, false
}
