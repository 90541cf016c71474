package pattern

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"unicode"
)

// span is a range of code points, both ends included.
type span struct{ lo, hi rune }

// set is a list of spans that are sorted and do not touch.
type set []span

var (
	anything    = set{{0, unicode.MaxRune}}
	digits      = set{{'0', '9'}}
	wordChars   = set{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	lineBreaks  = set{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}
	withinALine = lineBreaks.negated()
	spaces      = union(fromTable(unicode.Zs), lineBreaks, set{{'\t', '\r'}, {0xFEFF, 0xFEFF}})
)

func single(r rune) set { return set{{r, r}} }

// union returns the code points of all its arguments, which need not be sorted.
func union(sets ...set) set {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	merged := all[:0]
	for _, s := range all {
		if last := len(merged) - 1; last >= 0 && s.lo <= merged[last].hi+1 {
			merged[last].hi = max(merged[last].hi, s.hi)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func fromTable(tables ...*unicode.RangeTable) set {
	var s set
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			s = append(s, span{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			s = append(s, span{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(s)
}

func (s set) negated() set {
	var gaps set
	next := rune(0)
	for _, r := range s {
		if r.lo > next {
			gaps = append(gaps, span{next, r.lo - 1})
		}
		next = r.hi + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, span{next, unicode.MaxRune})
	}
	return gaps
}

// folded returns s with every other case of its letters.
func (s set) folded() set {
	lastCased := rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	var others set
	for _, r := range s {
		for c := r.lo; c <= min(r.hi, lastCased); c++ {
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				if other < r.lo || other > r.hi {
					others = append(others, span{other, other})
				}
			}
		}
	}
	return union(s, others)
}

func (s set) has(r rune) bool {
	for len(s) > 0 {
		switch middle := len(s) / 2; {
		case r < s[middle].lo:
			s = s[:middle]
		case r > s[middle].hi:
			s = s[middle+1:]
		default:
			return true
		}
	}
	return false
}

func (s set) syntax() *syntax.Regexp {
	if len(s) == 0 {
		return &syntax.Regexp{Op: syntax.OpNoMatch}
	}
	if len(s) == 1 && s[0].lo == s[0].hi {
		return &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune{s[0].lo}}
	}
	re := &syntax.Regexp{Op: syntax.OpCharClass}
	for _, r := range s {
		re.Rune = append(re.Rune, r.lo, r.hi)
	}
	return re
}
