package resource

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// Evidence is what is known of one item. Any part may be nil.
type Evidence struct {
	// Sent is the body of the request that created it. Body and Header are the response's. For an item of a list, Body is that item.
	Sent, Body *source.Node
	Header     http.Header
}

// Key is a possible value of one parameter.
type Key struct {
	Value *source.Node
	// Pointer is where the response's body has the value, or "".
	Pointer string
	// FromLocation is set if the value comes from the Location header.
	FromLocation bool
	// Certain is set if a link, the Location or the field's name says that this is the key.
	Certain bool
}

// Keys returns the possible values of an address's keys for an item, the likeliest first. Each choice has a value for every key.
func (g *Graph) Keys(a *Address, e Evidence) (choices [][]Key) {
	const maxChoices = 4
	located := g.locate(a, e.Header.Get("Location"))
	choices = [][]Key{nil}
	for i, p := range a.Keys {
		candidates := g.Candidates(a.Noun, p.Name, p.Schema, e)
		if linked := g.linked(a.links[i], p.Schema, e); linked.Value != nil {
			candidates = []Key{linked}
		} else if located != nil && (candidates == nil || candidates[0].Value.Text != located[i].Value.Text) {
			candidates = slices.Insert(candidates, 0, located[i])
		} else if located != nil {
			candidates[0].Certain = true
		}
		var longer [][]Key
		for _, choice := range choices {
			for _, key := range candidates {
				longer = append(longer, append(slices.Clip(choice), key))
			}
		}
		choices = longer[:min(len(longer), maxChoices)]
	}
	return choices
}

// linked evaluates a link's runtime expression.
func (g *Graph) linked(expression string, s *model.Schema, e Evidence) Key {
	if name, ok := strings.CutPrefix(expression, "$response.header."); ok && e.Header.Get(name) != "" {
		return Key{Value: g.Fit(Text(e.Header.Get(name)), s), Certain: true}
	}
	if pointer, ok := strings.CutPrefix(expression, "$response.body#"); ok && e.Body != nil {
		return Key{Value: g.Fit(e.Body.At(pointer), s), Pointer: pointer, Certain: true}
	}
	return Key{}
}

// Locate returns the address that a Location header names, or nil.
func (g *Graph) Locate(location string) (best *Address) {
	for _, a := range g.addresses {
		if (best == nil || len(a.path) > len(best.path)) && g.locate(a, location) != nil {
			best = a
		}
	}
	return best
}

func (g *Graph) locate(a *Address, location string) []Key {
	u, err := url.Parse(location)
	if err != nil || a.collection().noun() == "" {
		return nil
	}
	// A colon is part of a key, as in urn:book:1, unless the template needs it as a separator.
	if keys := g.keysIn(a, parsePath(strings.ReplaceAll(u.EscapedPath(), ":", "%3A"))); keys != nil {
		return keys
	}
	return g.keysIn(a, parsePath(u.EscapedPath()))
}

// keysIn returns the keys of an address at the end of an escaped path, or nil.
func (g *Graph) keysIn(a *Address, segments path) (keys []Key) {
	if len(segments) < len(a.path) {
		return nil
	}
	segments = segments[len(segments)-len(a.path):]
	for i, t := range a.path {
		if !t.isParam && t.text != segments[i].text {
			return nil
		}
	}
	for i, segment := range segments[len(a.collection()):] {
		text, _ := url.PathUnescape(segment.text) // it was escaped just now
		keys = append(keys, Key{Value: g.Fit(Text(text), a.Keys[i].Schema), FromLocation: true, Certain: true})
		if keys[i].Value == nil {
			return nil
		}
	}
	return keys
}

// Candidates returns the fields of an item of that noun which may be the value of a parameter or a field, the likeliest first.
func (g *Graph) Candidates(noun, name string, s *model.Schema, e Evidence) (keys []Key) {
	add := func(value *source.Node, pointer string, certain bool) {
		value = g.Fit(value, s)
		if value != nil && !slices.ContainsFunc(keys, func(k Key) bool { return k.Value.Text == value.Text }) {
			keys = append(keys, Key{Value: value, Pointer: pointer, Certain: certain})
		}
	}
	add(e.Body, "", true) // a response, or the item of a list, may be only the key
	for _, body := range []*source.Node{e.Body, e.Sent} {
		item, prefix := Unwrap(body, noun)
		for _, field := range g.KeyFields(noun, name, s, item) {
			pointer := prefix + field.Pointer
			if body != e.Body {
				pointer = ""
			}
			add(field.Value, pointer, field.Certain)
		}
	}
	return keys
}

