package docs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs/internal/label"
	"github.com/charter/charter/schemas/check/docs/internal/literal"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// literalRule is one entry of literals. What a * matches in the pattern replaces the * in the schema's name.
type literalRule struct{ pattern, schema string }

// compareLiteralRules puts the more specific rule first.
func compareLiteralRules(a, b literalRule) int {
	return cmp.Or(strings.Count(a.pattern, "*")-strings.Count(b.pattern, "*"), len(b.pattern)-len(a.pattern))
}

func (k *checker) literalRules(written *source.Node) (rules []literalRule) {
	for _, pattern := range written.Keys() {
		name := written.Get(pattern)
		switch stars := strings.Count(pattern, "*"); {
		case stars > 1 || strings.Count(name.Text, "*") > stars:
			k.findings = append(k.findings, finding.Errorf(rule.DocsConfig, written.KeyPos(pattern), "%s: %s has too many *", pattern, name.Text).
				WithFix("A pattern may have one *. The schema's name may then repeat it."))
		case strings.Contains(name.Text, "*") || k.pageSchema(name) != nil:
			rules = append(rules, literalRule{pattern, name.Text})
		}
	}
	return rules
}

// schemaName returns the name that the rule gives for a type or a function, or "". A dotted name also
// matches by its end, so that spec.defineView is defineView.
func (r literalRule) schemaName(name string) string {
	prefix, suffix, isWild := strings.Cut(r.pattern, "*")
	for more := name != ""; more; _, name, more = strings.Cut(name, ".") {
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		matched, hasSuffix := strings.CutSuffix(rest, suffix)
		if hasPrefix && hasSuffix && isWild == (matched != "") && !strings.Contains(matched, ".") {
			return strings.Replace(r.schema, "*", matched, 1)
		}
	}
	return ""
}

// literalTarget returns what the page's rules bind a literal to, or nil. A * does not match a name that
// the fence itself declares.
func (fc *fenceCheck) literalTarget(l literal.Literal, declared map[string]bool) *target {
	for _, r := range fc.page.literals {
		name := l.Type
		if r.schemaName(name) == "" && r.pattern != "*" {
			name = l.Callee
		}
		schemaName := r.schemaName(name)
		if first, _, _ := strings.Cut(name, "."); schemaName == "" || declared[first] && strings.Contains(r.pattern, "*") {
			continue
		}
		// Several files may have a schema of that name. The literal may be any of them.
		schemas := slices.Clone(fc.names.schemas[schemaName])
		if schemas == nil && strings.ContainsAny(schemaName, "#[./") {
			if s, problem := fc.listOrSchema(schemaName); problem == nil {
				schemas = []*model.Schema{s}
			}
		}
		if schemas == nil {
			continue
		}
		if name == l.Type {
			for i, s := range schemas {
				schemas[i] = fc.containerOf(l, s)
			}
			if l.List {
				schemaName += "[]"
			}
		}
		return &target{schemas: schemas, label: schemaName, partial: l.Partial, input: true, guessed: strings.Contains(r.pattern, "*")}
	}
	return nil
}

// containerOf returns the schema of a literal whose type is s, or is a list or a map of s.
func (k *checker) containerOf(l literal.Literal, s *model.Schema) *model.Schema {
	if l.List {
		s = k.listOf(s)
	}
	if l.Map {
		s = k.merger.Derive("docs map", s, &model.Schema{Types: wire.Object, AdditionalProperties: s})
	}
	return s
}

// checkScript checks a JavaScript or TypeScript fence.
func (fc *fenceCheck) checkScript() {
	text := literal.Read(fc.fence.Body, literal.Script)
	if fc.bound() {
		if target := fc.target(); target != nil {
			fc.checkBoundScript(text, target)
		}
		return
	}
	literals, declared := text.Literals(), text.Declared()
	for _, l := range literals {
		if target := fc.literalTarget(l, declared); target != nil && !fc.passesOver(l.ShownAsWrong || label.Wrong(fc.fence.Lead)) {
			target.partial = target.partial || l.ShownAsExcerpt
			fc.checkLiteral(text, l, target)
		}
	}
	if len(fc.examples)+len(fc.fatal) > 0 {
		return
	}
	if text.StartsWithValue() {
		fc.checkUnbound(readScript, fc.fence.Body, fc.page.schema != nil)
		return
	}
	fc.uncheckedReason = cmp.Or(fc.uncheckedReason, "the fence has no schema= or operation=, and no literal that literals: binds")
	if fc.page.suggest && len(literals) > 0 && !literals[0].ShownAsWrong && !slices.ContainsFunc(literals[1:], func(l literal.Literal) bool { return !literals[0].Contains(l) }) {
		if value := fc.readLiteral(text, literals[0]); value != nil {
			fc.parts.MarkStrings(value)
			fc.unbound, fc.inProgram, fc.isArgument = []*source.Node{value}, true, literals[0].IsArgument
		}
	}
}

