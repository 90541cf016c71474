package sample

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/solve"
)

// Variation is a valid value with one part that is worth trying.
type Variation struct {
	// What describes the part, such as "an empty string". It is [Ordinary] if the part only has to be there.
	What string
	// Pointer, Value and InBranch are as in a [Violation], and Pos is where the part's schema is written.
	Pointer  string
	Pos      source.Position
	Value    []byte
	InBranch bool
	// Declared is set if the schema itself names the part: an enum value, a branch or a bound.
	Declared bool
}

// Ordinary is the [Variation.What] of a part that has a usual value.
const Ordinary = "a value"

// The longest strings and lists that a variation has.
const maxVariedLength, maxVariedItems = 1 << 16, 1000

// Variations yields, for each position that s reaches: an ordinary value, each enum value and union branch,
// the bounds, and the strings, numbers and lists on which programs often fail.
func (g *Generator) Variations(s *model.Schema, d wire.Direction) iter.Seq[Variation] {
	return func(yield func(Variation) bool) {
		w := g.walker(s, d)
		for at := range w.walk() {
			goal := slices.Concat(at.preconditions, []*model.Schema{at.schema})
			seen := map[string]bool{}
			for _, v := range w.variationsAt(at, goal) {
				if v.Value == nil || seen[string(v.Value)] || !w.Accepts(v.Value, goal...) {
					continue
				}
				// An ordinary value may be replaced, so a declared one that equals it is still needed.
				seen[string(v.Value)] = v.What != Ordinary || w.View(at.schema).Enum != nil
				v.Value, v.Pointer, v.InBranch = w.place(at, v.Value), pointer(at.path, nil), at.inBranch()
				v.Pos = solve.Definition(cmp.Or(at.schema, w.Any)).Pos
				if v.Value != nil && w.Accepts(v.Value, s) && !yield(v) {
					return
				}
			}
		}
	}
}

// variationsAt returns values for a location, of which some may be invalid or nil.
func (w *walker) variationsAt(at *location, goal []*model.Schema) []Variation {
	with := func(more model.Schema) []byte { return w.solveAt(at, w.Derive(more)) }
	ordinary := w.solveAt(at)
	all := []Variation{{What: Ordinary, Value: ordinary, Declared: at.outer != nil}}
	declared := func(what string, value []byte) {
		all = append(all, Variation{What: what, Value: value, Declared: true})
	}
	unusual := func(what, value string) { all = append(all, Variation{What: what, Value: []byte(value)}) }
	view, kinds := w.View(at.schema), w.Kinds(at.schema)
	for _, value := range view.Enum {
		declared("the enum value "+string(value.JSON()), value.JSON())
	}
	if view.Enum != nil || view.Keywords()&model.UnionKeywords != 0 {
		return all
	}
	for _, literal := range []string{"null", "true", "false"} {
		declared(literal, []byte(literal))
	}
	if kinds&(wire.Integer|wire.Number) != 0 {
		declared("the minimum", boundOf(view.Minimum, view.ExclusiveMinimum, 1))
		declared("the maximum", boundOf(view.Maximum, view.ExclusiveMaximum, -1))
		unusual("zero", "0")
		unusual("a negative number", "-1")
		unusual("a fraction", "0.5")
		for _, large := range []string{"9223372036854775807", "2147483647"} {
			if w.Accepts([]byte(large), goal...) {
				unusual("a large number", large)
				break
			}
		}
	}
	if kinds&wire.String != 0 {
		if view.Length.Min > 0 {
			declared("the shortest string", with(model.Schema{Types: wire.String, Length: exactly(view.Length.Min)}))
		}
		if n := view.Length.Max; view.Length.HasMax && n <= maxVariedLength {
			declared("the longest string", with(model.Schema{Types: wire.String, Length: exactly(n)}))
			unusual("the longest string in non-ASCII text", `"`+strings.Repeat("é", n)+`"`)
		}
		unusual("an empty string", `""`)
		unusual("non-ASCII text", string(fitText("ñé日本😀", view.Length)))
		unusual("punctuation", string(fitText(`'"%_\ <&>(*`, view.Length)))
		if !view.Length.HasMax {
			unusual("a long string", `"`+strings.Repeat("long", 275)+`"`)
		}
		for _, extreme := range formatExtremes[view.Format] {
			unusual("the "+view.Format+" "+extreme, `"`+extreme+`"`)
		}
	}
	if kinds&wire.Array != 0 && kinds != model.AllTypes {
		unusual("an empty list", "[]")
		one := with(model.Schema{Types: wire.Array, ItemCount: model.Range{Min: 1}})
		if len(one) > 2 {
			unusual("a list with equal items", string(slices.Concat(one[:len(one)-1], []byte(","), one[1:])))
		}
		unusual("a list of several items", string(with(model.Schema{Types: wire.Array, ItemCount: model.Range{Min: 3}, UniqueItems: true})))
		if n := view.ItemCount.Max; view.ItemCount.HasMax && n <= maxVariedItems {
			declared("the longest list", with(model.Schema{Types: wire.Array, ItemCount: exactly(n)}))
		}
	}
	if kinds&wire.Object != 0 {
		unusual("an empty object", "{}")
	}
	return slices.DeleteFunc(all, func(v Variation) bool { return len(v.Value) == 0 })
}

