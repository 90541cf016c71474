// Package message parses HTTP messages as pages show them. It is more lenient than a real HTTP parser.
package message

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
)

// Message is a request, a response, or text with no start line. Its positions are in the fence.
type Message struct {
	Pos source.Position
	// Method and Target are a request's, and Status a response's.
	Method, Target, Status string
	// Versioned is whether the start line names a version of HTTP.
	Versioned bool
	Header    http.Header
	Body      []byte
	// Elided is set if some headers or arguments are not shown.
	Elided bool
	// Curl is set if the request is written as a curl command.
	Curl *Curl

	head     []string // the lines from Pos to the body
	bodyLine int      // how many lines of the fence come before the body
}

// Curl is what a curl command says beyond its request.
type Curl struct {
	// ImpliedType is set if there is a body, and the command does not name its Content-Type.
	ImpliedType bool
	// UnquotedQuery is set if a shell would end the command at an & of the URL. The request is the one that was meant.
	UnquotedQuery bool
	// Comment is the comment on the line above the command.
	Comment string
	// BodyPositions has the position of each byte of the body.
	BodyPositions []source.Position
	// Broken is set if the command does not parse, or is cut short. Only the request's target is sure then.
	Broken *source.Problem
}

// SetHead sets the text in which [Message.Locate] searches, and where it starts.
func (m *Message) SetHead(pos source.Position, text string) {
	m.Pos, m.head = pos, strings.Split(text, "\n")
}

// BodyLocator returns a function that turns a position in the body into one in the fence.
func (m *Message) BodyLocator() func(source.Position) source.Position {
	if m.Curl == nil {
		return func(pos source.Position) source.Position {
			return source.Position{Line: pos.Line + m.bodyLine, Column: pos.Column}
		}
	}
	lines := [][]source.Position{nil}
	for offset, r := range string(m.Body) {
		lines[len(lines)-1] = append(lines[len(lines)-1], m.Curl.BodyPositions[offset])
		if r == '\n' {
			lines = append(lines, nil)
		}
	}
	return func(pos source.Position) source.Position {
		if pos.Line < 1 || pos.Line > len(lines) || len(lines[pos.Line-1]) == 0 {
			return m.Pos
		}
		line := lines[pos.Line-1]
		return line[min(max(pos.Column, 1), len(line))-1]
	}
}

// BodyPos returns the position at which the body starts.
func (m *Message) BodyPos() source.Position {
	return m.BodyLocator()(source.Position{Line: 1, Column: 1})
}

var (
	requestLine = lazyregexp.New(`^([A-Z]{3,})\s+((?:/|[a-z]+://|\{\{|\$).*?)(\s+HTTP/[0-9.]+)?$`)
	statusLine  = lazyregexp.New(`^HTTP(?:/[0-9.]+)?\s+([1-5][0-9][0-9])\b`)
	headerLine  = lazyregexp.New(`^([\w-]+):\s*(.*)$`)
	// A long query may continue on the next lines.
	queryLine = lazyregexp.New(`^([?&].*?)(\s+HTTP/[0-9.]+)?$`)
)

// Starts reports whether line is a request line or a status line.
func Starts(line string) bool {
	line = strings.TrimSpace(line)
	return requestLine.MatchString(line) || statusLine.MatchString(line)
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "@")
}

// Split returns the messages of a fence. A start line or ### begins the next.
func Split(text []byte) (messages []*Message) {
	lines := strings.Split(string(text), "\n")
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i < len(lines) && !Starts(lines[i]) && !strings.HasPrefix(lines[i], "###") {
			continue
		}
		if m := read(lines[start:i], start); m != nil {
			messages = append(messages, m)
		}
		start = i
	}
	return messages
}

// trim drops the lines at both ends that match skip, and counts those at the start.
func trim(lines []string, skip func(string) bool) (rest []string, dropped int) {
	for len(lines) > 0 && skip(strings.TrimSpace(lines[len(lines)-1])) {
		lines = lines[:len(lines)-1]
	}
	for dropped < len(lines) && skip(strings.TrimSpace(lines[dropped])) {
		dropped++
	}
	return lines[dropped:], dropped
}

func read(lines []string, before int) *Message {
	lines, dropped := trim(lines, func(line string) bool { return line == "" || isComment(line) })
	if len(lines) == 0 {
		return nil
	}
	before += dropped
	m := &Message{Pos: source.Position{Line: before + 1, Column: 1}, Header: http.Header{}}
	n := 0
	for n < len(lines) && m.readHead(strings.TrimSpace(lines[n]), n == 0) {
		n++
	}
	body, dropped := trim(lines[n:], func(line string) bool { return line == "" })
	m.head, m.Body, m.bodyLine = lines[:n], []byte(strings.Join(body, "\n")), before+n+dropped
	return m
}

// readHead reads one line, and reports whether it comes before the body.
func (m *Message) readHead(line string, first bool) bool {
	request, status := requestLine.FindStringSubmatch(line), statusLine.FindStringSubmatch(line)
	query, header := queryLine.FindStringSubmatch(line), headerLine.FindStringSubmatch(line)
	switch {
	case first && request != nil:
		m.Method, m.Target, m.Versioned = request[1], request[2], request[3] != ""
	case first && status != nil:
		m.Status, m.Versioned = status[1], true
	case query != nil && len(m.Header) == 0 && m.Method != "":
		m.Target, m.Versioned = m.Target+query[1], m.Versioned || query[2] != ""
	case header != nil:
		m.Header.Add(header[1], header[2])
	case line == "..." || line == "…":
		m.Elided = true
	default:
		return isComment(line)
	}
	return true
}

// Locate returns the position of text, in any letter case, in the start line or the headers. If it is
// not there, Locate returns the position of the start line.
func (m *Message) Locate(text string) source.Position {
	word := regexp.MustCompile(`(?i)(?:^|[\s?&;'"])(` + regexp.QuoteMeta(strings.ToValidUTF8(text, "")) + `)(?:$|[\s:=&\[])`)
	for i, line := range m.head {
		if at := word.FindStringSubmatchIndex(line); at != nil {
			start := 1
			if i == 0 {
				start = m.Pos.Column
			}
			return source.Position{Line: m.Pos.Line + i, Column: start + len([]rune(line[:at[2]]))}
		}
	}
	return m.Pos
}
