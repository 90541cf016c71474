package literal

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
)

// Literal is an object or a list that a program assigns, returns, exports or passes to a function.
// One that is a plain part of another is not a Literal of its own.
type Literal struct {
	// Type is the name of its declared type, or of its entries if List or Map is set.
	Type      string
	List, Map bool
	// Partial is set for Partial<T>, and for "as T", which lets keys be missing.
	Partial bool
	// Callee is the function whose first argument it is, such as OrderSchema.parse.
	Callee string
	// IsArgument is set for any argument of a function.
	IsArgument bool
	// ShownAsWrong is set if a comment in it or above its statement calls it wrong, or if a test expects it to throw.
	ShownAsWrong bool
	// ShownAsExcerpt is set if a comment above its statement, or at the top, says that it is not whole.
	ShownAsExcerpt bool

	first, last int // tokens
}

// Contains reports whether other is written inside l.
func (l Literal) Contains(other Literal) bool { return l.first < other.first && other.first < l.last }

// Literals finds the literals of a program, in order.
func (t *Text) Literals() (found []Literal) {
	declared := t.declaredTypes()
	for i, token := range t.tokens {
		if token.kind != js.OpenBraceToken && token.kind != js.OpenBracketToken {
			continue
		}
		l := Literal{first: i, last: token.closer}
		if token.closer == 0 {
			l.last = len(t.tokens) - 1
		}
		after := l.last + 1
		if t.at(after).text == "as" && t.at(after+1).kind == js.ConstToken {
			after += 2
		}
		if continuesExpression(t.at(after)) || t.at(after).kind == js.ColonToken {
			continue // a pattern, or a part of a larger expression
		}
		l.setType(declared[i])
		if word := t.at(after).text; l.Type == "" && (word == "satisfies" || word == "as") {
			l.setType(t.join(after+1, t.typeEnd(after+1)))
			l.Partial = l.Partial || word == "as"
		}
		if t.at(i-1).kind == js.OpenParenToken {
			l.Callee = t.callee(i - 1)
		}
		l.IsArgument = t.at(token.parent).kind == js.OpenParenToken && t.callee(token.parent) != ""
		if t.isValue(i) || l.Type != "" && t.at(i-1).kind != js.IdentifierToken {
			t.readLabels(&l)
			found = append(found, l)
		}
	}
	return found
}

func (t *Text) readLabels(l *Literal) {
	start := l.first
	for start > max(0, l.first-maxTypeTokens) && !t.at(start).startsLine {
		start--
	}
	// A comment on a line of its own after the literal belongs to the next statement.
	end := l.last + 1
	for end < l.last+maxTypeTokens && !t.at(end).startsLine && t.at(end).text != "" {
		end++
	}
	l.ShownAsExcerpt = t.at(start).excerptAbove || t.at(0).excerptAbove
	l.ShownAsWrong = t.at(start).wrongAbove || t.at(end).wrongBeside || t.isExpectedToThrow(l.first) ||
		slices.ContainsFunc(t.tokens[l.first+1:l.last+1], func(t token) bool { return t.wrongAbove || t.wrongBeside })
}

// isExpectedToThrow reports whether the token at i is inside expect(...).toThrow() or assert.throws(...).
func (t *Text) isExpectedToThrow(i int) bool {
	const maxDepth = 4 // a call, in the body of a function, in the assertion
	for range maxDepth {
		i = t.at(i).parent
		if i < 0 {
			break
		}
		method := t.at(t.at(i).closer + 2).text
		if t.at(i-1).text == "throws" || t.at(i-1).text == "expect" && (strings.HasPrefix(method, "toThrow") || method == "rejects") {
			return true
		}
	}
	return false
}

func isDeclaration(t token) bool {
	return t.kind == js.ConstToken || t.kind == js.LetToken || t.kind == js.VarToken
}

