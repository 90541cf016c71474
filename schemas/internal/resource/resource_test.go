package resource_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/internal/candidate"
	"github.com/charter/charter/schemas/internal/resource"
)

func TestCreatorsAndKeys(t *testing.T) {
	for _, c := range []struct{ creator, item, response, keys string }{
		{"/boxes", "/boxes/{boxId}", `{"name": "a", "id": 7}`, "7"},
		{"/v1/policies/create", "/v1/policy/{id}", `{"policyID": "p"}`, "p"},
		{"/users.json", "/users/{login}.json", `{"user": {"id": 1, "login": "ada"}}`, "ada"},
		{"/me/repos", "/repos/{owner}/{repo}", `{"id": 1, "name": "tea", "owner": {"id": 2, "login": "ada"}}`, "ada tea"},
		{"/posts/{post}/replies", "/replies/{reply_number}", `{"data": {"id": 90, "number": 3}}`, "3"},
		{"/statuses", "/statuses/{uuid}", `"s"`, "s"},
	} {
		path := func(template, method string) string {
			params := regexp.MustCompile(`[^{]*\{(\w+)\}[^{]*|.+`).ReplaceAllString(template, "{name: '$1', in: path, required: true, schema: {type: string}},")
			if !strings.Contains(template, "{") {
				params = ""
			}
			return fmt.Sprintf("'%s': {%s: {parameters: [%s], responses: {200: {description: d}}}}", template, method, params)
		}
		contract, findings := load.Bytes("api.yaml", fmt.Appendf(nil, "{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {%s, %s}}", path(c.creator, "post"), path(c.item, "get")))
		if findings.Failed() {
			t.Fatal(findings.Err())
		}
		s := candidate.New(contract, 1)
		g := resource.Infer(s.Compiler, s.Catalog.Routes, s.Operations)
		a := g.Operations[s.Catalog.Routes[1]].Item.Address
		var keys []string
		for _, choice := range g.Keys(a, resource.Evidence{Body: resource.Parse([]byte(c.response))}) {
			for _, key := range choice {
				keys = append(keys, key.Value.Text)
			}
			break
		}
		if a.Creator != g.Operations[s.Catalog.Routes[0]] || strings.Join(keys, " ") != c.keys {
			t.Errorf("%s: the creator is %v, and the keys are %v", c.item, a.Creator, keys)
		}
	}
}

func TestAKeyInALocationKeepsItsColons(t *testing.T) {
	contract, findings := load.Bytes("api.yaml", []byte(`{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {
  /books: {post: {responses: {201: {description: d}}}},
  '/books/{id}': {get: {parameters: [{name: id, in: path, required: true, schema: {type: string}}], responses: {200: {description: d}}}}}}`))
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	s := candidate.New(contract, 1)
	g := resource.Infer(s.Compiler, s.Catalog.Routes, s.Operations)
	a := g.Operations[s.Catalog.Routes[1]].Item.Address
	for _, key := range []string{"7", ":7", "urn:book:7"} {
		choices := g.Keys(a, resource.Evidence{Header: http.Header{"Location": {"/books/" + key}}})
		if len(choices) == 0 || choices[0][0].Value.Text != key {
			t.Errorf("%s: got %v", key, choices)
		}
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"orderId": "order id", "order_ID": "order id", "tagIDs": "tag ids", "APIKey": "api key", "X-Request-Id": "x request id",
		"s3Bucket": "s3 bucket", "EC2": "ec 2", "As": "as", "IDsToDelete": "ids to delete", "größe": "gr e", "日本": "日本", "": "",
	} {
		if got := strings.Join(resource.Words(name), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
