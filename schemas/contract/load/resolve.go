package load

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// reference is the text of a $ref, and the resource that it is relative to.
type reference struct {
	from *resource
	text string
}

// refError says why a reference cannot be resolved. Its message is empty if the target
// file cannot be parsed, because that has already been reported.
type refError struct {
	rule         rule.ID
	message, fix string
	// cause is set where many references may fail for one reason, which is then reported once.
	cause string
}

func (l *loader) failRef(at locatedNode, err *refError) {
	if err.message != "" && !l.causes[err.cause] {
		if err.cause != "" {
			setKey(&l.causes, err.cause, true)
		}
		l.fail(cmp.Or(err.rule, rule.RefUnresolved), at, err.fix, "%s", err.message)
	}
}

// hint suggests a name for a broken reference. Only the first few get a hint, because
// thousands of broken references among thousands of names would take quadratic time.
func (l *loader) hint(name string, candidates func() []string) string {
	const maxHints = 200
	l.hintCount++
	if l.hintCount > maxHints {
		return ""
	}
	return suggest.Hint(name, candidates())
}

// maxRefChain bounds a chain of references between things that are not schemas.
const maxRefChain = 64

// follow returns the target of p's $ref, or p itself if it has none. It reports
// a broken reference, and then returns a missing value.
func (l *loader) follow(p locatedNode) locatedNode {
	target, at, err := l.tryFollow(p)
	if err != nil {
		l.failRef(at, err)
	}
	return target
}

// tryFollow is like follow, but returns the error and the broken $ref instead of reporting them.
func (l *loader) tryFollow(p locatedNode) (target, at locatedNode, err *refError) {
	if !p.Get("$ref").Is(source.String) {
		return p, at, nil
	}
	at = p.get("$ref")
	l.refDepth++
	if l.refDepth > maxRefChain {
		err = &refError{rule: rule.RefCycle, message: fmt.Sprintf("the reference %q leads back to itself", at.Text)}
	} else {
		target, err = l.resolve(at, at.Text)
	}
	if err == nil {
		target, at, err = l.tryFollow(target)
	}
	l.refDepth--
	if err != nil {
		p.Node = nil
		return p, at, err
	}
	return target, at, nil
}

