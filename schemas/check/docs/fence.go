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

// fenceCheck is the check of one fence. Until its findings are reported, their positions are relative
// to the fence's body, and the zero position is the opening line.
type fenceCheck struct {
	*checker
	fence      *fence.Fence
	pageUnions []*union

	results
	examples []Example
	// uncheckedReason says why the fence was not checked.
	uncheckedReason string
}

// results groups findings by how the word invalid in a binding treats them.
type results struct {
	// fatal errors prevent validation. They fail even under invalid.
	fatal finding.List
	// violations would make a server reject the value. A fence marked invalid must have one.
	violations finding.List
	// undeclared lists the undeclared keys that a server would accept.
	undeclared finding.List
}

func (v *results) add(other results) {
	v.fatal = append(v.fatal, other.fatal...)
	v.violations = append(v.violations, other.violations...)
	v.undeclared = append(v.undeclared, other.undeclared...)
}

func (v *results) count() int { return len(v.fatal) + len(v.violations) + len(v.undeclared) }

func (fc *fenceCheck) fail(id rule.ID, p *problem) {
	fc.fatal = append(fc.fatal, p.at(id, source.Position{}))
}

func (fc *fenceCheck) report(f finding.Finding) {
	f.Fence = fc.fence.Pos.Line
	if f.Pos.File == "" {
		f.Pos = fc.fence.PagePosition(f.Pos)
	}
	fc.findings = append(fc.findings, f)
}

// warn reports something that the contract allows but is probably a mistake.
func (fc *fenceCheck) warn(id rule.ID, pos source.Position, p *problem) {
	f := p.at(id, pos)
	f.Severity = finding.Warning
	fc.report(f)
}

func (fc *fenceCheck) run() Outcome {
	f := fc.fence
	if f.Skip {
		return Skipped
	}
	fc.checkBinding()
	if len(fc.fatal) == 0 {
		fc.checkBody()
	}
	// In a title such as "An invalid request", the word invalid is not a binding.
	if len(fc.fatal)+len(fc.examples) == 0 && (f.Marked || (f.Partial || f.Invalid) && !f.Titled) {
		fc.fail(rule.DocsMarker, problemf("Add schema=NAME or operation=ID, or mark the fence skip.", "the marker binds nothing: %s", fc.uncheckedReason))
	}
	if len(fc.fatal)+len(fc.examples) == 0 {
		fc.report(finding.Finding{Rule: rule.DocsUnchecked, Severity: finding.Note, Message: "not checked: " + fc.uncheckedReason})
		return Unchecked
	}
	if f.Invalid {
		if len(fc.fatal)+len(fc.violations) == 0 {
			fc.fail(rule.DocsNotInvalid, fc.notInvalidProblem())
		}
		fc.violations, fc.undeclared = nil, nil
	}
	for _, found := range slices.Concat(fc.fatal, fc.violations, fc.undeclared) {
		fc.report(found)
	}
	return Checked
}

func (fc *fenceCheck) notInvalidProblem() *problem {
	fix := "Show a value that the contract rejects, or remove the word invalid."
	if len(fc.undeclared) > 0 {
		fix = "An open object accepts keys that it does not declare. " + fix
	} else if fc.fence.Partial {
		fix = "Under partial, a missing key is allowed. " + fix
	}
	return problemf(fix, "the fence is marked invalid, but the contract accepts it")
}

// checkBinding reports errors in the binding itself.
func (fc *fenceCheck) checkBinding() {
	f := fc.fence
	for _, m := range f.Errors {
		if m.Warning {
			fc.warn(rule.DocsMarker, m.Pos, &problem{m.Message, m.Fix})
		} else {
			fc.fatal = append(fc.fatal, (&problem{m.Message, m.Fix}).at(rule.DocsMarker, m.Pos))
		}
	}
	switch {
	case f.Schema != "" && f.Operation != "":
		fc.fail(rule.DocsMarker, problemf("Keep one of the two.", "the fence is bound by both schema= and operation="))
	case f.Status != "" && f.Operation == "" && (f.Schema != "" || f.Marked):
		fc.fail(rule.DocsMarker, problemf("Write operation=ID status="+f.Status+".", "status= has no operation= beside it"))
	}
}

func (fc *fenceCheck) bound() bool { return fc.fence.Schema != "" || fc.fence.Operation != "" }

