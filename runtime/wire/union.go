package wire

import (
	"math/bits"
	"reflect"
	"strconv"
)

// union is the prepared form of a oneOf or an anyOf.
type union struct {
	source     *Schema
	exactlyOne bool
	branches   []branch
	// onlyKeyword is set if the schema has no other keyword except type.
	onlyKeyword bool

	tags tagIndex

	// keys are the first 64 keys that some branch requires.
	keys index
	// byType gives, for each bit of Types, the one branch that allows that type, or noBranch or manyBranches.
	byType [8]int
}

// branch holds what is needed to exclude a branch without validating the value against it.
type branch struct {
	node  *node
	types Types
	keys  uint64 // that it requires, as bits of union.keys
	// alone is set if it is the only candidate for an object that has no key but those it declares.
	alone bool
}

func newUnion(s *Schema, branches []*node) *union {
	u := &union{source: s, exactlyOne: len(s.OneOf) > 0, onlyKeyword: s.onlyUnion(), tags: newTagIndex(s.Tag)}
	for _, n := range branches {
		u.branches = append(u.branches, branch{node: n})
	}
	return u
}

func (s *Schema) onlyUnion() bool {
	onlyIntegers := s.Types&(Integer|Number) == Integer
	return !onlyIntegers && reflect.DeepEqual(s, &Schema{Types: s.Types, OneOf: s.OneOf, AnyOf: s.AnyOf, Tag: s.Tag, BranchNames: s.BranchNames})
}

// indexBranches records the types and required keys of each branch. Their nodes must be filled first.
func (u *union) indexBranches() {
	for i := range u.branches {
		b := &u.branches[i]
		b.types = b.node.possibleTypes(0)
		for _, p := range b.node.props {
			if !p.requiredIn(Request) || !p.requiredIn(Response) {
				continue
			}
			bit := u.keys.find([]byte(p.Name))
			if bit < 0 && len(u.keys.names) < 64 {
				bit = len(u.keys.names)
				u.keys.add(p.Name)
			}
			if bit >= 0 {
				b.keys |= 1 << bit
			}
		}
	}
	for bit := range u.byType {
		c := candidates{union: u, kind: 1 << bit, present: ^uint64(0)}
		c.count()
		u.byType[bit] = c.only
	}
	for i := 0; i < len(u.branches) && u.source.Tag == nil && len(u.keys.names) > 0; i++ {
		b, c := &u.branches[i], candidates{union: u, kind: Object}
		for _, p := range b.node.props {
			c.present |= 1 << uint(u.keys.find([]byte(p.Name))) // which is 0 for -1
		}
		c.count()
		b.alone = c.only == i
	}
}

// candidates are the branches that the value at pos may match.
type candidates struct {
	*union
	kind    Types
	present uint64
	// only is the one candidate, or else noBranch or manyBranches.
	only int
	// tagged is set if the tag chose the branch. tag is the offset of its value, or -1 if it is absent.
	tagged bool
	tag    int
}

const (
	noBranch     = -1
	manyBranches = -2
)

func (b branch) fits(kind Types, present uint64) bool {
	return b.types&kind != 0 && b.keys&^present == 0
}

func (c *candidates) has(i int) bool {
	return c.branches[i].fits(c.kind, c.present) && (!c.tagged || i == c.only)
}

func (c *candidates) count() {
	c.only = noBranch
	for i, b := range c.branches {
		if !b.fits(c.kind, c.present) {
			continue
		}
		if c.only != noBranch {
			c.only = manyBranches
			return
		}
		c.only = i
	}
}

// findCandidates excludes branches by the value's type, its tag and its keys.
func (d *Decoder) findCandidates(u *union, c *candidates) {
	c.union, c.kind, c.present = u, typeOf[d.peek()], ^uint64(0)
	if tag := u.source.Tag; tag != nil && c.kind == Object {
		c.tag = d.member(tag.Property)
		if c.tag >= 0 || !d.options.Partial {
			c.tagged, c.only = true, d.branchOfTag(&u.tags, c.tag)
			return
		}
	}
	c.only = u.byType[bits.TrailingZeros8(uint8(c.kind)|1<<7)]
	if c.only == manyBranches && c.kind == Object && len(u.keys.names) > 0 && !d.options.Partial {
		c.present = 0
		var members cursor
		for more := members.first(d.data, d.pos); more; more = members.next(d.skipValue(members.value)) {
			if bit := u.keys.find(members.name(&d.scratch)); bit >= 0 {
				c.present |= 1 << bit
			}
		}
		c.count()
	}
}

