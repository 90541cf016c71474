package docs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// checkValue checks a value, which is at pointer in its fence, against a target. If the target has
// several schemas, it reports the findings of the one that fits best.
func (fc *fenceCheck) checkValue(value *source.Node, pointer string, target *target) {
	var best results
	example := Example{Operation: target.operation, Status: target.status, Value: value}
	schemas := target.schemas
	if target.problem != nil && (schemas == nil || value.Get("code") != nil && value.Get("title") != nil) {
		schemas = append(slices.Clip(schemas), target.problem)
	}
	for i, s := range schemas {
		v, branch := fc.validate(value, s, target)
		if i == 0 || cmp.Or(min(len(v.violations), 1)-min(len(best.violations), 1), v.count()-best.count()) < 0 {
			best, example.Schema = v, branch
		}
	}
	for _, list := range []finding.List{best.fatal, best.violations, best.undeclared} {
		for i := range list {
			list[i].Pointer = pointer + list[i].Pointer
		}
	}
	fc.add(best)
	fc.examples = append(fc.examples, example)
}

// validate checks a value against one schema. It also returns the branch that a tag selected, or else s.
func (fc *fenceCheck) validate(value *source.Node, s *model.Schema, target *target) (v results, branch *model.Schema) {
	subject, branch := cmp.Or(fc.nameOf(s), target.label, "the schema"), s
	if u := fc.union(s); len(fc.merger.Flat(s).Branches()) > 0 && u.selected(value) != nil {
		if selected := u.selected(value); len(selected) == 1 {
			branch = selected[0]
			subject = cmp.Or(fc.nameOf(branch), fmt.Sprintf("the %s branch of %s", value.Get(u.key).JSON(), subject))
		}
		s = fc.narrow(u, value)
	}
	options := &wire.Options{Direction: target.direction, Partial: fc.fence.Partial}
	var violations []wire.Violation
	if invalid, ok := errors.AsType[*wire.Invalid](fc.compiler.Schema(s).Validate(value.JSON(), options)); ok {
		violations = invalid.Violations
	}
	if i := slices.IndexFunc(violations, isSyntaxError); i >= 0 {
		return results{fatal: finding.List{violationFinding(violations[i], value, subject)}}, branch
	}
	search := keySearch{checker: fc.checker, options: options}
	search.visit(value, "", []*model.Schema{s})
	return combine(violations, search.found, value, subject), branch
}

// isSyntaxError reports whether a violation is about JSON syntax or limits, and not about the schema.
func isSyntaxError(v wire.Violation) bool {
	return v.Code == "syntax" || v.Code == "duplicateKey" || v.Code == "limit"
}

// combine turns violations and undeclared keys into findings. A key that a closed object rejects is in
// both lists, and is reported once.
func combine(violations []wire.Violation, undeclared []undeclaredKey, value *source.Node, subject string) (v results) {
	rejected := map[string]bool{}
	for _, violation := range violations {
		if slices.ContainsFunc(undeclared, func(key undeclaredKey) bool { return key.pointer == violation.Pointer }) && isUnknownKey(violation) {
			rejected[violation.Pointer] = true
		} else {
			v.violations = append(v.violations, violationFinding(violation, value, subject))
		}
	}
	for _, key := range undeclared {
		f := finding.Errorf(rule.DocsUndeclaredKey, key.pos, "%s: %s is not a declared property", subject, key.pointer)
		f.Pointer, f.Fix = key.pointer, "Remove the key, or declare it in the schema."
		if key.suggestion != "" {
			f.Fix = fmt.Sprintf("Did you mean %q?", key.suggestion)
		}
		if rejected[key.pointer] {
			v.violations = append(v.violations, f)
		} else {
			v.undeclared = append(v.undeclared, f)
		}
	}
	return v
}

func isUnknownKey(v wire.Violation) bool {
	return v.Code == "additionalProperties" || v.Code == "unevaluatedProperties"
}

func violationFinding(v wire.Violation, value *source.Node, subject string) finding.Finding {
	f := finding.Errorf(rule.DocsSchema, value.Locate(v.Pointer), "%s: %s %s", subject, cmp.Or(v.Pointer, "the value"), v.Message)
	f.Pointer = v.Pointer
	switch {
	case isSyntaxError(v):
		f.Rule = rule.DocsSyntax
	case isUnknownKey(v):
		f.Rule = rule.DocsUndeclaredKey
	case v.Code == "retired":
		f.Rule = rule.DocsRetiredKey
	case v.Code == "required":
		f.Fix = "Add it, or mark the fence partial."
	case isPlaceholder(value.At(v.Pointer).Str()):
		f.Fix = "Write a real value in place of the placeholder, or leave the key out and mark the fence partial."
	}
	return f
}

// isPlaceholder reports whether text stands for a value: {id}, <id>, :id, $ID or one with an ellipsis.
func isPlaceholder(text string) bool {
	return placeholder.MatchString(text) || strings.Contains(text, "...") || strings.Contains(text, "…")
}

var placeholder = regexp.MustCompile(`\{\{?\s*[$\w.-]+\s*\}|<[\w .-]+>|^:[A-Za-z_]\w*$|\$[A-Z_]{2,}`)
