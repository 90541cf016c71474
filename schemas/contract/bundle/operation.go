package bundle

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

var methods31 = strings.Fields("GET PUT POST DELETE OPTIONS HEAD PATCH TRACE")

// pathItems writes the operations that are callbacks of parent. With a nil parent, it writes those that are not callbacks.
func (w *writer) pathItems(operations []*model.Operation, parent *model.Operation) object {
	items, byKey := newObject(), map[string]object{}
	inSeveral := inSeveralBasePaths(operations)
	for _, op := range operations {
		if op.Planned || op.CallbackOf != parent {
			continue
		}
		key, servers := op.Path, op.Servers
		if inSeveral[op.Method+" "+op.Path] && op.BasePath != "" {
			key, servers = op.BasePath+op.Path, list([]*source.Node{newObject().text("url", origin(op.Server)).Node})
		}
		// Only a route that no request can reach needs its ID to be told apart.
		for ; ; key += "#" + op.ID {
			if byKey[key].Node == nil {
				byKey[key] = newObject()
				items.set(key, byKey[key].Node)
			}
			if holder, method := w.methodLocation(byKey[key], op.Method); holder.Get(method) == nil {
				holder.set(method, w.operation(op, servers))
				break
			}
		}
	}
	return items
}

// inSeveralBasePaths returns each method and path that sources have under different base paths. A document can list
// it only once, so those base paths go from the servers into the paths.
func inSeveralBasePaths(operations []*model.Operation) map[string]bool {
	basePaths, several := map[string]string{}, map[string]bool{}
	for _, op := range operations {
		key := op.Method + " " + op.Path
		if other, seen := basePaths[key]; seen && other != op.BasePath {
			several[key] = true
		}
		basePaths[key] = op.BasePath
	}
	return several
}

