package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// maxViolations is high, so that one cause in many items does not hide another after them.
const maxViolations = 2000

// checkValue checks a value, which is at pointer in its fence, against a target.
func (fc *fenceCheck) checkValue(value *source.Node, pointer string, target *target) {
	best, example := fc.bestResults(value, target)
	for _, list := range []finding.List{best.fatal, best.violations, best.undeclared} {
		for i := range list {
			list[i].Pointer = pointer + list[i].Pointer
		}
	}
	fc.add(best)
	fc.examples = append(fc.examples, example)
}

// bestResults returns the results of the target's schema that fits the value best.
func (fc *fenceCheck) bestResults(value *source.Node, target *target) (best results, example Example) {
	example = Example{Operation: target.operation, Status: target.status, Value: value}
	schemas := target.schemas
	if target.problem != nil && (schemas == nil || fc.contract.ErrorBody == nil && value.Get("code") != nil && value.Get("title") != nil) {
		schemas = append(slices.Clip(schemas), target.problem)
	}
	for i, s := range schemas {
		v, branch := fc.validate(value, fc.withDetails(s, value, target), target)
		if i == 0 || cmp.Or(min(len(v.violations), 1)-min(len(best.violations), 1), v.count()-best.count()) < 0 {
			best, example.Schema = v, branch
		}
	}
	return best, example
}

// validate checks a value against one schema. It also returns the branch that a tag selected, or else s.
func (fc *fenceCheck) validate(value *source.Node, s *model.Schema, target *target) (v results, branch *model.Schema) {
	partial := fc.fence.Partial || target.partial
	validator := unknown.NewValidator(fc.parts, wire.Options{Direction: target.direction, Partial: partial, Limits: wire.Limits{Violations: maxViolations}})
	search := keySearch{checker: fc.checker, parts: fc.parts, validator: validator, partial: partial,
		shapes: map[string]string{}, declared: map[string]bool{}, unmatched: map[string][]*model.Schema{}}
	subject, branch := cmp.Or(fc.nameOf(s), target.label, "the schema"), s
	if target.input {
		s = fc.asInput(s)
	}
	if selected := search.selected(s, value); selected != nil {
		u := fc.union(s)
		if len(selected) == 1 {
			branch = fc.merger.Flat(branch).Branches()[slices.Index(fc.merger.Flat(s).Branches(), selected[0])] // as the contract has it
			subject = cmp.Or(fc.nameOf(branch), fmt.Sprintf("the %s branch of %s", value.Get(u.key).JSON(), subject))
		}
		s = fc.narrow(u, value)
	}
	table := fc.compiler.Schema(s)
	violations := validator.Violations(table, value)
	if i := slices.IndexFunc(violations, isSyntaxError); i >= 0 {
		return results{fatal: finding.List{violationFinding(violations[i], value, subject)}}, branch
	}
	fc.undecided = fc.undecided || fc.fence.Invalid && !validator.IsComplete(value) && !validator.MustAccept(table, value)
	search.visit(value, "", []*model.Schema{s})
	v = combine(violations, &search, value, subject)
	for _, f := range slices.Concat(v.violations, v.undeclared) {
		fc.causes[place{f.Pos, f.Message}] = strings.Replace(f.Message, f.Pointer, search.shape(f.Pointer), 1)
	}
	return v, branch
}

// isSyntaxError reports whether a violation is about JSON syntax or limits, and not about the schema.
func isSyntaxError(v wire.Violation) bool {
	return v.Code == "syntax" || v.Code == "duplicateKey" || v.Code == "limit"
}

// combine turns violations and undeclared keys into findings. A key that a closed object rejects is in
// both lists, and so is a misspelled key that is required or fails a union. Each is reported once.
func combine(violations []wire.Violation, search *keySearch, value *source.Node, subject string) (v results) {
	v.declared = len(search.declared)
	undeclared, meant := map[string]bool{}, map[string]string{}
	for _, key := range search.found {
		undeclared[key.pointer] = true
		if key.suggestion != "" {
			meant[key.pointer[:strings.LastIndexByte(key.pointer, '/')+1]+source.Escape(key.suggestion)] = key.pointer
		}
	}
	// keyBehind returns the pointer of the undeclared key that causes a violation, or "".
	keyBehind := func(violation wire.Violation) string {
		switch {
		case undeclared[violation.Pointer] && isUnknownKey(violation):
			return violation.Pointer
		case violation.Code == "required":
			return meant[violation.Pointer]
		}
		return ""
	}
	rejected := map[string]bool{}
	for _, violation := range violations {
		causes := []wire.Violation{violation}
		f := violationFinding(violation, value, subject)
		if violation.Code == "oneOf" || violation.Code == "anyOf" {
			if closest := search.closestBranch(value, violation.Pointer); closest != nil {
				causes, f.Fix = closest, fmt.Sprintf("In the closest alternative, %s %s.", closest[0].Pointer, closest[0].Message)
			}
		}
		if slices.ContainsFunc(causes, func(cause wire.Violation) bool { return keyBehind(cause) == "" }) {
			v.violations = append(v.violations, f)
			continue
		}
		for _, cause := range causes {
			rejected[keyBehind(cause)] = true
		}
	}
	for _, key := range search.found {
		f := finding.Errorf(rule.DocsUndeclaredKey, key.pos, "%s: %s is not a declared property", subject, key.pointer)
		f.Pointer, f.Fix = key.pointer, "Remove the key, or declare it in the schema."
		if key.closedBy != nil {
			f.Fix = fmt.Sprintf("The schema may be at fault: one part of its allOf allows the key, but the part at %s is closed.", key.closedBy.Pos)
		} else if key.suggestion != "" {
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

const fixMissingKey = "Add it, or mark the fence partial."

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
		f.Fix = fixMissingKey
	case isPlaceholder(value.At(v.Pointer).Str()):
		f.Fix = `Write a real value in place of the placeholder, or "..." to leave it out.`
	}
	return f
}

// isPlaceholder reports whether text stands for a value: {id}, <id>, [id], :id, $ID or one with an ellipsis.
func isPlaceholder(text string) bool {
	return placeholder.MatchString(text) || unknown.HasEllipsis(text)
}

var placeholder = lazyregexp.New(`\{\{?\s*[$\w.-]+\s*\}|<[\w .-]+>|^:[A-Za-z_]\w*$|^\[[A-Za-z][\w -]*\]$|\$[A-Z_]{2,}`)
