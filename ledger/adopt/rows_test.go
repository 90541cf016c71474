package adopt_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/charter/charter/ledger/adopt"
)

func withStatuses(returned ...string) files {
	return files{
		"go.mod": "module shop.test\n\ngo 1.22\n",
		"errs/errs.go": `package errs

type Error struct {
	Status int
	Text   string
	Limit  int
}

func (e Error) Error() string          { return e.Text }
func (e Error) With(status int) Error  { e.Status = status; return e }
func New(status int, text string) Error { return Error{Status: status, Text: text} }
func Forbidden(text string) Error      { return New(403, text) }
func TooMany(text string, limit int) Error { return Error{Text: text, Limit: limit} }
func Either(text string, gone bool) Error {
	if gone {
		return New(410, text)
	}
	return Error{Text: text}
}
`,
		"users/users.go": "package users\n\nimport . \"shop.test/errs\"\n\nfunc All() []error {\nreturn []error{\n" + strings.Join(returned, ",\n") + ",\n}\n}\n",
	}
}

func TestAdoptReadsStatusesAndLeavesOutMessages(t *testing.T) {
	returned := []string{
		`Error{404, "E_POSITIONAL", 500}`, `Error{Text: "E_KEYED", Status: 409}`, `New(422, "E_ARGUMENT")`, `Forbidden("E_FIXED")`, `Forbidden("E_CHAINED").With(423)`,
		`New(400, "E_MIXED")`, `New(404, "E_MIXED")`, `TooMany("E_LIMIT", 500)`, `Either("E_BRANCH", false)`, `New(500, "could not read the user")`,
	}
	r := newRepository(t, withStatuses(returned...))
	r.adopt(adopt.Options{}, "errs.Error.Text: 8 codes")
	r.adopt(adopt.Options{Carriers: []string{"errs.Error.Text"}}, "8 codes for the ledger")
	rows := strings.Join(strings.Fields(r.read()[adopt.RowsFile]), " ")
	for _, row := range []string{
		"Positional status: 404", "Keyed status: 409", "Argument status: 422", "Fixed status: 403", "Chained status: 423", "Mixed owners", "Limit owners", "Branch owners",
	} {
		if !strings.Contains(rows, "title: "+row) {
			t.Errorf("want %q in %s", row, rows)
		}
	}
	r.write(withStatuses(append(returned, `New(500, "the disk is full")`, `New(409, "E KEYED")`)...))
	r.expect([]string{"errors"}, `error-unregistered users/users.go: Did you mean "E_KEYED"?`)
}

func TestCodesMayHaveSpaces(t *testing.T) {
	r := newRepository(t, withStatuses(`New(409, "conflict")`, `New(400, "invalid")`, `New(404, "not found")`))
	r.adopt(adopt.Options{Carriers: []string{"errs.Error.Text"}}, "3 codes for the ledger")
}

func TestTheResultAsJSON(t *testing.T) {
	r := newRepository(t, withStatuses(`New(409, "E_TAKEN")`))
	result, err := adopt.Run(t.Context(), r.root, adopt.Options{Carriers: []string{"errs.Error.Text"}})
	r.must(err)
	text, err := json.Marshal(result)
	r.must(err)
	if !strings.Contains(string(text), `"codes":["E_TAKEN"],`) || !strings.HasSuffix(string(text), `"baseline":0,"errors":0}`) {
		t.Errorf("got %s", text)
	}
}