// needsNoTrial reports whether the only candidate can be read directly. Its own violations then
// say exactly what is wrong.
func (d *Decoder) needsNoTrial(c *candidates) bool {
	return c.only >= 0 && (c.tagged || d.tolerance < tolerateExceptConst || d.skipTrials)
}

// tryBranches returns the first branch that accepts the value at pos, and the tolerance that it
// needed. It also tries the later branches if oneOf or collect needs them. If it returns noBranch,
// the value has been read, and refused unless it is tolerated.
func (d *Decoder) tryBranches(c *candidates, collect bool) (first, end int, t tolerance) {
	first, t = noBranch, min(d.tolerance, strictCondition)
	if d.tolerance >= tolerateExceptConst {
		t = strict
	}
	unique := c.exactlyOne && !d.options.Partial && d.tolerance < tolerateExceptConst
	for {
		for i := range c.branches {
			if !c.has(i) || d.options.Attachments != nil && d.isTextBesideFile(c.union, i) {
				continue
			}
			reached, ok := d.try(c.branches[i].node, t, collect)
			switch {
			case !ok:
			case first == noBranch:
				first, end = i, reached
				if !unique && !collect {
					return first, end, t
				}
			case unique:
				d.refuseAmbiguous(c.union, first, i, end)
				return noBranch, 0, t
			}
		}
		if first != noBranch {
			return first, end, t
		}
		if d.tolerance < tolerateExceptConst || t == tolerateExceptConst {
			d.readUnmatched(c)
			return noBranch, 0, t
		}
		t = tolerateExceptConst
	}
}

func (d *Decoder) checkUnion(u *union, collect bool) {
	var c candidates
	d.findCandidates(u, &c)
	if d.needsNoTrial(&c) {
		d.check(u.branches[c.only].node, collect)
		return
	}
	first, end, _ := d.tryBranches(&c, collect)
	if first != noBranch {
		d.pos = end
	}
}

func (d *Decoder) refuseAmbiguous(u *union, first, second, end int) {
	if d.countViolation() {
		d.report("oneOf", d.pos, "must match only one alternative, but matches "+u.name(first)+" and "+u.name(second))
	}
	d.pos = end
}

// readUnmatched reads a value that no branch accepts.
func (d *Decoder) readUnmatched(c *candidates) {
	start := d.pos
	// A value with no tag is not a new branch of a tagged union.
	tolerated := d.tolerance >= tolerateExceptConst && (!c.tagged || c.tag >= 0)
	if !d.stopped && (tolerated || !d.failFast) {
		d.check(anything, false)
	}
	if tolerated || !d.countViolation() {
		return
	}
	switch {
	case c.tagged:
		d.reportBadTag(c.source.Tag, start, c.tag)
	case c.exactlyOne:
		d.report("oneOf", start, "must match one of "+c.names())
	default:
		d.report("anyOf", start, "must match at least one of "+c.names())
	}
}

func (u *union) names() string {
	names := make([]string, len(u.branches))
	for i := range names {
		names[i] = u.name(i)
	}
	return joinFirstFew(names)
}

func (u *union) name(i int) string {
	b := u.branches[i]
	if names := u.source.BranchNames; names != nil && names[i] != "" {
		return names[i]
	}
	name := "alternative " + strconv.Itoa(i+1)
	var required []string
	for _, p := range b.node.props {
		if p.Required {
			required = append(required, p.Name)
		}
	}
	switch {
	case len(required) > 0:
		return name + " (with " + joinFirstFew(required) + ")"
	case b.types != allTypes && b.types != 0:
		return name + " (" + b.types.String() + ")"
	}
	return name
}
