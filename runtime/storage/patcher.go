package storage

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/charter/charter/runtime/wire"
)

// applyPatch applies a JSON merge patch (RFC 7396) to the generated value v. The error is an [*wire.Invalid]
// if the patch is at fault. After an error, v is incomplete.
func applyPatch(v generated, patch []byte) error {
	current, err := v.MarshalJSON()
	if err != nil {
		return fmt.Errorf("the value cannot be patched: %w", err)
	}
	_, schema, err := generatedIn(v)
	if err != nil {
		return err
	}
	if err := (*wire.Schema)(nil).Validate(patch, nil); err != nil {
		return err
	}
	p := patcher{schema: schema, before: parseTree(current), patch: parseTree(patch)}
	if p.patch.isNull() {
		return &wire.Invalid{Violations: []wire.Violation{{Code: "type", Message: "must not be null"}}}
	}
	err = v.UnmarshalJSON(p.appendPatched(nil, p.before, p.patch))
	if p.keepRequiredNulls(err) {
		err = v.UnmarshalJSON(p.appendPatched(nil, p.before, p.patch))
	}
	if err != nil {
		return err
	}
	// What counts from here on is the value as its type holds it.
	result, err := v.MarshalJSON()
	if err != nil {
		return fmt.Errorf("the patched value cannot be encoded: %w", err)
	}
	p.checkMarks(current, result)
	p.checkRequiredWriteOnly(result)
	if p.violations != nil {
		return &wire.Invalid{Violations: p.violations}
	}
	return nil
}

// patcher applies one patch.
type patcher struct {
	schema        *wire.Schema
	before, patch *tree
	// keptNulls are the nulls of the patch that set a property to null, and do not remove it.
	keptNulls map[*tree]bool

	// These say which members of each text are marked.
	marksBefore, marksAfter marks
	path                    []string
	violations              []wire.Violation
	listedSize              int
}

// marks holds the offsets of the values of readOnly and writeOnly members.
type marks struct{ readOnly, writeOnly map[int]bool }

func marksIn(s *wire.Schema, data []byte) marks {
	return marks{s.ForbiddenIn(data, wire.Request), s.ForbiddenIn(data, wire.Response)}
}

// appendPatched is the algorithm of the RFC. target may be nil. Whatever the patch does not name keeps its text.
func (p *patcher) appendPatched(b []byte, target, patch *tree) []byte {
	if !patch.isObject() {
		return append(b, patch.text...)
	}
	start := len(b)
	add := func(old, change *tree) {
		if !change.isNull() || p.keptNulls[change] {
			b = p.appendPatched(wire.AppendKey(b, change.name), old, change)
		}
	}
	if target.isObject() {
		for _, old := range target.entries {
			if change := patch.member(old.name); change != nil {
				add(old, change)
			} else {
				b = append(wire.AppendKey(b, old.name), old.text...)
			}
		}
	}
	for _, change := range patch.entries {
		if target.member(change.name) == nil {
			add(nil, change)
		}
	}
	return wire.CloseContainer(b, start, "{}")
}

// keepRequiredNulls finds the required properties that err says the patch has removed, and reports whether there are
// any. Such a property can only be cleared by setting it to null, for which a merge patch has no other spelling.
func (p *patcher) keepRequiredNulls(err error) bool {
	p.keptNulls = map[*tree]bool{}
	for _, v := range violationsIn(err) {
		if change := p.patch.at(v.Pointer); v.Code == "required" && change.isNull() {
			p.keptNulls[change] = true
		}
	}
	return len(p.keptNulls) > 0
}

func violationsIn(err error) []wire.Violation {
	if invalid, ok := errors.AsType[*wire.Invalid](err); ok {
		return invalid.Violations
	}
	return nil
}

// checkMarks refuses a patch that writes a readOnly property or reveals a writeOnly one.
func (p *patcher) checkMarks(current, result []byte) {
	if p.schema.Forbids(wire.Request) || p.schema.Forbids(wire.Response) {
		p.marksBefore, p.marksAfter = marksIn(p.schema, current), marksIn(p.schema, result)
		p.checkMarksIn(p.before, p.patch, parseTree(result), false)
	}
}

// checkMarksIn checks the entries of after, which is what patch has made of before. patch is nil if it leaves the value
// alone, and before is nil if the value is new. hidden is whether after is inside a writeOnly property.
//
// A member that the patch leaves alone is checked too: a change of a union's branch can change its marks.
func (p *patcher) checkMarksIn(before, patch, after *tree, hidden bool) {
	if patch != nil && !patch.isObject() {
		before, patch = nil, nil
	}
	if patch != nil {
		for _, change := range patch.entries {
			if old := before.member(change.name); old != nil && p.marksBefore.readOnly[old.start] {
				p.refuse(change.name, "readOnly", "is read-only")
			}
		}
	}
	for i, now := range after.entries {
		old, change, token := before.member(now.name), patch.member(now.name), now.name
		if !after.isObject() {
			token = strconv.Itoa(now.index)
			if before != nil && i < len(before.entries) {
				old = before.entries[i]
			}
		}
		staysHidden := hidden || p.marksAfter.writeOnly[now.start]
		switch replaced := change != nil && !change.isObject(); {
		case old != nil && p.marksBefore.readOnly[old.start]:
		case p.marksAfter.readOnly[now.start]:
			p.refuse(token, "readOnly", "is read-only")
		case old != nil && p.marksBefore.writeOnly[old.start] && !staysHidden && !replaced:
			p.refuse(token, "writeOnly", "was write-only, so the patch must remove or replace it")
		case now.entries != nil:
			p.path = append(p.path, token)
			p.checkMarksIn(old, change, now, staysHidden)
			p.path = p.path[:len(p.path)-1]
		}
	}
}

// maxListedSize limits the bytes of all pointers, since keys can be long.
const maxListedSize = 1 << 16

// refuse lists a violation for an entry of the value at p.path.
func (p *patcher) refuse(token, code, message string) {
	if len(p.violations) >= wire.DefaultViolations || p.listedSize > maxListedSize {
		return
	}
	var pointer []byte
	for _, step := range append(p.path, token) {
		pointer = append(append(pointer, '/'), wire.EscapeToken(step)...)
	}
	p.listedSize += len(pointer)
	p.violations = append(p.violations, wire.Violation{Pointer: string(pointer), Code: code, Message: message})
}

// checkRequiredWriteOnly refuses a patch that removes a property which a request must have, or that adds an object
// without it. Elsewhere it may be absent: a server often stores no password.
func (p *patcher) checkRequiredWriteOnly(result []byte) {
	if !p.schema.Forbids(wire.Response) {
		return
	}
	for _, v := range missingIn(p.schema, result, wire.Request) {
		if p.decides(v.Pointer) {
			p.violations = append(p.violations, v)
		}
	}
}

// decides reports whether the patch names the property at pointer, or supplies the whole object that has it.
func (p *patcher) decides(pointer string) bool {
	before, patch := p.before, p.patch
	for _, name := range keysOf(pointer) {
		if !patch.isObject() || !before.isObject() {
			break
		}
		before, patch = before.member(name), patch.member(name)
	}
	return patch != nil
}
