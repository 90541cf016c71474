package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// pathTemplate matches a parameter in a path.
var pathTemplate = lazyregexp.New(`\{[^{}]*\}`)

// route identifies an operation by its method and path, without the names of path parameters.
func route(op *model.Operation) string {
	if op.CallbackOf != nil {
		return route(op.CallbackOf) + " " + op.Method + " " + op.Path
	}
	return op.Method + " " + pathTemplate.ReplaceAllString(op.Path, "{}")
}

// address is the route with its base path.
func address(op *model.Operation) string { return strings.Replace(route(op), " ", " "+op.BasePath, 1) }

func title(op *model.Operation) string {
	if op.CallbackOf != nil {
		return title(op.CallbackOf) + " callback " + op.Method + " " + op.Path
	}
	return op.Method + " " + op.Path
}

// operations compares operations or webhooks. role is the role of their requests.
func (c *comparison) operations(old, now []*model.Operation, role Role) {
	old, now = model.Served(old), model.Served(now)
	// Match by the exact key if both revisions have it, and otherwise by route. The exact key is needed
	// because a prefix may move between the server's URL and the paths, and because callbacks to one URL
	// differ only in their names.
	revisions := map[string]int{}
	exact := func(op *model.Operation) string {
		if role == Request {
			return "at " + address(op)
		}
		return "named " + op.CallbackName + " " + route(op)
	}
	for bit, list := range [][]*model.Operation{old, now} {
		for _, op := range list {
			revisions[exact(op)] |= 1 << bit
		}
	}
	key := func(op *model.Operation) string {
		if revisions[exact(op)] == 0b11 { // one bit for each revision
			return exact(op)
		}
		return route(op)
	}
	noun, rules := "operation", operationRules
	if role == Response {
		noun, rules = "webhook", webhookRules
	}
	pairUp(old, now, key, key, func(old, now *model.Operation) {
		op := cmp.Or(now, old)
		change := Change{Pos: op.Pos, affected: []*model.Operation{op}}
		switch {
		case old == nil:
			change.Rule, change.Kind, change.Message = rules.added, Widening, "the "+noun+" was added"
		case now == nil:
			change.Rule, change.Kind, change.Message = rules.removed, Narrowing, "the "+noun+" was removed"
			change.Breaking, change.Removed = true, true
			change.hits, change.lost = []hit{{operation: old}}, slices.Collect(old.Schemas())
		default:
			c.successors[old] = now
			p := operationPart{comparison: c, oldOperation: old, operation: now, role: role, subject: title(now), pos: now.Pos}
			if role == Request && address(old) != address(now) {
				p.basePath(old, now)
			}
			p.compareOperation(old, now)
			return
		}
		change.edit = editID(change.Rule, title(op))
		c.add(change, title(op), op.Method)
	})
	c.renamedOperations(old, now, role)
	if role == Request {
		c.takenRoutes(old, now)
	}
}

// renamedOperations compares the IDs of the operations that both revisions have. A handler belongs to an
// ID, so if an ID has moved between routes, requests reach another operation.
func (c *comparison) renamedOperations(old, now []*model.Operation, role Role) {
	revisions := map[string]int{}
	for _, op := range slices.Concat(old, now) {
		revisions[op.ID]++
	}
	for _, a := range old {
		b := c.successors[a]
		if b == nil || a.ID == b.ID {
			continue
		}
		p := operationPart{comparison: c, oldOperation: a, operation: b, role: role, subject: title(b), pos: b.Pos}
		if revisions[a.ID] > 1 || revisions[b.ID] > 1 {
			p.report(rule.RouteTaken, Both, true, "its requests went to %s, and now go to %s", a.ID, b.ID)
		} else {
			p.reportNeutral(rule.OperationRenamed, "its operationId went from %s to %s"+compat.BreaksCode, a.ID, b.ID)
		}
	}
}

// atTopLevelKey moves p to a top-level key of the operation's file, if the file has that key.
func (p operationPart) atTopLevelKey(key string) operationPart {
	for _, d := range p.now.Documents {
		if d.OpenAPI != "" && d.Root.Get(key) != nil && (d.File == p.pos.Document() || d == p.now.Documents[0]) {
			p.subject, p.pos = key, d.Root.KeyPos(key)
		}
	}
	return p
}

func (p operationPart) basePath(old, now *model.Operation) {
	p.atTopLevelKey("servers").atTopLevelKey("basePath").reportByKind(rule.BasePathChanged, Both, "the base path went from %q to %q", old.BasePath, now.BasePath)
}

func (p operationPart) compareOperation(old, now *model.Operation) {
	p.deprecation(compat.Deprecation{Deprecated: old.Deprecated, Dates: old.Deprecation}, compat.Deprecation{Deprecated: now.Deprecated, Dates: now.Deprecation})
	p.goName(old.GoName, now.GoName)
	p.codeExtension("x-charter-pagination", paginationText(old.Pagination), paginationText(now.Pagination))
	if now.ServerOnly && !old.ServerOnly {
		p.report(rule.AudienceChanged, Narrowing, true, "it is now server-only, so clients have no method for it")
	} else if old.ServerOnly && !now.ServerOnly {
		p.report(rule.AudienceChanged, Widening, false, "it is no longer server-only")
	}
	p.security(old, now)
	p.requestParameters(old, now)
	p.body(old.Body, now.Body)
	p.role = p.role.opposite()
	p.responses(old.Responses, now.Responses)
	p.codes(old, now)
}

func (p operationPart) deprecation(old, now compat.Deprecation) {
	if id, message := compat.CompareDeprecation(old, now); id != "" {
		p.reportNeutral(id, "%s", message)
	}
}

func (p operationPart) body(old, now *model.Body) {
	switch {
	case old == nil && now == nil:
	case old == nil && now.Required:
		p.pos = now.Pos
		p.when(refusedNow).reportByKind(rule.BodyAdded, Narrowing, "a required body was added")
	case old == nil:
		p.pos = now.Pos
		p.unlessSent(refusesBody).report(rule.BodyAdded, Widening, false, "an optional body was added")
	case now == nil:
		p.when(hasBody).report(rule.BodyRemoved, Widening, true, "the body was removed")
	default:
		p = p.within("body", now.Pos)
		p.goName(old.GoName, now.GoName)
		p.when(not(hasBody)).required(bodyRules, old.Required, now.Required)
		p.content(old.Content, now.Content, false)
	}
}

func (p operationPart) required(rules *ruleSet, old, now bool) {
	if now && !old {
		p.reportByKind(rules.required, Narrowing, "it is now required")
	} else if old && !now {
		p.reportByKind(rules.optional, Widening, "it is no longer required")
	}
}
