package solve

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// option is one case of a choice: schemas to satisfy, and conditions that no schema can express.
type option struct {
	must []*model.Schema
	// siblings are to be satisfied too: the negations of the branches before and after one of a oneOf.
	// All the options of the union share their array.
	siblings [2][]*model.Schema
	conditions
}

// conditions are the constraints that arise only from negation.
type conditions struct {
	notValues    []*source.Node // scalars
	notPatterns  []string
	notFormats   []string
	notMultiples []string
	items        []quota
	members      []memberCondition
	duplicates   bool
	// approximate is set if the conditions allow more than the real constraint, so a value must be checked again.
	approximate bool
}

func (d *conditions) add(more conditions) {
	d.notValues = append(slices.Clip(d.notValues), more.notValues...)
	d.notPatterns = append(slices.Clip(d.notPatterns), more.notPatterns...)
	d.notFormats = append(slices.Clip(d.notFormats), more.notFormats...)
	d.notMultiples = append(slices.Clip(d.notMultiples), more.notMultiples...)
	d.items = append(slices.Clip(d.items), more.items...)
	d.members = append(slices.Clip(d.members), more.members...)
	d.duplicates = d.duplicates || more.duplicates
	d.approximate = d.approximate || more.approximate
}

func must(schemas ...*model.Schema) option { return option{must: schemas} }

func withConditions(d conditions) []option { return []option{{conditions: d}} }

func (sp *Space) withSchema(s model.Schema) []option { return []option{must(sp.Derive(s))} }

func (sp *Space) present(key string) *model.Schema {
	return sp.Derive(model.Schema{Required: []string{key}})
}

func (sp *Space) absent(key string) *model.Schema { return sp.property(key, sp.never) }

func (sp *Space) notEach(schemas []*model.Schema) []*model.Schema {
	negated := make([]*model.Schema, len(schemas))
	for i, s := range schemas {
		negated[i] = sp.Not(s)
	}
	return negated
}

// exclusive reports whether a value of kind must be kept from matching two branches.
func exclusive(union Part, kind wire.Types) bool {
	return union.Keyword == "oneOf" && (union.Discriminator() == nil || kind != wire.Object)
}

// candidateBranches returns the branches of a union that may accept a value of kind.
func (sp *Space) candidateBranches(union Part, kind wire.Types) []*model.Schema {
	return slices.DeleteFunc(slices.Clone(sp.Selected(union)), func(b *model.Schema) bool { return sp.Kinds(b)&kind == 0 })
}

// optionsToSatisfy returns the cases in which a union, a conditional or a dependency is satisfied.
func (sp *Space) optionsToSatisfy(p Part, kind wire.Types) (options []option) {
	switch p.Keyword {
	case "then":
		return []option{must(sp.Not(p.Owner.If)), must(p.Owner.If, p.Child)}
	case "else":
		return []option{must(p.Owner.If), must(sp.Not(p.Owner.If), p.Child)}
	case "dependentRequired":
		return []option{must(sp.present(p.Name), sp.present(p.Value)), must(sp.absent(p.Name))}
	case "dependentSchemas":
		return []option{must(sp.present(p.Name), p.Child), must(sp.absent(p.Name))}
	}
	branches := sp.candidateBranches(p, kind)
	negated := sp.notEach(branches)
	for i, branch := range branches {
		opt := must(branch)
		if exclusive(p, kind) {
			opt.siblings = [2][]*model.Schema{negated[:i], negated[i+1:]}
		}
		options = append(options, opt)
	}
	return options
}

type optionsKey struct {
	Part
	kind    wire.Types
	satisfy bool
}

// optionsFor returns the cases in which a value of kind satisfies p, or fails it if
// satisfy is false. Together they cover all such values.
func (sp *Space) optionsFor(satisfy bool, p Part, kind wire.Types) []option {
	if !satisfy && p.kinds()&kind == 0 {
		return nil
	}
	key := optionsKey{p, kind, satisfy}
	options, ok := sp.optionCache[key]
	if !ok {
		if satisfy {
			options = sp.optionsToSatisfy(p, kind)
		} else {
			options = sp.optionsToFail(p, kind)
		}
		sp.optionCache[key] = options
	}
	return options
}

func (sp *Space) optionsToFail(p Part, kind wire.Types) []option {
	switch p.Keyword {
	case False, "type":
		return []option{{}}
	case "enum":
		return []option{sp.excludeValues(p.Owner.Enum, kind)}
	case "allOf":
		return []option{must(sp.Not(p.Child))}
	case "not":
		return []option{must(p.Child)}
	case "then":
		return []option{must(p.Owner.If, sp.Not(p.Child))}
	case "else":
		return []option{must(sp.Not(p.Owner.If), sp.Not(p.Child))}
	case "anyOf", "oneOf":
		return sp.failUnion(p, kind)
	}
	switch kind {
	case wire.Array:
		return sp.failArray(p)
	case wire.Object:
		return sp.failObject(p)
	}
	return sp.failScalar(p)
}

func (sp *Space) failUnion(p Part, kind wire.Types) []option {
	branches := sp.candidateBranches(p, kind)
	options := []option{must(sp.notEach(branches)...)}
	if exclusive(p, kind) {
		for i := 1; i < len(branches); i++ {
			options = append(options, must(branches[i], sp.Derive(model.Schema{AnyOf: branches[:i]})))
		}
	}
	return options
}

func (sp *Space) excludeValues(values []*source.Node, kind wire.Types) (opt option) {
	for _, value := range values {
		switch {
		case model.TypeOf(value)&kind == 0:
		case kind == wire.Array || kind == wire.Object:
			opt.must = append(opt.must, sp.Not(sp.exactSchema(value)))
		default:
			opt.notValues = append(opt.notValues, value)
		}
	}
	return opt
}

