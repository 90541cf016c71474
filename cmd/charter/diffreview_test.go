package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func (r diffRepository) read(name string) string {
	r.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		r.Fatal(err)
	}
	return string(data)
}

// limit gives Order three properties with these maximums.
func (r diffRepository) limit(a, b, c int) {
	r.write("../contract/parts/Order.yaml", fmt.Sprintf("properties:\n  a: {maximum: %d}\n  b: {maximum: %d}\n  c: {maximum: %d}\n", a, b, c))
}

func (r diffRepository) commit() {
	r.git("add", "-A", ":/")
	r.git("commit", "-m", "Next")
}

func TestDiffGroupsByCause(t *testing.T) {
	r := newDiffRepository(t)
	r.limit(9, 9, 9)
	r.commit()
	r.limit(5, 5, 9)
	if out := r.diff(1, "It is also in Order.b", "--against", "main"); strings.Count(out, "error:") != 1 {
		t.Errorf("want one entry:\n%s", out)
	}
	cause := r.accept("Agreed.", "--against", "main")
	r.limit(5, 5, 5)
	r.diff(1, "error: Order.c: maximum went from 9 to 5", "--against", "main")

	r.limit(5, 5, 9)
	r.commit()
	r.diff(0, "0 errors, 0 warnings", "--against", "main")
	r.limit(5, 5, 2)
	if id, record := r.accept("Agreed.", "--against", "main"), r.read("accepted-breaks.json"); strings.Contains(record, cause) || !strings.Contains(record, id) {
		t.Errorf("want only %s in %s", id, record)
	}
}

func TestDiffRoles(t *testing.T) {
	r := newDiffRepository(t)
	r.write("charter.yaml", "sources: [in.yaml, out/*.yaml]\ndiff: {roles: {out/*.yaml: response}}\n")
	write := func(in, out int) {
		r.write("in.yaml", fmt.Sprint("maximum: ", in))
		r.write("out/event.yaml", fmt.Sprint("maximum: ", out))
	}
	write(5, 5)
	r.commit()
	write(9, 1)
	r.diff(0, "", "--against", "main")
	r.diff(1, "error: event: maximum", "--against", "main", "--role", "request")
	r.diff(1, "error: in: maximum", "--against", "main", "--role", "response")
	r.diff(1, "2 errors", "--against", "main", "--role", "both")
	r.diff(2, `unknown role "reply"`, "--against", "main", "--role", "reply")
	write(5, 9)
	r.diff(1, "(widening, as a response)", "--against", "main")
}

func TestDiffBehindLinksAndSubmodules(t *testing.T) {
	r := newDiffRepository(t)
	top, _ := filepath.Abs("..")
	outside := t.TempDir()
	r.write(outside+"/a.yaml", "maximum: 9")
	r.git("-C", outside, "init", "-b", "main")
	r.git("-C", outside, "add", ".")
	r.git("-C", outside, "commit", "-m", "Start")
	r.git("-c", "protocol.file.allow=always", "submodule", "add", outside, "api/shared")
	r.write("../absolute.txt", "maximum: 9")
	r.write("../relative", "maximum: 9")
	for link, target := range map[string]string{"api/b.yaml": top + "/absolute.txt", "api/c.yaml": "../../relative", "api/tool": outside} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	r.write("charter.yaml", "sources: [api/**/*.yaml]\n")
	r.commit()
	// As in a hook of a linked work tree.
	t.Setenv("GIT_DIR", top+"/.git")
	for _, name := range []string{"api/shared/a.yaml", "../absolute.txt", "../relative"} {
		r.write(name, "maximum: 5")
		r.diff(1, "1 change, 1 breaking", "--against", "main")
		r.write(name, "maximum: 9")
	}
	if err := os.Symlink(outside+"/a.yaml", "api/d.yaml"); err != nil {
		t.Fatal(err)
	}
	r.diff(2, "api/d.yaml is outside the repository", "--against", "main")
	if err := os.RemoveAll(top + "/.git/modules"); err != nil {
		t.Fatal(err)
	}
	r.diff(2, "service/api/shared is a submodule", "--against", "main")
}

