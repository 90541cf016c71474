package shape

import (
	"cmp"
	"path"
	"strings"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
)

// Builder collects the types of one package. Request every type, call Finish, and only then read names and fields.
type Builder struct {
	// Scope holds the package's names.
	Scope    names.Scope
	Compiler *compile.Compiler
	// Decls are the declared types, in the order in which they were reached.
	Decls []*Decl
	// Imports are the paths that x-go-type-import names, and those of imported types.
	Imports map[string]bool
	imports
	sharing

	m       *model.Merger
	values  map[*model.Schema]*Type
	named   map[*model.Schema]*names.Name
	hints   map[*model.Schema]NameHint
	sources map[string]bool
	// bodyNames is from [chosenBodyNames].
	bodyNames map[[3]string]string
	// building holds the lists and maps that are being built, and whether each contains itself.
	building map[*Type]bool
	// pending holds the work of filling struct fields. It is done later, so that recursion ends.
	pending   []func()
	received  []*Type
	retaining []retainer
}

// NewBuilder returns a Builder for a contract. It declares nothing yet.
func NewBuilder(c *model.Contract, compiler *compile.Compiler) *Builder {
	b := &Builder{
		Compiler: compiler, Imports: map[string]bool{}, values: map[*model.Schema]*Type{}, named: map[*model.Schema]*names.Name{},
		hints: map[*model.Schema]NameHint{}, sources: map[string]bool{}, building: map[*Type]bool{},
	}
	b.m, b.bodyNames = b.Compiler.Merger, chosenBodyNames(c)
	for _, document := range c.Documents {
		b.sources[document.File] = document.Source
	}
	for _, s := range c.Schemas {
		b.schemaName(s)
	}
	return b
}

// schemaName returns the Go name of a named schema. Every schema of the contract gets a name, even an unused one, so
// that a filter by tag renames nothing.
func (b *Builder) schemaName(s *model.Schema) *names.Name {
	if n := b.named[s]; n != nil {
		return n
	}
	request := names.NameRequest{Rank: names.Declared, Text: names.Verbatim(s.Name)}
	if s.GoName != "" {
		request = names.NameRequest{Rank: names.Chosen, Text: names.Verbatim(s.GoName)}
	}
	// Schemas of one name in several files are told apart by their file or folder.
	file, _, _ := strings.Cut(path.Base(s.Pos.Document()), ".")
	folder := names.Words(strings.TrimPrefix(path.Base(path.Dir(s.Pos.Document())), "."))
	switch {
	case s.Pointer == "":
		request.Others = []string{folder + request.Text}
	case !strings.HasPrefix(s.Pointer, "/components/"):
		request.Others = []string{names.Words(file) + request.Text, folder + names.Words(file) + request.Text}
	}
	request.Others = append(request.Others, names.Spelled(s.Name))
	request.SortKey = falseFirst(!b.sources[s.Pos.Document()]) + falseFirst(request.Text != s.Name) + positionKey(s)
	request.Location = location(s)
	n := b.Scope.Request(request)
	b.named[s] = n
	b.recordHints(s, NameHint{Base: n})
	return n
}

func falseFirst(later bool) string {
	if later {
		return "1"
	}
	return "0"
}

// positionKey is a sort key that puts less deeply nested schemas first.
func positionKey(s *model.Schema) string {
	depth := strings.Count(s.Pos.Document(), "/") + strings.Count(s.Pointer, "/")
	return string(rune('0'+depth)) + s.Pos.Document() + "#" + s.Pointer
}

// Type returns the Go type of s. An inline schema that needs a name takes it from hint.
func (b *Builder) Type(s *model.Schema, hint NameHint) *Type {
	if s == nil {
		return rawType
	}
	t := b.value(s, hint)
	b.noteRetaining(s, t)
	// A client accepts null where the author clearly meant it, as in a nullable enum that does not list null.
	if f := b.m.Flat(s); (b.m.Types(f)|f.Types)&wire.Null == 0 && !f.NullTolerated || b.holdsNull(t) {
		return t
	}
	if t.IsStruct() {
		t = &Type{Kind: Pointer, Elem: t}
	}
	return &Type{Kind: Nullable, Elem: t}
}

// Plain is Type for the object that holds parameters or headers. purpose completes its doc comment.
func (b *Builder) Plain(s *model.Schema, hint NameHint, purpose string) *Type {
	t := b.Type(s, hint)
	t.Decl.Purpose = purpose
	return t
}

var rawType = &Type{Kind: Raw}

func (b *Builder) holdsNull(t *Type) bool {
	t = t.Basis()
	return t.Kind == Raw || t.Kind == Named && t.Decl.Untyped
}

// Receive marks a type, and all types inside it, as decoded by a client.
func (b *Builder) Receive(t *Type) { b.received = append(b.received, t) }

// value returns the type of s's values other than null.
func (b *Builder) value(s *model.Schema, hint NameHint) *Type {
	if t := b.values[s]; t != nil {
		if _, building := b.building[t]; building {
			b.building[t] = true
		}
		return t
	}
	if t := b.imported(s); t != nil {
		return t
	}
	if s.Name != "" {
		return b.declareNamed(s)
	}
	hint = b.hintFor(s, hint)
	var t *Type
	if s.GoType != "" {
		t = b.foreign(s)
	} else if other := cmp.Or(b.reusablePart(s), b.onlyBranch(s), b.sharedUnion(s)); other != nil {
		t = b.value(other, hint)
	} else {
		return b.build(s, s, hint, nil)
	}
	b.values[s] = t
	return t
}

