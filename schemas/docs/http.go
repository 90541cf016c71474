package docs

import (
	"bytes"

	"github.com/charter/charter/schemas/docs/internal/message"
)

// checkMessages checks an http fence.
func (t *trial) checkMessages() {
	t.unchecked = "the fence has no schema= or operation="
	for _, m := range message.Split(t.fence.Body) {
		body := append(bytes.Repeat([]byte("\n"), m.BodyLine), m.Body...)
		if !t.bound() {
			t.checkUnbound(readJSON, body, false)
		} else if target := t.target(); target != nil {
			t.checkBound(readJSON, body, target)
		}
	}
}
