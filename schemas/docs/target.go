package docs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/model"
)

// target is what a value is held against.
type target struct {
	// schemas are alternatives, such as those of a body's media types. There is at least one.
	schemas   []*model.Schema
	direction wire.Direction
	// label names a schema that has no name of its own.
	label     string
	operation *model.Operation
	status    string
}

// target resolves the fence's schema= or operation=. It is nil after a fault.
func (t *trial) target() *target {
	f := t.fence
	if f.Operation != "" {
		if op := t.operation(); op != nil {
			return t.must(t.bodyTarget(op, f.Status, ""))
		}
		return nil
	}
	s, problem := t.listOrSchema(f.Schema)
	if problem != nil {
		return t.must(nil, problem)
	}
	return &target{schemas: []*model.Schema{s}, label: f.Schema}
}

func (t *trial) must(found *target, p *problem) *target {
	if p != nil {
		t.fail(ruleName, p)
	}
	return found
}

// operation resolves the fence's operation=. It is nil after a fault.
func (t *trial) operation() *model.Operation {
	op, problem := t.names.operation(t.fence.Operation)
	if problem != nil {
		t.fail(ruleName, problem)
	}
	return op
}

func (k *checker) listOrSchema(name string) (*model.Schema, *problem) {
	element, isList := strings.CutSuffix(name, "[]")
	if !isList || k.names.schemas[name] != nil {
		return k.names.schema(name)
	}
	s, problem := k.listOrSchema(element)
	if problem != nil {
		return nil, problem
	}
	return k.merger.Derive("docs list", s, &model.Schema{Types: wire.Array, Items: s}), nil
}

// bodyTarget returns the operation's request body, or its response of a status.
func (k *checker) bodyTarget(op *model.Operation, status, contentType string) (*target, *problem) {
	found := &target{operation: op, status: status, label: "the request of " + op.ID, direction: wire.Response}
	// The API itself sends a webhook's request.
	if (status == "") != slices.Contains(k.contract.Webhooks, op) {
		found.direction = wire.Request
	}
	if status == "" {
		if op.Body == nil {
			return nil, problemf("For a response, add status=. "+statuses(op), "%s takes no request body", op.ID)
		}
		found.schemas = schemasOf(op.Body.Content, contentType)
		return found, nil
	}
	found.label = "the " + status + " response of " + op.ID
	i := slices.IndexFunc(op.Responses, func(r *model.Response) bool { return strings.EqualFold(r.Status, status) })
	if i < 0 {
		return nil, problemf(statuses(op), "%s has no response with the status %s", op.ID, status)
	}
	if found.schemas = schemasOf(op.Responses[i].Content, contentType); found.schemas == nil {
		return nil, problemf("", "%s has no body", found.label)
	}
	return found, nil
}

func statuses(op *model.Operation) string {
	var all []string
	for _, r := range op.Responses {
		all = append(all, r.Status)
	}
	return "Its statuses are " + cmp.Or(strings.Join(all, ", "), "none") + "."
}

func schemasOf(content []*model.Media, _ string) (schemas []*model.Schema) {
	for _, m := range content {
		schemas = append(schemas, cmp.Or(m.ItemSchema, m.Schema, new(model.Schema)))
	}
	return schemas
}
