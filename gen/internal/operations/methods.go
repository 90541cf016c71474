package operations

import (
	"slices"
	"strings"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/schemas/contract/source"
)

// Method is the Go method of an operation, a webhook or a security scheme. Its fields are those of gen.Holder.
type Method struct {
	Name, What string
	Pos        source.Position
	Wants      func(name string) bool
}

// Methods lists the methods that are generated.
func (a *API) Methods() (methods []Method) {
	if !a.Server && !a.Client {
		return nil
	}
	for _, op := range slices.Concat(a.Operations, a.Webhooks) {
		m, kind := op.Model, ""
		what := m.Pos.Document() + " " + m.Method + " " + m.Path
		if op.route.Webhook {
			kind = "webhook."
		}
		if m.CallbackOf != nil {
			what += " of " + m.CallbackOf.ID
		}
		methods = append(methods, Method{kind + op.Name.String() + "()", what, m.Pos, func(name string) bool {
			name, sameKind := strings.CutPrefix(strings.TrimSuffix(name, "()"), kind)
			// The loader gives another ID to an operation whose own is taken, with a number if need be.
			return sameKind && (op.Name.Wants(name) || m.GoName == "" &&
				(name == names.Words(m.Node.Get("operationId").Str()) || names.IsNumbered(name, strings.TrimRight(op.Name.Text, "0123456789"))))
		}})
		if op.pages != nil {
			methods = append(methods, Method{op.iterator.String() + "()", "the pages of " + what, m.Pagination.Pos, func(name string) bool {
				return op.iterator.Wants(strings.TrimSuffix(name, "()"))
			}})
		}
	}
	for _, s := range a.Auth.schemes {
		methods = append(methods, Method{Name: s.method.String() + "()", What: "scheme " + s.Name, Wants: func(name string) bool {
			return s.method.Wants(strings.TrimSuffix(name, "()"))
		}})
	}
	return methods
}
