package curl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/check/docs/internal/curl"
)

const form = "application/x-www-form-urlencoded"

var commands = map[string]string{
	"curl -sSL -o out.txt -u a:b --max-time 5 h/a":                               "GET h/a",
	"$ curl -XPUT \\\n>   h/a \\  \n>  -d 'x'\nit's done\n$ curl h/b\n{}":        "PUT h/a " + form + " x; GET h/b",
	"me@box:~$ sudo curl -sIX head --url=h/a":                                    "HEAD h/a",
	"curl h/a -H 'content-type: a/b' -d \"{\\\"a\\\": $N, \\\"b\\\": $(date)}\"": `POST h/a a/b {"a": …, "b": …}`,
	`curl h/a --json '{"a": "it'\''s '"$X"'"}'`:                                  `POST h/a application/json {"a": "it's …"}`,
	"curl -G h/a?x=1 --data-urlencode 'q=a b&c' -d n=2 --url-query r=$R":         "GET h/a?x=1&r=…&q=a+b%26c&n=2",
	"curl h/a --json @- <<EOF\n{\"a\": \"$X\\$\"}\nEOF \ncurl h/b":               "POST h/a application/json {\"a\": \"…$\"}\n; GET h/b",
	"cat <<'EOF' | curl h/a --json @- | jq .\n\"$X\"\nEOF\n":                     "POST h/a application/json \"$X\"\n",
	"curl h/a --json \"$(cat <<EOF\n1\nEOF\n)\"":                                 "POST h/a application/json …",
	"echo '[\n1]' | curl h/a --json @-; curl h/b --json @- <<< 2":                "POST h/a application/json [\n1]; POST h/b application/json 2",
	"ID=$(curl h/a | jq .id) && curl -X DELETE \"$API/a/$ID\"":                   "GET h/a; DELETE …/a/…",
	"export API=https://h/v1\ncurl $API/a -d @a.json":                            "POST https://h/v1/a " + form + " …",
	"for i in 1 2; do\n  curl h/a/$i\ndone":                                      "GET h/a/…",
	"curl h/a/<id> -H 'A: <your key>' -T file":                                   "PUT h/a/<id> …",
	"curl h/a -d $'a\\n' --next h/b":                                             "POST h/a " + form + " a\n; GET h/b",
	"curl \"h/a\\\n   ?b=1\" ... $OPTIONS":                                       "GET h/a?b=1 elided",
	"curl h/a?x=$X&y=2 -d a":                                                     "POST h/a?x=…&y=2 " + form + " a",
	"curl h/a \\\n  # the body\n#\n  -d a":                                       "POST h/a " + form + " a elided",
	"curl http://{{< a/b >}}/a":                                                  "GET http://.........../a",
	"sudo docker exec -d app curl h/a":                                           "GET h/a",
	"curl h/a --json '{\n\"a\": \"it's so\",\n\"b\": \"Bob's\"}'":                "POST h/a application/json {\n\"a\": \"its broken at 2",
	"# curl h/a\necho curl h/b\napt install curl":                                "",
	"curl http://h/a -d 'it's'\n":                                                "http://h/a broken at 1",
	"curl http://h/a \\\n -X POST\n -d a":                                        "POST http://h/a broken at 2",
}

func TestRequests(t *testing.T) {
	for text, want := range commands {
		var got []string
		for _, m := range curl.Requests([]byte(text)) {
			words := strings.Fields(m.Method + " " + m.Target + " " + m.Header.Get("Content-Type"))
			if len(m.Body) > 0 {
				words = append(words, string(m.Body))
			}
			if m.Elided {
				words = append(words, "elided")
			}
			if m.Curl.Broken != nil {
				words = append(words, fmt.Sprint("broken at ", m.Curl.Broken.Pos.Line))
			}
			got = append(got, strings.Join(words, " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzRequests checks that each byte of a body has a position in the text.
func FuzzRequests(f *testing.F) {
	for text := range commands {
		f.Add(text)
	}
	f.Add(`curl h/a -F 'a=@f;type=a/b' -F 'b="c"' --form-string d=@e`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range curl.Requests([]byte(text)) {
			if len(m.Body) != len(m.Curl.BodyPositions) || m.BodyPos().Line > 1+strings.Count(text, "\n") {
				t.Errorf("%q: the body %q is at %v", text, m.Body, m.Curl.BodyPositions)
			}
		}
	})
}
