package conformance

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// filler puts into a draft the keys of items, unique names and reserved hosts.
type filler struct {
	*session
	filled   draft
	bindings []binding
	// needs has the created items that the request names.
	needs []*item
	// onlyForSafety leaves out the replacements that only help a request to succeed.
	onlyForSafety bool
	// namesOwn is set if a value outside the path says which item to change, and that item is the run's.
	// namesOthers is set if a value may name somebody else's, and namesHost if it has a host that is not reserved.
	namesOwn, namesOthers, namesHost bool
}

// field is a string or a number within a draft.
type field struct {
	place
	// name is its key, or the key of its list.
	name   string
	value  *source.Node
	schema *model.Schema
	// depth counts the objects around it. It is 1 for a parameter.
	depth    int
	required bool
	// isLater is set within the second and later items of a list.
	isLater bool
}

// fill returns nil if the draft cannot or may not be sent.
func (s *session) fill(d draft) *filler {
	bindings := s.bind(d)
	for _, onlyForSafety := range []bool{false, true} {
		f := &filler{session: s, filled: d, bindings: slices.Clone(bindings), onlyForSafety: onlyForSafety}
		f.fillKeys()
		f.fillValues()
		switch {
		case f.namesHost:
			s.withheld = SkipHost
			return nil
		case !f.isPermitted():
			s.withheld = SkipNotOwned
			return nil
		case d.violates || d.method != d.op.Method || d.op.isValid(f.filled):
			s.withheld = ""
			return f
		}
	}
	s.withheld = SkipNoRequest
	return nil
}

func (f *filler) fillKeys() {
	t, writes := f.filled.op, !isSafe(f.filled.method)
	for i, use := range t.Uses {
		b := &f.bindings[i]
		for k, input := range use.Params {
			switch {
			case f.filled.isTested(place{input: input}):
				*b = binding{Address: b.Address}
			case t.fixed[input] != nil:
				f.filled = f.filled.with(input, t.fixed[input].JSON())
			case b.keys != nil:
				key := f.graph.Fit(b.keys[k].Value, f.filled.schema(input))
				if key == nil {
					*b = binding{Address: b.Address}
				} else {
					f.filled = f.filled.with(input, key.JSON())
				}
			}
		}
		f.need(b.item)
		// A value under test, or a sample from a narrow range, is harmless where nothing has that key.
		input := use.Params[len(use.Params)-1]
		key := resource.Parse(f.filled.params[input])
		if writes && b.origin == fromSample && key != nil && f.filled.from != preferExamples &&
			(f.filled.isTested(place{input: input}) && cannotNameItem(key) || f.isVacant(b.Address, key, f.bindings[:i])) {
			b.origin, b.keys = fromNowhere, nil
			for _, input := range use.Params {
				b.keys = append(b.keys, resource.Key{Value: resource.Parse(f.filled.params[input])})
			}
		}
	}
}

func (f *filler) need(it *item) {
	if it != nil && it.creation != nil {
		f.needs = append(f.needs, it)
	}
}

func (f *filler) fillValues() {
	d, t := f.filled, f.filled.op
	for _, input := range d.inputs() {
		top := field{place: place{input: input}, value: resource.Parse(d.value(input)), schema: d.schema(input), required: true}
		if input != inBody {
			p := t.Parameters[input]
			top.name, top.depth, top.required = p.Name, 1, p.Required
			switch {
			case t.isKey(input) || d.isTested(top.place) && isHeader(p, "If-Match"):
				continue
			case t.fixed[input] != nil:
				f.filled = f.filled.with(input, t.fixed[input].JSON())
				continue
			case isHeader(p, "If-Match"):
				if etag := f.currentETag(d, f.bindings); etag != "" && !f.onlyForSafety {
					f.filled = f.filled.with(input, wire.AppendString(nil, etag))
				}
				continue
			}
		}
		if top.value != nil {
			f.filled = f.filled.with(input, f.walk(top).JSON())
		}
	}
}

// isKey reports whether a parameter names an item of the operation's path.
func (t *operation) isKey(input int) bool {
	return slices.ContainsFunc(t.Uses, func(u resource.Use) bool { return slices.Contains(u.Params, input) })
}

