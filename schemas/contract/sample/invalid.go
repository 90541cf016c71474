package sample

import (
	"slices"
	"strconv"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/solve"
)

// violate finds a value that violates c. It reports false if other constraints make that impossible.
func (w *walker) violate(at *location, c constraint) (Violation, bool) {
	v := Violation{Keyword: c.keyword, Pointer: pointer(at.path, c.key), InBranch: at.inBranch()}
	_, v.Pos = solve.Locate(at.schema, c.Part)
	minimal := w.excludeOtherBranches(at, c.violating)
	style := at.style()
	if c.keyword == "required" && at.outer == nil {
		v.Value = w.without(at, c)
		if v.Value != nil {
			return v, true
		}
	}
	if at.outer != nil && w.isWideUnion(at.outer) {
		if wrong, _ := w.Solve(style, slices.Concat(at.context, w.others(c.Part), []*model.Schema{c.violating})...); wrong != nil {
			v.Value = w.embed(at, wrong)
		}
		if v.Value != nil {
			return v, true
		}
	}
	// Some constraints cannot fail alone, such as the type of an enum.
	typed := w.Derive(model.Schema{Types: c.Owner.Types})
	for _, more := range [][]*model.Schema{slices.Concat(at.context, w.others(c.Part)), append(slices.Clip(at.context), typed), at.context} {
		wrong, verdict := w.Solve(style, slices.Concat(more, minimal)...)
		if verdict != solve.Found {
			continue
		}
		v.Value = w.embed(at, wrong)
		if v.Value == nil {
			v.Value, _ = w.Solve(solve.Style{}, w.rootSchemaAround(at, w.Among(wrong), true))
		}
		if v.Value != nil {
			return v, true
		}
	}
	value, verdict := w.Solve(style, w.rootSchemaAround(at, w.All(minimal...), false))
	v.Value = value
	return v, verdict != solve.Empty
}

// excludeOtherBranches adds to the goal that no other branch at the location may accept the value.
func (w *walker) excludeOtherBranches(at *location, goal ...*model.Schema) []*model.Schema {
	if at.outer != nil {
		return append(goal, w.Not(at.outer))
	}
	return goal
}

func (w *walker) withChild(s step, value *model.Schema) *model.Schema {
	if s.key != nil {
		return w.WithProperty(*s.key, value)
	}
	return w.WithItemAt(s.index, value)
}

// rootSchemaAround returns the schema of the root values that are invalid because they
// have a wrong value at the location. If alone is set, they must satisfy all other
// constraints on the path.
func (w *walker) rootSchemaAround(at *location, wrong *model.Schema, alone bool) *model.Schema {
	for _, s := range slices.Backward(at.path) {
		goal := w.excludeOtherBranches(s.from, w.withChild(s, wrong))
		if alone {
			goal = slices.Concat(s.from.context, w.others(s.part), goal)
		}
		wrong = w.All(goal...)
	}
	return w.All(wrong, w.Not(w.root))
}

// isWideUnion reports whether s has so many branches that it is worth trying one alone, and checking the value
// afterwards. A search that keeps the others out costs the square of their number.
func (w *walker) isWideUnion(s *model.Schema) bool {
	const wide = 8
	return len(w.View(s).Branches()) > wide
}

// solveAt returns a value that is valid at the location and satisfies more, or nil.
func (w *walker) solveAt(at *location, more ...*model.Schema) []byte {
	goal := slices.Concat(at.preconditions, []*model.Schema{at.schema}, more)
	if narrow := slices.DeleteFunc(slices.Clone(at.preconditions), w.isWideUnion); len(narrow) < len(at.preconditions) {
		value, verdict := w.Solve(at.style(), slices.Concat(narrow, []*model.Schema{at.schema}, more)...)
		if verdict == solve.Empty || value != nil && w.Accepts(value, goal...) {
			return value
		}
	}
	value, _ := w.Solve(at.style(), goal...)
	return value
}