// isValue reports whether the bracket at i starts a value of its own, and not a block, a type, a pattern
// or an entry of another literal.
func (t *Text) isValue(i int) bool {
	switch previous := t.at(i - 1); previous.kind {
	case js.EqToken:
		return t.at(i-3).text != "type"
	case js.ReturnToken, js.DefaultToken:
		return true
	case js.OpenParenToken, js.CommaToken:
		enclosing := t.at(i).parent
		if enclosing < 0 || t.at(enclosing).kind != js.OpenParenToken {
			return false
		}
		after := t.at(t.at(enclosing).closer + 1).kind // shows whether the parentheses hold parameters
		return t.at(enclosing).closer == 0 || after != js.ArrowToken && after != js.OpenBraceToken
	}
	// An object where a statement would start. A block does not begin with a key.
	return t.at(i).parent < 0 && t.at(i).startsLine && t.at(i+2).kind == js.ColonToken && (i == 0 || t.at(i-1).kind == js.SemicolonToken || t.at(i-1).kind == js.CloseBraceToken)
}

func (t *Text) join(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		if t.at(i).text != "readonly" {
			text.WriteString(t.at(i).text)
		}
	}
	return text.String()
}

var (
	wrapperType = lazyregexp.New(`^(Array|ReadonlyArray|Readonly|Partial|DeepPartial)<(.+)>$`)
	typeName    = lazyregexp.New(`^[\w$.]+$`)
)

// setType reads T, T[], Array<T>, Record<string, T>, Readonly<T>, Partial<T> and T | null. Any other type leaves l without one.
func (l *Literal) setType(text string) {
	text, lists := strings.NewReplacer("|undefined", "", "|null", "").Replace(text), 0
	entry, isMap := strings.CutPrefix(text, "Record<string,")
	if isMap {
		text = strings.TrimSuffix(entry, ">")
	}
	for text != "" {
		if item, isList := strings.CutSuffix(text, "[]"); isList {
			text, lists = item, lists+1
			continue
		}
		m := wrapperType.FindStringSubmatch(text)
		if m == nil {
			break
		}
		if strings.HasSuffix(m[1], "Array") {
			lists++
		}
		text, l.Partial = m[2], l.Partial || strings.HasSuffix(m[1], "Partial")
	}
	if lists <= 1 && typeName.MatchString(text) {
		l.Type, l.List, l.Map = text, lists == 1, isMap
	}
}

// callee returns the dotted name before the parenthesis at i, without its type arguments.
func (t *Text) callee(i int) string {
	end := i
	if kind := t.at(i - 1).kind; kind == js.GtToken || kind == js.GtGtToken {
		for j := i - 2; j > max(0, i-maxTypeTokens) && end == i; j-- {
			if t.argumentsEnd(j) == i {
				end = j
			}
		}
	}
	if !t.at(end - 1).isName() {
		return ""
	}
	start := end - 1
	for t.at(start-1).kind == js.DotToken && t.at(start-2).isName() {
		start -= 2
	}
	return t.join(start, end)
}

// Declared returns the names that the program itself gives to types, functions and variables.
func (t *Text) Declared() map[string]bool {
	names := map[string]bool{}
	for i, token := range t.tokens {
		after := t.at(i + 2).kind
		isAlias := token.text == "type" && (after == js.EqToken || after == js.LtToken)
		if isAlias || isDeclaration(token) || token.kind == js.InterfaceToken || token.kind == js.ClassToken || token.kind == js.FunctionToken {
			names[t.at(i+1).text] = true
		}
	}
	return names
}

// Methods returns the names of the methods of an object literal.
func (t *Text) Methods(l Literal) (names []string) {
	for i := l.first + 1; i < l.last; i = max(i, t.at(i).closer) + 1 {
		previous := t.at(i - 1)
		if t.at(i+1).kind == js.OpenParenToken && (i-1 == l.first || previous.kind == js.CommaToken || isModifier(previous)) {
			names = append(names, t.at(i).text)
		}
	}
	return names
}

// Value reads a literal, and adds its unknown parts to parts. The error is a [*source.Error].
func (t *Text) Value(l Literal, parts unknown.Parts) (*source.Node, error) {
	p := parser{Text: t, next: l.first, parts: parts}
	value := p.constant(0)
	if p.err != nil {
		return nil, p.err
	}
	return value, nil
}