// readLiteral returns nil for a literal that does not parse.
func (fc *fenceCheck) readLiteral(text *literal.Text, l literal.Literal) *source.Node {
	value, _ := text.Value(l, fc.parts) // checkLiteral reports the error, if the literal is bound
	return value
}

func (fc *fenceCheck) checkLiteral(text *literal.Text, l literal.Literal, target *target) {
	fc.extended = true
	value, err := text.Value(l, fc.parts)
	switch {
	case err != nil:
		fc.failSyntax(err)
	case target.guessed && fc.isSomethingElse(value, text.Methods(l), target):
		fc.uncheckedReason = "the literal has little in common with the schema " + target.label
	default:
		fc.checkRoot(value, target)
	}
}

// isSomethingElse reports whether an object has keys that are not even close to a declared one: a method,
// or most of its keys and at least three.
func (fc *fenceCheck) isSomethingElse(value *source.Node, methods []string, target *target) bool {
	return !slices.ContainsFunc(target.schemas, func(s *model.Schema) bool {
		flat := fc.merger.Flat(s)
		declared := fc.merger.Keys(flat)
		foreign := slices.DeleteFunc(value.Keys(), func(key string) bool {
			member := fc.merger.Member(flat, key)
			return slices.Contains(declared, key) || member != nil && !fc.merger.Flat(member).Never || suggest.Closest(key, declared) != ""
		})
		hasMethod := slices.ContainsFunc(methods, func(name string) bool { return slices.Contains(foreign, name) })
		return len(declared) == 0 || !hasMethod && (len(foreign) < 3 || 2*len(foreign) <= len(value.Members))
	})
}

// checkBoundScript applies a marker to a bare literal, or else to the literals of a program that it is about.
func (fc *fenceCheck) checkBoundScript(text *literal.Text, target *target) {
	literals := text.Literals()
	_, err := text.Values(fc.parts)
	switch {
	case err == nil, len(literals) == 0 && text.StartsWithValue():
		fc.checkBound(readScript, fc.fence.Body, target)
	case len(literals) == 0:
		fc.fail(rule.DocsSyntax, problemf("Write one, or mark the fence skip.", "the fence holds no object or list literal"))
	default:
		for _, l := range fc.markedLiterals(text, literals, target) {
			own := *target
			own.partial, own.input = l.Partial, true
			if (l.List && !fc.acceptsList(target) || l.Map && l.Type == fc.nameOf(target.first())) && fc.fence.Key == "" {
				own.schemas = []*model.Schema{fc.containerOf(l, target.first())}
			}
			fc.checkLiteral(text, l, &own)
		}
	}
}

// markedLiterals chooses the literals that a marker is about: those whose type or function has the
// schema's name, or else those that resemble the target, or else the first. Others that are written like
// a chosen one are chosen too.
func (fc *fenceCheck) markedLiterals(text *literal.Text, literals []literal.Literal, target *target) (chosen []literal.Literal) {
	name := cmp.Or(fc.nameOf(target.first()), strings.TrimSuffix(target.label, "[]"))
	isNamed := func(l literal.Literal) bool {
		callee, _, _ := strings.Cut(l.Callee, "Schema.")
		return l.Type == name || strings.HasSuffix(callee, name)
	}
	resembles := func(l literal.Literal) bool {
		value := fc.readLiteral(text, l)
		if value == nil {
			return true
		}
		if fc.fence.Key != "" {
			return value.Get(fc.fence.Key) != nil
		}
		return fc.resembles(value, target)
	}
	wanted := map[literal.Literal]bool{}
	writtenAs := map[string]bool{}
	for _, matches := range []func(literal.Literal) bool{isNamed, resembles, func(l literal.Literal) bool { return l == literals[0] }} {
		for _, l := range literals {
			if matches(l) {
				wanted[l], writtenAs[l.Type+" "+l.Callee] = true, l.Type+l.Callee != ""
			}
		}
		if len(wanted) > 0 {
			break
		}
	}
	for _, l := range literals {
		nested := len(chosen) > 0 && chosen[len(chosen)-1].Contains(l)
		if wanted[l] && !nested || writtenAs[l.Type+" "+l.Callee] {
			chosen = append(chosen, l)
		}
	}
	return chosen
}

func (k *checker) acceptsList(target *target) bool {
	return slices.ContainsFunc(target.schemas, func(s *model.Schema) bool { return k.merger.Types(s)&wire.Array != 0 })
}

// resembles reports whether the target declares at least half of the keys of an object, or of a list's first item.
func (k *checker) resembles(value *source.Node, target *target) bool {
	return slices.ContainsFunc(target.schemas, func(s *model.Schema) bool {
		object, flat := value, k.merger.Flat(s)
		if len(value.Items) > 0 && flat.Item(0) != nil {
			object, flat = value.Items[0], k.merger.Flat(flat.Item(0))
		}
		declared := k.merger.Keys(flat)
		others := slices.DeleteFunc(object.Keys(), func(key string) bool { return slices.Contains(declared, key) })
		return len(object.Members) > 0 && 2*len(others) <= len(object.Members)
	})
}