// resolve returns the target of one reference.
func (l *loader) resolve(from locatedNode, text string) (locatedNode, *refError) {
	key := reference{from.res, text}
	if target, ok := l.resolved[key]; ok {
		return target, nil
	}
	address, fragment, _ := strings.Cut(text, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	res := from.res
	if address != "" {
		var err *refError
		res, err = l.findResource(from.res, address)
		if err != nil {
			if target := l.child(from.res.file.res.root.get("definitions"), text); target.Node != nil && from.res.file.OpenAPI != "" {
				l.warn(rule.ValueUntidy, from, "Write #/definitions/"+text+".", "%q is not a file, and is read as the definition of that name", text)
				return l.enter(target), nil
			}
			return locatedNode{}, err
		}
	}
	target, err := l.findFragment(res, fragment)
	if err != nil && address == "" && res != res.file.res {
		// Some tools put an $id on inner schemas, but still use "#" for the file's root.
		if target, err := l.findFragment(res.file.res, fragment); err == nil {
			l.warn(rule.ValueUntidy, from, "Remove the $id above it.", "%q is relative to the nearest $id, where it has no target; it is read from the file's root", text)
			return target, nil
		}
	}
	if err != nil && fragment != "" && fragment[0] != '/' && strings.Contains(fragment, "/") {
		if target, err := l.findFragment(res, "/"+fragment); err == nil {
			l.warn(rule.ValueUntidy, from, "Write #/"+fragment+".", "the pointer in %q does not start with a slash, and is read as if it did", text)
			return target, nil
		}
	}
	if err == nil {
		l.resolved[key] = target
	}
	return target, err
}

// findFragment returns the value that a pointer or an anchor names in res.
func (l *loader) findFragment(res *resource, fragment string) (locatedNode, *refError) {
	if target, ok := res.anchors[fragment]; ok {
		return target, nil
	}
	if fragment != "" && fragment[0] != '/' {
		fix := ""
		if strings.Contains(fragment, "/") {
			fix = fmt.Sprintf("A pointer starts with a slash: #/%s.", fragment)
		}
		return locatedNode{}, &refError{message: fmt.Sprintf("%s has no anchor %q", res.root.key.File, fragment), fix: fix}
	}
	p := res.root
	for _, token := range source.Tokens(fragment) {
		child := l.child(p, token)
		if child.Node == nil && p.Get("$ref").Is(source.String) {
			// As in components: {schemas: {$ref: index.yaml}}.
			target, _, _ := l.tryFollow(p)
			child = l.child(target, token)
		}
		if child.Node == nil && fragment == "/" {
			break
		}
		if child.Node == nil {
			return child, &refError{message: fmt.Sprintf("%s has nothing at #%s", res.root.key.File, fragment), fix: l.hint(token, p.Keys)}
		}
		p = l.enter(child)
	}
	return p, nil
}

// child follows one token of a pointer, in constant time even for a large object.
func (l *loader) child(p locatedNode, token string) locatedNode {
	const maxLinearSearch = 32
	switch {
	case p.Is(source.Array) && p.Child(token) != nil:
		i, _ := strconv.Atoi(token) // Child has checked it
		return p.item(p.pointer(), i)
	case p.Node == nil || len(p.Members) <= maxLinearSearch:
		return p.get(token)
	}
	index := l.keyIndexes[p.Node]
	if index == nil {
		index = make(map[string]int, len(p.Members))
		for i, m := range p.Members {
			index[m.Key] = i
		}
		l.keyIndexes[p.Node] = index
	}
	if i, ok := index[token]; ok {
		return p.member(p.pointer(), p.Members[i])
	}
	return locatedNode{}
}

// findResource returns the resource at an address. Nothing here reaches the network.
func (l *loader) findResource(from *resource, address string) (*resource, *refError) {
	u := resolveURL(from.url, address)
	id := u.String()
	if l.ids[id] != nil {
		return l.resourceByID(from, id)
	}
	if name, ok := l.mappedPath(id); ok {
		return l.openResource(from, name, u)
	}
	if res := l.metaResource(id); res != nil {
		return res, nil
	}
	problem := &refError{rule: rule.RefRemote, cause: id, message: fmt.Sprintf("no file of the project has the $id %s, and charter never fetches a URL", id),
		fix: "Save the file in the project and refer to its path, or map the URL to a folder with --map or with map in charter.yaml."}
	// A schema whose $id is a URL still finds the files beside it by their paths.
	if beside := resolveURL(fileURL(from.file.path), address); beside.Scheme == "file" && beside.Host == "" {
		res, err := l.openResource(from, filePath(beside), beside)
		if err == nil || err.message == "" {
			return res, err
		}
		problem = err
	}
	l.searchProject(from, id)
	if l.ids[id] != nil {
		return l.resourceByID(from, id)
	}
	return nil, problem
}

// resourceByID chooses among the resources that have one $id.
func (l *loader) resourceByID(from *resource, id string) (*resource, *refError) {
	all := l.ids[id]
	if i := slices.IndexFunc(all, func(res *resource) bool { return res.file == from.file }); i >= 0 {
		return all[i], nil
	}
	for _, other := range all[1:] {
		if !bytes.Equal(all[0].root.JSON(), other.root.JSON()) {
			return nil, &refError{rule: rule.RefAmbiguous, fix: "Give each its own $id, or refer to one by its path.",
				message: fmt.Sprintf("different schemas in %s and %s have the same $id", all[0].file.File, other.file.File)}
		}
	}
	return all[0], nil
}

// mappedPath returns the path that the longest mapped prefix gives to a URL.
func (l *loader) mappedPath(id string) (name string, ok bool) {
	longest := -1
	for prefix, dir := range l.Map {
		if rest, found := strings.CutPrefix(id, prefix); found && len(prefix) > longest {
			if decoded, err := url.PathUnescape(rest); err == nil {
				rest = decoded
			}
			longest, name = len(prefix), filepath.Join(l.abs(dir), filepath.FromSlash(rest))
		}
	}
	return name, longest >= 0
}

func (l *loader) openResource(from *resource, name string, reachedBy *url.URL) (*resource, *refError) {
	f, err := l.open(name, reachedBy)
	if err != nil {
		return nil, err
	}
	if f.Root == nil {
		return nil, &refError{}
	}
	return l.root(f, dialect{Dialect: from.dialect.Dialect, ofOpenAPI: !from.isPlainJSONSchema()}).res, nil
}

// searchProject opens the files that may have an $id: first the sources, and only
// then the project's other files, which are listed once.
func (l *loader) searchProject(from *resource, id string) {
	for _, f := range l.opened {
		if f.res == nil && (f.Root.Get("$id") != nil || f.Root.Get("$defs") != nil || f.Root.Get("definitions") != nil) {
			l.root(f, dialect{Dialect: l.Dialect})
		}
	}
	if l.ids[id] != nil {
		return
	}
	if l.pathsByID == nil {
		l.pathsByID = map[string][]string{}
		if l.FS != nil {
			l.listIDs(l.FS, l.Root)
		}
		for _, dir := range l.searchFolders {
			l.listIDs(os.DirFS(dir), dir)
		}
	}
	for _, name := range l.pathsByID[id] {
		_, _ = l.openResource(from, name, fileURL(name)) // the caller checks l.ids for the result
	}
}

// listIDs records the $id at the root of each document under a folder. It skips
// files that cannot be read.
func (l *loader) listIDs(fsys fs.FS, dir string) {
	const maxEntries = 100_000
	entries := 0
	_ = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, _ error) error {
		entries++
		switch {
		case entry == nil || entries > maxEntries:
			return fs.SkipAll
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || !isDocumentFile(name):
			return nil
		}
		abs := filepath.Join(dir, filepath.FromSlash(name))
		data, _ := l.read(abs)
		if text := source.Text(data); bytes.Contains(text, []byte("$id")) || bytes.Contains(text, []byte("$schema")) || bytes.Contains(text, []byte("$self")) {
			root, _ := source.Parse(name, text)
			if id, _, _ := strings.Cut(cmp.Or(root.Get("$id").Str(), root.Get("id").Str(), root.Get("$self").Str()), "#"); id != "" {
				id = resolveURL(fileURL(abs), id).String()
				l.pathsByID[id] = append(l.pathsByID[id], abs)
			}
		}
		return nil
	})
}
