package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// schemeUse is one key of a security requirement. It is resolved once every source has been read.
type schemeUse struct {
	at  locatedNode
	use *model.SchemeUse
}

func (d *documentReader) requirements(v locatedNode) []model.Requirement {
	var requirements []model.Requirement
	for _, item := range d.readList(v) {
		if item.Kind != source.Object {
			// Reading it as empty would allow everyone.
			d.fail(rule.ValueInvalid, item, "Write {scheme: []}, or {} to allow everyone.", "a security requirement must be an object, not %s", item.Kind)
			continue
		}
		requirement := make(model.Requirement, 0, len(item.Members)) // it must not move, as schemeUses points into it
		for use := range item.children() {
			requirement = append(requirement, model.SchemeUse{Mention: model.Mention{Name: use.name, Pos: use.key}, Scopes: d.readStrings(use)})
			d.schemeUses = append(d.schemeUses, schemeUse{use, &requirement[len(requirement)-1]})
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
		if s := d.readScheme(entry); s != nil {
			d.addScheme(entry, s)
		}
	}
}

var schemeFields = strings.Fields("type description name in scheme bearerFormat flows openIdConnectUrl oauth2MetadataUrl deprecated flow authorizationUrl tokenUrl scopes")

// readScheme returns the scheme at entry, or nil if it is not valid.
func (d *documentReader) readScheme(entry locatedNode) *model.SecurityScheme {
	p, description := d.objectAndDescription(entry)
	s := &model.SecurityScheme{Name: entry.name, Pos: entry.key, Description: description, Node: p.Node}
	if p.Node == nil || !d.securityScheme(s, p) {
		return nil
	}
	d.checkFields(p, schemeFields)
	return s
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
func (l *loader) addScheme(at locatedNode, s *model.SecurityScheme) {
	if first := l.schemes[s.Name]; first == nil {
		setKey(&l.schemes, s.Name, s)
		l.contract.Schemes = append(l.contract.Schemes, s)
	} else if first.Type != s.Type || first.Scheme != s.Scheme || first.In != s.In || first.Parameter != s.Parameter {
		l.fail(rule.ValueInvalid, at, "Rename one of them.", "the security scheme %q is defined differently in %s", s.Name, first.Pos.File)
	}
}

// resolveSchemeUses adds the schemes that requirements name by URI, and warns about those that are not defined.
func (l *loader) resolveSchemeUses() {
	names := map[*source.Node]string{}
	for _, s := range l.contract.Schemes {
		names[s.Node] = cmp.Or(names[s.Node], s.Name)
	}
	declared := maps.Clone(l.schemes)
	for _, u := range l.schemeUses {
		if declared[u.use.Name] != nil {
			continue
		}
		var fix string
		if strings.ContainsAny(u.use.Name, "#/:") || isDocumentFile(u.use.Name) {
			target, err := l.resolve(u.at, u.use.Name)
			if err == nil {
				u.use.Name = l.schemeAt(target, names)
				continue
			}
			fix = err.fix
		}
		fix = cmp.Or(fix, l.hint(u.use.Name, func() []string { return slices.Sorted(maps.Keys(declared)) }), "Define it under components.securitySchemes.")
		l.warn(rule.SecurityUndefined, locatedNode{key: u.use.Pos}, fix, "the security scheme %q is not defined, so no request can satisfy it", u.use.Name)
	}
}

// schemeAt returns the name of the scheme at a URI's target, and adds the scheme if it is not in names.
func (l *loader) schemeAt(target locatedNode, names map[*source.Node]string) string {
	s := (&documentReader{loader: l}).readScheme(target)
	if s == nil {
		return target.name // an error has been reported
	}
	if names[s.Node] == "" {
		file := baseName(target.key.Document())
		s.Name = cmp.Or(s.Name, file)
		// Two schemes that look alike may still trust different issuers, so each gets its own name.
		for l.schemes[s.Name] != nil {
			s.Name = file + "." + s.Name
		}
		names[s.Node] = s.Name
		l.addScheme(target, s)
	}
	return names[s.Node]
}
