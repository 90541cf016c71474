package mock_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/serve/mock"
)

func TestABinarySampleIsAFileOfItsType(t *testing.T) {
	for declared, want := range map[string]string{
		"image/png": "image/png", "image/*": "image/png", "image/jpeg": "image/jpeg", "image/gif": "image/gif", "application/pdf": "application/pdf",
		"application/zip": "application/zip", "application/x-gzip": "application/x-gzip", "audio/wave": "audio/wave",
	} {
		document := `{openapi: 3.1.0, info: {title: t, version: "1"}, servers: [{url: /v1}], paths: {/f: {get: {responses: {"200": {description: d,
  content: {"TYPE": {schema: {type: string, format: binary}}}}}}}}}`
		contract, findings := load.Bytes("openapi.yaml", []byte(strings.Replace(document, "TYPE", declared, 1)))
		if findings.Failed() {
			t.Fatal(findings)
		}
		w := send(mock.New(contract, 1).Handler(), "GET /f")
		if got := http.DetectContentType(w.Body.Bytes()); got != want || w.Header().Get("Content-Type") != want {
			t.Errorf("%s: got %s, sent as %s: %.200q", declared, got, w.Header().Get("Content-Type"), w.Body)
		}
	}
}
