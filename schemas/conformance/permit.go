package conformance

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
	"github.com/charter/charter/schemas/report/suggest"
)

func isSafe(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY"}, method)
}

// allows reports whether a method may be sent at all.
func (r *run) allows(method string) bool { return r.Write || isSafe(method) }

// destructiveWords mark a POST or a PUT that removes or ends something, as DELETE does.
var destructiveWords = []string{
	"delete", "remove", "destroy", "purge", "clear", "reset", "truncate", "flush", "wipe", "drop", "erase", "prune", "trash",
	"revoke", "terminate", "shutdown", "quit", "restart", "reboot", "logout", "signout",
}

// destroys reports whether the draft's method, or the operation's name, says that it deletes.
func (d draft) destroys() bool {
	if d.method != d.op.Method || d.method == http.MethodDelete {
		return d.method == http.MethodDelete
	}
	words := resource.Words(d.op.Route.Path[strings.LastIndexAny(strings.TrimSuffix(d.op.Route.Path, "/"), "/}")+1:])
	// A POST to /password-reset-requests creates, whatever else its name says.
	return d.op.Creates == nil && slices.ContainsFunc(append(words, resource.Words(d.op.ID)[0]), func(word string) bool { return slices.Contains(destructiveWords, word) })
}

// isPermitted is the rule that a run changes only what it created or the user named, and deletes only the former.
func (f *filler) isPermitted() bool {
	d, t := f.filled, f.filled.op
	has := func(o origin) bool {
		return slices.ContainsFunc(f.bindings, func(b binding) bool { return b.origin == o })
	}
	switch {
	case isSafe(d.method):
		return true
	case d.destroys() && len(f.bindings) > 0 && f.bindings[len(f.bindings)-1].origin == fromUser && (t.Item != nil || d.method != http.MethodDelete && !f.namesOwn):
		return false
	case matchesAny(t.AllowChanges, t.ID):
		return true
	case f.namesOthers || has(fromList):
		return false
	case f.hasOwnPath():
		// A server may ignore the parents in a path, so the last key must not be a guess at an ID either.
		last := f.bindings[len(f.bindings)-1]
		return last.origin != fromSample || f.isChoice(last)
	case slices.ContainsFunc(f.bindings, func(b binding) bool { return b.origin == fromSample && (!f.isChoice(b) || !f.creates()) }):
		return false
	case d.destroys():
		return f.namesOwn && d.method == t.Method
	case d.method != t.Method:
		return d.method == http.MethodPatch // it has no body, so it asks for no change
	}
	return d.method == http.MethodPost || has(fromUser) && (t.Item != nil || f.isSingleton(t)) || f.namesOwn
}

// isSingleton reports whether an operation is about one thing, and not about a collection with others' items in it.
func (r *run) isSingleton(t *operation) bool {
	return !slices.ContainsFunc(r.graph.SamePath(t.Operation), func(op *resource.Operation) bool { return op.Lists != nil || op.Creates != nil })
}

func (f *filler) hasOwnPath() bool { return slices.ContainsFunc(f.bindings, binding.isOwn) }

func (f *filler) creates() bool {
	t := f.filled.op
	return f.filled.method == http.MethodPost && (t.Creates != nil || t.declares(http.StatusCreated) && !f.filled.destroys())
}

// isChoice reports whether a path parameter selects from a fixed list, and so is no ID.
func (r *run) isChoice(b binding) bool {
	return !slices.ContainsFunc(b.Keys, func(p *model.Parameter) bool {
		return r.Merger.Flat(p.Schema).Enum == nil && r.Merger.Types(p.Schema) != wire.Boolean
	})
}

// isUnguessable reports whether a value is too unusual to be the key of an existing item by chance.
func isUnguessable(value *source.Node) bool {
	if value.Kind == source.Number {
		return len(value.Text) >= 10 && !strings.ContainsAny(value.Text, ".eE")
	}
	return value.Kind == source.String && utf8.RuneCountInString(value.Text) >= 12
}

// cannotNameItem reports whether a value under test is no key of an existing item.
func cannotNameItem(value *source.Node) bool {
	return isUnguessable(value) && value.Text != nilUUID || value.Kind == source.String && strings.ContainsAny(value.Text, "日\\")
}

const nilUUID = "00000000-0000-0000-0000-000000000000"

// fixedValue returns what the user gave for a name, in the form that s accepts, or nil.
func (r *run) fixedValue(name string, s *model.Schema) *source.Node {
	text, given := r.Params[name]
	if !given {
		return nil
	}
	texts, values := &source.Node{Kind: source.Array}, &source.Node{Kind: source.Array}
	for part := range strings.SplitSeq(text, ",") {
		texts.Items = append(texts.Items, resource.Text(part))
		if value := resource.Parse([]byte(part)); value != nil {
			values.Items = append(values.Items, value)
		}
	}
	forms := []*source.Node{resource.Text(text), resource.Parse([]byte(text)), texts}
	if len(values.Items) == len(texts.Items) {
		forms = append(forms, values)
	}
	for _, form := range forms {
		if form != nil && r.graph.Accepts(s, form) {
			return form
		}
	}
	return nil
}

// checkParams refuses a fixed parameter that would have no effect.
func (r *run) checkParams() error {
	var names []string
	fits := map[string]bool{}
	for _, route := range r.Catalog.Routes {
		t := r.operations[r.graph.Operations[route]]
		for i, p := range t.Parameters {
			names, fits[p.Name] = append(names, p.Name), fits[p.Name] || t.fixed[i] != nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		if fit, known := fits[name]; !known {
			return fmt.Errorf("no operation has the parameter %q\n%s", name, suggest.Hint(name, names))
		} else if !fit {
			return fmt.Errorf("the value for the parameter %s is not valid in any operation", name)
		}
	}
	return nil
}
