// Package workload holds the contracts and bodies that the benchmarks use. All
// of it is invented. The bodies that are no files are made from a fixed seed.
package workload

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

//go:embed *.yaml requests.json bodies
var files embed.FS

// DocumentsVariable is the environment variable that names a folder of real JSON documents. They are
// other people's work, and so are not in this repository. The folder holds a contract, openapi.json,
// and NAME.json for the schema of each request body.
const DocumentsVariable = "CHARTER_DOCUMENTS"

// Contract returns the text of "standard", "shapes", "routes" or "payloads".
func Contract(name string) []byte {
	switch name {
	case "routes":
		return routes()
	case "payloads":
		return payloadsContract()
	}
	return file(name + ".yaml")
}

func file(name string) []byte {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return text
}

// Request is one request, with the status that it must get.
type Request struct {
	Name, Contract string
	Method, Target string
	Headers        map[string]string
	Status         int
	// Schema names the body's schema, where the body is JSON.
	Schema string
	Body   []byte `json:"-"`
}

// Standard returns the requests to the standard contract.
func Standard() []Request {
	var requests []Request
	if err := json.Unmarshal(file("requests.json"), &requests); err != nil {
		panic(err)
	}
	schemas := map[string]string{"/devices": "Device", "/orders": "Order", "/batches": "Batch", "/events": "EventList", "/documents": "Document"}
	for i := range requests {
		r := &requests[i]
		if r.Contract, r.Schema = "standard", schemas[r.Target]; r.Schema != "" {
			r.Body = bytes.TrimSpace(file("bodies/" + r.Name + ".json"))
		}
	}
	return requests
}

// All returns the standard requests, those of other shapes, and the payloads.
func All() []Request {
	random := invention{rand.New(rand.NewPCG(1, 2))}
	medium := bytes.TrimSpace(file("bodies/medium.json"))
	requests := append(Standard(),
		post("reordered", "standard", "/orders", "Order", random.shuffled(medium)),
		post("indented", "standard", "/orders", "Order", indented(string(medium))),
		post("untagged", "shapes", "/payments", "Payments", random.payments()),
		post("nested", "shapes", "/filters", "Filter", random.filter()),
		post("allOf", "shapes", "/staff", "Staff", random.staff()),
		post("recursive", "shapes", "/folders", "Folder", random.folder(4)),
		post("numbers", "shapes", "/readings", "Readings", random.readings()),
		post("floats", "shapes", "/embeddings", "Embedding", random.embedding()),
		post("map", "shapes", "/counters", "Counters", random.counters()),
		post("objectMap", "shapes", "/inventories", "Inventory", random.inventory()),
		post("wide", "shapes", "/profiles", "Profile", random.profile()),
		post("unicode", "shapes", "/articles", "Article", random.article()),
		post("plain", "shapes", "/logs", "Log", random.log()),
		post("tiny", "shapes", "/bookings", "Booking", `{"breakfast":true,"guest":"Marta Okonkwo-Lee","nights":3,"room":"double"}`),
		post("labelled", "shapes", "/clusters", "Cluster", random.cluster()),
		Request{
			Name: "form", Contract: "shapes", Method: "POST", Target: "/signups", Status: 204,
			Headers: map[string]string{"Content-Type": "application/x-www-form-urlencoded"},
			Body:    []byte("name=Marta+Okonkwo&email=marta%40example.com&plan=team&seats=12&newsletter=true&interests=billing&interests=audit+logs"),
		},
		Request{Name: "routes", Contract: "routes", Method: "GET", Target: "/teams/4211/invoices/inv-20931", Status: 204},
	)
	return append(requests, payloads()...)
}

func indented(value string) string {
	var text bytes.Buffer
	if err := json.Indent(&text, []byte(value), "", "  "); err != nil {
		panic(err)
	}
	return text.String()
}

func post(name, contract, target, schema, body string) Request {
	return Request{
		Name: name, Contract: contract, Method: "POST", Target: target, Status: 200, Schema: schema, Body: []byte(body),
		Headers: map[string]string{"Content-Type": "application/json"},
	}
}

// routes returns a contract of 750 operations: 5 for each of 150 collections.
func routes() []byte {
	text := []byte("openapi: 3.0.3\ninfo: {title: Routes, version: 1.0.0}\npaths:\n")
	const owner = "{name: owner, in: path, required: true, schema: {type: integer}}"
	const id = "{name: id, in: path, required: true, schema: {type: string}}"
	operation := func(method, name string) {
		text = fmt.Appendf(text, "    %s: {operationId: %s, responses: {'204': {description: Done.}}}\n", method, name)
	}
	for parent := range strings.FieldsSeq("users teams projects sites stores fleets courses clinics venues tenants") {
		for child := range strings.FieldsSeq("alerts assets comments events exports files hooks imports invoices invites keys labels members notes reports") {
			name := parent + "_" + child
			text = fmt.Appendf(text, "  /%s/{owner}/%s:\n    parameters: [%s]\n", parent, child, owner)
			operation("get", "list_"+name)
			operation("post", "add_"+name)
			text = fmt.Appendf(text, "  /%s/{owner}/%s/{id}:\n    parameters: [%s, %s]\n", parent, child, owner, id)
			operation("get", "get_"+name)
			operation("put", "put_"+name)
			operation("delete", "delete_"+name)
		}
	}
	return text
}

// shuffled returns a value with the keys of each object in a random order.
func (r invention) shuffled(value []byte) string {
	return reordered(value, func(entries []string) {
		r.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	})
}

// reordered returns a value with the members of each object in the order that arrange gives them.
func reordered(value []byte, arrange func(entries []string)) string {
	var entries []string
	switch value[0] {
	case '{':
		for key, member := range wire.Members(value) {
			entries = append(entries, fmt.Sprintf("%q:%s", key, reordered(member, arrange)))
		}
		arrange(entries)
		return "{" + strings.Join(entries, ",") + "}"
	case '[':
		items := slices.Collect(wire.Elements(value))
		return "[" + several(len(items), func(i int) string { return reordered(items[i], arrange) }) + "]"
	}
	return string(value)
}
