package workspace_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/gen/workspace"
)

type object = map[string]any

// randomProject makes contracts from few words, so that names often collide. Each schema and operation has a
// description of its own, by which the test knows it in the generated code.
type randomProject struct {
	*rand.Rand
	marks     int
	documents map[string]object
	sources   []string
}

func (r *randomProject) pick(words string) string {
	list := strings.Fields(words)
	return list[r.IntN(len(list))]
}

func (r *randomProject) mark() string {
	r.marks++
	return fmt.Sprint("mark", r.marks)
}

func (r *randomProject) name() string {
	return r.pick("Order order Order2 OrderLine order_line OrderLineItem OrderKind OrderKindOpen Line Client Handler ErrLocked GetOrderResponse GetOrderParams GetOrderNotFound V1Order PartsOrder")
}

func (r *randomProject) schema(depth int) object {
	s := object{"description": r.mark()}
	switch choice := r.IntN(5); {
	case choice == 0 || depth == 0:
		s["type"], s["enum"] = "string", []string{r.pick("open kind_open line"), r.pick("item kind 2")}
	case choice == 1:
		s["type"], s["items"] = "array", r.schema(depth-1)
	case choice == 2:
		s["oneOf"] = []any{object{"type": "array", "items": r.schema(depth - 1), "description": r.mark()}, object{"type": "integer", "description": r.mark()}}
	default:
		s["type"], s["properties"] = "object", object{r.pick("line kind"): r.schema(depth - 1), r.pick("line_item item"): r.schema(depth - 1)}
	}
	return s
}

func (r *randomProject) freeFile(names string) string {
	for {
		if name := r.pick("./ ./ parts/ old/ a/b/") + r.pick(names) + ".json"; r.documents[path.Clean(name)] == nil {
			return path.Clean(name)
		}
	}
}

// addSource adds a file of schemas, or an OpenAPI document that may refer to a file that is no source.
func (r *randomProject) addSource() {
	file := r.freeFile("v1 v2 a order Order")
	r.sources = slices.Insert(r.sources, r.IntN(len(r.sources)+1), file)
	if r.IntN(3) == 0 {
		r.documents[file] = r.schema(2)
		r.documents[file]["$defs"] = object{r.name(): r.schema(2)}
		return
	}
	r.documents[file] = object{}
	body := r.schema(2)
	if r.IntN(2) == 0 {
		part, name := r.freeFile("parts more other"), r.name()
		r.documents[part], body = object{name: r.schema(2)}, object{"$ref": strings.Repeat("../", strings.Count(file, "/")) + part + "#/" + name}
	}
	content := func(s object) object {
		return object{"description": "A response.", "content": object{"application/json": object{"schema": s}}}
	}
	operation := object{
		"description": r.mark(), "parameters": []any{object{"name": "kind", "in": "query", "schema": r.schema(0)}},
		"responses": object{"200": content(body), "404": content(r.schema(1))},
	}
	if r.IntN(4) > 0 {
		operation["operationId"] = r.pick("getOrder get_order order listLines")
	}
	r.documents[file] = object{
		"openapi": "3.1.0", "info": object{"title": "T", "version": "1"}, "servers": []any{object{"url": "/" + r.mark()}},
		"x-charter-errors": object{r.pick("LOCKED LOCKED_ ORDER"): object{"status": 409}},
		"paths":            object{r.pick("/order /lines"): object{"get": operation}},
		"components":       object{"schemas": object{r.name(): r.schema(2), r.name(): r.schema(1)}},
	}
}

// addSchema adds a named schema to a source.
func (r *randomProject) addSchema() {
	document := r.documents[r.sources[r.IntN(len(r.sources))]]
	named, _ := document["$defs"].(object)
	if named == nil {
		named = document["components"].(object)["schemas"].(object)
	}
	name, s := r.name(), r.schema(2)
	for named[name] != nil {
		name = r.name()
	}
	if r.IntN(5) == 0 {
		s["x-go-name"] = r.pick("Order OrderLine Line")
	}
	named[name] = s
}

func (r *randomProject) write(f folder) {
	all := maps.Clone(r.documents)
	all["charter.yaml"] = object{"sources": r.sources, "generate": object{"runtime": "module"}}
	for name, document := range all {
		text, err := json.Marshal(document)
		f.must(err)
		f.write(files{name: string(text)})
	}
}

var markWord = regexp.MustCompile(`mark\d+|^\w+ is [A-Z_]+,`)

// meanings says what each exported name of the generated package stands for, without the help of ledger/names.txt.
func meanings(f folder) map[string]string {
	found := map[string]string{}
	add := func(name *ast.Ident, kind string, doc *ast.CommentGroup) {
		if name.IsExported() {
			found[name.Name] = kind + " " + markWord.FindString(doc.Text())
		}
	}
	for name, text := range f.all() {
		if path.Dir(name) != "api" || path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		f.must(err)
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				if function.Recv == nil {
					add(function.Name, "func", nil)
				} else if name == "api/client.go" {
					add(ast.NewIdent(function.Name.Name+"()"), "method", function.Doc)
				}
				continue
			}
			for _, spec := range decl.(*ast.GenDecl).Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(spec.Name, "type in "+strings.Replace(name, "aliases", "types", 1), decl.(*ast.GenDecl).Doc)
				case *ast.ValueSpec:
					for i, name := range spec.Names {
						if spec.Type != nil && len(spec.Values) > i {
							add(name, types.ExprString(spec.Type)+" "+types.ExprString(spec.Values[i]), nil)
						} else {
							add(name, "value", spec.Doc)
						}
					}
				}
			}
		}
	}
	return found
}