// origin returns a server's URL without its path.
func origin(server string) string {
	if u, err := url.Parse(server); err == nil && u.Host != "" {
		return (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
	}
	return "/"
}

// methodLocation returns the object and the key under which a path item stores a method.
func (w *writer) methodLocation(item object, method string) (object, string) {
	if !slices.Contains(methods31, method) {
		w.needs32 = true
		if method != "QUERY" {
			return item.child("additionalOperations"), method
		}
	}
	return item, strings.ToLower(method)
}

func (w *writer) operation(op *model.Operation, servers *source.Node) *source.Node {
	o := newObject().text("operationId", op.ID).text("summary", op.Summary).text("description", op.Description)
	o.setNonEmpty("tags", texts(op.Tags)).deprecation(op.Deprecated, op.Deprecation).copyFrom(op.Node, "externalDocs")
	if op.ServerOnly {
		o.text("x-charter-audience", "server-only").text("x-charter-reason", op.Reason)
	}
	codes := list(nil)
	for _, code := range op.Errors {
		if row := w.rows[code.Name]; row == nil || !row.EveryRoute || !w.isRoute[op] {
			codes.Items = append(codes.Items, text(code.Name))
		}
	}
	o.setNonEmpty("x-charter-errors", codes)
	if op.Pagination != nil {
		o.set("x-charter-pagination", op.Pagination.Node)
	}
	if own := security(op.Security); !bytes.Equal(own.JSON(), security(w.contract.Security).JSON()) {
		o.set("security", own)
	}
	if w.isRoute[op] && servers != w.servers {
		o.set("servers", cmp.Or(servers, list([]*source.Node{newObject().text("url", "/").Node})))
	}
	parameters := list(nil)
	for _, p := range op.Parameters {
		parameters.Items = append(parameters.Items, w.parameter(newObject().text("name", p.Name).text("in", p.In), p))
	}
	o.setNonEmpty("parameters", parameters)
	if b := op.Body; b != nil {
		o.set("requestBody", newObject().text("description", b.Description).flag("required", b.Required).set("content", w.content(b.Content).Node).Node)
	}
	return o.set("responses", w.responsesOf(op)).setNonEmpty("callbacks", w.callbacksOf(op)).Node
}

// deprecation marks o as deprecated, with its dates if there are any.
func (o object) deprecation(deprecated bool, dates *model.Deprecation) object {
	o.flag("deprecated", deprecated)
	if dates != nil {
		o.set(load.DeprecationKey, newObject().text("date", model.DateText(dates.Date)).text("sunset", model.DateText(dates.Sunset)).Node)
	}
	return o
}

func (w *writer) callbacksOf(op *model.Operation) *source.Node {
	callbacks := newObject()
	for _, callback := range w.callbacks[op] {
		if name := callback.CallbackName; callbacks.Get(name) == nil {
			named := slices.DeleteFunc(slices.Clone(w.callbacks[op]), func(other *model.Operation) bool { return other.CallbackName != name })
			callbacks.set(name, w.pathItems(named, op).Node)
		}
	}
	return callbacks.Node
}

// parameter adds to o the fields that parameters and headers have in common.
func (w *writer) parameter(o object, p *model.Parameter) *source.Node {
	w.needs32 = w.needs32 || p.In == "querystring" || p.Style == "cookie"
	o.text("description", p.Description).flag("required", p.Required).deprecation(p.Deprecated, p.Deprecation)
	o.flag("allowEmptyValue", p.AllowEmptyValue).flag("allowReserved", p.AllowReserved)
	o.flag(load.EnforcedMark, o.Get("in") != nil && load.IsReservedHeader(p.In, p.Name))
	if p.MediaType != "" {
		return o.set("content", w.content([]*model.Media{{Type: p.MediaType, Schema: p.Schema, Encodings: p.Encodings, Examples: p.Examples}}).Node).Node
	}
	if isDefault := p.Style == "form" && p.Explode || p.Style == "simple" && !p.Explode; !isDefault {
		o.text("style", p.Style).set("explode", boolean(p.Explode))
	}
	return w.examples(o.set("schema", w.schema(p.Schema)), p.Examples, p.Schema).Node
}

func (w *writer) headers(headers []*model.Parameter) *source.Node {
	o := newObject()
	for _, h := range headers {
		o.set(h.Name, w.parameter(newObject(), h))
	}
	return o.Node
}

func (w *writer) content(content []*model.Media) object {
	o := newObject()
	for _, m := range content {
		w.needs32 = w.needs32 || m.ItemSchema != nil || m.Positional
		media := newObject().set("schema", w.schema(m.Schema)).set("itemSchema", w.schema(m.ItemSchema)).flag("x-charter-stream", m.Stream)
		var prefix []*source.Node
		for _, e := range m.Encodings {
			encoding := newObject().text("contentType", e.ContentType).setNonEmpty("headers", w.headers(e.Headers))
			switch {
			case !m.Positional:
				media.child("encoding").set(e.Property, encoding.Node)
			case e.Property == "*":
				media.set("itemEncoding", encoding.Node)
			default:
				prefix = append(prefix, encoding.Node)
			}
			if e.Style != "" {
				encoding.text("style", e.Style).set("explode", boolean(e.Explode)).flag("allowReserved", e.AllowReserved)
			}
		}
		media.setNonEmpty("prefixEncoding", list(prefix))
		o.set(m.Type, w.examples(media, m.Examples, cmp.Or(m.Schema, m.ItemSchema)).Node)
	}
	return o
}

// examples writes either example or examples, since OpenAPI does not allow both.
func (w *writer) examples(o object, examples []model.Example, s *model.Schema) object {
	if len(examples) == 1 && examples[0].Name == "" {
		return o.set("example", w.wireValue(examples[0].Value, s))
	}
	named, taken := newObject(), nameSet{}
	for _, e := range examples {
		name := taken.add(cmp.Or(e.Name, "example"))
		named.set(name, newObject().text("summary", e.Summary).text("description", e.Description).set("value", w.wireValue(e.Value, s)).Node)
	}
	return o.setNonEmpty("examples", named.Node)
}

func (w *writer) responsesOf(op *model.Operation) *source.Node {
	responses := newObject()
	added, rows := w.failureResponses(op)
	for _, r := range op.Responses {
		content := w.content(r.Content)
		if w.isRoute[op] && r.Status >= "4" {
			w.addFailureContent(content, r, rows[r])
		}
		response := newObject().set("description", text(r.Description)).setNonEmpty("headers", w.headers(r.Headers)).setNonEmpty("content", content.Node)
		responses.set(r.Status, w.sharedResponse(r.Component, response.setNonEmpty("links", w.links(r.Links))))
	}
	if w.isRoute[op] {
		for _, r := range added {
			responses.set(r.Status, w.addedResponse(r, rows[r]))
		}
	}
	return responses.Node
}

// links names each target by its ID, because bundling may have moved it. It leaves out those that callers cannot follow.
func (w *writer) links(links []*model.Link) *source.Node {
	o := newObject()
	for _, link := range links {
		target := newObject()
		if op := link.Operation; op != nil && !op.Planned && !op.ServerOnly {
			target.text("operationId", op.ID)
		} else if ref := link.Node.Get("operationRef").Str(); op == nil && strings.Contains(ref, "://") {
			target.text("operationRef", ref)
		} else {
			continue
		}
		o.set(link.Name, target.copyFrom(link.Node, "parameters", "requestBody", "description", "server").Node)
	}
	return o.Node
}

// sharedResponse puts a named response under components, and returns a reference to it.
// A response without a name is returned unchanged.
func (w *writer) sharedResponse(name string, response object) *source.Node {
	if name == "" {
		return response.Node
	}
	key := name + string(response.JSON())
	if w.responseNames[key] == "" {
		w.responseNames[key] = w.takenResponseNames.add(componentKey(name))
		w.responses.set(w.responseNames[key], response.Node)
	}
	return newObject().text("$ref", "#/components/responses/"+w.responseNames[key]).Node
}
