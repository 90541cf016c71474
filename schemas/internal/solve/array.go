package solve

import (
	"bytes"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

const maxItems = 100_000

// quota limits how many items, from an index on, satisfy a schema.
type quota struct {
	schema *model.Schema
	from   int
	count  model.Range
}

// arrayBuilder gathers the items of one array.
type arrayBuilder struct {
	*Solver
	c      *state
	count  model.Range
	unique bool
	quotas []quota
	// tail is the index from which all items have the same constraints.
	tail int
	// duplicates has the value of the two items that must be equal, by index.
	duplicates map[int]*model.Schema
	// seen has the items so far, if they must be unique.
	seen map[wire.Fingerprint]bool
}

func (s *Solver) array(c *state) outcome {
	b := &arrayBuilder{Solver: s, c: c, seen: map[wire.Fingerprint]bool{}}
	for _, view := range c.satisfied {
		b.count = b.count.Intersect(view.ItemCount)
		b.unique = b.unique || view.UniqueItems
		b.tail = max(b.tail, len(view.PrefixItems))
		if view.Contains != nil {
			b.addQuota(quota{schema: view.Contains.Schema, count: view.Contains.Count})
		}
	}
	for _, q := range c.items {
		b.addQuota(q)
	}
	if !allows(b.count, b.count.Min) || b.unique && c.duplicates || b.impossible() {
		return empty
	}
	if c.duplicates {
		return b.fillWithDuplicates()
	}
	return b.fill()
}

func (b *arrayBuilder) addQuota(q quota) {
	b.tail = max(b.tail, q.from)
	b.count.Min = max(b.count.Min, q.count.Min)
	for i, other := range b.quotas {
		if other.from == q.from && b.Same(other.schema, q.schema) {
			b.quotas[i].count = other.count.Intersect(q.count)
			return
		}
	}
	b.quotas = append(b.quotas, q)
}

func (b *arrayBuilder) goal(index int, more ...*model.Schema) (goal []*model.Schema) {
	for _, view := range b.c.satisfied {
		if item := view.Item(index); item != nil {
			goal = append(goal, item)
		}
	}
	if duplicate := b.duplicates[index]; duplicate != nil {
		goal = append(goal, duplicate)
	}
	return append(goal, more...)
}

func (b *arrayBuilder) hasNoValue(goal []*model.Schema) bool {
	return b.solve(Style{Name: b.c.Name}, goal...).verdict == Empty
}

// impossible reports whether one item or one quota alone rules every array out.
func (b *arrayBuilder) impossible() bool {
	if b.c.Extras == 0 || len(b.quotas) > 0 || b.c.duplicates {
		for i := 0; i <= b.tail && (i < b.count.Min || len(b.quotas) > 0 || b.c.duplicates); i++ {
			if b.hasNoValue(b.goal(i)) {
				b.count = b.count.Intersect(atMost(i))
				break
			}
		}
	}
	return !allows(b.count, b.count.Min) || slices.ContainsFunc(b.quotas, b.unreachable)
}

func (b *arrayBuilder) unreachable(q quota) bool {
	may, bound := 0, 0 // how many items can satisfy the schema, and how many must
	for i := q.from; i <= b.tail && allows(b.count, i+1); i++ {
		possible, certain := 1, min(1, max(b.count.Min-i, 0))
		if i == b.tail {
			possible, certain = q.count.Min, max(b.count.Min-i, 0)
			if b.count.HasMax {
				possible = min(possible, b.count.Max-i)
			}
		}
		if may < q.count.Min && !b.hasNoValue(b.goal(i, q.schema)) {
			may += min(possible, q.count.Min-may)
		}
		if q.count.HasMax && b.hasNoValue(b.goal(i, b.Not(q.schema))) {
			bound += certain
		}
	}
	return may < q.count.Min || !allows(q.count, max(bound, q.count.Min))
}

func (b *arrayBuilder) fillWithDuplicates() outcome {
	verdict := Empty
	for j := 1; j <= b.tail+1 && allows(b.count, j+1); j++ {
		for i := range j {
			b.duplicates = nil
			o := b.solve(Style{Name: b.c.Name}, b.goal(i, b.goal(j)...)...)
			if o.verdict == Found {
				duplicate := b.Among(o.value)
				attempt := *b
				attempt.duplicates, attempt.count.Min = map[int]*model.Schema{i: duplicate, j: duplicate}, max(b.count.Min, j+1)
				if filled := attempt.fill(); filled.verdict == Found {
					return filled
				}
			}
			verdict = max(verdict, min(o.verdict, Unknown))
		}
	}
	return outcome{verdict: verdict}
}

// fill chooses items from left to right. Each satisfies as many quotas as it can.
func (b *arrayBuilder) fill() outcome {
	if b.count.Min > maxItems {
		return unknown
	}
	wanted := 0
	if b.c.Extras > 0 && slices.ContainsFunc(b.c.satisfied, func(view *model.Schema) bool { return view.Items != nil || len(view.PrefixItems) > 0 }) {
		wanted = max(b.tail, 1)
	}
	var items [][]byte
	counts, size := make([]int, len(b.quotas)), 0
	for i := 0; ; i++ {
		needed := i < b.count.Min
		for k, q := range b.quotas {
			needed = needed || counts[k] < q.count.Min
		}
		if !needed && (i >= wanted || !allows(b.count, i+1)) {
			break
		}
		if !allows(b.count, i+1) || i > b.tail+b.count.Min*(len(b.quotas)+1) || size > maxBytes {
			return unknown
		}
		o := b.next(items, counts)
		if o.verdict != Found && !needed {
			break
		}
		if o.verdict != Found {
			// Different earlier items might have made this one possible.
			if len(b.quotas) > 0 || b.unique && b.tail > 0 {
				return unknown
			}
			return o
		}
		items, size = append(items, o.value), size+len(o.value)
	}
	return found(slices.Concat([]byte{'['}, bytes.Join(items, []byte{','}), []byte{']'}))
}

// next finds the item after these, and counts it towards the quotas.
func (b *arrayBuilder) next(items [][]byte, counts []int) outcome {
	index := len(items)
	style := Style{Name: b.c.Name, Extras: max(b.c.Extras-1, 0) / max(b.count.Min, b.tail, 1)}
	goal := b.goal(index)
	if b.unique {
		style.serial = index + b.c.serial
	}
	if b.unique && index > 0 && len(b.quotas) > 0 {
		goal = append(goal, b.excluding(items))
	}
	for k, q := range b.quotas {
		if index >= q.from && !allows(q.count, counts[k]+1) {
			goal = append(goal, b.Not(q.schema))
		}
	}
	for k, q := range b.quotas {
		if index >= q.from && counts[k] < q.count.Min && b.solve(Style{Name: style.Name}, append(goal, q.schema)...).verdict == Found {
			goal = append(goal, q.schema)
		}
	}
	o := b.solve(style, goal...)
	if b.unique && o.verdict == Found && b.seen[wire.FingerprintOf(o.value)] {
		o = b.solve(style, append(goal, b.excluding(items))...)
	}
	if b.unique && o.verdict == Found {
		b.seen[wire.FingerprintOf(o.value)] = true
	}
	for k, q := range b.quotas {
		if o.verdict == Found && index >= q.from && b.Accepts(o.value, q.schema) {
			counts[k]++
		}
	}
	return o
}

// excluding returns the schema of all values except items.
func (b *arrayBuilder) excluding(items [][]byte) *model.Schema {
	b.steps -= len(items) / 4 // a long list costs time, too
	return b.Not(b.Among(items...))
}
