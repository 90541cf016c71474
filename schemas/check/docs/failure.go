package docs

import (
	"slices"
	"strconv"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/errorbody"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// codesOf returns the names of the codes that op may send with a status.
func (k *checker) codesOf(op *model.Operation, status string) (codes []*source.Node) {
	add := func(name string, codeStatus int) {
		if strconv.Itoa(codeStatus) == status || codeStatus == 0 && status >= "4" {
			codes = append(codes, &source.Node{Kind: source.String, Text: name})
		}
	}
	for _, code := range slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes()) {
		add(code.Name(), code.Status())
	}
	for _, row := range k.listedRows(op) {
		add(row.Code, row.Status)
	}
	return codes
}

func (k *checker) listedRows(op *model.Operation) []*model.ErrorCode {
	return slices.DeleteFunc(slices.Clone(k.contract.Errors), func(row *model.ErrorCode) bool { return !op.ListsCode(row.Code) })
}

// problemSchema describes the failures that op may send with a status, declared or not. It is nil if there are none.
func (k *checker) problemSchema(op *model.Operation, status string) *model.Schema {
	codes := k.codesOf(op, status)
	switch {
	case codes == nil:
		return nil
	case k.contract.ErrorBody != nil:
		return k.withListedCodes(k.contract.ErrorBody.Schema, op, status)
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

// isErrorBody reports whether s is the API's own error body, or extends it.
func (k *checker) isErrorBody(s *model.Schema) bool {
	return k.contract.ErrorBody != nil && errorbody.Extends(k.merger, s, k.contract.ErrorBody.Schema)
}

// withListedCodes narrows the API's own error body to the codes that op may send with a status. It
// returns any other schema unchanged. Without a ledger, any code is allowed.
func (k *checker) withListedCodes(s *model.Schema, op *model.Operation, status string) *model.Schema {
	body := k.contract.ErrorBody
	if status < "4" || !k.isErrorBody(s) || body.Code == "" || len(k.contract.Errors) == 0 {
		return s
	}
	var codes []*source.Node
	add := func(spelling string) {
		if spelling != "" && !slices.ContainsFunc(codes, func(n *source.Node) bool { return n.Text == spelling }) {
			codes = append(codes, errorbody.CodeValue(k.merger, body, spelling))
		}
	}
	_, err := strconv.Atoi(status)
	isRange := err != nil
	for _, row := range k.listedRows(op) {
		if isRange || row.Status == 0 || strconv.Itoa(row.Status) == status {
			add(row.Code)
		}
	}
	for i, code := range slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes()) {
		// A service's own spelling may go with other statuses.
		if t := body.Templates[i]; isRange || t.Spelling != t.Code || strconv.Itoa(code.Status()) == status {
			add(t.Spelling)
		}
	}
	allowed := &model.Schema{Enum: codes, Never: codes == nil}
	return k.merger.Derive("docs codes "+status+" "+op.ID, s, &model.Schema{AllOf: []*model.Schema{s, errorbody.Placed(body.Code, allowed)}})
}

// withDetails adds to the schema of a failure the details of the code that value has.
func (k *checker) withDetails(s *model.Schema, value *source.Node, t *target) *model.Schema {
	codeAt, detailsAt := k.contract.FailurePointers()
	code := value.At(codeAt)
	if t.status < "4" || code == nil || s != t.problem && !k.isErrorBody(s) {
		return s
	}
	if row := k.contract.ErrorRow(code.Text); row != nil && row.Details != nil {
		return k.merger.Derive("docs details "+row.Code, s, &model.Schema{Name: s.Name, AllOf: []*model.Schema{s, errorbody.Details(k.merger, detailsAt, row.Details)}})
	}
	return s
}
