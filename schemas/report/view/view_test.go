package view_test

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/view"
	"github.com/charter/charter/schemas/serve/mock"
)

func TestTheMockAcceptsEachCurlExample(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not on PATH")
	}
	for _, name := range []string{"../../viewer/testdata/zoo.yaml", "../../../examples/platform/openapi.yaml"} {
		c, findings := load.Sources([]string{filepath.Base(name)}, load.Options{Root: filepath.Dir(name)})
		if findings.Failed() {
			t.Fatal(findings)
		}
		server, v, dir := httptest.NewServer(mock.New(c, 1).Handler()), view.New(c, view.Options{}), t.TempDir()
		defer server.Close()
		if err := os.WriteFile(filepath.Join(dir, "file"), []byte("content"), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, op := range v.Operations {
			r, request := v.Request(op, v.RequestMedia(op))
			if request == nil {
				t.Fatalf("%s has no example", op.ID)
			}
			command := strings.Replace(v.Curl(r, request), view.Origin(op), server.URL, 1)
			shell := exec.CommandContext(t.Context(), "sh", "-uc", command+" -sS --fail-with-body --noproxy '*' --max-time 30")
			shell.Dir, shell.Env = dir, append(os.Environ(), "TOKEN=t", "API_USER=u", "API_PASSWORD=p", "KEY_SESSION=s", "KEY_KEY=k")
			if out, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%s\n%s", command, out)
			}
		}
	}
}

func TestSamplesOfPatternsCanBeRead(t *testing.T) {
	for pattern, want := range map[string]string{
		`^[A-Z]{3}-\d{4}$`: "EXA-1234", `^[a-z0-9_]+$`: "example", `^cus_[A-Za-z0-9]{10}$`: "cus_exampleexa",
		`^(?=.*[A-Z])(?=.*\d)(?=.*[!#&]).{8,}$`: "Example-123!",
	} {
		s := &model.Schema{Types: wire.String, Pattern: pattern}
		if got := string(view.New(&model.Contract{}, view.Options{}).Example(s, wire.Neutral)); got != `"`+want+`"` {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestNoOtherNameMovesALink(t *testing.T) {
	names := []string{
		"Order", "order", "ORDER", "order_", "OrderId", "OrderID", "orderId", "orderid", "order_id", "ORDER_ID", "order-id", "order id", "Order.Id",
		"Order2", "order 2", "all paths", "all-paths", "注文", "顧客", "..", "-", strings.Repeat("x", 300), strings.Repeat("x", 301),
	}
	// slugs gives each name to a schema, an operation, a tag and a code.
	slugs := func(names ...string) map[string]string {
		c := &model.Contract{}
		for _, name := range names {
			c.Schemas = append(c.Schemas, &model.Schema{Name: name})
			c.Operations = append(c.Operations, &model.Operation{ID: name, Tags: []string{name}})
			c.Errors = append(c.Errors, &model.ErrorCode{Code: name})
		}
		subjects := map[string]string{}
		for _, p := range view.New(c, view.Options{}).Pages {
			subjects[p.Slug] = p.Title
		}
		return subjects
	}
	together, valid := slugs(names...), regexp.MustCompile(`^[a-z0-9-]{1,200}$`)
	for _, name := range names {
		for slug, title := range slugs(name) {
			if together[slug] != title || !valid.MatchString(slug) {
				t.Errorf("%s leads to %q, but among other names to %q", slug, title, together[slug])
			}
		}
	}
	for slug, want := range map[string]string{"schema-order-id": "OrderId", "operation-order-id": "orderId", "error-order-id": "ORDER_ID", "group-order-id": "order id"} {
		if together[slug] != want {
			t.Errorf("%s leads to %q, want %q", slug, together[slug], want)
		}
	}
}

func TestSchemasWithOneNameGetTheirOwnPages(t *testing.T) {
	c := &model.Contract{Schemas: []*model.Schema{{Name: "Order"}, {Name: "Order"}, {Name: "Order"}}}
	v := view.New(c, view.Options{})
	for _, s := range c.Schemas {
		if p := v.PageOf(s); v.Page(p.Slug) != p {
			t.Errorf("%s leads to another schema", p.Slug)
		}
	}
}

func TestAPathWithAFragmentHasAnExample(t *testing.T) {
	c, findings := load.Bytes("openapi.yaml", []byte(`{openapi: 3.1.0, info: {title: Chat, version: '1'}, paths: {
  /chat: {post: {operationId: chat, responses: {'204': {description: Done}}}},
  '/chat#stream': {post: {operationId: stream, responses: {'204': {description: Done}}}}}}`))
	if findings.Failed() {
		t.Fatal(findings)
	}
	if _, request := view.New(c, view.Options{}).Request(c.Operations[1], nil); request == nil || request.URL.Path != "/chat" {
		t.Errorf("got %v", request)
	}
}

func TestOptionalFilesAreFilesAndNotNulls(t *testing.T) {
	c, findings := load.Bytes("openapi.yaml", []byte(`{openapi: 3.1.0, info: {title: Files, version: '1'}, paths: {/files: {post: {
  responses: {'204': {description: Done}},
  requestBody: {content: {multipart/form-data: {schema: {type: object, required: [none], properties: {
    none: {type: 'null'},
    one: {anyOf: [{type: string, format: binary}, {type: 'null'}], default: null},
    many: {anyOf: [{type: array, items: {type: string, format: binary}}, {type: 'null'}], default: null}}}}}}}}}}`))
	if findings.Failed() {
		t.Fatal(findings)
	}
	v, media := view.New(c, view.Options{}), c.Operations[0].Body.Content[0]
	if got, want := v.FileProperties(media), []view.FileProperty{{Name: "one"}, {Name: "many", IsList: true}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if r, _ := v.Request(c.Operations[0], media); string(r.Body) != `{"none":null}` {
		t.Errorf("the example is %s", r.Body)
	}
}

func TestRecursionIsALink(t *testing.T) {
	cat := &model.Schema{Name: "Cat", Types: wire.Object}
	cat.Properties = []model.Property{
		{Name: "mother", Schema: &model.Schema{Ref: cat, Annotations: model.Annotations{Description: "Hers"}}},
		{Name: "kittens", Schema: &model.Schema{Types: wire.Array, Items: &model.Schema{Ref: cat}}},
	}
	v := view.New(&model.Contract{Schemas: []*model.Schema{cat}}, view.Options{})
	fields := v.Tree().Field("", &model.Schema{Ref: cat}, wire.Neutral, 100).Children
	if len(fields) != 2 {
		t.Fatalf("got %d fields", len(fields))
	}
	for _, f := range fields {
		if !f.Closed || f.Page != v.PageOf(cat) {
			t.Errorf("%s is not a link to Cat", f.Key)
		}
	}
}
