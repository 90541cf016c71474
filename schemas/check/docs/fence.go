package docs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/charter/charter/schemas/check/docs/internal/label"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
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
	routes   *routes
	// written has the schema from which [checker.asInput] made each of its results.
	written map[*model.Schema]*model.Schema
	// byKey has the candidates for a suggestion, by the keys that they declare. It is built on first use.
	byKey map[string][]*candidate
	// goFences are the fences that are marked compile, by module.
	goFences map[string][]*fence.Fence
	findings finding.List
}

func newChecker(c *model.Contract, compiler *compile.Compiler) *checker {
	return &checker{
		contract: c, compiler: compiler, merger: compiler.Merger,
		names: newNames(c, compiler.Merger), unions: map[*model.Schema]*union{}, goFences: map[string][]*fence.Fence{},
		written: map[*model.Schema]*model.Schema{},
	}
}

// fenceCheck is the check of one fence. Until its findings are reported, their positions are relative
// to the fence's body, and the zero position is the opening line.
type fenceCheck struct {
	*checker
	fence *fence.Fence
	page  *pageState
	// parts is what the fence's values leave out.
	parts unknown.Parts

	results
	warnings finding.List
	causes   map[place]string
	examples []Example
	// undecided is set if unknown parts could make a value invalid.
	undecided bool
	// extended is set if the fence is read in a way that [Revision] added.
	extended     bool
	showsRequest bool

	// uncheckedReason says why the fence was not checked, and unbound has the values that were read from it.
	uncheckedReason string
	unbound         []*source.Node
	// inProgram is set if the unbound value is a literal among statements, and isArgument if a function gets it.
	inProgram, isArgument bool
	suggestion            string
}

func (k *checker) newFenceCheck(f *fence.Fence, page *pageState) *fenceCheck {
	return &fenceCheck{checker: k, fence: f, page: page, parts: unknown.Parts{}, causes: map[place]string{}}
}

// results groups findings by how the word invalid in a binding treats them.
type results struct {
	// fatal errors prevent validation. They fail even under invalid.
	fatal finding.List
	// violations would make a server reject the value. A fence marked invalid must have one.
	violations finding.List
	// undeclared lists the undeclared keys that a server would accept.
	undeclared finding.List
	// declared counts the distinct keys that the schema does name.
	declared int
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
	if fc.extended {
		f.Revision = Revision
	}
	if f.Pos.File == "" {
		f.Pos = fc.fence.PagePosition(f.Pos)
	}
	fc.findings = append(fc.findings, f)
}

// warn reports something that the contract allows but is probably a mistake.
func (fc *fenceCheck) warn(id rule.ID, pos source.Position, p *problem) {
	f := p.at(id, pos)
	f.Severity = finding.Warning
	fc.warnings = append(fc.warnings, f)
}

func (fc *fenceCheck) run() Outcome {
	f := fc.fence
	if f.Skip {
		return Skipped
	}
	fc.checkBinding()
	compiles := f.Compile && (f.Language == "go" || f.Language == "golang")
	switch {
	case len(fc.fatal) > 0:
	case compiles:
		fc.queueGo()
	case f.Compile && (f.Marked || !f.Titled):
		fc.fail(rule.DocsMarker, problemf("Remove the word, or make the fence go.", "compile binds nothing: the fence is not Go"))
	default:
		fc.checkBody()
		fc.applyMarker()
	}
	fc.reportOnce(slices.Concat(fc.fatal, fc.violations, fc.undeclared, fc.warnings))
	if len(fc.examples) > 0 || compiles && len(fc.fatal) == 0 {
		return Checked
	}
	if len(fc.fatal) == 0 {
		fc.reportUnchecked()
	}
	return Unchecked
}

// applyMarker fails a marker that had no effect, and applies the word invalid.
func (fc *fenceCheck) applyMarker() {
	switch f := fc.fence; {
	case len(fc.fatal)+len(fc.examples) == 0:
		// In a title such as "An invalid request", the word invalid is not a binding.
		if f.Marked || (f.Partial || f.Invalid) && !f.Titled {
			fc.fail(rule.DocsMarker, problemf("Add schema=NAME or operation=ID, or mark the fence skip.", "the marker binds nothing: %s", fc.uncheckedReason))
		}
	case f.Invalid:
		// A title that has the word may describe a request that fails for a reason which no schema knows.
		inTitle := f.Titled && !f.Marked && !fc.bound() && fc.extended
		if len(fc.fatal)+len(fc.violations) == 0 && !fc.undecided && !inTitle {
			fc.fail(rule.DocsNotInvalid, fc.notInvalidProblem())
		}
		fc.violations, fc.undeclared = nil, nil
	}
}

