package compat

import (
	"cmp"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/solve"
)

// Names indexes the named schemas of one revision.
type Names struct {
	byLocation map[[2]string]*model.Schema // by file and pointer
	byName     map[string][]*model.Schema
}

// NewNames indexes a contract's named schemas.
func NewNames(c *model.Contract) *Names {
	n := &Names{byLocation: map[[2]string]*model.Schema{}, byName: map[string][]*model.Schema{}}
	for _, s := range c.Schemas {
		n.byLocation[[2]string{s.Pos.Document(), s.Pointer}] = s
		n.byName[s.Name] = append(n.byName[s.Name], s)
	}
	return n
}

// Rename gives s the name of its successor.
func (n *Names) Rename(s, successor *model.Schema) {
	if successor.Name != "" {
		n.byLocation[[2]string{s.Pos.Document(), s.Pointer}] = successor
	}
}

// Counterpart returns the schema with the same name as s, which is from another revision, or nil. If
// there are several, it is the one whose path has the longest suffix in common with that of s.
func (n *Names) Counterpart(s *model.Schema) (best *model.Schema) {
	longest := -1
	for _, candidate := range n.byName[s.Name] {
		a, b, common := candidate.Pos.Document()+"#"+candidate.Pointer, s.Pos.Document()+"#"+s.Pointer, 0
		for common < min(len(a), len(b)) && a[len(a)-1-common] == b[len(b)-1-common] {
			common++
		}
		if common > longest {
			best, longest = candidate, common
		}
	}
	return best
}

// Enclosing returns the named schema that s is written in, or nil, and the pointer from there to s.
func (n *Names) Enclosing(s *model.Schema) (*model.Schema, string) {
	for end := len(s.Pointer); end >= 0; end = strings.LastIndex(s.Pointer[:end], "/") {
		if named := n.byLocation[[2]string{s.Pos.Document(), s.Pointer[:end]}]; named != nil {
			return named, s.Pointer[end:]
		}
	}
	return nil, ""
}

// Subject names s by the named schema that it is written in, as in Order.items[]. It is "" if there is none.
func (n *Names) Subject(s *model.Schema) string {
	named, pointer := n.Enclosing(s)
	if named == nil {
		return ""
	}
	return named.Name + valuePath(pointer)
}

// valuePath turns a pointer into a schema into a path into its values, such as .items[].
func valuePath(pointer string) (path string) {
	tokens := source.Tokens(pointer)
	for i := 0; i < len(tokens); i++ {
		next := ""
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch tokens[i] {
		case "properties":
			path, i = path+"."+next, i+1
		case "patternProperties":
			path, i = path+".*("+next+")", i+1
		case "prefixItems":
			path, i = path+"["+next+"]", i+1
		case "dependentSchemas", "dependencies":
			i++
		case "additionalProperties", "unevaluatedProperties":
			path += ".*"
		case "items", "additionalItems", "unevaluatedItems", "contains":
			path += "[]"
		}
	}
	return path
}

// owners returns, for each revision, the schema that declares the part and its position. It is nil for
// a revision without the part.
func (g *graph) owners(p *pair, written [2]*model.Schema, part solve.Part) (owners [2]*model.Schema, at [2]source.Position) {
	for s, schema := range written {
		if _, has := g.find(p.views[s], part); schema != nil && (has || part.Owner == nil && part.Name == "") {
			owners[s], at[s] = solve.Locate(schema, part)
		}
	}
	return owners, at
}

// locate returns the name of the schema that has the part, and its position in the new revision. With
// a zero part, it locates the schema itself.
func (g *graph) locate(p *pair, written [2]*model.Schema, part solve.Part) (subject string, pos source.Position) {
	owners, at := g.owners(p, written, part)
	pos = at[after]
	for _, s := range []side{after, before} {
		if owners[s] == nil || subject != "" {
			continue
		}
		named, pointer := g.names[s].Enclosing(owners[s])
		if named == nil {
			continue
		}
		subject = named.Name + valuePath(pointer)
		if now := g.names[after].Counterpart(named); pos.File == "" && now != nil && now.Node.At(pointer) != nil {
			pos = now.Pos
			if pointer != "" {
				pos = now.Node.Locate(pointer)
			}
		}
	}
	if pos.File == "" && written[after] != nil {
		pos = solve.Definition(written[after]).Pos
	}
	return cmp.Or(subject, p.subject), cmp.Or(pos, p.pos)
}

// find returns the part of view that is about the same thing as like.
func (g *graph) find(view *model.Schema, like solve.Part) (solve.Part, bool) {
	if like.Keyword == "" {
		return like, false
	}
	for _, part := range g.Parts(view) {
		if part.Keyword == like.Keyword && part.Name == like.Name && (like.Keyword != "dependentRequired" || part.Value == like.Value) {
			return part, true
		}
	}
	return solve.Part{}, false
}
