// Package routes lists a contract's operations, for people and for programs.
package routes

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
)

// Catalog is a contract's routes and, separately, its webhooks and callbacks.
type Catalog struct {
	Routes   []Route `json:"routes"`
	Webhooks []Route `json:"webhooks"`
}

// Route is one operation.
type Route struct {
	Method string `json:"method"`
	// Path is as the contract writes it. It is served under BasePath.
	Path        string   `json:"path"`
	BasePath    string   `json:"basePath,omitempty"`
	OperationID string   `json:"operationId"`
	Summary     string   `json:"summary,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	// Request maps each media type of the body to its schema's name, or else its location.
	Request  map[string]string `json:"request,omitempty"`
	Statuses []string          `json:"statuses"`
	// Security lists the alternatives, each with its schemes and their scopes.
	Security   []map[string][]string `json:"security,omitempty"`
	Errors     []string              `json:"errors,omitempty"`
	Deprecated bool                  `json:"deprecated,omitempty"`
	Planned    bool                  `json:"planned,omitempty"`
	ServerOnly bool                  `json:"serverOnly,omitempty"`
	File       string                `json:"file,omitempty"`
	Line       int                   `json:"line,omitempty"`

	op *model.Operation
}

// Of lists the operations of c, in its order.
func Of(c *model.Contract) Catalog { return Catalog{list(c.Operations), list(c.Webhooks)} }

func list(operations []*model.Operation) []Route {
	routes := make([]Route, len(operations))
	for i, op := range operations {
		routes[i] = route(op)
	}
	return routes
}

func route(op *model.Operation) Route {
	r := Route{
		Method: op.Method, Path: op.Path, BasePath: op.BasePath, OperationID: op.ID, Summary: op.Summary, Tags: op.Tags,
		Deprecated: op.Deprecated, Planned: op.Planned, ServerOnly: op.ServerOnly, File: op.Pos.File, Line: op.Pos.Line, op: op,
	}
	if op.Body != nil {
		r.Request = map[string]string{}
		for _, media := range op.Body.Content {
			r.Request[media.Type] = ""
			if s := cmp.Or(media.Schema, media.ItemSchema); s != nil {
				r.Request[media.Type] = cmp.Or(nameOf(s), s.Pos.Document()+"#"+s.Pointer)
			}
		}
	}
	for _, response := range op.Responses {
		r.Statuses = append(r.Statuses, response.Status)
	}
	for _, requirement := range op.Security {
		schemes := map[string][]string{}
		for _, use := range requirement {
			schemes[use.Name] = append([]string{}, use.Scopes...)
		}
		r.Security = append(r.Security, schemes)
	}
	for _, code := range op.Errors {
		r.Errors = append(r.Errors, code.Name)
	}
	return r
}

func nameOf(s *model.Schema) string {
	for s.Name == "" && s.Ref != nil {
		s = s.Ref
	}
	return s.Name
}

// WriteJSON writes the catalog as indented JSON.
func (c Catalog) WriteJSON(w io.Writer) error {
	return source.WriteIndented(w, c)
}

// WriteTable writes the catalog with one line for each operation.
func (c Catalog) WriteTable(w io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, section := range []struct {
		column string
		routes []Route
	}{{"PATH", c.Routes}, {"WEBHOOK", c.Webhooks}} {
		if len(section.routes) == 0 {
			continue
		}
		fmt.Fprintf(table, "METHOD\t%s\tOPERATION\tBODY\tSECURITY\n", section.column)
		for _, r := range section.routes {
			cells := []string{r.Method, r.BasePath + r.Path, r.OperationID + r.notes(), r.body(), r.security()}
			for i, cell := range cells {
				cells[i] = cmp.Or(finding.Printable(cell), "-")
			}
			fmt.Fprintln(table, strings.Join(cells, "\t"))
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	_, err := fmt.Fprintf(w, "%s%s, %s\n", &text, finding.Count(len(c.Routes), "route"), finding.Count(len(c.Webhooks), "webhook"))
	return err
}

func (r Route) notes() (notes string) {
	if r.Planned {
		notes += " (planned)"
	}
	if r.ServerOnly {
		notes += " (server-only)"
	}
	if r.Deprecated {
		notes += " (deprecated)"
	}
	return notes
}

// body names the first media type's schema, or else the media type.
func (r Route) body() string {
	if r.op.Body == nil {
		return ""
	}
	media := r.op.Body.Content[0]
	if media.Schema == nil {
		return media.Type
	}
	return cmp.Or(nameOf(media.Schema), media.Type)
}

func (r Route) security() string {
	var alternatives []string
	for _, requirement := range r.op.Security {
		var names []string
		for _, use := range requirement {
			names = append(names, use.Name)
		}
		alternatives = append(alternatives, cmp.Or(strings.Join(names, " and "), "none"))
	}
	return strings.Join(alternatives, " or ")
}
