package lint

import (
	"time"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// checkSunsets reports what the contract still has after its sunset, and dates that responses cannot announce.
func (l *linter) checkSunsets(now time.Time) {
	check := func(dates *model.Deprecation, subject, remedy string) {
		if dates != nil && !dates.Sunset.IsZero() && !dates.Sunset.After(now) {
			l.Findings = append(l.Findings, finding.Warnf(rule.SunsetPassed, dates.SunsetPos, "the sunset of %s, %s, has passed", subject, model.DateText(dates.Sunset)).
				WithFix("%s once no caller uses it, or move the date.", remedy))
		}
	}
	for _, op := range l.operations {
		check(op.Deprecation, "the operation "+op.ID, "Remove it")
		for _, p := range parameters(op) {
			check(p.Deprecation, "the "+p.In+" parameter "+p.Name, "Remove it")
		}
	}
	properties := map[*model.Schema]string{}
	for _, s := range l.schemas {
		for _, p := range s.Properties {
			if p.Schema.Deprecation != nil && p.Schema.Name == "" {
				properties[p.Schema] = p.Name
			}
		}
	}
	for _, s := range l.schemas {
		switch name, isProperty := properties[s]; {
		case s.Retired: // which is how a property ends
		case isProperty:
			check(s.Deprecation, "the property "+name, "Retire it with x-charter-retired")
		case s.Name != "":
			check(s.Deprecation, "the schema "+s.Name, "Remove it")
		default:
			check(s.Deprecation, "a schema", "Remove it")
		}
	}
	for _, op := range l.contract.Operations {
		if headers := l.compiler.Deprecation(op); headers != nil {
			l.checkAnnounced(op, "Deprecation", op.Deprecation.Date, headers.Date)
			l.checkAnnounced(op, "Sunset", op.Deprecation.Sunset, headers.Sunset)
		}
	}
}

func (l *linter) checkAnnounced(op *model.Operation, header string, date time.Time, text string) {
	if !date.IsZero() && text == "" {
		l.Findings = append(l.Findings, finding.Warnf(rule.KeywordIgnored, op.Pos, "%s does not answer with the date %s, because a response declares the header %s in another form",
			op.ID, model.DateText(date), header).WithFix("Declare the header as a plain string, or remove it from the responses."))
	}
}
