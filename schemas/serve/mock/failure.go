package mock

import (
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
)

// failure returns a code with sample details, if its row has any.
func (m *Mock) failure(code runtime.Code, dynamic bool) error {
	row := m.contract.ErrorRow(code.Name())
	if row == nil || row.Details == nil || impl.IsStandardCode(code.Name()) {
		return code
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	details, err := m.source.Samples.Valid(m.source.Merger.And(row.Details, anyObject), sample.Options{Direction: wire.Response, Full: true, Examples: !dynamic})
	if err != nil {
		return noValue(row.Details.Pos, "details").err
	}
	return impl.WithDetails(code, details)
}

var anyObject = &model.Schema{Types: wire.Object}

// isErrorBody reports whether a response is the API's own error body and has no example. A sample of that would have a made-up code.
func (m *Mock) isErrorBody(r *model.Response) bool {
	body := m.contract.ErrorBody
	if body == nil {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	resolve := m.source.Merger.Resolve
	return slices.ContainsFunc(r.Content, func(media *model.Media) bool {
		return media.Examples == nil && media.Schema != nil && resolve(media.Schema) == resolve(body.Schema)
	})
}
