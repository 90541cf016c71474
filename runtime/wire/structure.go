package wire

import (
	"cmp"
	"reflect"
	"slices"
)

// structure is the part of a codec that only generated structs have.
type structure struct {
	form Form
	// parts has an entry for each item or branch of the layout. One that has no field has no codec.
	parts []part
	// written has the first field of the properties or items that each direction allows.
	written [directions]*field
	// checked is the layout, if a value is valid under it when its fields are.
	checked *node
	// otherFields has the offsets of those fields below that a Struct has.
	otherFields []uintptr

	// These fields follow the others. An absent one has no codec.
	rest, nonObject, retained, undeclared, original, unknown part
	// matchedOnly is set where rest takes only the keys that match a pattern.
	matchedOnly bool
	name        string
}

// part is a field of a struct, or a branch of a OneOf.
type part struct {
	codec  *codec
	offset uintptr
	// dynamicType is what the interface of a OneOf holds for this branch.
	dynamicType pointer
	// tag is the field of a branch that holds the discriminator, or nil. fallback is written if it is empty, unless that is too.
	tag      *field
	fallback string
	// sufficient is the node of a branch, if the union accepts all that it does.
	sufficient *node
}

func (b *builder) fillStructure(c *codec, t reflect.Type, described *Type) {
	c.kind, c.layout = structKind, cmp.Or(described.Layout, described.Schema).node()
	c.layout = cmp.Or(c.layout.orNull, c.layout)
	c.structure = &structure{form: described.Form, matchedOnly: described.MatchedOnly, name: t.Name()}
	fields := slices.Collect(t.Fields())
	next := func() (part, Field) {
		field := described.field(fields[0].Name)
		p := part{codec: b.codec(fields[0].Type, field.As, field.Depth), offset: fields[0].Offset}
		fields = fields[1:]
		return p, field
	}
	var constants []string
	eachPart := func(count int, build func() (part, Field)) {
		c.parts, constants = make([]part, count), make([]string, count)
		for i := range count {
			if !slices.Contains(described.Without, i) {
				var field Field
				c.parts[i], field = build()
				constants[i] = field.Constant
			}
		}
	}
	switch described.Form {
	case Struct:
		c.read, c.write = readStruct, writeStruct
		eachPart(len(c.layout.props), next)
		b.unfinished = append(b.unfinished, func() { c.finishStruct(constants) })
	case Tuple:
		c.read, c.write = readTuple, writeTuple
		eachPart(len(c.layout.prefix), next)
		b.unfinished = append(b.unfinished, func() { c.finishTuple(constants, described.RequiredItems) })
	case AnyOf:
		c.read, c.write = readAnyOf, writeAnyOf
		eachPart(len(c.layout.union.branches), next)
	case OneOf:
		c.read, c.write = readOneOf, writeOneOf
		branches := described.Fields
		eachPart(len(c.layout.union.branches), func() (part, Field) {
			branch := branches[0]
			branches = branches[1:]
			return b.branch(fields[0].Type, branch), branch
		})
		fields = fields[1:]
	case Box:
		c.read, c.write = readBox, writeBox
		eachPart(1, next)
	}
	for len(fields) > 0 {
		if target := c.otherField(fields[0].Name, fields[0].Type.Kind()); target == &c.original {
			*target, fields = part{codec: &codec{}, offset: fields[0].Offset}, fields[1:] // it is no JSON
		} else {
			*target, _ = next()
		}
	}
	if described.Form == OneOf || described.Form == AnyOf {
		b.unions = append(b.unions, c)
	}
}

// otherField returns the place of a field that follows those of the properties, items or branches.
func (s *structure) otherField(name string, kind reflect.Kind) *part {
	switch {
	case name == NonObjectField && s.form == Struct:
		return &s.nonObject
	case name == UndeclaredField && s.form == Struct:
		return &s.undeclared
	case kind == reflect.Pointer:
		return &s.original
	case s.form == OneOf || s.form == AnyOf:
		return &s.unknown
	case kind == reflect.String:
		return &s.retained
	}
	return &s.rest
}

