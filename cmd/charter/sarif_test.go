package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/source"
)

func TestEveryCommandWritesCompleteSARIF(t *testing.T) {
	root := t.TempDir()
	const contract = `{openapi: 3.1.0, info: {title: T, version: '1'}, components: {schemas: {Old: {type: string, default: 1}}},
  paths: {/a: {get: {operationId: a, responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Old'}}}}}}}}}`
	for name, text := range map[string]string{
		".git/HEAD": "", "svc/charter.yaml": "sources: [old.yaml]", "svc/one.json": "1", "svc/broken.yaml": "[",
		"svc/old.yaml": contract, "svc/new.yaml": strings.ReplaceAll(contract, "Old", "New"),
	} {
		name = filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(root, "svc"))
	for command, uri := range map[string]string{
		"check contract":                 "svc/old.yaml",
		"diff old.yaml new.yaml":         "svc/new.yaml",
		"diff old.yaml broken.yaml":      "svc/broken.yaml",
		"validate old.yaml#Old one.json": "svc/one.json",
		"routes broken.yaml":             "svc/broken.yaml",
	} {
		var out strings.Builder
		run(strings.Fields(command+" --format sarif"), nil, &out, io.Discard)
		log, err := source.ParseJSON("", []byte(out.String()))
		if err != nil {
			t.Fatalf("%s: %v in %s", command, err, &out)
		}
		location, help := log.At("/runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri"), log.At("/runs/0/tool/driver/rules/0/help/text")
		if location == nil || location.Text != uri || help == nil || !strings.HasSuffix(help.Text, ".") {
			t.Errorf("%s: want a result in %s and its rule's help, got %s", command, uri, &out)
		}
	}
}
