package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/bits"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/report/rule"
	"go.yaml.in/yaml/v4"
)

// maxAliasValues is how many values the aliases of one YAML file may expand to.
// Each 64 bytes of text count as one more.
const maxAliasValues = 500_000

// ParseYAML is [ParseAll] for UTF-8 text that must be YAML. Scalars follow the
// core schema of YAML 1.2, so on, no and 2021-06-01 are strings.
func ParseYAML(file string, text []byte) ([]*Node, error) {
	p := yamlParser{builder: builder{file: file}, open: map[*yaml.Node]bool{}}
	if !p.checkEncoding(text) {
		return nil, p.err()
	}
	if estimateValues(text) > MaxValues {
		p.reportValues(Position{File: file, Line: 1, Column: 1})
		return nil, p.err()
	}
	p.input = newYAMLInput(text)
	loader, err := yaml.NewLoader(bytes.NewReader(p.input.text))
	var documents []*Node
	for err == nil && !p.stopped {
		var document yaml.Node
		err = loader.Load(&document)
		if err == nil && !isBlank(&document) {
			documents = append(documents, p.value(document.Content[0], 0))
		}
	}
	if p.stopped {
		return nil, p.err()
	}
	if !errors.Is(err, io.EOF) {
		p.reportSyntax(err, text)
		return nil, p.err()
	}
	return documents, p.err()
}

// estimateValues counts the characters that can start a value. The limit is checked on the
// text, because the YAML library builds its whole tree before any value can be counted.
func estimateValues(text []byte) (count int) {
	for i, c := range text {
		switch spaceFollows := i+1 == len(text) || text[i+1] <= ' '; {
		case c == ',' || c == '[' || c == '{' || c == '-' && spaceFollows:
			count++
		case (c == ':' || c == '?') && spaceFollows:
			count += 2 // a key takes as much memory as a value
		}
	}
	return count
}

// isBlank reports whether nothing is written in a document, as after a last "---".
func isBlank(document *yaml.Node) bool {
	if len(document.Content) == 0 {
		return true
	}
	root := document.Content[0]
	return root.Kind == yaml.ScalarNode && root.Value == "" && root.Style == 0
}

type yamlParser struct {
	builder
	input *yamlInput
	// open holds the anchored values that are being read.
	open map[*yaml.Node]bool
	// alias is the outermost alias that is being expanded, or nil.
	alias    *yaml.Node
	expanded int
	stopped  bool
}

func (p *yamlParser) pos(y *yaml.Node) Position {
	return Position{File: p.file, Line: y.Line, Column: p.input.column(y.Line, y.Column)}
}

func (p *yamlParser) reportSyntax(err error, text []byte) {
	var load *yaml.LoadError
	if !errors.As(err, &load) {
		p.report(rule.Syntax, Position{File: p.file, Line: 1, Column: 1}, "", "not valid YAML: %v", err)
		return
	}
	pos := Position{File: p.file, Line: load.Mark.Line, Column: max(p.input.column(load.Mark.Line, load.Mark.Column), 1)}
	if pos.Line == 0 {
		pos = NewLocator(p.file, text).At(load.Mark.Index)
	}
	p.report(rule.Syntax, pos, yamlFix(text, pos.Line), "not valid YAML: %s", strings.TrimSpace(load.Message+" "+load.ContextMsg))
}

// yamlFix looks for a cause that is hard to see, on the line of an error or the one before it.
func yamlFix(text []byte, line int) string {
	lines := bytes.SplitN(text, []byte("\n"), line+1)
	for number := min(line, len(lines)); number >= max(line-1, 1); number-- {
		switch content := bytes.TrimLeft(lines[number-1], " "); {
		case bytes.HasPrefix(content, []byte("\t")):
			return "Indent with spaces: YAML allows no tabs there."
		case bytes.HasPrefix(content, []byte("```")):
			return "Remove the Markdown fence."
		case bytes.ContainsRune(content, '\u00a0'):
			return fmt.Sprintf("Line %d has a no-break space: replace it with a plain one.", number)
		}
	}
	return ""
}

func (p *yamlParser) value(y *yaml.Node, depth int) *Node {
	if !p.checkValue(y, depth) {
		return p.node(Null, p.pos(y), "null")
	}
	if y.Anchor != "" {
		p.open[y] = true
		defer delete(p.open, y)
	}
	switch y.Kind {
	case yaml.AliasNode:
		return p.expand(y, depth)
	case yaml.MappingNode:
		if len(y.Content) == 2 && p.input.isWrapperKey(y.Content[0].Value) {
			return p.value(y.Content[1], depth)
		}
		return p.mapping(y, depth)
	case yaml.SequenceNode:
		n := p.node(Array, p.pos(y), "")
		n.Items = make([]*Node, len(y.Content))
		for i, item := range y.Content {
			n.Items[i] = p.value(item, depth+1)
			p.release(y.Content[i : i+1])
		}
		return n
	}
	return p.scalar(y)
}

// checkValue reports whether parsing can continue with y. It stops the parser at a
// limit, a cyclic alias or a custom tag.
func (p *yamlParser) checkValue(y *yaml.Node, depth int) bool {
	if p.alias != nil {
		p.expanded += 1 + len(y.Value)/64
	}
	switch {
	case p.stopped:
	case depth > MaxDepth:
		p.reportDepth(p.pos(y))
	case p.expanded > maxAliasValues:
		p.report(rule.Limit, p.pos(cmp.Or(p.alias, y)), "Share large parts with $ref.", "YAML aliases expand to more than %d values", maxAliasValues)
	case y.Kind == yaml.AliasNode && p.open[y.Alias]:
		p.report(rule.Syntax, p.pos(y), "Write recursion with $ref.", "the alias *%s stands inside the value that it names", y.Value)
	case y.Style&yaml.TaggedStyle != 0 && y.Tag != "!" && !strings.HasPrefix(y.Tag, "!!"):
		p.report(rule.Syntax, p.pos(y), "Remove the tag, or quote the text.", "the YAML tag %s has no meaning in JSON", y.Tag)
	default:
		return true
	}
	p.stopped = true
	return false
}

