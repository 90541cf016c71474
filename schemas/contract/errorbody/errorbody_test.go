package errorbody_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/lint"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/report/finding"
)

// document returns a contract whose 400 has the schema E. top is further text at its top level.
func document(schema, top string) []byte {
	return fmt.Appendf(nil, `openapi: 3.1.0
info: {title: T, version: '1'}
paths:
  /items:
    get:
      operationId: list
      parameters: [{name: limit, in: query, schema: {type: integer}}]
      responses:
        204: {description: Done}
        400: {description: Refused, content: {application/json: {schema: {$ref: '#/components/schemas/E'}}}}
components: {schemas: {E: %s}}
%s`, schema, top)
}

func block(keys string) string {
	return "x-charter-error-body: {schema: {$ref: '#/components/schemas/E'}, " + keys + "}\n"
}

func mustLoad(t *testing.T, text []byte) *model.Contract {
	t.Helper()
	c, findings := load.Bytes("api.yaml", text)
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	return c
}

var invalid = runtime.ErrValidationFailed.WithViolations(
	runtime.Violation{Pointer: "/items/0", Code: "type", Message: "is wrong"},
	runtime.Violation{In: runtime.InQuery, Name: "limit", Code: "minimum", Message: "is low"})

const (
	text    = "{type: string}"
	message = `"The request is not valid: body /items/0: is wrong; query limit: is low"`
	flat    = "code: /code, message: /message"
)

