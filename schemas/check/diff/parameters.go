package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// parameterKey returns a function that identifies the parameters of a path as a request does: a path
// parameter by its position, and a header in any letter case.
func parameterKey(path string) func(*model.Parameter) string {
	templates := pathTemplate.FindAllString(path, -1)
	return func(p *model.Parameter) string {
		switch i := slices.Index(templates, "{"+p.Name+"}"); {
		case p.In == "path" && i >= 0:
			return "path " + strconv.Itoa(i)
		case p.In == "header":
			return "header " + strings.ToLower(p.Name)
		case p.In == "querystring":
			return p.In
		}
		return p.In + " " + p.Name
	}
}

// parameterName returns what messages call a parameter, and its rules.
func parameterName(p *model.Parameter) (string, *ruleSet) {
	if p.In == "header" {
		return fmt.Sprintf("header %q", p.Name), headerRules
	}
	return fmt.Sprintf("%s parameter %q", p.In, p.Name), parameterRules
}

// requestParameters compares the parameters of an operation's request.
func (p operationPart) requestParameters(old, now *model.Operation) {
	oldKey, newKey := parameterKey(old.Path), parameterKey(now.Path)
	// A stream has Last-Event-ID even if the contract does not list it.
	listed := slices.DeleteFunc(slices.Clone(p.compiler.Parameters(old)), func(a *model.Parameter) bool {
		return !slices.Contains(old.Parameters, a) && !slices.ContainsFunc(now.Parameters, func(b *model.Parameter) bool { return oldKey(a) == newKey(b) })
	})
	p.inRequest = true
	p.parameters(listed, now.Parameters, oldKey, newKey)
	p.takenKeys(old, now)
}

// parameters compares a request's parameters or a response's headers. Adding or removing one follows
// the same rules as for an object's properties.
func (p operationPart) parameters(old, now []*model.Parameter, oldKey, newKey func(*model.Parameter) string) {
	flat := p.spaces[p.role].Flat
	pairUp(old, now, oldKey, newKey, func(old, now *model.Parameter) {
		name, rules := parameterName(cmp.Or(now, old))
		at := p
		if now != nil {
			at.pos = now.Pos
		}
		switch {
		case old == nil && now.Required:
			at.ifParameter(refuses(now)).reportByKind(rules.added, Narrowing, "the required %s was added", name)
		case old == nil && p.inRequest && p.constrainsAPIKey(now):
			at.when(refuses(now)).reportByKind(rules.added, Narrowing, "the optional %s was added, and constrains an API key", name)
		case old == nil:
			if p.inRequest {
				at = at.unlessSent(refuses(now))
			}
			at.report(rules.added, Widening, false, "the optional %s was added", name)
		case now == nil && (flat(old.Schema).Never || flat(old.Schema).Planned):
		case now == nil:
			at.ifParameter(gives(old)).report(rules.removed, Widening, true, "the %s was removed", name)
		case flat(now.Schema).Retired && !flat(old.Schema).Never:
			advice := strings.ReplaceAll(compat.Advice(flat(now.Schema)), "%", "%%")
			at.ifParameter(gives(old)).report(rules.retired, Narrowing, true, "the %s was retired"+advice, name)
		default:
			at.within(name, now.Pos).parameter(rules, old, now)
		}
	})
}

// ifParameter is [operationPart.when] for a request's parameter. The headers of responses and parts are not looked at.
func (p operationPart) ifParameter(test func(*call) bool) operationPart {
	if !p.inRequest {
		return p
	}
	return p.when(test)
}

func (c *comparison) isDeprecated(p *model.Parameter) bool {
	return p.Deprecated || c.compiler.Merger.Flat(p.Schema).Deprecated
}

