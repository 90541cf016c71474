package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

const extensionPrefix = "x-charter-"

// StandardMark marks the standard problem responses that a bundled document adds for
// other tools. charter always allows those responses, so the loader skips them.
const StandardMark = "x-charter-standard"

// EnforcedMark marks a header parameter that applies although OpenAPI 3 ignores its name.
// A bundled document has it on such parameters of Swagger 2.0.
const EnforcedMark = "x-charter-enforced"

// middlewareMark marks a response that no handler returns.
const middlewareMark = "x-charter-middleware"

func isStandardProblem(p locatedNode) bool { return p.Get(StandardMark).True() }

// extensionLocations says where each of charter's extensions belongs.
var extensionLocations = map[string]string{
	DeprecationKey:         "an operation, a parameter or a schema",
	middlewareMark:         "a response, or the component that its $ref names",
	EnforcedMark:           "a header parameter",
	"x-charter-errors":     "the document, an operation, or a source that has no other key",
	"x-charter-error-body": "the document, or a source that has only it and x-charter-errors",
	"x-charter-version":    "a schema",
	"x-charter-planned":    "an operation or a schema",
	"x-charter-audience":   "an operation",
	"x-charter-reason":     "an operation",
	"x-charter-pagination": "an operation",
	"x-charter-stream":     "a response's media type",
	"x-charter-retired":    "a property's schema",
}

var extensionNames = slices.Sorted(maps.Keys(extensionLocations))

// rejectMisplacedExtension reports a charter extension that does not apply here,
// or is misspelled. It ignores other tools' extensions.
func (l *loader) rejectMisplacedExtension(v locatedNode) {
	if location, ok := extensionLocations[v.name]; ok {
		l.fail(rule.ExtensionInvalid, v, "Move it to "+location+".", "%s has no meaning here", v.name)
	} else if resemblesExtension(v.name) {
		fix := cmp.Or(suggest.Hint(v.name, extensionNames), "The extensions are "+strings.Join(extensionNames, ", ")+".")
		l.fail(rule.ExtensionInvalid, v, fix, "%s is not one of charter's extensions", v.name)
	}
}

// resemblesExtension reports whether a key has charter's prefix, or is an extension's name with a misspelled prefix.
func resemblesExtension(key string) bool {
	if strings.HasPrefix(strings.ToLower(key), extensionPrefix) {
		return true
	}
	i := strings.LastIndexAny(key, "-_") + 1
	return extensionLocations[extensionPrefix+key[i:]] != "" && suggest.Closest(key[:i], []string{extensionPrefix}) != ""
}

func (r *schemaReader) extension(v locatedNode) {
	s := r.s
	switch v.name {
	case "x-charter-version":
		s.Version = r.readBool(v)
		s.NumberIntended = !s.Version
	case "x-charter-planned":
		s.Planned = r.readBool(v)
	case "x-charter-retired":
		if v.Kind != source.String {
			r.fail(rule.ExtensionInvalid, v, `Say what to send instead, as in x-charter-retired: "Use name."`, "x-charter-retired must be a string, not %s", v.Kind)
		}
		s.Never, s.Retired, s.Advice = true, true, v.Str()
	case DeprecationKey:
		if r.at.Get("deprecated") == nil { // else it is read with that keyword
			s.Deprecated, s.Deprecation = r.deprecation(r.at)
		}
	case StandardMark:
	case "x-nullable":
		if r.dialect.Dialect == OpenAPI30 {
			r.nullable = r.readLenientBool(v) || r.nullable
		} else if v.True() {
			r.warn(rule.KeywordIgnored, v, `Add "null" to type.`, "x-nullable has no effect in %s", r.dialect)
		}
	case "x-enum-varnames", "x-enumNames":
		r.readValueNotes(v, func(note *model.ValueNote, text string) { note.Name = text })
	case "x-enum-descriptions":
		r.readValueNotes(v, func(note *model.ValueNote, text string) { note.Description = text })
	case "x-go-name":
		s.GoName = r.readLenientString(v)
	case "x-go-type":
		if v.Kind != source.String {
			r.warn(rule.ValueUntidy, v, "Write the type's name, and its package under x-go-type-import.", "x-go-type is %s, as for another generator, and has no effect", v.Kind)
		}
		s.GoType = v.Str()
	case "x-go-type-import":
		s.GoImport, s.GoImportName = v.Str()+v.Get("path").Str(), v.Get("name").Str()
		if s.GoImport == "" {
			r.fail(rule.ExtensionInvalid, v, "Write {path: example.com/pkg}.", "x-go-type-import has no path")
		}
	default:
		r.rejectMisplacedExtension(v)
	}
}

// readValueNotes reads a list that has one text for each value of the enum beside it.
func (r *schemaReader) readValueNotes(v locatedNode, set func(*model.ValueNote, string)) {
	values := r.at.Get("enum")
	if !values.Is(source.Array) || v.Kind != source.Array || len(v.Items) > len(values.Items) {
		return // other tools give these keys other forms
	}
	for i, text := range v.Items {
		note := r.s.ValueNotes[values.Items[i]]
		set(&note, text.Str())
		setKey(&r.s.ValueNotes, values.Items[i], note)
	}
}

// rejectUnknownKeys reports each key of an extension's value that is not in keys.
func (l *loader) rejectUnknownKeys(p locatedNode, keys ...string) {
	for v := range p.children() {
		if !slices.Contains(keys, v.name) {
			l.fail(rule.ExtensionInvalid, v, cmp.Or(suggest.Hint(v.name, keys), "The keys are "+strings.Join(keys, ", ")+"."), "%q is not a key of %s", v.name, p.name)
		}
	}
}

func (l *loader) readNames(v locatedNode) []model.Mention {
	var mentions []model.Mention
	for _, item := range l.readList(v) {
		mentions = append(mentions, model.Mention{Name: l.readString(item), Pos: item.Pos})
	}
	return mentions
}

func (l *loader) operationExtensions(op *model.Operation, p locatedNode) {
	op.GoName = l.readLenientString(p.get("x-go-name"))
	op.Errors = l.readNames(p.get("x-charter-errors"))
	op.Planned = l.readBool(p.get("x-charter-planned"))
	op.Reason = l.readLenientString(p.get("x-charter-reason"))
	if audience := p.get("x-charter-audience"); audience.Node != nil {
		op.ServerOnly = audience.Str() == "server-only"
		if !op.ServerOnly {
			l.fail(rule.ExtensionInvalid, audience, "Write server-only, or remove the key.", "%s is not an audience", audience.JSON())
		}
	}
}