const reviewContract = `openapi: 3.1.0
info: {title: Shop, version: 1.0.0}
paths:
  /orders:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
      responses: {200: {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}}
    get:
      parameters: [{name: limit, in: query, schema: {type: integer, default: 10}}, {name: sort, in: query, schema: {type: string}}]
  /ping: {get: {}}
components:
  schemas:
    Order: {properties: {fax: {type: string}, lines: {type: array, items: {properties: {n: {type: integer, maximum: 9}}}}}}
`

func newReview(t *testing.T) diffRepository {
	r := diffRepository{t}
	t.Chdir(t.TempDir())
	r.write("old.yaml", reviewContract)
	r.write("new.yaml", strings.NewReplacer("1.0.0", "2.0.0", "maximum: 9", "maximum: 5", "default: 10", "default: 20", "/ping", "/health",
		"fax: {", "fax: {deprecated: true, ", "name: sort,", "name: sort, deprecated: true,").Replace(reviewContract))
	return r
}

func TestDiffChangelog(t *testing.T) {
	want := strings.ReplaceAll(`# Changes to Shop from 1.0.0 to 2.0.0

3 changes may break callers.

## Breaking

### 'GET /orders'

- query parameter 'limit': its default went from 10 to 20.

### 'POST /orders'

- 'Order.lines[].n': maximum went from 9 to 5 (in requests).

## Removed

### 'GET /ping'

- **Breaking:** The operation was removed.

## Deprecated

### 'GET /orders'

- query parameter 'sort': it is now deprecated.

### 'POST /orders'

- 'Order.fax': it is now deprecated.

## Added

### 'GET /health'

- The operation was added.
`, "'", "`")
	if difference := cmp.Diff(want, newReview(t).diff(1, "", "old.yaml", "new.yaml", "--format", "changelog")); difference != "" {
		t.Error(difference)
	}
}

func TestDiffTraffic(t *testing.T) {
	r := newReview(t)
	var entries []string
	for _, c := range []struct {
		method, target, body string
		status               int
	}{
		{"POST", "/orders", `{"fax": "SECRET", "lines": [{"n": 1}, {"n": 7}, {"n": 8}]}`, 200},
		{"POST", "/orders", `{"lines": [{"n": 5}]}`, 200},
		{"POST", "/orders", `{"lines": [{"n": 50}]}`, 400},
		{"GET", "/orders?sort=SECRET", "", 200},
		{"GET", "/orders", "", 200},
		{"GET", "/orders?limit=10", "", 200},
		{"GET", "/SECRET", "", 404},
	} {
		entries = append(entries, fmt.Sprintf(`{"request": {"method": %q, "url": "https://SECRET.test%s", "headers": [{"name": "authorization", "value": "SECRET"}],
			"postData": {"mimeType": "application/json", "text": %q}}, "response": {"status": %d}}`, c.method, c.target, c.body, c.status))
	}
	r.write("calls.har", "\ufeff"+`{"log": {"version": "1.2", "entries": [`+strings.Join(entries, ",\r\n")+`]}}`)
	for _, format := range []string{"text", "markdown", "github", "sarif", "json"} {
		if out := r.diff(1, "7 recorded calls, of which 3 would be hit by a break, 1 match no route and 1 had failed anyway",
			"old.yaml", "new.yaml", "--traffic", "calls.har", "--format", format); strings.Contains(out, "SECRET") {
			t.Errorf("%s shows a recorded value:\n%s", format, out)
		}
	}
	type count struct {
		Rule, Subject string
		Calls         *int
	}
	var result struct {
		Changes []count
		Traffic struct{ Deprecated []count }
	}
	if err := json.Unmarshal([]byte(r.diff(1, "", "old.yaml", "new.yaml", "--traffic", "calls.har", "--format", "json")), &result); err != nil {
		t.Fatal(err)
	}
	got := map[string]int{}
	for _, c := range append(result.Changes, result.Traffic.Deprecated...) {
		if c.Calls != nil {
			got[c.Rule+c.Subject] = *c.Calls
		}
	}
	want := map[string]int{"schema-changed": 1, "default-changed": 2, "operation-removed": 0, "Order.fax": 1, `GET /orders query parameter "sort"`: 1}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
	r.write("calls.har", `{"log": {"entries": [`)
	r.diff(2, "cannot read the traffic in calls.har: entry 1: the file ends too early", "old.yaml", "new.yaml", "--traffic", "calls.har")
}
