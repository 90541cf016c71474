package load

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// schema reads the schema at p, once. It returns nil only if p is missing.
func (l *loader) schema(p locatedNode) *model.Schema {
	if p.Node == nil {
		return nil
	}
	if s := l.schemas[p.Node]; s != nil {
		return s
	}
	if target, ok := l.componentTargets[p.Node]; ok {
		return l.schema(target)
	}
	p = l.enter(p)
	s := &model.Schema{Name: l.componentNames[p.Node], Pos: p.key, Pointer: p.pointer(), Node: p.Node}
	l.schemas[p.Node] = s
	l.addSchema(s, p.res)
	l.spend(len(s.Pointer)/64, s.Pos)
	if len(l.all) > maxSchemas {
		l.stop(p, "Split the contract.", "the contract has more than %d schemas", maxSchemas)
	}
	if l.readDepth > maxReadDepth {
		l.stop(p, "Shorten the chain.", "more than %d schemas lead to this one, each through the next", maxReadDepth)
	}
	switch {
	case p.Kind == source.Object:
		r := schemaReader{loader: l, at: p, s: s, dialect: p.res.dialect}
		l.readDepth++
		r.read()
		s.PlainJSONSchema = (s.ReadOnly || s.WriteOnly) && p.res.isPlainJSONSchema()
		l.readDepth--
	case p.Kind == source.Bool, p.Str() == "true", p.Str() == "false":
		s.Never = !l.readBool(p)
	case p.Kind == source.Null, p.Kind == source.Array && len(p.Items) == 0:
		l.warn(rule.ValueUntidy, p, "Write {} for any value.", "the schema is empty, and is read as accepting any value")
	default:
		fix := ""
		if _, isType := wire.ParseType(p.Str()); isType {
			fix = "Write {type: " + p.Text + "}."
		}
		l.fail(rule.ValueInvalid, p, fix, "a schema must be an object or a boolean, not %s", p.Kind)
	}
	return s
}

func (l *loader) addSchema(s *model.Schema, res *resource) {
	l.all = append(l.all, s)
	if res != nil && res.dynamic != nil {
		l.dynamicResources[s] = res
	}
}

// namedSchema reads the schema at p, and gives it that name unless it already has one.
func (l *loader) namedSchema(p locatedNode, name string) *model.Schema {
	s := l.schema(p)
	if s.Name == "" && name != "" && p.res.file != nil {
		s.Name = name
		markRetired(s)
	}
	return s
}

// nameOf returns the name that the location of a reference's target gives it, or "".
func nameOf(p locatedNode) string {
	if !p.nested {
		return baseName(p.key.File)
	}
	path := source.Tokens(p.path)
	if len(path) == 0 {
		// A file that is only a map of schemas.
		if _, isKeyword := keywords[p.name]; isKeyword {
			return ""
		}
		return p.name
	}
	container := path[len(path)-1]
	if len(path) > 1 && keywords[path[len(path)-2]].holds == SchemasByName {
		return "" // the container is itself a name, such as a property called definitions
	}
	if container == "$defs" || container == "definitions" || container == "schemas" {
		return p.name
	}
	return ""
}

// markRetired reads not: {} as x-charter-retired.
func markRetired(s *model.Schema) {
	if s.Never && !s.Retired && s.Node.Get("not") != nil {
		s.Retired, s.Advice = true, s.Description
	}
}

// schemaReader reads the keywords of one schema.
type schemaReader struct {
	*loader
	at      locatedNode
	s       *model.Schema
	dialect dialect
	// requiredByProperty are the properties that have required: true in their own schema.
	requiredByProperty []string
	nullable           bool
}

func (r *schemaReader) read() {
	hidden := r.dialect.ignoresRefSiblings() && r.at.Get("$ref").Is(source.String)
	for v := range r.at.children() {
		k, known := keywords[v.name]
		switch {
		case v.isExtension():
			r.extension(v)
		case !known:
			r.unknownKeyword(v)
		case v.name == "$schema" && r.at.Node != r.at.res.root.Node && standardDialect(v.Str()) != r.dialect.Dialect:
			r.warn(rule.KeywordIgnored, v, "Move the schema to a file of its own.", "$schema has no effect inside another document, so the schema is read as %s", r.dialect)
		case k.vocabulary == 0:
			r.annotation(v)
		case hidden && v.name != "$ref" && (v.name != "required" || v.Kind != source.Bool):
			r.warn(rule.KeywordIgnored, v, "Put the $ref in an allOf, and this keyword beside the allOf.", "%s has no effect beside $ref in %s", v.name, r.dialect)
		case v.name == "$recursiveRef" && r.recursiveRefInOpenAPI(v):
		case r.applies(v, k):
			r.assertion(v)
		}
	}
	r.finish()
}

