package site_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/view"
)

const nested = `
openapi: 3.2.0
info: {title: Shop, version: "1"}
tags:
  - {name: refunds, parent: orders}
  - {name: loop, parent: loop, description: Its own parent.}
  - {name: shop, summary: The shop, kind: nav}
  - {name: orders, parent: shop}
  - {name: covert, description: For the scheduler.}
  - {name: jobs, parent: covert}
  - {name: notes, parent: covert, description: The scheduler runs at night.}
paths:
  /refunds:
    get: {operationId: listRefunds, tags: [refunds], responses: {"204": {description: Done}}}
    put: {operationId: reindex, tags: [jobs], x-charter-audience: server-only, responses: {"204": {description: Done}}}
    post:
      operationId: refund
      tags: [orders]
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {cents: {type: integer}}}
            examples:
              full: {value: {}}
              part: {summary: A part of it, value: {cents: 4711}}
              wrong: {summary: Not valid, value: {cents: many}}
      responses: {"204": {description: Done}}
`

func TestNestedTagsAndNamedExamples(t *testing.T) {
	c, findings := load.Bytes("openapi.yaml", []byte(nested))
	if findings.Failed() {
		t.Fatal(findings)
	}
	document := bundle.Document(c)
	served, findings := load.Bytes("openapi.json", document)
	if findings.Failed() || !strings.Contains(string(document), `"openapi": "3.2.0"`) || !strings.Contains(string(document), `"kind": "nav"`) {
		t.Fatal(findings, string(document))
	}
	for name, c := range map[string]*model.Contract{"source": c, "served": served} {
		all := write(t, c, view.Options{}, t.TempDir())
		for _, want := range []string{
			`<li><a href="group-loop.html"><span>loop</span></a></li><li><a href="group-shop.html"><span>The shop</span></a></li>` +
				`<li aria-level="2"><a href="group-orders.html"><span>orders</span></a></li><li aria-level="3"><a href="group-refunds.html">`,
			`<a href="group-shop.html">The shop</a> › <a href="group-orders.html">orders</a> › <a href="group-refunds.html">refunds</a>`,
			`<summary>A part of it</summary>`, `<span class="n">4711</span>`,
		} {
			if !strings.Contains(all, want) {
				t.Errorf("the site of the %s document lacks %s", name, want)
			}
		}
		for _, unwanted := range []string{"covert", "jobs", "scheduler", "<summary>Not valid"} {
			if strings.Contains(all, unwanted) {
				t.Errorf("the site of the %s document has %s", name, unwanted)
			}
		}
	}
}
