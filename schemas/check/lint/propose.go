package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/errorbody"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// proposeErrorBody returns advice with a block for the schema that most of the responses have.
func (l *linter) proposeErrorBody(responses []*model.Response) string {
	var best *model.Schema
	uses, formats := map[*model.Schema]int{}, map[*model.Schema]runtime.ErrorFormat{}
	for _, r := range responses {
		for _, media := range r.Content {
			if media.Schema == nil || mediatype.KindOf(media.Type, nil) != runtime.MediaJSON && !strings.Contains(media.Type, "*") {
				continue
			}
			for _, part := range media.Schema.AllParts() {
				if _, known := formats[part]; !known {
					formats[part] = errorbody.Propose(l.merger, part)
				}
				if formats[part].Message == "" || l.merger.Resolve(part) != part || part.Node == nil {
					continue
				}
				uses[part]++
				// An inline schema is mostly a named one, narrowed for one status.
				if best == nil || cmp.Or(min(len(part.Name), 1)-min(len(best.Name), 1), uses[part]-uses[best]) > 0 {
					best = part
				}
			}
		}
	}
	if best == nil {
		return "Describe the API's own error body with x-charter-error-body, or add application/problem+json to the response."
	}
	file, format := l.contract.Documents[slices.IndexFunc(l.contract.Documents, func(d *model.Document) bool { return d.Source })].File, formats[best]
	ref := "#" + best.Pointer
	if relative, err := filepath.Rel(filepath.Dir(file), best.Pos.Document()); err == nil && best.Pos.Document() != file {
		ref = strings.TrimSuffix(filepath.ToSlash(relative)+ref, "#")
	}
	fix := fmt.Sprintf("To answer in the API's own form, add this to %s, or to an overlay:\nx-charter-error-body:\n  schema: {$ref: %q}", file, ref)
	for _, place := range [][2]string{
		{"code", format.Code}, {"message", format.Message}, {"title", format.Title}, {"status", format.Status}, {"instance", format.Instance}, {"violations", format.Violations},
	} {
		if pointer := place[1]; strings.ContainsAny(pointer, ":#\n") {
			fix += fmt.Sprintf("\n  %s: %q", place[0], pointer)
		} else if pointer != "" {
			fix += "\n  " + place[0] + ": " + pointer
		}
	}
	for i, spelling := range errorbody.ProposeSpellings(l.merger, l.contract, best, format.Code) {
		if i == 0 {
			fix += "\n  codes:"
		}
		fix += "\n    " + codesEntry(spelling)
	}
	return fix
}

// betterSpelling returns the entry of codes with which the declared responses would allow a code, or "".
func (l *linter) betterSpelling(code runtime.Code) string {
	body := l.contract.ErrorBody
	for _, spelling := range errorbody.ProposeSpellings(l.merger, l.contract, body.Schema, body.Code) {
		isSent := func(t runtime.ErrorTemplate) bool { return t.Code == spelling.Key && t.Spelling == spelling.Value.Text }
		if spelling.Key == code.Name() && !slices.ContainsFunc(body.Templates, isSent) {
			return codesEntry(spelling)
		}
	}
	return ""
}

func codesEntry(spelling source.Member) string {
	return spelling.Key + ": " + string(spelling.Value.JSON())
}
