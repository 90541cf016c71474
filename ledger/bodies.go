package ledger

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/charter/charter/ledger/internal/carrier"
	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// bodyCarriers returns the generated fields in which a declared error body has its code, if hand-written code mentions them.
func (e *emitters) bodyCarriers(c *model.Contract) (carriers []carrier.Carrier) {
	if e.generated == nil || len(c.Errors) == 0 {
		return nil
	}
	s := codeFieldSearch{goTypes: map[*model.Schema]types.Object{}, seen: map[codeFieldVisit]bool{}}
	for _, t := range e.generated.names.Types {
		s.goTypes[t.Schema] = e.API.Scope().Lookup(t.Name)
	}
	pointer, _ := c.FailurePointers()
	if body := c.ErrorBody; body != nil {
		s.visit(body.Schema, source.Tokens(pointer))
	}
	for _, op := range c.Operations {
		for _, r := range op.Responses {
			for _, media := range r.Content {
				if r.Status >= "4" && (r.Status != "default" || len(op.Responses) > 1) {
					s.visit(media.Schema, source.Tokens(pointer))
				}
			}
		}
	}
	for _, found := range s.found {
		if e.finder.Mentions(found.field) {
			carriers = append(carriers, carrier.OfField(found.owner, found.field))
		}
	}
	return carriers
}

// codeFieldSearch finds the Go fields at a JSON Pointer in the types of some schemas.
type codeFieldSearch struct {
	goTypes map[*model.Schema]types.Object
	seen    map[codeFieldVisit]bool
	found   []codeField
}

type codeFieldVisit struct {
	schema *model.Schema
	// left is how many tokens of the pointer are still to follow.
	left int
}

type codeField struct {
	owner *types.TypeName
	field *types.Var
}

// visit follows the schemas, since a union's branches have types of their own.
func (s *codeFieldSearch) visit(schema *model.Schema, tokens []string) {
	if schema == nil || len(tokens) == 0 || s.seen[codeFieldVisit{schema, len(tokens)}] {
		return
	}
	s.seen[codeFieldVisit{schema, len(tokens)}] = true
	if declared := s.goTypes[schema]; declared != nil {
		s.descend(declared.Type(), tokens)
	}
	for other := range schema.Subschemas(model.Part, model.Branch) {
		s.visit(other, tokens)
	}
	s.visit(schema.Property(tokens[0]), tokens[1:])
	if tokens[0] == wire.FirstItem {
		s.visit(schema.Item(0), tokens[1:])
	}
}

// descend follows the Go types, since an imported type's parts have no schema in this package.
func (s *codeFieldSearch) descend(t types.Type, tokens []string) {
	t = types.Unalias(program.Pointee(t))
	named, _ := t.(*types.Named)
	if named != nil && named.TypeArgs().Len() == 1 { // Optional or Nullable
		s.descend(named.TypeArgs().At(0), tokens)
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Slice:
		if tokens[0] == wire.FirstItem && len(tokens) > 1 {
			s.descend(t.Elem(), tokens[1:])
		}
	case *types.Struct:
		for i := range t.NumFields() {
			switch key, _, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ","); {
			case key != tokens[0] || named == nil:
			case len(tokens) > 1:
				s.descend(t.Field(i).Type(), tokens[1:])
			case !slices.Contains(s.found, codeField{named.Obj(), t.Field(i)}):
				s.found = append(s.found, codeField{named.Obj(), t.Field(i)})
			}
		}
	}
}
