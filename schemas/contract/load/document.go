package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// documentReader reads the operations of one OpenAPI document.
type documentReader struct {
	*loader
	root    locatedNode
	swagger bool
	// security and servers are the document's defaults for its operations.
	security []model.Requirement
	servers  locatedNode
}

var supportedVersion = lazyregexp.New(`^(?:2(?:\.0(?:\.0)?)?|3(?:\.[012](?:\.\d+)?(?:-.*)?)?)$`)

func (l *loader) document(f *file) {
	root := f.res.root
	if !supportedVersion.MatchString(f.OpenAPI) {
		version := root.get("openapi")
		if version.Node == nil {
			version = root.get("swagger")
		}
		l.fail(rule.VersionUnsupported, version, "charter reads Swagger 2.0 and OpenAPI 3.0, 3.1 and 3.2.", "OpenAPI %s is not supported", f.OpenAPI)
		return
	}
	d := &documentReader{loader: l, root: root, swagger: f.OpenAPI[0] == '2', servers: root.get("servers")}
	d.security = d.requirements(root.get("security"))
	if d.swagger {
		d.checkFields(root, swaggerFields)
		d.servers = d.swaggerServers(root.get("schemes"))
		d.securitySchemes(root.get("securityDefinitions"))
	} else {
		d.checkFields(root, documentFields)
		components := l.expect(root.get("components"), source.Object)
		d.checkFields(components, componentsFields)
		d.securitySchemes(components.get("securitySchemes"))
	}
	d.readInfo()
	l.errors(root)
	l.componentSchemas(root)
	d.paths()
	d.webhooks()
	d.mainServer()
}

// mainServer gives the contract the server that most clients are made for.
func (d *documentReader) mainServer() {
	c, main := d.contract, new(model.Operation)
	if d.hasServer {
		return
	}
	d.server(main, d.servers)
	d.hasServer = main.Server != ""
	if !d.hasServer && len(c.Operations) > 0 {
		main = c.Operations[0]
	}
	c.Server, c.BasePath = main.Server, main.BasePath
}

// readInfo reads info. The first document gives the contract its title, version and default security.
func (d *documentReader) readInfo() {
	info, _, _ := d.tryFollow(d.root.get("info")) // info is only documentation, so a broken $ref is not an error
	if info.Node == nil {
		d.warn(rule.ValueUntidy, info, "Add info with a title and a version.", "the document has no info")
	}
	for v := range info.children() {
		d.rejectMisplacedExtension(v)
	}
	if c := d.contract; !d.hasInfo {
		d.hasInfo = true
		c.Title, c.Version, c.Description = d.readLenientString(info.get("title")), d.readLenientString(info.get("version")), d.readLenientString(info.get("description"))
		c.Security = d.security
	}
}

func (d *documentReader) paths() {
	for item := range d.expect(d.root.get("paths"), source.Object).children() {
		if item.isExtension() {
			d.rejectMisplacedExtension(item)
			continue
		}
		path := item.name
		if !strings.HasPrefix(path, "/") {
			d.warn(rule.ValueUntidy, item, "", "a path should start with a slash; it is read as /%s", path)
			path = "/" + path
		}
		d.pathItem(item, model.Operation{Path: path}, &d.contract.Operations)
	}
}

// webhooks reads webhooks, and x-webhooks, which documents use before OpenAPI 3.1.
func (d *documentReader) webhooks() {
	standard := d.expect(d.root.get("webhooks"), source.Object)
	for item := range standard.children() {
		d.pathItem(item, model.Operation{Path: item.name}, &d.contract.Webhooks)
	}
	for item := range d.follow(d.root.get("x-webhooks")).children() {
		switch target, _, _ := d.tryFollow(item); {
		case target.Node != nil && !slices.ContainsFunc(target.Keys(), isMethod):
			d.warn(rule.KeywordIgnored, item, "Write NAME: {post: ...}, as under webhooks.", "this entry of x-webhooks has no operation, and no effect")
		case d.child(standard, item.name).Node != nil:
			d.warn(rule.KeywordIgnored, item, "Remove one of the two.", "%s is under webhooks too, so this entry has no effect", item.name)
		default:
			d.pathItem(item, model.Operation{Path: item.name}, &d.contract.Webhooks)
		}
	}
}

// components returns the map of a document's named schemas.
func (l *loader) components(root locatedNode) locatedNode {
	if root.Get("swagger") != nil {
		return l.expect(root.get("definitions"), source.Object)
	}
	return l.expect(l.follow(root.get("components")).get("schemas"), source.Object)
}

