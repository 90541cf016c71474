package bundle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

const problemType = "application/problem+json"

// problemSchema returns the schema of the standard problem, which lists the ledger's codes.
func (w *writer) problemSchema() *source.Node {
	root, _ := source.ParseJSON("", builtin.Schema("problem")) // a test checks that it parses
	root.Members = slices.DeleteFunc(root.Members, func(m source.Member) bool { return m.Key == "$schema" })
	var table strings.Builder
	table.WriteString("\n\n| Code | Status | Title |\n|---|---|---|")
	row := func(name string, status int, title string) {
		fmt.Fprintf(&table, "\n| %s | %s | %s |", tableCell.Replace(name), model.StatusText(status), tableCell.Replace(title))
	}
	for _, code := range runtime.StandardCodes() {
		row(code.Name(), code.Status(), code.Title())
	}
	for _, code := range w.contract.Errors {
		row(code.Code, code.Status, code.Title)
	}
	root.At("/properties/code/description").Text += table.String()
	return object{root}.flag(load.StandardMark, true).Node
}

var tableCell = strings.NewReplacer("|", `\|`, "\n", " ", "<", "&lt;")

// errorCodes lists the contract's codes. It leaves out their owners, which callers do not need.
func (w *writer) errorCodes() *source.Node {
	codes := newObject()
	for _, code := range w.contract.Errors {
		row := newObject()
		if code.Status != 0 {
			row = row.number("status", strconv.Itoa(code.Status))
		}
		codes.set(code.Code, row.text("title", code.Title).text("description", code.Description).Node)
	}
	return codes.Node
}

// addProblemContent adds the standard problem to the content of a response.
func (w *writer) addProblemContent(content object) {
	problem := newObject().text("$ref", schemaPrefix+w.problemName).Node
	for _, media := range content.Members {
		if mediatype.Essence(media.Key) == problemType {
			if own := media.Value.Get("schema"); own != nil {
				written := *own
				*own = *newObject().set("anyOf", list([]*source.Node{&written, problem})).flag(load.StandardMark, true).Node
			}
			return
		}
	}
	content.set(problemType, newObject().set("schema", problem).flag(load.StandardMark, true).Node)
}

// addProblemResponses adds a problem response for each error status that op does not declare.
func (w *writer) addProblemResponses(responses object, op *model.Operation) {
	if responses.Get("default") != nil {
		return
	}
	problem := func(description string) object {
		content := newObject()
		w.addProblemContent(content)
		return newObject().text("description", description).set("content", content.Node).flag(load.StandardMark, true)
	}
	added := map[string]*source.Node{}
	for _, code := range w.contract.Errors {
		status, line := strconv.Itoa(code.Status), fmt.Sprintf("`%s`: %s", code.Code, code.Title)
		switch {
		case code.Status == 0, !slices.ContainsFunc(op.Errors, func(m model.Mention) bool { return m.Name == code.Code }):
		case added[status] != nil:
			added[status].Get("description").Text += "\n\n" + line
		case responses.Get(status) == nil && responses.Get(status[:1]+"XX") == nil:
			added[status] = problem(line).Node
			responses.set(status, added[status])
		}
	}
	for _, status := range []string{"4XX", "5XX"} {
		if responses.Get(status) == nil {
			responses.set(status, w.sharedResponse("StandardProblem", problem("The request failed. The problem's code says why.")))
		}
	}
}
