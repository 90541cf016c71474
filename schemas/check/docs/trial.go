package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// checker holds what the pages of one run share. It compiles only the schemas that they use.
type checker struct {
	contract *model.Contract
	compiler *compile.Compiler
	merger   *model.Merger
	names    *names
	unions   map[*model.Schema]*union
	routes   routes
	findings finding.List
}

func newChecker(c *model.Contract, compiler *compile.Compiler) *checker {
	return &checker{
		contract: c, compiler: compiler, merger: compiler.Merger,
		names: newNames(c, compiler.Merger), unions: map[*model.Schema]*union{},
	}
}

// trial is the check of one fence. Its findings' positions are in the fence's
// body until they are reported, and the zero position is the opening line.
type trial struct {
	*checker
	fence      *fence.Fence
	pageUnions []*union

	verdict
	examples []Example
	// unchecked says why the fence was held against nothing, if it was.
	unchecked string
}

// verdict sorts findings by what the word invalid makes of them.
type verdict struct {
	// faults keep a value from being judged, and always fail.
	faults finding.List
	// refusals are what a server would say too. They are what invalid asks for.
	refusals finding.List
	// strays are undeclared keys that a server would let pass.
	strays finding.List
}

func (v *verdict) add(other verdict) {
	v.faults = append(v.faults, other.faults...)
	v.refusals = append(v.refusals, other.refusals...)
	v.strays = append(v.strays, other.strays...)
}

func (v *verdict) count() int { return len(v.faults) + len(v.refusals) + len(v.strays) }

func (t *trial) fail(id rule.ID, p *problem) {
	t.faults = append(t.faults, p.at(id, source.Position{}))
}

func (t *trial) report(f finding.Finding) {
	f.Fence = t.fence.Pos.Line
	if f.Pos.File == "" {
		f.Pos = t.fence.Place(f.Pos)
	}
	t.findings = append(t.findings, f)
}

// warn reports what is probably a slip, but is within the contract.
func (t *trial) warn(id rule.ID, pos source.Position, p *problem) {
	f := p.at(id, pos)
	f.Severity = finding.Warning
	t.report(f)
}

func (t *trial) run() Outcome {
	f := t.fence
	if f.Skip {
		return Skipped
	}
	t.checkWords()
	if len(t.faults) == 0 {
		t.checkBody()
	}
	// In a title such as "An invalid request", a word of ours is the site's own.
	if len(t.faults)+len(t.examples) == 0 && (f.Marked || (f.Partial || f.Invalid) && !f.Titled) {
		t.fail(rule.DocsMarker, problemf("Add schema=NAME or operation=ID, or mark the fence skip.", "the marker binds nothing: %s", t.unchecked))
	}
	if len(t.faults)+len(t.examples) == 0 {
		t.report(finding.Finding{Rule: rule.DocsUnchecked, Severity: finding.Note, Message: "not checked: " + t.unchecked})
		return Unchecked
	}
	if f.Invalid {
		if len(t.faults)+len(t.refusals) == 0 {
			t.fail(rule.DocsNotInvalid, t.accepted())
		}
		t.refusals, t.strays = nil, nil
	}
	for _, found := range slices.Concat(t.faults, t.refusals, t.strays) {
		t.report(found)
	}
	return Checked
}

func (t *trial) accepted() *problem {
	fix := "Show what is really refused, or drop the word invalid."
	if len(t.strays) > 0 {
		fix = "An open object accepts keys that it does not declare. " + fix
	} else if t.fence.Partial {
		fix = "Under partial, a missing key is no refusal. " + fix
	}
	return problemf(fix, "the fence is marked invalid, but the contract accepts it")
}

// checkWords finds what is wrong with the binding itself.
func (t *trial) checkWords() {
	f := t.fence
	for _, m := range f.Mistakes {
		if m.Doubtful {
			t.warn(rule.DocsMarker, m.Pos, &problem{m.Message, m.Fix})
		} else {
			t.faults = append(t.faults, (&problem{m.Message, m.Fix}).at(rule.DocsMarker, m.Pos))
		}
	}
	switch {
	case f.Schema != "" && f.Operation != "":
		t.fail(rule.DocsMarker, problemf("Keep one of the two.", "the fence is bound by both schema= and operation="))
	case f.Status != "" && f.Operation == "" && (f.Schema != "" || f.Marked):
		t.fail(rule.DocsMarker, problemf("Write operation=ID status="+f.Status+".", "status= has no operation= beside it"))
	}
}

func (t *trial) bound() bool { return t.fence.Schema != "" || t.fence.Operation != "" }

