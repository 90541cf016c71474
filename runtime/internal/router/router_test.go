package router

import (
	"fmt"
	"math/rand/v2"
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
		if id, values := r.Find(method, Path(u), u.RawQuery, nil); id >= 0 {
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
		id, values := r.Find("GET", path, "", nil)
		agreeOn(t, r, "GET", path)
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

// agreeOn checks that what FindPlain finds is what Find does, and reports whether it finds anything.
func agreeOn(t *testing.T, r *Router, method, path string) bool {
	var values Variables
	id := r.FindPlain(method, path, &values)
	if wantID, want := r.Find(method, path, "", nil); id >= 0 && (id != wantID || !slices.Equal(values.Append(nil, path), want) || strings.Contains(path, "%")) {
		t.Fatalf("%s %q: FindPlain gives %d %q, and Find %d %q", method, path, id, values.Append(nil, path), wantID, want)
	}
	return id >= 0
}

func TestFindPlainAgreesWithFind(t *testing.T) {
	words := []string{"", "a", "b", "a\x00", "abcdefg", "abcdefgh", "abcdefghi", "abcdefgh12345678", "abcdefgh1234567", "a%2Fb", "%61", "%2561", "a.b", ".", "é"}
	methods := []string{"GET", "GET", "PUT", "HEAD", "QUERY"}
	found := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		pathOf := func(segments []string) (path string) {
			for range 1 + random.IntN(3) {
				path += "/" + segments[random.IntN(len(segments))]
			}
			return path
		}
		r, templates := new(Router), slices.Concat(words, slices.Repeat([]string{"{x}"}, 6), []string{"{x}.b", "a?k"})
		for id := range 60 {
			r.Add(methods[random.IntN(len(methods))], pathOf(templates), id)
		}
		for range 300 {
			if agreeOn(t, r, methods[random.IntN(len(methods))], pathOf(words)) {
				found++
			}
		}
	}
	if found < 3000 {
		t.Errorf("FindPlain has found only %d paths", found)
	}
}

func BenchmarkFindAmong750(b *testing.B) {
	var many []string
	for i := range 750 {
		many = append(many, fmt.Sprintf("GET /repos/{owner}/{repo}/part%d/{id}/detail%d", i/10, i%10))
	}
	r, values := routerOf(many), new(Variables)
	for b.Loop() {
		if id := r.FindPlain("GET", "/repos/ann/tools/part70/12/detail9", values); id != 709 {
			b.Fatal(id)
		}
	}
}
