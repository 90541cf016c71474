package docs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/charter/charter/schemas/check/docs/internal/literal"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/contract/source"
)

// reader parses a fence's text. Only YAML can give zero or several values. The error is a
// [*source.Error]. Values are returned with it if the parser reached the end of the text.
type reader func(text []byte) ([]*source.Node, error)

// readerOf returns the reader of a language, or nil.
func readerOf(language string) reader {
	switch language {
	case "json":
		return readJSON
	case "jsonc":
		return readJSONC
	case "yaml", "yml":
		return func(text []byte) ([]*source.Node, error) { return source.ParseYAML("", text) }
	case "js", "javascript", "jsx", "mjs", "cjs", "ts", "typescript", "tsx", "json5":
		return func(text []byte) ([]*source.Node, error) { return asList(literal.Parse("", text)) }
	}
	return nil
}

func asList(value *source.Node, err error) ([]*source.Node, error) {
	if value == nil {
		return nil, err
	}
	return []*source.Node{value}, err
}

func syntaxError(pos source.Position, cause, fix string) error {
	return &source.Error{Problems: []source.Problem{{Pos: pos, Message: cause, Fix: fix}}}
}

func readJSON(text []byte) ([]*source.Node, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, syntaxError(source.Position{}, "not valid JSON: the fence is empty", "Write a value, or mark the fence skip.")
	}
	value, err := source.ParseJSON("", text)
	if parse, ok := errors.AsType[*source.Error](err); ok && value == nil {
		last := &parse.Problems[len(parse.Problems)-1]
		last.Fix = cmp.Or(jsonFix(text, last.Pos), last.Fix, "Correct it, or mark the fence skip.")
	}
	return asList(value, err)
}

var (
	ellipsis   = regexp.MustCompile(`^[\s,]*(\.\.\.|…)`)
	bareMember = regexp.MustCompile(`^\s*"[^"]*"\s*:`)
)

// jsonFix suggests a fix for the common mistakes in a page's JSON, or returns "".
func jsonFix(text []byte, pos source.Position) string {
	rest := text[offsetOf(text, pos):]
	first, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	_, jsoncErr := readJSONC(text)
	_, scriptErr := literal.Parse("", text)
	switch {
	case jsoncErr == nil:
		return "JSON has no comments or trailing commas. Remove them, or make the fence jsonc."
	case ellipsis.Match(rest):
		return "Leave out the ellipsis, and mark a bound fence partial. Or mark the fence skip."
	case message.Starts(first):
		return "Make the fence http."
	case bareMember.Match(text):
		return "Put braces around the members."
	case scriptErr == nil:
		return "This is a JavaScript literal. Write keys and strings in double quotes, or make the fence js."
	case bytes.HasPrefix(rest, []byte("/")):
		return "JSON has no comments."
	case bytes.HasPrefix(rest, []byte("{")) && pos.Column == 1:
		return "Give each value a fence of its own."
	}
	return ""
}

// offsetOf returns the byte offset of a position in text.
func offsetOf(text []byte, pos source.Position) int {
	line, column := 1, 1
	for offset, r := range string(text) {
		if line == pos.Line && column == pos.Column {
			return offset
		}
		column++
		if r == '\n' {
			line, column = line+1, 1
		}
	}
	return len(text)
}

func readJSONC(text []byte) ([]*source.Node, error) {
	// Standardize modifies its argument, and keeps every offset.
	plain, err := hujson.Standardize(slices.Concat(text, []byte("\n")))
	if err == nil {
		return asList(source.ParseJSON("", plain))
	}
	var pos source.Position
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &pos.Line, &pos.Column) // if this fails, pos stays zero, which is the fence's opening line
	return nil, syntaxError(pos, fmt.Sprintf("not valid JSON with comments: %v", cmp.Or(errors.Unwrap(err), err)), "")
}
