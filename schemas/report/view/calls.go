package view

import (
	"encoding/json"
	"strings"

	"github.com/charter/charter/schemas/contract/source"

	"github.com/charter/charter/schemas/contract/model"
)

// storedCalls is the file in which a generated package keeps its examples in Go. They are written with the package,
// because the served document does not have the Go names.
type storedCalls struct {
	// Calls has the lines of each operation's example, by ID.
	Calls map[string][]string `json:"calls"`
}

// StoreCalls returns, as JSON, the code that write gives for the example of each operation that callers see.
func StoreCalls(c *model.Contract, write func(Call) string) []byte {
	v, stored := New(c, Options{}), storedCalls{Calls: map[string][]string{}}
	for _, op := range v.Operations {
		r, request := v.Request(op, v.RequestMedia(op))
		if request == nil {
			continue
		}
		if code := write(v.Call(r, request)); code != "" {
			stored.Calls[op.ID] = strings.Split(code, "\n")
		}
	}
	text, _ := source.Indented(stored) // strings always encode
	return text
}

// StoredCalls returns the function that looks examples up in a result of [StoreCalls]. Any other text has none.
func StoredCalls(text []byte) func(Call) string {
	var stored storedCalls
	_ = json.Unmarshal(text, &stored)
	return func(c Call) string { return strings.Join(stored.Calls[c.Operation.ID], "\n") }
}
