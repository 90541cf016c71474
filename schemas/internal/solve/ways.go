package solve

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// way is one case of a choice: schemas to satisfy, and what no schema can say.
type way struct {
	must []*model.Schema
	demands
}

// demands are the constraints that arise only from negation.
type demands struct {
	notValues    []*source.Node // scalars
	notPatterns  []string
	notFormats   []string
	notMultiples []string
	someItems    []quota
	someKeys     []someKey
	duplicates   bool
	// loose is set where the demands are weaker than what they stand for.
	loose bool
}

func (d *demands) add(more demands) {
	d.notValues = append(slices.Clip(d.notValues), more.notValues...)
	d.notPatterns = append(slices.Clip(d.notPatterns), more.notPatterns...)
	d.notFormats = append(slices.Clip(d.notFormats), more.notFormats...)
	d.notMultiples = append(slices.Clip(d.notMultiples), more.notMultiples...)
	d.someItems = append(slices.Clip(d.someItems), more.someItems...)
	d.someKeys = append(slices.Clip(d.someKeys), more.someKeys...)
	d.duplicates = d.duplicates || more.duplicates
	d.loose = d.loose || more.loose
}

func must(schemas ...*model.Schema) way { return way{must: schemas} }

func demand(d demands) []way { return []way{{demands: d}} }

func (sp *Space) demandSchema(s model.Schema) []way { return []way{must(sp.Derive(s))} }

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

// open returns the branches of a union that may accept a value of kind.
func (sp *Space) open(union Part, kind wire.Types) []*model.Schema {
	return slices.DeleteFunc(slices.Clone(sp.Selected(union)), func(b *model.Schema) bool { return sp.Kinds(b)&kind == 0 })
}

// waysToMeet returns the cases in which a union, a conditional or a dependency holds.
func (sp *Space) waysToMeet(p Part, kind wire.Types) (ways []way) {
	switch p.Keyword {
	case "then":
		return []way{must(sp.Not(p.Owner.If)), must(p.Owner.If, p.Child)}
	case "else":
		return []way{must(p.Owner.If), must(sp.Not(p.Owner.If), p.Child)}
	case "dependentRequired":
		return []way{must(sp.present(p.Name), sp.present(p.Value)), must(sp.absent(p.Name))}
	case "dependentSchemas":
		return []way{must(sp.present(p.Name), p.Child), must(sp.absent(p.Name))}
	}
	branches := sp.open(p, kind)
	negated := sp.notEach(branches)
	for i, branch := range branches {
		w := must(branch)
		if exclusive(p, kind) {
			w.must = slices.Concat(w.must, negated[:i], negated[i+1:])
		}
		ways = append(ways, w)
	}
	return ways
}

type kindOfPart struct {
	Part
	kind wire.Types
	meet bool
}

// waysTo returns the cases in which a value of kind meets p, or else fails it.
// Between them they cover all such values.
func (sp *Space) waysTo(meet bool, p Part, kind wire.Types) []way {
	if !meet && p.kinds()&kind == 0 {
		return nil
	}
	key := kindOfPart{p, kind, meet}
	ways, ok := sp.ways[key]
	if !ok {
		if meet {
			ways = sp.waysToMeet(p, kind)
		} else {
			ways = sp.waysToFail(p, kind)
		}
		sp.ways[key] = ways
	}
	return ways
}