// TestANameNeverComesToMeanSomethingElse adds a source or a schema to a random project.
func TestANameNeverComesToMeanSomethingElse(t *testing.T) {
	stopped, generated := 0, 0
	for seed := range uint64(120) {
		r := &randomProject{Rand: rand.New(rand.NewPCG(seed, 6)), documents: map[string]object{}}
		f := newFolder(t, files{"go.mod": "module " + module + "\n\ngo 1.26\n"})
		for range 1 + r.IntN(2) {
			r.addSource()
		}
		r.write(f)
		f.gen()
		old := meanings(f)

		[]func(){r.addSource, r.addSchema}[r.IntN(2)]()
		r.write(f)
		before := f.all()
		result, err := workspace.Generate(f.open())
		f.must(err)
		if problems := result.Findings.Errors(); len(problems) > 0 {
			stopped++
			if problems[0].Rule != "name-taken" {
				t.Fatalf("seed %d: %v", seed, problems)
			}
			f.unchangedSince(before)
			// It must have had a reason to stop.
			f.write(files{"ledger/names.txt": ""})
			f.gen()
			if now := meanings(f); !slices.ContainsFunc(slices.Collect(maps.Keys(old)), func(name string) bool { return now[name] != old[name] }) {
				t.Errorf("seed %d: no name changes, but gen says %v", seed, problems)
			}
			continue
		}
		generated++
		now := meanings(f)
		for name, meaning := range old {
			if now[name] != meaning && now[name] != "" {
				t.Errorf("seed %d: %s was %q, and is %q", seed, name, meaning, now[name])
			}
		}
	}
	if stopped < 20 || generated < 20 {
		t.Errorf("gen stopped %d times, and went on %d times", stopped, generated)
	}
}

func TestEditsThatMoveANameOnPurposeAreNotStopped(t *testing.T) {
	const cat, dog = `{"title": "Cat", "type": "object", "required": ["lives"]}`, `{"title": "Dog", "type": "object", "required": ["tricks"]}`
	const line = `{"type": "object", "properties": {"n": {"type": "integer"}}}`
	for name, c := range map[string]struct{ old, now files }{
		"branches are reordered": {files{"s/Pet.json": `{"oneOf": [` + cat + `,` + dog + `]}`}, files{"s/Pet.json": `{"oneOf": [` + dog + `,` + cat + `]}`}},
		"an inline schema is extracted": {
			files{"s/Order.json": `{"properties": {"line": ` + line + `}}`},
			files{"s/Order.json": `{"properties": {"line": {"$ref": "OrderLine.json"}}}`, "s/OrderLine.json": line},
		},
		"the holder is renamed": {files{"s/a/Order.json": line}, files{"s/a/Order.json": `{"x-go-name": "OldOrder", ` + line[1:], "s/Order.json": line}},
		"the newcomer is named": {files{"s/a/Order.json": line}, files{"s/Order.json": `{"x-go-name": "NewOrder", ` + line[1:]}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, c.old)
			f.write(files{"go.mod": "module " + module + "\n\ngo 1.26\n", "charter.yaml": "sources: ['**/*.json']\ngenerate: {runtime: module}"})
			f.gen()
			f.write(c.now)
			f.gen()
			if found := f.stale(); found != nil {
				t.Error(found)
			}
		})
	}
}

func TestTheNamesOfBothBranchesOfAMergeAreKept(t *testing.T) {
	const order = `{"properties": {"state": {"enum": ["open", "on_hold"]}}}`
	f := newFolder(t, files{"go.mod": goMod(module), "charter.yaml": "sources: ['s/*.json']\ngenerate: {runtime: module}", "s/Order.json": order})
	f.gen()
	const lines = "Order s/Order.json#\n\tState /properties/state\n\t\tOnHold value on_hold\n\t\tOpen value open\n"
	f.edit("ledger/names.txt", lines, "<<<<<<< HEAD\nOrderStateOpen s/OrderStateOpen.json#\n=======\n"+lines+">>>>>>> other\n")
	f.write(files{"s/OrderStateOpen.json": `{"type": "string"}`})
	gen := func() (workspace.Result, error) { return workspace.Generate(f.open()) }
	f.refuses(gen, "the Go name OrderStateOpen stands for value open of OrderState")
	f.edit("ledger/names.txt", "\t\tOpen value open\n", "")
	f.gen()
	if text := f.read("ledger/names.txt"); strings.Contains(text, "<<<") {
		t.Error(text)
	}
}
