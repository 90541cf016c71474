package bundle_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/load"
)

// Each name that callers must not see has the word "secret".
const withSecrets = `
openapi: 3.1.0
info: {title: Shop, version: '1'}
tags: [{name: orders}, {name: secret-tag, description: secret}, {name: spare}]
x-tagGroups: [{name: Shop, tags: [orders, secret-tag]}, {name: Secret, tags: [secret-tag]}]
x-charter-errors:
  LOCKED: {status: 423, title: Locked, owners: [internal/secret]}
  SECRET_CODE: {status: 409, title: Busy, owners: [internal/secret]}
paths:
  /orders:
    get:
      operationId: list
      tags: [orders]
      x-charter-errors: [LOCKED]
      x-amazon-apigateway-integration: {uri: secret}
      responses: {200: {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}}
    delete:
      operationId: secretPurge
      x-charter-audience: server-only
      x-charter-reason: secret reason
      tags: [orders, secret-tag]
      servers: [{url: 'http://secret.test'}]
      security: [{secretKey: []}]
      x-charter-errors: [LOCKED, SECRET_CODE]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/SecretJob'}}}}
      callbacks: {done: {'{$request.body#/url}': {post: {operationId: secretCallback, responses: {204: {description: Done}}}}}}
      responses: {204: {$ref: '#/components/responses/SecretDone'}}
  /secret-plan:
    get:
      x-charter-planned: true
      responses: {200: {description: Done, content: {application/json: {schema: {$ref: '#/components/schemas/SecretPlan'}}}}}
components:
  securitySchemes: {secretKey: {type: apiKey, in: header, name: X-Secret}}
  responses: {SecretDone: {description: Done}}
  schemas:
    Order: {properties: {id: {type: string, x-go-type: example.test/secret.ID, x-oapi-codegen-extra-tags: {db: secret}}}}
    SecretJob: {properties: {order: {$ref: '#/components/schemas/Order'}, step: {$ref: '#/components/schemas/SecretStep'}}}
    SecretStep: {type: string}
    SecretPlan: {type: string}
    Spare: {type: string}
`

func TestCallersSeeNothingInternal(t *testing.T) {
	c, findings := load.Bytes("shop.yaml", []byte(withSecrets))
	if err := findings.Err(); err != nil {
		t.Fatal(err)
	}
	served := string(bundle.Document(c))
	for line := range strings.Lines(served) {
		if strings.Contains(strings.ToLower(line), "secret") {
			t.Errorf("callers see %s", line)
		}
	}
	for _, kept := range []string{`"list"`, `"Order"`, `"Spare"`, `"LOCKED"`, `"spare"`, `"x-tagGroups"`} {
		if !strings.Contains(served, kept) {
			t.Errorf("callers do not see %s", kept)
		}
	}
	if _, findings := load.Bytes("served.json", []byte(served)); len(findings) > 0 {
		t.Errorf("the served document has findings: %v", findings)
	}
	if complete := string(bundle.Complete(c)); !strings.Contains(complete, "secret reason") || !strings.Contains(complete, "SecretStep") {
		t.Errorf("the complete document lacks the server-only operation:\n%s", complete)
	}
}