func (b *Builder) declareNamed(s *model.Schema) *Type {
	hint := NameHint{Base: b.schemaName(s)}
	target := b.aliased(s)
	if target == nil && s.GoType == "" {
		layout := s
		for b.onlyBranch(layout) != nil {
			layout = b.onlyBranch(layout)
		}
		return b.build(s, layout, hint, hint.Base)
	}
	// A recursive list or map may lead back to s, so the alias is recorded last.
	var underlying *Type
	if s.GoType == "" {
		underlying = b.value(target, hint)
	} else {
		underlying = b.foreign(s)
	}
	if b.values[s] == nil {
		b.values[s] = b.declare(&Decl{Name: hint.Base, Form: Alias, Schema: s, Layout: s, Underlying: underlying, target: underlying.Target()})
	}
	return b.values[s]
}

func (b *Builder) foreign(s *model.Schema) *Type {
	if s.GoImport != "" {
		b.Imports[s.GoImport] = true
	}
	return &Type{Kind: Foreign, Origin: s}
}

// aliased returns the named schema that s is an alias of, or nil.
func (b *Builder) aliased(s *model.Schema) *model.Schema {
	target := b.m.Resolve(cmp.Or(b.m.OrNull(b.m.Flat(s)), s))
	for current := s; current != target; {
		next := b.m.OrNull(b.m.Flat(current))
		for _, part := range current.Parts() {
			if b.m.Resolve(part) == b.m.Resolve(current) {
				next = part
			}
		}
		current = next
		if current == nil || current.Name != "" {
			return current
		}
	}
	return nil
}

// The costs of a type and of a field, for [model.Budget].
const declSteps, fieldSteps = 250, 25

func (b *Builder) declare(d *Decl) *Type {
	b.m.Budget.Spend(declSteps, d.Schema.Pos)
	b.Decls = append(b.Decls, d)
	return &Type{Kind: Named, Decl: d}
}

// build makes the type of s from the keywords of layout. name is nil for an inline schema.
func (b *Builder) build(s, layout *model.Schema, hint NameHint, name *names.Name) *Type {
	d := &Decl{Name: name, Form: Defined, Schema: s, Layout: layout}
	base := b.classify(d)
	declare := func() *Type {
		if d.Name == nil {
			d.Name = b.inlineName(s, hint)
		}
		return b.declare(d)
	}
	if d.Form >= Struct {
		b.values[s] = declare()
		b.pending = append(b.pending, func() { b.fill(d, hint) })
		return b.values[s]
	}

	d.Underlying = &Type{Kind: base.kind}
	t := d.Underlying
	if name != nil || base.enum && len(b.constants(layout)) > 1 {
		t = declare()
	} else if base.kind == List || base.kind == Map {
		t = &Type{Kind: base.kind}
		b.building[t] = false
	}
	b.values[s] = t
	switch {
	case base.enum && t.Kind == Named:
		b.fillConstants(d)
	case base.kind == List:
		d.Underlying.Elem = b.Type(base.elem, hint.Add("Item"))
	case base.kind == Map:
		d.Underlying.Elem = b.Type(base.elem, hint.Add("Value"))
	}
	if recursive, inline := b.building[t]; inline {
		// A list or a map that holds itself needs a name.
		*t = *d.Underlying
		if recursive {
			*t = *declare()
		}
		delete(b.building, t)
	}
	return t
}

func (b *Builder) fill(d *Decl, hint NameHint) {
	switch d.Form {
	case Struct:
		b.fillStruct(d, hint)
	case Tuple:
		b.fillTuple(d, hint)
	default:
		b.fillUnion(d, hint)
	}
	b.m.Budget.Spend(fieldSteps*len(d.Fields), d.Schema.Pos)
}

// Fill completes the types requested so far, so that their fields can be read.
func (b *Builder) Fill() {
	for len(b.pending) > 0 {
		next := b.pending[0]
		b.pending = b.pending[1:]
		next()
	}
}

// Finish completes all types and assigns all names.
func (b *Builder) Finish() {
	b.Fill()
	for _, d := range b.Decls {
		// Now, so that the tables count for the budget, and are shared.
		b.Compiler.Schema(d.Schema)
		b.Compiler.Schema(d.Layout)
	}
	b.breakCycles()
	b.Scope.Assign()
	for _, d := range b.Decls {
		d.members.Assign()
		if d.Form == OneOf {
			b.fillTags(d)
		}
	}
	b.shareTables()
	b.shareTypes()

	// A shared type gets the fields that any of its uses needs.
	for _, t := range b.received {
		markReceived(t)
	}
	seen := map[retainer]bool{}
	for _, r := range b.retaining {
		markRetaining(r.t, r.deep, seen)
	}
	for _, d := range b.Decls {
		d.members.Assign()
	}
}

func markReceived(t *Type) {
	for t != nil && t.Kind != Named {
		t = t.Elem
	}
	if t == nil || t.Decl.Received {
		return
	}
	d := t.Decl
	d.Received = true
	markReceived(d.Underlying)
	for _, f := range d.Fields {
		markReceived(f.Type)
	}
	if d.Rest != nil {
		markReceived(d.Rest.Type)
	}
}

// breakCycles adds a pointer wherever a struct would contain itself.
func (b *Builder) breakCycles() {
	const entered, done = 1, 2
	state := map[*Decl]int{}
	var visit func(d *Decl)
	visit = func(d *Decl) {
		state[d] = entered
		for _, f := range d.Fields {
			if d.Form == OneOf || !f.Type.IsStruct() {
				continue
			}
			switch inner := f.Type.Basis().Decl; state[inner] {
			case 0:
				visit(inner)
			case entered:
				f.Type = &Type{Kind: Pointer, Elem: f.Type}
			}
		}
		state[d] = done
	}
	for _, d := range b.Decls {
		if state[d] == 0 {
			visit(d)
		}
	}
}
