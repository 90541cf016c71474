package returns

import (
	"go/token"
	"math/big"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// sourcesReaching returns the sources of v that can reach block, among the codes in mask.
func (a *Analysis) sourcesReaching(v ssa.Value, block *ssa.BasicBlock, mask *big.Int) []source {
	sources := a.value(v)
	if len(sources) == 0 {
		return nil
	}
	defined := block
	switch v := v.(type) {
	case ssa.Instruction:
		defined = v.Block()
	case *ssa.Parameter:
		defined = v.Parent().Blocks[0]
	}
	if defined != block {
		ends := a.walkBack(block, mask, v, func(b *ssa.BasicBlock) bool { return b == defined })
		if len(ends) == 0 {
			return nil
		}
		mask = ends[0].codes
	}
	return narrow(sources, mask)
}

// blockCodes is a block, with the codes that can get from its end to where a walk began.
type blockCodes struct {
	block *ssa.BasicBlock
	codes *big.Int
}

// walkBack follows the control flow backwards from start to the blocks for which
// stop is true, dropping the codes that each branch on subject rules out.
func (a *Analysis) walkBack(start *ssa.BasicBlock, mask *big.Int, subject ssa.Value, stop func(*ssa.BasicBlock) bool) []blockCodes {
	reached := map[*ssa.BasicBlock]*big.Int{}
	var ends []blockCodes
	for queue := []blockCodes{{start, mask}}; len(queue) > 0; queue = queue[1:] {
		for _, from := range queue[0].block.Preds {
			codes := new(big.Int).And(queue[0].codes, a.codesOnEdge(from, queue[0].block, subject))
			known := reached[from]
			if known == nil {
				known = new(big.Int)
				reached[from] = known
				if stop(from) {
					ends = append(ends, blockCodes{from, known})
				}
			}
			if codes.AndNot(codes, known).Sign() != 0 {
				known.Or(known, codes)
				if !stop(from) {
					queue = append(queue, blockCodes{from, codes})
				}
			}
		}
	}
	return ends
}

// codesOnEdge returns the codes that subject can be when control passes from one block to the next.
func (a *Analysis) codesOnEdge(from, to *ssa.BasicBlock, subject ssa.Value) *big.Int {
	branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If)
	if !ok || from.Succs[0] == from.Succs[1] {
		return a.all
	}
	return a.codesIf(branch.Cond, from.Succs[0] == to, subject, maxNesting)
}

// maxNesting limits how far conditions are followed into && and ||, and into predicates.
const maxNesting = 6

// codesIf returns the codes that subject can be when the condition has the outcome.
func (a *Analysis) codesIf(condition ssa.Value, outcome bool, subject ssa.Value, nesting int) *big.Int {
	if nesting == 0 {
		return a.all
	}
	switch c := condition.(type) {
	case *ssa.Const:
		if c.Value != nil && (c.Value.String() == "true") != outcome {
			return new(big.Int)
		}
	case *ssa.UnOp:
		if c.Op == token.NOT {
			return a.codesIf(c.X, !outcome, subject, nesting)
		}
	case *ssa.Phi:
		codes := new(big.Int)
		for i, incoming := range c.Edges {
			from := c.Block().Preds[i]
			path := new(big.Int).And(a.codesIf(incoming, outcome, subject, nesting-1), a.codesOnOnlyPath(from, c.Block(), subject, nesting-1))
			codes.Or(codes, path)
		}
		return codes
	case *ssa.BinOp:
		if c.Op == token.EQL || c.Op == token.NEQ {
			return a.codesAfterComparison(c.X, c.Y, outcome == (c.Op == token.EQL), subject)
		}
	case *ssa.Call:
		return a.predicate(c, outcome, subject, nesting-1)
	}
	return a.all
}

// codesOnOnlyPath applies the branches on the only path into the block to, going back
// through blocks that have a single predecessor.
func (a *Analysis) codesOnOnlyPath(from, to *ssa.BasicBlock, subject ssa.Value, nesting int) *big.Int {
	codes := new(big.Int).Set(a.all)
	for {
		if branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If); ok {
			codes.And(codes, a.codesIf(branch.Cond, from.Succs[0] == to, subject, nesting))
		}
		if len(from.Preds) != 1 {
			return codes
		}
		from, to = from.Preds[0], from
	}
}

// predicate looks into errors.Is, and into a function of the module that takes subject and returns a bool.
func (a *Analysis) predicate(call *ssa.Call, outcome bool, subject ssa.Value, nesting int) *big.Int {
	callee := call.Call.StaticCallee()
	index := slices.IndexFunc(call.Call.Args, func(arg ssa.Value) bool { return same(arg, subject) })
	if callee == nil || index < 0 {
		return a.all
	}
	if callee.Name() == "Is" && index == 0 && len(call.Call.Args) == 2 {
		return a.codesAfterComparison(subject, call.Call.Args[1], outcome, subject)
	}
	if !a.program.HandWritten(callee.Pos()) || len(callee.Blocks) == 0 {
		return a.all
	}
	codes := new(big.Int)
	for _, block := range callee.Blocks {
		if ret, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok {
			param := callee.Params[index]
			codes.Or(codes, new(big.Int).And(a.codesIf(ret.Results[0], outcome, param, nesting), a.codesOnOnlyPath(block, nil, param, nesting)))
		}
	}
	return codes
}

// codesAfterComparison returns the codes that subject can be when x and y are equal, or are not.
func (a *Analysis) codesAfterComparison(x, y ssa.Value, equal bool, subject ssa.Value) *big.Int {
	if same(y, subject) {
		x, y = y, x
	}
	if !same(x, subject) {
		return a.all
	}
	code, fixed := a.constantError(y)
	switch {
	case !fixed:
		return a.all
	case equal:
		return code
	}
	return code.AndNot(a.all, code)
}

// constantError reports whether v is always the same error, and returns its bit if that is a code.
func (a *Analysis) constantError(v ssa.Value) (code *big.Int, ok bool) {
	for range maxNesting {
		if index := a.code(stripConversions(v)); index >= 0 {
			return bit(index), true
		}
		switch value := stripConversions(v).(type) {
		case *ssa.Const:
			return new(big.Int), true
		case *ssa.Call:
			callee := value.Call.StaticCallee()
			return new(big.Int), callee != nil && callee.String() == "errors.New"
		case *ssa.UnOp:
			if global, isGlobal := value.X.(*ssa.Global); isGlobal && len(a.stores[global.Object()]) == 0 {
				return new(big.Int), true
			}
			v = a.onlyValue(value.X)
		}
	}
	return nil, false
}

// same reports whether v is subject, or a load of the variable that subject is.
func same(v, subject ssa.Value) bool {
	load, isLoad := stripConversions(v).(*ssa.UnOp)
	return v == subject || stripConversions(v) == subject || isLoad && load.Op == token.MUL && load.X == subject
}

// stripConversions strips conversions to an interface.
func stripConversions(v ssa.Value) ssa.Value {
	for {
		switch conversion := v.(type) {
		case *ssa.MakeInterface:
			v = conversion.X
		case *ssa.ChangeInterface:
			v = conversion.X
		default:
			return v
		}
	}
}
