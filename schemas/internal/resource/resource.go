// Package resource infers from a contract which operations create, list, read and delete the same things.
// The evidence is links, paths, and the names and types of fields. The test command and the stateful mock share it.
package resource

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
)

// Resource is a kind of item, such as an order.
type Resource struct {
	// Noun is its name, in the singular and in lower case.
	Noun string
	// Creator is nil if no operation is known to create an item.
	Creator *Operation
	Lists   []*Operation
	// Addresses has the direct ones first.
	Addresses []*Address
}

// Address is one way to name an item, such as /orders/{id}.
type Address struct {
	*Resource
	// Keys are the parameters that name the item within its parents. /repos/{owner}/{repo} has two.
	Keys []*model.Parameter
	// Read and Delete may be nil.
	Read, Delete *Operation
	// Direct is set if a link or the path itself shows that the creator's items are found here. Otherwise only
	// names and types suggest it.
	Direct bool

	// path ends with the keys. It is empty for an address in the query.
	path path
	// links has the runtime expression that a link gives for each key, or "".
	links []string
}

// Use is an address within an operation.
type Use struct {
	*Address
	// Params has the index of each key among the operation's parameters.
	Params []int
}

// Operation is an operation, with what it does to resources.
type Operation struct {
	*model.Operation
	Route *runtime.Route
	// Uses has the parents first.
	Uses []Use
	// Item is the last use if the path ends with it, and otherwise nil.
	Item *Use
	// Creates and Lists may be nil.
	Creates, Lists *Resource

	path path
}

// Graph is the resources of one contract. It is not for concurrent use.
type Graph struct {
	Operations map[*runtime.Route]*Operation

	compiler  *compile.Compiler
	ordered   []*Operation
	addresses []*Address
	byPath    map[string][]*Operation
	byParent  map[string][]*Operation
	byNoun    map[string][]*Address
	byKey     map[string][]*Address
}

// Infer finds the resources of the routes, each of which has its operation in operations.
func Infer(c *compile.Compiler, routes []*runtime.Route, operations map[*runtime.Route]*model.Operation) *Graph {
	g := &Graph{
		Operations: map[*runtime.Route]*Operation{}, compiler: c,
		byPath: map[string][]*Operation{}, byParent: map[string][]*Operation{}, byNoun: map[string][]*Address{}, byKey: map[string][]*Address{},
	}
	for _, route := range routes {
		op := &Operation{Operation: operations[route], Route: route, path: parsePath(route.Path)}
		g.Operations[route], g.ordered = op, append(g.ordered, op)
		g.byPath[op.path.String()] = append(g.byPath[op.path.String()], op)
		g.byParent[op.path.parent().String()] = append(g.byParent[op.path.parent().String()], op)
	}
	g.findAddresses()
	g.followLinks()
	g.findCreators()
	g.findLists()
	return g
}

// at returns the operation with a method on a path, or nil.
func (g *Graph) at(p path, method string) *Operation {
	for _, op := range g.byPath[p.String()] {
		if op.Method == method {
			return op
		}
	}
	return nil
}

// findAddresses makes an address of each run of path parameters. A run is split where some path ends or goes on with a word.
func (g *Graph) findAddresses() {
	known := map[string]*Address{}
	for _, op := range g.ordered {
		for i := range op.path {
			if op.path[i].isParam && (i+1 == len(op.path) || !op.path[i+1].isParam) {
				known[op.path[:i+1].String()] = &Address{path: op.path[:i+1]}
			}
		}
	}
	for _, op := range g.ordered {
		var params []int
		for i, token := range op.path {
			if !token.isParam {
				continue
			}
			params = append(params, slices.IndexFunc(op.Parameters, func(p *model.Parameter) bool { return p.In == "path" && p.Name == token.text }))
			a := known[op.path[:i+1].String()]
			if a == nil {
				continue
			}
			if a.Resource == nil {
				g.addAddress(a, op, params)
			}
			op.Uses, params = append(op.Uses, Use{a, params}), nil
			if i+1 == len(op.path) {
				op.Item = new(op.Uses[len(op.Uses)-1])
			}
		}
	}
}

func (g *Graph) addAddress(a *Address, op *Operation, params []int) {
	for _, i := range params {
		a.Keys = append(a.Keys, op.Parameters[i])
	}
	key := a.Keys[len(a.Keys)-1].Name
	a.links = make([]string, len(params))
	a.Resource = &Resource{Noun: cmp.Or(a.collection().noun(), Owner(key), Normalize(key)), Addresses: []*Address{a}}
	if a.path != nil {
		a.Read, a.Delete = g.at(a.path, http.MethodGet), g.at(a.path, http.MethodDelete)
	}
	g.addresses = append(g.addresses, a)
	g.byNoun[a.Noun], g.byKey[Normalize(key)] = append(g.byNoun[a.Noun], a), append(g.byKey[Normalize(key)], a)
}

