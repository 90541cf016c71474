package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const diffContract = `openapi: 3.1.0
info: {title: Shop, version: 1.0.0}
x-charter-errors:
  ORDER_LOCKED: {status: 409, title: Locked}
paths:
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    put:
      operationId: putOrder
      requestBody: {content: {application/json: {schema: {$ref: 'parts/Order.yaml'}}}}
      responses: {204: {description: Done}}
  /orders/latest: {put: {operationId: touch, responses: {204: {description: Done}}}}
components: {schemas: {Stock: {properties: {quantity: {type: integer}}}}}
`

// diffRepository is a git repository, and the test runs in its folder "service".
type diffRepository struct{ *testing.T }

func newDiffRepository(t *testing.T) diffRepository {
	r := diffRepository{t}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Chdir(t.TempDir())
	r.git("init", "-b", "main")
	r.write("service/charter.yaml", "sources: [../contract/*.yaml]\ndocs: [{pages: docs/*.md}]\n")
	r.write("contract/open api.yaml", diffContract)
	r.write("contract/parts/Order.yaml", "properties:\n  quantity: {type: integer, maximum: 9}\n  note: {}\n")
	r.write("service/docs/index.md", "Welcome.\n")
	r.git("add", ".")
	r.git("commit", "-m", "Start")
	t.Chdir("service")
	return r
}

