package diff

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/markdown"
	"github.com/charter/charter/schemas/report/rule"
)

var changelogSections = []string{"Breaking", "Removed", "Deprecated", "Added", "Changed"}

// maxNames is how many operations or places one item of a changelog names.
const maxNames = 20

// writeChangelog writes release notes for the API's callers.
func (r *Result) writeChangelog(w *bufio.Writer) {
	fmt.Fprintf(w, "# %s\n", markdown.Text(r.changelogTitle()))
	// Callers do not see the server's Go code.
	changes := slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool {
		return c.Rule == rule.GeneratedNameChanged || c.Rule == rule.GeneratedCodeChanged
	})
	// A schema that goes both ways may break in only one, and is then listed as a break alone.
	first := map[string]*Change{} // the breaks come first
	for i := range slices.Backward(changes) {
		first[changes[i].site()] = &changes[i]
	}
	all := entries(changes, func(c *Change) string {
		// Callers look for each deprecated thing by itself.
		if c.Rule == rule.Deprecated || c.Rule == rule.SunsetChanged {
			return cmp.Or(c.place(), c.subject)
		}
		if c.Rule == rule.SchemaRemoved {
			return c.Cause + " schemas"
		}
		return fmt.Sprint(first[c.site()].edit, first[c.site()].Breaking)
	})
	// bySection has the entries of each section, by the operations that they affect.
	bySection, breaks := map[string]map[string][]entry{}, 0
	for _, e := range all {
		if e[0].Breaking {
			e = slices.DeleteFunc(e, func(c *Change) bool { return !c.Breaking })
		}
		section := e.section()
		if bySection[section] == nil {
			bySection[section] = map[string][]entry{}
		}
		bySection[section][e.heading()] = append(bySection[section][e.heading()], e)
		if e[0].Breaking {
			breaks++
		}
	}
	switch {
	case len(all) == 0:
		fmt.Fprint(w, "\nNothing changes for callers.\n")
	case breaks == 0:
		fmt.Fprint(w, "\nNo change breaks callers.\n")
	default:
		fmt.Fprintf(w, "\n%s may break callers.\n", finding.Count(breaks, "change"))
	}
	for _, section := range changelogSections {
		if groups := bySection[section]; groups != nil {
			fmt.Fprintf(w, "\n## %s\n", section)
			writeGroups(w, groups)
		}
	}
}

func (r *Result) changelogTitle() string {
	title := "Changes to " + cmp.Or(r.title, "the schemas")
	if old, now := r.versions[0], r.versions[1]; old != now && old != "" && now != "" {
		title += " from " + old + " to " + now
	}
	return title
}

// These headings follow those of single operations.
const (
	severalOperations = "Several operations"
	noOperation       = "Schemas, error codes and security"
)

func writeGroups(w *bufio.Writer, groups map[string][]entry) {
	var headings []string
	for heading := range groups {
		headings = append(headings, heading)
	}
	// Operations are in the order of their paths.
	order := func(heading string) string {
		_, path, _ := strings.Cut(heading, " ")
		return cmp.Or(map[string]string{severalOperations: "~1", noOperation: "~2"}[heading], path) + " " + heading
	}
	slices.SortFunc(headings, func(a, b string) int { return strings.Compare(order(a), order(b)) })
	for _, heading := range headings {
		fmt.Fprintf(w, "\n### %s\n\n", heading)
		for _, e := range groups[heading] {
			fmt.Fprintf(w, "- %s\n", e.changelogItem())
			if heading == severalOperations {
				fmt.Fprintf(w, "  - In %s.\n", shortList(e.routes(), maxNames))
			}
		}
	}
}

