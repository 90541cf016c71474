package conformance

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/curl"
	"github.com/charter/charter/schemas/internal/resource"
)

// maxCurlBody is the size of the largest body that is shown in a curl command.
const maxCurlBody = 16 << 10

// script returns the commands that repeat a sequence, one on a line. It starts with the requests that created
// the items which the sequence needs, and keeps each one's key in a variable.
func script(sequence ...*reply) string {
	var steps []*reply
	var add func(*reply)
	add = func(step *reply) {
		if !slices.Contains(steps, step) {
			for _, it := range step.needs {
				add(it.creation)
			}
			if step.preparation.succeeded() {
				add(step.preparation)
			}
			steps = append(steps, step)
		}
	}
	for _, step := range sequence {
		add(step)
	}
	variables := map[*item]string{}
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = step.curl(variables, "-ig")
		it := step.created
		key := usedKey(it, steps[i+1:])
		if key.Pointer == "" && !key.FromLocation {
			continue
		}
		name := "id" + strconv.Itoa(len(variables)+1)
		if key.FromLocation {
			lines[i] = name + "=$(" + step.curl(variables, "-sg", "-o /dev/null", "-w '%header{location}'") + " | sed 's,.*/,,')"
		} else {
			lines[i] = name + "=$(" + step.curl(variables, "-sg") + " | jq -r " + curl.Quote(jqPath(key.Pointer)) + ")"
		}
		variables[it] = name
	}
	return strings.Join(lines, "\n")
}

// usedKey returns the key by which the first of the steps that names an item does so.
func usedKey(it *item, steps []*reply) resource.Key {
	for _, step := range steps {
		for _, b := range step.bindings {
			if it != nil && b.item == it {
				return b.last()
			}
		}
	}
	return resource.Key{}
}

func jqPath(pointer string) string {
	path := "."
	for _, token := range source.Tokens(pointer) {
		path += "[" + string(wire.AppendString(nil, token)) + "]"
	}
	return path
}

// quotedURL returns the URL as a word of the shell, with variables in place of the keys that have one.
func (r *reply) quotedURL(u *url.URL, variables map[*item]string) string {
	base, query, hasQuery := strings.Cut(u.String(), "?")
	segments := strings.Split(curl.Quote(base+"!"), "/") // the ! forces quotes
	template, _, _ := strings.Cut(r.draft.op.Route.Path, "?")
	patterns, replaced := strings.Split(template, "/"), false
	for i, b := range r.bindings {
		use := r.draft.op.Uses[i]
		name := "{" + r.draft.op.Parameters[use.Params[len(use.Params)-1]].Name + "}"
		at := slices.IndexFunc(patterns, func(pattern string) bool { return strings.Contains(pattern, name) })
		if variable := variables[b.item]; variable != "" && at >= 0 {
			at += len(segments) - len(patterns)
			segments[at], replaced = strings.Replace(segments[at], url.PathEscape(b.last().Value.Text), `'"$`+variable+`"'`, 1), true
		}
	}
	if !replaced {
		return curl.Quote(u.String())
	}
	word := strings.TrimSuffix(strings.TrimSuffix(strings.Join(segments, "/"), "!'")+"'", "''")
	if hasQuery {
		word += curl.Quote("?" + query)
	}
	return word
}

// curl returns the command that repeats the request, with masks for its secrets.
func (r *reply) curl(variables map[*item]string, flags ...string) string {
	request := r.call.request(true)
	command := curl.Command{Flags: flags, Method: request.Method, URL: r.quotedURL(request.URL, variables), Header: request.Header}
	if r.call.certified {
		command.Options = []string{"--cert " + curl.Quote(mask), "--key " + curl.Quote(mask)}
	}
	if request.Host != request.URL.Host {
		request.Header.Set("Host", request.Host)
	}
	if request.ContentLength > maxCurlBody {
		command.Body = []string{fmt.Sprintf("--data-binary @body-of-%d-bytes", request.ContentLength)}
	} else if request.GetBody != nil {
		body, _ := request.GetBody() // it is in memory
		text, _ := io.ReadAll(body)
		command.Body = []string{"--data-raw " + curl.Quote(string(text))}
	}
	return command.Line()
}
