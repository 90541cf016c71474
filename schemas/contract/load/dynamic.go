package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// maxDynamicCopies bounds the copies that dynamic references may cause.
const maxDynamicCopies = 100_000

// dynamicRef reads $dynamicRef or $recursiveRef. Either is a plain reference
// unless its target is a dynamic anchor of the name that it asks for.
func (r *schemaReader) dynamicRef(v locatedNode) {
	s, target := r.target(v)
	if s == nil {
		return
	}
	_, name, _ := strings.Cut(v.Text, "#")
	isDynamic := target.res.dynamic[name].Node == target.Node && (name == "") == (v.name == "$recursiveRef")
	r.addReference(r.s, s, r.at.res, name, isDynamic)
}

// recursiveRefInOpenAPI reads $recursiveRef in an OpenAPI document whose dialect does not have
// it, as a reference to the enclosing schema with a $recursiveAnchor. It reports whether it found one.
func (r *schemaReader) recursiveRefInOpenAPI(v locatedNode) bool {
	if r.at.res.file.OpenAPI == "" || r.dialect.Dialect == Draft2019 || v.Text != "#" {
		return false
	}
	var anchor locatedNode
	p := r.at.res.file.res.root
	for _, token := range source.Tokens(v.path) {
		p = r.enter(r.child(p, token))
		if p.Get("$recursiveAnchor").True() {
			anchor = p
		}
	}
	if anchor.Node != nil {
		r.warn(rule.ValueUntidy, v, "Write $ref.", "$recursiveRef is not part of %s, and is read as a reference to #%s", r.dialect, anchor.pointer())
		r.addReference(r.s, r.schema(anchor), nil, "", false)
	}
	return anchor.Node != nil
}

// addReference applies target to holder through a new schema in allOf. Later passes
// can move that schema, and it does not conflict with a $ref in holder.
func (l *loader) addReference(holder, target *model.Schema, res *resource, anchor string, isDynamic bool) {
	link := &model.Schema{Pos: holder.Pos, Pointer: holder.Pointer, Ref: target}
	l.addSchema(link, res)
	holder.AllOf = append(holder.AllOf, link)
	if isDynamic {
		l.dynamicRefs[link] = anchor
	}
}

// readDynamicAnchors reads the schemas that only a dynamic reference may reach.
func (l *loader) readDynamicAnchors() {
	done := map[*resource]bool{nil: true}
	for i := 0; i < len(l.all); i++ { // reading adds to l.all
		if res := l.dynamicResources[l.all[i]]; !done[res] {
			done[res] = true
			for _, name := range slices.Sorted(maps.Keys(res.dynamic)) {
				l.namedSchema(res.dynamic[name], nameOf(res.dynamic[name]))
			}
		}
	}
}

// scope binds each dynamic anchor to the outermost schema that has it, among the
// resources on the way to a schema. Equal scopes are the same pointer.
type scope struct {
	bound map[string]*model.Schema
	next  map[*resource]*scope
}

type instance struct {
	schema *model.Schema
	scope  *scope
}

// dynamicResolver gives each dynamic reference a static target, by copying the
// schemas that lead to it once for each scope in which they are reached.
type dynamicResolver struct {
	*loader
	// originals are the schemas that can reach a dynamic reference, as they were read.
	originals map[*model.Schema]*model.Schema
	scopes    map[string]*scope
	instances map[instance]*model.Schema
}

func (l *loader) resolveDynamicRefs() {
	if len(l.dynamicRefs) == 0 {
		return
	}
	r := dynamicResolver{loader: l, originals: l.leadingToDynamicRefs(), scopes: map[string]*scope{}, instances: map[instance]*model.Schema{}}
	empty := &scope{}
	// The original schema is the instance for a validation that starts at that schema.
	all := l.all
	for _, s := range all {
		if r.originals[s] != nil {
			r.instances[instance{s, r.enter(empty, s)}] = s
		}
	}
	for _, s := range all {
		if r.originals[s] != nil {
			r.bind(s, s, r.enter(empty, s))
		}
	}
}

func (l *loader) leadingToDynamicRefs() map[*model.Schema]*model.Schema {
	parents := map[*model.Schema][]*model.Schema{}
	for _, s := range l.all {
		for child := range s.Subschemas(validatingRoles...) {
			parents[child] = append(parents[child], s)
		}
	}
	originals := map[*model.Schema]*model.Schema{}
	for pending := slices.Collect(maps.Keys(l.dynamicRefs)); len(pending) > 0; pending = pending[1:] {
		if s := pending[0]; originals[s] == nil {
			originals[s] = s.Clone()
			pending = append(pending, parents[s]...)
		}
	}
	return originals
}

// enter returns the scope that applies at s, when s is reached from outer.
func (r *dynamicResolver) enter(outer *scope, s *model.Schema) *scope {
	res := r.dynamicResources[s]
	if res == nil {
		return outer
	}
	if outer.next[res] == nil {
		bound := map[string]*model.Schema{}
		for name, anchor := range res.dynamic {
			bound[name] = r.schema(anchor)
		}
		maps.Copy(bound, outer.bound)
		var key strings.Builder
		for _, name := range slices.Sorted(maps.Keys(bound)) {
			fmt.Fprintf(&key, "%q%p", name, bound[name])
		}
		if r.scopes[key.String()] == nil {
			r.scopes[key.String()] = &scope{bound: bound}
		}
		setKey(&outer.next, res, r.scopes[key.String()])
	}
	return outer.next[res]
}

// bind replaces the subschemas of s by their instances in a scope. s is original or a copy of it.
func (r *dynamicResolver) bind(s, original *model.Schema, in *scope) {
	if anchor, ok := r.dynamicRefs[original]; ok && in.bound[anchor] != nil {
		s.Ref = in.bound[anchor]
	}
	s.ReplaceSubschemas(func(child *model.Schema) *model.Schema { return r.instance(child, in) }, validatingRoles...)
}

func (r *dynamicResolver) instance(s *model.Schema, outer *scope) *model.Schema {
	if r.originals[s] == nil {
		return s
	}
	key := instance{s, r.enter(outer, s)}
	if known := r.instances[key]; known != nil {
		return known
	}
	copies := len(r.instances) - len(r.originals)
	if copies > maxDynamicCopies {
		return s
	}
	if copies == maxDynamicCopies {
		r.fail(rule.Limit, keywordOf(s, ""), "Use fewer dynamic anchors.", "dynamic references expand to more than %d schemas", maxDynamicCopies)
	}
	c := r.originals[s].Clone()
	c.Name = ""
	r.instances[key] = c
	r.all = append(r.all, c)
	r.bind(c, s, key.scope)
	return c
}