func TestFormats(t *testing.T) {
	object := func(properties string) string {
		return "{type: object, properties: {" + strings.ReplaceAll(properties, "TEXT", text) + "}}"
	}
	for name, c := range map[string]struct {
		schema, keys string
		// invalid and missing are the bodies of VALIDATION_FAILED and RESOURCE_NOT_FOUND.
		invalid, missing string
	}{
		"only a message": {object("error: TEXT"), "message: /error", `{"error":MESSAGE}`, `{"error":"The resource does not exist"}`},
		"integer codes": {object("code: {type: integer}, message: TEXT"), flat + ", codes: {VALIDATION_FAILED: 50035}",
			`{"message":MESSAGE,"code":50035}`, `{"message":"The resource does not exist","code":404}`},
		"listed codes": {"{required: [code], properties: {code: {enum: [oops, invalid, not_found]}}}", "code: /code, codes: {VALIDATION_FAILED: invalid}",
			`{"code":"invalid"}`, `{"code":"not_found"}`},
		"listed codes in other words": {"{required: [code], properties: {code: {enum: [internal error, not found, ErrInvalidArgument]}}}", "code: /code",
			`{"code":"ErrInvalidArgument"}`, `{"code":"not found"}`},
		"listed codes that lack one": {"{required: [code], properties: {code: {enum: [key_exists, bad_request, internal]}}}", "code: /code",
			`{"code":"bad_request"}`, `{"code":"bad_request"}`},
		"a code that may be null": {"{required: [code], properties: {code: {enum: [key_exists, null]}, message: " + text + "}}", flat,
			`{"code":null,"message":MESSAGE}`, ""},
		"a kind beside the code": {"{required: [type], properties: {type: {enum: [api_error, invalid_request_error, not_found_error]}, code: " + text + "}}", "code: /code",
			`{"type":"invalid_request_error","code":"VALIDATION_FAILED"}`, `{"type":"not_found_error","code":"RESOURCE_NOT_FOUND"}`},
		"a code that is a URI": {"{required: [type], properties: {type: {type: string, format: uri}}}", "code: /type",
			`{"type":"urn:problem-type:VALIDATION_FAILED"}`, `{"type":"urn:problem-type:RESOURCE_NOT_FOUND"}`},
		"optional listed codes": {object("code: {enum: [invalid]}, message: {type: string, maxLength: 12}"), flat + ", codes: {VALIDATION_FAILED: invalid}",
			`{"message":"The request ","code":"invalid"}`, `{"message":"The resource"}`},
		"other required members": {
			"{required: [ok, id, at, type, data], properties: {ok: {type: boolean}, id: {type: string, format: uuid}, at: {type: string, format: date-time}, type: {enum: [a, b]}, data: {type: [object, 'null']}, code: " + text + "}}",
			"code: /code, constants: {/type: b, /data: null}",
			`{"ok":false,"id":"00000000-0000-0000-0000-000000000000","at":"1970-01-01T00:00:00Z","type":"b","data":null,"code":"VALIDATION_FAILED"}`, ""},
		"a list of errors": {
			object("errors: {type: array, items: " + object("status: TEXT, code: TEXT, detail: TEXT, source: "+object("pointer: TEXT")) + "}"),
			"code: /errors/0/code, message: /errors/0/detail, status: /errors/0/status, violations: /errors",
			`{"errors":[{"detail":"is wrong","code":"VALIDATION_FAILED","status":"400","source":{"pointer":"/items/0"}},` +
				`{"detail":"query limit: is low","code":"VALIDATION_FAILED","status":"400","source":{"pointer":""}}]}`,
			`{"errors":[{"detail":"The resource does not exist","code":"RESOURCE_NOT_FOUND","status":"404"}]}`},
		"a list of texts": {"{type: array, items: " + text + "}", "message: /0", `[MESSAGE]`, ""},
		"texts as violations": {object("message: TEXT, why: {type: array, items: TEXT}"), "message: /message, violations: /why",
			`{"message":MESSAGE,"why":["body /items/0: is wrong","query limit: is low"]}`, ""},
		"violations by field": {object("message: TEXT, errors: {type: object, additionalProperties: {type: array, items: TEXT}}"), "message: /message, violations: /errors",
			`{"message":MESSAGE,"errors":{"items.0":["is wrong"],"limit":["is low"]}}`, ""},
		"violations in place of the message": {
			object("detail: {anyOf: [TEXT, {type: array, items: {required: [loc, msg, type], properties: {loc: {type: array}, msg: TEXT, type: TEXT}}}]}"), "message: /detail, violations: /detail",
			`{"detail":[{"loc":["body","items","0"],"msg":"is wrong","type":"type"},{"loc":["query","limit"],"msg":"is low","type":"minimum"}]}`, `{"detail":"The resource does not exist"}`},
		"charter's violations": {object("code: TEXT, list: {type: array}"), "code: /code, violations: /list",
			`{"code":"VALIDATION_FAILED","list":[{"in":"body","pointer":"/items/0","code":"type","message":"is wrong"},{"in":"query","name":"limit","code":"minimum","message":"is low"}]}`, ""},
		"violations that do not fit": {object("message: TEXT, why: {type: array, maxItems: 1, items: TEXT}"), "message: /message, violations: /why", `{"message":MESSAGE}`, ""},
		"a branch for each code": {
			"{oneOf: [{required: [code, hint], properties: {code: {const: VALIDATION_FAILED}, hint: {const: fix}}}, {required: [code], properties: {code: {not: {const: VALIDATION_FAILED}}}}]}",
			"code: /code", `{"code":"VALIDATION_FAILED","hint":"fix"}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			contract := mustLoad(t, document(c.schema, block(c.keys)))
			catalog := compile.New().Catalog(contract)
			again := compile.New().Catalog(mustLoad(t, bundle.Complete(contract)))
			for failure, want := range map[*runtime.Error]string{invalid: c.invalid, runtime.ErrResourceNotFound.WithDetail(""): c.missing} {
				body := impl.FailureBody(catalog, failure.Problem())
				if want = strings.Replace(want, "MESSAGE", message, 1); want != "" && wire.FingerprintOf(body) != wire.FingerprintOf([]byte(want)) {
					t.Errorf("got  %s\nwant %s", body, want)
				}
				if err := catalog.ErrorSchema.Validate(body, nil); err != nil {
					t.Errorf("%s: %v", body, err)
				}
				if read := impl.ReadFailure(catalog, failure.Code().Status(), body); read == nil || read.Code != failure.Code() {
					t.Errorf("%s is read as %+v", body, read)
				}
				if bundled := impl.FailureBody(again, failure.Problem()); !bytes.Equal(bundled, body) {
					t.Errorf("the served document gives %s", bundled)
				}
			}
		})
	}
}

// TestRandomSchemas requires a member with a random schema. Each body must be valid, unless the loader refuses the block.
func TestRandomSchemas(t *testing.T) {
	const seeds = 150
	loaded := 0
	for seed := range uint64(seeds) {
		c, findings := load.Sources([]string{"body.yaml"}, load.Options{FS: fstest.MapFS{
			"extra.json": {Data: schematest.New(seed).Schema()},
			"body.yaml":  {Data: []byte("x-charter-error-body: {schema: {required: [extra], properties: {extra: {$ref: extra.json}}}, " + flat + ", violations: /list}")},
		}})
		if findings.Failed() {
			continue
		}
		loaded++
		catalog := compile.New().Catalog(c)
		for _, failure := range []*runtime.Error{invalid, runtime.ErrUpstreamTimeout.WithDetail("Late.")} {
			body := impl.FailureBody(catalog, failure.Problem())
			if err := catalog.ErrorSchema.Validate(body, &wire.Options{Direction: wire.Response}); err != nil {
				t.Errorf("seed %d: %s: %v", seed, body, err)
			}
		}
	}
	if loaded < seeds*2/3 {
		t.Errorf("only %d of %d blocks load", loaded, seeds)
	}
}

func TestFindings(t *testing.T) {
	const plain = "{type: object, properties: {code: " + text + ", message: " + text + "}}"
	const closed = "{type: object, additionalProperties: false, properties: {code: " + text + ", message: " + text + "}}"
	row := func(keys string) string { return "x-charter-errors: {LOCKED: {status: 400, " + keys + "}}\n" }
	for _, c := range []struct{ schema, top, want string }{
		{plain, block(flat), ""},
		{plain, "", "warning refusal-undeclared: the response 400 does not allow the body with which charter sends VALIDATION_FAILED: it does not declare application/problem+json"},
		{"{properties: {status: {type: integer}, error: {properties: {kind: " + text + ", text: " + text + "}}}}", "",
			"x-charter-error-body:\n  schema: {$ref: \"#/components/schemas/E\"}\n  code: /error/kind\n  message: /error/text\n  status: /status"},
		{"{properties: {code: {enum: [internal error, invalid, locked]}, message: " + text + "}}", "",
			"codes:\n    VALIDATION_FAILED: \"invalid\"\n    INTERNAL_ERROR: \"internal error\"\n"},
		{"{properties: {code: {enum: [OUT_OF_RANGE, INVALID_ARGUMENT]}}}", "x-charter-error-body: {schema: " + plain + ", " + flat + "}",
			`Under codes in x-charter-error-body, write VALIDATION_FAILED: "INVALID_ARGUMENT".`},
		{"{properties: {code: {type: integer}, message: " + text + ", status: {enum: [CANCELLED, INVALID_ARGUMENT]}}}", "", "code: /status\n  message: /message\n  status: /code"},
		{"{properties: {kind: " + text + ", message: " + text + ", reason: " + text + "}}", "", "code: /reason"},
		{plain, block("status: /code"), "needs a schema, and a place for the code or the message"},
		{plain, block("code: error.code"), `"error.code" is not a JSON Pointer to a value in the error body Write /error/code.`},
		{plain, block("code: /code, message: /code"), "code and message are both at /code"},
		{plain, block(flat + ", codes: {VALIDATION_FAILD: bad}"), `Did you mean "VALIDATION_FAILED"`},
		{plain, block(flat + ", mediaType: text/xml"), "an error body must be JSON"},
		{plain, block("code: /code, violations: /message"), "no place for a violation's message at /message"},
		{plain, block("code: /code, message: /mesage"), `warning error-body-unfit: the schema of the error body does not declare /mesage Did you mean "message"`},
		{closed, block("code: /code, message: /mesage"), "error extension-invalid: the schema of the error body allows no refusal: /mesage"},
		{"{required: [id], properties: {id: " + text + ", message: " + text + "}}", block("message: /message"), `requires /id, for which charter always sends ""`},
		{"{properties: {code: {type: integer}}}", block("code: /code"), "charter sends VALIDATION_FAILED as 400,"},
		{"{properties: {code: {type: integer}}}", block("code: /code") + row(""), "error error-body-unfit: the schema of the error body does not allow LOCKED: /code must be an integer"},
		{closed, block(flat) + row("details: {required: [by], properties: {by: "+text+"}}"), "error error-body-unfit: the schema of the error body does not allow LOCKED: /by"},
		{plain, block(flat) + row("details: {properties: {message: "+text+"}}"), `have the property "message", which the failure itself uses`},
		{plain, row("details: {properties: {title: " + text + "}}"), `have the property "title", which the failure itself uses`},
		{plain, row("details: " + text), "the details of LOCKED must be an object"},
		{"{required: [why]}", "x-charter-error-body: {schema: " + plain + ", " + flat + "}", "refusal-undeclared: the response 400 does not allow the body with which charter sends VALIDATION_FAILED: /why is required"},
	} {
		contract, findings := load.Bytes("api.yaml", document(c.schema, c.top))
		if !findings.Failed() {
			findings = lint.Check(contract).Findings
		}
		if got := describe(findings); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s\n%sgot  %s\nwant %s", c.schema, c.top, got, c.want)
		}
	}
}

func TestARefusalForScopesMustFitToo(t *testing.T) {
	source := document("{properties: {code: {enum: [ACCESS_DENIED]}}}", "security: [{oauth: [read]}]\nx-charter-error-body: {schema: {properties: {code: "+text+"}}, code: /code}")
	scheme := "components: {securitySchemes: {oauth: {type: openIdConnect, openIdConnectUrl: 'https://example.com'}}, "
	contract := mustLoad(t, []byte(strings.NewReplacer("400:", "403:", "components: {", scheme).Replace(string(source))))
	if got := describe(lint.Check(contract).Findings); !strings.Contains(got, `write PERMISSION_DENIED: "ACCESS_DENIED".`) {
		t.Errorf("got %s", got)
	}
}

func describe(findings finding.List) (text string) {
	for _, f := range findings {
		text += fmt.Sprintf("%s %s: %s %s\n", f.Severity, f.Rule, f.Message, f.Fix)
	}
	return text
}
