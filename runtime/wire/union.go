package wire

import (
	"math/bits"
	"reflect"
	"strconv"
)

// union is a oneOf or an anyOf made ready for use.
type union struct {
	source     *Schema
	exactlyOne bool
	branches   []branch
	// alone is whether the schema has no other keyword but type.
	alone bool

	tags tagIndex

	// keys are up to 64 of those that some branch requires.
	keys index
	// byType is, for each bit of Types, the one branch that admits it, or else noBranch or manyBranches.
	byType [8]int
}

// branch holds what rules a branch out without a trial.
type branch struct {
	node  *node
	types Types
	keys  uint64 // that it requires, as bits of union.keys
}

func newUnion(s *Schema, branches []*node) *union {
	u := &union{source: s, exactlyOne: len(s.OneOf) > 0, alone: s.onlyUnion(), tags: newTagIndex(s.Tag)}
	for _, n := range branches {
		u.branches = append(u.branches, branch{node: n})
	}
	return u
}

func (s *Schema) onlyUnion() bool {
	onlyIntegers := s.Types&(Integer|Number) == Integer
	return !onlyIntegers && reflect.DeepEqual(s, &Schema{Name: s.Name, Types: s.Types, OneOf: s.OneOf, AnyOf: s.AnyOf, Tag: s.Tag})
}

// survey notes what each branch needs, once their nodes are filled.
func (u *union) survey() {
	for i := range u.branches {
		b := &u.branches[i]
		b.types = b.node.possibleTypes(0)
		for _, p := range b.node.props {
			if !p.requiredIn(Neutral) {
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
}

// candidates are the branches that the value at pos may match.
type candidates struct {
	*union
	kind    Types
	present uint64
	// only is the one candidate, or else noBranch or manyBranches.
	only int
	// tagged is set where the tag decided, and tag is its value's offset or -1.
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

// sift rules out branches by the value's type, its tag and its keys.
func (d *Decoder) sift(u *union, c *candidates) {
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
		for more := members.first(d.data, d.pos); more; more = members.next(d.lookPast(members.value)) {
			if bit := u.keys.find(members.name(&d.scratch)); bit >= 0 {
				c.present |= 1 << bit
			}
		}
		c.count()
	}
}

// decides reports whether the one candidate needs no trial. Reading it in
// earnest then says just what is wrong, if anything is.
func (d *Decoder) decides(c *candidates) bool {
	return c.only >= 0 && (c.tagged || d.tolerance < tolerateButTags || d.trusting)
}

// trials finds the first branch that accepts the value at pos, and under which
// tolerance. It tries the others too where the verdict or the marks depend on
// them. With no branch, the value has been read and, unless tolerated, refused.
func (d *Decoder) trials(c *candidates, collect bool) (first, end int, t tolerance) {
	first, t = noBranch, min(d.tolerance, exacting)
	if d.tolerance >= tolerateButTags {
		t = strict
	}
	unique := c.exactlyOne && !d.options.Partial && d.tolerance < tolerateButTags
	for {
		for i := range c.branches {
			if !c.has(i) {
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
				d.ambiguous(c.union, first, i, end)
				return noBranch, 0, t
			}
		}
		if first != noBranch {
			return first, end, t
		}
		if d.tolerance < tolerateButTags || t == tolerateButTags {
			d.unmatched(c)
			return noBranch, 0, t
		}
		t = tolerateButTags
	}
}

func (d *Decoder) checkUnion(u *union, collect bool) {
	var c candidates
	d.sift(u, &c)
	if d.decides(&c) {
		d.check(u.branches[c.only].node, collect)
	} else if first, end, _ := d.trials(&c, collect); first != noBranch {
		d.pos = end
	}
}

func (d *Decoder) ambiguous(u *union, first, second, end int) {
	if d.fault() {
		d.list("oneOf", d.pos, "must match only one alternative, but matches "+u.name(first)+" and "+u.name(second))
	}
	d.pos = end
}

// unmatched reads a value that no branch accepts.
func (d *Decoder) unmatched(c *candidates) {
	start := d.pos
	// A value with no tag is not a new branch of a tagged union.
	tolerated := d.tolerance >= tolerateButTags && (!c.tagged || c.tag >= 0)
	if !d.stopped && (tolerated || !d.quiet) {
		d.check(anything, false)
	}
	if tolerated || !d.fault() {
		return
	}
	switch {
	case c.tagged:
		d.listBadTag(c.source.Tag, start, c.tag)
	case c.exactlyOne:
		d.list("oneOf", start, "must match one of "+c.names())
	default:
		d.list("anyOf", start, "must match at least one of "+c.names())
	}
}

func (u *union) names() string {
	names := make([]string, len(u.branches))
	for i := range names {
		names[i] = u.name(i)
	}
	return someOf(names)
}

func (u *union) name(i int) string {
	b := u.branches[i]
	if name := b.node.source.Name; name != "" {
		return name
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
		return name + " (with " + someOf(required) + ")"
	case b.types != allTypes && b.types != 0:
		return name + " (" + b.types.String() + ")"
	}
	return name
}
