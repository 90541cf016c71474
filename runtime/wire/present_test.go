package wire_test

import (
	"slices"
	"testing"

	"github.com/charter/charter/runtime/wire"
)

func TestVisitPropertiesFollowsTheSelectedBranch(t *testing.T) {
	branch := func(name string) *wire.Schema {
		return &wire.Schema{Advice: name, Properties: []wire.Property{{Name: "code"}}}
	}
	union := &wire.Schema{
		OneOf: []*wire.Schema{branch("card"), branch("other")},
		Tag:   &wire.Tag{Property: "kind", Cases: []wire.Case{{Value: `"card"`}}, HasDefault: true, Default: 1},
	}
	root := &wire.Schema{AdditionalProperties: &wire.Schema{Items: union}}
	var got []string
	root.VisitProperties([]byte(`{"a": [{"kind": "card", "code": 1}, {"kind": "card"}, {"code": {"code": 2}}]}`), nil, func(owner *wire.Schema, p *wire.Property) {
		got = append(got, owner.Advice+"."+p.Name)
	})
	if want := []string{"card.code", "other.code"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
