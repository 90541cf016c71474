package ledger

import (
	"cmp"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/ledger/internal/usage"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// unreadCheck looks for request properties that the service accepts but never reads.
type unreadCheck struct {
	*goCode
	fields *usage.Fields
	// request is made on first use, since most parameters are read as fields.
	request    func() *usage.Request
	parameters map[parameterKey]*model.Parameter
	schemes    []*model.SecurityScheme
	generated  map[string]gen.Type
	seen       map[string]bool
	merger     model.Merger

	findings         finding.List
	checked, unknown int
}

// parameterKey links a parameter to its property in the schema of an operation's parameters.
type parameterKey struct {
	pos source.Position
	key string
}

// checkUnread skips the stubs, which read nothing.
func (c *goCode) checkUnread(schemes []*model.SecurityScheme) finding.Report {
	u := unreadCheck{goCode: c, fields: usage.NewFields(c.Program), generated: map[string]gen.Type{}, seen: map[string]bool{}}
	u.request = sync.OnceValue(func() *usage.Request { return usage.NewRequest(c.Program) })
	u.parameters, u.schemes = map[parameterKey]*model.Parameter{}, schemes
	for _, op := range c.served {
		for _, p := range op.Parameters {
			u.parameters[parameterKey{p.Pos, p.Name}], u.parameters[parameterKey{p.Pos, p.In + ":" + p.Name}] = p, p
		}
	}
	for _, t := range c.names.Types {
		u.generated[t.Name] = t
	}
	for _, op := range c.served {
		if c.implemented(op) {
			for param := range c.interfaceMethod(op).Signature().Params().Variables() {
				u.visit(param.Type())
			}
		}
	}
	report := finding.Report{Findings: u.findings, Checked: []string{"liveness: the reading of " + finding.Count(u.checked, "request field")}}
	if u.unknown > 0 {
		report.NotChecked = []string{"liveness: " + finding.Count(u.unknown, "request field") + " that are passed to other code, in a whole value or by name (--verbose lists them)"}
	}
	return report
}

// visit follows the names that the contract gives, since one Go type may stand for several schemas.
func (u *unreadCheck) visit(t types.Type) {
	for name := range usage.Names(u.API, t) {
		u.visitName(name)
	}
}

func (u *unreadCheck) visitName(name string) {
	object := u.API.Scope().Lookup(name)
	if u.seen[name] || object == nil {
		return
	}
	u.seen[name] = true
	named, _ := types.Unalias(object.Type()).(*types.Named)
	generated, hasSchema := u.generated[name]
	if !hasSchema && named != nil { // a body of several media types
		for part := range usage.Parts(u.API, named) {
			u.visit(part)
		}
	}
	for _, part := range generated.Parts {
		u.visitName(part)
	}
	for _, field := range generated.Fields {
		if named != nil {
			u.visitField(named, generated, field)
		}
	}
}

func (u *unreadCheck) visitField(owner *types.Named, generated gen.Type, field gen.Field) {
	object, _, _ := types.LookupFieldOrMethod(owner, true, u.API, field.Name)
	variable, declared := object.(*types.Var)
	if !declared || field.Schema.ReadOnly || len(field.Schema.Enum) == 1 { // a request has no readOnly field, and a constant need not be read
		return
	}
	found := finding.Warnf(rule.PropertyUnread, cmp.Or(field.Schema.Pos, generated.Schema.Pos), "no code reads the request property %s of %s", field.Key, generated.Name)
	properties := u.merger.Flat(generated.Schema).Properties
	if i := slices.IndexFunc(properties, func(p model.Property) bool { return p.Name == field.Key }); i >= 0 {
		found.Pos = properties[i].Pos
	}
	parameter := u.parameters[parameterKey{found.Pos, field.Key}]
	isHeader := parameter != nil && parameter.In == "header"
	switch {
	case u.fields.Read(variable):
		u.checked++
		u.visitName(field.Type)
	case parameter != nil && u.isReadFromRequest(parameter):
		u.checked++
	case u.fields.PassedWhole(owner):
		u.unknown++
		found.Severity, found.Message = finding.Note, found.Message+" by name, but the whole value is passed to other code"
		u.findings = append(u.findings, found)
	case isHeader && u.request().Named(parameter.Name):
		u.unknown++
		found.Severity, found.Message = finding.Note, found.Message+" as a field, but the header's name is passed to other code"
		u.findings = append(u.findings, found)
	case isHeader:
		u.checked++
		u.findings = append(u.findings, found.WithFix("Read the field %s, or read the header in middleware. If a library or a proxy reads it, "+
			"say so in the handler with _ = params.%[1]s. If nothing does, remove the parameter.", field.Name))
	case parameter != nil:
		u.checked++
		u.findings = append(u.findings, found.WithFix("Read the field %s, or read the parameter in middleware. If nothing needs it, remove the parameter.", field.Name))
	default:
		u.checked++
		u.findings = append(u.findings, found.WithFix("Read the field %s, or retire the property with x-charter-retired, so that callers learn that it has no effect.", field.Name))
	}
}

// isReadFromRequest reports whether a parameter is read before the handler: by middleware, or as a credential.
func (u *unreadCheck) isReadFromRequest(p *model.Parameter) bool {
	isCredential := func(s *model.SecurityScheme) bool { return s.In == p.In && strings.EqualFold(s.Parameter, p.Name) }
	return slices.ContainsFunc(u.schemes, isCredential) || u.request().Read(p.In, p.Name)
}
