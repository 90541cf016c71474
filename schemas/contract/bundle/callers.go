package bundle

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
)

// ForCallers returns c without its server-only and planned operations, and without the schemas,
// error codes and security schemes that only they use. The result shares its parts with c.
func ForCallers(c *model.Contract) *model.Contract { return forCallers(c, false) }

// WithPlanned is [ForCallers], but keeps what is planned.
func WithPlanned(c *model.Contract) *model.Contract { return forCallers(c, true) }

func forCallers(c *model.Contract, planned bool) *model.Contract {
	hides := isHidden
	if planned {
		hides = isServerOnly
	}
	shown, hidden := newUses(), newUses()
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		if hides(op) {
			hidden.add(op)
		} else {
			shown.add(op)
		}
	}
	shown.addSchemes(c.Security)
	isHiddenCode := func(e *model.ErrorCode) bool { return hidden.codes[e.Code] && !shown.codes[e.Code] }
	public := *c
	public.Errors = without(c.Errors, isHiddenCode)
	shown.schemas, hidden.schemas = append(shown.schemas, public.ErrorSchemas()...), append(hidden.schemas, c.ErrorSchemas()...)
	hiddenSchemas := reached(hidden.schemas)
	// A schema that no operation uses is published, and so is all that it refers to.
	for _, s := range c.Schemas {
		if !hiddenSchemas[s] && (planned || !s.Planned) {
			shown.schemas = append(shown.schemas, s)
		}
	}
	shownSchemas := reached(shown.schemas)

	public.Operations, public.Webhooks = without(c.Operations, hides), without(c.Webhooks, hides)
	public.Schemas = without(c.Schemas, func(s *model.Schema) bool { return !shownSchemas[s] })
	public.Schemes = without(c.Schemes, func(s *model.SecurityScheme) bool { return hidden.schemes[s.Name] && !shown.schemes[s.Name] })
	return &public
}

// HiddenTags returns the tags that only hidden operations have. An operation has the parents of its tags too, and
// a tag that no operation has is hidden with its parent.
func HiddenTags(c *model.Contract) map[string]bool {
	hidden, tags := map[string]bool{}, c.Tags()
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		for _, name := range op.Tags {
			for tag := range tags.Lineage(name) {
				soFar, seen := hidden[tag]
				hidden[tag] = isHidden(op) && (soFar || !seen)
			}
		}
	}
	for _, name := range tags.Names {
		for tag := range tags.Lineage(name) {
			if hidden[tag] {
				hidden[name] = true
			}
		}
	}
	return hidden
}

func isHidden(op *model.Operation) bool { return isServerOnly(op) || isPlanned(op) }

func isServerOnly(op *model.Operation) bool {
	return op != nil && (op.ServerOnly || isServerOnly(op.CallbackOf))
}

// uses is what some operations name.
type uses struct {
	schemas        []*model.Schema
	codes, schemes map[string]bool
}

func newUses() *uses { return &uses{codes: map[string]bool{}, schemes: map[string]bool{}} }

func (u *uses) add(op *model.Operation) {
	u.schemas = slices.AppendSeq(u.schemas, op.Schemas())
	for _, code := range op.Errors {
		u.codes[code.Name] = true
	}
	u.addSchemes(op.Security)
}

func (u *uses) addSchemes(requirements []model.Requirement) {
	for _, use := range slices.Concat(requirements...) {
		u.schemes[use.Name] = true
	}
}

func reached(roots []*model.Schema) map[*model.Schema]bool {
	found := map[*model.Schema]bool{}
	model.Walk(func(s *model.Schema) { found[s] = true }, roots...)
	return found
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}