// KeyFields returns the fields of an item whose names suit a parameter, the likeliest first, whatever their values are.
func (g *Graph) KeyFields(noun, name string, s *model.Schema, item *source.Node) (fields []Key) {
	if !item.Is(source.Object) {
		return nil
	}
	byName := map[string]source.Member{}
	for _, m := range slices.Backward(item.Members) {
		byName[Normalize(m.Key)] = m
	}
	find := func(certain bool, names ...string) (found []Key) {
		for _, name := range names {
			m, ok := byName[name]
			pointer := "/" + source.Escape(m.Key)
			if ok && m.Value.Kind < source.Array {
				found = append(found, Key{Value: m.Value, Pointer: pointer, Certain: certain})
			} else if ok && certain { // the parameter owner names the field owner, which is a user
				for _, inner := range g.KeyFields(name, name, s, m.Value) {
					found = append(found, Key{Value: inner.Value, Pointer: pointer + inner.Pointer})
				}
			}
		}
		return found
	}
	last := strings.TrimSuffix(LastWord(name), "s")
	fields = find(true, Normalize(name), singular(Normalize(name)))
	if isKeyWord(last) {
		fields = append(fields, find(true, last, noun+last)...)
	}
	var guesses []Key
	if slices.Contains([]string{"index", "number", "num", "no", "nr"}, last) {
		guesses = find(false, "number", "index", "iid")
	}
	guesses = append(guesses, find(false, slices.Concat([]string{noun + "id"}, keyWords)...)...)
	// Any number can be written as text, but a parameter of type string more likely takes a name.
	if g.compiler.Merger.Types(s) == wire.String {
		slices.SortStableFunc(guesses, func(a, b Key) int { return cmp.Compare(b.Value.Kind, a.Value.Kind) })
	}
	return append(fields, guesses...)
}

// Text returns a JSON string.
func Text(text string) *source.Node { return &source.Node{Kind: source.String, Text: text} }

var integer = lazyregexp.New(`^(0|-?[1-9][0-9]*)$`)

// Fit returns a key as the string or the number that s accepts, or nil.
func (g *Graph) Fit(key *source.Node, s *model.Schema) *source.Node {
	if !key.Is(source.String) && !key.Is(source.Number) || slices.Contains([]string{"", ".", ".."}, key.Text) {
		return nil
	}
	forms := []*source.Node{key, Text(key.Text)}
	if integer.MatchString(key.Text) {
		forms = append(forms, &source.Node{Kind: source.Number, Text: key.Text})
	}
	for _, form := range forms {
		if g.Accepts(s, form) {
			return form
		}
	}
	return nil
}

// Accepts reports whether s accepts a value. A nil s accepts any.
func (g *Graph) Accepts(s *model.Schema, value *source.Node) bool {
	return s == nil || g.compiler.Schema(s).Accepts(value.JSON(), &wire.Options{})
}

// Member returns the schema that s, or else the first of its branches, gives a key. It may be nil.
func (g *Graph) Member(s *model.Schema, key string) *model.Schema {
	m := g.compiler.Merger
	flat := m.Flat(s)
	if own := flat.Property(key); own != nil {
		return own
	}
	for _, branch := range m.Possible(flat) {
		if declared := branch.Property(key); declared != nil {
			return declared
		}
	}
	return m.Member(flat, key)
}

// Element returns the schema that s, or else the first of its branches, gives an item of a list. It may be nil.
func (g *Graph) Element(s *model.Schema, index int) *model.Schema {
	flat := g.compiler.Merger.Flat(s)
	element := flat.Item(index)
	for _, branch := range g.compiler.Merger.Possible(flat) {
		element = cmp.Or(element, branch.Item(index))
	}
	return element
}

