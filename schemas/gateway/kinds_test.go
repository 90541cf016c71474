package gateway_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
)

// Each pair is a request with one reading, and a like one that has two.
func TestASecondReadingIsRefused(t *testing.T) {
	const (
		form      = "POST /form\nContent-Type: application/x-www-form-urlencoded"
		multipart = "POST /form\nContent-Type: multipart/form-data; boundary=b"
		raw       = "POST /any\nContent-Type: multipart/form-data; boundary=b"
		anyType   = "PUT /any\nContent-Type: multipart/form-data; boundary=b"
	)
	field := func(name, contentType, text string) string {
		return fmt.Sprintf("--b\r\nContent-Disposition: form-data; name=%q\r\nContent-Type: %s\r\n\r\n%s\r\n--b--\r\n", name, contentType, text)
	}
	file := func(content string) string { return field("file", "image/png", content) }
	large := strings.Repeat("x", 16<<10-90)
	service := listen(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	address := strings.TrimPrefix(proxyTo(t, catalogOf(t, "testdata/kinds.yaml"), service), "http://")
	pairs := [][4]string{
		{"GET /files/a%2Fb/c%2Fd", "", "GET /files/a/b%2F..%2Fc", ""},
		{"GET /list?tags[]=1&tagged=x", "", "GET /list?tags=x", ""},
		{"GET /list?tags[]=1&tags[]=2", "", "GET /list?tags[0]=x", ""},
		{"GET /list?page[number]=1&page=2", "", "GET /list?page[number][]=0", ""},
		{"GET /list?page[numbers]=0", "", "GET /list?[page][number]=0", ""},
		{"GET /list?sort[by]=x", "", "GET /list?sort[by=x", ""},
		{"GET /list?where[age][min]=1", "", "GET /list?WHERE[age][min]=x", ""},
		{"GET /list?ids=1\nX-Original-URL: /list?ids=1", "", "GET /list?ids=1\nX-Original-URL: /list?ids=x", ""},
		{"GET /list", "{ }", "GET /list", "[1]"},
		{raw, field("other", "text/plain", "9"), raw, field("limit", "text/plain", "999")},
		{raw, file(strings.Repeat("x", 300<<10)), raw, field("LIMIT", "text/plain", "999")},
		{raw, "--b\r\nContent-ID: a\r\n\r\n9\r\n--b--", raw, "--b\r\nContent-ID: limit\r\n\r\n999\r\n--b--"},
		{raw, "--b\r\n\r\n9\r\n--b--", raw + "; boundary=c", file("x")},
		{anyType, file("x"), anyType, field("limit", "text/plain", "999")},
		{"GET /list?csv=ab%2Ccd", "", "GET /list?csv=a%2Cb", ""},
		{"GET /list?ids[]=1", "", "GET /list?ids=1&ids[]=2", ""},
		{"GET /list?color=red", "", "GET /list?Color=blue", ""},
		{"GET /list?page[size]=1", "", "GET /list?PAGE[number]=0", ""},
		{"GET /list?sort_by=name", "", "GET /list?sort.by=x", ""},
		{"GET /list\nX-Name: é", "", "GET /list\nX-Name: éé", ""},
		{"GET /list\nX-Name: a", "", "GET /list\nX-Name:\nX-Name:", ""},
		{"GET /list\nCookie: plan=\"free\"", "", "GET /list\nCookie: plan= free", ""},
		{"GET /list\nCookie: other=\"a b\"", "", "GET /list\nCookie: other=\"a; plan=free", ""},
		{"GET /list\nCookie: plan=free; other=\"a", "", "GET /list\nCookie: other=\"a; b=1; plan=free", ""},
		{"GET /rpc?action=read", "", "GET /rpc?action=read&action=erase", ""},
		{form, "role=user&other=1", form, "role=user&limit=999"},
		{form, "csv=ab%2Ccd", form, "csv=a%2Cb"},
		{"POST /form?other=1", "", "POST /form?role=admin", ""},
		{multipart, field("other", "text/plain", "9"), multipart, field("limit", "text/plain", "999")},
		{multipart, field("name", "application/json", "abc"), multipart, field("name", "application/json", `"a"       `)},
		{multipart, field("quoted", "application/json", `"abc"`), multipart, field("quoted", "text/plain", `"a"`)},
		{multipart, field("tags", "application/json", "[]"), multipart, field("tags", "application/json", `["a"]`)},
		{multipart, field("name", "text/plain", "a"), multipart, field("name", "text/plain", "\ufeffa")},
		{multipart, field("_charset_", "text/plain", "UTF-8"), multipart, field("_charset_", "text/plain", "utf-16")},
		{"POST /lines\nContent-Type: application/jsonl", "{}\r\n{}\r\n", "POST /lines\nContent-Type: application/jsonl", "{\"a\":\r{}\r}\n"},
		{"PUT /any\nContent-Type: text/plain", "limit=999", "PUT /any\nContent-Type: application/x-www-form-urlencoded", "limit=999"},
	}
	for n := range 40 { // a delimiter at each place around the end of the scanner's buffer
		pairs = append(pairs, [4]string{multipart, file(large + strings.Repeat("x", n)), multipart, file(large + strings.Repeat("x", n) + "\n--b\n")})
	}
	want(t, "a member", send(t, address, "GET /list?where[age][min]=x", ""), "400 ", "integer")
	for _, c := range pairs {
		want(t, fmt.Sprintf("%s %.200s", c[0], c[1]), send(t, address, c[0], c[1]), "204 ")
		want(t, fmt.Sprintf("%s %.200s", c[2], c[3]), send(t, address, c[2], c[3]), "400 ", "ambiguous")
	}
}

func TestAMultipartBodyWithNoSchemaArrivesWhole(t *testing.T) {
	const head = "POST /any\nContent-Type: multipart/form-data; boundary=b"
	saw := make(recordingShop, 1)
	address := strings.TrimPrefix(proxyTo(t, catalogOf(t, "testdata/kinds.yaml"), listen(t, saw.ServeHTTP), runtime.WithLimits(runtime.Limits{Upload: 400 << 10})), "http://")
	for _, size := range []int{1, 300 << 10} {
		body := strings.Replace(parts("scan"), "300", strings.Repeat("x", size), 1)
		for _, c := range [][2]string{{head, body}, {head + "\nTransfer-Encoding: chunked", chunked(body, "")}} {
			want(t, c[0], send(t, address, c[0], c[1]), "204 ")
			want(t, c[0], saw.last(), "\n\n"+body)
		}
	}
	want(t, "too large", send(t, address, head+"\nTransfer-Encoding: chunked", chunked(strings.Repeat("x", 401<<10), "")), "413 ")
}

func TestAServiceNeedNotHaveAnUndeclaredHEAD(t *testing.T) {
	catalog := catalogOf(t, "testdata/kinds.yaml")
	for status, head := range map[int]string{404: "404 ", 405: "405 ", 501: "501 ", 418: "502 "} {
		address := strings.TrimPrefix(proxyTo(t, catalog, listen(t, answering(status, "text/plain", "no"))), "http://")
		want(t, "HEAD", send(t, address, "HEAD /list\nConnection: close", ""), head)
		want(t, "GET", send(t, address, "GET /list", ""), "502 ")
	}
}

func TestAStreamIsCutAtItsFirstWrongEvent(t *testing.T) {
	const valid, wrong = "data: {\"n\":1}\n\n", "data: {\"n\":\"SECRET\"}\n\n"
	catalog := catalogOf(t, "testdata/kinds.yaml")
	for _, between := range []string{"", "data: [DONE]\n\n", ": problem {}\n\n", "event: ping\n\n", ": comment\n"} {
		for _, last := range []string{wrong, strings.TrimSpace(wrong), strings.ReplaceAll(wrong, "\n", "\r")} {
			address := strings.TrimPrefix(proxyTo(t, catalog, listen(t, answering(200, "text/event-stream", valid+between+last))), "http://")
			want(t, between+last, send(t, address, "GET /events", ""), "200 "+valid, "!SECRET", "(cut off)")
		}
	}
	packed := answering(200, "text/event-stream", gzipped(valid+wrong), "Content-Encoding", "gzip")
	request, _ := http.NewRequest(http.MethodGet, proxyTo(t, catalog, listen(t, packed))+"/events", nil)
	want(t, "compressed", outcome(http.DefaultTransport, request), `{\"n\":1}`, "!SECRET", "unexpected EOF")
}

func TestTheServicesOwnHeaders(t *testing.T) {
	catalog := catalogOf(t, "testdata/kinds.yaml")
	service := listen(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", r.URL.Query().Get("allow"))
		w.Header().Set("Location", strings.ReplaceAll(r.URL.Query().Get("to"), "SELF", r.Host))
		w.WriteHeader(http.StatusNoContent)
	})
	for _, c := range [][]string{
		{origin, "allow=*", "Allow-Origin:[" + origin + "]", "Via:[1.1 charter]"},
		{"*", "allow=" + origin, "Allow-Origin:[" + origin + "]"},
		{"https://other.test", "allow=" + origin, "Allow-Origin:[" + origin + "]"},
		{"*", "to=http://SELF/inner/list", "Location:[http://gateway/list]"},
		{"*", "to=/inner/list", "Location:[/list]"},
		{"*", "to=https://other.test/inner/list", "Location:[https://other.test/inner/list]"},
	} {
		address := proxyTo(t, catalog, service+"/inner", runtime.WithCORS(runtime.CORS{Origins: c[:1]}))
		_, reader := open(t, strings.TrimPrefix(address, "http://"), "GET /list?"+c[1]+"\nOrigin: "+origin)
		got := response(t, reader)
		want(t, c[1], fmt.Sprint(got.Header), c[2:]...)
		got.Body.Close()
	}
}
