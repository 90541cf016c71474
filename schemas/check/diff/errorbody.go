package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

const errorBodySubject = "the error body"

// errorBody compares the form of a failure. Callers read each part where it was, so only a new part is no break.
func (c *comparison) errorBody() {
	old, now := c.old.ErrorBody, c.now.ErrorBody
	report := func(pos source.Position, part, was, is string) {
		change := Change{Rule: rule.ErrorBodyChanged, Kind: Both, Role: Response, Breaking: true, Pos: pos, Removed: now == nil, hits: []hit{{test: failed}}}
		switch {
		case was == is:
			return
		case was == "":
			change.Kind, change.Breaking, change.Message = Widening, false, fmt.Sprintf("%s is now %s", part, is)
		case is == "":
			change.Message = fmt.Sprintf("%s, which was %s, was removed", part, was)
		default:
			change.Message = fmt.Sprintf("%s went from %s to %s", part, was, is)
		}
		c.add(change, errorBodySubject, part, was, is)
	}
	const problem, own = "a problem", "the API's own"
	switch {
	case old == nil && now == nil:
	case old == nil:
		report(now.Pos, "its form", problem, own)
	case now == nil:
		report(old.Pos, "its form", own, problem)
	default:
		c.compareResponseSchemas(old.Schema, now.Schema, errorBodySubject)
		was, is := errorBodyParts(old), errorBodyParts(now)
		pairUp(was, is, (*errorBodyPart).key, (*errorBodyPart).key, func(a, b *errorBodyPart) {
			none := new(errorBodyPart)
			report(now.Pos, cmp.Or(a, b).name, cmp.Or(a, none).value, cmp.Or(b, none).value)
		})
		// Where the details go matters only if there were any.
		if slices.ContainsFunc(c.old.Errors, func(row *model.ErrorCode) bool { return row.Details != nil }) {
			report(now.Pos, "the place of details", cmp.Or(old.Details, "the top"), cmp.Or(now.Details, "the top"))
		}
		if old.Code != "" && now.Code != "" {
			for i, code := range slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes()) {
				report(now.Node.KeyPos("codes"), "the spelling of "+code.Name(), old.Templates[i].Spelling, now.Templates[i].Spelling)
			}
		}
	}
}

// errorBodyPart is one thing that x-charter-error-body decides.
type errorBodyPart struct{ name, value string }

func (p *errorBodyPart) key() string { return p.name }

func errorBodyParts(b *model.ErrorBody) []*errorBodyPart {
	parts := []*errorBodyPart{
		{"its media type", b.MediaType}, {"the place of the code", b.Code}, {"the place of the message", b.Message}, {"the place of the title", b.Title},
		{"the place of the status", b.Status}, {"the place of the instance", b.Instance}, {"the place of violations", b.Violations},
	}
	for _, constant := range b.Constants {
		parts = append(parts, &errorBodyPart{"the constant at " + constant.Key, string(constant.Value.JSON())})
	}
	return parts
}

// details compares those of a code that both revisions have.
func (c *comparison) details(old, now *model.ErrorCode) {
	change := Change{Rule: rule.CodeDetailsChanged, Role: Response, Pos: now.Pos, code: now.Code, hits: []hit{{test: c.answeredWithCode(now.Code)}}}
	switch {
	case old.Details == nil && now.Details == nil:
	case old.Details == nil:
		change.Kind, change.Message = Narrowing, "it now has details"
		c.add(change, now.Code, now.Code, "added")
	case now.Details == nil:
		change.Kind, change.Breaking, change.Message = Widening, true, "its details were removed"
		c.add(change, now.Code, now.Code, "removed")
	default:
		c.compareResponseSchemas(old.Details, now.Details, now.Code+" details")
	}
}

func (c *comparison) compareResponseSchemas(old, now *model.Schema, subject string) {
	c.roots[Response] = append(c.roots[Response], root{Root: compat.Root{Old: old, New: now, Subject: subject, Pos: now.Pos}})
}
