package sample

import (
	"slices"
	"strconv"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/solve"
)

// violate reports false for a constraint that others make idle.
func (w *walker) violate(at location, c constraint) (Violation, bool) {
	v := Violation{Keyword: c.keyword, Pointer: pointer(at.path, c.key)}
	_, v.Pos = solve.Locate(at.schema, c.Part)
	least := w.excludeOtherBranches(&at, c.broken)
	style := solve.Style{}
	if n := len(at.path); n > 0 && at.path[n-1].key != nil {
		style.Name = *at.path[n-1].key
	}
	// Some constraints cannot fail alone, such as the type of an enum.
	typed := w.Derive(model.Schema{Types: c.Owner.Types})
	for _, more := range [][]*model.Schema{slices.Concat(at.beside, w.others(c.Part)), append(slices.Clip(at.beside), typed), at.beside} {
		wrong, verdict := w.Solve(style, slices.Concat(more, least)...)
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
	value, verdict := w.Solve(style, w.rootSchemaAround(at, w.All(least...), false))
	v.Value = value
	return v, verdict != solve.Empty
}

// excludeOtherBranches adds to the goal of failing a site that no other branch may accept the value.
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

// rootSchemaAround returns the schema of the root's values that are refused for having
// a wrong value at the site, and if alone is set, meet the constraints on the way.
func (w *walker) rootSchemaAround(at location, wrong *model.Schema, alone bool) *model.Schema {
	for _, s := range slices.Backward(at.path) {
		goal := w.excludeOtherBranches(s.from, w.withChild(s, wrong))
		if alone {
			goal = slices.Concat(s.from.beside, w.others(s.part), goal)
		}
		wrong = w.All(goal...)
	}
	return w.All(wrong, w.Not(w.root))
}

// embed returns a valid value of the root with wrong put in the site's place,
// provided that the root then refuses it.
func (w *walker) embed(at location, wrong []byte) []byte {
	whole := wrong
	if len(at.path) > 0 {
		guide := w.Any
		for _, s := range slices.Backward(at.path) {
			guide = w.All(append(slices.Clip(s.from.chosen), s.from.schema, w.withChild(s, guide))...)
		}
		place := at.path[len(at.path)-1]
		host, known := w.containers[place]
		if !known {
			host, _ = w.Solve(solve.Style{}, w.root, guide)
			w.containers[place] = host
		}
		if host == nil {
			return nil
		}
		whole = replace(nil, host, at.path, wrong)
	}
	if w.Accepts(whole, w.root) {
		return nil
	}
	return whole
}

// replace appends host to b, with value in place of what path leads to.
func replace(b, host []byte, path []step, value []byte) []byte {
	if len(path) == 0 {
		return append(b, value...)
	}
	b = append(b, host[0])
	add := func(old []byte, chosen bool) {
		if chosen {
			b = replace(b, old, path[1:], value)
		} else {
			b = append(b, old...)
		}
		b = append(b, ',')
	}
	if wanted := path[0].key; wanted != nil {
		for key, old := range wire.Members(host) {
			b = append(wire.AppendString(b, string(key)), ':')
			add(old, string(key) == *wanted)
		}
	} else {
		index := 0
		for old := range wire.Elements(host) {
			add(old, index == path[0].index)
			index++
		}
	}
	b[len(b)-1] = host[len(host)-1]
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