func (sp *Space) waysToFail(p Part, kind wire.Types) []way {
	switch p.Keyword {
	case False, "type":
		return []way{{}}
	case "enum":
		return []way{sp.unlisted(p.Owner.Enum, kind)}
	case "allOf":
		return []way{must(sp.Not(p.Child))}
	case "not":
		return []way{must(p.Child)}
	case "then":
		return []way{must(p.Owner.If, sp.Not(p.Child))}
	case "else":
		return []way{must(sp.Not(p.Owner.If), sp.Not(p.Child))}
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

func (sp *Space) failUnion(p Part, kind wire.Types) []way {
	branches := sp.open(p, kind)
	ways := []way{must(sp.notEach(branches)...)}
	if exclusive(p, kind) {
		for i := 1; i < len(branches); i++ {
			ways = append(ways, must(branches[i], sp.Derive(model.Schema{AnyOf: branches[:i]})))
		}
	}
	return ways
}

func (sp *Space) unlisted(values []*source.Node, kind wire.Types) (w way) {
	for _, value := range values {
		switch {
		case model.TypeOf(value)&kind == 0:
		case kind == wire.Array || kind == wire.Object:
			w.must = append(w.must, sp.Not(sp.spell(value)))
		default:
			w.notValues = append(w.notValues, value)
		}
	}
	return w
}

// spell returns the schema of one array or object, member by member.
func (sp *Space) spell(value *source.Node) *model.Schema {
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

func (sp *Space) failScalar(p Part) []way {
	o := p.Owner
	notVersion := demand(demands{notFormats: []string{Version}})
	switch p.Keyword {
	case Version:
		return notVersion
	case "format":
		return demand(demands{notFormats: []string{p.Value}})
	case "pattern":
		return demand(demands{notPatterns: []string{p.Value}})
	case "minLength":
		return sp.demandSchema(model.Schema{Length: atMost(o.Length.Min - 1)})
	case "maxLength":
		return sp.demandSchema(model.Schema{Length: above(o.Length.Max)})
	}
	ways := sp.demandSchema(bound(o, opposite[p.Keyword], p.Value))
	if p.Keyword == "multipleOf" {
		ways[0].notMultiples = []string{p.Value}
	}
	if o.Version {
		ways = append(ways, notVersion...)
	}
	return ways
}

// above returns the counts past n. The largest int stays, since nothing is that long.
func above(n int) model.Range { return model.Range{Min: max(n, n+1)} }

func (sp *Space) failArray(p Part) []way {
	o := p.Owner
	switch p.Keyword {
	case "prefixItems":
		return sp.demandSchema(model.Schema{PrefixItems: append(sp.anys(p.Index), sp.Not(p.Child)), ItemCount: above(p.Index)})
	case "minItems":
		return sp.demandSchema(model.Schema{ItemCount: atMost(o.ItemCount.Min - 1)})
	case "maxItems":
		return sp.demandSchema(model.Schema{ItemCount: above(o.ItemCount.Max)})
	case "uniqueItems":
		return demand(demands{duplicates: true})
	case "contains":
		var ways []way
		if count := o.Contains.Count; count.Min == 1 {
			ways = sp.demandSchema(model.Schema{Items: sp.Not(p.Child)})
		} else if count.Min > 1 {
			ways = sp.demandSchema(model.Schema{Contains: &model.Contains{Schema: p.Child, Count: atMost(count.Min - 1)}})
		}
		if count := o.Contains.Count; count.HasMax {
			ways = append(ways, demand(demands{someItems: []quota{{schema: p.Child, count: above(count.Max)}}})...)
		}
		return ways
	}
	some := quota{schema: sp.Not(p.Child), from: len(o.PrefixItems), count: above(0)}
	return demand(demands{someItems: []quota{some}, loose: p.Keyword == "unevaluatedItems"})
}

func (sp *Space) failObject(p Part) []way {
	switch o := p.Owner; p.Keyword {
	case "properties":
		return []way{must(sp.property(p.Name, sp.Not(p.Child)), sp.present(p.Name))}
	case "required":
		return []way{must(sp.absent(p.Name))}
	case "minProperties":
		return sp.demandSchema(model.Schema{PropertyCount: atMost(o.PropertyCount.Min - 1)})
	case "maxProperties":
		return sp.demandSchema(model.Schema{PropertyCount: above(o.PropertyCount.Max)})
	case "dependentRequired":
		return []way{must(sp.present(p.Name), sp.absent(p.Value))}
	case "dependentSchemas":
		return []way{must(sp.present(p.Name), sp.Not(p.Child))}
	case "propertyNames":
		return demand(demands{someKeys: []someKey{{sp.Not(p.Child), sp.Any}}})
	}
	return demand(demands{someKeys: []someKey{{sp.Keys(p), sp.Not(p.Child)}}, loose: p.Keyword == "unevaluatedProperties"})
}

// Keys returns the schema of the keys that a patternProperties part governs,
// or for any other part, of the keys that its owner neither names nor matches.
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
