package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/charter/charter/ledger/internal/carrier"
	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// emitters finds the emissions of both kinds of code: generated values, and those that reach a carrier.
type emitters struct {
	*program.Program
	finder *emission.Finder
	// generated is nil if there is no generated code, and carried if there is no carrier.
	generated *goCode
	carried   *carrier.Codes
	// inBodies are the codes that are put into declared error bodies. It is nil if none is.
	inBodies *carrier.Codes
}

// emitters returns nil and the reason if there is no Go code to read.
func (a *Analysis) emitters() (e *emitters, whyAbsent string, err error) {
	code, err := a.code()
	if err != nil {
		return nil, "", err
	}
	names := a.project.Config.Carriers()
	if code.whyAbsent != "" && len(names) == 0 {
		return nil, code.whyAbsent, nil
	}
	loaded, err := a.program()
	if err != nil {
		return nil, "", err
	}
	e = &emitters{Program: loaded, finder: emission.NewFinder(loaded)}
	if code.whyAbsent == "" {
		e.generated = code
	}
	carriers, problems := a.carriers(loaded)
	if err := a.project.Failure(problems); err != nil {
		return nil, "", err
	}
	index := sync.OnceValue(func() *carrier.Index { return carrier.NewIndex(loaded, e.finder) })
	find := func(carriers []carrier.Carrier) *carrier.Codes {
		if len(carriers) == 0 {
			return nil
		}
		codes := index().Find(carriers...)
		codes.Computed = e.finder.MarkSent(codes.Computed)
		return codes
	}
	bodies := slices.DeleteFunc(e.bodyCarriers(a.contract), func(c carrier.Carrier) bool { return slices.Contains(carriers, c) })
	e.carried, e.inBodies = find(carriers), find(bodies)
	return e, "", nil
}

// carriers looks up errors.carriers.
func (a *Analysis) carriers(p *program.Program) (carriers []carrier.Carrier, problems finding.List) {
	for i, name := range a.project.Config.Carriers() {
		c, err := carrier.Lookup(p, name)
		if err != nil {
			fix := "Write folder.Type.Field, folder.Func.parameter or folder.Type, with the folder relative to the module."
			if nearest := carrier.Nearest(p, name); nearest != "" {
				fix = fmt.Sprintf("Did you mean %q?", nearest)
			}
			problems = append(problems, finding.Errorf(rule.ConfigInvalid, a.project.Config.Node.Locate("/errors/carriers/"+strconv.Itoa(i)), "%v", err).WithFix("%s", fix))
		}
		carriers = append(carriers, c)
	}
	return carriers, problems
}

// ofValue returns the emissions of a code's generated value.
func (e *emitters) ofValue(code string) (emissions []emission.Emission) {
	if e.generated != nil {
		for _, value := range e.generated.errorValues(code) {
			emissions = append(emissions, e.finder.Of(value)...)
		}
	}
	return emissions
}

// ofText returns the emissions of a code that is written as a constant: into a carrier, or into a declared error body.
func (e *emitters) ofText(code string, owners []model.Mention) []emission.Emission {
	all := slices.Clone(e.carried.Emissions(code))
	for _, at := range e.inBodies.Emissions(code) {
		// Contracts may share the body's type. Another that declares the code has owners of its own.
		isOthers := e.generated.declarations(code) > 1 && !slices.ContainsFunc(owners, func(owner model.Mention) bool { return ownerFolder(owner) == at.Folder })
		if !isOthers && !slices.Contains(all, at) {
			all = append(all, at)
		}
	}
	return all
}

// checkCarried reports the codes that reach a carrier and have no row, and lists the values that cannot be checked.
func (a *Analysis) checkCarried(e *emitters) (report finding.Report) {
	if e.carried != nil {
		report.Add(a.checkRegistered(e, e.carried, e.carried.Names()))
		report.Checked = []string{fmt.Sprintf("errors: %s in %s", finding.Count(len(e.carried.ByName), "code"), finding.Count(len(a.project.Config.Carriers()), "carrier"))}
	}
	// Only x-charter-error-body says that each code in a body is a ledger's. Contracts may share the body's type, so any of theirs will do.
	if e.inBodies != nil && a.contract.ErrorBody != nil && len(a.contract.Operations) > 0 {
		report.Add(a.checkRegistered(e, e.inBodies, slices.DeleteFunc(e.inBodies.Names(), func(name string) bool {
			return e.generated.declarations(name) > 0 || e.carried != nil && e.carried.ByName[name] != nil
		})))
		report.Checked = append(report.Checked, "errors: "+finding.Count(len(e.inBodies.ByName), "code")+" in error bodies")
	}
	return report
}

func (a *Analysis) checkRegistered(e *emitters, codes *carrier.Codes, names []string) (report finding.Report) {
	var rows []string
	table := "x-charter-errors"
	for _, row := range a.contract.Errors {
		rows, table = append(rows, row.Code), "x-charter-errors in "+row.Pos.File
	}
	var texts []program.Node
	for _, name := range names {
		if slices.Contains(rows, name) || a.contract.IsStandardCode(name) {
			continue
		}
		code := codes.ByName[name]
		hint := ""
		if !isNumber(name) { // every number is near another
			hint = cmp.Or(suggest.Hint(name, rows), suggest.Hint(name, standardNames(a.contract)))
		}
		if hint == "" && carrier.IsText(name, rows) {
			texts = append(texts, code.Mentions...)
			continue
		}
		fix := "Nothing uses what is declared here. Remove it, or add a row for the code to " + table + "."
		if len(code.Emissions) > 0 {
			fix = fmt.Sprintf("If the code is new, add this row to %s: %q: {owners: [%s]}", table, name, strings.Join(folders(code.Emissions), ", "))
		}
		fix = strings.TrimSpace(hint + " " + fix)
		for _, mention := range code.Mentions {
			report.Findings = append(report.Findings,
				finding.Errorf(rule.ErrorUnregistered, e.Position(mention.Node().Pos()), "the code %q has no row in the ledger", name).WithFix("%s", fix))
		}
	}
	notChecked := func(places []program.Node, where, message string) {
		if len(places) > 0 {
			report.NotChecked = append(report.NotChecked, "errors: "+finding.Count(len(places), "place")+" where "+where+" (--verbose lists them)")
		}
		for _, n := range places {
			report.Findings = append(report.Findings, finding.Finding{Rule: rule.ErrorUnresolved, Severity: finding.Note, Pos: e.Position(n.Node().Pos()), Message: message})
		}
	}
	notChecked(codes.Computed, "a carrier's code is computed at run time", "this value can reach a carrier, and is only known at run time")
	notChecked(texts, "a carrier gets a message", "this value can reach a carrier, and is a message, not a code")
	return report
}

func folders(emissions []emission.Emission) []string {
	var all []string
	for _, e := range emissions {
		all = append(all, e.Folder)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func isNumber(code string) bool { return strings.Trim(code, "-0123456789") == "" }
