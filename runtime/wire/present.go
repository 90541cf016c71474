package wire

import "slices"

// VisitProperties calls visit for each declared property that a value has, at any depth, with the schema
// that declares it. Of a union it follows the branches that accept the value. The value must be valid JSON
// with no leading space, and s and o may be nil.
func (s *Schema) VisitProperties(value []byte, o *Options, visit func(owner *Schema, p *Property)) {
	w := propertyWalk{options: o, visit: visit, seen: map[schemaAndValue]bool{}}
	w.walk(s, value)
}

type propertyWalk struct {
	options *Options
	visit   func(*Schema, *Property)
	// seen keeps branches that share a subschema from multiplying the work.
	seen map[schemaAndValue]bool
}

type schemaAndValue struct {
	schema *Schema
	start  *byte
}

func (w *propertyWalk) walk(s *Schema, value []byte) {
	if s == nil || TypeOf(value)&(Object|Array) == 0 || w.seen[schemaAndValue{s, &value[0]}] {
		return
	}
	w.seen[schemaAndValue{s, &value[0]}] = true
	w.walk(s.Ref, value)
	for i, branch := range s.Branches() {
		if !s.Tag.excludes(i, value) {
			w.walkIfAccepted(branch, value)
		}
	}
	if more := s.MultiPass; more != nil {
		for _, part := range more.AllOf {
			w.walk(part, value)
		}
		if more.If != nil && more.If.Accepts(value, w.options) {
			w.walk(more.Then, value)
		} else {
			w.walk(more.Else, value)
		}
	}
	for key, member := range Members(value) {
		w.walkMember(s, value, string(key), member)
	}
	i := 0
	for item := range Elements(value) {
		if i < len(s.PrefixItems) {
			w.walk(s.PrefixItems[i], item)
		} else {
			w.walk(s.Items, item)
		}
		i++
	}
}

func (w *propertyWalk) walkMember(s *Schema, object []byte, key string, member []byte) {
	if s.MultiPass != nil {
		for _, d := range s.MultiPass.Dependencies {
			if d.Name == key {
				w.walk(d.Schema, object)
			}
		}
	}
	if i := slices.IndexFunc(s.Properties, func(p Property) bool { return p.Name == key }); i >= 0 {
		w.visit(s, &s.Properties[i])
		w.walk(s.Properties[i].Schema, member)
		return
	}
	for _, undeclared := range s.UndeclaredSchemas() {
		w.walkIfAccepted(undeclared, member)
	}
}

func (w *propertyWalk) walkIfAccepted(s *Schema, value []byte) {
	if s != nil && s.Accepts(value, w.options) {
		w.walk(s, value)
	}
}

// excludes reports whether an object's tag selects another branch. t may be nil.
func (t *Tag) excludes(branch int, object []byte) bool {
	if t == nil {
		return false
	}
	for key, value := range Members(object) {
		if string(key) != t.Property {
			continue
		}
		if i := slices.IndexFunc(t.Cases, func(c Case) bool { return FingerprintOf([]byte(c.Value)) == FingerprintOf(value) }); i >= 0 {
			return t.Cases[i].Branch != branch
		}
	}
	return t.HasDefault && t.Default != branch
}