func (fc *fenceCheck) checkBody() {
	f := fc.fence
	read := readerOf(f.Language)
	switch {
	case f.Language == "http":
		fc.checkMessages()
	case read == nil && fc.bound():
		fc.fail(rule.DocsMarker, problemf("A bound fence is json, jsonc, yaml, http, js or ts.", "the marker binds nothing: %s", unsupportedLanguage(f.Language)))
	case read == nil:
		fc.uncheckedReason = unsupportedLanguage(f.Language)
	case fc.bound():
		if target := fc.target(); target != nil {
			fc.checkBound(read, f.Body, target)
		}
	default:
		fc.checkUnbound(read, f.Body, f.Language == "json")
	}
}

func unsupportedLanguage(language string) string {
	if language == "" {
		return "the fence names no language"
	}
	return fmt.Sprintf("charter reads no %s", language)
}

// checkBound checks the single value in text against a target.
func (fc *fenceCheck) checkBound(read reader, text []byte, target *target) {
	values, err := read(text)
	switch {
	case err != nil:
		fc.failSyntax(err)
	case len(values) == 0:
		fc.fail(rule.DocsSyntax, problemf("Write one, or mark the fence skip.", "the fence holds no value"))
	case len(values) > 1:
		fc.fatal = append(fc.fatal, problemf("Give each a fence of its own.", "a second YAML document starts here").at(rule.DocsSyntax, values[1].Pos))
	default:
		if value, pointer := fc.unwrap(values[0]); value != nil {
			fc.checkValue(value, pointer, target)
		} else {
			fc.fatal = append(fc.fatal, problemf(suggest.Hint(fc.fence.Key, values[0].Keys()),
				"key=%s names no key of the value", fc.fence.Key).at(rule.DocsMarker, values[0].Pos))
		}
	}
}

// unwrap applies key=. The value is nil if root lacks that key.
func (fc *fenceCheck) unwrap(root *source.Node) (value *source.Node, pointer string) {
	if fc.fence.Key == "" {
		return root, ""
	}
	return root.Get(fc.fence.Key), "/" + source.Escape(fc.fence.Key)
}

func (fc *fenceCheck) failSyntax(err error) {
	for _, f := range finding.FromParse(err) {
		f.Rule = rule.DocsSyntax
		fc.fatal = append(fc.fatal, f)
	}
}

// checkUnbound checks each value that has the tag of one of the page's unions against that union.
func (fc *fenceCheck) checkUnbound(read reader, text []byte, mustParse bool) {
	reason := "the fence has no schema= or operation="
	if len(fc.pageUnions) == 0 && !mustParse {
		fc.uncheckedReason = cmp.Or(fc.uncheckedReason, reason)
		return
	}
	values, err := read(text)
	for _, root := range values {
		value, pointer := fc.unwrap(root)
		if u := fc.unionOf(value); u != nil {
			mustParse = true
			if err == nil {
				fc.checkTagged(value, pointer, u)
			}
		}
	}
	switch {
	case err != nil && mustParse:
		fc.failSyntax(err)
	case err != nil:
		reason += ", and is " + finding.FromParse(err)[0].Message
	case len(fc.pageUnions) > 0:
		reason += fmt.Sprintf(", and no object with the tag %q", fc.pageUnions[0].key)
	}
	fc.uncheckedReason = cmp.Or(fc.uncheckedReason, reason)
}

// unionOf returns the page's union whose tag key is in value. It prefers a union that has a branch for
// the tag's value.
func (fc *fenceCheck) unionOf(value *source.Node) (found *union) {
	for _, u := range fc.pageUnions {
		if u.selected(value) != nil {
			return u
		}
		if value.Get(u.key) != nil {
			found = cmp.Or(found, u)
		}
	}
	return found
}

func (fc *fenceCheck) checkTagged(value *source.Node, pointer string, u *union) {
	if u.selected(value) != nil {
		fc.checkValue(value, pointer, &target{schemas: []*model.Schema{u.schema}})
		return
	}
	tag := value.Get(u.key)
	fix := "The tags are " + strings.Join(u.values, ", ") + ". If the example is about something else, bind it with schema= or mark it skip."
	f := finding.Errorf(rule.DocsSchema, tag.Pos, "the tag %s names no branch of %s", tag.JSON(), cmp.Or(fc.nameOf(u.schema), "the union"))
	f.Fix, f.Pointer = cmp.Or(suggestValue(tag, u.values), fix), pointer+"/"+source.Escape(u.key)
	fc.violations = append(fc.violations, f)
	fc.examples = append(fc.examples, Example{Schema: u.schema, Value: value})
}

// suggestValue suggests the JSON string in texts that is most similar to value.
func suggestValue(value *source.Node, texts []string) string {
	var candidates []string
	for _, text := range texts {
		if value.Kind == source.String && text[0] == '"' {
			candidates = append(candidates, string(wire.Unquote([]byte(text))))
		}
	}
	return suggest.Hint(value.Text, candidates)
}