// HoldsItem reports whether a DELETE at the address removes the item. Otherwise it only detaches it, as at /issues/{index}/labels/{id}.
func (a *Address) HoldsItem() bool { return a.Direct || a.Read != nil || a == a.Addresses[0] }

// collection returns the address's path without its keys.
func (a *Address) collection() path { return a.path[:max(len(a.path)-len(a.Keys), 0)] }

// Join records that the items which creator makes are found at the address.
func (a *Address) Join(creator *Operation, direct bool) {
	a.Direct = direct
	if creator.Creates == nil {
		creator.Creates, a.Creator = a.Resource, creator
		return
	}
	a.Resource = creator.Creates
	a.Addresses = append(a.Addresses, a)
}

func (op *Operation) uses(a *Address) bool {
	return slices.ContainsFunc(op.Uses, func(u Use) bool { return u.Address == a })
}

// followLinks joins each address to a POST whose response links to it.
func (g *Graph) followLinks() {
	byModel := map[*model.Operation]*Operation{}
	for _, op := range g.ordered {
		byModel[op.Operation] = op
	}
	for _, op := range g.ordered {
		for _, response := range op.Responses {
			for _, link := range response.Links {
				if target := byModel[link.Operation]; target != nil && op.Method == http.MethodPost && strings.HasPrefix(response.Status, "2") {
					g.followLink(op, link, target)
				}
			}
		}
	}
}

func (g *Graph) followLink(from *Operation, link *model.Link, to *Operation) {
	for i, p := range to.Parameters {
		given := link.Node.Get("parameters")
		expression := cmp.Or(given.Get(p.Name), given.Get(p.In+"."+p.Name)).Str()
		// A link from an order to its customer names a field of the order. It does not show who creates customers.
		field := expression[strings.LastIndexAny(expression, "/.")+1:]
		if owner := Owner(field); !strings.HasPrefix(expression, "$response.") || owner != "" && owner != from.path.noun() && g.hasPost(owner) {
			continue
		}
		hasParam := func(u Use) bool { return slices.Contains(u.Params, i) }
		if p.In != "path" && !slices.ContainsFunc(to.Uses, hasParam) {
			a := new(Address)
			g.addAddress(a, to, []int{i})
			to.Uses = append(to.Uses, Use{a, []int{i}})
		}
		use := to.Uses[slices.IndexFunc(to.Uses, hasParam)]
		if use.Creator == nil && !from.uses(use.Address) && (from.path.noun() == use.Noun || g.at(use.collection(), http.MethodPost) == nil || use.path == nil) {
			use.Join(from, true)
		}
		if use.Creator == from {
			use.links[slices.Index(use.Params, i)] = expression
		}
	}
}

func (g *Graph) hasPost(noun string) bool {
	return slices.ContainsFunc(g.byNoun[noun], func(a *Address) bool { return g.at(a.collection(), http.MethodPost) != nil })
}

// findCreators gives each address the POST on its collection, or else a POST for the same noun or schema, or else its own PUT.
func (g *Graph) findCreators() {
	byNoun, bySchema := map[string][]*Operation{}, map[*model.Schema][]*Operation{}
	for _, op := range g.ordered {
		if g.mayCreate(op) {
			byNoun[op.path.noun()] = append(byNoun[op.path.noun()], op)
			if s := g.named(op); s != nil && model.ResponseFor(op.Responses, "201") != nil {
				bySchema[s] = append(bySchema[s], op)
			}
		}
	}
	for _, a := range g.addresses {
		for _, op := range byNoun[a.Noun] {
			if a.Creator == nil && op.path.sameCollection(a.collection()) {
				a.Join(op, true)
			}
		}
	}
	for _, a := range g.addresses {
		if a.Creator != nil {
			continue
		}
		put := g.at(a.path, http.MethodPut)
		others := slices.Concat(byNoun[a.Noun], byNoun[Owner(a.Keys[len(a.Keys)-1].Name)], bySchema[g.named(a.Read)])
		others = slices.DeleteFunc(others, func(op *Operation) bool {
			own, theirs := g.named(a.Read), g.named(op)
			return op.uses(a) || op.path.noun() == "" || own != nil && theirs != nil && own != theirs
		})
		switch {
		case len(others) > 0 && (put == nil || model.ResponseFor(put.Responses, "201") == nil):
			a.Join(slices.MaxFunc(others, func(x, y *Operation) int { return a.path.nearness(x.path) - a.path.nearness(y.path) }), false)
		case put != nil && put.Creates == nil:
			a.Join(put, true)
		}
	}
}

