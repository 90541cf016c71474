package style

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/runtime/wire"
)

// The ways in which a text can be malformed. Each completes a sentence about the value.
var (
	errNotUTF8  = errors.New("is not valid UTF-8")
	errEscape   = errors.New("has a malformed percent-escape")
	errNotJSON  = errors.New("is not JSON")
	errRepeated = errors.New("is given more than once")
	errMixed    = errors.New("is given both as a value and with keys in brackets")
	errIndexes  = errors.New("must have the indexes 0, 1, 2 and so on, without a gap")
	errTooDeep  = errors.New("is nested too deeply")
	errPairs    = errors.New("must have a value for each key")
)

// fieldValue is the text of one field.
type fieldValue struct {
	Text string
	// JSON is whether the sender has marked the text as JSON.
	JSON bool
}

// tree gathers fields whose keys have brackets, such as items[0][price].
type tree struct {
	key      string
	values   []fieldValue
	children []*tree
	byKey    map[string]*tree // once the children are too many to scan
	list     bool             // whether even a single value is an item
}

func (t *tree) find(key string) *tree {
	if t.byKey != nil {
		return t.byKey[key]
	}
	for _, child := range t.children {
		if child.key == key {
			return child
		}
	}
	return nil
}

func (t *tree) child(key string) *tree {
	if child := t.find(key); child != nil {
		return child
	}
	child := &tree{key: key}
	t.children = append(t.children, child)
	if t.byKey != nil {
		t.byKey[key] = child
	} else if len(t.children) > 8 {
		t.byKey = map[string]*tree{}
		for _, c := range t.children {
			t.byKey[c.key] = c
		}
	}
	return child
}

// SplitKey divides a[b][c] into a and the keys b and c. A key that g declares
// as it stands, or that is not of that form, stays whole.
func (g *Shape) SplitKey(key string) (name string, path []string) {
	open := strings.IndexByte(key, '[')
	if open <= 0 || key[len(key)-1] != ']' || g.Declares(key) {
		return key, nil
	}
	return key[:open], splitBrackets(key[open:])
}

func splitBrackets(brackets string) []string {
	return strings.Split(brackets[1:len(brackets)-1], "][")
}

// At returns the guide for the value at the end of path.
func (g *Shape) At(path []string) *Shape {
	for _, key := range path {
		if index, err := strconv.ParseUint(key, 10, 31); g.Allows(wire.Array) && (err == nil || key == "") {
			g = g.Item(int(index))
		} else {
			g = g.Member(key)
		}
	}
	return g
}

// add puts v at the end of path. An empty key appends to a list.
func (t *tree) add(path []string, v fieldValue) {
	for i, key := range path {
		switch {
		case key != "":
			t = t.child(key)
		case i == len(path)-1:
			t.list = true
		case len(t.children) == 0 || i+2 == len(path) && t.children[len(t.children)-1].find(path[i+1]) != nil:
			t = t.child(strconv.Itoa(len(t.children))) // in a[][b], a second b starts the next item
		default:
			t = t.children[len(t.children)-1]
		}
	}
	t.values = append(t.values, v)
}

// renderer writes trees as JSON.
type renderer struct {
	depth int // that is left
	// guesses counts the texts that could be read in two ways.
	guesses int
	// budget bounds the bytes that are read again to choose a union's branch, so that time stays linear.
	budget int
}

func newRenderer(depth int, pairs []Pair) renderer {
	r := renderer{depth: depth, budget: 4096}
	for _, p := range pairs {
		r.budget += 16 * (len(p.Key) + len(p.Raw))
	}
	return r
}

func (r *renderer) render(b []byte, t *tree, g *Shape) ([]byte, error) {
	start, guesses := len(b), r.guesses
	b, err := r.shape(b, t, g)
	if err != nil || r.guesses == guesses || g.branches == nil {
		return b, err
	}
	r.budget -= len(b) - start
	if r.budget < 0 || g.accepts(b[start:], &trial) {
		return b, nil
	}
	for _, branch := range g.branches {
		r.budget -= len(b) - start
		if r.budget < 0 {
			break
		}
		if other, err := r.shape(nil, t, branch.ready()); err == nil && g.accepts(other, &trial) {
			return append(b[:start], other...), nil
		}
	}
	return b, nil
}

