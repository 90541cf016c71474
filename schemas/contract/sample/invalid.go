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
func (w *walker) violate(at location, c constraint) (Violation, bool) {
	v := Violation{Keyword: c.keyword, Pointer: pointer(at.path, c.key)}
	_, v.Pos = solve.Locate(at.schema, c.Part)
	minimal := w.excludeOtherBranches(&at, c.violating)
	style := solve.Style{}
	if n := len(at.path); n > 0 && at.path[n-1].key != nil {
		style.Name = *at.path[n-1].key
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
func (w *walker) rootSchemaAround(at location, wrong *model.Schema, alone bool) *model.Schema {
	for _, s := range slices.Backward(at.path) {
		goal := w.excludeOtherBranches(s.from, w.withChild(s, wrong))
		if alone {
			goal = slices.Concat(s.from.context, w.others(s.part), goal)
		}
		wrong = w.All(goal...)
	}
	return w.All(wrong, w.Not(w.root))
}

// embed takes a valid root value and puts wrong at the location. It returns nil if the result is still valid.
func (w *walker) embed(at location, wrong []byte) []byte {
	whole := wrong
	if len(at.path) > 0 {
		guide := w.Any
		for _, s := range slices.Backward(at.path) {
			guide = w.All(append(slices.Clip(s.from.preconditions), s.from.schema, w.withChild(s, guide))...)
		}
		last := at.path[len(at.path)-1]
		container, known := w.containers[last]
		if !known {
			container, _ = w.Solve(solve.Style{}, w.root, guide)
			w.containers[last] = container
		}
		if container == nil {
			return nil
		}
		whole = replace(nil, container, at.path, wrong)
	}
	if w.Accepts(whole, w.root) {
		return nil
	}
	return whole
}

// replace appends container to b, with value replacing the value at path.
func replace(b, container []byte, path []step, value []byte) []byte {
	if len(path) == 0 {
		return append(b, value...)
	}
	b = append(b, container[0])
	add := func(old []byte, chosen bool) {
		if chosen {
			b = replace(b, old, path[1:], value)
		} else {
			b = append(b, old...)
		}
		b = append(b, ',')
	}
	if wanted := path[0].key; wanted != nil {
		for key, old := range wire.Members(container) {
			b = append(wire.AppendString(b, string(key)), ':')
			add(old, string(key) == *wanted)
		}
	} else {
		index := 0
		for old := range wire.Elements(container) {
			add(old, index == path[0].index)
			index++
		}
	}
	b[len(b)-1] = container[len(container)-1]
	return b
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
