package model

import (
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// BasePath returns the path of a server's URL, which may be relative or lack its scheme.
func BasePath(server string) string {
	if i := strings.IndexAny(server, "?#"); i >= 0 {
		server = server[:i]
	}
	first, rest, _ := strings.Cut(server, "/")
	isHost := strings.ContainsAny(first, ".:{") && !isVersion.MatchString(first) || first == "localhost"
	if before, after, ok := strings.Cut(server, "//"); ok && !strings.Contains(before, "/") {
		_, server, _ = strings.Cut(after, "/")
	} else if isHost {
		server = rest
	}
	server = strings.Trim(server, "/")
	if server == "" {
		return ""
	}
	return "/" + server
}

var isVersion = lazyregexp.New(`^v?\d+\.\d+$`)
