package docs

import (
	"cmp"
	"mime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// target is what a value is held against.
type target struct {
	// schemas are alternatives, such as those of a body's media types.
	schemas []*model.Schema
	// problem is one more, for a failure that the runtime itself answers with.
	problem   *model.Schema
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
		t.fail(rule.DocsUnknownName, p)
	}
	return found
}

// operation resolves the fence's operation=. It is nil after a fault.
func (t *trial) operation() *model.Operation {
	op, problem := t.names.operation(t.fence.Operation)
	if problem != nil {
		t.fail(rule.DocsUnknownName, problem)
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
// contentType is empty where the fence does not say.
func (k *checker) bodyTarget(op *model.Operation, status, contentType string) (*target, *problem) {
	found := &target{operation: op, status: status, label: "the request of " + op.ID, direction: wire.Response}
	// The API itself sends a webhook's request.
	if (status == "") != k.isWebhook(op) {
		found.direction = wire.Request
	}
	if status == "" {
		if op.Body == nil {
			return nil, problemf("For a response, add status=. "+statuses(op), "%s takes no request body", op.ID)
		}
		found.schemas = schemasOf(op.Body.Content, contentType)
		return found, nil
	}
	found.label, found.problem = "the "+status+" response of "+op.ID, k.problemSchema(op, status)
	response := responseOf(op, status)
	if response != nil {
		found.schemas = schemasOf(response.Content, contentType)
	}
	switch {
	case found.schemas != nil || found.problem != nil:
		return found, nil
	case response == nil:
		return nil, problemf(statuses(op), "%s has no response with the status %s", op.ID, status)
	}
	return nil, problemf("", "%s has no body", found.label)
}

func (k *checker) isWebhook(op *model.Operation) bool {
	return slices.Contains(k.contract.Webhooks, op)
}

// responseOf returns the response whose key is status, or else the one that the runtime takes for that code, or nil.
func responseOf(op *model.Operation, status string) *model.Response {
	var route runtime.Route
	responses := compile.Responses(op)
	for _, r := range responses {
		route.Responses = append(route.Responses, runtime.Response{Status: r.Status})
	}
	if code, _ := strconv.Atoi(status); 100 <= code && code <= 599 && route.Response(code) != nil {
		status = route.Response(code).Status
	}
	for _, r := range responses {
		if strings.EqualFold(r.Status, status) {
			return r
		}
	}
	return nil
}

func statuses(op *model.Operation) string {
	var all []string
	for _, r := range op.Responses {
		all = append(all, r.Status)
	}
	return "Its statuses are " + cmp.Or(strings.Join(all, ", "), "none") + "."
}

func essenceOf(mediaType string) string {
	essence, _, _ := mime.ParseMediaType(mediaType)
	return essence
}

// schemasOf returns the schemas of the media types that a value most likely shows. Of a stream it shows one item.
func schemasOf(content []*model.Media, contentType string) (schemas []*model.Schema) {
	described := func(m *model.Media) bool { return cmp.Or(m.ItemSchema, m.Schema) != nil }
	for _, shown := range []func(*model.Media) bool{
		func(m *model.Media) bool { return contentType != "" && essenceOf(m.Type) == essenceOf(contentType) },
		func(m *model.Media) bool {
			return described(m) && (compile.IsJSON(m.Type) || runtime.KindOf(m.Type, nil).Streamed())
		},
		described,
		func(*model.Media) bool { return true },
	} {
		for _, m := range content {
			if shown(m) {
				schemas = append(schemas, cmp.Or(m.ItemSchema, m.Schema, new(model.Schema)))
			}
		}
		if schemas != nil {
			break
		}
	}
	return schemas
}

// problemSchema describes the problems that op may answer with at a status, declared or not. It is nil if there are none.
func (k *checker) problemSchema(op *model.Operation, status string) *model.Schema {
	var codes []*source.Node
	add := func(name string, own int) {
		if strconv.Itoa(own) == status {
			codes = append(codes, &source.Node{Kind: source.String, Text: name})
		}
	}
	for _, code := range slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes()) {
		add(code.Name(), code.Status())
	}
	for _, code := range k.contract.Errors {
		if slices.ContainsFunc(op.Errors, func(listed model.Mention) bool { return listed.Name == code.Code }) {
			add(code.Code, code.Status)
		}
	}
	if codes == nil {
		return nil
	}
	return k.merger.Derive("docs problem "+status, op, &model.Schema{Name: "Problem", Ref: anyProblem(), Properties: []model.Property{
		{Name: "status", Schema: &model.Schema{Enum: []*source.Node{{Kind: source.Number, Text: status}}}},
		{Name: "code", Schema: &model.Schema{Enum: codes}},
	}})
}

var anyProblem = sync.OnceValue(func() *model.Schema {
	c, _ := load.Bytes("problem.json", builtin.Schema("problem")) // our own schema has no findings
	return c.Schemas[0]
})
