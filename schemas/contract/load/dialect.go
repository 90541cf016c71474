package load

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// Dialect is a version of JSON Schema.
type Dialect uint8

// The dialects. OpenAPI 3.1 and later use Draft2020, and Swagger 2.0 uses OpenAPI30.
const (
	Draft4 Dialect = 1 << iota
	Draft6
	Draft7
	Draft2019
	Draft2020
	OpenAPI30
)

var dialectNames = map[Dialect]string{
	Draft4: "draft4", Draft6: "draft6", Draft7: "draft7",
	Draft2019: "draft2019-09", Draft2020: "draft2020-12", OpenAPI30: "openapi3.0",
}

var metaSchemas = map[Dialect]string{
	Draft4:    "http://json-schema.org/draft-04/schema",
	Draft6:    "http://json-schema.org/draft-06/schema",
	Draft7:    "http://json-schema.org/draft-07/schema",
	Draft2019: "https://json-schema.org/draft/2019-09/schema",
	Draft2020: "https://json-schema.org/draft/2020-12/schema",
}

func (d Dialect) String() string { return dialectNames[d] }

// DialectNames lists what [ParseDialect] accepts.
func DialectNames() []string { return slices.Sorted(maps.Values(dialectNames)) }

// ParseDialect returns the dialect of that name. The empty name is the default.
func ParseDialect(name string) (Dialect, error) {
	if name == "" {
		return Draft2020, nil
	}
	for d, known := range dialectNames {
		if name == known {
			return d, nil
		}
	}
	return 0, fmt.Errorf("unknown dialect %q: use one of %s", name, strings.Join(DialectNames(), ", "))
}

// dialect is a Dialect, with the vocabularies that a custom meta-schema disables.
type dialect struct {
	Dialect
	disabled vocabulary
	// ofOpenAPI is set in a file that has no $schema and belongs to an OpenAPI document, or that names OpenAPI's dialect.
	ofOpenAPI bool
}

// isPlainJSONSchema reports whether OpenAPI's rules do not apply to the schemas of r.
func (r *resource) isPlainJSONSchema() bool {
	return r.dialect.Dialect != OpenAPI30 && !r.dialect.ofOpenAPI && (r.file == nil || r.file.OpenAPI == "")
}

// ignoresRefSiblings reports whether the keywords beside a $ref have no effect.
func (d dialect) ignoresRefSiblings() bool { return d.Dialect&since2019 == 0 }

// metaSchema is the URL of the standard meta-schema that d's schemas must fit.
func (d dialect) metaSchema() string {
	switch {
	case d.disabled != 0:
		return ""
	case d.Dialect == OpenAPI30:
		return metaSchemas[Draft4]
	}
	return metaSchemas[d.Dialect]
}

// standardDialect returns the dialect of a standard meta-schema's URL, or 0.
func standardDialect(uri string) Dialect {
	_, rest, _ := strings.Cut(strings.TrimRight(uri, "#/"), "://")
	for d, known := range metaSchemas {
		if strings.HasSuffix(known, "://"+rest) {
			return d
		}
	}
	if rest == "json-schema.org/schema" || strings.HasPrefix(rest, "spec.openapis.org/oas/3.") && strings.Contains(rest, "/dialect/") {
		return Draft2020
	}
	return 0
}

// dialectOf reads $schema or jsonSchemaDialect.
func (l *loader) dialectOf(v locatedNode, fallback dialect) dialect {
	if !v.Is(source.String) {
		return fallback
	}
	if d := standardDialect(v.Text); d != 0 {
		return dialect{Dialect: d, ofOpenAPI: strings.Contains(v.Text, "://spec.openapis.org/")}
	}
	if strings.Contains(v.Text, "://json-schema.org/draft") {
		l.fail(rule.VersionUnsupported, v, "Use draft 4, 6, 7, 2019-09 or 2020-12, such as "+metaSchemas[Draft2020]+".", "the dialect %s is not supported", v.Text)
		return fallback
	}
	meta, err := l.resolve(v, v.Text)
	if err != nil {
		l.warn(rule.DialectUnknown, v, "Name a standard dialect, or map the URL to a folder.", "the meta-schema %s is not known, so the schema is read as %s", v.Text, fallback)
		return fallback
	}
	d := dialect{Dialect: meta.res.dialect.Dialect}
	if listed := meta.get("$vocabulary"); listed.Node != nil {
		d.disabled = applicator | validation | unevaluated
		for entry := range listed.children() {
			name := path.Base(entry.name)
			known, ok := vocabularies[name]
			if isStandard := ok && strings.Contains(entry.name, "://json-schema.org/") || strings.Contains(entry.name, "://spec.openapis.org/"); !isStandard {
				if entry.True() {
					l.fail(rule.VersionUnsupported, v, "", "the meta-schema requires the vocabulary %s, which is not supported", entry.name)
				}
				continue
			}
			if d.Dialect == Draft2019 && known == applicator {
				known |= unevaluated
			}
			d.disabled &^= known
		}
	}
	return d
}
