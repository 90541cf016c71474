package shape

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// NameHint is the name, Base + Text, that an inline schema gets if its type needs one.
type NameHint struct {
	Base *names.Name // may be nil
	Text string
}

// Add returns the hint for a schema nested in the schema of h.
func (h NameHint) Add(text string) NameHint { return NameHint{h.Base, h.Text + text} }

func (b *Builder) inlineName(s *model.Schema, hint NameHint) *names.Name {
	request := names.NameRequest{Rank: names.Inline, Base: hint.Base, Text: hint.Text, Others: []string{hint.Text + "Inline"}}
	if s.GoName != "" {
		// On a property, x-go-name names the field too. It is only a second choice for its type.
		request.Others = []string{hint.Text + names.Verbatim(s.GoName)}
	}
	request.SortKey = falseFirst(s.Node == nil) + positionKey(s)
	request.Location = location(s)
	return b.Scope.Request(request)
}

// location says where a schema is written. It is empty for a derived one.
func location(s *model.Schema) string {
	if s.Node == nil {
		return ""
	}
	return s.Pos.Document() + "#" + s.Pointer
}

// componentSuffixes name the inline schemas of the other components, which operations share.
var componentSuffixes = map[string]string{
	"parameters": "Parameter", "headers": "Header", "requestBodies": "Body", "responses": "Body",
}

// chosenBodyNames returns the x-go-name of each shared response and request body, by file, section and key.
func chosenBodyNames(c *model.Contract) map[[3]string]string {
	chosen := map[[3]string]string{}
	for _, document := range c.Documents {
		for _, section := range []string{"responses", "requestBodies"} {
			if components := document.Root.Get("components").Get(section); components != nil {
				for _, m := range components.Members {
					chosen[[3]string{document.File, section, m.Key}] = m.Value.Get("x-go-name").Str()
				}
			}
		}
	}
	return chosen
}

// hintFor returns the hint from where s is written, so that schemas that inherit s do not change its name. Only a
// derived schema, which is in no source, takes the hint of its use.
func (b *Builder) hintFor(s *model.Schema, use NameHint) NameHint {
	if hint, ok := b.hints[s]; ok {
		return hint
	}
	if s.Node == nil {
		// Of schemas that were merged, the last is the most specific.
		if len(s.AllOf) > 0 {
			if hint, ok := b.hints[s.AllOf[len(s.AllOf)-1]]; ok {
				return hint
			}
		}
		return use
	}
	if steps := strings.Split(s.Pointer, "/"); len(steps) > 3 && steps[1] == "components" && componentSuffixes[steps[2]] != "" {
		suffix := componentSuffixes[steps[2]]
		use = NameHint{Text: strings.TrimSuffix(names.Verbatim(cmp.Or(b.bodyNames[[3]string{s.Pos.Document(), steps[2], steps[3]}], steps[3])), suffix) + suffix}
	}
	b.recordHints(s, use)
	return use
}

// recordHints records the hints of s and of the inline schemas inside it.
func (b *Builder) recordHints(s *model.Schema, hint NameHint) {
	b.hints[s] = hint
	within := func(child *model.Schema, text string) {
		if _, known := b.hints[child]; child != nil && child.Name == "" && !known {
			b.recordHints(child, hint.Add(text))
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

// labels names the branches of a union, each by the first feature that no other branch has. If there is only one
// branch besides null, it has no label, because it replaces the union.
func (b *Builder) labels(union *model.Schema) []string {
	branches := union.Branches()
	labels := make([]string, len(branches))
	if len(slices.DeleteFunc(slices.Clone(branches), b.onlyNull)) == 1 && union.Discriminator == nil {
		return labels
	}
	tags, keys := tagLabels(b.m.Tag(union)), b.countKeys(branches)
	for _, describe := range []func(i int, s *model.Schema) string{
		func(_ int, s *model.Schema) string { return b.namedLabel(s) },
		func(i int, _ *model.Schema) string { return tags[i] },
		func(_ int, s *model.Schema) string { return titleLabel(s) },
		func(_ int, s *model.Schema) string { return b.typeLabel(s) },
		func(_ int, s *model.Schema) string { return b.detailLabel(s, keys) },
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

// tagLabels gives each branch the first text that selects it.
func tagLabels(tag *model.Discriminator) map[int]string {
	labels := map[int]string{}
	if tag != nil {
		for _, c := range tag.Cases {
			labels[c.Branch] = cmp.Or(labels[c.Branch], names.Words(string(wire.Unquote([]byte(c.Value)))))
		}
	}
	return labels
}

// typesLabel names a set of types, unless it has them all.
func typesLabel(types wire.Types) string {
	if types|wire.Null == model.AllTypes {
		return ""
	}
	types = types.Simplified()
	var words []string
	for _, one := range []struct {
		types wire.Types
		word  string
	}{{wire.Boolean, "Bool"}, {wire.Integer, "Integer"}, {wire.Number, "Number"}, {wire.String, "String"}, {wire.Array, "List"}, {wire.Object, "Object"}} {
		if types&one.types != 0 {
			words = append(words, one.word)
		}
	}
	return strings.Join(words, "Or")
}

func (b *Builder) typeLabel(s *model.Schema) string {
	f := b.m.Flat(s)
	switch {
	case len(f.Enum) == 1 && f.Enum[0].Kind == source.String:
		return cmp.Or(names.Words(f.Enum[0].Text), "Empty")
	case f.Keywords() == 0:
		return "Other"
	}
	return typesLabel(b.m.Types(s))
}

// keyCounts says how many branches of a union require, and declare, each key.
type keyCounts struct{ required, declared map[string]int }

func (b *Builder) countKeys(branches []*model.Schema) keyCounts {
	counts := keyCounts{map[string]int{}, map[string]int{}}
	for _, s := range branches {
		for _, key := range b.m.Flat(s).Required {
			counts.required[key]++
		}
		for _, key := range b.m.Keys(b.m.Flat(s)) {
			counts.declared[key]++
		}
	}
	return counts
}

// itemsLabel names a list by its items. depth ends a list that holds itself.
func (b *Builder) itemsLabel(items *model.Schema, depth int) string {
	label := b.namedLabel(items)
	if inner := b.m.Flat(items).Items; label == "" && inner != nil && depth < 3 {
		label = b.itemsLabel(inner, depth+1)
	}
	return cmp.Or(label, b.typeLabel(items)) + "List"
}

// detailLabel names a branch by what distinguishes it from other branches of the same type.
func (b *Builder) detailLabel(s *model.Schema, counts keyCounts) string {
	f := b.m.Flat(s)
	if i := slices.IndexFunc(f.Required, func(key string) bool { return counts.required[key] == 1 }); i >= 0 {
		return "With" + names.Words(f.Required[i])
	}
	if i := slices.IndexFunc(b.m.Keys(f), func(key string) bool { return counts.declared[key] == 1 }); i >= 0 {
		return "With" + names.Words(b.m.Keys(f)[i])
	}
	switch {
	case f.Items != nil:
		return b.itemsLabel(f.Items, 0)
	case f.Enum != nil:
		return "Enum"
	case f.Format != "":
		return names.Words(f.Format)
	}
	return ""
}
