// Package bridge holds what package runtime shares with package impl and hides from users.
package bridge

import (
	"net/http"
	"net/url"
	"sync"

	"github.com/charter/charter/runtime/wire"
)

// Code is the representation of runtime.Code. Two codes are equal if their rows are, so contracts that declare a code alike share it.
type Code struct{ row *CodeRow }

// rows maps each CodeRow to the one pointer that stands for it.
var rows sync.Map

// CodeRow is one row of the error ledger.
type CodeRow struct {
	Name   string
	Status int
	Title  string
	// Type is the URI that RFC 9457 names a problem by. NewCode derives it from Name.
	Type string
	// Cache holds what package impl computes from the row.
	Cache *Cache
}

// NewCode returns the code of a row.
func NewCode(row *CodeRow) Code {
	row.Type = "urn:problem-type:" + url.PathEscape(row.Name)
	key := *row
	row.Cache = new(Cache)
	first, _ := rows.LoadOrStore(key, row)
	return Code{first.(*CodeRow)}
}

// Row returns the code's row, which is empty for the zero Code.
func (c Code) Row() *CodeRow {
	if c.row == nil {
		return &CodeRow{Cache: new(Cache)}
	}
	return c.row
}

// DetailsCodec reads and writes the details of a code.
type DetailsCodec struct {
	Schema *wire.Schema
	Field  *wire.Field // or nil
}

// Source gives an embedded error an exported name, without which two packages cannot declare the same struct.
type Source = error

// Server is the representation of runtime.Server.
type Server struct{ handler Handler }

// Handler is what a [Server] passes its calls to.
type Handler interface {
	http.Handler
	EndStreams()
}

// NewServer returns the Server around handler.
func NewServer(handler Handler) *Server { return &Server{handler} }

// Handler returns the handler that was given to [NewServer].
func (s *Server) Handler() Handler { return s.handler }

// The keys of a request's context.
type (
	// ScopeKey finds what the server knows of the request.
	ScopeKey struct{}
	// PrincipalKey finds the authenticated caller.
	PrincipalKey struct{}
)

// Cache stores one value that is computed, on first use, from the struct that embeds it.
type Cache struct {
	once  sync.Once
	value any
}

func (c *Cache) cache() *Cache { return c }

// Cached returns the value in the [Cache] that owner embeds. The first call computes it.
func Cached[T any](owner interface{ cache() *Cache }, compute func() *T) *T {
	c := owner.cache()
	c.once.Do(func() { c.value = compute() })
	return c.value.(*T)
}
