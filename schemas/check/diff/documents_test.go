package diff_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/charter/charter/schemas/check/diff"
	"github.com/charter/charter/schemas/contract/model"
)

// shop returns the test contract with each text of edits replaced by the next.
func shop(t *testing.T, edits ...string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/shop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(text, edits[i]) {
			t.Fatalf("the contract lacks %q", edits[i])
		}
		text = strings.ReplaceAll(text, edits[i], edits[i+1])
	}
	return text
}

func TestDocuments(t *testing.T) {
	type list = []string
	for name, c := range map[string]struct{ edits, want list }{
		"description":     {list{"Placed", "Made"}, nil},
		"header's case":   {list{"X-Trace", "x-trace", "X-Key", "x-key"}, nil},
		"scheme's name":   {list{"key: ", "token: "}, nil},
		"schema's name":   {list{"Payment", "Tender"}, nil},
		"bytes respelled": {list{"{schema: {type: string, format: binary}}", "{}"}, nil},
		"planned removed": {list{"  /refunds:", "  #"}, nil},
		"prefix moved":    {list{"url: /v1", "url: /", "\n  /", "\n  /v1/"}, nil},
		"status in range": {list{"        4XX:", "        404: {description: None}\n        4XX:"}, nil},

		"shared schema":  {list{"maximum: 9", "maximum: 5"}, list{"63 BREAK request narrowing schema-changed", "63 response narrowing schema-changed"}},
		"in a branch":    {list{"maxLength: 4", "maxLength: 5"}, list{"69 BREAK response widening schema-changed", "69 request widening schema-changed"}},
		"tag renamed":    {list{"cash: ", "coins: "}, list{"67 BREAK request both schema-changed", "67 BREAK response both schema-changed"}},
		"readOnly value": {list{"id: {type: string, read", "id: {type: integer, read"}, list{"62 BREAK response both schema-changed"}},
		"made readOnly":  {list{"note: {", "note: {readOnly: true, "}, list{"64 BREAK request narrowing property-refused"}},
		"made writeOnly": {list{"note: {", "note: {writeOnly: true, "}, list{"64 BREAK response narrowing property-refused"}},
		"readOnly added": {list{"note: {", "at: {readOnly: true}\n        note: {"}, list{"64 request widening property-added", "64 response widening property-added"}},
		"unused schema":  {list{"minimum: 0", "minimum: 1"}, list{"71 BREAK request narrowing schema-changed"}},
		"schema renamed": {list{"Ping:", "Pong:"}, list{"71 BREAK  narrowing schema-removed", "71  widening schema-added"}},

		"operation moved":     {list{"/photos", "/pictures"}, list{"38 BREAK  narrowing operation-removed", "38  widening operation-added"}},
		"planned is served":   {list{"x-charter-planned: true, ", ""}, list{"45  widening operation-added"}},
		"base path":           {list{"url: /v1", "url: /v2"}, list{"3 BREAK request both base-path-changed"}},
		"shared parameter":    {list{"in: header, schema", "in: header, required: true, schema"}, list{"53 BREAK request narrowing header-required"}},
		"parameter renamed":   {list{"name: limit", "name: size"}, list{"22 BREAK request widening parameter-removed", "27 request widening parameter-added"}},
		"path parameter":      {list{"{id}", "{order}", "name: id", "name: order"}, list{"31  neutral generated-name-changed"}},
		"parameter retired":   {list{"{type: integer, maximum: 100}", "{x-charter-retired: Use size.}"}, list{"27 BREAK request narrowing parameter-retired"}},
		"API key constrained": {list{"name: limit,", "name: x-key, in: header, schema: {maxLength: 3}}\n        - {name: limit,"}, list{"27 BREAK request narrowing header-added"}},
		"API key listed":      {list{"name: limit,", "name: x-key, in: header, schema: {type: string}}\n        - {name: limit,"}, list{"27 request widening header-added"}},
		"parameter's bound":   {list{"maximum: 100", "maximum: 50"}, list{"27 BREAK request narrowing schema-changed"}},
		"parameter's style":   {list{"in: query,", "in: query, explode: false,"}, list{"26 BREAK request both parameter-style-changed"}},
		"body required":       {list{"required: false", "required: true"}, list{"13 BREAK request narrowing body-required"}},
		"media type":          {list{"image/png: ", "image/gif: "}, list{"40 BREAK request narrowing media-type-removed", "42 request widening media-type-added"}},
		"media wildcard":      {list{"image/png: ", "image/*: "}, list{"42 request widening media-type-added"}},
		"response's media":    {list{", text/csv: {}", ""}, list{"29 BREAK response narrowing media-type-removed"}},
		"part's media":        {list{", image/jpeg", ""}, list{"43 BREAK request narrowing encoding-changed"}},
		"status":              {list{"201:", "200:"}, list{"17 BREAK response widening status-added", "10 response narrowing status-removed"}},
		"standard status":     {list{"        4XX:", "        503: {description: Down}\n        4XX:"}, list{"21 response widening status-added"}},
		"status of its own":   {list{"        4XX:", "        507: {description: Full}\n        4XX:"}, list{"21 BREAK response widening status-added"}},
		"header optional":     {list{"Location: {required: true, ", "Location: {"}, list{"19 BREAK response widening header-optional"}},
		"header removed":      {list{"headers: {Location", "#"}, list{"17 BREAK response widening header-removed"}},

		"default added":       {list{"maximum: 100", "maximum: 100, default: 20"}, list{"27 BREAK request both default-changed"}},
		"invalid default":     {list{"maximum: 100", "maximum: 100, default: 200"}, nil},
		"property's default":  {list{"note: {", "note: {default: x, "}, list{"64  neutral default-changed"}},
		"property deprecated": {list{"note: {", "note: {deprecated: true, "}, list{"64  neutral deprecation-added"}},
		"schema deprecated":   {list{"Cash: {", "Cash: {deprecated: true, "}, list{"70  neutral deprecation-added"}},
		"Go name":             {list{"note: {", "note: {x-go-name: Remark, "}, list{"64  neutral generated-name-changed"}},
		"code's Go name":      {list{"title: Locked", "title: Locked, x-go-name: ErrBusy"}, list{"6  neutral generated-name-changed"}},
		"body's Go name":      {list{"required: false", "x-go-name: Draft"}, list{"13  neutral generated-name-changed"}},
		"long text":           {list{"text/csv: {}", "text/csv: {x-charter-stream: true}"}, list{"29  neutral generated-code-changed"}},
		"middleware":          {list{"description: Refused", "description: Refused, x-charter-middleware: true"}, list{"21  neutral generated-code-changed"}},
		"operation renamed":   {list{"putPhoto", "storePhoto"}, list{"38  neutral operation-renamed"}},
		"handlers swapped":    {list{"putPhoto", "@", "cancelOrder", "putPhoto", "@", "cancelOrder"}, list{"32 BREAK request both route-taken", "38 BREAK request both route-taken"}},
		"server-only":         {list{"putPhoto", "putPhoto\n      x-charter-audience: server-only"}, list{"38 BREAK request narrowing audience-changed"}},
		"route taken":         {list{"  /refunds:", "  /orders/all: {delete: {}}\n  /refunds:"}, list{"45 BREAK request narrowing route-taken", "45  widening operation-added"}},
		"route beside":        {list{"  /refunds:", "  /orders/all: {get: {}}\n  /refunds:"}, list{"45  widening operation-added"}},
		"charset":             {list{"text/csv: ", "'text/csv; charset=latin1': "}, list{"29 BREAK response both charset-changed"}},
		"charset spelled":     {list{"text/csv: ", "'text/csv; charset=UTF-8': "}, nil},
		"last success":        {list{"200: {description: Stored}", "404: {description: None}"}, list{"38 BREAK response narrowing status-removed", "44 response widening status-added"}},
		"text read as number": {list{"header, schema: {type: string}", "header, schema: {type: [string, integer]}"}, list{"53 BREAK request both header-style-changed", "53 request widening schema-changed"}},
		"scope added":         {list{"[write]", "[write, admin]"}, list{"34 BREAK request narrowing security-changed"}},
		"scheme allowed":      {list{"[{oauth: [write]}]", "[{oauth: [write]}, {key: []}]"}, list{"34 request widening security-changed"}},
		"key moved":           {list{"in: header, name: X-Key", "in: query, name: key"}, list{"4 BREAK request both security-changed", "4 BREAK response both security-changed"}},
		"made public":         {list{"security: [{key: []}]", "#"}, list{"1 BREAK response widening security-changed", "1 request widening security-changed"}},
		"code removed":        {list{"  OUT_OF_STOCK", "  #"}, list{"7 BREAK  narrowing code-removed"}},
		"code's status":       {list{"status: 422", "status: 409"}, list{"7 BREAK  both code-status-changed"}},
		"code listed":         {list{"[ORDER_LOCKED]", "[ORDER_LOCKED, OUT_OF_STOCK]"}, list{"12 response widening code-listed"}},
		"webhook widened":     {list{"[air, sea]", "[air, sea, rail]"}, list{"49 BREAK response widening schema-changed"}},
		"webhook's reply":     {list{", 410: {description: Gone}", ""}, list{"48 BREAK request narrowing status-removed"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := diff.Compare(contract(t, shop(t)), contract(t, shop(t, c.edits...)))
			var got list
			bump := diff.Patch
			for _, change := range r.Changes {
				verdict := ""
				if change.Breaking {
					verdict, bump = "BREAK ", diff.Major
				} else if bump != diff.Major {
					bump = diff.Minor
				}
				got = append(got, fmt.Sprintf("%d %s%s %s %s", change.Pos.Line, verdict, change.Role, change.Kind, change.Rule))
			}
			if difference := cmp.Diff(c.want, got); difference != "" || r.Bump != bump {
				t.Errorf("bump %s, %q\n%s", r.Bump, messages(r), difference)
			}
		})
	}
}

