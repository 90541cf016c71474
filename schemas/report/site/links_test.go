package site_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/view"
)

const linked = `
openapi: 3.1.0
info:
  title: Pets
  version: "1"
  description: "# Rate limits\n\n[here](#rate-limits)"
  license: {name: MIT, url: "https://example.com/mit"}
externalDocs: {url: "javascript:alert(1)"}
x-tagGroups: [{name: <b>Start</b>, tags: [Guide, Secret]}, {name: Covert, tags: [Secret]}]
tags:
  - {name: Guide, description: Read me first.}
  - {name: Secret, description: For the scheduler.}
  - {name: Pet events, description: Sent twice.}
paths:
  /pets:
    get:
      operationId: listPets
      externalDocs: {url: "https://example.com/pets", description: Paging}
      description: >-
        [a](#/components/schemas/Pet) [b](#operation/listPets) [c](#/pets/listPets) [d](#tag/Pet-events)
        [e](#section/Rate-limits) [f](#operation/reindex) [g](#nowhere) [h](#tag/Guide/operation/listPets)
      responses: {"204": {description: Done}}
    post: {operationId: reindex, tags: [Secret], x-charter-audience: server-only, responses: {"204": {description: Done}}}
webhooks:
  born:
    post: {operationId: born, tags: [Pet events], responses: {"204": {description: Done}}}
components:
  schemas:
    Pet: {type: object}
`

func TestLinksAndTags(t *testing.T) {
	c, findings := load.Bytes("openapi.yaml", []byte(linked))
	if findings.Failed() {
		t.Fatal(findings)
	}
	all := write(t, c, view.Options{}, t.TempDir())
	for _, want := range []string{
		`<a href="schema-pet.html">a</a>`, `<a href="operation-list-pets.html">b</a>`, `<a href="operation-list-pets.html">c</a>`,
		`<a href="group-pet-events--3f7c7e.html">d</a>`, `<a href="index.html#section-rate-limits">e</a> f g <a href="operation-list-pets.html">h</a>`,
		`<h2 id="section-rate-limits">`, `<a href="#section-rate-limits">here</a>`,
		`<a href="https://example.com/pets">Further reading: Paging</a>`, `<a href="https://example.com/mit">License: MIT</a>`,
		`<p>Read me first.</p>`, `<p>Sent twice.</p>`, `<li class="section">&lt;b&gt;Start&lt;/b&gt;</li>`,
	} {
		if !strings.Contains(all, want) {
			t.Errorf("the site lacks %s", want)
		}
	}
	for _, unwanted := range []string{"Secret", "Covert", "scheduler", `href="javascript`, "ZgotmplZ"} {
		if strings.Contains(all, unwanted) {
			t.Errorf("the site has %s", unwanted)
		}
	}
}
