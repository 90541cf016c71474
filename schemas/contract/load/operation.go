package load

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

var methods = strings.Fields("get put post delete options head patch trace query")

func isMethod(key string) bool { return slices.Contains(methods, key) }

// maxCallbacks bounds the callbacks of a contract, which multiply when they refer to each other.
const maxCallbacks = 10_000

// pathItem adds the operations of a path, webhook or callback to a list. Each starts as a copy of template.
func (d *documentReader) pathItem(item locatedNode, template model.Operation, list *[]*model.Operation) {
	members := d.mergedMembers(item)
	lookup := func(key string) locatedNode {
		if i := slices.IndexFunc(members, func(v locatedNode) bool { return v.name == key }); i >= 0 {
			return members[i]
		}
		return locatedNode{}
	}
	read := func(v locatedNode, method string) {
		op := template
		op.Method, op.Pos = method, v.key
		if !httpToken.MatchString(op.Method) {
			d.fail(rule.ValueInvalid, v, "", "%q is not an HTTP method", v.name)
		} else if v.Kind == source.Null {
			d.warn(rule.ValueUntidy, v, "Remove it.", "the operation %s is empty, and is left out", v.name)
		} else if p, _ := d.objectAndDescription(v); p.Node != nil {
			*list = append(*list, &op)
			d.operation(&op, p, lookup, list == &d.contract.Operations)
		}
	}
	for _, v := range members {
		switch lower := strings.ToLower(v.name); {
		case isMethod(v.name):
			read(v, strings.ToUpper(v.name))
		case isMethod(lower) && lookup(lower).Node == nil:
			d.warn(rule.ValueUntidy, v, "Write "+lower+".", "a method should be in lower case")
			read(v, strings.ToUpper(v.name))
		case v.name == "additionalOperations":
			for other := range d.expect(v, source.Object).children() {
				read(other, d.additionalMethod(other))
			}
		default:
			d.checkField(item, v, pathItemFields)
		}
	}
}

// additionalMethod returns the method of an entry of additionalOperations, whose key is sent as it is written.
func (d *documentReader) additionalMethod(v locatedNode) string {
	upper := strings.ToUpper(v.name)
	if lower := strings.ToLower(v.name); isMethod(lower) {
		d.warn(rule.ValueUntidy, v, "Move it to "+lower+", beside additionalOperations.", "%s has a field of its own, and is read as that", upper)
		return upper
	}
	if v.name != upper {
		d.warn(rule.ValueUntidy, v, "Write "+upper+" if that is meant.", "the method is sent and matched as %s, in that letter case", v.name)
	}
	return v.name
}

