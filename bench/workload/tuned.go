package workload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// tuned returns invented inputs that charter was tuned on. Each is one message, and those that are no files are made from a fixed seed.
func tuned() []Input {
	random := invention{rand.New(rand.NewPCG(1, 2))}
	stored := func(name string) string { return string(bytes.TrimSpace(file("bodies/" + name + ".json"))) }
	medium := stored("medium")
	inputs := []Input{
		post("small", "standard", "/devices", "Device", stored("small")),
		post("medium", "standard", "/orders", "Order", medium),
		post("large", "standard", "/batches", "Batch", stored("large")),
		post("union", "standard", "/events", "EventList", stored("union")),
		post("text", "standard", "/documents", "Document", stored("text")),
		post("invalid", "standard", "/orders", "Order", stored("invalid")).Refused(),
		{Name: "params", Contract: "standard", Kind: Parameters, Status: 200, Answer: Text(stored("small")), Messages: []Message{{
			Method: "GET", Target: "/sites/north-depot/devices/b5792422-6f69-46c2-b640-910fbcc2b680?limit=25&view=full&verbose=true",
			Headers: map[string]string{"X-Request-Id": "req-0123456789abcdef"},
		}}},
		post("reordered", "standard", "/orders", "Order", random.shuffled([]byte(medium))).serverOnly(),
		post("indented", "standard", "/orders", "Order", indented(medium)).serverOnly(),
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
		{Name: "form", Contract: "shapes", Kind: Form, Status: 204, ServerOnly: true, Messages: []Message{
			form("/signups", "name=Marta+Okonkwo&email=marta%40example.com&plan=team&seats=12&newsletter=true&interests=billing&interests=audit+logs"),
		}},
		{Name: "routes", Contract: "routes", Kind: Routes, Status: 204, ServerOnly: true, Messages: []Message{
			{Method: "GET", Target: "/teams/4211/invoices/inv-20931"},
		}},
	}
	return append(inputs, payloads()...)
}

func post(name, contract, target, schema, body string) Input {
	return Post(name, contract, target, schema, Text(body))
}

func form(target, body string) Message {
	return Message{Method: "POST", Target: target, Headers: map[string]string{"Content-Type": "application/x-www-form-urlencoded"}, Body: Text(body)}
}

func indented(value string) string {
	var text bytes.Buffer
	if err := json.Indent(&text, []byte(value), "", "  "); err != nil {
		panic(err)
	}
	return text.String()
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