func (t *trial) checkBody() {
	f := t.fence
	read := readerOf(f.Language)
	switch {
	case f.Language == "http":
		t.checkMessages()
	case read == nil && t.bound():
		t.fail(rule.DocsMarker, problemf("A bound fence is json, jsonc, yaml, http, js or ts.", "the marker binds nothing: %s", unreadable(f.Language)))
	case read == nil:
		t.unchecked = unreadable(f.Language)
	case t.bound():
		if target := t.target(); target != nil {
			t.checkBound(read, f.Body, target)
		}
	default:
		t.checkUnbound(read, f.Body, f.Language == "json")
	}
}

func unreadable(language string) string {
	if language == "" {
		return "the fence names no language"
	}
	return fmt.Sprintf("charter reads no %s", language)
}

// checkBound holds the one value of text against a target.
func (t *trial) checkBound(read reader, text []byte, target *target) {
	values, err := read(text)
	switch {
	case err != nil:
		t.failSyntax(err)
	case len(values) == 0:
		t.fail(rule.DocsSyntax, problemf("Write one, or mark the fence skip.", "the fence holds no value"))
	case len(values) > 1:
		t.faults = append(t.faults, problemf("Give each a fence of its own.", "a second YAML document starts here").at(rule.DocsSyntax, values[1].Pos))
	default:
		if value, pointer := t.unwrap(values[0]); value != nil {
			t.checkValue(value, pointer, target)
		} else {
			t.faults = append(t.faults, problemf(suggest.Hint(t.fence.Key, values[0].Keys()),
				"key=%s names no key of the value", t.fence.Key).at(rule.DocsMarker, values[0].Pos))
		}
	}
}

// unwrap applies key=. The value is nil if root lacks that key.
func (t *trial) unwrap(root *source.Node) (value *source.Node, pointer string) {
	if t.fence.Key == "" {
		return root, ""
	}
	return root.Get(t.fence.Key), "/" + source.Escape(t.fence.Key)
}

func (t *trial) failSyntax(err error) {
	for _, f := range finding.FromParse(err) {
		f.Rule = rule.DocsSyntax
		t.faults = append(t.faults, f)
	}
}

// checkUnbound holds each value that has the tag of one of the page's unions against it.
func (t *trial) checkUnbound(read reader, text []byte, mustParse bool) {
	reason := "the fence has no schema= or operation="
	if len(t.pageUnions) == 0 && !mustParse {
		t.unchecked = cmp.Or(t.unchecked, reason)
		return
	}
	values, err := read(text)
	for _, root := range values {
		value, pointer := t.unwrap(root)
		if u := t.unionOf(value); u != nil {
			mustParse = true
			if err == nil {
				t.checkTagged(value, pointer, u)
			}
		}
	}
	switch {
	case err != nil && mustParse:
		t.failSyntax(err)
	case err != nil:
		reason += ", and is " + finding.FromParse(err)[0].Message
	case len(t.pageUnions) > 0:
		reason += fmt.Sprintf(", and no object with the tag %q", t.pageUnions[0].key)
	}
	t.unchecked = cmp.Or(t.unchecked, reason)
}

// unionOf returns the page's union whose tag value has. One that knows the tag's value goes first.
func (t *trial) unionOf(value *source.Node) (found *union) {
	for _, u := range t.pageUnions {
		if u.chosen(value) != nil {
			return u
		}
		if value.Get(u.key) != nil {
			found = cmp.Or(found, u)
		}
	}
	return found
}

func (t *trial) checkTagged(value *source.Node, pointer string, u *union) {
	if u.chosen(value) != nil {
		t.checkValue(value, pointer, &target{schemas: []*model.Schema{u.schema}})
		return
	}
	tag := value.Get(u.key)
	fix := "The tags are " + strings.Join(u.values, ", ") + ". If the example is about something else, bind it with schema= or mark it skip."
	f := finding.Errorf(rule.DocsSchema, tag.Pos, "the tag %s names no branch of %s", tag.JSON(), cmp.Or(t.nameOf(u.schema), "the union"))
	f.Fix, f.Pointer = cmp.Or(hintAmong(tag, u.values), fix), pointer+"/"+source.Escape(u.key)
	t.refusals = append(t.refusals, f)
	t.examples = append(t.examples, Example{Schema: u.schema, Value: value})
}

// hintAmong suggests one of some JSON values for a string.
func hintAmong(value *source.Node, texts []string) string {
	var candidates []string
	for _, text := range texts {
		if value.Kind == source.String && text[0] == '"' {
			candidates = append(candidates, string(wire.Unquote([]byte(text))))
		}
	}
	return suggest.Hint(value.Text, candidates)
}
