package wire

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestTypeNames(t *testing.T) {
	names := allTypes.Names()
	if got := strings.Join(names, " "); got != "object array string number integer boolean null" {
		t.Errorf("got the names %s", got)
	}
	for _, name := range names {
		if types, ok := ParseType(name); !ok || !slices.Equal(types.Names(), []string{name}) {
			t.Errorf("%s was parsed as %v, %t", name, types, ok)
		}
	}
	if types, ok := ParseType("String"); ok {
		t.Errorf("a name in the wrong case was parsed as %v", types)
	}
	if got := (Null | Integer | Number | Array).String(); got != "an array or a number or null" {
		t.Errorf("got %q", got)
	}
}

func TestApplicableFollowsOnlySchemasOfTheSameValue(t *testing.T) {
	root, other := &Schema{Advice: "root"}, &Schema{Advice: "other", Types: Boolean}
	root.Items, root.AnyOf = other, []*Schema{nil, {Advice: "branch", Ref: root, OrNull: true}}
	root.MultiPass = &MultiPass{
		Not: other, If: other, Contains: other,
		AllOf: []*Schema{{Advice: "allOf", Types: String}}, Then: &Schema{Advice: "then", Minimum: "1"}, Else: &Schema{Advice: "else"},
		Dependencies: []Dependency{{Schema: &Schema{Advice: "dependent"}}, {}},
	}
	var names []string
	for _, s := range root.Applicable() {
		names = append(names, s.Advice)
	}
	if got := strings.Join(names, " "); got != "root branch allOf then else dependent" {
		t.Errorf("got %s", got)
	}
	if got := root.IntendedTypes(); got != Array|Null|String|Number {
		t.Errorf("got the types %v", got)
	}
}

func TestForbiddenPropertiesOfAChildThatWasPreparedFirst(t *testing.T) {
	child := &Schema{Properties: []Property{{Name: "id", ReadOnly: true}}}
	for _, s := range []*Schema{child, {Items: &Schema{Items: child}}} {
		if !s.hasForbiddenProperties(Request) || s.hasForbiddenProperties(Response) || s.hasForbiddenProperties(Neutral) {
			t.Error("a readOnly property must be forbidden in a request, and only there")
		}
	}
}

// A new field of Schema must be added to HasConstraints, or to this list.
func TestHasConstraintsSeesEveryKeyword(t *testing.T) {
	exempt := []string{"BranchNames", "Ref", "OrNull", "Advice", "Types", "Tag", "AdditionalReadOnly", "AdditionalWriteOnly"}
	for field := range reflect.TypeFor[Schema]().Fields() {
		if !field.IsExported() {
			continue
		}
		s := new(Schema)
		switch v := reflect.ValueOf(s).Elem().FieldByIndex(field.Index); v.Kind() {
		case reflect.Bool:
			v.SetBool(true)
		case reflect.String:
			v.SetString("1")
		case reflect.Uint8:
			v.SetUint(1)
		case reflect.Slice:
			v.Set(reflect.MakeSlice(field.Type, 1, 1))
		case reflect.Pointer:
			v.Set(reflect.New(field.Type.Elem()))
		default:
			v.Set(reflect.ValueOf(Range{Min: 1}))
		}
		if want := !slices.Contains(exempt, field.Name); s.HasConstraints() != want {
			t.Errorf("%s: want %t", field.Name, want)
		}
	}
}
