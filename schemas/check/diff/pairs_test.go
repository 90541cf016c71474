package diff_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/oracle"
)

func contract(t testing.TB, text string) *model.Contract {
	t.Helper()
	c, findings := load.Bytes("contract.yaml", []byte(text))
	if findings.Failed() {
		t.Fatalf("%s\n%v", text, findings.Err())
	}
	return c
}

// inRole returns a contract that uses schema in that role, and the schema in it.
func inRole(t testing.TB, role string, schema []byte) (*model.Contract, *model.Schema) {
	t.Helper()
	if role == "standalone" {
		c := contract(t, string(schema))
		return c, c.Documents[0].Schema
	}
	const content = `"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Thing"}}}`
	operation := `"responses": {"200": {"description": "Done", ` + content + `}}`
	if role == "request" {
		operation = `"requestBody": {"required": true, ` + content + `}, "responses": {"200": {"description": "Done"}}`
	}
	c := contract(t, fmt.Sprintf(`{"openapi": "3.1.0", "info": {"title": "Diff", "version": "1"},
		"paths": {"/things": {"post": {"operationId": "call", %s}}}, "components": {"schemas": {"Thing": %s}}}`, operation, schema))
	return c, c.Schemas[0]
}

// overall sums up the kinds of several changes.
func overall(changes []diff.Change) (kind diff.Kind) {
	for _, c := range changes {
		switch {
		case kind == "" || c.Kind == diff.Undecided:
			kind = c.Kind
		case kind != c.Kind && kind != diff.Undecided:
			kind = diff.Both
		}
	}
	return kind
}

func messages(r *diff.Result) (all []string) {
	for _, c := range r.Changes {
		all = append(all, fmt.Sprintf("%s [%s, breaking %v] %s", c.Message, c.Kind, c.Breaking, c.Witness))
	}
	return all
}

// checkWitness has jsonschema/v5 confirm that the revisions disagree on it.
func checkWitness(t *testing.T, c diff.Change, old, now *model.Schema) {
	t.Helper()
	o := oracle.New(map[diff.Role]wire.Direction{diff.Request: wire.Request, diff.Response: wire.Response}[c.Role])
	before, errBefore := o.Accepts(old, c.Witness)
	after, errAfter := o.Accepts(now, c.Witness)
	if errors.Is(errBefore, oracle.ErrNoOpinion) || errors.Is(errAfter, oracle.ErrNoOpinion) {
		t.Logf("%s: the witness %s is not checked", c.Message, c.Witness)
		return
	}
	if errBefore != nil || errAfter != nil || before == after || c.Kind == diff.Narrowing && after || c.Kind == diff.Widening && before {
		t.Errorf("%s (%s): of the witness %s, old says %v (%v) and new %v (%v)", c.Message, c.Kind, c.Witness, before, errBefore, after, errAfter)
	}
}

func TestPairs(t *testing.T) {
	for _, file := range []string{"testdata/pairs.json", "testdata/more-pairs.yaml"} {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		pairs, err := source.Parse(file, data)
		if err != nil {
			t.Fatal(err)
		}
		for _, pair := range pairs.Items {
			for _, role := range []string{"request", "response", "standalone"} {
				t.Run(pair.Get("name").Str()+"/"+role, func(t *testing.T) { checkPair(t, pair, role) })
			}
		}
	}
}

func checkPair(t *testing.T, pair *source.Node, role string) {
	oldContract, old := inRole(t, role, pair.Get("old").JSON())
	newContract, now := inRole(t, role, pair.Get("new").JSON())
	r, kind := diff.Compare(oldContract, newContract), diff.Kind(pair.Get("kind").Str())
	harmless := diff.Widening
	if role == "response" {
		harmless = diff.Narrowing
	}
	breaks := kind != "" && kind != harmless
	if listed := pair.Get("breaks"); listed != nil {
		breaks = slices.ContainsFunc(listed.Items, func(n *source.Node) bool { return n.Text == "response" == (role == "response") })
	} else if back := diff.Compare(newContract, oldContract); kind == "" && len(back.Changes) > 0 {
		t.Errorf("going back is a change: %q", messages(back))
	}
	if overall(r.Changes) != kind || r.Failed() != breaks {
		t.Errorf("got %q, want %q and breaking %v", messages(r), kind, breaks)
	}
	for _, c := range r.Changes {
		if c.Breaking && c.Kind != diff.Undecided {
			checkWitness(t, c, old, now)
		}
		if c.Pos.Line == 0 {
			t.Errorf("%s has no position", c.Message)
		}
	}
}
