package ledger

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

var word = lazyregexp.New(`[A-Z]?[a-z0-9]+|[A-Z0-9]+`)

// checkCodes applies the rules of the errors gate that need no Go code.
func checkCodes(c *model.Contract) finding.List {
	var found finding.List
	known, casing := standardNames(c), casingOf(c.Errors)
	for _, row := range c.Errors {
		known = append(known, row.Code)
		found = append(found, checkRow(c, row, casing)...)
	}
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		for _, listed := range op.Errors {
			if !slices.Contains(known, listed.Name) {
				fix := cmp.Or(suggest.Hint(listed.Name, known), "Add a row for it to the document's x-charter-errors, or remove it from this list.")
				found = append(found, finding.Errorf(rule.ErrorUnknown, listed.Pos, "%s lists %s, which is not declared", op.ID, listed.Name).WithFix("%s", fix))
			}
		}
	}
	return found
}

func checkRow(c *model.Contract, row *model.ErrorCode, casing casing) (found finding.List) {
	var shadowed []string
	switch {
	case impl.IsStandardCode(row.Code):
		found = append(found, finding.Errorf(rule.ErrorRepeatsStandard, row.Pos, "%s repeats a standard code", row.Code).
			WithFix("Remove the row. Every contract has the standard codes, and any package may emit them."))
	case c.IsStandardCode(row.Code):
		found = append(found, finding.Errorf(rule.ErrorRepeatsStandard, row.Pos, "%s is the error body's spelling of the standard code %s", row.Code, c.ErrorBody.StandardFor(row.Code)).
			WithFix("Remove the row, since any package may emit a standard code, or remove the spelling from codes."))
	case !casing.fits(row.Code):
		found = append(found, finding.Errorf(rule.ErrorCasing, row.Pos, "%s is not in %s", row.Code, casing.name).
			WithFix("Spell it as most codes of the ledger are, as in %s.", casing.respell(row.Code)))
		fallthrough
	default:
		shadowed = synonyms(row)
	}
	waiver := row.Waiver
	applies := waiver != nil && len(shadowed) > 0 && (waiver.Shadows == "" || slices.Contains(shadowed, waiver.Shadows))
	if len(shadowed) > 0 && (!applies || strings.TrimSpace(waiver.Reason) == "") {
		found = append(found, finding.Errorf(rule.ErrorSynonym, row.Pos, "%s is a synonym of the standard code %s", row.Code, shadowed[0]).
			WithFix("Use %[1]s, or say why not: waiver: {shadows: %[1]s, reason: ...}.%[2]s", shadowed[0], spellingAdvice(c, row, shadowed[0])))
	}
	if waiver != nil && !applies {
		found = append(found, finding.Errorf(rule.WaiverStale, waiver.Pos, "%s is no synonym of %s, so this waiver admits nothing", row.Code, cmp.Or(waiver.Shadows, "a standard code")).
			WithFix("Remove the waiver, or set its shadows to the standard code."))
	}
	return found
}

func spellingAdvice(c *model.Contract, row *model.ErrorCode, standard string) string {
	if c.ErrorBody == nil || c.ErrorBody.Code == "" {
		return ""
	}
	return fmt.Sprintf(" If it is the API's spelling of that code, replace the row by %s: %s under the error body's codes.", standard, row.Code)
}

// synonyms returns the standard codes that mean the same as row, those with its status first.
func synonyms(row *model.ErrorCode) []string {
	own := words(row.Code)
	var same, others []string
	for _, standard := range runtime.StandardCodes() {
		theirs := words(standard.Name())
		contained := len(own) > 0 && !slices.ContainsFunc(own, func(w string) bool { return !slices.Contains(theirs, w) })
		switch {
		case !contained && !isReasonPhrase(own, standard.Status()):
		case standard.Status() == row.Status:
			same = append(same, standard.Name())
		default:
			others = append(others, standard.Name())
		}
	}
	return append(same, others...)
}

func isReasonPhrase(code []string, status int) bool {
	// net/http has RFC 2616's phrase for 413, and this is RFC 9110's.
	return slices.Equal(code, words(http.StatusText(status))) ||
		status == http.StatusRequestEntityTooLarge && slices.Equal(code, words("Content Too Large"))
}

func words(name string) []string {
	found := word.FindAllString(name, -1)
	for i := range found {
		found[i] = strings.ToUpper(found[i])
	}
	return found
}

// standardNames returns the standard codes, and the API's own spellings of them.
func standardNames(c *model.Contract) []string {
	var names []string
	for _, code := range runtime.StandardCodes() {
		names = slices.Compact(append(names, code.Name(), c.ErrorBody.Spelling(code.Name())))
	}
	return names
}
