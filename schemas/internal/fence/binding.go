package fence

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/suggest"
)

// Binding is what a fence's info string and the markers above it say.
type Binding struct {
	// These are the values of schema=, operation=, status= and key=, as written.
	Schema, Operation, Status, Key  string
	Partial, Invalid, Skip, Compile bool
	// Marked is true if there is a marker above the fence.
	Marked bool
	// Titled is true if the info string has plain words that are not bindings, such as an unquoted title.
	Titled bool
	Errors []BindingError
}

// BindingError is an invalid word in a binding.
type BindingError struct {
	Pos          source.Position
	Message, Fix string
	// Warning is set for a word in an info string that may be meant for the site generator.
	Warning bool
}

var (
	bindingWords = []string{"schema", "operation", "status", "key", "partial", "invalid", "skip", "compile"}
	// word matches one word of an info string, including title="a b", {1, 3}, [a title] and /some text/.
	word      = lazyregexp.New(`/[^/]*/\S*|(?:"(?:[^"\\]|\\.)*"|='[^']*'|\{[^{}]*\}|\[[^\[\]]*\]|\S)+`)
	plainWord = lazyregexp.New(`^\pL`)
	// language reads json from json, json{1,3}, json:title.json and {.json}.
	language = lazyregexp.New(`^\s*(?:\{\s*\.([\w+#-]+)|([\w+#.-]+)(?:$|[\s{:,\[(]))`)
)

func (f *Fence) readInfo(info string) {
	if m := language.FindStringSubmatch(info); m != nil {
		f.Language = strings.ToLower(m[1] + m[2])
		_, info, _ = strings.Cut(info, m[1]+m[2])
		if m[1] != "" {
			info = strings.TrimSuffix(strings.TrimSpace(info), "}")
		}
	}
	for _, w := range word.FindAllString(info, -1) {
		name, _, hasValue := strings.Cut(w, "=")
		isBinding := f.read(w, f.Pos)
		if isBinding {
			continue
		}
		if !hasValue {
			f.Titled = f.Titled || plainWord.MatchString(w)
			continue
		}
		if hint := suggest.Hint(name, bindingWords[:2]); hint != "" {
			f.Errors = append(f.Errors, BindingError{f.Pos, fmt.Sprintf("%s= binds nothing", name), hint, true})
		}
	}
}

func (b *Binding) readMarker(m marker) {
	b.Marked = true
	words := word.FindAllString(m.words, -1)
	if len(words) == 0 {
		b.addError(m.pos, "Write schema=NAME, operation=ID or skip after the colon.", "the marker is empty")
	}
	for _, w := range words {
		isBinding := b.read(w, m.pos)
		if name, _, _ := strings.Cut(w, "="); !isBinding {
			fix := cmp.Or(suggest.Hint(name, bindingWords), "A marker takes schema=, operation=, status=, key=, partial, invalid, compile and skip.")
			b.addError(m.pos, fix, "the marker has the unknown word %q", w)
		}
	}
}

// read applies one word, and reports whether it is a binding word.
func (b *Binding) read(word string, pos source.Position) bool {
	switch name, value, _ := strings.Cut(word, "="); {
	case word == "partial":
		b.Partial = true
	case word == "invalid":
		b.Invalid = true
	case word == "skip":
		b.Skip = true
	case word == "compile":
		b.Compile = true
	case name == word:
		return false
	case name == "schema":
		b.set(&b.Schema, name, value, pos)
	case name == "operation":
		b.set(&b.Operation, name, value, pos)
	case name == "status":
		b.set(&b.Status, name, value, pos)
	case name == "key":
		b.set(&b.Key, name, value, pos)
	default:
		return false
	}
	return true
}

func (b *Binding) set(field *string, name, value string, pos source.Position) {
	value = unquote(value)
	switch {
	case value == "":
		b.addError(pos, "Write it right after the = sign.", "%s= has no value", name)
	case *field != "" && *field != value:
		b.addError(pos, "Keep one of the two.", "%s= is given as both %q and %q", name, *field, value)
	default:
		*field = value
	}
}

func (b *Binding) addError(pos source.Position, fix, format string, args ...any) {
	b.Errors = append(b.Errors, BindingError{Pos: pos, Message: fmt.Sprintf(format, args...), Fix: fix})
}

// unquote removes the quotes around a value and decodes percent escapes, which let a name contain any character.
func unquote(value string) string {
	if n := len(value); n >= 2 && (value[0] == '"' || value[0] == '\'') && value[n-1] == value[0] {
		value = value[1 : n-1]
	}
	if unescaped, err := url.PathUnescape(value); err == nil {
		return unescaped
	}
	return value
}

// Word returns name=value, escaped for use in an info string.
func Word(name, value string) string {
	var escaped strings.Builder
	for _, r := range value {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./#$:", r) {
			escaped.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return name + "=" + escaped.String()
}
