package diff

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// A parameter is text, and its schema also says which JSON value a text means. So a schema that
// accepts more can still give the handler another value. This file finds those cases.

const containers = wire.Array | wire.Object

// spellings has, for each type other than string, the texts that a server can read as that type.
var spellings = []struct {
	types   wire.Types
	pattern string
}{
	{wire.Integer | wire.Number, `^-?[0-9][0-9.eE+-]*$`},
	{wire.Boolean, `^(true|false)$`},
	{wire.Array, `^\[[\s\S]*\]\s*$`},
	{wire.Object, `^\{[\s\S]*\}\s*$`},
}

// readingComparison compares how two revisions of a parameter read their text.
type readingComparison struct {
	*comparison
	*solve.Solver
	// delimited is whether the items of a list share one text, and commas whether commas separate them.
	delimited, commas bool
	cookie            bool
	seen              map[[2]*model.Schema]bool
}

// rereading returns why a text that both revisions of a parameter accept may mean different values, or "".
// The reason is hashed into IDs, so its words must never change.
func (p operationPart) rereading(old, now *model.Parameter) string {
	space := p.spaces[p.role]
	emptyIsAbsent := func(q *model.Parameter) bool {
		return q.AllowEmptyValue && !space.Accepts([]byte(`""`), q.Schema) && (p.readAs(q.Schema)&containers == 0 || mediatype.IsJSON(q.MediaType))
	}
	switch {
	case emptyIsAbsent(old) && now.AllowEmptyValue && !emptyIsAbsent(now):
		return "an empty one was absent"
	case !old.AllowEmptyValue && emptyIsAbsent(now) && p.readAs(old.Schema)&(wire.Null|wire.String|containers) == wire.Null:
		return "an empty one was null"
	case space.Same(old.Schema, now.Schema) || mediatype.IsJSON(now.MediaType):
		return ""
	}
	_, wasOpen := p.queryKeys(old)
	if _, isOpen := p.queryKeys(now); wasOpen && !isOpen && space.View(now.Schema).AdditionalProperties == nil && space.Kinds(now.Schema)&wire.Object != 0 {
		return "it no longer takes undeclared keys"
	}
	r := readingComparison{comparison: p.comparison, Solver: space.Solver(0), cookie: old.In == "cookie", seen: map[[2]*model.Schema]bool{}}
	r.delimited = old.Style != "deepObject" && (!old.Explode || old.In != "query" && old.Style != "matrix")
	r.commas = r.delimited && !strings.HasSuffix(old.Style, "Delimited") && (old.Style != "label" || !old.Explode)
	return r.compare(old.Schema, now.Schema, true)
}

// readAs returns the types that a server reads the texts of s as.
func (c *comparison) readAs(s *model.Schema) wire.Types {
	types := c.compiler.Schema(s).IntendedTypes()
	if types&^wire.Null == 0 {
		types |= wire.String
	}
	if types&(wire.Integer|wire.Number) != 0 {
		types |= wire.Integer | wire.Number
	}
	return types
}

// compare leaves out the cases in which now rejects a type of old, since those are breaks already.
func (r *readingComparison) compare(old, now *model.Schema, whole bool) string {
	if r.Same(old, now) || r.seen[[2]*model.Schema{old, now}] || r.Kinds(old)&r.readAs(old)&^r.Kinds(now) != 0 {
		return ""
	}
	r.seen[[2]*model.Schema{old, now}] = true
	a, b := r.readAs(old), r.readAs(now)
	switch lost, gained := a&^b&r.Kinds(old), b&^a; {
	case lost != 0:
		return "what was " + lost.String() + " is not read as such"
	case a&wire.Null != 0 && gained&wire.String != 0:
		return "what was null is a string"
	case a&wire.String != 0 && gained&containers != 0 && whole && r.delimited:
		return "a text with a delimiter is split"
	case gained&containers != 0 && whole && r.cookie:
		return "a repeated cookie is no longer ignored"
	case a&containers != 0 && gained&^wire.Null != 0:
		return "what was " + (a & containers).String() + " may be " + gained.String()
	}
	for _, spelling := range spellings {
		if a&wire.String == 0 || b&spelling.types == 0 {
			continue
		}
		added := []*model.Schema{now, r.Derive(model.Schema{Types: spelling.types})}
		if a&spelling.types != 0 {
			added = append(added, r.Not(old))
		}
		if !r.Disjoint(added...) && !r.Disjoint(old, r.Derive(model.Schema{Types: wire.String, Pattern: spelling.pattern})) {
			return "what was a string may be " + spelling.types.String()
		}
	}
	return r.compareInner(old, now, whole)
}