// finishStruct prepares the properties for reading and for writing.
func (c *codec) finishStruct(constants []string) {
	n := c.layout
	checker := cmp.Or(n.checker, anything.checker)
	if n.onePass&Object != 0 {
		c.direct = checker.direct
	}
	c.members, c.byHead = slices.Clone(checker.members), checker.byHead
	var fields []field
	lacksRequired := false
	for i, part := range c.parts {
		c.members[i].setPart(part)
		p := &n.props[i]
		if part.codec == nil {
			lacksRequired = lacksRequired || p.Required
			continue
		}
		f := newField(string(AppendKey(nil, p.Name)), part, p.node, p.IsAlwaysSent(), constants[i])
		f.index = i
		fields = append(fields, f)
	}
	directed := slices.ContainsFunc(n.props, func(p property) bool { return p.ReadOnly || p.WriteOnly })
	for direction := range c.written {
		c.written[direction] = c.written[Neutral]
		if directed || Direction(direction) == Neutral {
			c.written[direction] = link(fieldsFor(Direction(direction), fields, n))
		}
	}
	for _, other := range []part{c.undeclared, c.rest, c.retained, c.nonObject} {
		if other.codec != nil {
			c.otherFields = append(c.otherFields, other.offset)
		}
	}
	if n.onePass&Object != 0 && !lacksRequired && n.source.PropertyCount == (Range{}) {
		c.checked = n
	}
}

// fieldsFor returns a copy of the fields that a direction allows.
func fieldsFor(direction Direction, fields []field, n *node) []field {
	allowed := make([]field, 0, len(fields))
	for _, f := range fields {
		p := &n.props[f.index]
		if p.requiredIn(direction) && f.when&(ifSet|ifNotNil) != 0 {
			f.when |= required
		}
		if !p.forbiddenIn(direction) {
			allowed = append(allowed, f)
		}
	}
	return allowed
}

func (c *codec) finishTuple(constants []string, requiredItems int) {
	fields := make([]field, len(c.parts))
	for i, part := range c.parts {
		fields[i] = newField(",", part, c.layout.prefix[i], i < requiredItems, constants[i])
	}
	c.written[Neutral] = link(fields)
}

// findTags finds the field of each branch that holds the discriminator as a string.
func (c *codec) findTags() {
	tag := c.layout.source.Tag
	for i := 0; tag != nil && i < len(c.parts); i++ {
		branch := &c.parts[i]
		if s := branch.structCodec(); s != nil {
			for f := s.written[Neutral]; f != nil; f = f.next {
				if s.layout.props[f.index].Name == tag.Property && f.codec.kind == stringKind {
					branch.tag = f
				}
			}
		}
	}
}

// findSufficient finds the branches of a union that need no look at the others.
func (c *codec) findSufficient() {
	u := c.layout.union
	for i, b := range u.branches {
		allowed := b.types&^c.layout.types == 0
		if u.onlyKeyword && allowed && (u.source.Tag == nil && !u.exactlyOne || u.source.Tag != nil && u.alwaysSelects(i)) {
			c.parts[i].sufficient = b.node
		}
	}
}

// alwaysSelects reports whether each value of a branch is an object with a tag that selects that branch.
func (u *union) alwaysSelects(index int) bool {
	n, tag := u.branches[index].node, u.source.Tag
	at := n.names.find([]byte(tag.Property))
	if n.onePass != Object || at < 0 || !n.props[at].IsAlwaysSent() || n.props[at].node.enum == nil {
		return false
	}
	return !slices.ContainsFunc(n.props[at].node.enum.texts, func(value string) bool { return !slices.Contains(tag.Cases, Case{value, index}) })
}

// structCodec returns the codec of a branch that is a pointer to a struct of properties, or else nil.
func (p *part) structCodec() *codec {
	if c := p.codec; c != nil && c.kind == pointerKind && c.elem.kind == structKind && c.elem.form == Struct {
		return c.elem
	}
	return nil
}

// branch returns one branch of a OneOf. Its codec is that of the second word of the interface.
func (b *builder) branch(sealed reflect.Type, field Field) part {
	t := reflect.TypeOf(field.Go).Elem()
	if described := registered(t); described != nil && described.Form != Defined {
		t = reflect.PointerTo(t)
	}
	value := reflect.New(sealed)
	value.Elem().Set(reflect.Zero(t))
	header := as[interfaceHeader](pointer{value.UnsafePointer()})
	// An interface holds a pointer or a map itself, and any other value through a pointer.
	if !header.value.isNil() {
		t, field.Depth = reflect.PointerTo(t), field.Depth+1
	}
	return part{codec: b.codec(t, field.As, field.Depth), dynamicType: header.dynamicType, fallback: field.Tag}
}
