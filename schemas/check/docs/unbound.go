package docs

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// checkUnbound checks each value that has the tag of one of the page's unions against that union, and
// the others against the page's schema.
func (fc *fenceCheck) checkUnbound(read reader, text []byte, mustParse bool) {
	reason := "the fence has no schema= or operation="
	if len(fc.page.unions) == 0 && !mustParse && !fc.page.suggest {
		fc.uncheckedReason = cmp.Or(fc.uncheckedReason, reason)
		return
	}
	values, err := fc.read(read, text)
	for _, root := range values {
		fc.parts.MarkStrings(root)
		value, pointer := fc.unwrap(root)
		u := fc.unionOf(value)
		mustParse = mustParse || u != nil
		switch {
		case err != nil:
		case u != nil:
			fc.checkTagged(value, pointer, u)
		case fc.showsRequest, fc.fence.Language == "http": // the body of a message that has no route
		case fc.page.schema != nil:
			fc.extended = true
			fc.checkRoot(root, fc.page.schema)
		default:
			fc.unbound = append(fc.unbound, root)
		}
	}
	switch {
	case err != nil && mustParse:
		fc.extended = fc.extended || fc.page.schema != nil
		fc.failSyntax(err)
	case err != nil:
		reason += ", and is " + finding.FromParse(err)[0].Message
	case len(fc.page.unions) > 0:
		reason += fmt.Sprintf(", and no object with the tag %q", fc.page.unions[0].key)
	}
	fc.uncheckedReason = cmp.Or(fc.uncheckedReason, reason)
}

// unionOf returns the page's union whose tag key is in value. It prefers a union that has a branch for
// the tag's value.
func (fc *fenceCheck) unionOf(value *source.Node) (found *union) {
	for _, u := range fc.page.unions {
		if fc.parts.Hides(value, u.key) {
			continue
		}
		if u.selected(value) != nil {
			return u
		}
		if value.Get(u.key) != nil {
			found = cmp.Or(found, u)
		}
	}
	return found
}

func (fc *fenceCheck) checkTagged(value *source.Node, pointer string, u *union) {
	if u.selected(value) != nil {
		fc.checkValue(value, pointer, &target{schemas: []*model.Schema{u.schema}})
		return
	}
	tag := value.Get(u.key)
	fix := "The tags are " + strings.Join(u.values, ", ") + ". If the example is about something else, bind it with schema= or mark it skip."
	f := finding.Errorf(rule.DocsSchema, tag.Pos, "the tag %s names no branch of %s", tag.JSON(), cmp.Or(fc.nameOf(u.schema), "the union"))
	f.Fix, f.Pointer = cmp.Or(suggestValue(tag, u.values), fix), pointer+"/"+source.Escape(u.key)
	fc.violations = append(fc.violations, f)
	fc.examples = append(fc.examples, Example{Schema: u.schema, Value: value})
}

// suggestValue suggests the JSON string in texts that is most similar to value.
func suggestValue(value *source.Node, texts []string) string {
	var candidates []string
	for _, text := range texts {
		if value.Kind == source.String && text[0] == '"' {
			candidates = append(candidates, string(wire.Unquote([]byte(text))))
		}
	}
	return suggest.Hint(value.Text, candidates)
}