var httpToken = lazyregexp.New("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// mergedMembers returns the members of an object, followed by those of its $ref's target that it does not override.
func (d *documentReader) mergedMembers(p locatedNode) []locatedNode {
	var members []locatedNode
	if p.Get("$ref") != nil {
		members = slices.Collect(p.children())
	}
	for v := range d.object(p).children() {
		if p.Get("$ref") == nil || p.Get(v.name) == nil {
			members = append(members, v)
		}
	}
	return members
}

// object returns an OpenAPI object that may be given by a reference.
func (d *documentReader) object(p locatedNode) locatedNode {
	if ref := p.get("$ref"); ref.Node != nil && ref.Kind != source.String {
		d.fail(rule.ValueInvalid, ref, "Put the reference in quotes: in YAML, # starts a comment.", "$ref must be a string, not %s", ref.Kind)
		p.Node = nil
	}
	return d.expect(p, source.Object)
}

// objectAndDescription is like object, and also returns the description: the one beside
// the $ref, or else the target's. It reports the keys beside a $ref that have no effect.
func (d *documentReader) objectAndDescription(p locatedNode) (target locatedNode, description string) {
	if p.Get("$ref").Is(source.String) {
		for v := range p.children() {
			if v.isExtension() {
				d.rejectMisplacedExtension(v)
			} else if v.name != "$ref" && v.name != "summary" && v.name != "description" {
				report := d.warn
				if slices.Contains(criticalFields, v.name) {
					report = d.fail // ignoring security here, for example, would leave the operation unprotected
				}
				report(rule.KeywordIgnored, v, "Move it to the target of the $ref.", "%s has no effect beside $ref", v.name)
			}
		}
	}
	target = d.object(p)
	return target, cmp.Or(d.readLenientString(p.get("description")), d.readLenientString(target.get("description")))
}

// operation reads p into op. The function shared looks up a key of the path item.
func (d *documentReader) operation(op *model.Operation, p locatedNode, shared func(key string) locatedNode, isRoute bool) {
	op.Node = p.Node
	op.ID = d.readLenientString(p.get("operationId"))
	op.Summary = cmp.Or(d.readLenientString(p.get("summary")), d.readLenientString(shared("summary")))
	op.Description = cmp.Or(d.readLenientString(p.get("description")), d.readLenientString(shared("description")))
	op.Deprecated, op.Deprecation = d.deprecation(p)
	for _, tag := range d.readList(p.get("tags")) {
		if name := d.readLenientString(tag); name != "" {
			op.Tags = append(op.Tags, name)
		}
	}
	d.operationExtensions(op, p)
	op.Pagination = d.pagination(p.get("x-charter-pagination"), isRoute)
	op.Security = d.security
	if own := p.get("security"); !own.isMissingOrNull() {
		op.Security = d.requirements(own)
	}
	for _, requirement := range op.Security {
		d.spend(partSteps*len(requirement), op.Pos)
	}
	parameters := d.declaredParameters(shared("parameters"), p.get("parameters"))
	if d.swagger {
		d.checkFields(p, swaggerOperationFields)
		parameters = d.swaggerBody(op, p, parameters)
	} else {
		d.checkFields(p, operationFields)
		op.Body = d.body(p.get("requestBody"))
	}
	d.parameters(op, parameters, isRoute)
	if own := p.get("schemes"); isRoute && d.swagger && own.Node != nil && len(own.Items) > 0 {
		d.server(op, d.swaggerServers(own))
	} else if isRoute {
		d.server(op, p.get("servers"), shared("servers"), d.servers)
	}
	d.responses(op, p)
	d.callbacks(op, p.get("callbacks"))
}

func (d *documentReader) callbacks(op *model.Operation, v locatedNode) {
	for outer := op.CallbackOf; outer != nil; outer = outer.CallbackOf {
		if outer.Node == op.Node {
			return // a callback that has itself as a callback
		}
	}
	for callback := range d.expect(v, source.Object).children() {
		if len(d.contract.Webhooks) > maxCallbacks {
			d.fail(rule.Limit, callback, "", "callbacks expand to more than %d operations", maxCallbacks)
			return
		}
		for item := range d.object(callback).children() {
			if !item.isExtension() {
				d.pathItem(item, model.Operation{Path: item.name, CallbackOf: op, CallbackName: callback.name}, &d.contract.Webhooks)
			}
		}
	}
}

var pathTemplate = lazyregexp.New(`\{[^{}]*\}`)

// server takes the first server of the first list that has one.
func (d *documentReader) server(op *model.Operation, lists ...locatedNode) {
	for _, list := range lists {
		servers := d.readList(list)
		if len(servers) == 0 {
			continue
		}
		first := d.follow(servers[0])
		if first.Is(source.Object) && list.Kind == source.Array {
			op.Servers = list.Node
		}
		op.Server = pathTemplate.ReplaceAllStringFunc(first.Str()+d.readString(first.get("url")), func(variable string) string {
			if value := first.get("variables").get(variable[1 : len(variable)-1]).get("default"); value.Node != nil {
				return d.readString(value)
			}
			return variable
		})
		op.BasePath = model.BasePath(op.Server)
		if strings.ContainsAny(op.BasePath, "{}") {
			d.warn(rule.ValueUntidy, first.get("url"), "Give the variable a default.", "the server's path has a variable without a default, so the operations get no base path")
			op.BasePath = ""
		}
		return
	}
}

// assignOperationIDs generates an ID for each operation whose ID is missing or repeated.
// IDs in the sources have priority over generated ones.
func (l *loader) assignOperationIDs() {
	all := slices.Concat(l.contract.Operations, l.contract.Webhooks)
	taken, repeats := map[string]*model.Operation{}, map[string]int{}
	for _, op := range all {
		if op.ID != "" && taken[op.ID] == nil {
			taken[op.ID] = op
		}
	}
	for i, op := range all {
		first := taken[op.ID]
		if first == op {
			continue
		}
		base := derivedID(op)
		id := base
		for taken[id] != nil {
			repeats[base]++
			id = base + strconv.Itoa(repeats[base]+1)
		}
		// A webhook or a callback has a name of its own, and one callback may serve several operations.
		if first == nil && i < len(l.contract.Operations) {
			l.warn(rule.OperationID, locatedNode{key: op.Pos}, "Add an operationId.", "%s %s has no operationId, and is called %s", op.Method, op.Path, id)
		} else if first != nil && (op.CallbackOf == nil || first.Node != op.Node) {
			l.warn(rule.OperationID, locatedNode{key: op.Node.KeyPos("operationId")}, "Give it an operationId of its own.",
				"%s %s has the operationId of %s %s, and is called %s", op.Method, op.Path, first.Method, first.Path, id)
		}
		op.ID, taken[id] = id, op
	}
}

// derivedID returns an ID such as getOrdersById for GET /orders/{id}.
func derivedID(op *model.Operation) string {
	id, text := strings.ToLower(op.Method), strings.ReplaceAll(op.Path, "{", " by ")
	if op.CallbackOf != nil {
		id, text = op.CallbackOf.ID, op.CallbackName
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		words = []string{"root"}
	}
	for _, word := range words {
		runes := []rune(word)
		id += string(unicode.ToUpper(runes[0])) + string(runes[1:])
	}
	return id
}