func (r diffRepository) git(args ...string) string {
	r.Helper()
	out, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (r diffRepository) write(name, text string) {
	r.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r diffRepository) narrow(maximum int) {
	r.write("../contract/parts/Order.yaml", fmt.Sprintf("properties:\n  quantity: {type: integer, maximum: %d}\n  note: {}\n", maximum))
}

func (r diffRepository) diff(status int, says string, args ...string) string {
	r.Helper()
	var out strings.Builder
	if got := run(append([]string{"diff"}, args...), strings.NewReader(""), &out, &out); got != status || !strings.Contains(out.String(), says) {
		r.Fatalf("diff %v: status %d, want %d and %q in:\n%s", args, got, status, says, &out)
	}
	return out.String()
}

type diffOutput struct {
	Changes []struct{ ID string }
	Docs    []struct {
		File    string
		Reasons []struct{ Line int }
	}
}

func (r diffRepository) result(status int) (result diffOutput) {
	r.Helper()
	if err := json.Unmarshal([]byte(r.diff(status, "", "--against", "main", "--format", "json")), &result); err != nil {
		r.Fatal(err)
	}
	return result
}

func TestDiffAgainstTheMergeBase(t *testing.T) {
	r := newDiffRepository(t)
	r.git("branch", "work")
	r.narrow(3)
	r.git("commit", "-am", "Narrow on main")
	r.git("switch", "work")
	r.diff(0, "suggested bump: none", "--against", "main")

	r.narrow(5)
	status := r.git("status", "--porcelain")
	r.diff(1, "../contract/parts/Order.yaml:2:29: error: Order.quantity: maximum went from 9 to 5", "--against", "main")
	r.diff(1, "maximum went from 9 to 5", "--against", "main", "../contract/open api.yaml")
	r.diff(1, "witness `{\"quantity\":", "--against", "main", "--format", "markdown")
	r.diff(1, "::error file=", "--against", "main", "--format", "github")
	r.diff(1, `"ruleId":"schema-changed"`, "--against", "main", "--format", "sarif")
	r.diff(2, "git knows no revision", "--against", "--output=written")
	r.diff(2, "git knows no revision", "--against", "")
	r.diff(2, "name the old and the new", "charter.yaml")
	if after := r.git("status", "--porcelain"); after != status {
		t.Errorf("the work tree went from %q to %q", status, after)
	}

	r.write("../contract/open api.yaml", strings.Replace(diffContract, "  /orders/latest", "  #", 1))
	r.diff(1, "12 |   /orders/latest", "--against", "main")
	r.write("../contract/parts/Order.yaml", "type: text")
	r.diff(2, "Order.yaml:1:1", "--against", "main")
}

func TestDiffAgainstARevisionWithNoContract(t *testing.T) {
	r := newDiffRepository(t)
	r.write("../fresh/charter.yaml", "sources: [a.yaml]\n")
	r.write("../fresh/a.yaml", "type: string\n")
	t.Chdir("../fresh")
	r.diff(0, "the contract is new", "--against", "main")
	// It may be the old contract, moved.
	r.git("mv", "../contract/open api.yaml", "b.yaml")
	r.diff(2, "cannot read the contract at", "--against", "main")
}

func TestDiffAgainstARevisionThatDoesNotLoad(t *testing.T) {
	for name, broken := range map[string]string{"syntax": "properties: {", "reference": "$ref: Gone.yaml"} {
		t.Run(name, func(t *testing.T) {
			r := newDiffRepository(t)
			r.narrow(7)
			r.git("commit", "-am", "The last that loads")
			good := r.git("rev-parse", "HEAD")[:12]
			r.write("../contract/parts/Order.yaml", broken)
			r.git("commit", "-am", "Break the contract")
			r.git("commit", "--allow-empty", "-m", "Go on")
			for _, args := range [][]string{{"--against", "main"}, {"--against", "main", "--all"}} {
				r.narrow(7)
				r.diff(0, "does not load, so the comparison is with "+good+", the last revision that does", args...)
				r.narrow(5)
				r.diff(1, "maximum went from 7 to 5", args...)
			}
			// Without charter.yaml, a contract that only parses may have been served by other tools.
			status := map[string]int{"syntax": 1, "reference": 2}[name]
			r.diff(status, "", "--against", "main", "../contract/open api.yaml")

			r.git("rm", "charter.yaml")
			t.Chdir("..")
			r.diff(1, "the operation was removed", "--against", "main", "--all")
		})
	}
}

func TestDiffWithNoEarlierRevisionToTrust(t *testing.T) {
	r := newDiffRepository(t)
	r.write("../fresh/charter.yaml", "sources: [a.yaml]\n")
	r.write("../fresh/a.yaml", "{")
	r.git("add", "..")
	r.git("commit", "-m", "Add a broken project")
	r.write("../fresh/a.yaml", "type: string\n")
	t.Chdir("../fresh")
	r.diff(2, "No earlier revision that loads was found", "--against", "main")

	// A source that git no longer keeps was never broken.
	r.git("commit", "-am", "Repair it")
	r.git("rm", "--cached", "a.yaml")
	r.write(".gitignore", "a.yaml\n")
	r.git("commit", "-m", "Generate the contract")
	r.diff(2, "a.yaml matches no file", "--against", "main")
}

func TestDiffAgainstARevisionBeforeAdoption(t *testing.T) {
	r := newDiffRepository(t)
	t.Chdir("../contract")
	r.write("ledger/codes.yaml", "x-charter-errors: {LATE: {status: 409}}\n")
	r.write("event.json", `{"type": "object"}`)
	r.write("charter.yaml", "sources: [open api.yaml, ledger/codes.yaml, event.json]\n")
	r.diff(0, "2 changes, 0 breaking", "--against", "main")
	r.narrow(5)
	r.diff(1, "maximum went from 9 to 5", "--against", "main")
	r.diff(1, "maximum went from 9 to 5", "--all", "--against", "main")
	// Once a file is gone, event.json may be that file. The rows are new all the same.
	r.git("rm", "../service/charter.yaml")
	r.diff(2, "event.json matches no file", "--against", "main")
	r.diff(2, "event.json matches no file", "--all", "--against", "main")
	r.write("charter.yaml", "sources: [open api.yaml, ledger/codes.yaml]\n")
	r.diff(1, "maximum went from 9 to 5", "--against", "main")
}

func TestDiffNamesWhatASchemaReplaces(t *testing.T) {
	r := newDiffRepository(t)
	r.write("old.yaml", "$defs: {Call: {properties: {params: {properties: {at: {properties: {n: {maximum: 9}}}, meta: {}}}}}}")
	r.write("new.yaml", "$defs: {Call: {properties: {params: {$ref: '#/$defs/Params'}}}, Params: {additionalProperties: {}, properties: {at: {properties: {n: {maximum: 5}}}}}}")
	r.diff(1, "maximum went from 9 to 5 (Params replaces Call.params)", "old.yaml", "new.yaml")
	// An object that takes any key drops none.
	r.diff(1, `the property "meta" was removed (Params replaces Call.params)`, "old.yaml", "new.yaml")
}

func TestDiffAcceptedBreaks(t *testing.T) {
	r := newDiffRepository(t)
	r.narrow(5)
	id := r.result(1).Changes[0].ID
	r.diff(2, "no break has the ID", "--against", "main", "--accept", "000000000000", "--reason", "None.")
	r.diff(2, "needs a reason", "--against", "main", "--accept", id, "--reason", " ")
	r.diff(0, "1 breaking (1 accepted)", "--against", "main", "--accept", id, "--reason", "Nobody orders more.")
	r.diff(0, "Nobody orders more.", "--against", "main")
	r.diff(1, `a major bump, but info.version went from "1.0.0" to "1.0.0"`, "--against", "main", "--check-version")
	r.write("../contract/open api.yaml", strings.Replace(diffContract, "1.0.0", "2.0.0", 1))
	r.diff(0, "", "--against", "main", "--check-version")

	r.narrow(4)
	r.diff(1, "accepted-breaks.json:5:13: warning: the accepted break "+id+" matches no change", "--against", "main")
	r.write("accepted-breaks.json", `{"format": 2, "breaks": []}`)
	r.diff(2, "has format 2", "--against", "main")
	r.write("accepted-breaks.json", `{"format": 1, "breaks": [{"id": "`+id+`"}]}`)
	r.diff(2, `lacks the key "reason"`, "--against", "main")
}

func TestDiffDocsImpact(t *testing.T) {
	r := newDiffRepository(t)
	for name, text := range map[string]string{
		"fence":       "Text.\n\n```json schema=Order\n{\"quantity\": 7}\n```\n",
		"operation":   "```json operation=putOrder\n{\"quantity\": 1}\n```\n",
		"route":       "Call `PUT /orders/42`.\n\nOr putOrder.\n",
		"code":        "Expect ORDER_LOCKED.\n",
		"key":         "An Order has a `quantity`.\n",
		"code-key":    "The `quantity` of each `Order[]`.\n",
		"other-word":  "## Order\n\nOrder by `quantity`, in order. See the Order Guide, and Sort Order.\n",
		"other-key":   "```json schema=Order\n{\"note\": 1}\n```\n",
		"other-owner": "```json schema=Stock\n{\"quantity\": 7}\n```\n\nThe `quantity`, or Stock.quantity.\n",
		"other-route": "Call `PUT /orders/latest` or GET /orders/42.\n\n```json\n{\"quantity\": 7}\n```\n",
	} {
		r.write("docs/"+name+".md", text)
	}
	r.narrow(5)
	r.write("../contract/open api.yaml", strings.Replace(diffContract, "409", "423", 1))
	var got []string
	for _, page := range r.result(1).Docs {
		for _, reason := range page.Reasons {
			got = append(got, fmt.Sprint(page.File, ":", reason.Line))
		}
	}
	want := []string{"docs/code-key.md:1", "docs/code.md:1", "docs/fence.md:3", "docs/key.md:1", "docs/operation.md:1", "docs/route.md:1", "docs/route.md:3"}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
	r.diff(1, "not checked: docs: the values in 1 unbound fence", "--against", "main")
}
