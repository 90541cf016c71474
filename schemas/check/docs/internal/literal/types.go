package literal

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// declaredTypes returns the types that a program declares for values, by the token that starts each value.
func (t *Text) declaredTypes() map[int]string {
	types := map[int]string{}
	// returned has the return types of functions, by the brace that starts the body. An inner block has its function's.
	returned := map[int]string{}
	for i, token := range t.tokens {
		previous := t.at(i - 1)
		switch {
		case token.kind == js.ColonToken && previous.isName() && t.startsVariable(i-2):
			if end := t.typeEnd(i + 1); t.at(end).kind == js.EqToken {
				types[t.skipWrappers(end+1)] = t.join(i+1, end)
			}
		case token.kind == js.ColonToken && previous.kind == js.CloseParenToken && t.at(i+1).isName():
			end := t.typeEnd(i + 1)
			name, body := awaited(t.join(i+1, end)), end
			if t.at(end).kind == js.ArrowToken {
				body++
			}
			if t.at(body).kind == js.OpenBraceToken {
				returned[body] = name
			} else if body > end {
				types[t.skipWrappers(body)] = name
			}
		case token.isCloser() && t.startsBranch(token.parent) && t.at(i+1).kind == js.OpenBraceToken, token.kind == js.ElseToken, token.kind == js.TryToken:
			block := token.parent
			if token.isCloser() {
				block = t.at(block).parent
			}
			returned[i+1] = returned[block]
		case token.kind == js.ReturnToken:
			types[t.skipWrappers(i+1)] = returned[token.parent]
		case token.kind == js.LtToken && previous.kind == js.EqToken && t.at(t.argumentsEnd(i)).kind == js.OpenBraceToken: // <T>{...} is {...} as T
			end := t.argumentsEnd(i)
			types[end] = "Partial<" + t.join(i+1, end-1) + ">"
		case token.docType != "" && isDeclaration(token) && t.at(i+2).kind == js.EqToken:
			types[t.skipWrappers(i+3)] = token.docType
		case token.docType != "" && token.kind == js.ExportToken: // export default {, or export const x = {
			types[t.skipWrappers(i+2)], types[t.skipWrappers(i+4)] = token.docType, token.docType
		}
	}
	return types
}

// startsVariable reports whether the token at i comes before the name of a variable or of a class's field.
func (t *Text) startsVariable(i int) bool {
	switch token := t.at(i); token.text {
	case "private", "protected", "public", "static", "readonly":
		return true
	default:
		return isDeclaration(token)
	}
}

// startsBranch reports whether the parenthesis at i belongs to a statement such as if, and not to a function.
func (t *Text) startsBranch(i int) bool {
	kind := t.at(i - 1).kind
	return kind == js.IfToken || kind == js.ForToken || kind == js.WhileToken || kind == js.SwitchToken || kind == js.CatchToken
}

// skipWrappers moves past a parenthesis or Object.freeze( around the value at i.
func (t *Text) skipWrappers(i int) int {
	open := i
	if t.at(i).text == "Object" && t.at(i+2).text == "freeze" {
		open += 3
	}
	if paren := t.at(open); paren.kind == js.OpenParenToken && paren.closer == t.at(open+1).closer+1 && !continuesExpression(t.at(paren.closer+1)) {
		return open + 1
	}
	return i
}

// awaited returns T for Promise<T>, and any other type as it is.
func awaited(name string) string {
	if inner, isPromise := strings.CutPrefix(name, "Promise<"); isPromise {
		return strings.TrimSuffix(inner, ">")
	}
	return name
}
