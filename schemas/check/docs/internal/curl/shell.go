// Package curl reads the curl commands of a shell fence as HTTP requests. It runs nothing: a variable,
// a substitution or the content of a file becomes an ellipsis.
package curl

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
)

// MaxSize limits the text for [Requests], since the shell parser does not limit how deeply it recurses.
const MaxSize = 512 << 10

// maxFailures limits the work for text that is not shell: each failure may read on to its end.
const maxFailures = 100

var (
	commandStart     = lazyregexp.New(`^\s*curl\s`)
	optionOnNextLine = lazyregexp.New(`^[ \t]*\n[ \t]*(?:-[A-Za-z]|--[a-z][a-z-]+) `)
	likelyURL        = lazyregexp.New(`(?:https?://|localhost|\$)[^\s'"\\]*/[^\s'"\\]*`)
	insideWord       = lazyregexp.New(`^[A-Za-z]'[A-Za-z]`)
	urlText          = lazyregexp.New(`https?://[^\s'"\\]+`)
)

// script is the text of a fence.
type script struct {
	// text has spaces in place of the prompts, and dots in place of what is unknown. Words are cut from it.
	text string
	// masked is what the parser reads. It has the same length.
	masked  string
	locator *source.Locator
	// base is the offset at which the parser started.
	base int
	// origins are the variables that the fence sets to a URL.
	origins  map[string]string
	requests []*message.Message
}

// Requests returns the requests of the curl commands in text. Lines that are not shell, such as a
// command's output, are passed over.
func Requests(text []byte) []*message.Message {
	if !strings.Contains(string(text), "curl") {
		return nil
	}
	s := script{locator: source.NewLocator("", text), origins: map[string]string{}}
	var starts []int
	s.text, starts = removePrompts(string(text))
	s.text = elide(s.text)
	s.masked = mask(s.text)
	parser, failures := syntax.NewParser(), 0
	for offset := 0; offset < len(s.text) && failures < maxFailures; {
		s.base = offset
		end, err := s.readLine(parser)
		if err != nil {
			failures++
			s.addBroken(err)
		}
		line, _, _ := strings.Cut(s.text[end:], "\n")
		offset = end + len(line) + 1
		// After a prompt's command comes its output.
		if i, _ := slices.BinarySearch(starts, offset); i < len(starts) {
			offset = s.nextCommand(offset, starts[i])
		} else if starts != nil {
			offset = s.nextCommand(offset, len(s.text))
		}
	}
	return s.requests
}

// nextCommand returns the offset of the first line before limit that starts with curl, or limit.
func (s *script) nextCommand(offset, limit int) int {
	for line := range strings.Lines(s.text[min(offset, limit):limit]) {
		if commandStart.MatchString(line) {
			return offset
		}
		offset += len(line)
	}
	return limit
}

// readLine reads the statements of the line at base, with their continuations and here-documents. It
// returns an offset in their last line.
func (s *script) readLine(parser *syntax.Parser) (end int, err error) {
	end = s.base
	if line, _, _ := strings.Cut(s.masked[s.base:], "\n"); strings.TrimSpace(line) == "" || strings.TrimSpace(line)[0] == '#' {
		return end, nil
	}
	var statements []*syntax.Stmt
	// The sequence may yield an error after it was told to stop, which a range loop does not allow.
	parser.StmtsSeq(strings.NewReader(s.masked[s.base:]))(func(statement *syntax.Stmt, failure error) bool {
		if failure != nil {
			err = failure
			return false
		}
		statements = append(statements, statement)
		syntax.Walk(statement, func(n syntax.Node) bool {
			if n != nil {
				end = max(end, s.offset(n.End())-1)
			}
			return true
		})
		return continuesLine(s.masked[min(end+1, len(s.masked)):])
	})
	for _, statement := range statements {
		s.readStatement(statement)
	}
	if len(statements) > 0 {
		err = nil
	}
	return min(end, len(s.text)), err
}

func continuesLine(rest string) bool {
	rest = strings.TrimLeft(rest, " \t;&")
	return rest != "" && rest[0] != '#' && rest[0] != '\n'
}

func (s *script) offset(pos syntax.Pos) int { return min(s.base+int(pos.Offset()), len(s.text)) }

func (s *script) readStatement(root *syntax.Stmt) {
	pipedFrom := map[*syntax.Stmt]*syntax.Stmt{}
	syntax.Walk(root, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Assign:
			if n.Name != nil && n.Value != nil {
				s.origins[n.Name.Value] = urlText.FindString(s.word(n.Value).text)
			}
		case *syntax.BinaryCmd:
			if n.Op == syntax.Pipe {
				pipedFrom[n.Y] = n.X
			}
		case *syntax.Stmt:
			args := s.arguments(n)
			if i := slices.IndexFunc(args, isCurl); i == 0 || i > 0 && slices.Contains(wrappers, args[0].text) {
				s.addCommand(n, args[i+1:], s.input(n, pipedFrom[n]))
			}
		}
		return true
	})
}