func TestPagination(t *testing.T) {
	paged := func(block string) *model.Contract {
		return contract(t, shop(t, "listOrders", "listOrders\n      "+block))
	}
	const byOffset, effect = "x-charter-pagination: {offset: limit, total: X-Total}", ", which changes generated code but no request"
	for block, want := range map[string][]string{
		"x-charter-pagination: {total: X-Total, offset: limit}": nil,
		"x-charter-pagination: {page: limit}":                   {"GET /orders: x-charter-pagination went from {offset: limit, total: X-Total} to {page: limit}" + effect},
		"":                                                      {"GET /orders: x-charter-pagination was removed" + effect},
	} {
		var got []string
		r := diff.Compare(paged(byOffset), paged(block))
		for _, c := range r.Changes {
			got = append(got, c.Message)
		}
		if !slices.Equal(got, want) || r.Failed() {
			t.Errorf("with %q: %q", block, got)
		}
	}
}

func TestTheDataOfEventsIsCompared(t *testing.T) {
	const stream = `{openapi: 3.2.0, info: {title: T, version: '1'}, paths: {/a: {get: {responses: {200: {description: OK, content: {text/event-stream: {
		itemSchema: {type: object, required: [data], properties: {event: {enum: [%s]}, data: {type: string%s}}}}}}}}}}}`
	const counted = ", contentSchema: {type: object, properties: {n: {type: integer, maximum: %d}}}"
	old := contract(t, fmt.Sprintf(stream, "tick", fmt.Sprintf(counted, 5)))
	for _, c := range []struct{ events, data, want string }{
		{"tick", fmt.Sprintf(counted, 9), "maximum went from 5 to 9"},
		{"tick", "", "type went from object to string"},
		{"tick, tock", fmt.Sprintf(counted, 5), `enum gained "tock"`},
	} {
		r := diff.Compare(old, contract(t, fmt.Sprintf(stream, c.events, c.data)))
		if len(r.Changes) != 1 || !r.Changes[0].Breaking || !strings.Contains(r.Changes[0].Message, c.want) {
			t.Errorf("want one break with %q, got %q", c.want, messages(r))
		}
	}
}

