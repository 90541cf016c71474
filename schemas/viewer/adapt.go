package viewer

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// code is one row of the page's table of errors.
type code struct {
	Name, Title, Description string
	Status                   int
	// Operations are those that list the code. Any operation may send it if EveryRoute is set.
	Operations []string
	EveryRoute bool
}

// errorCodes returns the contract's codes, and then the standard ones.
func errorCodes(root *source.Node) (codes []code) {
	operationsByCode := map[string][]string{}
	for _, op := range operations(root) {
		for _, name := range items(op.Get("x-charter-errors")) {
			operationsByCode[name.Str()] = append(operationsByCode[name.Str()], op.Get("operationId").Str())
		}
	}
	for _, row := range members(root.Get("x-charter-errors")) {
		c := code{Name: row.Key, Title: row.Value.Get("title").Str(), Description: row.Value.Get("description").Str(), Operations: operationsByCode[row.Key]}
		c.EveryRoute = row.Value.Get("everyRoute").True()
		if status := row.Value.Get("status"); status != nil {
			c.Status, _ = strconv.Atoi(status.Text) // the loader has checked it
		}
		codes = append(codes, c)
	}
	for _, c := range runtime.StandardCodes() {
		codes = append(codes, code{Name: cmp.Or(spelling(root, c.Name()), c.Name()), Title: c.Title(), Status: c.Status(), EveryRoute: true})
	}
	return codes
}

// spelling returns the API's own spelling of a standard code, or "".
func spelling(root *source.Node, name string) string {
	return cmp.Or(root.Get("x-charter-error-body").Get("codes").Get(name), &source.Node{}).Text
}

// adapt edits the document for Swagger UI, so that all its requests go to the page's own origin.
func adapt(root *source.Node, codes []code) {
	useLocalServer(root)
	for _, item := range members(root.Get("paths")) {
		useLocalServer(item.Value)
	}
	for _, op := range operations(root) {
		useLocalServer(op)
		describeErrors(op, codes)
	}
	for _, scheme := range members(root.At("/components/securitySchemes")) {
		if kind := scheme.Value.Get("type").Str(); kind == "oauth2" || kind == "openIdConnect" {
			description := strings.TrimSpace(scheme.Value.Get("description").Str() + "\n\nPaste an OAuth 2.0 access token.")
			scheme.Value.Members = []source.Member{text("type", "http"), text("scheme", "bearer"), text("description", description)}
		}
	}
	// Swagger UI rejects version 3.2, but can show the parts that 3.1 also has.
	if version := root.Get("openapi"); strings.HasPrefix(version.Str(), "3.2") {
		version.Text = "3.1.0"
		for _, op := range operations(root) {
			for _, response := range members(op.Get("responses")) {
				useItemSchemas(response.Value)
			}
		}
	}
}

// useLocalServer replaces a list of servers by the base path under which charter serves.
func useLocalServer(parent *source.Node) {
	servers := parent.Get("servers")
	if len(items(servers)) == 0 {
		return
	}
	first := servers.Items[0]
	url := cmp.Or(first.Str(), first.Get("url").Str())
	for _, variable := range members(first.Get("variables")) {
		if value := variable.Value.Get("default"); value != nil {
			url = strings.ReplaceAll(url, "{"+variable.Key+"}", value.Text)
		}
	}
	base := model.BasePath(url)
	if base == "" || strings.ContainsAny(base, `{}\`) {
		base = "/"
	}
	servers.Items = []*source.Node{{Kind: source.Object, Members: []source.Member{text("url", base)}}}
}

func describeErrors(op *source.Node, codes []code) {
	var lines string
	for _, name := range items(op.Get("x-charter-errors")) {
		if i := slices.IndexFunc(codes, func(c code) bool { return c.Name == name.Str() }); i >= 0 {
			lines += fmt.Sprintf("\n- %d `%s`: %s", codes[i].Status, codes[i].Name, html.EscapeString(codes[i].Title))
		}
	}
	if lines == "" {
		return
	}
	if op.Get("description") == nil {
		op.Members = append(op.Members, text("description", ""))
	}
	op.Get("description").Text += "\n\nError codes:\n" + lines
}

// useItemSchemas gives a stream that has no schema the schema of its items.
func useItemSchemas(response *source.Node) {
	for _, media := range members(response.Get("content")) {
		if item := media.Value.Get("itemSchema"); item != nil && media.Value.Get("schema") == nil {
			media.Value.Members = append(media.Value.Members, source.Member{Key: "schema", Value: item})
		}
	}
}

func operations(root *source.Node) (all []*source.Node) {
	for _, item := range members(root.Get("paths")) {
		for _, m := range slices.Concat(members(item.Value), members(item.Value.Get("additionalOperations"))) {
			if m.Value.Get("responses") != nil {
				all = append(all, m.Value)
			}
		}
	}
	return all
}

func members(n *source.Node) []source.Member { return cmp.Or(n, &source.Node{}).Members }

func items(n *source.Node) []*source.Node { return cmp.Or(n, &source.Node{}).Items }

func text(key, value string) source.Member {
	return source.Member{Key: key, Value: &source.Node{Kind: source.String, Text: value}}
}
