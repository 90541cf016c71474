// Package ledgerfile writes a contract's routes and error codes as files to
// commit. They are sorted, and hold no totals or line numbers, so that two
// branches merge cleanly.
package ledgerfile

import (
	"cmp"
	"slices"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/routes"
)

// The files, relative to the project.
const (
	Routes    = "ledger/routes.json"
	Errors    = "ledger/errors.json"
	Reference = "ledger/errors.md"
)

type header struct {
	Comment string `json:"$comment"`
	Version int    `json:"version"`
}

// Files returns the ledger files by name. A contract with only schemas has none. With ownBody,
// the service writes its errors itself, so the callers' page does not say that they are problems.
func Files(c *model.Contract, ownBody bool) (map[string][]byte, error) {
	if len(c.Operations)+len(c.Webhooks)+len(c.Errors) == 0 {
		return nil, nil
	}
	head, rows := header{disk.Mark, 1}, codeRows(c)
	routesText, err := source.Indented(struct {
		header
		routes.Catalog
	}{head, catalog(c)})
	if err != nil {
		return nil, err
	}
	errorsText, err := source.Indented(struct {
		header
		Errors []codeRow `json:"errors"`
	}{head, rows})
	return map[string][]byte{Routes: routesText, Errors: errorsText, Reference: page(c, rows, ownBody)}, err
}

func catalog(c *model.Contract) routes.Catalog {
	all := routes.Of(c)
	for _, list := range [][]routes.Route{all.Routes, all.Webhooks} {
		for i := range list {
			list[i].File, list[i].Line = "", 0
			slices.Sort(list[i].Errors)
		}
		slices.SortFunc(list, func(a, b routes.Route) int {
			return cmp.Or(cmp.Compare(a.BasePath+a.Path, b.BasePath+b.Path), cmp.Compare(a.Method, b.Method), cmp.Compare(a.OperationID, b.OperationID))
		})
	}
	return all
}

type codeRow struct {
	Code        string   `json:"code"`
	Spelling    string   `json:"spelling,omitempty"`
	Status      int      `json:"status,omitempty"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Standard    bool     `json:"standard,omitempty"`
	EveryRoute  bool     `json:"everyRoute,omitempty"`
	Owners      []string `json:"owners,omitempty"`
	Waiver      *waiver  `json:"waiver,omitempty"`

	routes  []string
	details *model.Schema
}

type waiver struct {
	Shadows string `json:"shadows"`
	Reason  string `json:"reason"`
}

func codeRows(c *model.Contract) []codeRow {
	var rows []codeRow
	for i, code := range runtime.StandardCodes() {
		row := codeRow{Code: code.Name(), Status: code.Status(), Title: code.Title(), Standard: true}
		if body := c.ErrorBody; body != nil && body.Templates[i].Spelling != row.Code {
			row.Spelling = body.Templates[i].Spelling
		}
		rows = append(rows, row)
	}
	listedBy := map[string][]string{}
	for _, route := range catalog(c).Routes {
		for _, code := range slices.Compact(route.Errors) {
			listedBy[code] = append(listedBy[code], route.Method+" "+route.BasePath+route.Path)
		}
	}
	for _, code := range c.Errors {
		row := codeRow{Code: code.Code, Status: code.Status, Title: code.Title, Description: code.Description, EveryRoute: code.EveryRoute, routes: listedBy[code.Code], details: code.Details}
		for _, owner := range code.Owners {
			row.Owners = append(row.Owners, owner.Name)
		}
		slices.Sort(row.Owners)
		if code.Waiver != nil {
			row.Waiver = &waiver{code.Waiver.Shadows, code.Waiver.Reason}
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b codeRow) int { return model.CompareCodes(a.Code, b.Code) })
	return rows
}
