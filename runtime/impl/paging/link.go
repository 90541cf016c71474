package paging

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// turnByLink takes only the path and the query from a link, so that no request or credential leaves the client's origin.
func (p *pager) turnByLink(r page, sent *http.Request, response *http.Response) (found bool, err error) {
	target := text(r.at(p.Link))
	if strings.EqualFold(p.Link, "Link") {
		target, err = nextLink(strings.Join(r.header["Link"], ","))
	}
	if target == "" {
		return false, err
	}
	link, err := cmp.Or(response.Request, sent).URL.Parse(strings.ReplaceAll(target, " ", "%20"))
	if err != nil {
		return false, errors.New("the link to the next page is not a URL") // its query may hold a key
	}
	// A server behind a proxy often names itself by another origin. With the same path, it still means this list.
	if origin(link) != origin(sent.URL) && link.Path != sent.URL.Path {
		return false, fmt.Errorf("the link to the next page leads to another origin, %s", origin(link))
	}
	link.RawQuery = withoutAdded(link.RawQuery, p.unedited, sent.URL)
	if p.history.repeats(link.RequestURI()) {
		return false, errors.New("the link to the next page has been followed before, so the list would never end")
	}
	p.link = link
	return true, nil
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

func origin(u *url.URL) string {
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPorts[u.Scheme])
}

// withoutAdded removes from a query the keys that credentials and editors added to the last request. They will add them again.
func withoutAdded(query, unedited string, sent *url.URL) string {
	before, _ := url.ParseQuery(unedited) // a malformed pair is in neither
	after := sent.Query()
	return strings.Join(slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		key, _ = url.QueryUnescape(key)
		return after.Has(key) && !before.Has(key)
	}), "&")
}

// The syntax of RFC 8288: a target in angle brackets, and then parameters whose values may be quoted.
var (
	linkTarget    = regexp.MustCompile(`^[\s,;]*<([^>]*)>`)
	linkParameter = regexp.MustCompile(`^\s*;\s*([^\s=;,<]+)\s*(?:=\s*("(?:[^"\\]|\\.)*"|[^;,"]*))?`)
)

// nextLink returns the target with the relation next in a Link header, or "".
func nextLink(header string) (string, error) {
	for strings.Trim(header, " \t,;") != "" {
		target := linkTarget.FindStringSubmatch(header)
		if target == nil {
			return "", errors.New("the Link header is malformed, so it is not known whether the list goes on")
		}
		header = header[len(target[0]):]
		for m := linkParameter.FindStringSubmatch(header); m != nil; m = linkParameter.FindStringSubmatch(header) {
			header = header[len(m[0]):]
			if strings.EqualFold(m[1], "rel") && slices.Contains(strings.Fields(strings.ToLower(strings.Trim(m[2], `"`))), "next") {
				return target[1], nil
			}
		}
	}
	return "", nil
}
