package diff_test

import (
	"fmt"
	"testing"

	"github.com/charter/charter/schemas/check/diff"
)

func TestReadOnlyBreaksRequestsForEveryKindOfProperty(t *testing.T) {
	for _, schema := range []string{
		`{"properties": {"a": {"readOnly": %v}}}`,
		`{"patternProperties": {"^a": {"readOnly": %v}}}`,
		`{"additionalProperties": {"readOnly": %v}}`,
		`{"unevaluatedProperties": {"readOnly": %v}, "anyOf": [{"properties": {"a": {}}}, {"required": ["b"]}]}`,
	} {
		oldContract, old := inRole(t, "request", fmt.Appendf(nil, schema, false))
		newContract, now := inRole(t, "request", fmt.Appendf(nil, schema, true))
		result := diff.Compare(oldContract, newContract)
		if !result.Failed() || result.Changes[0].Witness == nil {
			t.Errorf("%s: got %q, want a break with a witness", schema, messages(result))
			continue
		}
		checkWitness(t, result.Changes[0], old, now)
	}
}
