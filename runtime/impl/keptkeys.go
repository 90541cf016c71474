package impl

import (
	"github.com/charter/charter/runtime/wire"
)

// onlyKeptKeysFail reports whether a request's value is valid but for the keys that were kept from a
// newer server's response. They are sent even if the schema is closed: leaving them out would erase
// them, and the server that sent them knows them. A key that the caller set is refused.
func (c *Call) onlyKeptKeysFail(m *mediaPlan, value []byte, v any) bool {
	// Kept keys are written only into a request, so this has none.
	e := wire.NewEncoder(wire.Neutral)
	defer e.Release()
	e.Attachments = c.in.options.Attachments
	own, err := e.Encode(v)
	tolerant := c.in.options
	tolerant.Tolerant = true
	return err == nil && m.Schema.Accepts(m.Schema.Strip(own, c.plan.requestDirection), &c.in.options) && m.Schema.Accepts(value, &tolerant)
}
