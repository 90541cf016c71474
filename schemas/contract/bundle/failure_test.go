package bundle_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
)

const credit = `openapi: 3.1.0
info: {title: Credit, version: '1'}
x-charter-errors:
  CREDIT: {status: 409, details: {type: object, required: [limit], additionalProperties: false, properties: {limit: {type: integer}}}}
  OTHER: {status: 409}
  EXPIRED: {everyRoute: true}
  SECRET: {status: 409, details: {$ref: '#/components/schemas/Hidden'}}
paths:
  /charges:
    post:
      x-charter-errors: [CREDIT]
      responses:
        204: {description: Done}
        400: {description: Refused, content: {application/json: {schema: {$ref: '#/components/schemas/Failure'}}}}
    delete: {x-charter-audience: server-only, x-charter-reason: r, x-charter-errors: [SECRET], responses: {204: {description: Done}}}
components:
  schemas:
    Hidden: {type: object}
    Failure: {type: object, required: [code], properties: {code: {type: string}}}
`

// TestResponsesAllowExactlyTheirCodes reads the served document as another tool does, which does not know charter's mark.
func TestResponsesAllowExactlyTheirCodes(t *testing.T) {
	const block = "x-charter-error-body: {schema: {$ref: '#/components/schemas/Failure'}, code: /code}"
	for top, mediaType := range map[string]string{"": "application/problem+json", block: "application/json"} {
		c, _ := load.Bytes("credit.yaml", []byte(credit+top))
		text := bundle.Document(c)
		if bytes.Contains(text, []byte("Hidden")) || bytes.Contains(text, []byte("SECRET")) {
			t.Errorf("the document shows a server-only code:\n%s", text)
		}
		if complete := bundle.Complete(c); !bytes.Equal(bundle.Complete(reload(t, c)), complete) {
			t.Errorf("bundling the bundle changes\n%s\nto\n%s", complete, bundle.Complete(reload(t, c)))
		}
		foreign, findings := load.Bytes("served.json", bytes.ReplaceAll(text, []byte(load.StandardMark), []byte("x-mark")))
		if findings.Failed() {
			t.Fatal(findings.Err())
		}
		for members, want := range map[string]bool{
			`409,"code":"CREDIT","limit":5`: true, `409,"code":"CREDIT"`: false, `409,"code":"OTHER"`: false, `409,"code":"RESOURCE_CONFLICT"`: true,
			`400,"code":"EXPIRED"`: true, `400,"code":"VALIDATION_FAILED"`: true, `400,"code":"CREDIT","limit":5`: false, `502,"code":"UPSTREAM_INVALID"`: true, `404,"code":"NO"`: false,
		} {
			got := false
			for _, media := range model.ResponseFor(foreign.Operations[0].Responses, members[:3]).Content {
				got = got || media.Type == mediaType && compile.New().Schema(media.Schema).Accepts([]byte(`{"title":"t","status":`+members+"}"), nil)
			}
			if got != want {
				t.Errorf("%s: %s is allowed: %v", mediaType, members, got)
			}
		}
	}
}

func TestAResponseKeepsTheCodesThatItLists(t *testing.T) {
	text := strings.Replace(credit, "{code: {type: string}}", "{code: {enum: [CREDIT, OTHER, SLOW_DOWN, VALIDATION_FAILED]}}", 1)
	c, _ := load.Bytes("credit.yaml", []byte(text+"x-charter-error-body: {schema: {$ref: '#/components/schemas/Failure'}, code: /code}"))
	foreign, findings := load.Bytes("served.json", bytes.ReplaceAll(bundle.Document(c), []byte(load.StandardMark), []byte("x-mark")))
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	schema := compile.New().Schema(model.ResponseFor(foreign.Operations[0].Responses, "400").Content[0].Schema)
	for code, want := range map[string]bool{"SLOW_DOWN": true, "VALIDATION_FAILED": true, "OTHER": false, "SLOW_DWN": false} {
		if got := schema.Accepts([]byte(`{"code":"`+code+`"}`), nil); got != want {
			t.Errorf("%s is allowed: %v", code, got)
		}
	}
}

func TestCodesOfEveryRouteAreWrittenOnce(t *testing.T) {
	size := func(n int) int {
		var rows, paths strings.Builder
		for i := range n {
			fmt.Fprintf(&rows, "  ANY_%[1]d: {everyRoute: true}\n  ALL_%[1]d: {everyRoute: true, status: 409}\n  OWN_%[1]d: {status: 409}\n", i)
			fmt.Fprintf(&paths, "  /p%[1]d: {get: {x-charter-errors: [OWN_%[1]d], responses: {204: {description: d}, 400: {description: d}}}}\n", i)
		}
		c, _ := load.Bytes("many.yaml", []byte("openapi: 3.1.0\ninfo: {title: T, version: '1'}\nx-charter-errors:\n"+rows.String()+"paths:\n"+paths.String()))
		return len(bundle.Document(c))
	}
	if small, large := size(40), size(160); large > 4*small+small/10 {
		t.Errorf("four times the contract gives %d bytes, from %d", large, small)
	}
}
