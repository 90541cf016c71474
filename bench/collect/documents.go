package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

// collectDocuments returns each document without white space, needless escapes or needless zeros, and a contract that is inferred from them.
func collectDocuments() map[string][]byte {
	goroot := bytes.TrimSpace(must(exec.Command("go", "env", "GOROOT").Output()))
	files, c := map[string][]byte{}, newContract("Real documents", "3.0.3")
	for _, d := range documents {
		var text []byte
		if strings.HasSuffix(d.file, ".zst") {
			text = must(exec.Command("zstd", "-dc", filepath.Join(string(goroot), "src", d.file)).Output())
		} else {
			text = must(os.ReadFile(d.file))
		}
		value := must(source.ParseJSON(d.file, text))
		trimZeros(value)
		files[d.name+".json"] = value.JSON()
		if d.name == "Escaped" { // which without its escapes is Unicode
			var compact bytes.Buffer
			check(json.Compact(&compact, text))
			files[d.name+".json"] = compact.Bytes()
		}
		set(c.schemas, d.name, infer([]*source.Node{value}))
		c.addEcho(d.name)
	}
	files["openapi.json"] = c.text()
	return files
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
