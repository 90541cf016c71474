package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/runtime/wire"
)

// The runtime's tables are plain data, so they are printed by reflection. A field that is added there needs no change
// here.

var tableType = reflect.TypeFor[*wire.Schema]()

// Value prints any of the runtime's declarative values, such as a route, as a Go
// expression. Zero and unexported fields are left out, and tables go through Table.
func (e *Emitter) Value(value any) *jen.Statement {
	p := literalPrinter{e, func(table *wire.Schema) jen.Code { return e.Table(table) }}
	code, _ := p.typed(reflect.ValueOf(value))
	return code
}

// literal prints the braces of one table, with table for those that it refers to.
func (e *Emitter) literal(s *wire.Schema, table func(*wire.Schema) jen.Code) *jen.Statement {
	code, _ := literalPrinter{e, table}.body(reflect.ValueOf(s).Elem())
	return code
}

type literalPrinter struct {
	*Emitter
	table func(*wire.Schema) jen.Code
}

// lineWidth is the approximate width above which a literal is split into lines.
const lineWidth = 100

// typed prints v with its type, where a literal needs one, and estimates its width.
func (p literalPrinter) typed(v reflect.Value) (code *jen.Statement, width int) {
	code, width = p.body(v)
	switch t := v.Type(); {
	case t == tableType:
		return code, width
	case t.Kind() == reflect.Pointer:
		return jen.Op("&").Add(p.typeName(t.Elem()), code), width + 12
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Slice:
		return p.typeName(t).Add(code), width + 12
	}
	return code, width
}

func (p literalPrinter) typeName(t reflect.Type) *jen.Statement {
	switch _, within, ours := strings.Cut(t.PkgPath(), "/charter/runtime"); {
	case ours:
		return jen.Qual(p.runtime+within, t.Name())
	case t.Kind() == reflect.Pointer:
		return jen.Op("*").Add(p.typeName(t.Elem()))
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(p.typeName(t.Elem()))
	}
	return jen.Id(t.Name())
}

// body prints v without its type, as for an element of a slice.
func (p literalPrinter) body(v reflect.Value) (code *jen.Statement, width int) {
	switch value := v.Interface().(type) {
	case *wire.Schema:
		if value == nil {
			return jen.Nil(), 3
		}
		return of(p.table(value)), 24 + lineWidth*min(1, len(value.Properties)*p.inlined(value))
	case wire.Types:
		code = jen.Null()
		for i, name := range typeNames(value) {
			if i > 0 {
				code.Op("|")
			}
			code.Add(p.Wire(name))
		}
		return code, 12
	case fmt.GoStringer:
		// An enum type of the runtime returns the name of its constant.
		_, within, _ := strings.Cut(v.Type().PkgPath(), "/charter/runtime")
		return jen.Qual(p.runtime+within, value.GoString()), 16
	}
	switch v.Kind() {
	case reflect.Pointer:
		return p.body(v.Elem())
	case reflect.Struct, reflect.Slice:
		return p.composite(v)
	case reflect.String:
		return Text(v.String()), v.Len() + 2
	case reflect.Bool:
		return jen.Lit(v.Bool()), 4
	}
	return jen.Op(fmt.Sprintf("%d", v.Interface())), 3
}

func (p literalPrinter) inlined(table *wire.Schema) int {
	if entry := p.tables.entries[p.shapes.SharedTable(table)]; entry != nil && entry.name == "" {
		return 1
	}
	return 0
}

func (p literalPrinter) composite(v reflect.Value) (code *jen.Statement, width int) {
	var elements []jen.Code
	var sizes []int
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			element, size := p.body(v.Index(i))
			elements, width = append(elements, element), width+size+2
		}
	} else {
		for _, field := range setFields(v) {
			element, size := p.typed(v.Field(field.Index[0]))
			elements, width = append(elements, jen.Id(field.Name).Op(":").Add(element)), width+len(field.Name)+size+4
			sizes = append(sizes, size)
		}
	}
	if width <= lineWidth {
		return jen.Values(elements...), width
	}
	if texts, ok := reflect.TypeAssert[[]string](v); ok {
		return Lines(filledLines(texts)...), width
	}
	if sizes != nil && width-slices.Max(sizes) <= lineWidth && (len(sizes) == 1 || v.Type() == tableType.Elem()) {
		// Only one field is long. It comes last, and the others share its first line.
		long := slices.Index(sizes, slices.Max(sizes))
		return jen.Values(slices.Concat(elements[:long], elements[long+1:], elements[long:long+1])...), width
	}
	return Lines(elements...), width
}

// filledLines puts as many texts on each line as fit.
func filledLines(texts []string) (lines []jen.Code) {
	var line []jen.Code
	width := 0
	for _, text := range texts {
		if line != nil && width+len(text) > lineWidth {
			lines, line, width = append(lines, jen.List(line...)), nil, 0
		}
		line, width = append(line, Text(text)), width+len(text)+4
	}
	return append(lines, jen.List(line...))
}

func setFields(v reflect.Value) (fields []reflect.StructField) {
	showZero := v.Type() == reflect.TypeFor[wire.Case]() // branch 0 is a branch like any other
	for i := range v.NumField() {
		if (showZero || !v.Field(i).IsZero()) && v.Field(i).CanInterface() {
			fields = append(fields, v.Type().Field(i))
		}
	}
	return fields
}
