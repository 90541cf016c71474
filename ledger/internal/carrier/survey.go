package carrier

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// Candidate is a likely carrier.
type Candidate struct {
	Name  string
	Codes []string

	carrier Carrier
}

var (
	errorName = lazyregexp.New(`(?i)err|problem|fault|fail|exception`)
	codeWord  = lazyregexp.New(`(?i)(code|kind|type|reason|slug|id|key|name|value|err|error)$`)
	// textWord names a field that is mostly for sentences, but holds the codes of some services.
	textWord = lazyregexp.New(`(?i)^(text|msg|message|title|status)$`)
	codeOnly = lazyregexp.New(`(?i)code$`)
)

// Candidates returns the likely carriers, those with the most codes first. Names decide
// what is tried, and the codes that reach it decide what is kept.
func (x *Index) Candidates() []Candidate {
	var all []Candidate
	for _, pkg := range x.program.Packages {
		for members, c := range carriersOf(pkg.Types) {
			if c.pkg() != pkg.Types || c.field != nil && c.typeName.IsAlias() || codeKind(c.valueType()) == 0 || !c.looksLikeCode() {
				continue
			}
			found := x.Find(c).Names()
			if c.field != nil && textWord.MatchString(c.field.Name()) && !mostlyJoined(found) {
				continue
			}
			codes := WithoutText(found)
			if len(codes) > 1 && slices.ContainsFunc(codes, func(code string) bool { return !isStatus(code) && !isSentence(code) }) {
				all = append(all, Candidate{fullName(x.program, pkg.Types, members), codes, c})
			}
		}
	}
	slices.SortFunc(all, func(a, b Candidate) int {
		return cmp.Or(len(b.Codes)-len(a.Codes), a.carrier.rank()-b.carrier.rank(), cmp.Compare(a.Name, b.Name))
	})
	// A constructor's parameter adds nothing to the field that it fills.
	var kept []Candidate
	for _, c := range all {
		covers := func(other Candidate) bool {
			return !slices.ContainsFunc(c.Codes, func(code string) bool { return !slices.Contains(other.Codes, code) })
		}
		if c.carrier.function == nil || !slices.ContainsFunc(kept, covers) {
			kept = append(kept, c)
		}
	}
	return kept
}

// rank orders carriers that have equally many codes. The lowest is the most likely to be the one that all codes pass.
func (c Carrier) rank() int {
	switch {
	case c.function != nil:
		return 3
	case c.field == nil && !c.typeName.IsAlias():
		return 0
	case c.field != nil && program.IsError(c.typeName.Type()):
		return 1
	}
	return 2
}

func (c Carrier) looksLikeCode() bool {
	switch {
	case c.function != nil:
		results := c.function.Signature().Results()
		return codeOnly.MatchString(c.function.Signature().Params().At(c.parameter).Name()) &&
			(errorName.MatchString(c.function.Name()) || results.Len() == 1 && program.IsError(results.At(0).Type()))
	case c.field != nil:
		return (codeWord.MatchString(c.field.Name()) || textWord.MatchString(c.field.Name())) &&
			(errorName.MatchString(c.typeName.Name()) || program.IsError(c.typeName.Type())) ||
			codeOnly.MatchString(c.field.Name()) && errorName.MatchString(c.field.Name())
	}
	return codeOnly.MatchString(c.typeName.Name()) || errorName.MatchString(c.typeName.Name()) || program.IsError(c.typeName.Type())
}

// WithoutText returns the values of a carrier that are codes.
func WithoutText(values []string) []string {
	if !mostlyJoined(values) {
		return values
	}
	return slices.DeleteFunc(slices.Clone(values), hasSpace)
}

// IsText reports whether a value is a message in a carrier that also holds these codes: it has a space, and they join their words otherwise.
func IsText(value string, codes []string) bool { return hasSpace(value) && mostlyJoined(codes) }

var joinedWords = lazyregexp.New(`[-_.:/]|[a-z][A-Z]|^[0-9]+$`)

// mostlyJoined ignores single words, which also stand beside codes such as "not found".
func mostlyJoined(values []string) bool {
	lead := 0
	for _, value := range values {
		if hasSpace(value) {
			lead--
		} else if joinedWords.MatchString(value) {
			lead++
		}
	}
	return lead > 0
}

func hasSpace(value string) bool { return strings.Contains(value, " ") }

func isSentence(text string) bool {
	return strings.Contains(text, " ") && strings.ToLower(text) != text
}

func isStatus(code string) bool {
	n, err := strconv.Atoi(code)
	return err == nil && n >= 100 && n <= 599
}

// Unemitted returns the constants that look like codes, but whose value nothing emits: those
// that are declared in the same group as a code, with the same type.
func (x *Index) Unemitted(codes *Codes) (unemitted []*types.Const) {
	named := map[token.Pos]bool{}
	for _, code := range codes.ByName {
		for _, mention := range code.Mentions {
			if object := mention.Object(); object != nil {
				named[object.Pos()] = true
			}
		}
	}
	for _, file := range x.program.Files {
		for _, declaration := range file.Syntax.Node().(*ast.File).Decls {
			group := constantsOf(file, declaration)
			first := slices.IndexFunc(group, func(c *types.Const) bool { return named[c.Pos()] })
			if first < 0 || x.program.Shared(file) {
				continue
			}
			for _, c := range group {
				// A constant that is used in its own group is a prefix or a base of the others.
				isPart := slices.ContainsFunc(x.uses[c.Pos()], func(use program.Node) bool {
					return declaration.Pos() <= use.Node().Pos() && use.Node().Pos() < declaration.End()
				})
				if types.Identical(c.Type(), group[first].Type()) && !isPart && valueName(c.Val()) != "" && len(codes.Emissions(valueName(c.Val()))) == 0 {
					unemitted = append(unemitted, c)
				}
			}
		}
	}
	return unemitted
}

func constantsOf(file *program.File, declaration ast.Decl) (all []*types.Const) {
	if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
		for _, spec := range group.Specs {
			for _, name := range spec.(*ast.ValueSpec).Names {
				if c, ok := file.Info.Defs[name].(*types.Const); ok && name.Name != "_" {
					all = append(all, c)
				}
			}
		}
	}
	return all
}