func TestDialectsCompareEqual(t *testing.T) {
	const document = `{openapi: %s, info: {title: T, version: '1'}, paths: {/a: {post: {
		requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/A'}}}},
		responses: {200: {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/A'}}}}}}}},
		components: {schemas: {B: {type: object, required: [b]}, A: {properties: {%s}}}}}`
	flow := strings.NewReplacer("\t", " ")
	old := contract(t, flow.Replace(fmt.Sprintf(document, "3.0.3", `
		text: {type: string, nullable: true}, n: {type: number, minimum: 0, exclusiveMinimum: true},
		b: {nullable: true, allOf: [{$ref: '#/components/schemas/B'}]}, tag: {type: string, enum: [x]},
		inline: {type: object, nullable: true, required: [b]}`)))
	now := contract(t, flow.Replace(fmt.Sprintf(document, "3.1.0", `
		text: {anyOf: [{type: 'null'}, {type: string}]}, n: {type: number, exclusiveMinimum: 0},
		b: {oneOf: [{$ref: '#/components/schemas/B'}, {type: 'null'}]}, tag: {const: x},
		inline: {anyOf: [{$ref: '#/components/schemas/B'}, {type: 'null'}]}`)))
	for _, r := range []*diff.Result{diff.Compare(old, now), diff.Compare(now, old)} {
		if len(r.Changes) > 0 || r.Bump != diff.Patch {
			t.Errorf("bump %s, %q", r.Bump, messages(r))
		}
	}
}

