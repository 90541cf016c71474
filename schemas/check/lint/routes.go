package lint

import (
	"cmp"
	"slices"

	"github.com/charter/charter/schemas/contract/compile"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// checkRoutes warns about routes and media types that the runtime cannot handle as declared.
func (l *linter) checkRoutes() {
	served := model.Served(l.contract.Operations)
	router := compile.NewRouter(served)
	for _, op := range served {
		if first := router.Resolve(op); first != nil && first != op {
			l.Findings = append(l.Findings, finding.Warnf(rule.RouteAmbiguous, op.Pos,
				"%s %s cannot be told apart from %s %s, which is served", op.Method, op.Path, first.Method, first.Path).WithFix("Give it a path or a method of its own."))
		}
	}
	for _, op := range l.operations {
		if op.Body != nil {
			l.checkMedia(op.Body.Content, "such a request is answered with 415, unless the server opts in to receive it raw")
		}
		for _, r := range op.Responses {
			l.checkMedia(r.Content, "such a response passes as bytes")
		}
	}
}

func (l *linter) checkMedia(content []*model.Media, outcome string) {
	for _, media := range content {
		s := cmp.Or(media.Schema, media.ItemSchema)
		if slices.Contains([]string{"application/json", "multipart/form-data"}, media.Type) || s == nil {
			continue // avoids compiling the schema
		}
		if mediatype.KindOf(media.Type, l.compiler.Schema(s)) == runtime.MediaUnchecked {
			l.Findings = append(l.Findings, finding.Warnf(rule.MediaUnchecked, media.Pos, "%s cannot be checked against its schema: %s", media.Type, outcome).
				WithFix("Use JSON or a form, or write {type: string, format: binary} if bytes are meant."))
		}
	}
}
