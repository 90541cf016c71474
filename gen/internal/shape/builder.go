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

// Builder gathers the types of one package. Ask for every type, call Finish,
// and only then read names and fields.
type Builder struct {
	// Scope holds the package's names.
	Scope    names.Scope
	Compiler *compile.Compiler
	// Decls are the declared types, in the order in which they were reached.
	Decls []*Decl
	// Imports are the paths that x-go-type-import names.
	Imports map[string]bool

	m       *model.Merger
	values  map[*model.Schema]*Type
	named   map[*model.Schema]*names.Name
	places  map[*model.Schema]Place
	sources map[string]bool
	// open holds the lists and maps being built, and whether each has met itself.
	open map[*Type]bool
	// pending fills the fields of declared structs, later, so that recursion ends.
	pending  []func()
	received []*Type
}

// NewBuilder starts on a contract. It declares nothing yet.
func NewBuilder(c *model.Contract) *Builder {
	b := &Builder{
		Compiler: compile.New(), Imports: map[string]bool{}, values: map[*model.Schema]*Type{}, named: map[*model.Schema]*names.Name{},
		places: map[*model.Schema]Place{}, sources: map[string]bool{}, open: map[*Type]bool{},
	}
	b.m = b.Compiler.Merger
	for _, document := range c.Documents {
		b.sources[document.File] = document.Source
	}
	for _, s := range c.Schemas {
		b.nameOf(s)
	}
	return b
}

// nameOf returns the name of a named schema. All of a contract's are wanted,
// used or not, so that a filter by tag renames nothing.
func (b *Builder) nameOf(s *model.Schema) *names.Name {
	if n := b.named[s]; n != nil {
		return n
	}
	wish := names.NameRequest{Rank: names.Declared, Text: names.Verbatim(s.Name)}
	if s.GoName != "" {
		wish = names.NameRequest{Rank: names.Chosen, Text: names.Verbatim(s.GoName)}
	}
	// Schemas of one name in several files are told apart by their file or folder.
	file, _, _ := strings.Cut(path.Base(s.Pos.File), ".")
	folder := names.Words(strings.TrimPrefix(path.Base(path.Dir(s.Pos.File)), "."))
	switch {
	case s.Pointer == "":
		wish.Others = []string{folder + wish.Text}
	case !strings.HasPrefix(s.Pointer, "/components/"):
		wish.Others = []string{names.Words(file) + wish.Text, folder + names.Words(file) + wish.Text}
	}
	wish.Others = append(wish.Others, names.Spelled(s.Name))
	wish.Place = rankText(!b.sources[s.Pos.File]) + rankText(wish.Text != s.Name) + placeText(s)
	n := b.Scope.Request(wish)
	b.named[s] = n
	b.locate(s, Place{Base: n})
	return n
}

func rankText(later bool) string {
	if later {
		return "1"
	}
	return "0"
}

// placeText orders schemas by where they stand, the shallowest first.
func placeText(s *model.Schema) string {
	depth := strings.Count(s.Pos.File, "/") + strings.Count(s.Pointer, "/")
	return string(rune('0'+depth)) + s.Pos.File + "#" + s.Pointer
}

// Type returns the Go type of s. An inline schema that needs a name takes it from at.
func (b *Builder) Type(s *model.Schema, at Place) *Type {
	if s == nil {
		return raw
	}
	t := b.value(s, at)
	// A client tolerates the null that an author meant, as in a nullable enum that does not list it.
	if f := b.m.Flat(s); (b.m.Types(f)|f.Types)&wire.Null == 0 && !f.NullTolerated || b.holdsNull(t) {
		return t
	}
	if t.IsStruct() {
		t = &Type{Kind: Pointer, Elem: t}
	}
	return &Type{Kind: Nullable, Elem: t}
}

// Plain is Type for the object that holds parameters or headers. purpose completes its doc comment.
func (b *Builder) Plain(s *model.Schema, at Place, purpose string) *Type {
	t := b.Type(s, at)
	t.Decl.Purpose = purpose
	return t
}

var raw = &Type{Kind: Raw}

func (b *Builder) holdsNull(t *Type) bool {
	t = t.Basis()
	return t.Kind == Raw || t.Kind == Named && t.Decl.Untyped
}

// Receive marks a type, and all that it holds, as one that a client decodes.
func (b *Builder) Receive(t *Type) { b.received = append(b.received, t) }

