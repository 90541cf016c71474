package bundle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/errorbody"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// This file adds an operation's codes to its responses.

// failureResponses returns the responses to add to op: one for the status of each of its codes, and 4XX
// and 5XX, unless it declares them. rows has the codes of each response, declared or added.
func (w *writer) failureResponses(op *model.Operation) (added []*model.Response, rows map[*model.Response][]*model.ErrorCode) {
	var listed []*model.ErrorCode
	seen := map[*model.ErrorCode]bool{nil: true}
	for _, code := range op.Errors {
		if row := w.rows[code.Name]; !seen[row] {
			listed, seen[row] = append(listed, row), true
		}
	}
	all := slices.Clone(op.Responses)
	add := func(status string) {
		if model.ResponseFor(all, status) == nil {
			all = append(all, &model.Response{Status: status})
		}
	}
	for _, row := range listed {
		if row.Status != 0 {
			add(strconv.Itoa(row.Status))
		}
	}
	add("4XX")
	add("5XX")
	rows = map[*model.Response][]*model.ErrorCode{}
	for _, row := range listed {
		responses := all // the service chooses the status
		if row.Status != 0 {
			responses = []*model.Response{model.ResponseFor(all, strconv.Itoa(row.Status))}
		}
		for _, r := range responses {
			rows[r] = append(rows[r], row)
		}
	}
	return all[len(op.Responses):], rows
}

// addedResponse writes a response that the contract does not declare. One that has no code of a single operation is shared.
func (w *writer) addedResponse(r *model.Response, rows []*model.ErrorCode) *source.Node {
	name, lines := "", []string{"The request failed. The " + strings.ToLower(w.failureWord()) + "'s code says why."}
	if !slices.ContainsFunc(rows, func(row *model.ErrorCode) bool { return !row.EveryRoute }) {
		name = "Standard" + w.failureWord()
	}
	if !strings.HasSuffix(r.Status, "XX") {
		lines = nil
		for _, row := range rows {
			if row.Status != 0 && (name != "" || !row.EveryRoute) {
				lines = append(lines, fmt.Sprintf("`%s`: %s", row.Code, row.Title))
			}
		}
		if name != "" {
			name = "Common" + r.Status + w.failureWord()
		}
	}
	content := newObject()
	w.addFailureContent(content, r, rows)
	response := newObject().set("description", text(strings.Join(lines, "\n\n"))).set("content", content.Node)
	return w.sharedResponse(name, response.flag(load.StandardMark, true))
}

// addFailureContent adds the failures with these codes, and with the standard ones, to the content of a response.
func (w *writer) addFailureContent(content object, r *model.Response, rows []*model.ErrorCode) {
	body, mediaType := w.contract.ErrorBody, "application/problem+json"
	if body != nil {
		mediaType = body.MediaType
	}
	failures := w.failureUnion(r.Status, rows)
	i := slices.IndexFunc(r.Content, func(m *model.Media) bool { return mediatype.Essence(m.Type) == mediatype.Essence(mediaType) })
	switch {
	case failures == nil:
	case i < 0:
		content.set(mediaType, newObject().set("schema", failures).flag(load.StandardMark, true).Node)
	case r.Content[i].Schema == nil:
	case body == nil || !errorbody.Extends(&w.merger, r.Content[i].Schema, body.Schema):
		combine(content.Get(r.Content[i].Type).Get("schema"), "anyOf", failures)
	case w.listsCodes():
		combine(content.Get(r.Content[i].Type).Get("schema"), "allOf", w.withDeclaredCodes(failures, r.Content[i].Schema))
	}
}

// withDeclaredCodes adds to failures the codes that a response's own schema lists, and that the ledger lacks. Callers were promised them.
func (w *writer) withDeclaredCodes(failures *source.Node, declared *model.Schema) *source.Node {
	body := w.contract.ErrorBody
	codes := slices.DeleteFunc(errorbody.ListedAt(&w.merger, declared, body.Code), func(code *source.Node) bool {
		return w.rows[code.Text] != nil || slices.ContainsFunc(body.Templates, func(t runtime.ErrorTemplate) bool { return t.Spelling == code.Text })
	})
	if len(codes) == 0 {
		return failures
	}
	// One schema for each set of codes, since most responses have the same.
	key := "declared"
	for _, code := range codes {
		key += "\x00" + code.Text
	}
	others := w.failureComponent(key, "OtherFailure", func() object {
		return object{w.inline(errorbody.Required(body.Code, errorbody.OneOfValues(codes...)))}
	})
	return newObject().set("anyOf", list([]*source.Node{failures, others})).Node
}

// combine changes a declared schema into a combination of it and failures. The loader reads only the declared one.
func combine(declared *source.Node, keyword string, failures *source.Node) {
	written := *declared
	*declared = *newObject().set(keyword, list([]*source.Node{&written, failures})).flag(load.StandardMark, true).Node
}

// listsCodes reports whether the codes in the API's own error body are known. Without a ledger, the service may have any.
func (w *writer) listsCodes() bool { return w.contract.ErrorBody.Code != "" && len(w.rows) > 0 }

// failureUnion returns the schema of all failures of a response, or nil if no code has its status.
func (w *writer) failureUnion(status string, rows []*model.ErrorCode) *source.Node {
	body := w.contract.ErrorBody
	if body != nil && !w.listsCodes() {
		return w.schema(body.Schema)
	}
	// In the API's own error body, two codes may be spelled alike.
	union := func(branches []*source.Node) object {
		if body != nil {
			return newObject().set("anyOf", list(branches))
		}
		return newObject().set("oneOf", list(branches))
	}
	var branches, common []*source.Node
	key := "common"
	for _, row := range rows {
		if row.EveryRoute {
			common, key = append(common, w.failureOf(row)), key+"\x00"+row.Code
		} else {
			branches = append(branches, w.failureOf(row))
		}
	}
	// Listed in each operation, the codes of every route would grow with the product of the two counts.
	if len(common) > 1 {
		common = []*source.Node{w.failureComponent(key, "Common"+pascalStatus(status)+w.failureWord(), func() object { return union(common) })}
	}
	branches = append(branches, common...)
	code, err := strconv.Atoi(status)
	if err != nil || body != nil || slices.ContainsFunc(builtinCodes, func(c runtime.Code) bool { return c.Status() == code }) {
		branches = append(branches, w.standardFailure())
	}
	switch len(branches) {
	case 0:
		return nil
	case 1:
		return branches[0]
	}
	return union(branches).Node
}

func pascalStatus(status string) string { return strings.ToUpper(status[:1]) + status[1:] }