// applies reports whether a keyword has an effect, and warns if that may surprise the author.
func (r *schemaReader) applies(v locatedNode, k keyword) bool {
	switch {
	case k.vocabulary&r.dialect.disabled != 0:
		r.warn(rule.KeywordIgnored, v, "", "%s has no effect, because the meta-schema leaves out its vocabulary", v.name)
		return false
	case v.Kind == source.Null && v.name != "const" && v.name != "type" && v.name != "$ref":
		r.warn(rule.ValueUntidy, v, "Remove it, or give it a value.", "%s has no value, and no effect", v.name)
		return false
	case k.dialects&r.dialect.Dialect != 0:
		return true
	case r.dialect.Dialect == OpenAPI30:
		// These dialects allow no unknown keywords, so the author must mean the later keyword.
		r.warn(rule.ValueUntidy, v, "Move to OpenAPI 3.1, so that other tools enforce it too.", "%s is not part of OpenAPI before 3.1, but charter enforces it", v.name)
		return true
	}
	r.warn(rule.KeywordIgnored, v, "Name a dialect that has it in $schema.", "%s is not part of %s, and has no effect", v.name, r.dialect)
	return false
}

func (r *schemaReader) annotation(v locatedNode) {
	s := r.s
	switch v.name {
	case "title":
		s.Title = r.readLenientString(v)
	case "description":
		s.Description = r.readLenientString(v)
	case "default":
		s.Default = v.Node
	case "example":
		s.Examples = append(s.Examples, v.Node)
	case "examples":
		if v.Kind != source.Array {
			r.warn(rule.ValueUntidy, v, "", "a schema's examples should be a list, not %s, and are left out", v.Kind)
		}
		s.Examples = append(s.Examples, v.Items...)
	case "deprecated":
		s.Deprecated, s.Deprecation = r.deprecation(r.at)
	case "readOnly":
		s.ReadOnly = r.readBool(v)
	case "writeOnly":
		s.WriteOnly = r.readBool(v)
	case "contentMediaType":
		s.ContentMediaType = r.readLenientString(v)
	case "contentSchema":
		s.ContentSchema = r.schema(v)
	case "contentEncoding":
		s.ContentEncoding = r.readLenientString(v)
	case "nullable":
		r.readNullable(v)
	case "$defs", "definitions":
		if r.at.res.file.Source {
			for definition := range r.expect(v, source.Object).children() {
				r.namedSchema(definition, definition.name)
			}
		}
	}
}

func (r *schemaReader) readNullable(v locatedNode) {
	if r.dialect.Dialect == OpenAPI30 {
		r.nullable = r.readBool(v) || r.nullable
	} else if types := r.at.Get("type"); v.True() && (types == nil || !slices.ContainsFunc(types.Items, func(n *source.Node) bool { return n.Text == "null" })) {
		r.s.NullTolerated = true
		r.warn(rule.KeywordIgnored, v, `Add "null" to type, or write anyOf with {type: "null"}.`, "%s is not part of %s, and does not allow null", v.name, r.dialect)
	}
}

// finish applies the rules that depend on several keywords.
func (r *schemaReader) finish() {
	s := r.s
	if r.requiredByProperty != nil {
		listed := setOf(s.Required)
		s.Required = append(s.Required, slices.DeleteFunc(r.requiredByProperty, func(name string) bool { return listed[name] })...)
	}
	if s.ContentEncoding == "binary" && s.Format == "" {
		s.Format = "binary"
	}
	if s.If == nil {
		s.Then, s.Else = nil, nil
	}
	if s.Version && s.Types != 0 && s.Types&^(wire.Integer|wire.String|wire.Null) != 0 {
		r.fail(rule.ExtensionInvalid, r.at.get("x-charter-version"), "Write type: integer or type: string.", "x-charter-version applies only to an integer or a string")
	}
	switch {
	case !r.nullable:
	case s.Types != 0:
		s.Types |= wire.Null
	case s.Enum == nil || slices.ContainsFunc(s.Enum, isNull):
		r.loader.nullable = append(r.loader.nullable, s)
	}
}

func isNull(n *source.Node) bool { return n.Kind == source.Null }

// wrapNullable rewrites each nullable schema that has no type as a union with null.
func (l *loader) wrapNullable() {
	for _, s := range l.nullable {
		if s.Keywords() == 0 || s.Retired {
			continue
		}
		rest := l.moveAssertions(s)
		s.AnyOf = []*model.Schema{{Pos: s.Pos, Pointer: s.Pointer, Types: wire.Null}, rest}
	}
}

// moveAssertions moves the assertions of s to a new schema, and returns it.
// s keeps its name and annotations.
func (l *loader) moveAssertions(s *model.Schema) *model.Schema {
	rest := *s
	rest.Name, rest.Node, rest.Annotations = "", nil, model.Annotations{}
	*s = model.Schema{Name: s.Name, Pos: s.Pos, Pointer: s.Pointer, Node: s.Node, Annotations: s.Annotations}
	l.addSchema(&rest, l.dynamicResources[s])
	return &rest
}
