// Package returns finds the error codes that a function can return.
//
// It works backwards from each return over SSA form: through static calls,
// closures, wrappers and variables. It leaves out a code that the function has
// tested for before it returns. Where a value comes from something that only the
// running program knows, such as an interface's method, the place is recorded
// as unresolved.
package returns

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"math/big"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/charter/charter/ledger/internal/program"
)

// Return is one code that a function can return.
type Return struct {
	// Code is an index into the codes that the analysis was given.
	Code int
	// Path leads from the function to the one that names the code.
	Path []Step
}

// Step is a function, and the call or return within it.
type Step struct {
	Function string
	Pos      token.Pos
}

// Analysis finds the returned codes in one program.
type Analysis struct {
	program    *program.Program
	ssa        *ssa.Program
	codes      []types.Object
	all        *big.Int // a bit for each code
	memo       map[node]*memoEntry
	round      int
	cycle      bool
	grown      bool
	stores     map[types.Object][]*ssa.Store
	unresolved map[token.Pos]bool
}

// New prepares an analysis for the generated values of some codes.
func New(p *program.Program, codes []types.Object) *Analysis {
	a := &Analysis{program: p, ssa: ssa.NewProgram(p.Fset, 0), codes: codes, memo: map[node]*memoEntry{}, unresolved: map[token.Pos]bool{}}
	a.all = new(big.Int).Sub(bit(len(codes)), big.NewInt(1))
	var built []*ssa.Package
	packages.Visit(p.Packages, nil, func(pkg *packages.Package) {
		switch {
		case slices.ContainsFunc(pkg.Syntax, func(file *ast.File) bool { return p.HandWritten(file.Pos()) }):
			built = append(built, a.ssa.CreatePackage(pkg.Types, pkg.Syntax, pkg.TypesInfo, true))
		case pkg.Types != nil:
			a.ssa.CreatePackage(pkg.Types, nil, nil, true)
		}
	})
	a.ssa.Build()
	a.indexStores(built)
	return a
}

// Of returns the codes that f can return as its last result.
func (a *Analysis) Of(f *types.Func) []Return {
	function := a.ssa.FuncValue(f.Origin())
	if function == nil || !a.program.HandWritten(f.Pos()) {
		a.unresolved[f.Pos()] = true
		return nil
	}
	// Recursion and loops use the results of the previous round. Repeat until no result grows.
	var sources []source
	for again := true; again; again = a.cycle && a.grown {
		a.cycle, a.grown = false, false
		sources = a.results(function, f.Signature().Results().Len()-1)
		if a.cycle && a.grown {
			a.round++
		}
	}
	var found []Return
	for _, s := range sources {
		if s.param == nil {
			found = append(found, Return{Code: s.codes.BitLen() - 1, Path: s.path})
		}
	}
	return found
}

// Unresolved returns the positions at which the calls of Of so far could not follow a value.
func (a *Analysis) Unresolved() []token.Pos { return slices.Collect(maps.Keys(a.unresolved)) }

// source is where a value may come from: one code, or a parameter.
type source struct {
	// codes has the one code's bit or, for a parameter, those that can pass.
	codes *big.Int
	param *ssa.Parameter
	// called is 0 for the parameter's own value, and n+1 for result n of calling it.
	called int
	// at is the call that brought the value into the current function, if one did.
	at   token.Pos
	path []Step
}

func bit(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// merge adds more to sources, and reports whether anything was new.
func merge(sources, more []source) (merged []source, grown bool) {
	if len(more) == 0 {
		return sources, false
	}
	sources = slices.Clone(sources)
	for _, s := range more {
		i := slices.IndexFunc(sources, func(old source) bool {
			return old.param == s.param && old.called == s.called && (s.param != nil || old.codes.Cmp(s.codes) == 0)
		})
		if i < 0 {
			sources, grown = append(sources, s), true
		} else if wider := new(big.Int).Or(sources[i].codes, s.codes); wider.Cmp(sources[i].codes) != 0 {
			sources[i].codes, grown = wider, true
		}
	}
	return sources, grown
}

func union(sources, more []source) []source {
	sources, _ = merge(sources, more)
	return sources
}

// narrow keeps the sources that can be one of the codes in mask.
func narrow(sources []source, mask *big.Int) []source {
	var kept []source
	for _, s := range sources {
		s.codes = new(big.Int).And(s.codes, mask)
		if s.codes.Sign() != 0 {
			kept = append(kept, s)
		}
	}
	return kept
}

// node is a value, or one result of a function.
type node struct {
	value  ssa.Value
	result int
}

type memoEntry struct {
	sources    []source
	round      int
	inProgress bool
}

func (a *Analysis) memoised(n node, compute func() []source) []source {
	known := a.memo[n]
	if known == nil {
		known = &memoEntry{round: -1}
		a.memo[n] = known
	}
	if known.inProgress {
		a.cycle = true
	} else if known.round != a.round {
		known.inProgress, known.round = true, a.round
		sources, grown := merge(known.sources, compute())
		known.sources, known.inProgress, a.grown = sources, false, a.grown || grown
	}
	return known.sources
}

// results returns the sources of one result of f, in terms of f's parameters.
func (a *Analysis) results(f *ssa.Function, index int) []source {
	return a.memoised(node{f, index + 1}, func() (sources []source) {
		for _, block := range f.Blocks {
			ret, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return)
			if !ok || block == f.Recover {
				continue
			}
			found := slices.Clone(a.operand(ret, ret.Results[index]))
			for i, s := range found {
				if s.at == token.NoPos {
					s.at = ret.Pos()
				}
				if s.param == nil && a.program.HandWritten(s.at) {
					found[i].path = append([]Step{{name(f), s.at}}, s.path...)
				}
			}
			sources = union(sources, found)
		}
		return sources
	})
}

func name(f *ssa.Function) string {
	if f.Parent() != nil {
		return "a function in " + name(outermost(f))
	}
	if f.Pkg == nil {
		return f.Name()
	}
	return f.Pkg.Pkg.Name() + "." + f.RelString(f.Pkg.Pkg)
}

func outermost(f *ssa.Function) *ssa.Function {
	for f.Parent() != nil {
		f = f.Parent()
	}
	return f
}

// markUnresolved records that the value at v cannot be traced.
func (a *Analysis) markUnresolved(v interface {
	Pos() token.Pos
	Parent() *ssa.Function
}) []source {
	pos := v.Pos()
	if pos == token.NoPos && v.Parent() != nil {
		pos = v.Parent().Pos()
	}
	a.unresolved[pos] = true
	return nil
}
