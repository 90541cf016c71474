package diff

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
)

func TestBrokenArchivesAreNamedWithoutTheirValues(t *testing.T) {
	const good = `{"request": {"method": "GET", "url": "/"}}`
	for text, want := range map[string]string{
		``:                                 "it is not a HAR file: log.entries is not a list",
		`["SECRET"]`:                       "it is not a HAR file: log.entries is not a list",
		`{"log": {"pages": []}}`:           "it is not a HAR file: log.entries is not a list",
		`{"log": {"entries": [` + good:     "entry 2: the file ends too early",
		`{"log": {"entries": []}`:          "the file ends too early",
		`{"log": {"entries": []}} {}`:      "more follows the end of the archive",
		`{"log": {"entries": [{}]}}`:       "entry 1: it lacks request.method or request.url",
		`{"log": {"entries": [{SECRET}]}}`: "entry 1: it is not valid JSON at byte 22",
		`{"log": {"entries": [{"response": {"status": "SECRET"}}]}}`: "entry 1: /log/entries/0/response/status has the wrong type",
	} {
		if err := readHAR(strings.NewReader(text), func(*harEntry) {}); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	endless := io.MultiReader(strings.NewReader(`{"log": {"entries": [{"comment": "`), letters{})
	if err := readHAR(endless, func(*harEntry) {}); err == nil || err.Error() != "entry 1: it is larger than 64 MiB" {
		t.Errorf("an endless entry: got %v", err)
	}
}

type letters struct{}

func (letters) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'a'
	}
	return len(p), nil
}

func FuzzReplay(f *testing.F) {
	shop, err := os.ReadFile("testdata/shop.yaml")
	if err != nil {
		f.Fatal(err)
	}
	open := func(text string) *model.Contract {
		c, _ := load.Bytes("shop.yaml", []byte(text))
		return c
	}
	edits := strings.NewReplacer("maximum: 9", "maximum: 5", "maxLength: 4", "maxLength: 2", "note: {", "note: {deprecated: true, ", "maximum: 100", "maximum: 50, default: 1", "409", "423", ", image/jpeg", "")
	c := compare(open(string(shop)), open(edits.Replace(string(shop))), nil)
	for _, entry := range []string{
		`{"request": {"method": "POST", "url": "http://h/v1/orders", "postData": {"mimeType": "application/json", "text": "{\"quantity\":7,\"note\":\"\",\"payment\":{\"kind\":\"card\",\"last4\":\"123\"}}"}},
		  "response": {"status": 409, "content": {"encoding": "base64", "text": "e30="}}}`,
		`{"request": {"method": "GET", "url": "/v1/orders?limit=70", "cookies": [{"name": "a", "value": "b"}]}, "response": {"status": 200, "content": {"mimeType": "application/json", "text": "[{\"note\":1}]"}}}`,
		`{"request": {"method": "PUT", "url": "/v1/photos", "postData": {"mimeType": "multipart/form-data; boundary=b", "params": [{"name": "file", "fileName": "f", "contentType": "image/png"}]}}}`,
	} {
		f.Add(`{"log": {"entries": [` + entry + `]}}`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c.Report.Checked, c.Report.NotChecked = nil, nil
		if err := c.replay(strings.NewReader(text)); err == nil && c.Traffic.Hit+c.Traffic.Unmatched+c.Traffic.Refused > c.Traffic.Calls {
			t.Errorf("more calls are counted than there are: %+v", c.Traffic)
		}
	})
}
