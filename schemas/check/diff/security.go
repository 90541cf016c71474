package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// credentials is what one security requirement asks for: schemes and their scopes.
type credentials []string

// security compares which clients are allowed. A client that satisfies one requirement also satisfies
// any requirement that asks for a subset of it.
func (p operationPart) security(old, now *model.Operation) {
	a, b := requiredCredentials(old.Security, p.old, p.now), requiredCredentials(now.Security, p.now, p.old)
	kind := kindOf(rejectsSome(b, a), rejectsSome(a, b))
	if kind == "" {
		return
	}
	inherited := slices.EqualFunc(now.Security, p.now.Security, func(a, b model.Requirement) bool {
		return slices.EqualFunc(a, b, func(a, b model.SchemeUse) bool { return a.Pos == b.Pos })
	})
	if inherited && slices.EqualFunc(a, requiredCredentials(p.old.Security, p.old, p.now), slices.Equal) {
		p.subject, p.pos = "security", p.now.Documents[0].Root.KeyPos("security")
	} else if !inherited && len(now.Security) > 0 && len(now.Security[0]) > 0 {
		p.pos = now.Security[0][0].Pos
	}
	p.when(lacksCredentials(old, now)).reportByKind(rule.SecurityChanged, kind, "the credentials went from %s to %s", formatSecurity(old.Security, p.old), formatSecurity(now.Security, p.now))
}

// constrainsAPIKey reports whether a new parameter may refuse what callers already send under its name, as a credential.
func (p operationPart) constrainsAPIKey(added *model.Parameter) bool {
	key, space := parameterKey(""), p.spaces[p.role]
	return slices.ContainsFunc(slices.Concat(p.oldOperation.Security...), func(use model.SchemeUse) bool {
		scheme := schemeNamed(p.old, use.Name)
		return scheme != nil && key(&model.Parameter{In: scheme.In, Name: scheme.Parameter}) == key(added)
	}) && (added.MediaType != "" || !space.Solver(0).Disjoint(space.Derive(model.Schema{Types: wire.String}), space.Not(added.Schema)))
}

// schemes lists the changes to where callers get their tokens. The server does not check that.
func (c *comparison) schemes() {
	for _, now := range c.now.Schemes {
		old := schemeNamed(c.old, now.Name)
		if old == nil || old.Type != now.Type {
			continue
		}
		pointers := []string{"/openIdConnectUrl"}
		for _, flow := range old.Node.Get("flows").Keys() {
			pointers = append(pointers, "/flows/"+flow+"/authorizationUrl", "/flows/"+flow+"/tokenUrl", "/flows/"+flow+"/refreshUrl")
		}
		for _, pointer := range pointers {
			if a, b := old.Node.At(pointer).Str(), now.Node.At(pointer).Str(); a != b && a != "" {
				message := fmt.Sprintf("%s went from %s to %s", strings.Join(source.Tokens(pointer), "."), a, cmp.Or(b, "none"))
				c.add(Change{Rule: rule.SchemeChanged, Kind: Neutral, Pos: now.Node.Locate(pointer), Message: message}, now.Name, pointer, a, b)
			}
		}
	}
}

// rejectsSome reports whether one of callers meets none of requirements.
func rejectsSome(requirements, callers []credentials) bool {
	return slices.ContainsFunc(callers, func(has credentials) bool {
		return !slices.ContainsFunc(requirements, func(required credentials) bool {
			return !slices.ContainsFunc(required, func(credential string) bool { return !slices.Contains(has, credential) })
		})
	})
}

func requiredCredentials(requirements []model.Requirement, own, other *model.Contract) (all []credentials) {
	if len(requirements) == 0 {
		return []credentials{nil}
	}
next:
	for _, requirement := range requirements {
		var required credentials
		for _, use := range requirement {
			scheme := schemeNamed(own, use.Name)
			if scheme == nil {
				continue next // nobody can satisfy an undefined scheme
			}
			// Two schemes may use the same header and still need different secrets, so the name counts. But a name
			// that only one revision has may be a rename, so it does not.
			identity := transport(scheme)
			if schemeNamed(other, use.Name) != nil {
				identity += "\x00" + use.Name
			}
			required = append(required, identity)
			for _, scope := range use.Scopes {
				required = append(required, identity+"\x00\x00"+scope)
			}
		}
		all = append(all, required)
	}
	return all
}

func schemeNamed(c *model.Contract, name string) *model.SecurityScheme {
	if i := slices.IndexFunc(c.Schemes, func(s *model.SecurityScheme) bool { return s.Name == name }); i >= 0 {
		return c.Schemes[i]
	}
	return nil
}

// transport says how a scheme's credential is sent.
func transport(s *model.SecurityScheme) string {
	switch {
	case s == nil:
		return "undefined"
	case s.Type == "http":
		return s.Scheme
	case s.Type == "apiKey" && s.In == "header":
		return "header " + strings.ToLower(s.Parameter)
	case s.Type == "apiKey":
		return s.In + " " + s.Parameter
	}
	return s.Type
}

func formatSecurity(requirements []model.Requirement, c *model.Contract) string {
	if len(requirements) == 0 {
		return "none"
	}
	var choices []string
	for _, requirement := range requirements {
		var uses []string
		for _, use := range requirement {
			details := append([]string{transport(schemeNamed(c, use.Name))}, use.Scopes...)
			uses = append(uses, use.Name+" ("+strings.Join(details, ", ")+")")
		}
		if uses == nil {
			uses = []string{"none"}
		}
		choices = append(choices, strings.Join(uses, " and "))
	}
	return strings.Join(choices, " or ")
}
