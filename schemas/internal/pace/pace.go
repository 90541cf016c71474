// Package pace cuts off a peer that stalls, without a limit on how long an
// honest upload, download or stream may take.
package pace

import (
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// minRate is the bytes a second that a sender must keep up.
	minRate = 1024
	// piece is how much a reader must take within the patience.
	piece = 64 << 10
)

// Writes returns c with writes that fail once its peer has stopped reading for that long.
func Writes(c net.Conn, patience time.Duration) net.Conn { return &conn{c, patience} }

type conn struct {
	net.Conn
	patience time.Duration
}

func (c *conn) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		var n int
		_ = c.SetWriteDeadline(time.Now().Add(c.patience)) // it fails only where the write will
		n, err = c.Conn.Write(p[written:min(written+piece, len(p))])
		written += n
	}
	return written, err
}

// CloseWrite lets net/http deliver a refusal to a caller who is still sending.
func (c *conn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

// Listener applies [Writes] to each connection.
type Listener struct {
	net.Listener
	Timeout time.Duration
}

// Accept returns the next connection.
func (l Listener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return Writes(c, l.Timeout), nil
}

// Bodies makes the reading of a request's body fail once its sender has fallen
// behind 1 KiB a second by the patience. Time in which nobody reads does not count.
func Bodies(next http.Handler, patience time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			b := &body{ReadCloser: r.Body, controller: http.NewResponseController(w), patience: patience, credit: patience}
			b.arm() // for what net/http reads of a body that was refused
			defer b.end()
			paced := *r
			paced.Body, r = b, &paced
		}
		next.ServeHTTP(w, r)
	})
}

type body struct {
	io.ReadCloser
	controller       *http.ResponseController
	patience, credit time.Duration

	// A transport may read on after the handler, when the connection is another request's.
	mu    sync.Mutex
	ended bool
}

func (b *body) arm() time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if !b.ended {
		_ = b.controller.SetReadDeadline(now.Add(b.credit)) // net/http clears it at the body's end
	}
	return now
}

func (b *body) end() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ended = true
}

func (b *body) Read(p []byte) (int, error) {
	started := b.arm()
	n, err := b.ReadCloser.Read(p)
	b.credit = min(b.patience, b.credit-time.Since(started)+time.Duration(n)*time.Second/minRate)
	if err != nil {
		b.end()
	}
	return n, err
}
