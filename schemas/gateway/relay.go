package gateway

import (
	"maps"
	"net/http"

	"github.com/charter/charter/schemas/internal/headers"
)

// relay is the writer to which the proxy copies a response. It keeps the service's headers
// apart from the gateway's own, which ReverseProxy would double, or clear after a 1xx response.
type relay struct {
	http.ResponseWriter
	// header has the service's headers until the final status is written, and is then nil.
	header http.Header
	// informs is whether the caller can take a 1xx response, which one that speaks HTTP/1.0 cannot.
	informs bool
}

func (r *relay) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *relay) Header() http.Header {
	if r.header == nil {
		return r.ResponseWriter.Header() // for trailers
	}
	return r.header
}

func (r *relay) WriteHeader(status int) {
	header := r.ResponseWriter.Header()
	if status >= http.StatusOK {
		merge(header, r.header)
		if header["Content-Type"] == nil {
			header["Content-Type"] = nil // net/http would guess one
		}
		r.header = nil
		r.ResponseWriter.WriteHeader(status)
		return
	}
	// net/http sends 100 Continue itself, when the body is first read.
	if r.informs && status != http.StatusContinue {
		own := maps.Clone(header)
		merge(header, r.header)
		r.ResponseWriter.WriteHeader(status)
		clear(header)
		maps.Copy(header, own)
	}
}

const allowOrigin, allowCredentials = "Access-Control-Allow-Origin", "Access-Control-Allow-Credentials"

// merge adds the service's headers to the gateway's. Browsers refuse two answers to CORS. If both allow
// the origin, the gateway's answer is sent if it names the origin, and else the service's.
func merge(own, service http.Header) {
	if own.Get(allowOrigin) == "*" && service[allowOrigin] != nil {
		delete(own, allowOrigin)
	}
	if own[allowOrigin] != nil {
		delete(service, allowOrigin)
		delete(service, allowCredentials)
	}
	headers.Merge(own, service)
}
