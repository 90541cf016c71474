package wire

import (
	"cmp"
	"math"
	"sync"

	"github.com/charter/charter/runtime/format"
	"github.com/charter/charter/runtime/pattern"
)

// node is the prepared form of a Schema.
type node struct {
	source *Schema
	// types are those that the node's own keywords allow. Number implies Integer.
	types Types
	// onePass is the part of types that the node can check in a single pass. Readers test it to stay
	// on their fast path.
	onePass Types
	// literals is the part of Null and Boolean that the node accepts with no further check.
	literals Types
	// anyString is set if the node accepts every string.
	anyString bool
	// id is the node's first entry in a keyOrder.
	id uint

	text   textRules
	number numberRules
	enum   *enum

	prefix             []*node
	items              *node // nil where absent
	eachItem           *node // items, or anything
	minItems, maxItems int

	props              []property
	names              index
	checker            *codec             // for readStruct, to validate an object
	required           [directions]uint64 // of the first 64 properties
	special            [directions]uint64 // of those, the ones that objectReader.declared must check
	hasSpecial         bool
	requiresMore       bool // whether a later property is required
	checksAtEnd        bool // whether closing an object takes more than a look at required
	patterns           []patternProperty
	additional         *node // nil where absent
	anyOtherKey        *node // for the value of an undeclared key, or nil if the key needs a check
	minProps, maxProps int

	orNull    *node
	union     *union
	multiPass *multiPass
	// planned are the types for which a plan may save passes. planner is nil if there is none.
	planned Types
	planner *planner
	// hasForbidden is the result of Schema.hasForbiddenProperties for each direction.
	hasForbidden [Response + 1]bool
}

type patternProperty struct {
	pattern *pattern.Pattern
	node    *node
}

// multiPass is the prepared form of MultiPass.
type multiPass struct {
	*MultiPass
	allOf                                   []*node
	not, when, then, otherwise              *node
	dependencies                            []*node // one for each of MultiPass.Dependencies
	propertyNames, contains                 *node
	unevaluatedItems, unevaluatedProperties *node
}

// property is the prepared form of a Property.
type property struct {
	*Property
	node *node
}

// specialIfTolerant is the entry of node.special for a tolerant decoder. The others are by direction.
const specialIfTolerant = directions - 1

// anything accepts every value. skippedMember is the node for the value of a key that additionalProperties: false
// refuses or tolerates. It accepts every value too, but counts as evaluated.
var anything, skippedMember = new(node), new(node)

func init() {
	for _, n := range []*node{anything, skippedMember} {
		n.source = &Schema{}
		new(preparer).fill(n)
	}
}

// notNull returns the node for a value that is not null.
func (n *node) notNull() *node {
	if n.orNull != nil {
		return n.orNull
	}
	return n
}

func (n *node) allowsItems(count int) bool      { return n.minItems <= count && count <= n.maxItems }
func (n *node) allowsProperties(count int) bool { return n.minProps <= count && count <= n.maxProps }

var preparing sync.Mutex

func (s *Schema) node() *node {
	if s == nil {
		return anything
	}
	if n := s.prepared.Load(); n != nil {
		return n
	}
	return s.prepare(nil)
}

// prepare builds the node of s. budget is nil, except for a table that a plan has made.
func (s *Schema) prepare(budget *planBudget) *node {
	preparing.Lock()
	defer preparing.Unlock()
	p := preparer{nodes: map[*Schema]*node{}, parents: map[*node][]*node{}}
	root := p.node(s)
	for i := 0; i < len(p.added); i++ {
		p.filling = p.added[i]
		p.fill(p.filling)
	}
	p.markForbidden(Request)
	p.markForbidden(Response)
	for _, u := range p.unions {
		u.indexBranches()
	}
	p.addPlanners(budget)
	// Other goroutines may see the nodes only now, when all are complete.
	for schema, n := range p.nodes {
		schema.prepared.Store(n)
	}
	return root
}

// preparer builds the nodes of a schema and all its subschemas.
type preparer struct {
	nodes map[*Schema]*node
	// added are the new nodes, in the order in which they are filled.
	added    []*node
	filling  *node
	parents  map[*node][]*node
	unions   []*union
	patterns map[string]*pattern.Pattern
}

// node returns the node of s, which may not be filled yet, or nil for nil.
func (p *preparer) node(s *Schema) *node {
	if s == nil {
		return nil
	}
	n := cmp.Or(s.prepared.Load(), p.nodes[s])
	switch {
	case n != nil:
	case s.Ref != nil && !s.OrNull:
		n = p.node(s.Ref)
		p.nodes[s] = n
	default:
		n = &node{source: s}
		p.nodes[s], p.added = n, append(p.added, n)
	}
	if p.filling != nil {
		p.parents[n] = append(p.parents[n], p.filling)
	}
	return n
}

func (p *preparer) nodeOrAnything(s *Schema) *node {
	if s == nil {
		return anything
	}
	return p.node(s)
}

func (p *preparer) each(schemas []*Schema) []*node {
	nodes := make([]*node, len(schemas))
	for i, s := range schemas {
		nodes[i] = p.nodeOrAnything(s)
	}
	return nodes
}

