// Package router matches requests against the path templates of OpenAPI.
package router

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Router is a trie of path segments. The zero value is empty. It is safe for
// concurrent use once the last route is added.
type Router struct {
	root         node
	maxVariables int
	// anyPath is set if the root's routes have every path.
	anyPath bool
}

// AnyPath returns a router with one route, whose id is 0, for every request with that method.
func AnyPath(method string) *Router {
	r := &Router{anyPath: true}
	r.root.addLeaf(method, nil, 0)
	return r
}

// node's children are tried in the order of its fields, so that literal text
// is preferred to a template.
type node struct {
	literal
	literals map[string]*node
	mixed    []mixedEdge // those with more literal text first
	variable *node
	leaves   []leaf // those that require more query keys first

	// hasTemplates is set if there is a variable or a mixed child.
	hasTemplates bool
	// hasRivals is set if a segment that is in no bucket may fit another child than variable.
	hasRivals bool
	// suffixed has the templates in order, up to the first that is more than a variable and the text after it.
	suffixed []*node
	// hasQueries is set if a leaf requires a query.
	hasQueries bool
	// firstOfEach has the id of the first route that was added for each method.
	firstOfEach []int
	// variables counts those on the way to this node.
	variables int
	// usual holds 1 more than the id that a method finds whatever the query is, or 0.
	usual [otherMethod + 1]int32
}

type mixedEdge struct {
	shape mixed
	next  *node
}

type leaf struct {
	method string
	query  url.Values
	id     int
}

// Add registers a key of a paths object under id. Of routes that cannot be told
// apart, the first is found.
func (r *Router) Add(method, key string, id int) {
	path, query := SplitKey(key)
	n := &r.root
	for segment := range strings.SplitSeq(strings.TrimPrefix(path, "/"), "/") {
		shape := shapeOf(segment)
		next := n.child(shape)
		n.hasTemplates = n.hasTemplates || len(shape) > 1
		n.listSuffixed()
		next.variables = n.variables + len(shape) - 1
		n = next
	}
	r.maxVariables = max(r.maxVariables, n.variables)
	wanted, _ := url.ParseQuery(query) // a pair that does not parse is not required
	n.addLeaf(method, wanted, id)
}

func (n *node) addLeaf(method string, wanted url.Values, id int) {
	if !slices.ContainsFunc(n.leaves, func(l leaf) bool { return l.method == method }) {
		n.firstOfEach = append(n.firstOfEach, id)
	}
	n.leaves = append(n.leaves, leaf{method, wanted, id})
	n.hasQueries = n.hasQueries || len(wanted) > 0
	slices.SortStableFunc(n.leaves, func(a, b leaf) int { return len(b.query) - len(a.query) })
	if i := methodIndex(method); i != otherMethod {
		first := n.leaves[slices.IndexFunc(n.leaves, func(l leaf) bool { return l.method == method })]
		n.usual[i] = 0
		if len(first.query) == 0 {
			n.usual[i] = int32(first.id + 1)
		}
	}
}

func (n *node) child(shape mixed) *node {
	switch {
	case len(shape) == 1:
		return n.literalChild(shape[0])
	case len(shape) == 2 && shape.literalLength() == 0:
		if n.variable == nil {
			n.variable = new(node)
		}
		return n.variable
	}
	for _, edge := range n.mixed {
		if slices.Equal(edge.shape, shape) {
			return edge.next
		}
	}
	next := new(node)
	n.mixed = append(n.mixed, mixedEdge{shape, next})
	slices.SortStableFunc(n.mixed, func(a, b mixedEdge) int { return b.shape.literalLength() - a.shape.literalLength() })
	return next
}

func (n *node) literalChild(text string) *node {
	if n.literals == nil {
		n.literals = map[string]*node{}
	}
	if n.literals[text] == nil {
		n.literals[text] = new(node)
		n.addLiteral(text, n.literals[text])
	}
	return n.literals[text]
}

const otherMethod = 5

func methodIndex(method string) int {
	switch method {
	case http.MethodGet:
		return 0
	case http.MethodPost:
		return 1
	case http.MethodPut:
		return 2
	case http.MethodPatch:
		return 3
	case http.MethodDelete:
		return 4
	}
	return otherMethod
}
