package diff

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
)

// mentionIndex holds the words that a page may use to mention a change.
type mentionIndex struct {
	// words are operation IDs, error codes and schemas' names.
	words map[string][]*Change
	// keys are the names of changed properties. They count only together with their schema.
	keys   map[string][]*Change
	routes []knownRoute
}

// knownRoute is a route of either revision. Unchanged routes are included, because a mention belongs
// to the route that matches it best.
type knownRoute struct {
	*model.Operation
	segments []string
	changes  []*Change
}

func newMentionIndex(changes []Change, byOperation map[*model.Operation][]*Change, old, now *model.Contract) *mentionIndex {
	index := &mentionIndex{words: map[string][]*Change{}, keys: map[string][]*Change{}}
	for i := range changes {
		c := &changes[i]
		owner, path := c.splitSubject()
		switch {
		case c.code != "":
			index.words[c.code] = append(index.words[c.code], c)
		case c.schemas != nil && (c.key != "" || path != ""):
			key := c.key
			if key == "" {
				key = path[strings.LastIndex(path, ".")+1:]
			}
			index.keys[key] = append(index.keys[key], c)
		case c.schemas != nil:
			index.words[owner] = append(index.words[owner], c)
		}
	}
	for _, op := range slices.Concat(now.Webhooks, old.Webhooks, now.Operations, old.Operations) {
		index.words[op.ID] = append(index.words[op.ID], byOperation[op]...)
	}
	for _, op := range slices.Concat(now.Operations, old.Operations) {
		path, _, _ := strings.Cut(op.Path, "?")
		for _, prefix := range slices.Compact([]string{op.BasePath, ""}) {
			index.routes = append(index.routes, knownRoute{op, strings.Split(prefix+path, "/"), byOperation[op]})
		}
	}
	return index
}

// splitSubject splits a subject such as Order.items[].id into Order and items.id.
func (c *Change) splitSubject() (owner, path string) {
	owner, path, _ = strings.Cut(strings.ReplaceAll(c.subject, "[]", ""), ".")
	return owner, path
}

// pathPattern matches a path or a URL, with the method before it.
var pathPattern = lazyregexp.New("(?:\\b(GET|PUT|POST|DELETE|PATCH|HEAD|OPTIONS|QUERY)[\\s`*'\"]+|^|[\\s`'\"(*=])(?:https?://[^/\\s]+)?(/[^\\s`'\"?#)*|,]*)")

// mentions returns a reason for the first mention of each thing that changed. shown holds the schemas
// that the page's fences show.
func (index *mentionIndex) mentions(text string, shown map[*model.Schema]bool) (reasons []Reason) {
	names, seen := namesIn(text), map[string]bool{}
	for number, line := range strings.Split(text, "\n") {
		add := func(mention string, changes []*Change) {
			if len(changes) > 0 && !seen[mention] {
				seen[mention], reasons = true, appendReason(reasons, number+1, "the mention of "+mention, changes)
			}
		}
		if len(index.routes) > 0 && strings.Contains(line, "/") {
			for _, match := range pathPattern.FindAllStringSubmatch(line, -1) {
				path := strings.TrimRight(match[2], ".:;")
				add(strings.TrimSpace(match[1]+" "+path), index.ofPath(match[1], path))
			}
		}
		for w := range wordsOf(line) {
			// A name that is also an ordinary word counts only as code.
			if !isOrdinary(w.text) || w.isCode() {
				add(w.text, index.words[w.text])
				add(w.text, index.ofKey(w.text, w.isCode(), names, shown))
			}
		}
	}
	return reasons
}

// ofKey resolves Owner.key, or a bare key in code on a page that names or shows its owner.
func (index *mentionIndex) ofKey(word string, isCode bool, names map[string]bool, shown map[*model.Schema]bool) (changes []*Change) {
	qualifier, _, qualified := strings.Cut(word, ".")
	for _, c := range index.keys[word[strings.LastIndex(word, ".")+1:]] {
		owner, _ := c.splitSubject()
		onPage := names[owner] || slices.ContainsFunc(c.schemas, func(s *model.Schema) bool { return shown[s] })
		if qualified && strings.EqualFold(qualifier, owner) || !qualified && isCode && onPage {
			changes = append(changes, c)
		}
	}
	return changes
}

// ofPath returns the changes to the routes that match a path with the most literal segments.
func (index *mentionIndex) ofPath(method, path string) (changes []*Change) {
	segments, best := strings.Split(path, "/"), 0
	for _, r := range index.routes {
		if len(r.segments) != len(segments) || method != "" && method != r.Method {
			continue
		}
		if score := matchScore(r.segments, segments); score > best {
			best, changes = score, slices.Clone(r.changes)
		} else if score == best && score > 0 {
			changes = append(changes, r.changes...)
		}
	}
	return changes
}

// matchScore counts the literal segments that match. It is 0 if the path does not match the route.
func matchScore(route, path []string) (score int) {
	for i, segment := range route {
		open, end := strings.Index(segment, "{"), strings.LastIndex(segment, "}")
		switch {
		case segment == path[i] && segment != "" && open < 0:
			score++
		case segment == path[i]:
		case open < 0 || path[i] == "" || !strings.HasPrefix(path[i], segment[:open]) || !strings.HasSuffix(path[i], segment[end+1:]):
			return 0
		}
	}
	return score
}
