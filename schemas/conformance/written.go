package conformance

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// compareWritten reports a value that a write sent and the next read contradicts. before is the read before the write, or nil.
func (s *session) compareWritten(write, read, before *reply, a *resource.Address) {
	if s.isReplay || bytes.Equal(write.body, read.body) {
		return
	}
	t := write.draft.op
	fields := func(body []byte) *source.Node {
		node, _ := resource.Unwrap(resource.Parse(body), a.Noun)
		return node
	}
	sent, echoed := fields(write.sent), fields(write.body)
	shown, pointer := resource.Unwrap(resource.Parse(read.body), a.Noun)
	if !sent.Is(source.Object) || !shown.Is(source.Object) {
		return
	}
	schema := s.graph.At(a.Read.Result(), pointer)
	for _, m := range sent.Members {
		if holds(shown.Get(m.Key), m) && (shown.Get(m.Key) != nil || !s.mustShow(t, a, schema, m)) {
			continue
		}
		severity, claim := finding.Error, "answered with"
		if !sameValue(m.Value, echoed.Get(m.Key)) {
			// Without an echo, the server may have chosen to ignore the field.
			severity, claim = finding.Warning, "accepted"
			if len(write.body) > 0 || before == nil || write.draft.tested != nil || m.Value.Kind >= source.Array || !sameValue(shown.Get(m.Key), fields(before.body).Get(m.Key)) {
				continue
			}
		}
		f := t.finding(severity, rule.WriteLost, t.Pos, "the server %s the value that was sent for %s, and %s then shows another", claim, m.Key, a.Read.ID)
		key := f.Message
		if before != nil && bytes.Equal(before.body, read.body) {
			key = "the write changed nothing" // one fault, however many fields it has
		}
		if t.has(f.Message, severity) || t.has(key, severity) || !write.promisesEffect() || !s.graph.Accepts(s.graph.Member(schema, m.Key), m.Value) || !s.remembersAt(a, read) {
			continue
		}
		stored := func(got *reply) bool {
			value := fields(got.body).Get(m.Key)
			return !got.succeeded() || value != nil && holds(value, m)
		}
		if got := s.settle(read, func() *reply { return s.readAt(a, scopeOf(read.bindings)) }, stored); !stored(got) {
			t.add(key, f.WithFix("%s", script(write, got)))
			t.reported[f.Message] = t.reported[key]
		}
	}
}

// mustShow reports whether a read that lacks a field has lost it. Servers leave out empty values and defaults, and a
// read with another schema than the write's may show less.
func (s *session) mustShow(write *operation, a *resource.Address, schema *model.Schema, sent source.Member) bool {
	declared := s.Merger.Flat(schema).Property(sent.Key)
	return declared != nil && !s.Merger.Flat(declared).WriteOnly && !sameValue(sent.Value, s.Merger.Flat(declared).Default) &&
		!slices.Contains([]string{"null", "false", "0", `""`, "[]", "{}"}, string(sent.Value.JSON())) &&
		!changesByItself(sent.Key, sent.Value) && write.Result() != nil && s.Merger.Resolve(write.Result()) == s.Merger.Resolve(a.Read.Result())
}

// holds reports whether a shown value, which may be nil, does not contradict a field that was sent. A server
// may sort a list, add to it, and show fewer or more members of an object.
func holds(shown *source.Node, sent source.Member) bool {
	switch value := sent.Value; {
	case shown == nil || value.Kind == source.Null || changesByItself(sent.Key, value):
		return true
	case value.Kind == source.Object:
		return !slices.ContainsFunc(value.Members, func(m source.Member) bool { return !holds(shown.Get(m.Key), m) })
	case value.Kind == source.Array && len(value.Items) == 0:
		return len(shown.Items) == 0
	case value.Kind == source.Array:
		return !slices.ContainsFunc(value.Items, func(wanted *source.Node) bool {
			return !slices.ContainsFunc(shown.Items, func(element *source.Node) bool { return holds(element, source.Member{Key: sent.Key, Value: wanted}) })
		})
	}
	return sameValue(sent.Value, shown)
}

func sameValue(a, b *source.Node) bool {
	if a == nil || b == nil || a.Kind != source.Number || b.Kind != source.Number {
		return a != nil && b != nil && bytes.Equal(a.JSON(), b.JSON())
	}
	x, _ := strconv.ParseFloat(a.Text, 64) // one that is too large is infinite
	y, _ := strconv.ParseFloat(b.Text, 64)
	return x == y
}

// changesByItself reports whether a field is one that a server advances, rounds or hides.
func changesByItself(name string, value *source.Node) bool {
	_, err := time.Parse(time.RFC3339, value.Str())
	return err == nil || slices.Contains([]string{"status", "state", "version", "revision", "password", "secret", "token"}, resource.LastWord(name))
}
