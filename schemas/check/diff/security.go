package diff

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// credentials is what one requirement demands: schemes, and scopes of them.
type credentials []string

// security compares who is admitted. A caller who has what one requirement
// demands is admitted by any that demands no more.
func (p place) security(old, now *model.Operation) {
	a, b := demands(old.Security, p.old, p.now), demands(now.Security, p.now, p.old)
	kind := moved(refusesSome(b, a), refusesSome(a, b))
	if kind == "" {
		return
	}
	inherited := slices.EqualFunc(now.Security, p.now.Security, func(a, b model.Requirement) bool {
		return slices.EqualFunc(a, b, func(a, b model.SchemeUse) bool { return a.Pos == b.Pos })
	})
	if inherited && slices.EqualFunc(a, demands(p.old.Security, p.old, p.now), slices.Equal) {
		p.subject, p.pos = "security", p.now.Documents[0].Root.KeyPos("security")
	} else if !inherited && len(now.Security) > 0 && len(now.Security[0]) > 0 {
		p.pos = now.Security[0][0].Pos
	}
	p.judge(rule.SecurityChanged, kind, "the credentials went from %s to %s", spellSecurity(old.Security, p.old), spellSecurity(now.Security, p.now))
}

// refusesSome reports whether one of callers meets none of requirements.
func refusesSome(requirements, callers []credentials) bool {
	return slices.ContainsFunc(callers, func(has credentials) bool {
		return !slices.ContainsFunc(requirements, func(wants credentials) bool {
			return !slices.ContainsFunc(wants, func(wanted string) bool { return !slices.Contains(has, wanted) })
		})
	})
}

func demands(requirements []model.Requirement, own, other *model.Contract) (all []credentials) {
	if len(requirements) == 0 {
		return []credentials{nil}
	}
next:
	for _, requirement := range requirements {
		var wants credentials
		for _, use := range requirement {
			scheme := schemeNamed(own, use.Name)
			if scheme == nil {
				continue next // an undefined scheme admits nobody
			}
			// Two schemes may travel alike and still want different secrets, but a
			// name that only one revision has may be a renaming.
			identity := carrier(scheme)
			if schemeNamed(other, use.Name) != nil {
				identity += "\x00" + use.Name
			}
			wants = append(wants, identity)
			for _, scope := range use.Scopes {
				wants = append(wants, identity+"\x00\x00"+scope)
			}
		}
		all = append(all, wants)
	}
	return all
}

func schemeNamed(c *model.Contract, name string) *model.SecurityScheme {
	if i := slices.IndexFunc(c.Schemes, func(s *model.SecurityScheme) bool { return s.Name == name }); i >= 0 {
		return c.Schemes[i]
	}
	return nil
}

// carrier says how a scheme's credential travels.
func carrier(s *model.SecurityScheme) string {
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

func spellSecurity(requirements []model.Requirement, c *model.Contract) string {
	if len(requirements) == 0 {
		return "none"
	}
	var choices []string
	for _, requirement := range requirements {
		var uses []string
		for _, use := range requirement {
			details := append([]string{carrier(schemeNamed(c, use.Name))}, use.Scopes...)
			uses = append(uses, use.Name+" ("+strings.Join(details, ", ")+")")
		}
		if uses == nil {
			uses = []string{"none"}
		}
		choices = append(choices, strings.Join(uses, " and "))
	}
	return strings.Join(choices, " or ")
}
