package load

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// HasOnlyErrorCodes reports whether a source is a file of ledger rows, or of the error body.
func HasOnlyErrorCodes(root *source.Node) bool {
	keys := slices.DeleteFunc(root.Keys(), func(key string) bool { return key == "$comment" })
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return key != "x-charter-errors" && key != "x-charter-error-body" })
}

// errors reads what the root of a source says about failures.
func (l *loader) errors(root locatedNode) {
	l.errorCodes(root.get("x-charter-errors"))
	l.errorBody(root.get("x-charter-error-body"))
}

// errorCodes reads the document's x-charter-errors.
func (l *loader) errorCodes(v locatedNode) {
	for entry := range l.expect(v, source.Object).children() {
		row := l.expect(entry, source.Object)
		l.rejectUnknownKeys(row, "status", "title", "description", "details", "owners", "waiver", "everyRoute", "computed", "x-go-name")
		code := &model.ErrorCode{Code: entry.name, Pos: entry.key, Description: l.readLenientString(row.get("description")), Owners: l.readNames(row.get("owners"))}
		code.EveryRoute, code.Computed = l.readBool(row.get("everyRoute")), l.readBool(row.get("computed"))
		code.Details, code.GoName = l.schema(row.get("details")), l.readLenientString(row.get("x-go-name"))
		status := row.get("status")
		code.Status, _ = strconv.Atoi(l.readString(status))
		if (status.Node != nil || l.RequireStatus) && (code.Status < 400 || code.Status > 599) {
			l.fail(rule.ExtensionInvalid, status, "Write a row such as {status: 409, title: The order is locked, owners: [orders]}.", "the status of %s must be from 400 to 599", code.Code)
		}
		code.Title = cmp.Or(l.readLenientString(row.get("title")), http.StatusText(code.Status), code.Code)
		if waiver := l.expect(row.get("waiver"), source.Object); waiver.Node != nil {
			l.rejectUnknownKeys(waiver, "shadows", "reason")
			code.Waiver = &model.Waiver{Pos: waiver.key, Shadows: l.readString(waiver.get("shadows")), Reason: l.readLenientString(waiver.get("reason"))}
		}
		l.addErrorCode(entry, code)
	}
}

// addErrorCode lets several documents declare a code, if they agree on it.
func (l *loader) addErrorCode(at locatedNode, code *model.ErrorCode) {
	first := l.codes[code.Code]
	switch {
	case first == nil:
		setKey(&l.codes, code.Code, code)
		l.contract.Errors = append(l.contract.Errors, code)
	case first.Status != code.Status || first.Title != code.Title || !writtenAlike(first.Details, code.Details):
		l.fail(rule.ExtensionInvalid, at, "Declare it once.", "%s is declared differently in %s", code.Code, first.Pos.File)
	default:
		first.EveryRoute, first.Computed = first.EveryRoute || code.EveryRoute, first.Computed || code.Computed
		first.GoName = cmp.Or(first.GoName, code.GoName)
		for _, owner := range code.Owners {
			if !slices.ContainsFunc(first.Owners, func(known model.Mention) bool { return known.Name == owner.Name }) {
				first.Owners = append(first.Owners, owner)
			}
		}
	}
}

func writtenAlike(a, b *model.Schema) bool {
	return a == b || a != nil && b != nil && (a.Ref != nil && a.Ref == b.Ref || bytes.Equal(a.Node.JSON(), b.Node.JSON()))
}

// listCodesOfEveryRoute adds the rows that have everyRoute to the list of each operation.
func (l *loader) listCodesOfEveryRoute() {
	for _, code := range l.contract.Errors {
		if !code.EveryRoute {
			continue
		}
		for _, op := range l.contract.Operations {
			if !op.ListsCode(code.Code) {
				op.Errors = append(op.Errors, model.Mention{Name: code.Code, Pos: code.Pos})
			}
		}
	}
}
