package source

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/charter/charter/schemas/report/rule"
)

// ParseJSON is [Parse] for UTF-8 text that must be JSON.
func ParseJSON(file string, text []byte) (*Node, error) {
	p := jsonParser{builder: builder{file: file}, text: text, locator: NewLocator(file, text)}
	if !p.checkEncoding(text) {
		return nil, p.err()
	}
	// The decoder allows repeated keys so that all of them can be reported.
	p.decoder = jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	root := p.value(0)
	if root == nil {
		return nil, p.err()
	}
	if rest := bytes.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		p.report(rule.Syntax, p.locator.At(len(text)-len(rest)), "", "not valid JSON: text follows the value")
		return nil, p.err()
	}
	return root, p.err()
}

type jsonParser struct {
	builder
	text    []byte
	decoder *jsontext.Decoder
	locator *Locator
	// members is a stack, from which each object takes a slice of its exact size.
	members []Member
	values  int
}

// token reads one token with its position, or reports why it cannot.
func (p *jsonParser) token() (token jsontext.Token, pos Position, ok bool) {
	start := int(p.decoder.InputOffset())
	token, err := p.decoder.ReadToken()
	if err != nil {
		p.reportSyntax(err)
		return token, pos, false
	}
	for p.text[start] <= ' ' || p.text[start] == ',' || p.text[start] == ':' {
		start++
	}
	return token, p.locator.At(start), true
}

func (p *jsonParser) reportSyntax(err error) {
	var syntax *jsontext.SyntacticError
	if !errors.As(err, &syntax) || errors.Is(err, io.ErrUnexpectedEOF) {
		end := len(bytes.TrimRight(p.text, " \t\r\n"))
		p.report(rule.Syntax, p.locator.At(end), "", "not valid JSON: the text ends before the value does")
		return
	}
	fix := ""
	switch rest := p.text[syntax.ByteOffset:]; {
	case bytes.HasPrefix(rest, []byte("/")):
		fix = "JSON has no comments."
	case bytes.HasPrefix(rest, []byte(",")):
		fix = "JSON allows a comma only between two values."
	}
	p.report(rule.Syntax, p.locator.At(int(syntax.ByteOffset)), fix, "not valid JSON: %v", syntax.Err)
}

// value reads one value. It is nil after a problem that ends the parse.
func (p *jsonParser) value(depth int) *Node {
	token, pos, ok := p.token()
	if !ok {
		return nil
	}
	if depth > MaxDepth {
		p.reportDepth(pos)
		return nil
	}
	p.values++
	if p.values > MaxValues {
		p.reportValues(pos)
		return nil
	}
	switch token.Kind() {
	case '{':
		return p.object(p.node(Object, pos, ""), depth)
	case '[':
		return p.array(p.node(Array, pos, ""), depth)
	case '"':
		return p.node(String, pos, token.String())
	case '0':
		return p.node(Number, pos, token.String())
	case 'n':
		return p.node(Null, pos, "null")
	}
	return p.node(Bool, pos, token.String())
}

func (p *jsonParser) array(n *Node, depth int) *Node {
	for p.decoder.PeekKind() != ']' {
		item := p.value(depth + 1)
		if item == nil {
			return nil
		}
		n.Items = append(n.Items, item)
	}
	if _, _, ok := p.token(); !ok {
		return nil
	}
	return n
}

func (p *jsonParser) object(n *Node, depth int) *Node {
	base := len(p.members)
	for {
		token, pos, ok := p.token()
		if !ok {
			return nil
		}
		if token.Kind() == '}' {
			n.Members = slices.Clone(p.dropDuplicates(p.members[base:]))
			p.members = p.members[:base]
			return n
		}
		member := Member{Key: token.String(), Pos: pos}
		member.Value = p.value(depth + 1)
		if member.Value == nil {
			return nil
		}
		p.members = append(p.members, member)
	}
}
