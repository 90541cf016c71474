package style

import (
	"errors"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// Style is a way of writing lists and objects.
type Style uint8

// The styles of OpenAPI, Swagger's tab-separated list, and a JSON text.
const (
	Simple Style = iota
	Label
	Matrix
	Form
	Space
	Pipe
	Tab
	Deep
	JSON
)

// Named maps the name of a style in a catalog to the style.
var Named = map[string]Style{
	"simple": Simple, "label": Label, "matrix": Matrix, "form": Form, "cookie": Form, "spaceDelimited": Space,
	"pipeDelimited": Pipe, "tabDelimited": Tab, "deepObject": Deep, "json": JSON,
}

func (s Style) delimiter() string {
	switch s {
	case Space:
		return " "
	case Pipe:
		return "|"
	case Tab:
		return "\t"
	}
	return ","
}

// Field is one parameter, header or property of a form.
type Field struct {
	Name     string
	Style    Style
	Explode  bool
	Escaping Escaping
	Shape    *Shape
	// InHeader and InCookie mark the locations that have rules for lists and for repeated names.
	InHeader, InCookie bool
	// AllowEmpty treats an empty text as absent, unless the schema accepts it.
	AllowEmpty    bool
	AllowReserved bool
	// WriteEmpty is set if an empty array or object must be written, because leaving it out means something else.
	WriteEmpty bool
	// ObjectsAsJSON is set for a form property with no style, whose objects are written as JSON text.
	ObjectsAsJSON bool
	// ExtraEscapes are the characters to escape in a path variable because they would look like the text around it.
	ExtraEscapes string
	// Siblings are the other fields in the same location. This field must not take their keys.
	Siblings []*Field

	// For a form property, member is its key as JSON. bit is a hash that helps to detect a property
	// whose pairs are not adjacent.
	member string
	bit    uint64
}

// scalar reports whether the whole text is one value.
func (f *Field) scalar() bool {
	return f.Style == JSON || !f.Shape.Allows(wire.Array|wire.Object) && (f.Style != Deep || !f.Shape.Untyped())
}

// spreads reports whether the field is an exploded object, whose keys appear at the same level as its siblings.
func (f *Field) spreads() bool {
	return f.Explode && f.Style != Deep && f.Style != JSON && !f.ObjectsAsJSON && f.Shape.Allows(wire.Object)
}

// AppendPlain is the fast path for a value that has one type and is printable ASCII. It appends
// the JSON, and reports whether raw is such a value.
func (f *Field) AppendPlain(b []byte, raw string) (_ []byte, ok bool) {
	return f.appendPlain(b, raw, f.Shape)
}

func (f *Field) appendPlain(b []byte, raw string, shape *Shape) (_ []byte, ok bool) {
	if raw == "" || f.Style != Simple && f.Style != Form {
		return b, false
	}
	switch shape.types &^ wire.Null {
	case wire.String:
		return f.Escaping.appendQuoted(b, raw)
	case wire.Integer, wire.Number, wire.Integer | wire.Number:
		ok = isNatural(raw)
	case wire.Boolean:
		ok = raw == "true" || raw == "false"
	}
	if ok {
		b = append(b, raw...)
	}
	return b, ok
}

func (f *Field) appendScalar(b []byte, raw string) ([]byte, error) {
	if b, ok := f.AppendPlain(b, raw); ok {
		return b, nil
	}
	text, err := f.Escaping.Unescape(raw)
	switch {
	case err != nil:
		return b, err
	case f.Style == JSON:
		return appendJSON(b, text)
	}
	return f.Shape.AppendScalar(b, text)
}

// ReadText appends the JSON for a path variable or a header. depth bounds nesting.
func (f *Field) ReadText(b []byte, raw string, depth int) ([]byte, error) {
	delimiter := f.Style.delimiter()
	switch f.Style {
	case Matrix:
		return f.readMatrix(b, raw, depth)
	case Label:
		var ok bool
		raw, ok = strings.CutPrefix(raw, ".")
		if !ok {
			// A single dot is sent escaped, because it would be a dot segment of the path.
			raw, ok = strings.CutPrefix(raw, "%2E")
			if !ok {
				return b, errors.New("must start with a dot")
			}
		}
		if f.Explode {
			delimiter = "."
		}
	}
	if f.scalar() {
		return f.appendScalar(b, raw)
	}
	r, t := newRenderer(depth)
	r.size = len(raw)
	return r.finish(b, t, f.Shape, f.addDelimited(r, t, raw, delimiter))
}

func (f *Field) readMatrix(b []byte, raw string, depth int) ([]byte, error) {
	pairs := split(nil, raw, ';', Path)
	named := strings.HasPrefix(raw, ";") && len(pairs) > 0
	for _, p := range pairs {
		named = named && (p.Key == f.Name || f.spreads())
	}
	if named {
		if b, found, err := f.ReadPairs(b, pairs, depth); found {
			return b, err
		}
	}
	return b, errors.New("must be written as ;" + f.Name + "=value")
}

// ReadPairs appends the JSON for the field, if it is among pairs.
func (f *Field) ReadPairs(b []byte, pairs []Pair, depth int) (_ []byte, found bool, err error) {
	if f.scalar() || len(pairs) == 0 {
		return f.readScalarPair(b, pairs)
	}
	if b, ok := f.appendPlainList(b, pairs); ok {
		return b, true, nil
	}
	r, t := newRenderer(depth)
	for i := 0; i < len(pairs) && err == nil; i++ {
		err = f.addPair(r, t, &pairs[i])
	}
	if err == nil && t.isEmpty() {
		r.release()
		return b, false, nil
	}
	b, err = r.finish(b, t, f.Shape, err)
	return b, true, err
}

// appendPlainList is AppendPlain for an array that is written as a repeated key.
func (f *Field) appendPlainList(b []byte, pairs []Pair) (_ []byte, ok bool) {
	if !f.Explode || f.Shape.types&^wire.Null != wire.Array || f.Shape.prefix != nil {
		return b, false
	}
	list, item := b, f.Shape.Item(0)
	for _, p := range pairs {
		if !strings.HasPrefix(p.Key, f.Name) {
			continue
		}
		list, ok = f.appendPlain(append(list, ','), p.Raw, item)
		if !ok || p.JSON || p.Key != f.Name {
			return b, false
		}
	}
	if !ok {
		return b, false
	}
	return wire.CloseContainer(list, len(b), "[]"), true
}

func (f *Field) readScalarPair(b []byte, pairs []Pair) (_ []byte, found bool, err error) {
	var given *Pair
	for i := range pairs {
		if pairs[i].Key != f.Name {
			continue
		}
		if given == nil {
			given = &pairs[i]
		} else if !f.InCookie { // browsers send cookies of one name, the most specific first
			return b, true, errRepeated
		}
	}
	switch {
	case given == nil, given.Raw == "" && f.AllowEmpty && !f.Shape.accepts(emptyText, &partialValue):
		return b, false, nil
	case given.JSON:
		b, err = appendJSON(b, given.Raw)
	default:
		b, err = f.appendScalar(b, given.Raw)
	}
	return b, true, err
}

// addPair puts p into t, if it belongs to the field.
func (f *Field) addPair(r *renderer, t *tree, p *Pair) error {
	spreads, path := f.spreads(), make([]string, 0, 4)
	switch rest, named := strings.CutPrefix(p.Key, f.Name); {
	case named && rest == "" && (!spreads || !f.Shape.Declares(p.Key)):
		r.size += len(p.Key) + len(p.Raw)
		return f.addOwn(r, t, p)
	case named && strings.HasPrefix(rest, "[") && strings.HasSuffix(rest, "]") && !f.NamesSibling(p.Key):
		path = appendKeys(path, rest)
	case spreads:
		name := f.Shape.nameIn(p.Key)
		if !f.Shape.Declares(name) && (!f.Shape.open && f.Style != Matrix || f.siblingTakes(p.Key, name)) {
			return nil
		}
		path = appendKeys(append(path, name), p.Key[len(name):])
	default:
		return nil
	}
	r.size += len(p.Key) + len(p.Raw)
	if len(path) > r.depth {
		return errTooDeep
	}
	text, err := f.Escaping.Unescape(p.Raw)
	r.add(t, path, fieldValue{text, p.JSON})
	return err
}

// NamesSibling reports whether key is the name of another field in the same location.
func (f *Field) NamesSibling(key string) bool {
	for _, s := range f.Siblings {
		if s != f && s.Name == key {
			return true
		}
	}
	return false
}

func (f *Field) siblingTakes(key, name string) bool {
	for _, s := range f.Siblings {
		if s != f && (s.Name == key || s.Name == name || s.spreads() && s.Shape.Declares(name)) {
			return true
		}
	}
	return false
}

// addOwn puts into t a pair whose key is the field's name.
func (f *Field) addOwn(r *renderer, t *tree, p *Pair) error {
	// Cookies are rarely repeated, so accept commas in a list even if explode is set.
	commas := f.Escaping == Cookie && f.Shape.Allows(wire.Array) && !f.Shape.Item(0).hasComma && strings.Contains(p.Raw, ",")
	if (!f.Explode || commas) && f.Style != Deep && !p.JSON {
		if !t.isEmpty() {
			return errRepeated
		}
		return f.addDelimited(r, t, p.Raw, f.Style.delimiter())
	}
	text, err := f.Escaping.Unescape(p.Raw)
	v := fieldValue{text, p.JSON}
	if shape := f.Shape; shape.Allows(wire.Array) {
		item := shape.Item(0)
		v.JSON = v.JSON || f.ObjectsAsJSON && strings.HasPrefix(text, "[") && !item.AllowsString() && !item.Allows(wire.Array)
		t.list = t.list || text == "" && f.Style != Deep && item.AllowsString() && !shape.Allows(wire.String)
	}
	t.values = append(t.values, v)
	return err
}

// splitsUnescaped reports whether a text is unescaped before it is split. Most delimiters are sent
// escaped. An escaped comma is a delimiter too, if no item can contain one.
func (f *Field) splitsUnescaped(delimiter string) bool {
	shape := f.Shape
	return delimiter != "." && (delimiter != "," || shape.Allows(wire.Array) && !shape.Allows(wire.Object) && !shape.Item(0).hasComma && shape.prefix == nil)
}

// addDelimited puts into t a list or an object that is written as one text.
func (f *Field) addDelimited(r *renderer, t *tree, raw, delimiter string) error {
	shape, escaping := f.Shape, f.Escaping
	if f.splitsUnescaped(delimiter) {
		var err error
		raw, err = escaping.Unescape(raw)
		if err != nil {
			return err
		}
		escaping = Verbatim
	}
	var texts []string
	if f.InHeader && delimiter == "," && shape.Allows(wire.Array) {
		texts = splitHeader(raw)
	} else {
		texts = strings.Split(raw, delimiter)
	}
	keyed := !shape.Allows(wire.Array) && raw != "" && (len(texts) > 1 || !shape.Allows(scalars) || f.Explode && strings.Contains(raw, "="))
	if keyed && f.Explode {
		var err error
		texts, err = splitAssignments(texts)
		if err != nil {
			return err
		}
	}
	for i, text := range texts {
		if f.Escaping == Verbatim {
			text = strings.Trim(text, " \t")
		}
		var err error
		texts[i], err = escaping.Unescape(text)
		if err != nil {
			return err
		}
	}
	if !keyed {
		for _, text := range texts {
			t.values = append(t.values, fieldValue{Text: text})
		}
		return nil
	}
	if len(texts)%2 != 0 {
		return errPairs
	}
	for i := 0; i < len(texts); i += 2 {
		member := r.child(t, texts[i])
		text := texts[i+1]
		member.values = append(member.values, fieldValue{text, strings.HasPrefix(text, "[") && shape.Member(texts[i]).Allows(wire.Array)})
	}
	return nil
}

func splitAssignments(assignments []string) ([]string, error) {
	texts := make([]string, 0, 2*len(assignments))
	for _, assignment := range assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, errPairs
		}
		texts = append(texts, key, value)
	}
	return texts, nil
}
