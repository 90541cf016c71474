package shape

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/model"
	"github.com/charter/charter/schemas/source"
)

// Place is where an inline schema stands. It gives the name Base + Text.
type Place struct {
	Base *names.Name // may be nil
	Text string
}

// Add returns the place of a part of p.
func (p Place) Add(text string) Place { return Place{p.Base, p.Text + text} }

func (b *Builder) wantInline(s *model.Schema, at Place) *names.Name {
	wish := names.Wish{Rank: names.Inline, Base: at.Base, Text: at.Text, Others: []string{at.Text + "Inline"}}
	if s.GoName != "" {
		// On a property, x-go-name names the field too. It is only a second choice for its type.
		wish.Others = []string{at.Text + names.Verbatim(s.GoName)}
	}
	wish.Place = rankText(s.Node == nil) + placeText(s)
	return b.Scope.Want(wish)
}

// componentSuffixes name the inline schemas of the other components, which operations share.
var componentSuffixes = map[string]string{
	"parameters": "Parameter", "headers": "Header", "requestBodies": "Body", "responses": "Body",
}

// placeOf returns where s was written, which other schemas that inherit it do not
// change. Only a schema that was written nowhere takes the place of its use.
func (b *Builder) placeOf(s *model.Schema, use Place) Place {
	if at, ok := b.places[s]; ok {
		return at
	}
	if s.Node == nil {
		// Of schemas that were merged, the last is the most specific.
		if len(s.AllOf) > 0 {
			if at, ok := b.places[s.AllOf[len(s.AllOf)-1]]; ok {
				return at
			}
		}
		return use
	}
	if steps := strings.Split(s.Pointer, "/"); len(steps) > 3 && steps[1] == "components" && componentSuffixes[steps[2]] != "" {
		suffix := componentSuffixes[steps[2]]
		use = Place{Text: strings.TrimSuffix(names.Verbatim(steps[3]), suffix) + suffix}
	}
	b.locate(s, use)
	return use
}

// locate records the places of s and of the inline schemas within it.
func (b *Builder) locate(s *model.Schema, at Place) {
	b.places[s] = at
	within := func(child *model.Schema, text string) {
		if _, known := b.places[child]; child != nil && child.Name == "" && !known {
			b.locate(child, at.Add(text))
		}
	}
	for _, part := range s.AllOf {
		within(part, "")
	}
	for _, p := range s.Properties {
		within(p.Schema, cmp.Or(names.Words(cmp.Or(p.Schema.GoName, p.Name)), "Empty"))
	}
	for _, p := range s.PatternProperties {
		within(p.Schema, "Value")
	}
	within(s.AdditionalProperties, "Value")
	for i, item := range s.PrefixItems {
		within(item, itemLabel(item, i))
	}
	within(s.Items, "Item")
	if len(s.Branches()) > 0 {
		for i, label := range b.labels(s) {
			within(s.Branches()[i], label)
		}
	}
}

func itemLabel(item *model.Schema, i int) string {
	return cmp.Or(titleLabel(item), "Item"+strconv.Itoa(i))
}

// titleLabel returns a title that is short enough for a name, or nothing.
func titleLabel(s *model.Schema) string {
	if label := names.Words(s.Title); len(label) <= 48 {
		return label
	}
	return ""
}

// labels names a union's branches, each by the first thing that sets it apart.
// The one branch beside a null has no label, as it stands in the union's place.
func (b *Builder) labels(union *model.Schema) []string {
	branches := union.Branches()
	labels := make([]string, len(branches))
	if len(slices.DeleteFunc(slices.Clone(branches), b.onlyNull)) == 1 && union.Discriminator == nil {
		return labels
	}
	tag := b.m.Tag(union)
	for _, describe := range []func(i int, s *model.Schema) string{
		func(_ int, s *model.Schema) string { return b.namedLabel(s) },
		func(i int, _ *model.Schema) string { return tagLabel(tag, i) },
		func(_ int, s *model.Schema) string { return titleLabel(s) },
		func(_ int, s *model.Schema) string { return b.typeLabel(s) },
		func(_ int, s *model.Schema) string { return b.detailLabel(s, branches) },
		func(i int, _ *model.Schema) string { return "Variant" + strconv.Itoa(i+1) },
	} {
		proposed, uses := make([]string, len(branches)), map[string]int{}
		for i, s := range branches {
			if labels[i] == "" {
				proposed[i] = describe(i, s)
			}
			uses[cmp.Or(labels[i], proposed[i])]++
		}
		for i, label := range proposed {
			if label != "" && uses[label] == 1 {
				labels[i] = label
			}
		}
	}
	return labels
}

func (b *Builder) onlyNull(s *model.Schema) bool { return b.m.Types(s) == wire.Null }

func (b *Builder) namedLabel(s *model.Schema) string {
	for s.Name == "" && len(s.Parts()) == 1 {
		s = s.Parts()[0]
	}
	if s.Name == "" {
		return ""
	}
	return names.Verbatim(cmp.Or(s.GoName, s.Name))
}

func tagLabel(tag *model.Discriminator, branch int) string {
	if tag != nil {
		for _, c := range tag.Cases {
			if text := wire.Unquote([]byte(c.Value)); c.Branch == branch && text != nil {
				return names.Words(string(text))
			}
		}
	}
	return ""
}

var typeLabels = map[wire.Types]string{
	wire.Boolean: "Bool", wire.Integer: "Integer", wire.Integer | wire.Number: "Number",
	wire.String: "String", wire.Array: "List", wire.Object: "Object",
}

func (b *Builder) typeLabel(s *model.Schema) string {
	f := b.m.Flat(s)
	switch {
	case len(f.Enum) == 1 && f.Enum[0].Kind == source.String:
		return cmp.Or(names.Words(f.Enum[0].Text), "Empty")
	case f.Keywords() == 0:
		return "Other"
	}
	return typeLabels[b.m.Types(s)&^wire.Null]
}

// detailLabel tells a branch from others of its type.
func (b *Builder) detailLabel(s *model.Schema, branches []*model.Schema) string {
	f := b.m.Flat(s)
	for _, key := range slices.Concat(f.Required, b.m.Keys(f)) {
		if !slices.ContainsFunc(branches, func(other *model.Schema) bool {
			return other != s && slices.Contains(b.m.Flat(other).Required, key)
		}) {
			return "With" + names.Words(key)
		}
	}
	switch {
	case f.Items != nil:
		return cmp.Or(b.namedLabel(f.Items), b.typeLabel(f.Items)) + "List"
	case f.Enum != nil:
		return "Enum"
	case f.Format != "":
		return names.Words(f.Format)
	}
	return ""
}
