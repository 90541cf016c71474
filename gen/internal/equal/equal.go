// Package equal finds the nodes of a graph that say the same, such as schema tables or Go types. The graph may have
// cycles.
package equal

import "slices"

// Classes numbers the roots and all nodes that they reach. Two nodes get the same number if they have the same label,
// and their children, in order, have the same numbers too. The numbers do not depend on map order.
//
// This is Hopcroft's algorithm: it reads each edge at most log2(nodes) times, whatever the graph's depth.
func Classes[N comparable](roots []N, describe func(N) (label string, children []N)) map[N]int {
	var nodes []N
	var parents [][]edge
	numbers := map[N]int{}
	number := func(n N) int {
		i, known := numbers[n]
		if !known {
			i = len(nodes)
			numbers[n], nodes, parents = i, append(nodes, n), append(parents, nil)
		}
		return i
	}
	for _, root := range roots {
		number(root)
	}
	var p partition
	byLabel := map[string]int{}
	for i := 0; i < len(nodes); i++ {
		label, children := describe(nodes[i])
		for position, child := range children {
			child := number(child)
			parents[child] = append(parents[child], edge{i, position})
		}
		if _, known := byLabel[label]; !known {
			byLabel[label] = p.newClass()
		}
		p.places = append(p.places, place{})
		p.add(i, byLabel[label])
	}
	p.refine(parents)
	for i, n := range nodes {
		numbers[n] = p.places[i].class
	}
	return numbers
}

// edge leads to a node from its parent, among whose children it has this position.
type edge struct{ parent, position int }

type partition struct {
	classes []class
	places  []place // by node
}

type class struct {
	nodes []int
	// The first marked nodes are about to be split from the others.
	marked int
}

type place struct{ class, index int }

func (p *partition) newClass() int {
	p.classes = append(p.classes, class{})
	return len(p.classes) - 1
}

func (p *partition) add(node, class int) {
	c := &p.classes[class]
	p.places[node], c.nodes = place{class, len(c.nodes)}, append(c.nodes, node)
}

// refine splits the classes until no two nodes of one have children in different classes. Each class is looked at
// once, new ones included.
func (p *partition) refine(parents [][]edge) {
	var edges []edge
	var touched []int
	for i := 0; i < len(p.classes); i++ {
		edges = edges[:0]
		for _, node := range p.classes[i].nodes {
			edges = append(edges, parents[node]...)
		}
		slices.SortFunc(edges, func(a, b edge) int { return a.position - b.position })
		for j, e := range edges {
			if class := p.places[e.parent].class; p.classes[class].marked == 0 {
				touched = append(touched, class)
			}
			p.mark(e.parent)
			if j+1 == len(edges) || edges[j+1].position != e.position {
				for _, class := range touched {
					p.split(class)
				}
				touched = touched[:0]
			}
		}
	}
}

func (p *partition) mark(node int) {
	at := p.places[node]
	c := &p.classes[at.class]
	other := c.nodes[c.marked]
	c.nodes[at.index], c.nodes[c.marked] = other, node
	p.places[other].index, p.places[node].index = at.index, c.marked
	c.marked++
}

// split separates a class's marked nodes from its others. The smaller part becomes the new class, so that a node moves
// few times.
func (p *partition) split(old int) {
	c := &p.classes[old]
	nodes, marked := c.nodes, c.marked
	c.marked = 0
	if marked == len(nodes) {
		return
	}
	moving := slices.Clone(nodes[:marked])
	if 2*marked > len(nodes) {
		moving = slices.Clone(nodes[marked:])
	}
	class := p.newClass()
	for _, node := range moving {
		p.remove(node)
		p.add(node, class)
	}
}

func (p *partition) remove(node int) {
	at := p.places[node]
	c := &p.classes[at.class]
	last := c.nodes[len(c.nodes)-1]
	c.nodes[at.index], p.places[last].index = last, at.index
	c.nodes = c.nodes[:len(c.nodes)-1]
}
