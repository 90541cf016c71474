package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/schemas/contract/source"
)

// document is a JSON file.
type document struct{ name, file string }

// collectDocuments returns each document without white space, needless escapes or needless zeros, and a contract that is inferred from them.
func collectDocuments() map[string][]byte {
	files, c := map[string][]byte{}, newContract("Real documents", "3.0.3")
	for _, s := range sets {
		for _, d := range s.documents {
			name := d.name + ".json"
			if s.heldOut {
				name = filepath.Join(workload.HeldOutFolder, name)
			}
			files[name] = d.collect(c)
		}
	}
	files["openapi.json"] = c.text()
	return files
}

// collect adds the schema and the operation of a document to c, and returns its text.
func (d document) collect(c contract) []byte {
	var text []byte
	if strings.HasSuffix(d.file, ".zst") {
		goroot := bytes.TrimSpace(must(exec.Command("go", "env", "GOROOT").Output()))
		text = must(exec.Command("zstd", "-dc", filepath.Join(string(goroot), "src", d.file)).Output())
	} else {
		text = must(os.ReadFile(d.file))
	}
	value := must(source.ParseJSON(d.file, text))
	trimZeros(value)
	set(c.schemas, d.name, infer([]*source.Node{value}))
	c.addEcho(d.name)
	if d.name == "Escaped" { // which without its escapes is Unicode
		var compact bytes.Buffer
		check(json.Compact(&compact, text))
		return compact.Bytes()
	}
	return value.JSON()
}

var trailingZeros = regexp.MustCompile(`(\.\d+?)0+$`)

func trimZeros(n *source.Node) {
	if n.Is(source.Number) {
		n.Text = trailingZeros.ReplaceAllString(n.Text, "$1")
	}
	for _, m := range n.Members {
		trimZeros(m.Value)
	}
	for _, item := range n.Items {
		trimZeros(item)
	}
}