func (fc *fenceCheck) reportUnchecked() {
	if fc.page.suggest {
		fc.suggestion = fc.suggestMarker()
	}
	if fc.suggestion != "" {
		fc.report(finding.Finding{Rule: rule.DocsSuggestion, Severity: finding.Note, Message: "the fence fits " + fc.suggestion})
	} else {
		fc.report(finding.Finding{Rule: rule.DocsUnchecked, Severity: finding.Note, Message: "not checked: " + fc.uncheckedReason})
	}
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

// passesOver reports whether an example is left unchecked because the page presents it as wrong. A binding overrules the page.
func (fc *fenceCheck) passesOver(shownAsWrong bool) bool {
	if f := fc.fence; !shownAsWrong || fc.bound() || f.Marked || f.Invalid || f.Partial {
		return false
	}
	fc.uncheckedReason = "the page presents the example as wrong"
	return true
}

func (fc *fenceCheck) checkBody() {
	f := fc.fence
	if mayHaveCurl(f) && fc.checkCurl() {
		return
	}
	read := readerOf(f.Language)
	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(f.Body), []byte("\n"))
	switch {
	case f.Language == "http":
		fc.checkMessages()
	case slices.Contains(shellLanguages, f.Language) && message.Starts(string(firstLine)) && fc.hasOnlyMessages():
		fc.extended = true
		if !fc.passesOver(label.Wrong(f.Lead)) {
			fc.checkMessages()
		}
	case slices.Contains(scriptLanguages, f.Language):
		fc.checkScript()
	case read == nil && fc.bound():
		fc.fail(rule.DocsMarker, problemf("A bound fence is json, jsonc, jsonl, yaml, http, js or ts, or has a curl command.", "the marker binds nothing: %s", unreadReason(f.Language)))
	case read == nil:
		fc.uncheckedReason = cmp.Or(fc.uncheckedReason, unreadReason(f.Language))
	case fc.bound():
		target := fc.target()
		if target != nil && f.Language == "json" {
			fc.checkBound(boundJSONReader(target), f.Body, target)
		} else if target != nil {
			fc.checkBound(read, f.Body, target)
		}
	case f.Language != "json":
		fc.checkUnbound(read, f.Body, fc.page.schema != nil)
	case len(fc.page.unions) > 0 && fc.page.schema == nil && !f.Partial:
		// Here a fence is bound by its tag alone. If that could be left out, a message would pass unchecked.
		fc.checkUnbound(readPlainJSON, f.Body, true)
	case message.Starts(string(firstLine)): // sites label it json for the colours
		fc.extended = true
		fc.checkMessages()
	default:
		fc.checkUnbound(readJSONLines, f.Body, true)
	}
}

func unreadReason(language string) string {
	switch {
	case language == "":
		return "the fence names no language"
	case language == "go":
		return "the fence is not marked compile"
	case slices.Contains(shellLanguages, language):
		return "the fence has no curl command"
	}
	return "charter reads no " + language
}

// read parses text, and notes whether that took more than the gate could do before [Revision].
func (fc *fenceCheck) read(read reader, text []byte) ([]*source.Node, error) {
	values, err := read(text, fc.parts)
	isJSON := slices.Contains([]string{"json", "jsonl", "ndjson", "http"}, fc.fence.Language)
	fc.extended = fc.extended || len(fc.parts) > 0 || values != nil && isJSON && !json.Valid(text)
	return values, err
}

// checkBound checks the values in text against a target.
func (fc *fenceCheck) checkBound(read reader, text []byte, target *target) {
	values, err := fc.read(read, text)
	switch {
	case err != nil:
		fc.failSyntax(err)
	case len(values) == 0:
		fc.fail(rule.DocsSyntax, problemf("Write one, or mark the fence skip.", "the fence holds no value"))
	case len(values) > 1 && slices.Contains(yamlLanguages, fc.fence.Language):
		fc.fatal = append(fc.fatal, problemf("Give each a fence of its own.", "a second YAML document starts here").at(rule.DocsSyntax, values[1].Pos))
	default:
		for _, root := range values {
			fc.checkRoot(root, target)
		}
	}
}

// checkRoot checks a value, or the part of it that key= names.
func (fc *fenceCheck) checkRoot(root *source.Node, target *target) {
	fc.parts.MarkStrings(root)
	if value, pointer := fc.unwrap(root); value != nil {
		fc.checkValue(value, pointer, target)
	} else {
		fc.fatal = append(fc.fatal, problemf(suggest.Hint(fc.fence.Key, root.Keys()),
			"key=%s names no key of the value", fc.fence.Key).at(rule.DocsMarker, root.Pos))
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