func (p *preparer) fill(n *node) {
	s := n.source
	n.types = s.allowedTypes()
	n.enum = newEnum(s.Enum)
	if n.enum != nil {
		n.types &^= (Array | Object) &^ n.enum.types
	}
	n.number = newNumberRules(s)
	n.text = p.textRules(s)

	n.prefix, n.items = p.each(s.PrefixItems), p.node(s.Items)
	n.eachItem = cmp.Or(n.items, anything)
	n.minItems, n.maxItems = s.ItemCount.bounds()
	p.fillObject(n)

	n.orNull = p.node(s.Ref)
	if branches := s.Branches(); len(branches) > 0 {
		n.union = newUnion(s, p.each(branches))
		p.unions = append(p.unions, n.union)
	}
	if s.MultiPass != nil {
		n.multiPass = p.multiPass(s.MultiPass)
	}
	comparesContainers := s.UniqueItems || n.enum != nil && n.types&(Array|Object) != 0
	if n.orNull == nil && n.union == nil && n.multiPass == nil {
		n.onePass = n.types
	}
	if comparesContainers {
		n.onePass &^= Array | Object
	}
	n.anyString = n.onePass&String != 0 && !n.text.content && s.Length == Range{}
	if n.orNull != nil {
		n.literals = Null
	} else if n.enum == nil {
		n.literals = n.onePass & (Null | Boolean)
	}
}

func (p *preparer) fillObject(n *node) {
	s := n.source
	n.props, n.id = make([]property, len(s.Properties)), newNodeID(len(s.Properties))
	for i := range s.Properties {
		declared := &s.Properties[i]
		n.props[i] = property{declared, p.nodeOrAnything(declared.Schema)}
		n.names.add(declared.Name)
		n.requiresMore = n.requiresMore || i >= 64 && declared.Required
		for direction := range Response + 1 {
			if declared.requiredIn(direction) {
				n.required[direction] |= 1 << i
			}
			if declared.forbiddenIn(direction) {
				n.special[direction] |= 1 << i
			}
		}
		if declared.NullTolerated || n.props[i].node.source.Never {
			n.special[specialIfTolerant] |= 1 << i
		}
	}
	for _, entry := range s.PatternProperties {
		n.patterns = append(n.patterns, patternProperty{p.pattern(entry.Name), p.nodeOrAnything(entry.Schema)})
	}
	n.additional = p.node(s.AdditionalProperties)
	if other := cmp.Or(n.additional, anything); n.patterns == nil && !other.source.Never && !s.AdditionalReadOnly && !s.AdditionalWriteOnly {
		n.anyOtherKey = other
	}
	n.hasSpecial = n.special != [directions]uint64{}
	n.minProps, n.maxProps = s.PropertyCount.bounds()
	n.checksAtEnd = len(n.props) > 64 || s.PropertyCount != Range{}
	if n.types&Object != 0 || len(n.props) > 0 {
		n.checker = newChecker(n)
	}
}

func (p *preparer) multiPass(a *MultiPass) *multiPass {
	ready := &multiPass{
		MultiPass: a, allOf: p.each(a.AllOf),
		not: p.node(a.Not), when: p.node(a.If), then: p.node(a.Then), otherwise: p.node(a.Else),
		propertyNames: p.node(a.PropertyNames), contains: p.node(a.Contains),
		unevaluatedItems: p.node(a.UnevaluatedItems), unevaluatedProperties: p.node(a.UnevaluatedProperties),
	}
	for _, dependency := range a.Dependencies {
		ready.dependencies = append(ready.dependencies, p.node(dependency.Schema))
	}
	return ready
}

func (p *preparer) textRules(s *Schema) textRules {
	r := textRules{format: format.Lookup(s.Format)}
	r.min, r.max = s.Length.bounds()
	if s.Pattern != "" {
		r.pattern = p.pattern(s.Pattern)
	}
	r.digits = s.Version || s.Format == "int64" || s.Format == "uint64"
	r.content = r.pattern != nil || r.format != nil || r.digits || s.Enum != nil
	r.onlyEnum = s.Enum != nil && r.pattern == nil && r.format == nil && !r.digits
	r.seesSpelling = r.pattern != nil || s.Enum != nil || s.Length != Range{}
	if r.pattern == nil && s.Enum == nil && !r.digits {
		r.known = knownFormats[s.Format]
	}
	if !r.seesSpelling && !r.digits {
		r.onlyUUID, r.onlyTime = s.Format == "uuid", s.Format == "date-time"
	}
	return r
}

// pattern returns one Pattern for equal expressions, so that its automaton is built once. It panics
// on an invalid one, which the loader never puts in a table.
func (p *preparer) pattern(expr string) *pattern.Pattern {
	if known := p.patterns[expr]; known != nil {
		return known
	}
	compiled, err := pattern.Compile(expr)
	if err != nil {
		panic("wire: a schema table holds a broken pattern: " + err.Error())
	}
	if p.patterns == nil {
		p.patterns = map[string]*pattern.Pattern{}
	}
	p.patterns[expr] = compiled
	return compiled
}

func (r Range) bounds() (low, high int) {
	if r.HasMax {
		return r.Min, r.Max
	}
	return r.Min, math.MaxInt
}
