package app

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/storage"
)

// service stores invoices as JSON, as a database would.
type service struct {
	rows    map[string]row
	upgrade func(*api.Invoice)
	// keepsOutdated is whether a list has the rows that today's contract refuses.
	keepsOutdated bool
}

type row struct {
	text    string
	version runtime.Version
}

const plain = `{"id":"a","title":"Rent","due":"2030-01-31","memo":"May"}`

func holding(text string) *service { return &service{rows: map[string]row{"a": {text, 7}}} }

func (s *service) load(id string, conditions runtime.Preconditions) (invoice api.Invoice, _ runtime.Version, err error) {
	found, ok := s.rows[id]
	if !ok {
		return invoice, 0, api.ErrResourceNotFound
	}
	if err := conditions.Check(found.version); err != nil {
		return invoice, 0, err
	}
	_, err = storage.Decode([]byte(found.text), &invoice, nil)
	return invoice, found.version, err
}

func (s *service) save(id string, invoice *api.Invoice) (*api.TaggedResponse, error) {
	invoice.ID = runtime.Some(id)
	text, err := invoice.MarshalJSON()
	s.rows[id] = row{string(text), s.rows[id].version + 1}
	return api.TaggedResponse{Body: *invoice}.WithETag(s.rows[id].version.ETag()), err
}

func (s *service) patch(id string, conditions runtime.Preconditions, patch any) (*api.TaggedResponse, error) {
	invoice, _, err := s.load(id, conditions)
	if err != nil {
		return nil, err
	}
	patched, err := storage.MergePatch(&invoice, patch)
	if err != nil {
		return nil, err
	}
	return s.save(id, patched)
}

func (s *service) ListInvoices(context.Context) (list []api.Invoice, _ error) {
	for _, id := range slices.Sorted(maps.Keys(s.rows)) {
		var invoice api.Invoice
		outdated, err := storage.Decode([]byte(s.rows[id].text), &invoice, s.upgrade)
		if err == nil && (outdated == nil || s.keepsOutdated) {
			list = append(list, invoice)
		}
	}
	return list, nil
}

func (s *service) AddInvoice(_ context.Context, body *api.Invoice) (*api.AddInvoiceCreated, error) {
	body.ID = runtime.Some("b")
	return api.AddInvoiceCreated{Body: *body}.WithLocation("/invoices/b").WithXCopies(0).WithXTags([]string{"x", "y"}), nil
}

func (s *service) GetInvoice(_ context.Context, params api.GetInvoiceParams) (*api.TaggedResponse, error) {
	conditions := params.Preconditions()
	conditions.Header = http.Header{"Cache-Control": {"private"}}
	invoice, version, err := s.load(params.ID, conditions)
	// The form with nested literals.
	return &api.TaggedResponse{Headers: api.TaggedHeaders{ETag: version.ETag()}, Body: invoice}, err
}

func (s *service) PutInvoice(_ context.Context, params api.PutInvoiceParams, body *api.Invoice) (*api.TaggedResponse, error) {
	err := params.Preconditions().CheckMissing()
	if found, ok := s.rows[params.ID]; ok {
		err = params.Preconditions().Check(found.version)
	}
	if err != nil {
		return nil, err
	}
	return s.save(params.ID, body)
}

func (s *service) PatchInvoice(_ context.Context, params api.PatchInvoiceParams, body map[string]json.RawMessage) (*api.TaggedResponse, error) {
	return s.patch(params.ID, params.Preconditions(), body)
}

func (s *service) DeleteInvoice(_ context.Context, params api.DeleteInvoiceParams) error {
	_, _, err := s.load(params.ID, params.Preconditions())
	if err == nil {
		delete(s.rows, params.ID)
	}
	return err
}

func (s *service) GetTyped(_ context.Context, params api.GetTypedParams) (*api.Invoice, error) {
	invoice, _, err := s.load(params.ID, params.HTTPPreconditions())
	return &invoice, err
}

func (s *service) PatchTyped(_ context.Context, params api.PatchTypedParams, body *api.PatchTypedRequest) (api.PatchTypedResult, error) {
	saved, err := s.patch(params.ID, params.HTTPPreconditions(), body)
	if err != nil {
		return nil, err
	}
	return &saved.Body, nil
}

// site is a server on loopback, with its client.
type site struct {
	*api.Client
	t   *testing.T
	url string
}

func serve(t *testing.T, s *service, options ...runtime.ServerOption) site {
	return listen(t, api.NewServer(s, append(options, runtime.WithResponseValidation())...))
}

func listen(t *testing.T, handler http.Handler) site {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := api.NewClient(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return site{client, t, server.URL}
}

// send makes a request that the client might refuse to. Each header is "Name: value".
func (s site) send(method, path, body string, headers ...string) (*http.Response, string) {
	s.t.Helper()
	r, _ := http.NewRequest(method, s.url+path, strings.NewReader(body))
	if body != "" {
		r.Header.Set("Content-Type", map[string]string{"PUT": "application/json", "PATCH": "application/merge-patch+json"}[method])
	}
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ":")
		r.Header.Add(name, strings.TrimSpace(value))
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response, string(text)
}

// with returns the plain invoice with further members.
func with(members string) string {
	if members == "" {
		return plain
	}
	return strings.TrimSuffix(plain, "}") + "," + members + "}"
}

func places(violations []runtime.Violation) string {
	var list []string
	for _, v := range violations {
		list = append(list, v.Code+" "+v.Pointer)
	}
	return strings.Join(list, ", ")
}
