package source

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// yamlInput is YAML 1.2 text, rewritten for the YAML library, whose scanner follows YAML 1.1.
// What the library would misread is replaced by placeholders: private-use characters that
// the text does not have. Lines stay the same, and [yamlInput.column] corrects columns.
type yamlInput struct {
	text []byte
	// first is the first of the placeholders, or 0 if none is in use.
	first rune
	// wrapped has, by line, the columns at which [yamlInput.wrapLargeFlows] inserted a key.
	wrapped map[int][]int
}

// The placeholders, as offsets from yamlInput.first. Those of hiddenCharacters follow.
const (
	backslashPlaceholder = iota
	keyPlaceholder
	characterPlaceholders
	placeholderBlock = 64
)

// hiddenCharacters are text in YAML 1.2, at least within quotes. The library refuses them, or takes them for line breaks.
var hiddenCharacters = func() (all []rune) {
	for r := rune(0x7f); r <= 0x9f; r++ {
		all = append(all, r)
	}
	return append(all, '\u2028', '\u2029', '\ufffe', '\uffff')
}()

func isHidden(r rune) bool { return r >= 0x7f && slices.Contains(hiddenCharacters, r) }

var (
	surrogatePair = lazyregexp.New(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
	longEscape    = lazyregexp.New(`\\U[[:xdigit:]]{8}`)
	// directives matches the lines before a document's "---", where there may be directives.
	directives       = lazyregexp.New(`(?:\A|\n\.\.\.(?:[ \t\r].*)?\n)(?:[ \t\r]*(?:#.*)?\n|%.*\n)+`)
	versionDirective = lazyregexp.New(`^%YAML[ \t]+1\.\d\b`)
)

func newYAMLInput(text []byte) *yamlInput {
	// Files that were joined have a byte order mark before each document.
	in := &yamlInput{text: bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n"))}
	if bytes.HasPrefix(in.text, []byte("%")) || bytes.Contains(in.text, []byte("\n%")) {
		for _, span := range directives.FindAllIndex(in.text, -1) {
			rewriteDirectives(in.text[span[0]:span[1]])
		}
	}
	pairs, flows := surrogatePair.Match(in.text), largeFlows(in.text)
	if !pairs && flows == nil && !bytes.ContainsFunc(in.text, isHidden) {
		return in
	}
	in.first = unusedBlock(in.text)
	if in.first == 0 {
		return in
	}
	in.wrapLargeFlows(flows)
	in.text = surrogatePair.ReplaceAllFunc(in.text, func(pair []byte) []byte {
		return bytes.ReplaceAll(pair, []byte(`\`), utf8.AppendRune(nil, in.first+backslashPlaceholder))
	})
	in.text = bytes.Map(func(r rune) rune {
		if isHidden(r) {
			return in.first + characterPlaceholders + rune(slices.Index(hiddenCharacters, r))
		}
		return r
	}, in.text)
	return in
}

// rewriteDirectives turns each version 1.x into the 1.1 that the library knows, and unknown directives into comments.
func rewriteDirectives(lines []byte) {
	for line := range bytes.Lines(lines) {
		if version := versionDirective.Find(line); version != nil {
			version[len(version)-1] = '1'
		} else if name := bytes.Fields(line); line[0] == '%' && string(name[0]) != "%YAML" && string(name[0]) != "%TAG" {
			line[0] = '#'
		}
	}
}

// unusedBlock returns the start of a block of private-use characters that no scalar of the text can have, or 0.
func unusedBlock(text []byte) rune {
	const privateUse = 0xf0000
	used := map[rune]bool{}
	for _, r := range string(text) {
		if r >= privateUse {
			used[r/placeholderBlock] = true
		}
	}
	for _, escape := range longEscape.FindAll(text, -1) {
		used[hexRune(string(escape[2:]))/placeholderBlock] = true
	}
	for first := rune(privateUse); first < utf8.MaxRune; first += placeholderBlock {
		if !used[first/placeholderBlock] {
			return first
		}
	}
	return 0
}

func hexRune(digits string) rune {
	n, _ := strconv.ParseUint(digits, 16, 32) // a pattern has matched the digits
	return rune(n)
}

// restore returns a scalar's text without placeholders. Escapes apply only within double quotes.
func (in *yamlInput) restore(value string, doubleQuoted bool) string {
	if in.first == 0 {
		return value
	}
	var b strings.Builder
	for value != "" {
		r, size := utf8.DecodeRuneInString(value)
		switch placeholder := r - in.first; {
		case placeholder < 0 || placeholder >= placeholderBlock:
			b.WriteRune(r)
		case placeholder == keyPlaceholder:
			size += len(": ") // it was text that only looked like a collection
		case placeholder != backslashPlaceholder:
			b.WriteRune(hiddenCharacters[placeholder-characterPlaceholders])
		case doubleQuoted:
			half := size + len("ud83d")
			b.WriteRune(utf16.DecodeRune(hexRune(value[half-4:half]), hexRune(value[2*half-4:2*half])))
			size = 2 * half
		default:
			b.WriteByte('\\')
		}
		value = value[min(size, len(value)):]
	}
	return b.String()
}

// wrapLargeFlows makes each collection at those offsets the value of a placeholder key.
// Where a collection could itself be a key, the library keeps all of its tokens until it
// ends, which takes a kilobyte for each value.
func (in *yamlInput) wrapLargeFlows(offsets []int) {
	in.wrapped = map[int][]int{}
	locator := NewLocator("", in.text)
	var text []byte
	done := 0
	for _, offset := range offsets {
		pos := locator.At(offset)
		in.wrapped[pos.Line] = append(in.wrapped[pos.Line], pos.Column)
		text = append(utf8.AppendRune(append(text, in.text[done:offset]...), in.first+keyPlaceholder), ": "...)
		done = offset
	}
	in.text = append(text, in.text[done:]...)
}

func (in *yamlInput) isWrapperKey(key string) bool {
	return len(in.wrapped) > 0 && key == string(in.first+keyPlaceholder)
}

// column converts a column of the rewritten text to one of the original.
func (in *yamlInput) column(line, column int) int {
	for _, at := range in.wrapped[line] {
		if column <= at {
			break
		}
		column = max(at, column-len("k: "))
	}
	return column
}

// beforeKey matches a line up to a place where a key may start, and then that key's anchor and tag.
var beforeKey = lazyregexp.New(`^( *(?:[-?:] +)*)(?:[&!]\S* +)*$`)

// largeFlows returns the offsets of the collections in brackets or braces that have many short
// values, and start where a key could: on a line of their own, or as an item of another.
// It does not know block scalars, so it may take their text for a collection.
func largeFlows(text []byte) []int {
	const manyValues, shortValue, longPrefix = 10_000, 32, 4 * MaxDepth
	type bracket struct{ offset, line, valuesBefore int }
	var open []bracket
	var onLines, asItems []int
	values, line := 0, 0
	closeLast := func(end int) {
		b := open[len(open)-1]
		open = open[:len(open)-1]
		if n := values - b.valuesBefore; n < manyValues || n*shortValue < end-b.offset {
			return
		}
		// Within this collection, the start of a line means nothing.
		for len(onLines) > 0 && onLines[len(onLines)-1] > b.offset {
			onLines = onLines[:len(onLines)-1]
		}
		before := bytes.TrimRight(text[:b.offset], " \t\r\n")
		if len(open) > 0 && text[open[len(open)-1].offset] == '[' && bytes.ContainsAny(before[len(before)-1:], "[,") {
			asItems = append(asItems, b.offset)
		} else if b.offset-b.line < longPrefix {
			if prefix := beforeKey.FindSubmatch(text[b.line:b.offset]); prefix != nil {
				onLines = append(onLines, b.line+len(prefix[1]))
			}
		}
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case len(open) > 0 && (c == '"' || c == '\'' || c == '#'):
			i += max(0, quoteOrCommentLength(text, i)-1)
		case c == '\n':
			line = i + 1
		case c == ',':
			values++
		case (c == '[' || c == '{') && len(open) <= MaxDepth:
			open, values = append(open, bracket{i, line, values}), values+1
		case (c == ']' || c == '}') && len(open) > 0:
			closeLast(i)
		}
	}
	for len(open) > 0 {
		closeLast(len(text))
	}
	return slices.Sorted(slices.Values(append(onLines, asItems...)))
}

var quoteOrComment = lazyregexp.New(`^(?:"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|#.*)`)

// quoteOrCommentLength returns the length of the quoted text or the comment that starts at offset
// within a collection, up to the end of the line. It is 0 in the middle of a plain scalar.
func quoteOrCommentLength(text []byte, offset int) int {
	if before := text[offset-1]; before > ' ' && (text[offset] == '#' || !strings.ContainsRune("[{,:'", rune(before))) {
		return 0
	}
	return len(quoteOrComment.Find(text[offset:]))
}