// mayCreate reports whether op is a POST on a collection that does not answer with a list.
func (g *Graph) mayCreate(op *Operation) bool {
	return op.Method == http.MethodPost && op.Item == nil && g.compiler.Merger.Flat(op.Result()).Items == nil
}

// named returns the named schema of an operation's result, or nil.
func (g *Graph) named(op *Operation) *model.Schema {
	if op == nil || op.Result() == nil {
		return nil
	}
	if s := g.compiler.Merger.Resolve(op.Result()); s.Name != "" {
		return s
	}
	return nil
}

// Result returns the schema of the operation's first successful JSON response, or nil.
func (op *Operation) Result() *model.Schema {
	for _, response := range op.Responses {
		for _, media := range response.Content {
			if strings.HasPrefix(response.Status, "2") && strings.Contains(media.Type, "json") {
				return media.Schema
			}
		}
	}
	return nil
}

func (g *Graph) findLists() {
	byNoun := map[string][]*Operation{}
	for _, op := range g.ordered {
		if op.Method == http.MethodGet && op.Item == nil && op.Result() != nil {
			byNoun[op.path.noun()] = append(byNoun[op.path.noun()], op)
		}
	}
	for _, a := range g.addresses {
		for _, op := range byNoun[a.Noun] {
			// A collection with a POST of its own, such as the labels of one issue, has only some of the items.
			own := op.path.sameCollection(a.collection()) && (a.Direct || a.Creator == nil || g.at(op.path, http.MethodPost) == nil)
			if op.Lists == nil && (own || a.Creator != nil && op.path.sameCollection(a.Creator.path)) {
				op.Lists, a.Lists = a.Resource, append(a.Lists, op)
			}
		}
	}
}

// SamePath returns the operations on the path of op.
func (g *Graph) SamePath(op *Operation) []*Operation { return g.byPath[op.path.String()] }

// Nearby returns the other operations on the path of op, then those one level above it, beside it and below it.
func (g *Graph) Nearby(op *Operation) []*Operation {
	parent := op.path.parent().String()
	var near []*Operation
	for _, other := range slices.Concat(g.SamePath(op), g.byPath[parent], g.byParent[parent], g.byParent[op.path.String()]) {
		if other != op && !slices.Contains(near, other) {
			near = append(near, other)
		}
	}
	return near
}

// Subject returns the address of the items that the end of the operation's path is about, or nil.
func (g *Graph) Subject(op *Operation) *Address {
	switch {
	case op.Item != nil:
		return op.Item.Address
	case op.Creates != nil:
		return op.Creates.Addresses[0]
	}
	return nearest(op, slices.Concat(g.byNoun[op.path.noun()], g.byNoun[op.path.parent().noun()]))
}

// Referenced returns the address of the items that a field or a parameter of op names, as customer_id does, or nil.
func (g *Graph) Referenced(op *Operation, name string) *Address {
	switch {
	case IsID(name) && Owner(name) == "":
		return g.Subject(op)
	case Owner(name) != "":
		return nearest(op, slices.Concat(g.byNoun[Owner(name)], g.byKey[Normalize(name)]))
	case singular(Normalize(name)) == op.path.noun() && op.Creates != nil:
		return nil
	}
	for _, use := range op.Uses {
		if key := use.Keys[len(use.Keys)-1].Name; Normalize(key) == Normalize(name) && key != "name" && use.Creator != nil {
			return use.Address
		}
	}
	// A bare noun, such as milestone, is weak evidence: page and content are nouns too.
	return nearest(op, slices.DeleteFunc(slices.Clone(g.byNoun[singular(Normalize(name))]), func(a *Address) bool { return !IsID(a.Keys[len(a.Keys)-1].Name) }))
}

// nearest returns the address that is closest to op among those whose items can be created or listed, or nil.
func nearest(op *Operation, addresses []*Address) (best *Address) {
	rank := func(a *Address) int {
		if a.Direct {
			return op.path.nearness(a.path) + 1<<20
		}
		return op.path.nearness(a.path)
	}
	for _, a := range addresses {
		if (a.Creator != nil || a.Lists != nil) && (best == nil || rank(a) > rank(best)) {
			best = a
		}
	}
	return best
}