func (r *readingComparison) compareInner(old, now *model.Schema, whole bool) (reason string) {
	for _, a := range r.applicable(old) {
		for _, b := range r.applicable(now) {
			if r.Kinds(a)&r.Kinds(b)&r.readAs(a)&wire.Array != 0 && len(a.Branches())+len(b.Branches()) == 0 {
				if whole && r.commas && !r.mayHaveComma(a.Items) && r.mayHaveComma(b.Items) {
					return "an escaped comma no longer separates items"
				}
				if whole && !r.delimited && r.readAs(cmp.Or(b.Items, r.Any))&^r.readAs(cmp.Or(a.Items, r.Any))&wire.String != 0 && r.Kinds(a.Items)&^r.Kinds(b.Items) == 0 {
					return "an empty one was an empty list"
				}
				for i := range max(len(a.PrefixItems), len(b.PrefixItems)) + 1 {
					reason = cmp.Or(reason, r.compare(cmp.Or(a.Item(i), r.Any), cmp.Or(b.Item(i), r.Any), false))
				}
			}
			for _, property := range a.Properties {
				if other := r.Member(b, property.Name); other != nil {
					reason = cmp.Or(reason, r.compare(property.Schema, other, false))
				}
			}
			if a.AdditionalProperties != nil && len(b.Branches()) == 0 && r.Kinds(b)&wire.Object != 0 {
				reason = cmp.Or(reason, r.compare(a.AdditionalProperties, cmp.Or(b.AdditionalProperties, r.Any), false))
			}
		}
	}
	return reason
}

// applicable returns s flat, and the flat schemas that may apply to the same value.
func (c *comparison) applicable(s *model.Schema) []*model.Schema {
	flat := c.compiler.Merger.Flat(s)
	return append([]*model.Schema{flat}, c.compiler.Merger.Possible(flat)...)
}

// mayHaveComma reports whether a server assumes that a valid item can contain a comma.
func (r *readingComparison) mayHaveComma(item *model.Schema) bool {
	return r.compiler.Schema(item).IntendedTypes() == 0 || slices.ContainsFunc(r.applicable(item), func(s *model.Schema) bool {
		if s.Enum != nil {
			return strings.Contains(strings.Join(solve.EnumValues(s), ""), ",")
		}
		return s.Types&(wire.String|containers) != 0 && s.Format != "uuid" && !s.Version
	})
}

// queryKeys returns the keys of the query or the cookies that a parameter reads, and whether it also
// takes all those that nothing else declares. An exploded object has one key for each property.
func (c *comparison) queryKeys(p *model.Parameter) (keys []string, open bool) {
	if p.In != "query" && p.In != "cookie" {
		return nil, false
	}
	if p.MediaType != "" || c.readAs(p.Schema)&wire.Object == 0 || !p.Explode && p.Style != "deepObject" {
		return []string{p.Name}, false
	}
	for _, s := range c.compiler.Schema(p.Schema).Applicable() {
		open = open || len(s.UndeclaredSchemas()) > 0
		for _, property := range s.Properties {
			keys = append(keys, p.Name+"["+property.Name+"]")
			if p.Style != "deepObject" {
				keys = append(keys, property.Name)
			}
		}
	}
	return append(keys, p.Name), (open || len(keys) == 0) && p.Style != "deepObject"
}

// refusesQuery reports whether one of an operation's parameters refuses a query.
func (c *comparison) refusesQuery(op *model.Operation, p *model.Parameter, query string) bool {
	inQuery := slices.DeleteFunc(slices.Clone(op.Parameters), func(other *model.Parameter) bool { return other.In != "query" })
	route := c.compiler.Route(&model.Operation{Method: http.MethodGet, Path: "/", Parameters: inQuery}, false)
	r := &http.Request{Method: http.MethodGet, URL: &url.URL{Path: "/", RawQuery: query}}
	return hasViolation(impl.ReadRequest(&runtime.Catalog{Routes: []*runtime.Route{route}}, r), p)
}

// takenKeys reports each key that a parameter or an API key now reads, if it used to go to another parameter.
func (p operationPart) takenKeys(old, now *model.Operation) {
	type key struct{ in, name string }
	known, readers, catchAll := map[key]bool{}, map[key][]*model.Parameter{}, map[string]*model.Parameter{}
	for _, s := range p.old.Schemes {
		known[key{s.In, s.Parameter}] = true
	}
	for _, parameter := range old.Parameters {
		names, open := p.queryKeys(parameter)
		for _, name := range names {
			readers[key{parameter.In, name}] = append(readers[key{parameter.In, name}], parameter)
		}
		if open {
			catchAll[parameter.In] = parameter
		}
	}
	// taker is empty for an API key, which only a parameter that takes every key gives way to.
	check := func(k key, taker string) {
		had := readers[k]
		if slices.ContainsFunc(had, func(reader *model.Parameter) bool { return reader.Name == taker || taker == "" }) || known[k] && had == nil {
			return
		}
		if loser := cmp.Or(append(had, catchAll[k.in])...); loser != nil && loser.Name != taker {
			name, rules := parameterName(loser)
			p.within(name, p.pos).when(hasKey(k.in, k.name)).reportByKind(rules.styleChanged, Both, "its key %q is now read as something else", k.name)
		}
	}
	for _, parameter := range now.Parameters {
		names, open := p.queryKeys(parameter)
		for _, name := range names {
			check(key{parameter.In, name}, parameter.Name)
		}
		query, existed := fixedQuery(now), readers[key{"query", parameter.Name}] != nil
		if open && parameter.In == "query" && catchAll["query"] == nil && query != "" && (existed || p.refusesQuery(now, parameter, query)) {
			name, rules := parameterName(parameter)
			p.within(name, parameter.Pos).reportByKind(rules.styleChanged, Both, "it now takes the query that is part of the path")
		}
	}
	for _, s := range p.now.Schemes {
		check(key{s.In, s.Parameter}, "")
	}
}
