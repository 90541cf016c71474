package lint

import (
	"cmp"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/errorbody"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// checkErrorBody reports what does not fit into the API's own error body. bodies gives a typical body for each code.
func (l *linter) checkErrorBody(catalog *runtime.Catalog, bodies func(runtime.Code) []byte) {
	b := l.contract.ErrorBody
	warn := func(pos source.Position, fix, format string, args ...any) {
		l.Findings = append(l.Findings, finding.Warnf(rule.ErrorBodyUnfit, pos, format, args...).WithFix("%s", fix))
	}
	named := map[string]source.Position{}
	for _, row := range l.contract.Errors {
		named[row.Code] = row.Pos
	}
	for _, spelling := range b.Spellings {
		named[spelling.Key] = spelling.Pos
	}
	var substituted []string
	warned := false
	for _, t := range b.Templates {
		code, _ := catalog.Code(t.Code)
		if t.Substitute && b.Code != "" && !strings.EqualFold(t.Spelling, t.Code) {
			substituted = append(substituted, t.Code+" as "+cmp.Or(t.Spelling, "no code"))
		}
		pos, isNamed := named[t.Code]
		err := catalog.ErrorSchema.Validate(bodies(code), &asResponse)
		if err == nil || !isNamed && warned {
			continue
		}
		f := finding.Errorf(rule.ErrorBodyUnfit, pos, "the schema of the error body does not allow %s: %v", t.Code, err)
		if !isNamed { // the API may never send it, and the others mostly fail for the same reason
			f.Severity, f.Pos, warned = finding.Warning, b.Pos, true
		}
		f = f.WithFix("Let the schema allow %s.", bodies(code))
		if catalog.ErrorSchema.Accepts([]byte(t.JSON), &asResponse) {
			f.Fix += " Or say where details go, as in details: /error/details."
		}
		l.Findings = append(l.Findings, f)
	}
	if substituted != nil {
		warn(b.Node.KeyPos("codes"), "Give their spellings under codes. Until then, charter sends "+strings.Join(substituted, ", ")+".",
			"the schema of the error body does not allow the names of %s", finding.Count(len(substituted), "standard code"))
	}
	for _, pointer := range b.Filled {
		if flat := l.merger.Flat(errorbody.SchemaAt(l.merger, b.Schema, pointer)); len(flat.Enum) != 1 && flat.Default == nil {
			value := wire.At([]byte(b.Templates[0].JSON), pointer)
			warn(b.Pos, "Choose the value, as in constants: {"+pointer+": "+string(value)+"}, or make it optional.",
				"the error body requires %s, for which charter always sends %s", pointer, value)
		}
	}
	for _, m := range b.Node.Members {
		pointer := m.Value.Str()
		if !strings.HasPrefix(pointer, "/") {
			continue
		}
		if s := errorbody.SchemaAt(l.merger, b.Schema, pointer); s != nil && !l.merger.Flat(s).Never {
			continue
		}
		holder := l.merger.Flat(errorbody.SchemaAt(l.merger, b.Schema, errorbody.Parent(pointer)))
		hint := suggest.Hint(pointer[len(errorbody.Parent(pointer))+1:], l.merger.Keys(holder))
		warn(m.Pos, cmp.Or(hint, "Correct the pointer, or declare the property."), "the schema of the error body does not declare %s", pointer)
	}
}