func (p operationPart) parameter(rules *ruleSet, old, now *model.Parameter) {
	p.ifParameter(not(gives(old))).required(rules, old.Required, now.Required)
	p.deprecation(compat.Deprecation{Deprecated: old.Deprecated, Dates: old.Deprecation}, compat.Deprecation{Deprecated: now.Deprecated, Dates: now.Deprecation})
	p.goName(old.GoName, now.GoName)
	differently := p.ifParameter(readsDifferently(old, now))
	switch a, b := p.effectiveStyle(old, old.Schema), p.effectiveStyle(now, old.Schema); {
	case a != b:
		differently.reportByKind(rules.styleChanged, Both, "its style went from %s to %s", a, b)
	case (old.Style == "cookie") != (now.Style == "cookie") && now.MediaType == "":
		differently.reportByKind(rules.styleChanged, Both, "its style went from %s to %s, and only form is percent-encoded", old.Style, now.Style)
	case p.inRequest:
		if reason := p.rereading(old, now); reason != "" {
			differently.reportByKind(rules.styleChanged, Both, "the same text can now give another value: %s", reason)
		}
	}
	differently.allowKeyword(rules, "allowEmptyValue", old.AllowEmptyValue, now.AllowEmptyValue)
	p.allowKeyword(rules, "allowReserved", old.AllowReserved, now.AllowReserved)
	if p.inRequest {
		p.renamedParameter(old, now)
		p.parameterDefault(old, now)
		p.value = func(c *call) ([]byte, bool) { return c.given(old), true }
	}
	p.compareSchemas(old.Schema, now.Schema)
	if old.Encodings != nil || now.Encodings != nil {
		form := func(p *model.Parameter) *model.Media {
			return &model.Media{Type: p.MediaType, Pos: p.Pos, Schema: p.Schema, Encodings: p.Encodings}
		}
		p.ifParameter(gives(old)).encodings(form(old), form(now))
	}
}

// renamedParameter compares the names of a parameter that a request does not identify by name.
func (p operationPart) renamedParameter(old, now *model.Parameter) {
	switch {
	case old.Name == now.Name || now.In == "header":
	case now.Style == "matrix":
		p.reportByKind(rule.ParameterStyleChanged, Both, "its name, which is part of the path, was %q", old.Name)
	case strings.Contains(p.oldOperation.Path, "{"+now.Name+"}"):
		p.reportByKind(rule.ParameterStyleChanged, Both, "it now takes the part of the path that was %q", old.Name)
	default:
		p.reportNeutral(rule.GeneratedNameChanged, "its name was %q"+compat.BreaksCode, old.Name)
	}
}

// parameterDefault compares the values that a handler gets when a request leaves the parameter out.
func (p operationPart) parameterDefault(old, now *model.Parameter) {
	if old.Required || now.Required {
		return
	}
	if a, b := p.appliedDefault(old), p.appliedDefault(now); !compat.EqualJSON(a, b) {
		p.when(func(c *call) bool { return c.given(old) == nil }).
			reportMessage(rule.DefaultChanged, Both, true, compat.DefaultMessage(a, b), a, b)
	}
}

// appliedDefault returns the default as the server applies it, which it does not do for an invalid one.
func (c *comparison) appliedDefault(p *model.Parameter) string {
	if c.compiler.Merger.Flat(p.Schema).Default == nil {
		return ""
	}
	return c.compiler.Route(&model.Operation{Parameters: []*model.Parameter{p}}, false).Params.List[0].Default
}

func (p operationPart) allowKeyword(rules *ruleSet, keyword string, old, now bool) {
	if old != now {
		p.reportByKind(rules.styleChanged, map[bool]Kind{true: Widening, false: Narrowing}[now], "%s is now %s", keyword, strconv.FormatBool(now))
	}
}

// effectiveStyle names how a parameter encodes the values of s. Styles that encode them alike get the same name.
func (p operationPart) effectiveStyle(parameter *model.Parameter, s *model.Schema) string {
	style, kinds := parameter.Style, p.spaces[p.role].Kinds(s)
	switch {
	case parameter.MediaType != "":
		return mediatype.Key(parameter.MediaType)
	case kinds&(wire.Array|wire.Object) == 0 && style != "label" && style != "matrix":
		return "plain"
	case kinds&(wire.Array|wire.Object) == 0, style == "deepObject", style == "simple" && kinds&wire.Object == 0:
		return style
	case !parameter.Explode:
		return style
	case strings.HasSuffix(style, "Delimited"):
		style = "form"
	}
	return "exploded " + style
}