func (r *renderer) shape(b []byte, t *tree, g *Shape) ([]byte, error) {
	switch {
	case len(t.children) > 0 && len(t.values) > 0:
		return b, errMixed
	case len(t.children) > 0:
		return r.container(b, t, g)
	case len(t.values) > 1 && !t.list && !g.Untyped() && !g.Allows(wire.Array):
		return b, errRepeated
	case len(t.values) != 1 || t.list:
		return r.values(b, t.values, g)
	}
	v, start := t.values[0], len(b)
	if !g.Allows(wire.Array) || v.Text == "" || v.JSON && strings.HasPrefix(strings.TrimSpace(v.Text), "[") {
		return r.value(b, v, g)
	}
	if g.Allows(scalars | wire.Object) {
		if alone, err := r.value(b, v, g); err == nil && alone[start] != '[' && g.accepts(alone[start:], &probe) {
			return alone, nil
		}
	}
	return r.values(b, t.values, g)
}

func (r *renderer) values(b []byte, values []fieldValue, g *Shape) (_ []byte, err error) {
	start := len(b)
	for i, v := range values {
		b, err = r.value(append(b, ','), v, g.Item(i))
		if err != nil {
			return b, err
		}
	}
	return wire.CloseContainer(b, start, "[]"), nil
}

func (r *renderer) container(b []byte, t *tree, g *Shape) (_ []byte, err error) {
	r.depth--
	if r.depth < 0 {
		return b, errTooDeep
	}
	defer func() { r.depth++ }()
	start := len(b)
	if g.Allows(wire.Array) || g.Untyped() {
		if items := t.items(); items != nil {
			for i := 0; i < len(items) && err == nil; i++ {
				b, err = r.render(append(b, ','), items[i], g.Item(i))
			}
			return wire.CloseContainer(b, start, "[]"), err
		}
		if !g.Allows(wire.Object) && !g.Untyped() {
			return b, errIndexes
		}
	}
	for _, child := range t.children {
		b, err = appendString(append(b, ','), child.key)
		if err == nil {
			b, err = r.render(append(b, ':'), child, g.Member(child.key))
		}
		if err != nil {
			return b, err
		}
	}
	return wire.CloseContainer(b, start, "{}"), nil
}

// items returns the children by index, or nil unless their keys count from 0.
func (t *tree) items() []*tree {
	items := make([]*tree, len(t.children))
	for i := range items {
		items[i] = t.find(strconv.Itoa(i))
		if items[i] == nil {
			return nil
		}
	}
	return items
}

func (r *renderer) value(b []byte, v fieldValue, g *Shape) ([]byte, error) {
	if v.JSON {
		return appendJSON(b, v.Text)
	}
	typed := g.typed(v.Text)
	switch {
	case typed == "":
		return appendString(b, v.Text)
	case !g.Allows(wire.String):
		return append(b, typed...), nil
	}
	r.guesses++
	if v.Text == "" && g.accepts(emptyText, &probe) || !g.accepts([]byte(typed), &probe) {
		return appendString(b, v.Text)
	}
	return append(b, typed...), nil
}

// AppendScalar appends the JSON that one text stands for.
func (g *Shape) AppendScalar(b []byte, text string) ([]byte, error) {
	if g.types == wire.String {
		return appendString(b, text)
	}
	var r renderer
	return r.value(b, fieldValue{Text: text}, g)
}

// typed returns the JSON other than a string that text can stand for, or "".
func (g *Shape) typed(text string) string {
	switch {
	case text == "" && g.Allows(wire.Array):
		return "[]"
	case text == "" && g.Allows(wire.Object):
		return "{}"
	case (text == "" || text == "null") && g.Allows(wire.Null) && !g.AllowsString():
		return "null"
	case text == "":
	case g.Allows(wire.Number|wire.Integer) && isNumber(text),
		g.Allows(wire.Boolean) && (text == "true" || text == "false"),
		(text[0] == '{' && g.Allows(wire.Object) || text[0] == '[' && g.Allows(wire.Array)) && json.Valid([]byte(text)):
		return text
	}
	return ""
}

// isNatural reports whether a text that is not empty is a JSON number of digits alone.
func isNatural(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text[0] != '0' || len(text) == 1
}

func isNumber(text string) bool {
	return isNatural(text) || (text[0]-'0' <= 9 || text[0] == '-') && text[len(text)-1]-'0' <= 9 && json.Valid([]byte(text))
}

// appendJSON checks that text is one value, so that it cannot reach beyond its place.
func appendJSON(b []byte, text string) ([]byte, error) {
	start := len(b)
	b = append(b, strings.Trim(text, " \t\r\n")...)
	if !json.Valid(b[start:]) {
		return b, errNotJSON
	}
	return b, nil
}

func appendString(b []byte, text string) ([]byte, error) {
	if !utf8.ValidString(text) {
		return b, errNotUTF8
	}
	return wire.AppendString(b, text), nil
}
