package gateway_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/gateway"
)

var seeds = flag.Uint64("seeds", 1500, "how many random requests each property test sends")

func catalogOf(t *testing.T, file string) *runtime.Catalog {
	t.Helper()
	text, _ := os.ReadFile(file)
	contract, findings := load.Bytes(file, text)
	if err := findings.Err(); err != nil {
		t.Fatal(err)
	}
	return compile.New().Catalog(contract)
}

// proxyTo returns the URL of a gateway to the service at a URL.
func proxyTo(t *testing.T, catalog *runtime.Catalog, service string, options ...guard.Option) string {
	t.Helper()
	upstream, err := gateway.NewUpstream(service, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(upstream.Close)
	return listen(t, upstream.Proxy(catalog, gateway.Options{}, append(options, quiet)...).ServeHTTP)
}

// reading holds the texts of each name in a request.
type reading map[string][]string

// String lists the declared names, and the error if there is one.
func (r reading) String() (text string) {
	for _, name := range []string{"name", "limit", "note", "tag", "X-Tenant", "plan", "role", "count", "label", "error"} {
		text += fmt.Sprintf("%s=%q ", name, r[name])
	}
	return text
}

var leadingDigits = regexp.MustCompile(`^-?[0-9]+`)

// decoded does what a service must do itself: it decodes the cookie, and reads integers as parseInt does.
func (r reading) decoded() reading {
	for i, text := range r["plan"] {
		if plain, err := url.PathUnescape(text); err == nil {
			r["plan"][i] = plain
		}
	}
	for _, name := range []string{"limit", "count"} {
		for i, text := range r[name] {
			r[name][i] = leadingDigits.FindString(strings.TrimSpace(text))
		}
	}
	return r
}

// validated returns the values that charter validates in a request, as a generated server would get them.
func validated(catalog *runtime.Catalog, request string) reading {
	found := reading{}
	add := func(name string, text []byte) {
		var value any
		_ = json.Unmarshal(text, &value)
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			found[name] = append(found[name], fmt.Sprint(item))
		}
	}
	r, _ := http.ReadRequest(bufio.NewReader(strings.NewReader(request))) // the gateway has read it
	impl.NewServer(catalog, func(x *impl.Exchange) {
		var body json.RawMessage
		params := *x.Params(new(json.RawMessage)).(*json.RawMessage)
		x.Body(&body)
		for _, object := range [][]byte{params, body} {
			for name, value := range wire.Members(object) {
				add(string(name), value)
			}
		}
	}, nil, nil).ServeHTTP(httptest.NewRecorder(), r)
	return found
}

// goReader answers with what net/http and encoding/json read.
func goReader(w http.ResponseWriter, r *http.Request) {
	err := r.ParseMultipartForm(1 << 20)
	found := reading(r.Form)
	if malformed := url.EscapeError(""); err != nil && !errors.Is(err, http.ErrNotMultipart) && !errors.As(err, &malformed) {
		found["error"] = []string{err.Error()}
	}
	found["name"] = []string{strings.Split(r.URL.Path, "/")[2]}
	if r.Header["X-Tenant"] != nil {
		found["X-Tenant"] = []string{r.Header.Get("X-Tenant")}
	}
	if cookie, err := r.Cookie("plan"); err == nil {
		found["plan"] = []string{cookie.Value}
	}
	var body struct {
		Role  *string
		Count *float64
		Label []string
	}
	if json.NewDecoder(r.Body).Decode(&body) == nil {
		found["label"] = append(found["label"], body.Label...)
		if body.Role != nil {
			found["role"] = append(found["role"], *body.Role)
		}
		if body.Count != nil {
			found["count"] = append(found["count"], fmt.Sprint(*body.Count))
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(found)
}

func nodeReader(t *testing.T) string {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not on the PATH")
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/reader.js")
	_, _ = node.StdinPipe() // it ends the server if the test is killed
	output, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() })
	port, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal("node did not start: ", err)
	}
	return "http://127.0.0.1:" + strings.TrimSpace(port)
}

// rawClient sends requests as they are written, on one connection for as long as that stays open.
type rawClient struct {
	address string
	conn    net.Conn
	reader  *bufio.Reader
}

func (c *rawClient) do(t *testing.T, request string) (status int, body []byte) {
	t.Helper()
	if c.conn == nil {
		conn, err := net.Dial("tcp", c.address)
		if err != nil {
			t.Fatal(err)
		}
		c.conn, c.reader = conn, bufio.NewReader(conn)
	}
	_ = c.conn.SetDeadline(time.Now().Add(time.Minute))
	fmt.Fprint(c.conn, request)
	got := response(t, c.reader)
	defer got.Body.Close()
	body, _ = io.ReadAll(got.Body)
	if got.Close {
		c.close()
	}
	return got.StatusCode, body
}

func (c *rawClient) close() {
	if c.conn != nil {
		c.conn.Close()
		c.conn = nil
	}
}

func TestServicesReadTheValuesThatWereValidated(t *testing.T) {
	catalog := catalogOf(t, "testdata/readings.yaml")
	for name, start := range map[string]func(*testing.T) string{
		"Go behind the gateway":   func(t *testing.T) string { return proxyTo(t, catalog, listen(t, goReader)) },
		"Node behind the gateway": func(t *testing.T) string { return proxyTo(t, catalog, nodeReader(t)) },
		"Go behind the middleware": func(t *testing.T) string {
			return listen(t, guard.Middleware(catalog, quiet)(http.HandlerFunc(goReader)).ServeHTTP)
		},
	} {
		t.Run(name, func(t *testing.T) {
			client := rawClient{address: strings.TrimPrefix(start(t), "http://")}
			defer client.close()
			unusualPassed, failures := map[string]int{}, 0
			for seed := uint64(0); seed < *seeds && failures < 10; seed++ {
				s := speller{Rand: rand.New(rand.NewPCG(seed, 0)), rarity: 20 + int(seed%4)*25}
				request, mediaType := s.request()
				status, body := client.do(t, request)
				if status/100 == 4 && s.unusual {
					continue
				}
				var got reading
				if err := json.Unmarshal(body, &got); err != nil || status != http.StatusOK {
					t.Errorf("seed %d: %d %s for\n%q", seed, status, body, request)
					failures++
				} else if got["error"] != nil && s.unusual && mediaType == "multipart/form-data" {
					continue // Node.js refuses some forms that RFC 7578 allows, and so reads nothing
				} else if want := validated(catalog, request); got.decoded().String() != want.String() {
					t.Errorf("seed %d: %q\nvalidated %s\nread      %s", seed, request, want, got)
					failures++
				} else if s.unusual {
					unusualPassed[mediaType]++
				}
			}
			t.Log("unusual requests that passed:", unusualPassed)
			if len(unusualPassed) < 3 {
				t.Error("too few requests passed to compare their readings")
			}
		})
	}
}
