package diff

import (
	"fmt"
	"strings"

	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// operationPart is a part of an operation that both revisions have.
type operationPart struct {
	*comparison
	oldOperation, operation *model.Operation
	role                    Role
	subject                 string
	// pos is where to report what has no position of its own in the new revision.
	pos source.Position
	// inRequest is set for the parameters of a request, as opposed to the headers of a response or a part.
	inRequest bool
	// assumed is copied to the changes. See [operationPart.unlessSent].
	assumed bool
	selector
}

// selector finds a part of an operation in a recorded call.
type selector struct {
	// test reports whether the call uses the part. Nil means that every call does.
	test func(*call) bool
	// value returns the part's JSON, or nil if the call lacks it, and whether that is known. It may be nil itself.
	value func(*call) (value []byte, known bool)
	// ofItems is set if the part's schema describes each item of that value.
	ofItems bool
}

func (p operationPart) within(subject string, pos source.Position) operationPart {
	p.subject, p.pos = p.subject+" "+subject, pos
	return p
}

// when narrows the recorded calls that a change to the part hits.
func (p operationPart) when(test func(*call) bool) operationPart {
	outer := p.test
	p.test = func(c *call) bool { return (outer == nil || outer(c)) && test(c) }
	return p
}

// unlessSent is for an optional part that is new: it is compatible, unless a recorded call has it already and is now refused.
func (p operationPart) unlessSent(refused func(*call) bool) operationPart {
	p.assumed = p.role == Request
	return p.when(refused)
}

// report lists a change. The arguments of its message are also the facts that are hashed into its ID.
func (p operationPart) report(id rule.ID, kind Kind, breaking bool, format string, facts ...string) {
	args := make([]any, len(facts))
	for i, fact := range facts {
		args[i] = fact
	}
	p.reportMessage(id, kind, breaking, fmt.Sprintf(format, args...), facts...)
}

func (p operationPart) reportMessage(id rule.ID, kind Kind, breaking bool, message string, facts ...string) {
	p.add(Change{
		Rule: id, Kind: kind, Breaking: breaking, Role: p.role, Pos: p.pos, Message: message,
		affected: []*model.Operation{p.operation}, hits: []hit{{p.oldOperation, p.test}},
		edit: editID(id, append([]string{strings.TrimPrefix(p.subject, title(p.operation)), message}, facts...)...), assumed: p.assumed,
	}, p.subject, facts...)
}

// reportByKind calls report, and derives from the kind and the role whether the change is a break.
func (p operationPart) reportByKind(id rule.ID, kind Kind, format string, facts ...string) {
	p.report(id, kind, p.role.brokenBy(kind), format, facts...)
}

// reportNeutral lists a change that leaves all messages as they are.
func (p operationPart) reportNeutral(id rule.ID, format string, facts ...string) {
	p.role = ""
	p.report(id, Neutral, false, format, facts...)
}

func (p operationPart) compareSchemas(old, now *model.Schema) {
	p.roots[p.role] = append(p.roots[p.role], root{
		Root:         compat.Root{Old: old, New: now, Subject: p.subject, Pos: p.pos, HasOwnDefault: p.inRequest},
		oldOperation: p.oldOperation, operation: p.operation, selector: p.selector,
	})
}
