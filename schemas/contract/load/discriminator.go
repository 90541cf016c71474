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
	mapping  []mapping
	// broken is set once a warning has said why the discriminator has no effect.
	broken bool
}

type mapping struct {
	at     locatedNode
	target *model.Schema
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
	if fallback := v.get("defaultMapping"); fallback.Node != nil {
		r.ignoreDiscriminator(d, fallback, "", "with a defaultMapping, its property may be absent or have any value")
	}
	for entry := range v.get("mapping").children() {
		if target := r.mappingTarget(entry); target.Is(source.Object) {
			d.mapping = append(d.mapping, mapping{entry, r.namedSchema(target, nameOf(target))})
		} else {
			d.mapping = append(d.mapping, mapping{at: entry})
		}
	}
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
		if mayBeObject(branch) {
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
	s.Discriminator = &model.Discriminator{Property: d.property, Cases: t.cases}
}

// aliases returns s and the chain of schemas that it refers to.
func aliases(s *model.Schema) []*model.Schema {
	var chain []*model.Schema
	for s != nil && !slices.Contains(chain, s) {
		chain = append(chain, s)
		if s.Ref == nil && len(s.AllOf) == 1 && s.Name == "" {
			s = s.AllOf[0]
		} else {
			s = s.Ref
		}
	}
	return chain
}

func mayBeObject(s *model.Schema) bool {
	return !slices.ContainsFunc(s.AllParts(), func(part *model.Schema) bool { return part.OwnTypes()&wire.Object == 0 })
}
