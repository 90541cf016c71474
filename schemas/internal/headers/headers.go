// Package headers joins the headers that two parties give one response.
package headers

import "net/http"

// single has the response headers that take one value, so that a second line would make them invalid.
var single = map[string]bool{
	"Age": true, "Content-Length": true, "Content-Location": true, "Content-Type": true, "Date": true, "Deprecation": true,
	"Etag": true, "Expires": true, "Last-Modified": true, "Location": true, "Retry-After": true, "Sunset": true,
}

// Merge adds the lines of from to those of into. A header that takes one value is replaced.
func Merge(into, from http.Header) {
	for name, values := range from {
		if single[name] || into[name] == nil {
			into[name] = values
		} else {
			into[name] = append(into[name], values...)
		}
	}
}
