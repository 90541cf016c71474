package load

import (
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// discriminator is the keyword as written. It is resolved once every schema has been read.
type discriminator struct {
	at       locatedNode
	schema   *model.Schema
	property string
	// mapping has the entries of mapping, and then defaultMapping.
	mapping []mapping
	// broken is set once a warning has said why the discriminator has no effect.
	broken bool
}

type mapping struct {
	at        locatedNode
	target    *model.Schema
	isDefault bool
}

func (l *loader) ignoreDiscriminator(d *discriminator, at locatedNode, fix, format string, args ...any) {
	d.broken = true
	l.warn(rule.DiscriminatorUnresolved, at, fix, "the discriminator selects no branch, and plain JSON Schema applies: "+format, args...)
}

func (r *schemaReader) discriminator(v locatedNode) {
	// Swagger 2.0 has only the property's name.
	d := &discriminator{at: v, schema: r.s, property: v.Str() + v.Get("propertyName").Str()}
	r.discriminators = append(r.discriminators, d)
	if d.property == "" {
		r.ignoreDiscriminator(d, v, "", "it has no propertyName")
	}
	r.checkFields(v, []string{"propertyName", "mapping", "defaultMapping"})
	add := func(entry locatedNode, isDefault bool) {
		m := mapping{at: entry, isDefault: isDefault}
		if target := r.mappingTarget(entry); target.Is(source.Object) {
			m.target = r.namedSchema(target, nameOf(target))
		}
		d.mapping = append(d.mapping, m)
	}
	for entry := range v.get("mapping").children() {
		add(entry, false)
	}
	if fallback := v.get("defaultMapping"); !fallback.isMissingOrNull() {
		add(fallback, true)
	}
}

// readUnreferencedChildren reads the named schemas that extend a discriminator's parent in a file
// that is not a source. Nothing need refer to them, and a value may still select them.
func (l *loader) readUnreferencedChildren() {
	childrenIn := map[*file]map[*source.Node][]locatedNode{}
	for i := 0; i < len(l.discriminators); i++ { // reading adds to the list
		d := l.discriminators[i]
		f := d.at.res.file
		if f.Source || len(d.schema.Branches()) > 0 {
			continue
		}
		if childrenIn[f] == nil {
			childrenIn[f] = l.childrenByParent(f.res.root)
		}
		for pending := []*source.Node{d.schema.Node}; len(pending) > 0; pending = pending[1:] {
			for _, child := range childrenIn[f][pending[0]] {
				l.namedSchema(child, child.name)
				pending = append(pending, child.Node)
			}
			delete(childrenIn[f], pending[0])
		}
	}
}

// childrenByParent lists the named schemas of a file under each schema that their allOf refers to.
func (l *loader) childrenByParent(root locatedNode) map[*source.Node][]locatedNode {
	children := map[*source.Node][]locatedNode{}
	for _, container := range []locatedNode{root.get("components").get("schemas"), root.get("definitions"), root.get("$defs")} {
		for child := range container.children() {
			for part := range l.enter(child).get("allOf").children() {
				if ref := part.get("$ref"); ref.Is(source.String) {
					parent, _ := l.resolve(ref, ref.Text) // a broken one matters only if the child is read
					children[parent.Node] = append(children[parent.Node], child)
				}
			}
		}
	}
	return children
}

// mappingTarget resolves a value of a mapping: a component's name, or a reference.
func (l *loader) mappingTarget(entry locatedNode) locatedNode {
	text := entry.Str()
	if !strings.ContainsAny(text, "#/") {
		if target := l.child(l.components(entry.res.file.res.root), text); target.Node != nil {
			return target
		}
		if !isDocumentFile(text) {
			return locatedNode{}
		}
	}
	target, _ := l.resolve(entry, text) // the caller warns
	return target
}

func (l *loader) resolveDiscriminators() {
	plain := l.plainParents()
	if len(l.discriminators)+len(plain) == 0 {
		return
	}
	family := l.newFamily(plain)
	for _, parent := range plain {
		family.rebaseBranches(parent)
	}
	for _, d := range l.discriminators {
		family.separateBase(d)
	}
	for _, d := range l.discriminators {
		if !d.broken && !family.parents[d] {
			l.resolveUnion(d)
		}
	}
	family.finish()
}

// resolveUnion resolves the discriminator of a schema that has oneOf or anyOf.
func (l *loader) resolveUnion(d *discriminator) {
	s := d.schema
	union := &s.OneOf
	if s.OneOf == nil {
		union = &s.AnyOf
	}
	var objects, others []*model.Schema
	for _, branch := range *union {
		if l.mayBeObject(branch) {
			objects = append(objects, branch)
		} else {
			others = append(others, branch)
		}
	}
	t := l.newTagging(d, objects)
	if d.broken || len(objects) == 0 {
		return
	}
	if untagged := slices.Index(t.tagged, false); untagged >= 0 {
		l.ignoreDiscriminator(d, d.at, "Give each branch an entry in mapping, or a const of its own.", "no value of %q belongs to the branch at #%s alone", d.property, objects[untagged].Pointer)
		return
	}
	if t.shared != "" {
		l.ignoreDiscriminator(d, d.at, "Give each branch a const of its own.", "several branches have %s for %q", t.shared, d.property)
		return
	}
	if others != nil {
		// Only objects have tags, so the object branches get their own nested union.
		inner := &model.Schema{Pos: s.Pos, Pointer: s.Pointer, Types: wire.Object, OneOf: objects}
		l.addSchema(inner, l.dynamicResources[s])
		*union, s = append(others, inner), inner
	}
	s.Discriminator = &t.Discriminator
}

// aliases returns s and the chain of schemas that it refers to.
func aliases(s *model.Schema) []*model.Schema {
	var chain []*model.Schema
	seen := map[*model.Schema]bool{nil: true}
	for !seen[s] {
		chain, seen[s] = append(chain, s), true
		if s.Ref == nil && len(s.AllOf) == 1 && s.Name == "" {
			s = s.AllOf[0]
		} else {
			s = s.Ref
		}
	}
	return chain
}

func (l *loader) mayBeObject(s *model.Schema) bool {
	return !slices.ContainsFunc(l.allParts(s), func(part *model.Schema) bool { return part.OwnTypes()&wire.Object == 0 })
}