// value returns the type of s's values other than null.
func (b *Builder) value(s *model.Schema, at Place) *Type {
	if t := b.values[s]; t != nil {
		if _, building := b.open[t]; building {
			b.open[t] = true
		}
		return t
	}
	if s.Name != "" {
		return b.declareNamed(s)
	}
	at = b.placeOf(s, at)
	var t *Type
	if s.GoType != "" {
		t = b.foreign(s)
	} else if other := cmp.Or(b.base(s), b.soleBranch(s), b.sharedUnion(s)); other != nil {
		t = b.value(other, at)
	} else {
		return b.build(s, s, at, nil)
	}
	b.values[s] = t
	return t
}

func (b *Builder) declareNamed(s *model.Schema) *Type {
	at := Place{Base: b.nameOf(s)}
	target := b.aliased(s)
	if target == nil && s.GoType == "" {
		home := s
		for b.soleBranch(home) != nil {
			home = b.soleBranch(home)
		}
		return b.build(s, home, at, at.Base)
	}
	// What a recursive list or map refers to may lead back here, so the alias is entered last.
	var underlying *Type
	if s.GoType == "" {
		underlying = b.value(target, at)
	} else {
		underlying = b.foreign(s)
	}
	if b.values[s] == nil {
		b.values[s] = b.declare(&Decl{Name: at.Base, Form: Alias, Schema: s, Home: s, Underlying: underlying})
	}
	return b.values[s]
}

func (b *Builder) foreign(s *model.Schema) *Type {
	if s.GoImport != "" {
		b.Imports[s.GoImport] = true
	}
	return &Type{Kind: Foreign, Origin: s}
}

// aliased returns the named schema of which s is only another name, or nil.
func (b *Builder) aliased(s *model.Schema) *model.Schema {
	target := b.m.Resolve(cmp.Or(b.m.OrNull(b.m.Flat(s)), s))
	for at := s; at != target; {
		next := b.m.OrNull(b.m.Flat(at))
		for _, part := range at.Parts() {
			if b.m.Resolve(part) == b.m.Resolve(at) {
				next = part
			}
		}
		at = next
		if at == nil || at.Name != "" {
			return at
		}
	}
	return nil
}

func (b *Builder) declare(d *Decl) *Type {
	b.Decls = append(b.Decls, d)
	return &Type{Kind: Named, Decl: d}
}

// build makes the type of s from the keywords of home. name is nil for an inline schema.
func (b *Builder) build(s, home *model.Schema, at Place, name *names.Name) *Type {
	d := &Decl{Name: name, Form: Defined, Schema: s, Home: home}
	plan := b.classify(d)
	declare := func() *Type {
		if d.Name == nil {
			d.Name = b.wantInline(s, at)
		}
		return b.declare(d)
	}
	if d.Form >= Struct {
		b.values[s] = declare()
		b.pending = append(b.pending, func() { b.fill(d, at) })
		return b.values[s]
	}

	d.Underlying = &Type{Kind: plan.kind}
	t := d.Underlying
	if name != nil || plan.enum && len(b.constants(home)) > 1 {
		t = declare()
	} else if plan.kind == List || plan.kind == Map {
		t = &Type{Kind: plan.kind}
		b.open[t] = false
	}
	b.values[s] = t
	switch {
	case plan.enum && t.Kind == Named:
		b.fillConstants(d)
	case plan.kind == List:
		d.Underlying.Elem = b.Type(plan.elem, at.Add("Item"))
	case plan.kind == Map:
		d.Underlying.Elem = b.Type(plan.elem, at.Add("Value"))
	}
	if recursive, inline := b.open[t]; inline {
		// A list or a map that holds itself needs a name.
		*t = *d.Underlying
		if recursive {
			*t = *declare()
		}
		delete(b.open, t)
	}
	return t
}

func (b *Builder) fill(d *Decl, at Place) {
	switch d.Form {
	case Struct:
		b.fillStruct(d, at)
	case Tuple:
		b.fillTuple(d, at)
	default:
		b.fillUnion(d, at)
	}
}

// Fill completes the types asked for so far, so that their fields can be looked at.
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
	b.breakCycles()
	for _, t := range b.received {
		markReceived(t)
	}
	b.Scope.Assign()
	for _, d := range b.Decls {
		d.members.Assign()
		if d.Form == OneOf {
			b.fillTags(d)
		}
	}
}

// Of returns the declaration of a named schema that has been asked for, or nil.
func (b *Builder) Of(s *model.Schema) *Decl {
	if t := b.values[s]; t != nil {
		return t.Decl
	}
	return nil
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

// breakCycles puts a pointer wherever a struct would hold itself.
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
