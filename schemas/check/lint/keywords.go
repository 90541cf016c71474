package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/format"
	"github.com/charter/charter/runtime/pattern"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// checkKeywords warns about keywords that do less, or more, than their author may think.
func (l *linter) checkKeywords() {
	linear := map[string]bool{}
	unknownFormats, unknownKeywords := map[string]bool{}, map[string]bool{}
	for _, s := range l.schemas {
		for _, key := range s.Node.Keys() {
			if !load.IsKeyword(key) && !strings.HasPrefix(key, "x-") {
				unknownKeywords[key] = true
			}
		}
		l.checkNullable(s)
		l.checkApplicable(s)
		l.checkEnum(s)
		l.checkPattern(s, "pattern", s.Pattern, linear)
		for _, p := range s.PatternProperties {
			l.checkPattern(s, "patternProperties", p.Name, linear)
		}
		if !isKnownFormat(s.Format) {
			unknownFormats[s.Format] = true
			// A short name such as ulid may be similar to a known format without being a typo.
			if hint := suggest.Hint(s.Format, commonFormats); hint != "" && (len(s.Format) > 4 || isKnownFormat(strings.ToLower(s.Format))) {
				l.warn(rule.FormatUnknown, s, "format", hint, "the format %q is not known, and is not checked", s.Format)
			}
		}
	}
	if len(unknownKeywords) > 0 {
		l.NotChecked = append(l.NotChecked, "contract: the unknown keywords "+strings.Join(slices.Sorted(maps.Keys(unknownKeywords)), ", "))
	}
	if len(unknownFormats) > 0 {
		l.NotChecked = append(l.NotChecked, "contract: values of the unknown formats "+strings.Join(slices.Sorted(maps.Keys(unknownFormats)), ", "))
	}
}

var commonFormats = strings.Fields("date-time date time duration email hostname ipv4 ipv6 uri uri-reference uuid int32 int64 uint32 uint64")

func isKnownFormat(name string) bool {
	_, _, isInteger := wire.IntegerFormat(name)
	return isInteger || format.Lookup(name) != nil || slices.Contains([]string{"", "float", "double", "decimal", "binary", "password"}, name)
}

func (l *linter) checkPattern(s *model.Schema, keyword, expr string, linear map[string]bool) {
	if _, seen := linear[expr]; !seen {
		p, err := pattern.Compile(expr)
		linear[expr] = err != nil || p.Linear()
	}
	if !linear[expr] {
		l.warn(rule.PatternBacktracks, s, keyword, "Without look-arounds and back references, a pattern runs in linear time.",
			"the pattern needs backtracking, so a value that takes too many steps is refused")
	}
}

// checkNullable warns where tools disagree on the meaning of OpenAPI 3.0's nullable.
func (l *linter) checkNullable(s *model.Schema) {
	if !s.Node.Get("nullable").True() {
		return
	}
	isNull := func(n *source.Node) bool { return n.Kind == source.Null }
	switch {
	case len(s.AnyOf) == 2 && s.AnyOf[0].Node == nil && s.Node.Get("type") == nil:
		l.warn(rule.NullableWithoutType, s, "nullable", `In OpenAPI 3.1, write anyOf with {type: "null"}.`, "nullable has no type beside it: charter accepts null, but other tools may not")
	case l.reported[location{s.Pos.Document(), s.Pointer + "/nullable"}]:
	case s.Enum != nil && !slices.ContainsFunc(s.Enum, isNull):
		l.warn(rule.NullableIneffective, s, "nullable", "Add null to the enum.", "null is refused in spite of nullable, because the enum does not list it")
	case s.Types&wire.Null != 0 && !s.Never && !l.compiler.Schema(s).Accepts([]byte("null"), nil):
		l.warn(rule.NullableIneffective, s, "nullable", "Remove the type beside nullable.", "null is refused in spite of nullable, because a subschema does not accept it")
	}
}

// appliesTo gives the type that a keyword applies to, for those that are not in model.Limits.
var appliesTo = map[string]wire.Types{
	"items": wire.Array, "prefixItems": wire.Array, "contains": wire.Array,
	"properties": wire.Object, "patternProperties": wire.Object, "required": wire.Object, "propertyNames": wire.Object,
}

// checkApplicable warns about keywords that apply to none of the schema's types.
func (l *linter) checkApplicable(s *model.Schema) {
	if s.Types&^wire.Null == 0 || s.Node == nil || s.Version {
		return
	}
	for _, m := range s.Node.Members {
		// An empty value or a boolean is a generator's boilerplate, or has been reported.
		hasContent := m.Value.Kind == source.Number || m.Value.Kind == source.String || len(m.Value.Items)+len(m.Value.Members) > 0
		if types := appliesTo[m.Key] | model.LimitNamed(m.Key).Group.ImpliedTypes(); types != 0 && types&s.Types == 0 && hasContent {
			l.warn(rule.KeywordIgnored, s, m.Key, "Remove it, or fix the type.", "%s only applies to %s, and has no effect on %s", m.Key, types, s.Types)
		}
	}
}

// checkEnum warns about an enum value that does not have the schema's type.
func (l *linter) checkEnum(s *model.Schema) {
	if s.Types == 0 || s.Version {
		return
	}
	for _, value := range s.Enum {
		if model.TypeOf(value)&model.ExpandTypes(s.Types) == 0 {
			l.warn(rule.EnumUnreachable, s, "enum", "Fix the type, or the value's quotes.", "the enum lists %s, which is refused as it is not %s", value.JSON(), s.Types)
			return
		}
	}
}
