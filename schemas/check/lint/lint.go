// Package lint is the contract gate: it finds what is wrong or surprising in a
// contract that loads. Its checks cost more than loading does, so only the gate runs them.
package lint

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Check runs the gate. Its findings include the loader's warnings.
func Check(c *model.Contract) finding.Report {
	l := &linter{contract: c, compiler: compile.New(), operations: slices.Concat(c.Operations, c.Webhooks)}
	l.merger = l.compiler.Merger
	l.addLoaderWarnings()
	l.collectSchemas()
	l.checkMetaSchemas()
	l.checkDocuments()
	l.checkVersions()
	l.checkKeywords()
	l.checkRoutes()
	l.checkRefusals()
	l.checkExtensions()
	l.checkSunsets(time.Now())
	examples := l.checkExamples()
	l.checkSatisfiable() // last, because it may stop the merger halfway
	l.Checked = append(l.Checked, fmt.Sprintf("contract: %s, %s and %s in %s", finding.Count(len(l.operations), "operation"),
		finding.Count(len(l.schemas), "schema"), finding.Count(examples, "example"), finding.Count(len(c.Documents), "file")))
	l.Findings = l.Findings.Sorted()
	return l.Report
}

type linter struct {
	finding.Report
	contract   *model.Contract
	compiler   *compile.Compiler
	merger     *model.Merger
	operations []*model.Operation // webhooks too
	// schemas lists every schema in the contract's files. Those closest to an operation or a named schema come first.
	schemas []*model.Schema
	// reported holds the locations that already have a warning, and their parents.
	reported map[location]bool
}

type location struct{ file, pointer string }

func (l *linter) addLoaderWarnings() {
	l.Findings, l.reported = slices.Clone(l.contract.Warnings), map[location]bool{}
	for _, f := range l.Findings {
		for pointer := f.Pointer; pointer != ""; pointer = pointer[:strings.LastIndexByte(pointer, '/')] {
			l.reported[location{f.Pos.Document(), pointer}] = true
		}
	}
}

func (l *linter) collectSchemas() {
	roots := slices.Concat(l.contract.Schemas, l.contract.ErrorSchemas())
	files := map[string]bool{}
	for _, d := range l.contract.Documents {
		roots, files[d.File] = append(roots, d.Schema), true
	}
	for _, op := range l.operations {
		roots = slices.AppendSeq(roots, op.Schemas())
	}
	model.Walk(func(s *model.Schema) {
		if files[s.Pos.Document()] {
			l.schemas = append(l.schemas, s)
		}
	}, roots...)
}

// warn reports a keyword of s, or s itself if its source does not have that keyword.
func (l *linter) warn(id rule.ID, s *model.Schema, keyword, fix, format string, args ...any) {
	f := finding.Warnf(id, s.Pos, format, args...)
	f.Fix, f.Pointer = fix, s.Pointer
	if s.Node.Get(keyword) != nil {
		f.Pos, f.Pointer = s.Node.KeyPos(keyword), s.Pointer+"/"+keyword
	}
	l.Findings = append(l.Findings, f)
}

// parameters returns the parameters of op, and the headers of its responses.
func parameters(op *model.Operation) []*model.Parameter {
	all := slices.Clone(op.Parameters)
	for _, r := range op.Responses {
		all = append(all, r.Headers...)
	}
	return all
}
