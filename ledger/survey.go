package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/ledger/internal/carrier"
	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
)

// Survey is what the Go code says about its own error codes.
type Survey struct {
	// Rows are those that the ledger lacks, sorted by code.
	Rows []Row
	// Unemitted are the constants of codes that nothing emits, each with its position.
	Unemitted []string
	// Computed are the positions at which a carrier gets a value that is only known at run time.
	Computed []string
	// Candidates are the likely carriers, if the project has none.
	Candidates []Candidate
}

// Candidate is a likely carrier, with the codes that reach it.
type Candidate = carrier.Candidate

// Row is a code that reaches a carrier.
type Row struct {
	Code, Title string
	// GoName is the name for the generated value of a number, from its constant. It may be empty.
	GoName string
	// Status is 0 unless the Go code always gives the code the same one.
	Status int
	Owners []string
}

// Survey reads the codes that reach the project's carriers. If it has none, Survey looks for likely ones.
func (a *Analysis) Survey() (Survey, error) {
	var s Survey
	p, err := a.program()
	if err != nil {
		return s, err
	}
	carriers, problems := a.carriers(p)
	if len(problems) > 0 { // their positions are in a configuration that is not written yet
		return s, errors.New(problems[0].Message + "\n" + problems[0].Fix)
	}
	index := carrier.NewIndex(p, emission.NewFinder(p))
	if len(carriers) == 0 {
		return Survey{Candidates: index.Candidates()}, nil
	}
	codes := index.Find(carriers...)
	for _, name := range carrier.WithoutText(codes.Names()) {
		if !a.contract.IsStandardCode(name) && a.contract.ErrorRow(name) == nil {
			row := Row{Code: name, Status: index.Status(codes.ByName[name]), Owners: folders(codes.Emissions(name))}
			row.Title, row.GoName = describe(name, codes.ByName[name])
			s.Rows = append(s.Rows, row)
		}
	}
	slices.SortFunc(s.Rows, func(a, b Row) int { return model.CompareCodes(a.Code, b.Code) })
	for _, c := range index.Unemitted(codes) {
		s.Unemitted = append(s.Unemitted, fmt.Sprintf("%s: %s", p.Position(c.Pos()), c.Name()))
	}
	for _, n := range codes.Computed {
		s.Computed = append(s.Computed, p.Position(n.Node().Pos()).String())
	}
	return s, nil
}

// acronymEnd matches where a word follows an acronym, as in HTTPError.
var acronymEnd = lazyregexp.New(`([A-Z])([A-Z][a-z])`)

func titleWords(name string) []string { return words(acronymEnd.ReplaceAllString(name, "$1 $2")) }

// describe spells a code out. A number has the title of its constant, and is named after that.
func describe(name string, code *carrier.Code) (title, goName string) {
	all := titleWords(lastSegment(name))
	if isNumber(name) {
		all = titleWords(code.GoName())
	}
	// In a code such as CODE_EXPIRED, the first word is no prefix.
	for len(all) > 1 && (all[0] == "E" || all[0] == "ERR" || isNumber(name) && (all[0] == "ERROR" || all[0] == "CODE")) {
		all = all[1:]
	}
	if isNumber(name) && len(all) > 0 {
		goName = "Err" + joinedLike(code.GoName(), all)
	}
	return cmp.Or(capitalized(strings.Join(all, " ")), name), goName
}

// joinedLike joins the last words of a Go name. It keeps their spelling, as in APIKey, unless that is all capitals.
func joinedLike(name string, words []string) (joined string) {
	for _, word := range words {
		joined += capitalized(word)
	}
	end := name[max(0, len(name)-len(joined)):]
	if strings.EqualFold(end, joined) && name != strings.ToUpper(name) {
		return joined[:1] + end[1:]
	}
	return joined
}