// At returns the schema at a pointer that leads through objects only. It may be nil.
func (g *Graph) At(s *model.Schema, pointer string) *model.Schema {
	for _, token := range source.Tokens(pointer) {
		s = g.Member(s, token)
	}
	return s
}

var envelopes = []string{"data", "result", "item", "value", "record", "content", "entry", "element", "resource", "object", "embedded"}

// Unwrap returns the item within a body such as {"data": {...}}, and its pointer.
func Unwrap(body *source.Node, noun string) (item *source.Node, pointer string) {
	if !body.Is(source.Object) || body.Get("id") != nil {
		return body, ""
	}
	for _, m := range body.Members {
		if name := singular(Normalize(m.Key)); m.Value.Is(source.Object) && (name == noun || slices.Contains(envelopes[:3], name)) {
			return m.Value, "/" + source.Escape(m.Key)
		}
	}
	return body, ""
}

// FindList returns the list of items within a body, and its pointer. The list is nil if there is none.
func FindList(body *source.Node, noun string) (list *source.Node, pointer string) {
	if body.Is(source.Array) {
		return body, ""
	}
	if !body.Is(source.Object) {
		return nil, ""
	}
	var others []source.Member
	for _, m := range body.Members {
		name := singular(Normalize(m.Key))
		if inner, rest := FindList(m.Value, noun); inner != nil && (name == noun || slices.Contains(envelopes, name)) {
			return inner, "/" + source.Escape(m.Key) + rest
		} else if m.Value.Is(source.Array) {
			others = append(others, m)
		}
	}
	if len(others) != 1 {
		return nil, ""
	}
	return others[0].Value, "/" + source.Escape(others[0].Key)
}

// Identifies reports whether a field of that name tells items apart.
func Identifies(field string) bool {
	return isKeyWord(Normalize(field)) || slices.Contains([]string{"title", "createdat", "created"}, Normalize(field))
}

// Set gives an object's key a value, or removes the key if the value is nil.
func Set(object *source.Node, key string, value *source.Node) {
	switch i := slices.IndexFunc(object.Members, func(m source.Member) bool { return m.Key == key }); {
	case i >= 0 && value == nil:
		object.Members = slices.Delete(object.Members, i, i+1)
	case i >= 0:
		object.Members[i].Value = value
	case value != nil:
		object.Members = append(object.Members, source.Member{Key: key, Value: value})
	}
}

// Parse returns the tree of a JSON text, or nil.
func Parse(text []byte) *source.Node {
	node, err := source.ParseJSON("", text)
	if err != nil {
		return nil
	}
	return node
}

// IsKeyField reports whether a field of that name may be the last key of the address, and whether its name makes that certain.
func (g *Graph) IsKeyField(a *Address, name string) (possible, certain bool) {
	key := a.Keys[len(a.Keys)-1]
	fields := g.KeyFields(a.Noun, key.Name, key.Schema, &source.Node{Kind: source.Object, Members: []source.Member{{Key: name, Value: Text("")}}})
	certain = fields != nil && fields[0].Certain
	return certain || fields != nil && !IsID(key.Name), certain
}

// KeyField returns the pointer of the field of an item that most likely holds a key of the address, or "".
func (g *Graph) KeyField(a *Address, key int, item *source.Node) string {
	if pointer, ok := strings.CutPrefix(a.links[key], "$response.body#"); ok {
		// The link's pointer may lead through an envelope.
		for _, pointer := range []string{pointer, pointer[max(strings.LastIndex(pointer, "/"), 0):]} {
			if pointer != "" && item.At(pointer) != nil {
				return pointer
			}
		}
	}
	p := a.Keys[key]
	for _, field := range g.KeyFields(a.Noun, p.Name, p.Schema, item) {
		if field.Certain || g.Fit(field.Value, p.Schema) != nil {
			return field.Pointer
		}
	}
	return ""
}

// KeyHeader returns the response header from which a link takes a key of the address, or "".
func (a *Address) KeyHeader(key int) string {
	if name, ok := strings.CutPrefix(a.links[key], "$response.header."); ok {
		return name
	}
	return ""
}