func (f *filler) walk(at field) *source.Node {
	node := at.value
	for i, m := range node.Members {
		required := slices.Contains(f.Merger.Flat(at.schema).Required, m.Key)
		node.Members[i].Value = f.walk(field{at.child(m.Key), m.Key, m.Value, f.graph.Member(at.schema, m.Key), at.depth + 1, required, at.isLater})
	}
	for i, element := range node.Items {
		node.Items[i] = f.walk(field{at.child(strconv.Itoa(i)), at.name, element, f.graph.Element(at.schema, i), at.depth, at.required, at.isLater || i > 0})
	}
	if node.Kind != source.String && node.Kind != source.Number || f.Merger.Flat(at.schema).Enum != nil {
		return node
	}
	if value := f.replacement(at); value != nil {
		at.value = value
	}
	value, reserved := f.withReservedHosts(at)
	f.namesHost = f.namesHost || !reserved
	return value
}

// replacement returns a better value for a field, or nil.
func (f *filler) replacement(at field) *source.Node {
	d, t := f.filled, f.filled.op
	writes, tested := !isSafe(d.method), d.isTested(at.place)
	subject := f.graph.Subject(t.Operation)
	isOwnKey := false
	if writes && subject != nil && at.depth == 1 && (at.input == inBody || t.Item == nil) && (t.Item != nil || t.Creates != nil) {
		isOwnKey, _ = f.graph.IsKeyField(subject, at.name)
	}
	switch {
	case isIdempotencyKey(at.name) && !tested:
		return f.unguessable(at.name, at.schema)
	case isOwnKey && t.Item != nil:
		return f.keepKey(at, tested)
	case isOwnKey || writes && t.Creates != nil && at.depth == 1 && strings.EqualFold(at.name, "id"):
		return f.newKey(at, subject, tested)
	}
	referenced := f.graph.Referenced(t.Operation, at.name)
	// With no item of the run's to act on, an ID among the values says what will be changed.
	isTarget := writes && (d.destroys() && t.Item == nil || !f.hasOwnPath() && !f.creates()) &&
		(at.input == inBody || t.Parameters[at.input].In == "query") && (resource.IsID(at.name) || referenced != nil)
	if tested {
		f.namesOthers = f.namesOthers || isTarget && !cannotNameItem(at.value)
		return nil
	}
	if fixed := f.fixedValue(at.name, at.schema); fixed != nil && (!isTarget || !d.destroys()) && (!f.creates() || !isUniqueName(at.name)) {
		return fixed
	}
	if isTarget {
		return f.target(at, referenced, subject)
	}
	if f.onlyForSafety {
		return nil
	}
	if value := f.currentValue(at); value != nil {
		return value
	}
	if value := f.reference(at, referenced, true); value != nil {
		return value
	}
	if writes && at.input == inBody || writes && at.required {
		return f.freshValue(at)
	}
	return nil
}

// currentValue returns what the item under change has for a field, if that is its version or the draft asks for it. Otherwise it returns nil.
func (f *filler) currentValue(at field) *source.Node {
	isVersion := slices.Contains([]string{"version", "revision", "etag", "rev"}, resource.LastWord(at.name))
	if len(f.bindings) == 0 || at.depth != 1 || isSafe(f.filled.method) || !isVersion && !f.filled.keepsValues {
		return nil
	}
	it := f.bindings[len(f.bindings)-1].item
	if it == nil || f.filled.op.Creates != nil && f.filled.op.Item == nil {
		return nil
	}
	body := it.Body
	if it.lastRead != nil {
		body = resource.Parse(it.lastRead.body)
	}
	known, _ := resource.Unwrap(body, it.Noun)
	return f.graph.Fit(known.Get(at.name), at.schema)
}

