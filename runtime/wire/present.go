package wire

import "slices"

// VisitProperties calls visit for each declared property that a value has, at any depth, with the schema
// that declares it. Of a union it follows the branches that accept the value. The value must be valid JSON,
// and s and o may be nil.
func (s *Schema) VisitProperties(value []byte, o *Options, visit func(owner *Schema, p *Property)) {
	w := propertyWalk{data: value, options: o, visit: func(owner *Schema, p *Property, _ string) { visit(owner, p) }}
	w.run(s)
}

// propertyWalk reads a value once, with all the schemas that apply at each place.
type propertyWalk struct {
	data    []byte
	options *Options
	// visit also gets the name of the nearest declared property around p, or "".
	visit func(owner *Schema, p *Property, parent string)
	// only holds the schemas to follow. If it is nil, all are followed.
	only map[*Schema]bool

	// stack holds the schemas of each value that is open.
	stack []*Schema
	// budget is how many bytes may still be read again to choose among subschemas. After
	// that all of them are followed, so that a recursive union stays linear and nothing is missed.
	budget int
	// held is the value that was last read again. It starts at heldAt.
	held   []byte
	heldAt int
	// scratch holds a key that has escapes.
	scratch []byte
}

func (w *propertyWalk) run(s *Schema) {
	w.budget = 16*len(w.data) + 1<<20
	w.push(0, s)
	w.walk(0, skipSpace(w.data, 0), "")
}

func (w *propertyWalk) follows(s *Schema) bool { return s != nil && (w.only == nil || w.only[s]) }

// push adds s to the schemas of one value, which are stack[from:].
func (w *propertyWalk) push(from int, s *Schema) {
	if w.follows(s) && !slices.Contains(w.stack[from:], s) {
		w.stack = append(w.stack, s)
	}
}

func (w *propertyWalk) pushIfAccepted(from int, s *Schema, start int) {
	if !w.follows(s) {
		return
	}
	if value := w.valueAt(start); value == nil || s.Accepts(value, w.options) {
		w.push(from, s)
	}
}

// valueAt returns the value at start, or nil once the budget is spent.
func (w *propertyWalk) valueAt(start int) []byte {
	if w.held == nil || w.heldAt != start {
		if w.budget < 0 {
			return nil
		}
		end := valueEnd(w.data, start)
		w.held, w.heldAt, w.budget = w.data[start:end:end], start, w.budget-(end-start)
	}
	return w.held
}

// walk visits the value at start, whose schemas are stack[from:], and returns its end.
func (w *propertyWalk) walk(from, start int, parent string) (end int) {
	if len(w.stack) == from || TypeOf(w.data[start:])&(Object|Array) == 0 {
		return valueEnd(w.data, start)
	}
	for i := from; i < len(w.stack); i++ {
		w.pushInPlace(from, w.stack[i], start)
	}
	inner, end := len(w.stack), start+1
	var c cursor
	for i, more := 0, c.first(w.data, start); more; i, more = i+1, c.next(end) {
		name := parent
		for _, s := range w.stack[from:inner] {
			if !c.object {
				w.pushItem(inner, s, i, c.value)
			} else if p := w.pushMember(inner, s, c.name(&w.scratch), c.value); p != nil {
				w.visit(s, p, parent)
				name = p.Name
			}
		}
		end = w.walk(inner, c.value, name)
		w.stack = w.stack[:inner]
	}
	return skipSpace(w.data, end) + 1
}

// pushInPlace adds the subschemas that s applies to the value itself.
func (w *propertyWalk) pushInPlace(from int, s *Schema, start int) {
	w.push(from, s.Ref)
	if tagged := w.taggedBranch(s, start); tagged != noBranch {
		w.push(from, s.Branches()[tagged])
	} else {
		for _, branch := range s.Branches() {
			w.pushIfAccepted(from, branch, start)
		}
	}
	more := s.MultiPass
	if more == nil {
		return
	}
	for _, part := range more.AllOf {
		w.push(from, part)
	}
	if w.follows(more.Then) || w.follows(more.Else) {
		value := w.valueAt(start)
		holds := value != nil && more.If.Accepts(value, w.options)
		if holds || value == nil {
			w.push(from, more.Then)
		}
		if !holds {
			w.push(from, more.Else)
		}
	}
	for _, d := range more.Dependencies {
		if !w.follows(d.Schema) {
			continue
		}
		if value := w.valueAt(start); value == nil || memberNamed(value, d.Name) != nil {
			w.push(from, d.Schema)
		}
	}
}

// taggedBranch returns the branch of s that the tag of the object at start selects, or noBranch.
func (w *propertyWalk) taggedBranch(s *Schema, start int) int {
	if s.Tag == nil || w.data[start] != '{' || w.valueAt(start) == nil {
		return noBranch
	}
	if tag := memberNamed(w.valueAt(start), s.Tag.Property); tag != nil {
		given := FingerprintOf(tag)
		if i := slices.IndexFunc(s.Tag.Cases, func(c Case) bool { return FingerprintOf([]byte(c.Value)) == given }); i >= 0 {
			return s.Tag.Cases[i].Branch
		}
	}
	if s.Tag.HasDefault {
		return s.Tag.Default
	}
	return noBranch
}

func memberNamed(object []byte, name string) []byte {
	for key, value := range Members(object) {
		if string(key) == name {
			return value
		}
	}
	return nil
}

// pushMember adds the schemas that s applies to a member, and returns its property if s declares it.
func (w *propertyWalk) pushMember(from int, s *Schema, key []byte, start int) *Property {
	for i := range s.Properties {
		if p := &s.Properties[i]; p.Name == string(key) {
			w.push(from, p.Schema)
			return p
		}
	}
	w.pushIfAccepted(from, s.AdditionalProperties, start)
	for _, p := range s.PatternProperties {
		w.pushIfAccepted(from, p.Schema, start)
	}
	if s.MultiPass != nil {
		w.pushIfAccepted(from, s.MultiPass.UnevaluatedProperties, start)
	}
	return nil
}

func (w *propertyWalk) pushItem(from int, s *Schema, index, start int) {
	switch {
	case index < len(s.PrefixItems):
		w.push(from, s.PrefixItems[index])
	case s.Items != nil:
		w.push(from, s.Items)
	case s.MultiPass != nil:
		w.pushIfAccepted(from, s.MultiPass.UnevaluatedItems, start)
	}
	if s.MultiPass != nil {
		w.pushIfAccepted(from, s.MultiPass.Contains, start)
	}
}
