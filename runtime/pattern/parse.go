package pattern

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxNesting bounds every recursion over a tree.
const maxNesting = 250

// flags are the modifiers that (?ims:...) sets.
type flags struct{ fold, multiline, dotAll bool }

// parser reads an expression. After an error it is at the end, so that every loop stops.
type parser struct {
	tree
	flags
	expr string
	pos  int
	// checkOnly refuses other dialects and keeps no nodes, because the text may come from a request
	// and be megabytes long.
	checkOnly   bool
	depth       int
	totalGroups int
	wanted      map[string]int // the names that \k refers to, with the offset of the first use
	err         error
}

func parse(expr string, checkOnly bool) (*tree, error) {
	p := parser{expr: expr, checkOnly: checkOnly, totalGroups: countGroups(expr)}
	p.leadingFlags()
	p.root = p.choice()
	if p.more() {
		p.fail(p.pos, "a ) closes no group")
	}
	missing := len(expr)
	for name, at := range p.wanted {
		if p.named[name] == nil {
			missing = min(missing, at)
		}
	}
	if missing < len(expr) {
		p.fail(missing, `\k names no group`)
	}
	return &p.tree, p.err
}

// countGroups counts the capturing groups, which decides whether \12 is a back reference or an octal escape.
func countGroups(expr string) int {
	count, inClass := 0, false
	for i := 0; i < len(expr); i++ {
		switch expr[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = expr[i] == '['
		case '(':
			rest := expr[i+1:]
			named := hasPrefix(rest, "?<", "?P<") && !hasPrefix(rest, "?<=", "?<!")
			if !inClass && (named || !hasPrefix(rest, "?")) {
				count++
			}
		}
	}
	return count
}

func hasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func (p *parser) fail(at int, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s, at character %d", fmt.Sprintf(format, args...), utf8.RuneCountInString(p.expr[:at])+1)
	}
	p.pos = len(p.expr)
}

func (p *parser) more() bool   { return p.pos < len(p.expr) }
func (p *parser) rest() string { return p.expr[p.pos:] }

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest())
	p.pos += size
	return r
}

func (p *parser) accept(text string) bool {
	found := strings.HasPrefix(p.rest(), text)
	if found {
		p.pos += len(text)
	}
	return found
}

// acceptForeign is accept for syntax that JavaScript does not have.
func (p *parser) acceptForeign(text string) bool { return !p.checkOnly && p.accept(text) }

// acceptRun reads the longest run of the given characters.
func (p *parser) acceptRun(chars string) string {
	start := p.pos
	for p.more() && strings.IndexByte(chars, p.expr[p.pos]) >= 0 {
		p.pos++
	}
	return p.expr[start:p.pos]
}

// leadingFlags reads (?i) at the start or after a first ^, where every dialect
// applies it to the rest of the pattern.
func (p *parser) leadingFlags() {
	start := p.pos
	if !slices.Contains([]string{"", "^", `\A`}, p.expr[:start]) || !p.acceptForeign("(?") {
		return
	}
	letters := p.acceptRun("imsu")
	if letters != "" && p.accept(")") {
		p.setFlags(letters, true)
	} else {
		p.pos = start
	}
}

func (p *parser) setFlags(letters string, on bool) {
	for _, letter := range letters {
		switch letter {
		case 'i':
			p.fold = on
		case 'm':
			p.multiline = on
		case 's':
			p.dotAll = on
		}
	}
}

func (p *parser) choice() *node {
	first := p.sequence()
	if !hasPrefix(p.rest(), "|") {
		return first
	}
	n := &node{kind: kindChoice, subs: []*node{first}}
	for p.accept("|") {
		p.add(n, p.sequence())
	}
	return n
}

func (p *parser) sequence() *node {
	n := &node{kind: kindSequence}
	for p.more() && !hasPrefix(p.rest(), "|", ")") {
		p.add(n, p.term())
	}
	if len(n.subs) == 1 {
		return n.subs[0]
	}
	return n
}

func (p *parser) add(parent, child *node) {
	if !p.checkOnly {
		parent.subs = append(parent.subs, child)
	}
}

func (p *parser) term() *node {
	test := p.assertion()
	if test != 0 {
		p.leadingFlags()
		return &node{kind: kindAssert, test: test}
	}
	start := p.pos
	_, _, misplaced := p.quantifier()
	if misplaced {
		p.fail(start, "%s has nothing to repeat", p.expr[start:p.pos])
	}
	atom := p.atom()
	if hasPrefix(p.expr[start:], "(?<=", "(?<!") {
		return atom
	}
	least, most, ok := p.quantifier()
	if !ok {
		return atom
	}
	if hasPrefix(p.rest(), "+") {
		p.fail(p.pos, "ECMA-262 has no possessive quantifier")
	}
	return &node{kind: kindRepeat, subs: []*node{atom}, min: least, max: most, lazy: p.accept("?")}
}