// exactSchema returns the schema of one array or object, member by member.
func (sp *Space) exactSchema(value *source.Node) *model.Schema {
	exactly := func(n *source.Node) *model.Schema { return sp.Derive(model.Schema{Enum: []*source.Node{n}}) }
	s := model.Schema{Types: model.TypeOf(value), ItemCount: atMost(len(value.Items)), PropertyCount: atMost(len(value.Members))}
	s.ItemCount.Min = len(value.Items)
	for _, item := range value.Items {
		s.PrefixItems = append(s.PrefixItems, exactly(item))
	}
	for _, m := range value.Members {
		s.Properties = append(s.Properties, model.Property{Name: m.Key, Schema: exactly(m.Value)})
		s.Required = append(s.Required, m.Key)
	}
	return sp.Derive(s)
}

var opposite = map[string]string{
	"minimum": "exclusiveMaximum", "exclusiveMinimum": "maximum",
	"maximum": "exclusiveMinimum", "exclusiveMaximum": "minimum",
}

func (sp *Space) failScalar(p Part) []option {
	o := p.Owner
	notVersion := withConditions(conditions{notFormats: []string{Version}})
	switch p.Keyword {
	case Version:
		return notVersion
	case "format":
		return withConditions(conditions{notFormats: []string{p.Value}})
	case "pattern":
		return withConditions(conditions{notPatterns: []string{p.Value}})
	case "minLength":
		return sp.withSchema(model.Schema{Length: atMost(o.Length.Min - 1)})
	case "maxLength":
		return sp.withSchema(model.Schema{Length: above(o.Length.Max)})
	}
	options := sp.withSchema(bound(o, opposite[p.Keyword], p.Value))
	if p.Keyword == "multipleOf" {
		options[0].notMultiples = []string{p.Value}
	}
	if o.Version {
		options = append(options, notVersion...)
	}
	return options
}

// above returns the counts greater than n. For the largest int it includes n, since no value is that long.
func above(n int) model.Range { return model.Range{Min: max(n, n+1)} }

func (sp *Space) failArray(p Part) []option {
	o := p.Owner
	switch p.Keyword {
	case "prefixItems":
		return sp.withSchema(model.Schema{PrefixItems: append(sp.anys(p.Index), sp.Not(p.Child)), ItemCount: above(p.Index)})
	case "minItems":
		return sp.withSchema(model.Schema{ItemCount: atMost(o.ItemCount.Min - 1)})
	case "maxItems":
		return sp.withSchema(model.Schema{ItemCount: above(o.ItemCount.Max)})
	case "uniqueItems":
		return withConditions(conditions{duplicates: true})
	case "contains":
		var options []option
		if count := o.Contains.Count; count.Min == 1 {
			options = sp.withSchema(model.Schema{Items: sp.Not(p.Child)})
		} else if count.Min > 1 {
			options = sp.withSchema(model.Schema{Contains: &model.Contains{Schema: p.Child, Count: atMost(count.Min - 1)}})
		}
		if count := o.Contains.Count; count.HasMax {
			options = append(options, withConditions(conditions{items: []quota{{schema: p.Child, count: above(count.Max)}}})...)
		}
		return options
	}
	some := quota{schema: sp.Not(p.Child), from: len(o.PrefixItems), count: above(0)}
	return withConditions(conditions{items: []quota{some}, approximate: p.Keyword == "unevaluatedItems"})
}

func (sp *Space) failObject(p Part) []option {
	switch o := p.Owner; p.Keyword {
	case "properties":
		return []option{must(sp.property(p.Name, sp.Not(p.Child)), sp.present(p.Name))}
	case "required":
		return []option{must(sp.absent(p.Name))}
	case "minProperties":
		return sp.withSchema(model.Schema{PropertyCount: atMost(o.PropertyCount.Min - 1)})
	case "maxProperties":
		return sp.withSchema(model.Schema{PropertyCount: above(o.PropertyCount.Max)})
	case "dependentRequired":
		return []option{must(sp.present(p.Name), sp.absent(p.Value))}
	case "dependentSchemas":
		return []option{must(sp.present(p.Name), sp.Not(p.Child))}
	case "propertyNames":
		return withConditions(conditions{members: []memberCondition{{sp.Not(p.Child), sp.Any}}})
	}
	return withConditions(conditions{members: []memberCondition{{sp.Keys(p), sp.Not(p.Child)}}, approximate: p.Keyword == "unevaluatedProperties"})
}

// Keys returns the schema of the keys that a patternProperties part matches. For any other
// part, it is the keys that its owner neither names nor matches.
func (sp *Space) Keys(p Part) *model.Schema {
	if p.Keyword == "patternProperties" {
		return sp.Derive(model.Schema{Types: wire.String, Pattern: p.Name})
	}
	var names []string
	for _, property := range p.Owner.Properties {
		names = append(names, property.Name)
	}
	all := []*model.Schema{sp.otherThan(names)}
	for _, matched := range p.Owner.PatternProperties {
		all = append(all, sp.Not(sp.Derive(model.Schema{Pattern: matched.Name})))
	}
	return sp.All(all...)
}

// otherThan returns the schema of all strings but these.
func (sp *Space) otherThan(names []string) *model.Schema {
	if len(names) == 0 {
		return sp.strings
	}
	nodes := make([]*source.Node, len(names))
	for i, name := range names {
		nodes[i] = &source.Node{Kind: source.String, Text: name}
	}
	return sp.Derive(model.Schema{Types: wire.String, Not: sp.Derive(model.Schema{Enum: nodes})})
}
