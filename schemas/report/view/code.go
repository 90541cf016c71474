package view

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// Code is an error code. Its page's title is how the API spells it.
type Code struct {
	// Name is the one that the runtime knows.
	Name, Title string
	// Status is 0 if the service chooses it.
	Status  int
	Details *model.Schema
	// Standard codes are those of every contract, and Gateway codes those that a gateway adds.
	Standard, Gateway bool
	// EveryRoute is set if any operation may answer with the code.
	EveryRoute bool
}

func (v *View) addCodes(gateway bool) {
	if len(v.Operations)+len(v.Errors) == 0 {
		return
	}
	descriptions, everyRoute := map[string]string{}, map[string]bool{}
	for _, row := range v.Errors {
		descriptions[row.Code], everyRoute[row.Code] = row.Description, row.EveryRoute
		if !v.IsStandardCode(row.Code) {
			code := &Code{Name: row.Code, Title: row.Title, Status: row.Status, Details: row.Details, EveryRoute: row.EveryRoute}
			v.pageOf[row.Code] = v.add(slugOf(CodePage, row.Code), &Page{Kind: CodePage, Title: row.Code, Description: row.Description, Code: code})
		}
	}
	builtin := runtime.StandardCodes()
	standard := len(builtin)
	if gateway {
		builtin = append(builtin, runtime.GatewayCodes()...)
	}
	for i, c := range builtin {
		spelling := v.ErrorBody.Spelling(c.Name())
		code := &Code{Name: c.Name(), Title: c.Title(), Status: c.Status(), Standard: i < standard, Gateway: i >= standard, EveryRoute: true}
		p := v.add(slugOf(CodePage, spelling), &Page{Kind: CodePage, Title: spelling, Description: descriptions[spelling], Code: code})
		v.pageOf[c.Name()], v.pageOf[spelling] = p, cmp.Or(v.pageOf[spelling], p)
	}
	for _, op := range v.Operations {
		for _, mention := range op.Errors {
			if p := v.pageOf[mention.Name]; p != nil && !everyRoute[mention.Name] {
				p.Members = slices.Compact(append(p.Members, v.pageOf[op]))
				v.codesOf[op] = append(v.codesOf[op], p)
			}
		}
	}
}

// CodesOf returns the pages of the codes that an operation lists, without those that are declared for every route.
func (v *View) CodesOf(op *model.Operation) []*Page { return v.codesOf[op] }

// Failure returns the media type and the body with which a server answers a code. The runtime writes it.
func (v *View) Failure(c *Code) (mediaType string, body []byte) {
	catalog := v.source().Catalog
	code, _ := catalog.Code(c.Name) // the catalog has every code of the view
	var details []byte
	if c.Details != nil {
		details = v.Example(v.source().Merger.And(c.Details, &model.Schema{Types: wire.Object}), wire.Response)
	}
	problem := impl.WithDetails(code, details).Problem()
	problem.Status = cmp.Or(problem.Status, http.StatusBadRequest)
	mediaType = "application/problem+json"
	if v.ErrorBody != nil {
		mediaType = v.ErrorBody.MediaType
	}
	return mediaType, impl.FailureBody(catalog, problem)
}
