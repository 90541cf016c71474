package conformance_test

import (
	"compress/gzip"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/serve/mock"
)

// alwaysGzip compresses each body, whatever the request accepts.
func alwaysGzip(h http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		plain := httptest.NewRecorder()
		h.ServeHTTP(plain, r)
		maps.Copy(w.Header(), plain.Header())
		w.Header().Del("Content-Length")
		w.Header().Set("Content-Encoding", "gzip")
		w.WriteHeader(plain.Code)
		packer := gzip.NewWriter(w)
		_, _ = plain.Body.WriteTo(packer)
		packer.Close()
	})
}

func TestACompressedResponseIsJudgedByItsUnpackedBody(t *testing.T) {
	if report := run(t, alwaysGzip(mockHandler(t)), conformance.Options{Write: true}); report.Findings.Count(finding.Note) < len(report.Findings) {
		t.Errorf("a right server has findings: %v", report.Findings)
	}
	wrong := withOverride(mockHandler(t), "GET /v1/orders/{id}", 200, "application/json", `{"id":1}`)
	if report := run(t, alwaysGzip(wrong), conformance.Options{}); !report.Findings.Failed() {
		t.Error("a wrong server passes")
	}
}

func TestAServerOnlyMethodIsNotUndeclared(t *testing.T) {
	contract := shop(t, "operationId: getLabel", "operationId: getLabel\n      x-charter-audience: server-only\n      x-charter-reason: printers")
	document := impl.Document(string(bundle.Document(contract)), string(bundle.Complete(contract)))
	conformance.Test(t, mock.New(contract, 1).Handler(), document, conformance.Options{Write: true})
}
