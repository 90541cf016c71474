package equal

import (
	"reflect"
	"strconv"

	"github.com/charter/charter/runtime/wire"
)

var tableType = reflect.TypeFor[*wire.Schema]()

// DescribeTable returns a table as text for comparison, without the tables that it refers to, which it lists. It reads
// the table by reflection, so a field that is added there needs no change here.
func DescribeTable(s *wire.Schema) (text string, nested []*wire.Schema) {
	var d description
	d.add(reflect.ValueOf(s).Elem())
	return string(d.text), d.nested
}

type description struct {
	text   []byte
	nested []*wire.Schema
}

func (d *description) add(v reflect.Value) {
	d.text = append(d.text, '(')
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && v.IsNil():
	case v.Type() == tableType:
		table, _ := reflect.TypeAssert[*wire.Schema](v)
		d.text, d.nested = append(d.text, '*'), append(d.nested, table)
	case kind == reflect.Pointer:
		d.add(v.Elem())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() && !field.IsZero() {
				d.text = append(d.text, v.Type().Field(i).Name...)
				d.add(field)
			}
		}
	case kind == reflect.Slice:
		for i := range v.Len() {
			d.add(v.Index(i))
		}
	case kind == reflect.String:
		d.text = strconv.AppendQuote(d.text, v.String())
	case kind == reflect.Bool:
		d.text = strconv.AppendBool(d.text, v.Bool())
	case v.CanUint():
		d.text = strconv.AppendUint(d.text, v.Uint(), 10)
	default:
		d.text = strconv.AppendInt(d.text, v.Int(), 10)
	}
	d.text = append(d.text, ')')
}

// Tables holds the pairs of tables that are known to say the same. It is for tables of two contracts, where
// [Classes] would read all of both. The zero value is not ready: use make.
type Tables map[[2]*wire.Schema]bool

// Equal reports whether two tables, and all that they refer to, say the same.
func (known Tables) Equal(a, b *wire.Schema) bool {
	// Each pair is assumed to be equal while the rest are compared, so that cycles end.
	var assumed [][2]*wire.Schema
	for queue := [][2]*wire.Schema{{a, b}}; len(queue) > 0; queue = queue[1:] {
		pair := queue[0]
		if known[pair] {
			continue
		}
		known[pair], assumed = true, append(assumed, pair)
		first, firstNested := DescribeTable(pair[0])
		second, secondNested := DescribeTable(pair[1])
		if first != second {
			for _, pair := range assumed {
				delete(known, pair)
			}
			return false
		}
		for i := range firstNested {
			queue = append(queue, [2]*wire.Schema{firstNested[i], secondNested[i]})
		}
	}
	return true
}
