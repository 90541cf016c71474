package emit

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/lazyregexp"
)

const (
	maxLabelDepth  = 2 // of nested tables
	maxLabelValues = 3 // keys or enum values
)

// sharedName names a table that belongs to no type by what it accepts, as in
// sharedIntegerMin1Max100. If the words do not say everything, as with a pattern,
// a hash follows. The name depends only on the table, so other schemas never change it.
func (t *tables) sharedName(entry *tableEntry) string {
	label, complete := t.label(entry.table, 0)
	if complete {
		return "shared" + label
	}
	return "shared" + label + "_" + entry.digest[:6]
}

var lowerWord = lazyregexp.New(`^"[a-z]+"$`)

// label describes s in words, and reports whether they cover all its keywords.
func (t *tables) label(s *wire.Schema, depth int) (label string, complete bool) {
	s = t.shared(s)
	if name := t.declared[s].name; name != "" {
		return strings.TrimPrefix(name, schemaPrefix), true
	}
	if name := t.schemaNames[s]; name != "" || depth > maxLabelDepth {
		return names.Words(name), false
	}
	label, complete = strings.Join(typeNames(s.Types), "Or")+names.Words(s.Format), true
	add := func(when bool, words string) {
		if when {
			label += words
		}
	}
	addRange := func(r wire.Range, unit string) {
		add(r.Min > 0, "Min"+unit+strconv.Itoa(r.Min))
		add(r.HasMax, "Max"+unit+strconv.Itoa(r.Max))
	}
	addNested := func(words string, nested *wire.Schema) {
		if nested != nil {
			inner, innerComplete := t.label(nested, depth+1)
			label, complete = label+words+inner, complete && innerComplete
		}
	}
	add(s.Version, "Version")
	add(s.Never, "Never")
	add(s.Minimum != "", "Min"+names.Spelled(s.Minimum))
	add(s.ExclusiveMinimum != "", "Above"+names.Spelled(s.ExclusiveMinimum))
	add(s.Maximum != "", "Max"+names.Spelled(s.Maximum))
	add(s.ExclusiveMaximum != "", "Below"+names.Spelled(s.ExclusiveMaximum))
	add(s.MultipleOf != "", "MultipleOf"+names.Spelled(s.MultipleOf))
	addRange(s.Length, "Length")
	add(s.Pattern != "", "Pattern")
	for i, value := range s.Enum {
		add(i == 0, "Enum")
		add(i < maxLabelValues, shortWords(value))
		complete = complete && i < maxLabelValues && lowerWord.MatchString(value) && shortWords(value) != ""
	}
	for i, p := range s.Properties {
		add(i == 0, "With")
		add(i < maxLabelValues, shortWords(p.Name))
	}
	add(len(s.OneOf)+len(s.AnyOf) > 0, "Union")
	add(s.UniqueItems, "Unique")
	addRange(s.ItemCount, "Items")
	addNested("Of", s.Items)
	if len(s.Properties) == 0 {
		addNested("Values", s.AdditionalProperties)
	}
	add(s.OrNull, "Nullable")
	addNested("", s.Ref)

	covered := wire.Schema{
		Types: s.Types, Format: s.Format, Version: s.Version, Never: s.Never, Length: s.Length, Enum: s.Enum,
		Minimum: s.Minimum, ExclusiveMinimum: s.ExclusiveMinimum, Maximum: s.Maximum, ExclusiveMaximum: s.ExclusiveMaximum, MultipleOf: s.MultipleOf,
		UniqueItems: s.UniqueItems, ItemCount: s.ItemCount, Items: s.Items, AdditionalProperties: s.AdditionalProperties, OrNull: s.OrNull, Ref: s.Ref,
	}
	return cmp.Or(label, "Any"), complete && len(setFields(reflect.ValueOf(s).Elem())) == len(setFields(reflect.ValueOf(&covered).Elem()))
}

// shortWords returns a key or a JSON value as part of a name, or nothing if it is too long for that.
func shortWords(text string) string {
	if words := names.Words(strings.Trim(text, `"`)); len(words) <= 20 {
		return words
	}
	return ""
}