func (p *parser) assertion() syntax.EmptyOp {
	switch {
	case p.multiline && p.accept("^"):
		return syntax.EmptyBeginLine
	case p.multiline && p.accept("$"):
		return syntax.EmptyEndLine
	case p.accept("^"), p.acceptForeign(`\A`):
		return syntax.EmptyBeginText
	case p.accept("$"), p.acceptForeign(`\z`), p.acceptForeign(`\Z`):
		return syntax.EmptyEndText
	case p.accept(`\b`):
		return syntax.EmptyWordBoundary
	case p.accept(`\B`):
		return syntax.EmptyNoWordBoundary
	}
	return 0
}

// quantifier reads a quantifier if one comes next. A brace that does not start one is plain text.
func (p *parser) quantifier() (least, most int, ok bool) {
	start := p.pos
	switch {
	case p.accept("*"):
		return 0, unbounded, true
	case p.accept("+"):
		return 1, unbounded, true
	case p.accept("?"):
		return 0, 1, true
	case !p.accept("{"):
		return 0, 0, false
	}
	least, ok = p.number()
	most = least
	if p.accept(",") {
		var bounded bool
		most, bounded = p.number()
		if !bounded {
			most = unbounded
		}
	}
	if !ok || !p.accept("}") {
		p.pos = start
		return 0, 0, false
	}
	if least > most {
		p.fail(start, "the counts of %s are out of order", p.expr[start:p.pos])
	}
	return least, most, true
}

// number reads decimal digits. It caps the value at a length that no text has.
func (p *parser) number() (int, bool) {
	text := p.acceptRun("0123456789")
	var n int64
	for _, digit := range text {
		n = min(n*10+int64(digit-'0'), unbounded)
	}
	return int(n), text != ""
}

func (p *parser) atom() *node {
	start := p.pos
	r := p.next()
	switch r {
	case '(':
		return p.group(start)
	case '[':
		return &node{kind: kindChar, set: p.class(start)}
	case '.':
		if p.dotAll {
			return &node{kind: kindChar, set: anything}
		}
		return &node{kind: kindChar, set: withinALine}
	case '\\':
		n := p.reference(start)
		if n != nil {
			return n
		}
		s, _ := p.escape(start)
		return &node{kind: kindChar, set: p.applyCaseFlag(s)}
	default:
		return &node{kind: kindChar, set: p.applyCaseFlag(single(r))}
	}
}

func (p *parser) applyCaseFlag(s set) set {
	if p.fold && !p.checkOnly {
		return s.folded()
	}
	return s
}

// reference reads what follows a backslash, if that is a back reference.
func (p *parser) reference(start int) *node {
	n := node{kind: kindReference, fold: p.fold}
	if p.accept("k<") {
		n.name = p.groupName()
		if p.wanted == nil {
			p.wanted = map[string]int{}
		}
		if _, seen := p.wanted[n.name]; !seen {
			p.wanted[n.name] = start
		}
	} else {
		n.group, _ = p.number()
		if n.group == 0 || n.group > p.totalGroups || p.expr[start+1] == '0' {
			p.pos = start + 1
			return nil
		}
	}
	p.refersBack = true
	return new(n)
}

func (p *parser) group(start int) *node {
	p.depth++
	if p.depth > maxNesting {
		p.fail(start, "groups nest deeper than %d", maxNesting)
	}
	outer := p.flags
	n := p.groupHead(start)
	body := p.choice()
	if !p.accept(")") {
		p.fail(start, "a ( is never closed")
	}
	p.flags = outer
	p.depth--
	if n == nil {
		return body
	}
	p.add(n, body)
	return n
}

// groupHead reads what follows an opening parenthesis. It returns nil for a non-capturing group.
func (p *parser) groupHead(start int) *node {
	switch {
	case !p.accept("?"):
		p.groups++
		return &node{kind: kindGroup, group: p.groups}
	case hasPrefix(p.rest(), "=", "!", "<=", "<!"):
		p.looksAround = true
		behind := p.accept("<")
		return &node{kind: kindLook, behind: behind, negated: p.next() == '!'}
	case p.accept("<"), p.acceptForeign("P<"):
		p.groups++
		if p.named == nil {
			p.named = map[string][]int{}
		}
		name := p.groupName()
		p.named[name] = append(p.named[name], p.groups)
		return &node{kind: kindGroup, group: p.groups}
	}
	p.setFlags(p.acceptRun("ims"), true)
	if p.accept("-") {
		p.setFlags(p.acceptRun("ims"), false)
	}
	if hasPrefix(p.rest(), ")") {
		p.fail(start, "flags may only start the pattern; elsewhere write them as (?i:...)")
	} else if !p.accept(":") {
		p.next()
		p.fail(start, "ECMA-262 has no group that starts with %s", p.expr[start:p.pos])
	}
	return nil
}

// groupName reads a name and its closing angle bracket.
func (p *parser) groupName() string {
	start := p.pos
	name, _, closed := strings.Cut(p.rest(), ">")
	for i, r := range name {
		first := r == '$' || r == '_' || unicode.In(r, unicode.L, unicode.Nl)
		closed = closed && (first || i > 0 && unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc))
	}
	if !closed || name == "" {
		p.fail(start, "a group's name must be an identifier between < and >")
		return ""
	}
	p.pos += len(name) + 1
	return name
}
