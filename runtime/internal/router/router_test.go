package router

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var routes = []string{
	"GET /", "GET /a/{x}", "GET /a/me", "GET /a/me/", "DELETE /a/{other}", "GET /a/{x}/b", "GET /{x}/b/c", "GET /f/{name}", "GET /f/{name}.{type}",
	"GET /f/{name}.tar.gz", "POST /r/{id}:cancel", "GET /c/{base}...{head}", "GET /é/{x}é", "PUT /q?acl", "PUT /q?kind=b", "GET /q?kind=a", "GET /q",
	"POST /q?only=1", "PATCH /q#one", "PATCH /q#two", "GET /s{?page}",
}

func routerOf(routes []string) *Router {
	r := new(Router)
	for i, route := range routes {
		method, key, _ := strings.Cut(route, " ")
		r.Add(method, key, i)
	}
	return r
}

// route returns the id of a request's route, and the values of its variables.
func route(r *Router, method string, u *url.URL) (int, []string) {
	m := Match{spans: make([]Span, r.maxVariables)} // as after a first request, which takes a slower way
	id := r.Route(&http.Request{Method: method, URL: u}, "", &m)
	return id, m.AppendValues(nil)
}

func TestFind(t *testing.T) {
	r := routerOf(routes)
	for line, want := range map[string]string{
		"GET /": "GET / []", "GET /a/me": "GET /a/me []", "GET /a/%6De": "GET /a/me []", "HEAD /a/me/": "GET /a/me/ []", "GET /a/x/": "", "GET /a/": "", "GET //": "",
		"GET /a/me/b": "GET /a/{x}/b [me]", "DELETE /a/me": "DELETE /a/{other} [me]", "GET /a/b/c": "GET /{x}/b/c [a]",
		"GET /a/x%2Fb": "GET /a/{x} [x%2Fb]", "GET /a/x%2Fb|": "GET /a/{x} [x%2Fb|]", "GET /a/5%25": "GET /a/{x} [5%25]",
		"GET /a/..": "GET /a/{x} [..]", "GET /a/../a/me": "", "GET /a/%2E%2E": "GET /a/{x} [%2E%2E]",
		"GET /f/a": "GET /f/{name} [a]", "GET /f/a.b.c": "GET /f/{name}.{type} [a.b c]", "GET /f/a.tar.gz": "GET /f/{name}.tar.gz [a]", "GET /f/.a": "GET /f/{name} [.a]",
		"POST /r/1:cancel": "POST /r/{id}:cancel [1]", "POST /r/:cancel": "", "GET /c/v1.0...v2.0": "GET /c/{base}...{head} [v1.0 v2.0]",
		"GET /%C3%A9/%2F%c3%a9": "GET /é/{x}é [%2F]", "GET /s?page=1": "GET /s{?page} []",
		"PUT /q?acl=": "PUT /q?acl []", "PUT /q?x=1&kind=b": "PUT /q?kind=b []", "PUT /q": "", "GET /q?kind=a": "GET /q?kind=a []", "GET /q?kind=b": "GET /q []",
		"POST /q": "POST /q?only=1 []", "PATCH /q": "PATCH /q#one []",
	} {
		method, target, _ := strings.Cut(line, " ")
		u, err := url.ParseRequestURI(target)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if id, values := route(r, method, u); id >= 0 {
			got = fmt.Sprint(routes[id], " ", values)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	if got := r.All("/a/me", ""); !slices.Equal(got, []int{2, 1, 4}) {
		t.Errorf("the routes of /a/me are %v", got)
	}
}

func TestAnyPath(t *testing.T) {
	for _, path := range []string{"", "/", "/a", "/a/5%/b"} {
		for method, want := range map[string]int{"POST": 0, "GET": -1} {
			if id, _ := route(AnyPath("POST"), method, &url.URL{Path: path}); id != want {
				t.Errorf("%s %q: got %d, want %d", method, path, id, want)
			}
		}
	}
}

func TestTextOfATemplateIsNoPartOfAnEscape(t *testing.T) {
	routes := []string{"GET /a/{x}5", "GET /a/{x}F", "GET /b/{x}2{y}", "GET /c/{x}%25", "GET /d/{x}{y}"}
	r := routerOf(routes)
	for target, want := range map[string]string{
		"/a/x%25": "", "/a/x%255": "GET /a/{x}5 [x%25]", "/a/x%2F": "", "/a/x%2FF": "GET /a/{x}F [x%2F]",
		"/b/x%2Fy": "", "/b/x2y%2Fz": "GET /b/{x}2{y} [x y%2Fz]", "/c/5%25": "GET /c/{x}%25 [5]", "/d/x%2F": "GET /d/{x}{y} [x %2F]",
	} {
		u, err := url.ParseRequestURI(target)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if id, values := route(r, "GET", u); id >= 0 {
			got = fmt.Sprint(routes[id], " ", values)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
}

// A regular expression for each route is the reference.
func FuzzFind(f *testing.F) {
	plain := slices.DeleteFunc(slices.Clone(routes), func(route string) bool { return !strings.HasPrefix(route, "GET") || strings.Contains(route, "?") })
	var patterns []*regexp.Regexp
	for _, route := range plain {
		pattern := regexp.MustCompile(`\\\{\w+\\\}`).ReplaceAllString(regexp.QuoteMeta(route[len("GET "):]), "([^/]+)")
		patterns = append(patterns, regexp.MustCompile("^"+pattern+"$"))
	}
	r, unusual := routerOf(plain), regexp.MustCompile(`%|^$|\x{FFFD}`)
	f.Add("/f/a.b.c")
	f.Add("/c/a......b")
	f.Fuzz(func(t *testing.T, path string) {
		id, values := route(r, "GET", &url.URL{Path: path})
		if unusual.MatchString(path) {
			return
		}
		if id < 0 && slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(path) }) {
			t.Fatalf("%q is not found", path)
		}
		if id >= 0 && !slices.Equal(patterns[id].FindStringSubmatch(path), append([]string{path}, values...)) {
			t.Fatalf("%q is taken for %s with %q", path, plain[id], values)
		}
	})
}

// firstFit is the router's rule, written as a search through all templates. It returns the best that fits, and its values.
func firstFit(templates [][]string, segments []string) (best int, values []string) {
	best = -1
	var bestRanks []int
	for id, template := range templates {
		var ranks []int
		var found []string
		for i := 0; i < len(template) && len(template) == len(segments); i++ {
			suffix, isTemplate := strings.CutPrefix(template[i], "{x}")
			if name, ok := strings.CutSuffix(segments[i], suffix); isTemplate && ok && name != "" {
				ranks, found = append(ranks, 100-len(suffix)), append(found, name)
			} else if unescape(template[i]) == unescape(segments[i]) {
				ranks = append(ranks, 0)
			}
		}
		if len(ranks) == len(segments) && (best < 0 || slices.Compare(ranks, bestRanks) < 0) {
			best, bestRanks, values = id, ranks, found
		}
	}
	return best, values
}

// The segments have the lengths, and the differences, at which reading by words could go wrong.
func TestRouteFindsTheFirstFit(t *testing.T) {
	words := []string{
		"", "a", "b", "a\x00", "abcd", "abcdefg", "abcdefgh", "abcdefghi", "Abcdefghi", "abcdefgh1234567", "abcdefgh12345678", "12345678abcdefgh",
		"abcdefgh12345678x", "a%2Fb", "%61", "%2561", "a.b", "abcdefgh.b", ".", "é",
	}
	found := 0
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from []string) (segments []string) {
			for range 1 + random.IntN(3) {
				segments = append(segments, from[random.IntN(len(from))])
			}
			return segments
		}
		r, templates := new(Router), make([][]string, 60)
		for id := range templates {
			templates[id] = pick(slices.Concat(words, slices.Repeat([]string{"{x}", "{x}.b"}, 4), []string{"{x}bcdefghi", "{x}h12345678", "{x}H12345678", "{x}"}))
			r.Add("GET", "/"+strings.Join(templates[id], "/"), id)
		}
		for range 200 {
			segments := pick(words)
			path := "/" + strings.Join(segments, "/")
			u := &url.URL{Path: unescape(path)}
			if u.Path != path {
				u.RawPath = path
			}
			id, values := route(r, "GET", u)
			if wantID, want := firstFit(templates, segments); id != wantID || !slices.Equal(values, want) || r.Find("GET", path, "") != id {
				t.Fatalf("seed %d, %q: got %d %q, want %d %q", seed, path, id, values, wantID, want)
			}
			if id >= 0 {
				found++
			}
		}
	}
	if found < 10000 {
		t.Errorf("only %d paths were found", found)
	}
}

func TestManyLiteralsThatStartAlike(t *testing.T) {
	routes := []string{"GET /{x}"}
	for i := range 100 {
		routes = append(routes, fmt.Sprint("GET /resource", i))
	}
	r := routerOf(routes)
	for i := range 101 {
		if id, _ := route(r, "GET", &url.URL{Path: fmt.Sprint("/resource", i)}); id != (i+1)%101 {
			t.Errorf("resource%d has the route %d", i, id)
		}
	}
}

func BenchmarkFindAmong750(b *testing.B) {
	var many []string
	for i := range 750 {
		many = append(many, fmt.Sprintf("GET /repos/{owner}/{repo}/part%d/{id}/detail%d", i/10, i%10))
	}
	r, m := routerOf(many), new(Match)
	request := &http.Request{Method: http.MethodGet, URL: &url.URL{Path: "/repos/ann/tools/part70/12/detail9"}}
	for b.Loop() {
		if id := r.Route(request, "", m); id != 709 {
			b.Fatal(id)
		}
	}
}
