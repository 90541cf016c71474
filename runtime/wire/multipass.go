package wire

import (
	"slices"
)

// checkAll applies n's own keywords, and then those that read the value again.
func (d *Decoder) checkAll(n *node, collect bool) {
	start, evaluated, kind := d.pos, len(d.evaluated), typeOf[d.peek()]
	rest := n.unevaluated(kind)
	d.checkLocal(n, collect || rest != nil)
	if d.stopped || kind&n.types == 0 {
		return
	}
	end := d.pos
	if n.union != nil {
		d.rewind(start)
		d.checkUnion(n.union, collect || rest != nil)
	}
	if n.multiPass != nil {
		d.rewind(start)
		d.checkMultiPass(n.multiPass, collect || rest != nil)
	}
	if rest != nil {
		d.checkUnevaluated(rest, n.source.forbidsUnevaluated(d.options.Direction), start, evaluated)
	}
	if !collect {
		d.evaluated = d.evaluated[:evaluated]
	}
	d.pos = end
}

// checkLocal applies the keywords that have no subschema for the same value.
func (d *Decoder) checkLocal(n *node, collect bool) {
	start, kind := d.pos, typeOf[d.peek()]&n.types
	d.checkOwn(n, collect)
	if kind == Array && n.source.UniqueItems && !d.stopped {
		d.checkUnique(start)
	}
	if kind&(Array|Object) != 0 && n.enum != nil && !d.stopped {
		d.checkEnum(n.enum, start)
	}
}

func (n *node) unevaluated(kind Types) *node {
	switch {
	case n.multiPass == nil:
		return nil
	case kind == Array:
		return n.multiPass.unevaluatedItems
	case kind == Object:
		return n.multiPass.unevaluatedProperties
	}
	return nil
}

// apply checks the value at pos against n, if there is one, and leaves pos there.
func (d *Decoder) apply(n *node, collect bool) {
	if start := d.pos; n != nil && !d.stopped {
		d.check(n, collect)
		d.rewind(start)
	}
}

func (d *Decoder) checkMultiPass(a *multiPass, collect bool) {
	start := d.pos
	for _, part := range a.allOf {
		d.apply(part, collect)
	}
	if a.not != nil && d.conditionHolds(a.not, false) {
		d.refuse("not", start, "must not match the schema under not")
	}
	if a.when != nil {
		if d.conditionHolds(a.when, collect) {
			d.apply(a.then, collect)
		} else {
			d.apply(a.otherwise, collect)
		}
	}
	switch d.peek() {
	case '{':
		for i := range a.Dependencies {
			d.checkDependency(&a.Dependencies[i], a.dependencies[i], collect)
		}
		if a.propertyNames != nil {
			d.checkNames(a.propertyNames, start)
		}
	case '[':
		if a.contains != nil {
			d.checkContains(a, start, collect && a.ContainsEvaluates)
		}
	}
}

func (d *Decoder) checkDependency(dependency *Dependency, schema *node, collect bool) {
	if d.stopped || d.member(dependency.Name) < 0 {
		return
	}
	for _, name := range dependency.Required {
		if !d.options.Partial && d.member(name) < 0 && d.countViolation() {
			d.reportKey(name, "dependentRequired", d.pos, "is required with "+dependency.Name)
		}
	}
	d.apply(schema, collect)
}

// member returns the offset of a key's value in the object at pos, or -1.
func (d *Decoder) member(name string) int {
	var c cursor
	for more := c.first(d.data, d.pos); more; more = c.next(d.skipValue(c.value)) {
		if string(c.name(&d.scratch)) == name {
			return c.value
		}
	}
	return -1
}

// eachEntry calls visit for each member or item of the valid container at start. During the call,
// pos and the path point to the entry's value.
func (d *Decoder) eachEntry(start int, visit func(i, key int)) {
	if d.stopped {
		return
	}
	d.descend() // the container is valid, and so within the limit
	var c cursor
	for i, more := 0, c.first(d.data, start); more; i, more = i+1, c.next(d.skipValue(c.value)) {
		d.pos = c.value
		if c.object {
			d.step = c.key
		} else {
			d.step = ^i
		}
		visit(i, c.key)
		if d.stopped {
			return
		}
	}
	d.ascend()
	d.pos = start
}

func (d *Decoder) checkNames(names *node, start int) {
	d.eachEntry(start, func(_, key int) {
		listed := len(d.violations)
		d.pos = key
		d.check(names, false)
		for i := listed; i < len(d.violations); i++ {
			v := &d.violations[i]
			v.Code, v.Message = "propertyNames", "has a name that "+v.Message
		}
	})
}

func (d *Decoder) checkContains(a *multiPass, start int, collect bool) {
	count := 0
	d.eachEntry(start, func(i, _ int) {
		if _, ok := d.try(a.contains, min(d.tolerance, strictCondition), false); ok {
			count++
			if collect {
				d.evaluated = append(d.evaluated, i)
			}
		}
	})
	low, high := a.ContainsCount.bounds()
	if count == 0 && low == 1 {
		d.refuse("contains", start, "must have an item that matches the schema under contains")
	} else if count < low || count > high {
		d.refuseCount(start, count, low, high, "Contains", "matching item", "matching items")
	}
}

// checkUnevaluated validates against rest each entry that is not in d.evaluated[base:].
func (d *Decoder) checkUnevaluated(rest *node, forbidden bool, start, base int) {
	if d.stopped {
		return
	}
	slices.Sort(d.evaluated[base:])
	next, end := base, len(d.evaluated)
	object := d.data[start] == '{'
	d.eachEntry(start, func(i, key int) {
		for next < end && d.evaluated[next] < i {
			next++
		}
		if next < end && d.evaluated[next] == i {
			return
		}
		d.evaluated = append(d.evaluated, i)
		switch {
		case forbidden && object && d.tolerance < tolerateExceptConst:
			d.refuseDirection(key)
		case !rest.source.Never:
			d.apply(rest, false)
		case !object:
			d.refuse("unevaluatedItems", d.pos, "is not allowed")
		case d.tolerance < tolerateExceptConst:
			d.refuse("unevaluatedProperties", key, undeclaredMessage)
		}
	})
}
