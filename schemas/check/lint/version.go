package lint

import (
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// endsInVersionByChance matches the names whose last word only happens to end in version.
var endsInVersionByChance = lazyregexp.New(`(?:[Cc]on|(?:^|[^A-Za-z])(?:a|in|di|re|per)|A|In|Di|Re|Per)version$|(?:CON|(?:^|_)(?:A|IN|DI|RE|PER))VERSION$`)

func isVersionName(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "version") && !endsInVersionByChance.MatchString(name)
}

// maxSafeInteger is 2^53. Beyond it JavaScript, and any reader of doubles, loses digits.
const maxSafeInteger = "9007199254740992"

// checkVersions finds the versions that are sent as JSON numbers.
func (l *linter) checkVersions() {
	reported := map[*model.Schema]bool{}
	check := func(name string, pos source.Position, s *model.Schema) {
		if target := l.merger.Resolve(s); isVersionName(name) && !reported[target] && l.mayLoseDigits(s) {
			reported[target] = target == s
			f := finding.Errorf(rule.VersionAsNumber, pos, "%s is an integer that can exceed 2^53, beyond which JavaScript callers lose digits", name)
			f.Pointer = s.Pointer
			l.Findings = append(l.Findings, f.WithFix("Add x-charter-version: true to send it as a decimal string. If a number is meant, add a maximum or x-charter-version: false."))
		}
	}
	for _, s := range l.contract.Schemas {
		check(s.Name, s.Pos, s)
	}
	for _, s := range l.schemas {
		for _, p := range s.Properties {
			// A schema that s extends may mark the property as a version, or give it a maximum.
			if isVersionName(p.Name) {
				if merged := l.merger.Flat(s).Property(p.Name); merged == nil || l.mayLoseDigits(merged) {
					check(p.Name, p.Pos, p.Schema)
				}
			}
		}
	}
	for _, op := range l.operations {
		for _, p := range parameters(op) {
			check(p.Name, p.Pos, p.Schema)
		}
	}
}

func (l *linter) mayLoseDigits(s *model.Schema) bool {
	f := l.merger.Flat(s)
	isSafe := func(bound string) bool { return bound != "" && wire.CompareNumbers(bound, maxSafeInteger) <= 0 }
	_, high, _ := wire.IntegerFormat(f.Format)
	switch {
	case f.Never || f.Version || f.NumberIntended || isSafe(f.Maximum) || isSafe(f.ExclusiveMaximum) || isSafe(high):
		return false
	case f.Enum != nil:
		return slices.ContainsFunc(f.Enum, func(n *source.Node) bool { return model.TypeOf(n) == wire.Integer && !isSafe(n.Text) })
	case f.Branches() != nil && f.Types == 0:
		return slices.ContainsFunc(f.Branches(), l.mayLoseDigits)
	}
	return f.Types&(wire.Integer|wire.Number) == wire.Integer
}