// expand copies an alias's value, so that the result is a tree.
func (p *yamlParser) expand(alias *yaml.Node, depth int) *Node {
	if p.alias == nil {
		p.alias = alias
		defer func() { p.alias = nil }()
	}
	n := p.value(alias.Alias, depth)
	n.Pos = p.pos(alias)
	return n
}

func (p *yamlParser) mapping(y *yaml.Node, depth int) *Node {
	n := p.node(Object, p.pos(y), "")
	members := make([]Member, 0, min(len(y.Content)/2, maxProblems))
	var merged []*Node
	mergeAt := 0
	for i := 0; i < len(y.Content) && !p.stopped; i += 2 {
		key, value := cmp.Or(y.Content[i].Alias, y.Content[i]), p.value(y.Content[i+1], depth+1)
		switch {
		case !p.checkValue(key, depth):
		case key.Kind != yaml.ScalarNode:
			p.report(rule.Syntax, p.pos(key), "Quote text that starts with { or [.", "a key must be text, not a list or a mapping")
		case key.Value != "<<" || key.Style != 0 && key.Tag != "!!merge":
			members = append(members, Member{Key: p.text(key), Pos: p.pos(y.Content[i]), Value: value})
		case value.Kind == Array:
			merged, mergeAt = append(merged, value.Items...), len(members)
		default:
			merged, mergeAt = append(merged, value), len(members)
		}
		p.release(y.Content[i : i+2])
		// Looking for repeated keys now and then stops a huge broken mapping before all of it is converted.
		if i > maxProblems && bits.OnesCount(uint(i)) == 1 && merged == nil {
			members = p.dropDuplicates(members)
			p.stopped = p.stopped || len(p.problems) > maxProblems
		}
	}
	n.Members = p.dropDuplicates(members)
	if merged != nil && !p.stopped {
		p.merge(n, merged, min(mergeAt, len(n.Members)))
	}
	return n
}

// merge inserts the members of merged that n does not have. Earlier ones win.
func (p *yamlParser) merge(n *Node, merged []*Node, at int) {
	taken := make(map[string]bool, len(n.Members))
	for _, m := range n.Members {
		taken[m.Key] = true
	}
	members := n.Members[:at:at]
	for _, from := range merged {
		if from.Kind != Object {
			p.report(rule.Syntax, from.Pos, "", "<< merges mappings, and this is %s", from.Kind)
		}
		for _, m := range from.Members {
			if !taken[m.Key] {
				taken[m.Key] = true
				members = append(members, m)
			}
		}
	}
	n.Members = append(members, n.Members[at:]...)
}

func (p *yamlParser) scalar(y *yaml.Node) *Node {
	pos := p.pos(y)
	typed := y.Style&yaml.TaggedStyle != 0 && (y.Tag == "!!int" || y.Tag == "!!float" || y.Tag == "!!bool" || y.Tag == "!!null")
	if (y.Style != 0 || y.Tag == "!") && !typed {
		return p.node(String, pos, p.text(y))
	}
	switch y.Value {
	case "", "~", "null", "Null", "NULL":
		return p.node(Null, pos, "null")
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return p.node(Bool, pos, strings.ToLower(y.Value))
	}
	if c := y.Value[0]; c >= '0' && c <= '9' || c == '-' || c == '+' || c == '.' {
		if number, ok := jsonNumber(y.Value); ok {
			return p.node(Number, pos, number)
		}
		if yamlNotFinite.MatchString(y.Value) {
			p.report(rule.Syntax, pos, "Write a finite number, or quote the text.", "JSON has no number %s", y.Value)
		}
	}
	if typed {
		p.report(rule.Syntax, pos, "", "the value is not a %s", y.Tag)
	}
	return p.node(String, pos, p.text(y))
}

func (p *yamlParser) text(y *yaml.Node) string {
	return p.input.restore(y.Value, y.Style&yaml.DoubleQuotedStyle != 0)
}

// release frees the library's nodes once they are converted, unless an alias may need them again.
func (p *yamlParser) release(nodes []*yaml.Node) {
	if len(p.open) == 0 {
		clear(nodes)
	}
}

var (
	yamlDecimal   = lazyregexp.New(`^(?:\+|(-))?([0-9]*)(?:\.([0-9]*))?([eE][-+]?[0-9]+)?$`)
	yamlRadix     = lazyregexp.New(`^0(?:o[0-7]+|x[0-9a-fA-F]+)$`)
	yamlNotFinite = lazyregexp.New(`^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$`)
)

// jsonNumber converts a YAML number to JSON, and keeps every digit.
func jsonNumber(text string) (string, bool) {
	if text[0] != '0' && strings.Trim(text, "0123456789") == "" {
		return text, true
	}
	if len(text) <= MaxNumber && yamlRadix.MatchString(text) {
		n, ok := new(big.Int).SetString(text, 0)
		return n.String(), ok
	}
	parts := yamlDecimal.FindStringSubmatch(text)
	if parts == nil || parts[2] == "" && parts[3] == "" {
		return "", false
	}
	sign, whole, fraction, exponent := parts[1], cmp.Or(strings.TrimLeft(parts[2], "0"), "0"), parts[3], parts[4]
	if fraction != "" {
		fraction = "." + fraction
	}
	return sign + whole + fraction + exponent, true
}