// without removes a required key from a valid object. In a wide object, that is much cheaper than a search.
func (w *walker) without(at *location, c constraint) []byte {
	valid, _ := w.Solve(at.style(), at.schema, objects)
	if valid == nil || c.Owner.PropertyCount.Min > 0 || c.Owner.Keywords()&(model.PartKeywords|model.UnionKeywords|model.ConditionKeywords) != 0 || c.Owner.Dependencies != nil {
		return nil
	}
	return w.embed(at, replace(nil, valid, []step{{key: c.key}}, nil))
}

var objects, arrays = &model.Schema{Types: wire.Object}, &model.Schema{Types: wire.Array}

// embed takes a valid root value and puts wrong at the location. It returns nil if the result is still valid.
func (w *walker) embed(at *location, wrong []byte) []byte {
	if whole := w.place(at, wrong); whole != nil && !w.Accepts(whole, w.root) {
		return whole
	}
	return nil
}

// place takes a valid root value and puts value at the location. It returns nil if it finds no such root value.
func (w *walker) place(at *location, value []byte) []byte {
	if len(at.path) == 0 {
		return value
	}
	if w.containerOf != at {
		container := w.findContainer(at)
		w.container, w.containerOf = container, at
	}
	if w.container == nil {
		return nil
	}
	return replace(nil, w.container, at.path, value)
}

func (w *walker) findContainer(at *location) []byte {
	// A search costs as much as the parent has properties, so first try to add the value to a parent that is known.
	last := at.path[len(at.path)-1]
	own := w.solveAt(at)
	if parent := w.parent(last); own != nil && parent != nil && last.index == 0 {
		if whole := replace(nil, parent, at.path, own); w.Accepts(whole, w.root) {
			return whole
		}
	}
	guide := w.Any
	for _, s := range slices.Backward(at.path) {
		guide = w.All(append(slices.Clip(s.from.preconditions), s.from.schema, w.withChild(s, guide))...)
	}
	container, _ := w.Solve(solve.Style{}, w.root, guide)
	return container
}

// parent returns a root value that has the object or the array from which s leads, or nil.
func (w *walker) parent(s step) []byte {
	key := parentKey{s.from, s.key != nil}
	whole, known := w.parents[key]
	if !known {
		kind := arrays
		if key.isObject {
			kind = objects
		}
		if own := w.solveAt(s.from, kind); own != nil {
			whole = w.place(s.from, own)
		}
		w.parents[key] = whole
	}
	return whole
}

// replace appends container to b, with value at path. It adds the last key or item if that is missing,
// and removes it if value is nil.
func replace(b, container []byte, path []step, value []byte) []byte {
	if len(path) == 0 {
		return append(b, value...)
	}
	b = append(b, container[0])
	start, found := len(b), false
	add := func(key *string, old []byte, chosen bool) {
		found = found || chosen
		if chosen && value == nil {
			return
		}
		if len(b) > start {
			b = append(b, ',')
		}
		if key != nil {
			b = append(wire.AppendString(b, *key), ':')
		}
		if chosen {
			b = replace(b, old, path[1:], value)
		} else {
			b = append(b, old...)
		}
	}
	if wanted := path[0].key; wanted != nil {
		for key, old := range wire.Members(container) {
			add(new(string(key)), old, string(key) == *wanted)
		}
	} else {
		index := 0
		for old := range wire.Elements(container) {
			add(nil, old, index == path[0].index)
			index++
		}
	}
	if !found {
		add(path[0].key, nil, true)
	}
	return append(b, container[len(container)-1])
}

func pointer(path []step, key *string) (text string) {
	for _, s := range path {
		if s.key != nil {
			text += "/" + source.Escape(*s.key)
		} else {
			text += "/" + strconv.Itoa(s.index)
		}
	}
	if key != nil {
		text += "/" + source.Escape(*key)
	}
	return text
}
