package overlay

import (
	"cmp"
	"slices"

	"github.com/theory/jsonpath/spec"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Document is a parsed file that overlays change in place.
type Document struct {
	file string
	root *value
	// written counts the values that overlays have written. A few copies can multiply them.
	written int
}

// NewDocument prepares the tree of a file for overlays.
func NewDocument(file string, root *source.Node) *Document {
	return &Document{file: file, root: newValue(root)}
}

// value pairs a node with the plain Go value that the JSONPath library reads.
// Both change together, so that an action need not convert the document again.
type value struct {
	*source.Node
	plain   any
	members map[string]*value
	items   []*value

	parent *value
	// key or index says where the parent has this value.
	key     string
	index   int
	depth   int
	removed bool
}

func newValue(n *source.Node) *value {
	v := &value{Node: n}
	v.fill()
	return v
}

// fill sets plain and the children from the node.
func (v *value) fill() {
	switch v.Kind {
	case source.Object:
		v.plain, v.members = make(map[string]any, len(v.Members)), make(map[string]*value, len(v.Members))
	case source.Array:
		v.plain = make([]any, 0, len(v.Items))
	default:
		v.plain = v.Value()
	}
	for _, m := range v.Members {
		v.addMember(m)
	}
	for _, item := range v.Items {
		v.addItem(item)
	}
}

func (v *value) addMember(m source.Member) {
	child := &value{Node: m.Value, parent: v, key: m.Key, depth: v.depth + 1}
	child.fill()
	v.members[m.Key] = child
	child.updateParent()
}

func (v *value) addItem(n *source.Node) {
	child := &value{Node: n, parent: v, index: len(v.items), depth: v.depth + 1}
	child.fill()
	v.items, v.plain = append(v.items, child), append(v.plain.([]any), child.plain)
}

// updateParent stores v.plain in the plain value of its parent.
func (v *value) updateParent() {
	switch {
	case v.parent == nil || v.removed:
	case v.parent.Kind == source.Object:
		v.parent.plain.(map[string]any)[v.key] = v.plain
	default:
		v.parent.plain.([]any)[v.index] = v.plain
	}
}

// query returns the values that a query selects, each once.
func (d *Document) query(segments []*spec.Segment) []*value {
	reached := []*value{d.root}
	for _, segment := range segments {
		reached = d.step(reached, segment)
	}
	return reached
}

// step applies one segment. It drops repeated values, which would multiply from step to step.
func (d *Document) step(from []*value, segment *spec.Segment) (next []*value) {
	seen := map[*value]bool{}
	for _, start := range from {
		for _, located := range segment.SelectLocated(start.plain, d.root.plain, nil) {
			v := start
			for _, selector := range located.Path {
				switch selector := selector.(type) {
				case spec.Name:
					v = v.members[string(selector)]
				case spec.Index:
					v = v.items[selector]
				}
			}
			if !seen[v] {
				seen[v], next = true, append(next, v)
			}
		}
	}
	// The library visits keys in random order. Inner values go first, so that no update sees the result of another.
	slices.SortFunc(next, func(a, b *value) int { return cmp.Or(b.depth-a.depth, a.Pos.Compare(b.Pos)) })
	return next
}

// merge joins objects key by key, appends to a list, and replaces any other value.
// keyPos is the position of the update's key.
func (d *Document) merge(v *value, update *source.Node, keyPos source.Position) *finding.Finding {
	d.written++
	switch {
	case v.Kind == source.Object && update.Kind == source.Object:
		for _, m := range update.Members {
			if child := v.members[m.Key]; child == nil {
				m.Pos, m.Value = m.Pos.In(d.file), d.clone(m.Value, v.depth+1)
				v.Members = append(v.Members, m)
				v.addMember(m)
			} else if problem := d.merge(child, m.Value, m.Pos); problem != nil {
				return problem
			}
		}
	case v.Kind == source.Array && update.Kind == source.Array:
		for _, item := range update.Items {
			item = d.clone(item, v.depth+1)
			v.Items = append(v.Items, item)
			v.addItem(item)
		}
	case v.Kind == source.Null, v.Kind < source.Array && update.Kind < source.Array:
		*v.Node = *d.clone(update, v.depth)
		v.fill()
		if v.parent != nil && v.parent.Kind == source.Object {
			v.parent.Members[slices.IndexFunc(v.parent.Members, func(m source.Member) bool { return m.Key == v.key })].Pos = keyPos.In(d.file)
		}
	default:
		return new(finding.Errorf(rule.OverlayInvalid, keyPos, "%s cannot be merged into %s, at %s", update.Kind, v.Kind, v.Pos).
			WithFix("To replace a value, remove it in an earlier action."))
	}
	v.updateParent()
	return nil
}

// clone copies a value for one place in the document.
func (d *Document) clone(n *source.Node, depth int) *source.Node {
	d.written += 1 + len(n.Text)/64
	if depth > source.MaxDepth {
		d.written += source.MaxValues
	}
	c := &source.Node{Kind: n.Kind, Pos: n.Pos.In(d.file), Text: n.Text}
	for _, item := range n.Items {
		c.Items = append(c.Items, d.clone(item, depth+1))
	}
	for _, m := range n.Members {
		c.Members = append(c.Members, source.Member{Key: m.Key, Pos: m.Pos.In(d.file), Value: d.clone(m.Value, depth+1)})
	}
	return c
}

// remove takes values out of their parents, with one pass over each parent.
func remove(targets []*value) {
	parents := map[*value]bool{}
	gone := map[*source.Node]bool{}
	for _, v := range targets {
		v.removed, gone[v.Node], parents[v.parent] = true, true, true
		if v.parent.Kind == source.Object {
			delete(v.parent.members, v.key)
			delete(v.parent.plain.(map[string]any), v.key)
		}
	}
	for parent := range parents {
		parent.Members = slices.DeleteFunc(parent.Members, func(m source.Member) bool { return gone[m.Value] })
		if parent.Kind == source.Array {
			parent.items = slices.DeleteFunc(parent.items, func(item *value) bool { return item.removed })
			plain := make([]any, len(parent.items))
			parent.Items = parent.Items[:len(parent.items)]
			for i, item := range parent.items {
				item.index, parent.Items[i], plain[i] = i, item.Node, item.plain
			}
			parent.plain = plain
			parent.updateParent()
		}
	}
}