var formatExtremes = map[string][]string{
	"date":      {"0001-01-01", "2024-02-29", "9999-12-31"},
	"date-time": {"0001-01-01T00:00:00Z", "2024-02-29T23:59:59.999-11:30", "9999-12-31T23:59:59Z"},
	"uuid":      {"00000000-0000-0000-0000-000000000000"},
}

func exactly(n int) model.Range { return model.Range{Min: n, Max: n, HasMax: true} }

// boundOf returns an inclusive bound, or the integer next to an exclusive one, or nil.
func boundOf(inclusive, exclusive string, step int64) []byte {
	if n, err := strconv.ParseInt(exclusive, 10, 64); err == nil {
		return strconv.AppendInt(nil, n+step, 10)
	}
	return []byte(inclusive)
}

// fitText repeats or cuts text to a length that r allows, and returns it as JSON.
func fitText(text string, r model.Range) []byte {
	runes := []rune(text)
	runes = slices.Repeat(runes, 1+min(r.Min, maxVariedLength)/len(runes))
	if r.HasMax {
		runes = runes[:min(len(runes), r.Max)]
	}
	return wire.AppendString(nil, string(runes))
}

// WrongTypes yields null and a value of a wrong type for each position that s reaches, also where
// [Generator.Violations] has none because it has met the schema before. Their keyword is "type".
func (g *Generator) WrongTypes(s *model.Schema, d wire.Direction) iter.Seq[Violation] {
	return func(yield func(Violation) bool) {
		w := g.walker(s, d)
		for at := range w.walk() {
			if at.outer != nil {
				continue // the whole schema at this path has had its turn
			}
			kinds, wrong := w.Kinds(at.schema), [][]byte{[]byte("null")}
			// Programs that convert between strings and numbers still fail on a container, and the reverse.
			switch {
			case kinds&(wire.Object|wire.Array) == 0:
				wrong = append(wrong, []byte("{}"))
			case kinds&wire.Array == 0:
				wrong = append(wrong, []byte("[]"))
			case at.repeated:
				wrong = append(wrong, []byte("true"))
			}
			_, pos := solve.Locate(at.schema, solve.Part{Owner: w.View(at.schema), Keyword: "type"})
			for _, value := range wrong {
				if w.Accepts(value, at.schema) {
					continue
				}
				v := Violation{Keyword: "type", Pointer: pointer(at.path, nil), Pos: pos, Value: bytes.Clone(w.embed(at, value)), InBranch: at.inBranch()}
				if v.Value != nil && !yield(v) {
					return
				}
			}
		}
	}
}

// Another returns a value of s that follows from n, or nil. Where the schema leaves room, different n give different values.
func (g *Generator) Another(s *model.Schema, name string, n uint64) []byte {
	space, style := g.space(wire.Request), solve.Style{Name: name}
	value, _ := space.Solver(n).Solve(style, s)
	// The first choice may be the same for every seed, as is the most readable text for a pattern.
	if usual, _ := space.Solver(n+1).Solve(style, s); value != nil && bytes.Equal(value, usual) {
		solver := space.Solver(n)
		if other, _ := solver.Solve(style, s, solver.Not(solver.Among(usual))); other != nil {
			return other
		}
	}
	return value
}
