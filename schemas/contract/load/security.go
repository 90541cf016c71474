package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

func (d *documentReader) requirements(v locatedNode) []model.Requirement {
	var requirements []model.Requirement
	for _, item := range d.readList(v) {
		if item.Kind != source.Object {
			// Reading it as empty would allow everyone.
			d.fail(rule.ValueInvalid, item, "Write {scheme: []}, or {} to allow everyone.", "a security requirement must be an object, not %s", item.Kind)
			continue
		}
		requirement := model.Requirement{}
		for use := range item.children() {
			requirement = append(requirement, model.SchemeUse{Mention: model.Mention{Name: use.name, Pos: use.key}, Scopes: d.readStrings(use)})
		}
		requirements = append(requirements, requirement)
	}
	return requirements
}

var schemeTypes = []string{"apiKey", "http", "oauth2", "openIdConnect", "mutualTLS"}

func (d *documentReader) securitySchemes(v locatedNode) {
	for entry := range d.expect(v, source.Object).children() {
		if entry.isExtension() && entry.Get("type") == nil && entry.Get("$ref") == nil {
			continue
		}
		p, description := d.objectAndDescription(entry)
		if p.Node == nil {
			continue
		}
		s := &model.SecurityScheme{Name: entry.name, Pos: entry.key, Description: description, Node: p.Node}
		if d.securityScheme(s, p) {
			d.addScheme(entry, s)
		}
	}
}

// securityScheme reads how a credential is sent, and reports whether the scheme is valid.
func (d *documentReader) securityScheme(s *model.SecurityScheme, p locatedNode) bool {
	written := d.readString(p.get("type"))
	if i := slices.IndexFunc(schemeTypes, func(known string) bool { return strings.EqualFold(known, written) }); i >= 0 {
		s.Type = schemeTypes[i]
	}
	switch {
	case written == "basic":
		s.Type, s.Scheme = "http", "basic"
	case s.Type == "":
		d.fail(rule.ValueInvalid, p.get("type"), "The types are "+strings.Join(schemeTypes, ", ")+".", "%q is not a type of security scheme", written)
		return false
	case s.Type == "http":
		s.Scheme = strings.ToLower(d.readString(p.get("scheme")))
		if !httpToken.MatchString(s.Scheme) {
			d.fail(rule.ValueInvalid, p.get("scheme"), "Write scheme: bearer or scheme: basic.", "an http security scheme needs the name of its scheme")
			return false
		}
	case s.Type == "apiKey":
		s.In, s.Parameter = strings.ToLower(d.readString(p.get("in"))), d.readString(p.get("name"))
		if s.Parameter == "" || !slices.Contains([]string{"header", "query", "cookie"}, s.In) {
			d.fail(rule.ValueInvalid, p.get("in"), "", "an API key needs the keys \"name\" and \"in\", and \"in\" must be header, query or cookie")
			return false
		}
	}
	return true
}

// addScheme lets several documents define a scheme, if they agree on it.
func (d *documentReader) addScheme(at locatedNode, s *model.SecurityScheme) {
	c := d.contract
	i := slices.IndexFunc(c.Schemes, func(other *model.SecurityScheme) bool { return other.Name == s.Name })
	if i < 0 {
		c.Schemes = append(c.Schemes, s)
	} else if first := c.Schemes[i]; first.Type != s.Type || first.Scheme != s.Scheme || first.In != s.In || first.Parameter != s.Parameter {
		d.fail(rule.ValueInvalid, at, "Rename one of them.", "the security scheme %q is defined differently in %s", s.Name, first.Pos.File)
	}
}

// checkSchemeUses warns about schemes that are required but not defined in any source.
func (l *loader) checkSchemeUses() {
	c := l.contract
	var defined []string
	for _, s := range c.Schemes {
		defined = append(defined, s.Name)
	}
	requirements := slices.Clone(c.Security)
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		requirements = append(requirements, op.Security...)
	}
	for _, use := range slices.Concat(requirements...) {
		if !slices.Contains(defined, use.Name) {
			fix := cmp.Or(suggest.Hint(use.Name, defined), "Define it under components.securitySchemes.")
			l.warn(rule.SecurityUndefined, locatedNode{key: use.Pos}, fix, "the security scheme %q is not defined, so no request can satisfy it", use.Name)
		}
	}
}
