package solve

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// synonyms are the other keywords that a constraint may be written with.
var synonyms = map[string][]string{
	"type":              {"nullable"},
	"enum":              {"const"},
	"exclusiveMinimum":  {"minimum"},
	"exclusiveMaximum":  {"maximum"},
	"prefixItems":       {"items"},
	"items":             {"additionalItems", "unevaluatedItems"},
	"dependentRequired": {"dependencies"},
	"dependentSchemas":  {"dependencies"},
	"anyOf":             {"nullable"},

	"additionalProperties": {"unevaluatedProperties"},
}

// Locate returns the schema and the position at which a part of s is written:
// in s itself, or in what s refers to or extends.
func Locate(s *model.Schema, p Part) (*model.Schema, source.Position) {
	if s == nil {
		return p.Owner, p.Owner.Pos
	}
	keywords := append([]string{p.Keyword}, synonyms[p.Keyword]...)
	for _, candidate := range s.AllParts() {
		for _, keyword := range keywords {
			node := candidate.Node.Get(keyword)
			switch {
			case node == nil:
			case p.Name == "":
				return candidate, candidate.Node.KeyPos(keyword)
			case node.Get(p.Name) != nil:
				return candidate, node.KeyPos(p.Name)
			default:
				if i := slices.IndexFunc(node.Items, func(n *source.Node) bool { return n.Text == p.Name }); i >= 0 {
					return candidate, node.Items[i].Pos
				}
			}
		}
	}
	definition := Definition(s)
	return definition, definition.Pos
}

// Definition returns the schema in which a reader would look for the keywords of s. It
// follows references, and goes from a derived schema to its first part that is in a
// source.
func Definition(s *model.Schema) *model.Schema {
	for {
		switch {
		case s.Ref != nil:
			s = s.Ref
		case s.Pos.File == "" && len(s.AllOf) > 0:
			s = s.AllOf[0]
		default:
			return s
		}
	}
}
