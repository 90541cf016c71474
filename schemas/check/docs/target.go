package docs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// target is what a value is checked against.
type target struct {
	// schemas are alternatives, such as those of a body's media types.
	schemas []*model.Schema
	// problem is one more alternative, for the errors that the runtime itself sends.
	problem   *model.Schema
	direction wire.Direction
	// label names a schema that has no name of its own.
	label     string
	operation *model.Operation
	status    string
	// partial lets keys be missing, whatever the fence says.
	partial bool
	// input lets keys that have a default be missing.
	input bool
	// guessed is set if only a * chose the schemas, so that their name may be a coincidence.
	guessed bool
}

func (t *target) first() *model.Schema {
	if len(t.schemas) == 0 {
		return t.problem
	}
	return t.schemas[0]
}

// target resolves the fence's schema= or operation=. On failure it records an error and returns nil.
func (fc *fenceCheck) target() *target {
	f := fc.fence
	if f.Operation != "" {
		if op := fc.operation(); op != nil {
			return fc.orFail(fc.bodyTarget(op, f.Status, ""))
		}
		return nil
	}
	return fc.orFail(fc.namedTarget(f.Schema))
}

func (k *checker) namedTarget(name string) (*target, *problem) {
	s, problem := k.listOrSchema(name)
	if problem != nil {
		return nil, problem
	}
	return &target{schemas: []*model.Schema{s}, label: name}, nil
}

func (fc *fenceCheck) orFail(found *target, p *problem) *target {
	if p != nil {
		fc.fail(rule.DocsUnknownName, p)
	}
	return found
}

// operation resolves the fence's operation=. On failure it records an error and returns nil.
func (fc *fenceCheck) operation() *model.Operation {
	op, problem := fc.names.operation(fc.fence.Operation)
	if problem != nil {
		fc.fail(rule.DocsUnknownName, problem)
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
	return k.listOf(s), nil
}

func (k *checker) listOf(s *model.Schema) *model.Schema {
	return k.merger.Derive("docs list", s, &model.Schema{Types: wire.Array, Items: s})
}

// streams reports whether the target is an item of a stream.
func (t *target) streams() bool {
	if t.operation == nil {
		return false
	}
	var content []*model.Media
	if t.status == "" {
		content = t.operation.Body.Content
	} else if response := responseOf(t.operation, t.status); response != nil {
		content = response.Content
	}
	return slices.ContainsFunc(content, func(m *model.Media) bool { return m.ItemSchema != nil || mediatype.KindOf(m.Type, nil).Streamed() })
}

// bodyTarget returns the operation's response with that status, or its request body if status is
// empty. contentType is empty if the fence gives none.
func (k *checker) bodyTarget(op *model.Operation, status, contentType string) (*target, *problem) {
	found := &target{operation: op, status: status, label: "the request of " + op.ID, direction: wire.Response}
	// The API itself sends a webhook's request.
	if (status == "") != k.isWebhook(op) {
		found.direction = wire.Request
	}
	if status == "" {
		if op.Body == nil {
			return nil, problemf("For a response, add status=. "+statusHint(op), "%s takes no request body", op.ID)
		}
		found.schemas = schemasOf(op.Body.Content, contentType)
		return found, nil
	}
	found.label, found.problem = "the "+status+" response of "+op.ID, k.problemSchema(op, status)
	response := responseOf(op, status)
	if response != nil {
		found.schemas = schemasOf(response.Content, contentType)
	}
	for i, s := range found.schemas {
		found.schemas[i] = k.withListedCodes(s, op, status)
	}
	switch {
	case found.schemas != nil || found.problem != nil:
		return found, nil
	case response == nil:
		return nil, problemf(statusHint(op), "%s has no response with the status %s", op.ID, status)
	}
	return nil, problemf("", "%s has no body", found.label)
}

func (k *checker) isWebhook(op *model.Operation) bool {
	return slices.Contains(k.contract.Webhooks, op)
}

// responseOf returns the response that the runtime uses for a status code, or the one whose key is
// status, such as 4XX. It returns nil if there is none.
func responseOf(op *model.Operation, status string) *model.Response {
	responses := compile.Responses(op)
	if code, _ := strconv.Atoi(status); 100 <= code && code <= 599 {
		return model.ResponseFor(responses, strconv.Itoa(code))
	}
	for _, r := range responses {
		if strings.EqualFold(r.Status, status) {
			return r
		}
	}
	return nil
}

func statusHint(op *model.Operation) string {
	var all []string
	for _, r := range op.Responses {
		all = append(all, r.Status)
	}
	return "Its statuses are " + cmp.Or(strings.Join(all, ", "), "none") + "."
}

// schemasOf returns the schemas of the media types that a value most likely shows. For a stream, that
// is the schema of one item.
func schemasOf(content []*model.Media, contentType string) (schemas []*model.Schema) {
	described := func(m *model.Media) bool { return cmp.Or(m.ItemSchema, m.Schema) != nil }
	for _, matches := range []func(*model.Media) bool{
		func(m *model.Media) bool {
			return contentType != "" && mediatype.Essence(m.Type) == mediatype.Essence(contentType)
		},
		func(m *model.Media) bool {
			return described(m) && (mediatype.IsJSON(m.Type) || mediatype.KindOf(m.Type, nil).Streamed())
		},
		described,
		func(*model.Media) bool { return true },
	} {
		for _, m := range content {
			if matches(m) {
				schemas = append(schemas, cmp.Or(m.ItemSchema, m.Schema, new(model.Schema)))
			}
		}
		if schemas != nil {
			break
		}
	}
	return schemas
}