// Users commit IDs, so an ID must stay the same across releases and unrelated edits.
func TestIDsAreStable(t *testing.T) {
	id := func(edits ...string) string {
		return diff.Compare(contract(t, shop(t)), contract(t, shop(t, edits...))).Changes[0].ID
	}
	const want = "8e3f7d650993"
	if got, moved := id("maximum: 9", "maximum: 5"), id("maximum: 9", "maximum: 5", "paths:", "\n\npaths:"); got != want || moved != want {
		t.Errorf("got %s, and two lines down %s; want %s", got, moved, want)
	}
	if id("maximum: 9", "maximum: 4") == want {
		t.Error("a further narrowing has the same ID")
	}
}

// These IDs were printed by the released version.
func TestStoredIDsStillMatch(t *testing.T) {
	for id, edits := range map[string][]string{
		"b4b6f0b90b7c": {"maxLength: 4", "maxLength: 5"},
		"3d4f0f49b1ff": {"cash: ", "coins: "},
		"89125883aa05": {"note: {", "note: {readOnly: true, "},
		"b7516645c47e": {"note: {type: string}", "#"},
		"a048a245f61d": {"Ping:", "Pong:"},
		"f2fc5915ba80": {"/photos", "/pictures"},
		"83a689f047fc": {"url: /v1", "url: /v2"},
		"5750c7590cd9": {"in: header, schema", "in: header, required: true, schema"},
		"df817012ab98": {"name: limit", "name: size"},
		"314c3e220b68": {"maximum: 100", "maximum: 50"},
		"0d489b3afe16": {"in: query,", "in: query, explode: false,"},
		"b88512b92800": {"image/png: ", "image/gif: "},
		"df3421ab3128": {", image/jpeg", ""},
		"a27c16507fd9": {"201:", "200:"},
		"a16f741f5011": {"[write]", "[write, admin]"},
		"01d8fc4ce225": {"status: 422", "status: 409"},
		"79a22ad06e61": {"[air, sea]", "[air, sea, rail]"},
		"37edf8ebe2f3": {"note: {type: string}", "note: {x-charter-retired: Gone.}"},
	} {
		changes := diff.Compare(contract(t, shop(t)), contract(t, shop(t, edits...))).Changes
		if !slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Breaking && c.ID == id }) {
			t.Errorf("%q: no break has the ID %s", edits, id)
		}
	}
}

func TestARouteTakesOnlyValidRequests(t *testing.T) {
	with := func(schema, more string) *model.Contract {
		return contract(t, "{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {"+more+"'/a/{x}': {get: {parameters: [{name: x, in: path, required: true, schema: "+schema+"}]}}}}")
	}
	for _, c := range []struct {
		schema, path string
		takes        bool
	}{
		{"{type: integer}", "latest", false}, {"{type: integer}", "7", true}, {"{type: integer}", "{y}.json", false},
		{"{type: string}", "{y}.json", true}, {"{type: string, pattern: '^[a-z]+$'}", "{y}.json", false}, {"{type: string, format: uuid}", "me", false},
	} {
		if r := diff.Compare(with(c.schema, ""), with(c.schema, "'/a/"+c.path+"': {get: {}}, ")); r.Failed() != c.takes {
			t.Errorf("%+v: got %q", c, messages(r))
		}
	}
}

func TestCallbacksToOneURLAreMatchedByName(t *testing.T) {
	with := func(callbacks ...string) *model.Contract {
		for i, name := range callbacks {
			name, key, _ := strings.Cut(name, "=")
			callbacks[i] = fmt.Sprintf(`%s: {'{$request.body#/url}': {post: {requestBody: {content: {application/json: {schema: {required: [%s]}}}}}}}`, name, key)
		}
		return contract(t, "{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {/a: {post: {callbacks: {"+strings.Join(callbacks, ", ")+"}}}}}")
	}
	old := with("ping=a", "edit=b")
	for _, now := range []*model.Contract{with("edit=b", "ping=a"), with("change=b", "ping=a")} {
		// An ID that is derived from the callback's name changes with it.
		if r := diff.Compare(old, now); slices.ContainsFunc(r.Changes, func(c diff.Change) bool { return c.Rule != "operation-renamed" }) {
			t.Errorf("got %q", messages(r))
		}
	}
	if r := diff.Compare(old, with("new=c", "ping=a", "edit=b")); len(r.Changes) != 1 || r.Changes[0].Rule != "webhook-added" {
		t.Errorf("got %q", messages(r))
	}
}
