package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// record writes calls.har, with one successful POST for each "TARGET BODY".
func (r diffRepository) record(calls ...string) {
	for i, call := range calls {
		target, body, _ := strings.Cut(call, " ")
		calls[i] = fmt.Sprintf(`{"request": {"method": "POST", "url": "http://shop.test%s", "postData": {"mimeType": "application/json", "text": %q}},
			"response": {"status": 200}}`, target, body)
	}
	r.write("calls.har", `{"log": {"entries": [`+strings.Join(calls, ",")+`]}}`)
}

func postContract(section, path, parameters, properties string) string {
	return fmt.Sprintf("{openapi: 3.1.0, info: {title: T, version: '1'}, %s: {%s: {post: {parameters: [%s], "+
		"requestBody: {content: {application/json: {schema: {properties: {%s}}}}}}}}}", section, path, parameters, properties)
}

func TestTrafficShowsThatANewNameIsInUse(t *testing.T) {
	r := diffRepository{t}
	t.Chdir(t.TempDir())
	r.write("old.yaml", postContract("paths", "/a", "", "a: {}"))
	r.write("new.yaml", postContract("paths", "/a", "{name: limit, in: query, schema: {type: integer}}", "a: {}, b: {type: integer}, id: {readOnly: true}"))
	r.diff(0, "0 breaking", "old.yaml", "new.yaml")
	r.record(`/a?limit=5 {"b": 1}`)
	r.diff(0, "0 would be hit", "old.yaml", "new.yaml", "--traffic", "calls.har")
	for call, name := range map[string]string{`/a?limit=all {"b": 1}`: "limit", `/a {"b": "x"}`: "b", `/a {"id": 1, "b": 1}`: "id"} {
		r.record(call, "/a {}")
		out := r.diff(1, `"`+name+`" was added, and recorded calls already send it`, "old.yaml", "new.yaml", "--traffic", "calls.har")
		if !strings.Contains(out, "1 breaking") || !strings.Contains(out, "it hits 1 recorded call") {
			t.Errorf("%s: want one break with one call:\n%s", call, out)
		}
	}
}

func TestTrafficOfWebhooks(t *testing.T) {
	r := diffRepository{t}
	t.Chdir(t.TempDir())
	r.write("old.yaml", postContract("webhooks", "shipped", "", "id: {type: integer}, fax: {}, by: {deprecated: true}"))
	r.write("new.yaml", postContract("webhooks", "shipped", "", "id: {type: integer}, by: {deprecated: true}"))
	r.record(`/in {"id": 1, "fax": 2}`, `/in {"id": 1, "by": 2}`, `/in {"id": "x"}`, `/other {"name": 1}`)
	for _, want := range []string{"it hits 1 recorded call", "body.by is used by 1 recorded call", "1 would be hit by a break, 2 match no route"} {
		r.diff(1, want, "old.yaml", "new.yaml", "--traffic", "calls.har")
	}
}

func TestTrafficOfAllProjects(t *testing.T) {
	r := newDiffRepository(t)
	write := func(maximum int) {
		for _, name := range []string{"a", "b"} {
			r.write("all/"+name+"/charter.yaml", "sources: [api.yaml]")
			r.write("all/"+name+"/api.yaml", postContract("paths", "/"+name, "", fmt.Sprintf("n: {maximum: %d, deprecated: true}", maximum)))
		}
	}
	write(9)
	r.commit()
	write(5)
	t.Chdir("all")
	r.record(`/a {"n": 7}`, `/b {"n": 7}`, `/b {"n": 1}`, "/c {}")
	var result struct {
		Traffic struct {
			Calls, Unmatched, Hit int
			Deprecated            []struct {
				Project string
				Calls   int
			}
		}
	}
	if err := json.Unmarshal([]byte(r.diff(1, "", "--all", "--against", "main", "--traffic", "calls.har", "--format", "json")), &result); err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(result.Traffic), "{4 1 2 [{a 1} {b 2}]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
