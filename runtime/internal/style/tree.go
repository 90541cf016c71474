package style

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charter/charter/runtime/wire"
)

// These errors describe a malformed text. Each completes a sentence about the value.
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

// tree collects fields whose keys have brackets, such as items[0][price].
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

func (r *renderer) child(t *tree, key string) *tree {
	if child := t.find(key); child != nil {
		return child
	}
	child := r.newTree()
	child.key, t.children = key, append(t.children, child)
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

// SplitKey splits a[b][c] into a and the keys b and c. It does not split a key that is declared
// with its brackets, or that has another form.
func (shape *Shape) SplitKey(key string) (name string, path []string) {
	name = shape.nameIn(key)
	return name, appendKeys(nil, key[len(name):])
}

// nameIn returns the first result of SplitKey.
func (shape *Shape) nameIn(key string) string {
	if strings.HasSuffix(key, "]") {
		if open := strings.IndexByte(key, '['); open > 0 && !shape.Declares(key) {
			return key[:open]
		}
	}
	return key
}

// appendKeys appends the keys of [b][c], or none for an empty text.
func appendKeys(path []string, brackets string) []string {
	start := 1
	for i := 1; i < len(brackets); i++ {
		if brackets[i] == ']' && (i+1 == len(brackets) || brackets[i+1] == '[') {
			path, start = append(path, brackets[start:i]), i+2
		}
	}
	return path
}

// At returns the shape of the value at the end of path.
func (shape *Shape) At(path []string) *Shape {
	for _, key := range path {
		if index, err := strconv.ParseUint(key, 10, 31); shape.Allows(wire.Array) && (err == nil || key == "") {
			shape = shape.Item(int(index))
		} else {
			shape = shape.Member(key)
		}
	}
	return shape
}

// add puts v at the end of path. An empty key appends to a list.
func (r *renderer) add(t *tree, path []string, v fieldValue) {
	for i, key := range path {
		switch {
		case key != "":
			t = r.child(t, key)
		case i == len(path)-1:
			t.list = true
		case len(t.children) == 0 || i+2 == len(path) && t.children[len(t.children)-1].find(path[i+1]) != nil:
			t = r.child(t, strconv.Itoa(len(t.children))) // in a[][b], a second b starts the next item
		default:
			t = t.children[len(t.children)-1]
		}
	}
	t.values = append(t.values, v)
}

// renderer builds trees, and writes them as JSON.
type renderer struct {
	depth int // the levels of nesting that are still allowed
	// guesses counts the texts that could be read in two ways.
	guesses int
	// size is that of the field's keys and texts. reread counts the bytes that are read again to choose a union's branch.
	size, reread int
	// trees[:used] are in use, and the others are kept for their memory.
	trees []*tree
	used  int
}

var renderers = sync.Pool{New: func() any { return new(renderer) }}

// newRenderer returns a renderer and an empty tree, for one field. The caller must call finish or release.
func newRenderer(depth int) (*renderer, *tree) {
	r := renderers.Get().(*renderer)
	r.depth, r.size, r.reread, r.used = depth, 0, 0, 0
	return r, r.newTree()
}

func (r *renderer) newTree() *tree {
	if r.used == len(r.trees) {
		r.trees = append(r.trees, new(tree))
	}
	t := r.trees[r.used]
	r.used++
	t.values, t.children, t.list = t.values[:0], t.children[:0], false
	if t.byKey != nil {
		t.byKey = nil
	}
	return t
}

func (t *tree) isEmpty() bool { return len(t.values) == 0 && len(t.children) == 0 }

// finish appends the JSON of the field's tree, unless building that has failed, and releases r.
func (r *renderer) finish(b []byte, t *tree, shape *Shape, err error) ([]byte, error) {
	if err == nil {
		b, err = r.render(b, t, shape)
	}
	r.release()
	return b, err
}

// release keeps r only if its trees, and the texts that they refer to, are small.
func (r *renderer) release() {
	if r.size <= 4096 && r.used <= 256 {
		renderers.Put(r)
	}
}

func (r *renderer) render(b []byte, t *tree, shape *Shape) ([]byte, error) {
	start, guesses := len(b), r.guesses
	b, err := r.renderAs(b, t, shape)
	if err != nil || r.guesses == guesses || shape.branches == nil {
		return b, err
	}
	if !r.mayReread(len(b)-start) || shape.accepts(b[start:], &wholeValue) {
		return b, nil
	}
	for _, branch := range shape.branches {
		if !r.mayReread(len(b) - start) {
			break
		}
		if other, err := r.renderAs(nil, t, branch.ready()); err == nil && shape.accepts(other, &wholeValue) {
			return append(b[:start], other...), nil
		}
	}
	return b, nil
}

// mayReread keeps time linear.
func (r *renderer) mayReread(size int) bool {
	r.reread += size
	return r.reread <= 4096+16*r.size
}

func (r *renderer) renderAs(b []byte, t *tree, shape *Shape) ([]byte, error) {
	switch {
	case len(t.children) > 0 && len(t.values) > 0:
		return b, errMixed
	case len(t.children) > 0:
		return r.container(b, t, shape)
	case len(t.values) > 1 && !t.list && !shape.Untyped() && !shape.Allows(wire.Array):
		return b, errRepeated
	case len(t.values) != 1 || t.list:
		return r.values(b, t.values, shape)
	}
	v, start := t.values[0], len(b)
	if !shape.Allows(wire.Array) || v.Text == "" {
		return r.value(b, v, shape)
	}
	if v.JSON {
		return loneJSON(b, v.Text, shape)
	}
	if shape.Allows(scalars | wire.Object) {
		if alone, err := r.value(b, v, shape); err == nil && alone[start] != '[' && shape.accepts(alone[start:], &partialValue) {
			return alone, nil
		}
	}
	return r.values(b, t.values, shape)
}

func (r *renderer) values(b []byte, values []fieldValue, shape *Shape) (_ []byte, err error) {
	start := len(b)
	for i, v := range values {
		b, err = r.value(append(b, ','), v, shape.Item(i))
		if err != nil {
			return b, err
		}
	}
	return wire.CloseContainer(b, start, "[]"), nil
}

func (r *renderer) container(b []byte, t *tree, shape *Shape) (_ []byte, err error) {
	if r.depth <= 0 {
		return b, errTooDeep
	}
	start, brackets := len(b), "{}"
	r.depth--
	switch mayBeList := shape.Allows(wire.Array) || shape.Untyped(); {
	case mayBeList && t.hasIndexes():
		brackets = "[]"
		for i := 0; i < len(t.children) && err == nil; i++ {
			b, err = r.render(append(b, ','), t.item(i), shape.Item(i))
		}
	case shape.Allows(wire.Array) && !shape.Allows(wire.Object):
		err = errIndexes
	default:
		for i := 0; i < len(t.children) && err == nil; i++ {
			child := t.children[i]
			b, err = appendString(append(b, ','), child.key)
			if err == nil {
				b, err = r.render(append(b, ':'), child, shape.Member(child.key))
			}
		}
	}
	r.depth++
	return wire.CloseContainer(b, start, brackets), err
}

func (t *tree) item(i int) *tree { return t.find(strconv.Itoa(i)) }

// hasIndexes reports whether the keys of the children count from 0.
func (t *tree) hasIndexes() bool {
	for i := range t.children {
		if t.item(i) == nil {
			return false
		}
	}
	return true
}

func (r *renderer) value(b []byte, v fieldValue, shape *Shape) ([]byte, error) {
	if v.JSON {
		return appendJSON(b, v.Text)
	}
	nonString := shape.nonString(v.Text)
	switch {
	case nonString == "":
		return appendString(b, v.Text)
	case !shape.Allows(wire.String):
		return append(b, nonString...), nil
	}
	r.guesses++
	if v.Text == "" && shape.accepts(emptyText, &partialValue) || !shape.accepts([]byte(nonString), &partialValue) {
		return appendString(b, v.Text)
	}
	return append(b, nonString...), nil
}

// AppendScalar appends the JSON value that one text means.
func (shape *Shape) AppendScalar(b []byte, text string) ([]byte, error) {
	if shape.types == wire.String {
		return appendString(b, text)
	}
	var r renderer
	return r.value(b, fieldValue{Text: text}, shape)
}

// nonString returns the JSON value, other than a string, that text can mean, or "".
func (shape *Shape) nonString(text string) string {
	switch {
	case text == "" && shape.Allows(wire.Array):
		return "[]"
	case text == "" && shape.Allows(wire.Object):
		return "{}"
	case (text == "" || text == "null") && shape.Allows(wire.Null) && !shape.AllowsString():
		return "null"
	case text == "":
	case shape.Allows(wire.Number|wire.Integer) && isNumber(text),
		shape.Allows(wire.Boolean) && (text == "true" || text == "false"),
		(text[0] == '{' && shape.Allows(wire.Object) || text[0] == '[' && shape.Allows(wire.Array)) && json.Valid([]byte(text)):
		return text
	}
	return ""
}

// isNatural reports whether a non-empty text is a JSON number that has only digits.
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

// appendJSON checks that text is exactly one JSON value, so that it cannot add members to the JSON around it.
func appendJSON(b []byte, text string) ([]byte, error) {
	start := len(b)
	b = append(b, strings.Trim(text, " \t\r\n")...)
	if !json.Valid(b[start:]) {
		return b, errNotJSON
	}
	return b, nil
}

func appendString(b []byte, text string) ([]byte, error) {
	if len(text) <= 32 && plainPrefix(text) == len(text) {
		return append(append(append(b, '"'), text...), '"'), nil
	}
	if !utf8.ValidString(text) {
		return b, errNotUTF8
	}
	return wire.AppendString(b, text), nil
}
