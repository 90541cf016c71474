package docs

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/check/docs/internal/literal"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
)

// reader parses a fence's text, and adds what is left out of its values to parts. The error is a
// [*source.Error]. Values are returned with it if the parser reached the end of the text.
type reader func(text []byte, parts unknown.Parts) ([]*source.Node, error)

var (
	scriptLanguages = []string{"js", "javascript", "jsx", "mjs", "cjs", "ts", "typescript", "tsx", "mts", "cts"}
	yamlLanguages   = []string{"yaml", "yml"}
)

// readerOf returns the reader of a language whose fences have nothing but values, or nil.
func readerOf(language string) reader {
	switch language {
	case "json":
		return readJSON
	case "jsonl", "ndjson":
		return readJSONLines
	case "jsonc":
		return readJSONC
	case "json5":
		return readScript
	}
	if slices.Contains(yamlLanguages, language) {
		return literal.ParseYAML
	}
	return nil
}

// boundJSONReader returns the reader of a json fence with a marker.
func boundJSONReader(target *target) reader {
	if target.streams() {
		return readJSONLines
	}
	return readJSON
}

func readJSONC(text []byte, parts unknown.Parts) ([]*source.Node, error) {
	return literal.Read(text, literal.JSONC).Values(parts)
}

func readScript(text []byte, parts unknown.Parts) ([]*source.Node, error) {
	return literal.Read(text, literal.Script).Values(parts)
}

func readJSONLines(text []byte, parts unknown.Parts) ([]*source.Node, error) {
	if values, err := literal.Read(text, literal.JSON).Values(parts); err == nil && len(values) > 1 {
		return values, nil
	}
	return readJSON(text, parts)
}

// readJSON reads one value, of which parts may be left out. With comments it may be several.
func readJSON(text []byte, parts unknown.Parts) ([]*source.Node, error) {
	values, err := readPlainJSON(text, parts)
	if values != nil {
		return values, err
	}
	elided := literal.Read(text, literal.JSON)
	values, elidedErr := elided.Values(parts)
	if elided.HasElision() || elidedErr == nil && len(values) == 1 {
		return values, elidedErr
	}
	return nil, err
}

// readPlainJSON reads one value, as a program would.
func readPlainJSON(text []byte, _ unknown.Parts) ([]*source.Node, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, &source.Error{Problems: []source.Problem{{Message: "not valid JSON: the fence is empty", Fix: "Write a value, or mark the fence skip."}}}
	}
	value, err := source.ParseJSON("", text)
	if value != nil {
		return []*source.Node{value}, err
	}
	if parse, ok := errors.AsType[*source.Error](err); ok {
		last := &parse.Problems[len(parse.Problems)-1]
		last.Fix = cmp.Or(jsonFix(text), last.Fix, "Correct it, or mark the fence skip.")
	}
	return nil, err
}

var bareMember = lazyregexp.New(`^\s*"[^"]*"\s*:`)

// jsonFix suggests a fix for the common mistakes in a page's JSON, or returns "".
func jsonFix(text []byte) string {
	first, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	switch values, err := readJSONC(text, unknown.Parts{}); {
	case err == nil && len(values) > 1:
		return "Give each value a fence of its own. For a stream, make the fence jsonl."
	case err == nil:
		return "Remove the comments, ellipses and trailing commas, or make the fence jsonc."
	case message.Starts(first):
		return "Make the fence http."
	case bareMember.Match(text):
		return "Put braces around the members."
	}
	if _, err := readScript(text, unknown.Parts{}); err == nil {
		return "This is a JavaScript literal. Write keys and strings in double quotes, or make the fence js."
	}
	return ""
}