// keepKey stops an update from renaming its item, which the run could then neither find nor delete.
func (f *filler) keepKey(at field, tested bool) *source.Node {
	b := f.bindings[len(f.bindings)-1]
	if b.keys == nil {
		return nil
	}
	_, certain := f.graph.IsKeyField(b.Address, at.name)
	key := b.last()
	if b.item != nil {
		known, _ := resource.Unwrap(b.item.Body, b.Noun)
		certain = certain || known.Get(at.name).Str() == key.Value.Text || b.item.Sent.Get(at.name).Str() == key.Value.Text
	}
	if !certain && (b.item != nil || key.Value.Kind != source.String) {
		if tested || f.onlyForSafety {
			return nil
		}
		return cmp.Or(f.currentValue(at), f.freshValue(at))
	}
	harmless := f.filled.violates && cannotNameItem(at.value) && b.isOwn() && resource.IsID(at.name)
	f.namesOthers = f.namesOthers || tested && !harmless
	return f.graph.Fit(key.Value, at.schema)
}

// newKey gives a new item a key that nothing has, since many servers would replace the item that has it.
func (f *filler) newKey(at field, a *resource.Address, tested bool) *source.Node {
	const attempts = 8
	var value *source.Node
	if !tested {
		value = f.unguessable(at.name, at.schema)
	}
	if value != nil || f.hasOwnPath() || tested && (cannotNameItem(at.value) || at.value.Text == "") {
		return value
	}
	value = at.value
	for range attempts {
		if value != nil && f.isVacant(a, value, f.bindings) {
			return value
		}
		if tested {
			break
		}
		value = f.another(at.name, at.schema)
	}
	f.namesOthers = true
	return nil
}

// target returns the key of an item that the request may change: one of the run's, or one that does not exist.
func (f *filler) target(at field, referenced, subject *resource.Address) *source.Node {
	value := f.reference(at, referenced, false)
	if value != nil && at.isLater { // a list may not name an item twice
		value = cmp.Or(f.unguessable(at.name, at.schema), value)
	}
	if value == nil && (resource.IsID(at.name) || resource.Owner(at.name) != "" || at.value.Kind == source.Number) {
		value = f.unguessable(at.name, at.schema)
		f.namesOthers = f.namesOthers || value == nil
	}
	isSubject := referenced != nil && subject != nil && referenced.Resource == subject.Resource
	f.namesOwn = f.namesOwn || value != nil && at.depth == 1 && (isSubject || f.filled.destroys() && at.required && resource.IsID(at.name))
	return value
}

// reference returns the key of an item at an address, or nil. The item is the run's own unless mayBorrow is set.
func (f *filler) reference(at field, a *resource.Address, mayBorrow bool) *source.Node {
	t := f.filled.op
	if a == nil || at.depth > 1 && resource.IsID(at.name) && resource.Owner(at.name) == "" && mayBorrow {
		return nil
	}
	inPath := slices.IndexFunc(f.bindings, func(b binding) bool { return b.Resource == a.Resource })
	var it *item
	switch {
	case inPath >= 0 && f.bindings[inPath].item == nil:
		return nil
	case inPath >= 0 && (t.Item != nil || t.Creates != nil) && resource.IsID(at.name):
		it = f.bindings[inPath].item
	case inPath >= 0: // as when one issue blocks another
		it = f.secondItem(a.Resource)
	case isSafe(t.Method) && f.own[a.Resource].exists():
		it = f.own[a.Resource]
	case !isSafe(t.Method) && a.Creator != t.Operation && (a.Delete != nil || at.required):
		it = f.ownItem(a.Resource)
	}
	if it == nil && mayBorrow && f.filled.method != http.MethodDelete && a.Resource != t.Lists {
		it = f.listedItem(a.Resource)
	}
	if it == nil || it.creation == nil && !mayBorrow {
		return nil
	}
	f.need(it)
	keys := f.graph.Candidates(a.Noun, at.name, at.schema, it.Evidence)
	if confirmed := it.keys[a]; confirmed != nil && (keys == nil || !keys[0].Certain) {
		if value := f.graph.Fit(confirmed[len(confirmed)-1].Value, at.schema); value != nil {
			return value
		}
	}
	if keys == nil || !mayBorrow && !keys[0].Certain {
		return nil
	}
	return keys[0].Value
}
