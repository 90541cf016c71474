package message_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/check/docs/internal/message"
)

// FuzzSplit checks that the messages are in order, and that each body is where its position says.
func FuzzSplit(f *testing.F) {
	f.Add("# Order\nPOST /orders\n  ?dryRun=true HTTP/1.1\nContent-Type: application/json\n...\n\n{\"a\": 1}\n\nHTTP/1.1 201 Created\n\n{}\n###\nGET {{host}}/a", "dryRun")
	f.Fuzz(func(t *testing.T, text, word string) {
		lines, previous := strings.Split(text, "\n"), 0
		for _, m := range message.Split([]byte(text)) {
			at := m.Locate(word)
			if m.Pos.Line <= previous || at.Line < m.Pos.Line || at.Line > len(lines) || at.Column < 1 {
				t.Fatalf("%q has a message at %v, with %q at %v", text, m.Pos, word, at)
			}
			if len(m.Body) > 0 && !strings.HasPrefix(strings.Join(lines[m.BodyPos().Line-1:], "\n"), string(m.Body)) {
				t.Errorf("%q does not have the body %q at %v", text, m.Body, m.BodyPos())
			}
			previous = m.Pos.Line
		}
	})
}