// linkComponentFiles finds the components that are only a $ref to another file. Such
// a component and its target become one schema, so that they do not compete for a name.
func (l *loader) linkComponentFiles(f *file) {
	for component := range l.components(f.res.root).children() {
		if len(component.Members) != 1 || !component.Get("$ref").Is(source.String) {
			continue
		}
		target, err := l.resolve(component.get("$ref"), component.Get("$ref").Text)
		if err != nil || target.Kind != source.Object || target.res.file == nil || target.res.file == component.res.file || l.componentNames[target.Node] != "" {
			continue
		}
		_, targetIsLinked := l.componentTargets[target.Node]
		if in := target.res.file; !targetIsLinked && (nameOf(target) == component.name || !in.Source && !in.Imported && in.OpenAPI == "") {
			l.componentTargets[component.Node], l.componentNames[target.Node] = target, component.name
		}
	}
}

func (l *loader) componentSchemas(root locatedNode) {
	for component := range l.components(root).children() {
		if component.isExtension() && component.Kind != source.Object || isStandardProblem(component) {
			continue
		}
		markRetired(l.namedSchema(component, component.name))
	}
}

// The keys of OpenAPI's objects, in any of its versions.
var (
	documentFields   = strings.Fields("openapi $self $schema info jsonSchemaDialect servers paths webhooks components security tags externalDocs x-charter-errors x-charter-error-body")
	swaggerFields    = strings.Fields("swagger $schema info host basePath schemes consumes produces paths definitions parameters responses securityDefinitions security tags externalDocs x-charter-errors x-charter-error-body")
	componentsFields = strings.Fields("schemas responses parameters examples requestBodies headers securitySchemes links callbacks pathItems mediaTypes")
	pathItemFields   = slices.Concat(methods, strings.Fields("$ref summary description servers parameters additionalOperations"))
	commonFields     = strings.Fields("tags summary description externalDocs operationId parameters responses deprecated security " +
		"x-charter-errors x-charter-pagination x-charter-deprecation x-charter-planned x-charter-audience x-charter-reason")
	operationFields        = slices.Concat(commonFields, strings.Fields("requestBody callbacks servers"))
	swaggerOperationFields = slices.Concat(commonFields, strings.Fields("consumes produces schemes"))
	parameterFields        = strings.Fields("name in description required deprecated allowEmptyValue style explode allowReserved schema content example examples " + EnforcedMark + " " + DeprecationKey)
	bodyFields             = strings.Fields("description required content")
	responseFields         = strings.Fields("summary description headers content links " + middlewareMark)
	swaggerResponseFields  = strings.Fields("description headers schema examples " + middlewareMark)
	mediaFields            = strings.Fields("description schema itemSchema example examples encoding prefixEncoding itemEncoding x-charter-stream")
	encodingFields         = strings.Fields("contentType headers style explode allowReserved")
)

// checkFields reports each unknown key of an OpenAPI object.
func (l *loader) checkFields(p locatedNode, known []string) {
	if p.Node != nil {
		l.spend(partSteps+len(p.Members), p.key)
	}
	for v := range p.children() {
		l.checkField(p, v, known)
	}
}

// checkField reports the member v of p unless it is known. It is an error if the
// key looks like a misspelling of one of criticalFields, and otherwise a warning.
func (l *loader) checkField(p, v locatedNode, known []string) {
	if slices.Contains(known, v.name) {
		return
	}
	if v.isExtension() {
		l.rejectMisplacedExtension(v)
		return
	}
	report := l.warn
	if meant := suggest.Closest(v.name, known); slices.Contains(criticalFields, meant) && p.Get(meant) == nil {
		report = l.fail
	}
	report(rule.KeywordUnknown, v, cmp.Or(suggest.Hint(v.name, known), "Remove it, or start its name with x- if it is a note."), "%q has no effect here", v.name)
}

// warnIgnored reports those of the keys that p has, which have no effect where it stands.
func (l *loader) warnIgnored(p locatedNode, where string, keys ...string) {
	for _, key := range keys {
		if v := p.get(key); v.Node != nil {
			l.warn(rule.KeywordIgnored, v, "", "%s has no effect %s", key, where)
		}
	}
}

// criticalFields are the keys without which a server would accept requests that it must refuse.
var criticalFields = strings.Fields("paths security requestBody parameters")
