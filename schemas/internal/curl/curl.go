// Package curl prints HTTP requests as curl commands, for the reference and for charter test.
package curl

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// Command is one call of curl. Flags, URL, Options and Body are shell text, so that they can hold
// variables: pass what is literal through [Quote].
type Command struct {
	// Flags come first, such as -i.
	Flags  []string
	Method string
	URL    string
	// Options come before the headers, and Body after them. Each is an option with its argument.
	Options []string
	Header  http.Header
	Body    []string
}

// Line returns the command on one line.
func (c Command) Line() string { return strings.Join(c.parts(), " ") }

// Lines returns the command with a line for each option.
func (c Command) Lines() string { return strings.Join(c.parts(), " \\\n  ") }

func (c Command) parts() []string {
	first := append([]string{"curl"}, c.Flags...)
	switch {
	case c.Method == http.MethodHead:
		first = append(first, "--head") // with -X, curl would wait for a body
	case c.Method != http.MethodGet || len(c.Body) > 0:
		first = append(first, "-X", Quote(c.Method))
	}
	parts := append([]string{strings.Join(append(first, c.URL), " ")}, c.Options...)
	for _, name := range slices.Sorted(maps.Keys(c.Header)) {
		for _, value := range c.Header[name] {
			line := name + ": " + value
			if value == "" {
				line = name + ";" // with a colon, curl would leave it out
			}
			parts = append(parts, "-H "+Quote(line))
		}
	}
	return append(parts, c.Body...)
}

var plainWord = lazyregexp.New(`^[\w./:@][\w./:=@%+,-]*$`)

// Quote returns text as one literal word of bash and zsh, on one line.
func Quote(text string) string { return quote(text, "") }

// QuoteLines is [Quote], but keeps line feeds and tabs as they are, so that a body can be read.
func QuoteLines(text string) string { return quote(text, "\n\t") }

func quote(text, kept string) string {
	needsEscape := func(r rune) bool { return !unicode.IsPrint(r) && !strings.ContainsRune(kept, r) }
	switch {
	case plainWord.MatchString(text):
		return text
	case utf8.ValidString(text) && !strings.ContainsFunc(text, needsEscape):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	quoted := strconv.Quote(text)
	return "$'" + inDollarQuotes.Replace(quoted[1:len(quoted)-1]) + "'"
}

var inDollarQuotes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "'", `\'`)
