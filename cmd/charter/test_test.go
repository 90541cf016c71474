package main

import (
	"encoding/xml"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestTestFailsACarelessServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	t.Chdir("../../schemas/testdata")
	var out strings.Builder
	status := run([]string{"test", "shop.yaml", "--url", server.URL, "--operation", "listOrders", "-H", "Authorization: Bearer SECRET"}, nil, &out, &out)
	for _, want := range []string{"shop.yaml:18:", "[violation-accepted]", "/v1/orders?limit=", "-H 'Authorization: REDACTED'", "9 operations outside the filter"} {
		if status != exitFindings || !strings.Contains(out.String(), want) {
			t.Fatalf("status %d, and no %q in:\n%s", status, want, &out)
		}
	}
}

func TestTestFitsCI(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		w.WriteHeader(http.StatusInternalServerError)
	}))
	defer server.Close()
	contract, _ := os.ReadFile("../../schemas/testdata/shop.yaml")
	t.Chdir(t.TempDir())
	test := func(config string, args ...string) (int, string) {
		if err := errors.Join(os.WriteFile("shop.yaml", contract, 0o666), os.WriteFile("charter.yaml", []byte("sources: [shop.yaml]\n"+config), 0o666)); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		return run(append([]string{"test", "--url", server.URL, "--operation", "watchOrders", "--operation", "putLabel"}, args...), nil, &out, &out), out.String()
	}
	var junit struct {
		Cases []struct {
			Name    string    `xml:"name,attr"`
			Failure string    `xml:"failure"`
			Skipped *struct{} `xml:"skipped"`
		} `xml:"testsuite>testcase"`
	}
	status, out := test("", "--format", "junit")
	if err := xml.Unmarshal([]byte(out), &junit); err != nil || status != exitFindings || len(junit.Cases) != 2 || junit.Cases[1].Skipped == nil || !strings.Contains(junit.Cases[0].Failure, "curl ") {
		t.Errorf("status %d, %v:\n%s", status, err, out)
	}
	for _, c := range []struct {
		config string
		args   []string
		status int
		want   string
	}{
		{"", []string{"--format", "json"}, exitFindings, `"operations":{"selected":2,"succeeded":0}`},
		{"rules: {server-error: warning}", nil, exitClean, "not seen"},
		{"rules: {server-error: warning}", []string{"--strict"}, exitFindings, "--strict"},
		{"", []string{"--param", "limt=1"}, exitCouldNotRun, "limit"},
		{"", []string{"--param", "limit=0"}, exitCouldNotRun, "not valid"},
		{"", []string{"--update-baseline"}, exitClean, "known error"},
		{"", nil, exitClean, "known error"},
	} {
		if status, out := test(c.config, c.args...); status != c.status || !strings.Contains(out, c.want) {
			t.Errorf("%s %v: status %d:\n%s", c.config, c.args, status, out)
		}
	}
}
