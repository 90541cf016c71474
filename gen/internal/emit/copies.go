package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
)

// constantsPerLine keeps the constants of copies short. They can far outnumber all other declarations, and the
// original has a line for each.
const constantsPerLine = 6

// HasCopies reports whether [Emitter.Copies] has anything to add.
func (e *Emitter) HasCopies() bool {
	return slices.ContainsFunc(e.decls, func(decl *shape.Decl) bool { return decl.CopyOf != nil })
}

// Copies adds the names of the schemas that share another's type, with a paragraph for each schema or operation in
// which they are written.
func (e *Emitter) Copies(files *Files) {
	files.Add(Comment("Schemas that say the same share one type. These are the names of the copies, and of their values."))
	var outermost []*names.Name
	within := map[*names.Name][]*shape.Decl{}
	for _, decl := range e.decls {
		if decl.CopyOf == nil {
			continue
		}
		root := decl.Name
		for root.Base != nil {
			root = root.Base
		}
		if within[root] == nil {
			outermost = append(outermost, root)
		}
		within[root] = append(within[root], decl)
	}
	for _, root := range outermost {
		f := files.Part(e.topic(within[root][0])...)
		for _, decl := range within[root] {
			f.Add(copyComment(decl)).Type().Id(decl.Name.String()).Op("=").Id(decl.CopyOf.Name.String())
			if decl.Interface != nil {
				f.Type().Id(decl.Interface.String()).Op("=").Id(decl.CopyOf.Interface.String())
			}
		}
		for _, decl := range within[root] {
			copyConstants(f, decl)
		}
	}
}

// copyComment says what the comments of the original do not.
func copyComment(decl *shape.Decl) *jen.Statement {
	own := description(decl.Schema)
	if own == description(decl.CopyOf.Schema) {
		own = ""
	}
	var fields []string
	for i, field := range decl.Fields {
		if text := field.Schema.Description; text != "" && text != decl.CopyOf.Fields[i].Schema.Description {
			fields = append(fields, field.Name.String()+": "+text)
		}
	}
	if decl.Purpose != "" {
		own = decl.Name.String() + " " + decl.Purpose
	}
	return Comment(own, strings.Join(fields, "\n\n"), plannedNote(decl), Deprecation(decl.Schema.Deprecated))
}

func copyConstants(f *jen.File, decl *shape.Decl) {
	var plain []shape.Constant
	for i, c := range decl.Constants {
		if c.Description == "" || c.Description == decl.CopyOf.Constants[i].Description {
			plain = append(plain, c)
		} else {
			f.Add(Comment(c.Description)).Const().Id(c.Name.String()).Id(decl.Name.String()).Op("=").Add(literal(c.Value))
		}
	}
	for line := range slices.Chunk(plain, constantsPerLine) {
		var left, right []jen.Code
		for _, c := range line {
			left, right = append(left, jen.Id(c.Name.String())), append(right, literal(c.Value))
		}
		f.Const().List(left...).Id(decl.Name.String()).Op("=").List(right...)
	}
}
