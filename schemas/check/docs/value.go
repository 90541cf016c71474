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

// checkValue holds a value, which stands at pointer in its fence, against a
// target. Of several schemas, the one with the least to say against it speaks.
func (t *trial) checkValue(value *source.Node, pointer string, target *target) {
	var best verdict
	example := Example{Operation: target.operation, Status: target.status, Value: value}
	schemas := target.schemas
	if target.problem != nil && (schemas == nil || value.Get("code") != nil && value.Get("title") != nil) {
		schemas = append(slices.Clip(schemas), target.problem)
	}
	for i, s := range schemas {
		v, branch := t.judge(value, s, target)
		if i == 0 || cmp.Or(min(len(v.refusals), 1)-min(len(best.refusals), 1), v.count()-best.count()) < 0 {
			best, example.Schema = v, branch
		}
	}
	for _, list := range []finding.List{best.faults, best.refusals, best.strays} {
		for i := range list {
			list[i].Pointer = pointer + list[i].Pointer
		}
	}
	t.add(best)
	t.examples = append(t.examples, example)
}

// judge holds a value against one schema. It also returns the branch that a tag chose, or else s.
func (t *trial) judge(value *source.Node, s *model.Schema, target *target) (v verdict, branch *model.Schema) {
	subject, branch := cmp.Or(t.nameOf(s), target.label, "the schema"), s
	if u := t.union(s); len(t.merger.Flat(s).Branches()) > 0 && u.chosen(value) != nil {
		if chosen := u.chosen(value); len(chosen) == 1 {
			branch = chosen[0]
			subject = cmp.Or(t.nameOf(branch), fmt.Sprintf("the %s branch of %s", value.Get(u.key).JSON(), subject))
		}
		s = t.narrow(u, value)
	}
	options := &wire.Options{Direction: target.direction, Partial: t.fence.Partial}
	var violations []wire.Violation
	if invalid, ok := errors.AsType[*wire.Invalid](t.compiler.Schema(s).Validate(value.JSON(), options)); ok {
		violations = invalid.Violations
	}
	if i := slices.IndexFunc(violations, isFault); i >= 0 {
		return verdict{faults: finding.List{explain(violations[i], value, subject)}}, branch
	}
	search := keySearch{checker: t.checker, options: options}
	search.visit(value, "", []*model.Schema{s})
	return combine(violations, search.found, value, subject), branch
}

// isFault reports whether a violation is of JSON or its limits, and no word of the schema.
func isFault(v wire.Violation) bool {
	return v.Code == "syntax" || v.Code == "duplicateKey" || v.Code == "limit"
}

// combine words violations and stray keys. A key that a closed object refuses is both, and is reported once.
func combine(violations []wire.Violation, strays []strayKey, value *source.Node, subject string) (v verdict) {
	refused := map[string]bool{}
	for _, violation := range violations {
		if slices.ContainsFunc(strays, func(key strayKey) bool { return key.pointer == violation.Pointer }) && isAboutKey(violation) {
			refused[violation.Pointer] = true
		} else {
			v.refusals = append(v.refusals, explain(violation, value, subject))
		}
	}
	for _, key := range strays {
		f := finding.Errorf(rule.DocsUndeclaredKey, key.pos, "%s: %s is not a declared property", subject, key.pointer)
		f.Pointer, f.Fix = key.pointer, "Remove the key, or declare it in the schema."
		if key.meant != "" {
			f.Fix = fmt.Sprintf("Did you mean %q?", key.meant)
		}
		if refused[key.pointer] {
			v.refusals = append(v.refusals, f)
		} else {
			v.strays = append(v.strays, f)
		}
	}
	return v
}

func isAboutKey(v wire.Violation) bool {
	return v.Code == "additionalProperties" || v.Code == "unevaluatedProperties"
}

func explain(v wire.Violation, value *source.Node, subject string) finding.Finding {
	f := finding.Errorf(rule.DocsSchema, value.Locate(v.Pointer), "%s: %s %s", subject, cmp.Or(v.Pointer, "the value"), v.Message)
	f.Pointer = v.Pointer
	switch {
	case isFault(v):
		f.Rule = rule.DocsSyntax
	case isAboutKey(v):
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