// wrappers are programs that run a command from their arguments.
var wrappers = strings.Fields("sudo command exec env timeout watch xargs nohup ssh docker docker-compose podman kubectl oc")

func isCurl(w word) bool { return strings.TrimSuffix(path.Base(w.text), ".exe") == "curl" }

// arguments returns the words of a simple command.
func (s *script) arguments(statement *syntax.Stmt) (args []word) {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, arg := range call.Args {
			args = append(args, s.word(arg))
		}
	}
	return args
}

// input returns what a statement reads from a here-document or a pipe, if the page shows it.
func (s *script) input(statement, piped *syntax.Stmt) word {
	for _, r := range statement.Redirs {
		if r.Op == syntax.WordHdoc {
			return s.word(r.Word)
		}
		if r.Hdoc != nil {
			return s.hereDocument(r)
		}
	}
	if piped == nil {
		return word{}
	}
	switch args := s.arguments(piped); {
	case len(args) == 1 && args[0].text == "cat":
		return s.input(piped, nil)
	case len(args) == 2 && args[0].text == "echo", len(args) == 3 && args[0].text == "echo" && args[1].text == "-n",
		len(args) == 2 && args[0].text == "printf" && !strings.ContainsAny(args[1].text, `%\`):
		return args[len(args)-1]
	}
	return word{}
}

func (s *script) addCommand(statement *syntax.Stmt, args []word, input word) {
	start, end := s.offset(statement.Pos()), s.offset(statement.End())
	for len(args) > 0 {
		c := command{input: input, origins: s.origins}
		args = c.readArguments(args)
		for _, m := range c.requests(s.locator) {
			m.Curl.Broken, m.Curl.Comment = s.cutShort(statement), s.commentAbove(start)
			m.SetHead(s.locator.At(start), s.text[start:max(start, end)])
			s.requests = append(s.requests, m)
			if m.Curl.Broken != nil { // the other URLs are pieces of the body
				return
			}
		}
	}
}

// cutShort returns the reason why a command ends before its author meant it to, or nil.
func (s *script) cutShort(statement *syntax.Stmt) *source.Problem {
	for _, arg := range statement.Cmd.(*syntax.CallExpr).Args {
		if at := s.apostrophe(arg); at >= 0 {
			return &source.Problem{Pos: s.locator.At(at), Message: "this apostrophe ends the quotes around the body", Fix: `Write it as '\''.`}
		}
	}
	if end := s.offset(statement.End()); optionOnNextLine.MatchString(s.text[end:]) {
		return &source.Problem{Pos: s.locator.At(end), Message: "the command ends here, but its options go on", Fix: `End the line with \.`}
	}
	return nil
}

// apostrophe returns the offset of a quote between two letters at which quoted JSON stops, or -1.
func (s *script) apostrophe(arg *syntax.Word) int {
	quoted, isQuoted := arg.Parts[0].(*syntax.SglQuoted)
	if !isQuoted || len(arg.Parts) != 2 || !strings.HasPrefix(quoted.Value, "{") {
		return -1
	}
	at := s.offset(quoted.End()) - 1
	if !insideWord.MatchString(s.text[at-1:]) {
		return -1
	}
	return at
}

// commentAbove returns the line above the one at offset, if that is a comment.
func (s *script) commentAbove(offset int) string {
	before := s.text[:max(0, strings.LastIndexByte(s.text[:offset], '\n'))]
	if line := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]); strings.HasPrefix(line, "#") {
		return line
	}
	return ""
}

// addBroken adds the curl command at base, which does not parse. Its URL shows whether it matters.
func (s *script) addBroken(err error) {
	line, _, _ := strings.Cut(s.text[s.base:], "\n")
	failure, ok := errors.AsType[syntax.ParseError](err)
	if !ok || !commandStart.MatchString(line) {
		return
	}
	if target := likelyURL.FindString(s.text[s.base:]); target != "" {
		problem := source.Problem{Pos: s.locator.At(s.offset(failure.Pos)), Message: "not a valid shell command: " + failure.Text,
			Fix: `Correct it, or mark the fence skip. An apostrophe inside single quotes is written '\''.`}
		s.requests = append(s.requests, &message.Message{Pos: s.locator.At(s.base), Target: target, Curl: &message.Curl{Broken: &problem, Comment: s.commentAbove(s.base)}})
	}
}