// section goes by the first change, which is a break if any is.
func (e entry) section() string {
	switch c := e[0]; c.Rule {
	case rule.OperationRemoved, rule.WebhookRemoved, rule.ParameterRemoved, rule.ParameterRetired, rule.HeaderRemoved, rule.HeaderRetired,
		rule.PropertyRemoved, rule.PropertyRetired, rule.BodyRemoved, rule.MediaTypeRemoved, rule.StatusRemoved, rule.SchemaRemoved, rule.CodeRemoved:
		return "Removed"
	case rule.Deprecated, rule.SunsetChanged:
		return "Deprecated"
	case rule.OperationAdded, rule.WebhookAdded, rule.ParameterAdded, rule.HeaderAdded, rule.PropertyAdded, rule.PropertyAdmitted,
		rule.BodyAdded, rule.MediaTypeAdded, rule.StatusAdded, rule.SchemaAdded, rule.CodeAdded, rule.CodeListed:
		if !c.Breaking {
			return "Added"
		}
	}
	if e[0].Breaking {
		return "Breaking"
	}
	return "Changed"
}

func (e entry) routes() []string {
	return e.distinct(func(c *Change) (routes []string) {
		for _, op := range c.affected {
			routes = append(routes, markdown.Code(title(op)))
		}
		return routes
	})
}

func (e entry) heading() string {
	const few = 3
	switch routes := e.routes(); {
	case len(routes) == 0:
		return noOperation
	case len(routes) <= few:
		return strings.Join(slices.Sorted(slices.Values(routes)), ", ")
	}
	return severalOperations
}

// place returns the change's subject without its operation.
func (c *Change) place() string {
	i := slices.IndexFunc(c.affected, func(op *model.Operation) bool { return strings.HasPrefix(c.subject+" ", title(op)+" ") })
	if i < 0 {
		return c.subject
	}
	return strings.TrimSpace(strings.TrimPrefix(c.subject, title(c.affected[i])))
}

const closedObject = " to a closed object"

var (
	quotedName = lazyregexp.New(`"([^"\\` + "`" + `]+)"`)
	// authorWords are the parts of messages that speak to the contract's author.
	authorWords = strings.NewReplacer(" without a tombstone, so what callers send in it is dropped silently", "", closedObject, "", ", so clients have no method for it", "")
	statusFirst = lazyregexp.New(`^([1-5][0-9X]{2}|default)\b`)
)

// changelogItem returns the entry as one sentence of Markdown.
func (e entry) changelogItem() string {
	c := e[0]
	text := authorWords.Replace(c.unabridged)
	if c.Breaking && strings.HasSuffix(c.unabridged, closedObject) {
		text += ", which breaks a caller that refuses unknown properties"
	}
	places := e.distinct(func(c *Change) []string { return []string{markdownPlace(c.place())} })
	if places == nil {
		if rest, ok := strings.CutPrefix(text, "it is "); ok {
			text = "the operation is " + rest
		}
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	text = markdown.Text(quotedName.ReplaceAllString(text, "`$1`"))
	if places != nil {
		text = shortList(places, maxNames) + ": " + text
	}
	if c.Breaking && e.section() != "Breaking" {
		text = "**Breaking:** " + text
	}
	// A schema that goes both ways often breaks in only one, and callers need to know which.
	if messages := e.distinct((*Change).brokenMessages); len(messages) == 1 {
		text += " (in " + messages[0] + ")"
	}
	return text + "."
}

// brokenMessages says which messages of its operations a break in a schema is in.
func (c *Change) brokenMessages() (messages []string) {
	if !c.Breaking || c.Role == "" || c.schemas == nil {
		return nil
	}
	for _, op := range c.affected {
		switch {
		case op.CallbackOf == nil && strings.HasPrefix(op.Path, "/"):
			messages = append(messages, string(c.Role)+"s")
		case c.Role == Response:
			messages = append(messages, "webhooks")
		default:
			messages = append(messages, "replies to webhooks")
		}
	}
	return messages
}

// markdownPlace writes a place such as Order.note, 200.items[] or header "X-Trace".
func markdownPlace(place string) string {
	switch {
	case quotedName.MatchString(place):
		return markdown.Text(quotedName.ReplaceAllString(statusFirst.ReplaceAllString(place, "response $1"), "`$1`"))
	case statusFirst.MatchString(place):
		return "response " + markdown.Code(place)
	}
	return markdown.Code(place)
}
