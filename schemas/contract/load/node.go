package load

import (
	"iter"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// locatedNode is a value in a source file, with the context needed to resolve its
// references and to report problems in it. Its Node is nil if the value is missing.
type locatedNode struct {
	*source.Node
	res *resource
	// key is the position of the value's key, or of the value itself if it has no key.
	key source.Position
	// path is the pointer of the container, and name the key or index in it.
	// If nested is false, path is the whole pointer.
	path, name string
	nested     bool
}

func (p locatedNode) pointer() string {
	if !p.nested {
		return p.path
	}
	return p.path + "/" + source.Escape(p.name)
}

func (p locatedNode) member(pointer string, m source.Member) locatedNode {
	return locatedNode{Node: m.Value, res: p.res, key: m.Pos, path: pointer, name: m.Key, nested: true}
}

func (p locatedNode) item(pointer string, i int) locatedNode {
	return p.member(pointer, source.Member{Key: strconv.Itoa(i), Pos: p.Items[i].Pos, Value: p.Items[i]})
}

// get returns the value of key. A missing value has the position of its container.
func (p locatedNode) get(key string) locatedNode {
	if p.Node != nil {
		for _, m := range p.Members {
			if m.Key == key {
				return p.member(p.pointer(), m)
			}
		}
	}
	p.Node = nil
	return p
}

// children yields the members of an object or the items of a list.
func (p locatedNode) children() iter.Seq[locatedNode] {
	return func(yield func(locatedNode) bool) {
		if p.Node == nil {
			return
		}
		pointer := p.pointer()
		for _, m := range p.Members {
			if !yield(p.member(pointer, m)) {
				return
			}
		}
		for i := range p.Items {
			if !yield(p.item(pointer, i)) {
				return
			}
		}
	}
}

func (p locatedNode) isMissingOrNull() bool { return p.Node == nil || p.Kind == source.Null }

func (p locatedNode) isExtension() bool { return strings.HasPrefix(p.name, "x-") }

// expect returns v if it has that kind, after following v's $ref if it has one.
// It returns a missing value for null. For any other kind it also reports an error.
func (l *loader) expect(v locatedNode, kind source.Kind) locatedNode {
	if v.Get("$ref").Is(source.String) {
		v = l.follow(v)
	}
	if kind == source.Object {
		l.checkSize(v)
	}
	if kind == source.Object && v.Is(source.Array) && len(v.Items) == 0 {
		// PHP and Lua write an empty object as an empty list.
		l.warn(rule.ValueUntidy, v, "Write {}.", "%s is an empty list, and is read as an empty object", v.label())
	} else if !v.isMissingOrNull() && v.Kind != kind {
		l.fail(rule.ValueInvalid, v, "", "%s must be %s, not %s", v.label(), kind, v.Kind)
	}
	if !v.Is(kind) {
		v.Node = nil
	}
	return v
}

// label names a value in a message.
func (p locatedNode) label() string {
	if _, err := strconv.Atoi(p.name); err == nil || !p.nested {
		return "the value"
	}
	return p.name
}

// readString reads text that affects behaviour, such as a name. It accepts numbers
// and booleans too, because YAML reads some unquoted names as those.
func (l *loader) readString(v locatedNode) string {
	if v.Is(source.Number) || v.Is(source.Bool) {
		return v.Text
	}
	return l.expect(v, source.String).Str()
}

// readLenientString reads text such as a description. A wrong type is only a warning.
func (l *loader) readLenientString(v locatedNode) string {
	if ref := v.Get("$ref"); ref.Is(source.String) {
		if target, err := l.resolve(v, ref.Text); err == nil && target.Kind == source.String {
			return target.Text
		}
	}
	switch {
	case v.isMissingOrNull():
		return ""
	case v.Kind >= source.Array:
		l.warn(rule.ValueUntidy, v, "", "%s should be text, not %s, and is left out", v.label(), v.Kind)
	}
	return v.Text
}

// readBool reads a boolean, which is false if it is missing.
func (l *loader) readBool(v locatedNode) bool {
	if v.Is(source.String) {
		value, known := map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}[strings.ToLower(v.Text)]
		if known {
			l.warn(rule.ValueUntidy, v, "Write "+strconv.FormatBool(value)+", without quotes.", "%s is the text %q, and is read as a boolean", v.label(), v.Text)
			return value
		}
	}
	return l.expect(v, source.Bool).True()
}

// readLenientBool reads a boolean such as deprecated. A wrong type is only a warning.
func (l *loader) readLenientBool(v locatedNode) bool {
	if v.isMissingOrNull() || v.Kind == source.Bool {
		return v.True()
	}
	l.warn(rule.ValueUntidy, v, "", "%s should be true or false, not %s", v.label(), v.Kind)
	return v.Text != "" && v.Text != "false"
}

// readList returns the items of a list. A single value is read as a list of one.
func (l *loader) readList(v locatedNode) []locatedNode {
	if v.Get("$ref").Is(source.String) {
		if target := l.follow(v); target.Node == nil || target.Kind == source.Array {
			v = target
		}
	}
	if v.isMissingOrNull() {
		return nil
	}
	if v.Kind != source.Array {
		l.warn(rule.ValueUntidy, v, "Put it in [brackets].", "%s should be a list, and is read as a list of one", v.label())
		return []locatedNode{v}
	}
	l.checkSize(v)
	l.spend(len(v.Items), v.key)
	items := make([]locatedNode, 0, len(v.Items))
	for item := range v.children() {
		items = append(items, item)
	}
	return items
}

// readStrings reads a list of names, and drops duplicates.
func (l *loader) readStrings(v locatedNode) []string {
	var names []string
	seen := map[string]bool{}
	for _, item := range l.readList(v) {
		name := l.readString(item)
		if item.Kind == source.Null {
			name = item.Text
		}
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}
