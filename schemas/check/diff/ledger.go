package diff

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

func (c *comparison) ledger() {
	key := func(e *model.ErrorCode) string { return e.Code }
	pairUp(c.old.Errors, c.now.Errors, key, key, func(old, now *model.ErrorCode) {
		row := cmp.Or(now, old)
		change := Change{Pos: row.Pos, code: row.Code, hits: []hit{{test: c.answeredWithCode(row.Code)}}}
		facts := []string{row.Code}
		if old != nil && now != nil {
			c.details(old, now)
			c.errorValue(old, now)
		}
		switch {
		case c.now.IsStandardCode(row.Code), old != nil && now != nil && (old.Status == now.Status || old.Status == 0):
			return
		case old == nil:
			change.Rule, change.Kind, change.Message = rule.CodeAdded, Widening, "the error code was added"
		case now == nil:
			change.Rule, change.Kind, change.Message = rule.CodeRemoved, Narrowing, "the error code was removed"
			change.Breaking, change.Removed = true, true
		default:
			change.Rule, change.Kind, change.Breaking = rule.CodeStatusChanged, Both, true
			change.Message = fmt.Sprintf("its status went from %s to %s", model.StatusText(old.Status), model.StatusText(now.Status))
			facts = append(facts, strconv.Itoa(old.Status), strconv.Itoa(now.Status))
		}
		c.add(change, row.Code, facts...)
	})
}

// codes compares an operation's lists of error codes. Clients must handle unknown codes, so a change
// to this list is never a break.
func (p operationPart) codes(old, now *model.Operation) {
	for _, code := range old.Errors {
		if !now.ListsCode(code.Name) {
			p.report(rule.CodeUnlisted, Narrowing, false, "it no longer answers with %s", code.Name)
		}
	}
	for _, code := range now.Errors {
		p.pos = code.Pos
		if !old.ListsCode(code.Name) {
			p.report(rule.CodeListed, Widening, false, "it may now answer with %s", code.Name)
		}
	}
}
