// Package bundle writes a contract as the one self-contained OpenAPI document
// that its servers publish.
package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// Document returns what is served to callers: [Complete] for the contract that [ForCallers] leaves.
func Document(c *model.Contract) []byte { return write(ForCallers(c), HiddenTags(c)) }

// Complete returns the contract as indented JSON: OpenAPI 3.1, or 3.2 if the
// contract uses a feature of 3.2.
//
// All files are bundled, numbers keep their digits, versions are decimal strings,
// planned operations and schemas are left out, and each operation lists its
// failures, with their codes as constants. Loaded again, the document accepts the same values as c.
func Complete(c *model.Contract) []byte { return write(c, nil) }

func write(c *model.Contract, hiddenTags map[string]bool) []byte {
	w := newWriter(c)
	first := &source.Node{}
	if i := slices.IndexFunc(c.Documents, func(d *model.Document) bool { return d.Source && d.OpenAPI != "" }); i >= 0 {
		first = c.Documents[i].Root
	}
	version := text("3.1.0")
	root := newObject().set("openapi", version).set("info", w.info(first.Get("info")))
	root.set("servers", w.servers).setNonEmpty("security", security(c.Security)).setNonEmpty("tags", w.tags(hiddenTags))
	root.copyFrom(first, "externalDocs").setNonEmpty("x-charter-errors", w.errorCodes()).set("x-charter-error-body", w.errorBody())
	if groups := root.Get("x-tagGroups"); groups != nil {
		i := slices.IndexFunc(root.Members, func(m source.Member) bool { return m.Value == groups })
		root.Members[i].Value = tagGroups(groups, hiddenTags)
	}
	root.set("paths", w.pathItems(c.Operations, nil).Node).setNonEmpty("webhooks", w.pathItems(c.Webhooks, nil).Node)
	components := newObject().setNonEmpty("schemas", w.componentSchemas()).setNonEmpty("responses", w.responses.Node)
	root.setNonEmpty("components", components.setNonEmpty("securitySchemes", w.schemes()).Node)
	if w.needs32 {
		version.Text = "3.2.0"
	}
	compact := root.JSON()
	out := bytes.NewBuffer(make([]byte, 0, 2*len(compact)))
	_ = json.Indent(out, compact, "", "  ") // a Node always gives valid JSON
	return append(out.Bytes(), '\n')
}

type writer struct {
	contract *model.Contract
	// operations are the operations and webhooks that are not planned.
	operations []*model.Operation
	callbacks  map[*model.Operation][]*model.Operation
	isRoute    map[*model.Operation]bool
	// servers are the document's: the list that most operations use.
	servers *source.Node
	// needs32 is set when the writer uses a feature that OpenAPI 3.1 does not have.
	needs32 bool

	components
	// rows are the contract's codes by name, without those that repeat a standard one.
	rows               map[string]*model.ErrorCode
	failures           failureSchemas
	responses          object
	responseNames      map[string]string // by JSON text
	takenResponseNames nameSet
}

func newWriter(c *model.Contract) *writer {
	w := &writer{contract: c, callbacks: map[*model.Operation][]*model.Operation{}, responses: newObject(), responseNames: map[string]string{}}
	w.isRoute, w.takenResponseNames = map[*model.Operation]bool{}, nameSet{}
	uses := map[*source.Node]int{}
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		if !isPlanned(op) {
			w.operations = append(w.operations, op)
			w.callbacks[op.CallbackOf] = append(w.callbacks[op.CallbackOf], op)
		}
	}
	for _, op := range c.Operations {
		w.isRoute[op] = true
		uses[op.Servers]++
		if uses[op.Servers] > uses[w.servers] {
			w.servers = op.Servers
		}
	}
	w.rows, w.failures = map[string]*model.ErrorCode{}, failureSchemas{written: newObject(), names: map[string]string{}}
	for _, row := range c.Errors {
		if !c.IsStandardCode(row.Code) {
			w.rows[row.Code] = row
		}
	}
	w.chooseComponents()
	return w
}

func isPlanned(op *model.Operation) bool {
	return op != nil && (op.Planned || isPlanned(op.CallbackOf))
}

func (w *writer) info(written *source.Node) *source.Node {
	c := w.contract
	info := newObject().text("title", cmp.Or(c.Title, "API")).text("version", cmp.Or(c.Version, "0")).text("description", c.Description)
	return info.copyFrom(written, "summary", "termsOfService", "contact", "license").Node
}

// tags merges the sources' lists of tags.
func (w *writer) tags(hidden map[string]bool) *source.Node {
	written, all := list(nil), w.contract.Tags()
	for _, name := range all.Names {
		if hidden[name] {
			continue
		}
		from := all.Declared[name]
		tag := newObject().text("name", name).text("summary", from.Get("summary").Str()).text("description", from.Get("description").Str()).
			text("parent", all.Parents[name]).text("kind", from.Get("kind").Str()).copyFrom(from, "externalDocs")
		w.needs32 = w.needs32 || cmp.Or(tag.Get("summary"), tag.Get("parent"), tag.Get("kind")) != nil
		written.Items = append(written.Items, tag.Node)
	}
	return written
}

// tagGroups returns Redoc's groups of tags without the hidden tags, and without the groups that are then empty.
func tagGroups(written *source.Node, hidden map[string]bool) *source.Node {
	groups := list(nil)
	for _, group := range written.Items {
		tags := without(cmp.Or(group.Get("tags"), list(nil)).Items, func(tag *source.Node) bool { return hidden[tag.Str()] })
		if len(tags) > 0 {
			groups.Items = append(groups.Items, newObject().set("name", group.Get("name")).set("tags", list(tags)).Node)
		}
	}
	return groups
}

func security(requirements []model.Requirement) *source.Node {
	alternatives := list(nil)
	for _, requirement := range requirements {
		schemes := newObject()
		for _, use := range requirement {
			schemes.set(use.Name, texts(use.Scopes))
		}
		alternatives.Items = append(alternatives.Items, schemes.Node)
	}
	return alternatives
}

func (w *writer) schemes() *source.Node {
	schemes := newObject()
	for _, s := range w.contract.Schemes {
		scheme := newObject().text("type", s.Type).text("description", s.Description).text("scheme", s.Scheme).text("in", s.In).text("name", s.Parameter)
		schemes.set(s.Name, scheme.copyFrom(s.Node, "bearerFormat", "flows", "openIdConnectUrl").copyFrom(convertedScheme(s.Node), "flows").Node)
	}
	return schemes.Node
}

// convertedScheme converts a Swagger 2.0 OAuth scheme to OpenAPI 3. It returns nil
// for any other scheme. It also does for a malformed one, since flows are only documentation.
func convertedScheme(written *source.Node) *source.Node {
	var old openapi2.SecurityScheme
	if written.Get("flow") == nil || json.Unmarshal(written.JSON(), &old) != nil {
		return nil
	}
	converted, err := openapi2conv.ToV3SecurityScheme(&old)
	if err != nil {
		return nil
	}
	data, _ := json.Marshal(converted) // after an error, data is empty and n is nil
	n, _ := source.ParseJSON("", data)
	return n
}
