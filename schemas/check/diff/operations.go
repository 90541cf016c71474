package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// pathTemplate matches a parameter in a path.
var pathTemplate = regexp.MustCompile(`\{[^{}]*\}`)

// route identifies an operation by its method and path, without the names of path parameters.
func route(op *model.Operation) string {
	if op.CallbackOf != nil {
		return route(op.CallbackOf) + " " + op.Method + " " + op.Path
	}
	return op.Method + " " + pathTemplate.ReplaceAllString(op.Path, "{}")
}

func title(op *model.Operation) string {
	if op.CallbackOf != nil {
		return title(op.CallbackOf) + " callback " + op.Method + " " + op.Path
	}
	return op.Method + " " + op.Path
}

// operationPart is a part of an operation that both revisions have.
type operationPart struct {
	*comparison
	operation *model.Operation
	role      Role
	subject   string
	// pos is where to report what has no position of its own in the new revision.
	pos source.Position
}

func (p operationPart) within(subject string, pos source.Position) operationPart {
	p.subject, p.pos = p.subject+" "+subject, pos
	return p
}

// report lists a change. The arguments of its message are also the facts that are hashed into its ID.
func (p operationPart) report(id rule.ID, kind Kind, breaking bool, format string, facts ...string) {
	args := make([]any, len(facts))
	for i, fact := range facts {
		args[i] = fact
	}
	change := Change{Rule: id, Kind: kind, Breaking: breaking, Role: p.role, Pos: p.pos, Message: fmt.Sprintf(format, args...)}
	if p.operation != nil {
		change.affected = []*model.Operation{p.operation}
	}
	p.add(change, p.subject, facts...)
}

// reportByKind calls report, and derives from the kind and the role whether the change is a break.
func (p operationPart) reportByKind(id rule.ID, kind Kind, format string, facts ...string) {
	p.report(id, kind, p.role.brokenBy(kind), format, facts...)
}

func (p operationPart) compareSchemas(old, now *model.Schema) {
	p.roots[p.role] = append(p.roots[p.role], root{compat.Root{Old: old, New: now, Subject: p.subject, Pos: p.pos}, p.operation})
}

// operations compares operations or webhooks. role is the role of their requests.
func (c *comparison) operations(old, now []*model.Operation, role Role) {
	served := func(all []*model.Operation) []*model.Operation {
		return slices.DeleteFunc(slices.Clone(all), func(op *model.Operation) bool { return op.Planned })
	}
	old, now = served(old), served(now)
	// Match by the exact key if both revisions have it, and otherwise by route. The exact key is needed
	// because a prefix may move between the server's URL and the paths, and because callbacks to one URL
	// differ only in their names.
	revisions := map[string]int{}
	address := func(op *model.Operation) string { return strings.Replace(route(op), " ", " "+op.BasePath, 1) }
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
		default:
			p := operationPart{c, now, role, title(now), now.Pos}
			if role == Request && address(old) != address(now) {
				p.basePath(old, now)
			}
			p.compareOperation(old, now)
			return
		}
		c.add(change, title(op), op.Method)
	})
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
	p.security(old, now)
	p.parameters(old.Parameters, now.Parameters, parameterKey(old.Path), parameterKey(now.Path))
	p.body(old.Body, now.Body)
	p.role = p.role.opposite()
	p.responses(old.Responses, now.Responses)
	p.codes(old.Errors, now.Errors)
}

func (p operationPart) body(old, now *model.Body) {
	switch {
	case old == nil && now == nil:
	case old == nil && now.Required:
		p.pos = now.Pos
		p.reportByKind(rule.BodyAdded, Narrowing, "a required body was added")
	case old == nil:
		p.pos = now.Pos
		p.report(rule.BodyAdded, Widening, false, "an optional body was added")
	case now == nil:
		p.report(rule.BodyRemoved, Widening, true, "the body was removed")
	default:
		p = p.within("body", now.Pos)
		p.required(bodyRules, old.Required, now.Required)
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

// isStandardFailure reports whether r only documents what any operation may send: a standard code's
// status, with no body of its own.
func isStandardFailure(r *model.Response) bool {
	return len(r.Content) == 0 && slices.ContainsFunc(runtime.StandardCodes(), func(c runtime.Code) bool { return strconv.Itoa(c.Status()) == r.Status })
}

func (p operationPart) responses(old, now []*model.Response) {
	status := func(r *model.Response) string { return strings.ToUpper(r.Status) }
	pairUp(old, now, status, status, func(a, b *model.Response) {
		written := cmp.Or(a, b).Status
		// A default response is for errors, so it does not cover a success status.
		applicable := func(responses []*model.Response) *model.Response {
			found := model.ResponseFor(responses, written)
			if found != nil && found.Status == "default" && written != "default" && written < "4" && len(responses) > 1 {
				return nil
			}
			return found
		}
		a, b = applicable(old), applicable(now)
		switch {
		case a == nil:
			at := p
			at.pos = b.Pos
			if p.role == Response && isStandardFailure(b) {
				at.report(rule.StatusAdded, Widening, false, "the response %s was added, which a standard code could already give", written)
			} else {
				at.reportByKind(rule.StatusAdded, Widening, "the response %s was added", written)
			}
		case b == nil:
			p.reportByKind(rule.StatusRemoved, Narrowing, "the response %s was removed", written)
		default:
			at := p.within(written, b.Pos)
			at.parameters(a.Headers, b.Headers, parameterKey(""), parameterKey(""))
			at.content(a.Content, b.Content, true)
		}
	})
}
