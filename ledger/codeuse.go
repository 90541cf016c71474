package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
)

// CodeUse describes one error code and where it is used.
type CodeUse struct {
	Code string `json:"code"`
	// Spelling is how the API's own error body spells a standard code, if that differs.
	Spelling    string `json:"spelling,omitempty"`
	Status      int    `json:"status,omitempty"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	// Declared is the row's position, and empty for a standard code.
	Declared string   `json:"declared,omitempty"`
	Waiver   string   `json:"waiver,omitempty"`
	Owners   []string `json:"owners"`
	// EveryRoute is whether the row applies to every route.
	EveryRoute bool `json:"everyRoute,omitempty"`
	// Routes are the operations that list the code.
	Routes []string `json:"routes"`
	// Emitters are positions, each with its function.
	Emitters []string `json:"emitters"`
	// NotChecked says why Emitters is empty, if the Go code was not read.
	NotChecked string `json:"notChecked,omitempty"`

	owners []model.Mention
}

// CodeUses returns the standard codes and the contract's own, without their emitters.
func CodeUses(c *model.Contract) []*CodeUse {
	var uses []*CodeUse
	for _, code := range slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes()) {
		use := &CodeUse{Code: code.Name(), Status: code.Status(), Title: code.Title()}
		if spelling := c.ErrorBody.Spelling(use.Code); spelling != use.Code {
			use.Spelling = spelling
		}
		uses = append(uses, use)
	}
	for _, row := range c.Errors {
		use := &CodeUse{Code: row.Code, Status: row.Status, Title: row.Title, Description: row.Description, Declared: row.Pos.String(), EveryRoute: row.EveryRoute, owners: row.Owners}
		for _, owner := range row.Owners {
			use.Owners = append(use.Owners, owner.Name)
		}
		if row.Waiver != nil {
			use.Waiver = "shadows " + row.Waiver.Shadows + ": " + row.Waiver.Reason
		}
		uses = append(uses, use)
	}
	for _, use := range uses {
		for _, op := range c.Operations {
			if op.ListsCode(use.Code) {
				use.Routes = append(use.Routes, fmt.Sprintf("%s %s (%s)", op.Method, op.BasePath+op.Path, op.ID))
			}
		}
	}
	return uses
}

// FindEmitters sets u.Emitters, or else u.NotChecked.
func (a *Analysis) FindEmitters(u *CodeUse) error {
	e, whyAbsent, err := a.emitters()
	if err != nil || e == nil {
		u.NotChecked = whyAbsent
		return err
	}
	if e.carried == nil && len(e.generated.errorValues(u.Code)) == 0 {
		u.NotChecked = "the generated package lacks the code"
	}
	for _, at := range slices.Concat(e.ofValue(u.Code), e.ofText(u.Code, u.owners), e.ofText(u.Spelling, nil)) {
		u.Emitters = append(u.Emitters, fmt.Sprintf("%s (%s)", e.Position(at.Pos), at.Function))
	}
	return nil
}

// String returns the code as a short table.
func (u *CodeUse) String() string {
	var text strings.Builder
	row := func(label string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&text, "  %-12s %s\n", label, finding.Printable(value))
				label = ""
			}
		}
	}
	orElse := func(values []string, otherwise string) []string {
		if len(values) == 0 {
			return []string{otherwise}
		}
		return values
	}
	noOwners, noRoutes, noEmitters := "none", "none", "nothing"
	if u.Declared == "" {
		noOwners, noRoutes, noEmitters = "any package", "any", "no hand-written code"
	}
	if u.NotChecked != "" {
		noEmitters = "not checked: " + u.NotChecked
	}
	fmt.Fprintln(&text, finding.Printable(u.Code+": "+u.Title))
	row("sent as", u.Spelling)
	row("status", model.StatusText(u.Status))
	row("description", strings.Split(u.Description, "\n")...)
	row("declared", cmp.Or(u.Declared, "by charter, for every contract"))
	row("waiver", u.Waiver)
	row("owners", orElse(u.Owners, noOwners)...)
	row("emitted by", orElse(u.Emitters, noEmitters)...)
	if u.EveryRoute {
		row("routes", "any")
	} else {
		row("routes", orElse(u.Routes, noRoutes)...)
	}
	return text.String()
}
