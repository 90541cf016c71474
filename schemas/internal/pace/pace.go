// Package pace disconnects a peer that stalls, without limiting how long an active upload, download or
// stream may take.
package pace

import (
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// minRate is the lowest allowed upload rate, in bytes per second.
	minRate = 1024
	// chunkSize is how many bytes the peer must read within the timeout.
	chunkSize = 64 << 10
)

// Writes wraps c so that a write fails if the peer stops reading for the timeout.
func Writes(c net.Conn, timeout time.Duration) net.Conn { return &conn{c, timeout} }

type conn struct {
	net.Conn
	timeout time.Duration
}

func (c *conn) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		var n int
		_ = c.SetWriteDeadline(time.Now().Add(c.timeout)) // if this fails, so does the write
		n, err = c.Conn.Write(p[written:min(written+chunkSize, len(p))])
		written += n
	}
	return written, err
}

// CloseWrite lets net/http deliver an error response to a client that is still sending.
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

// Bodies makes reading a request's body fail once the sender is more than timeout behind a rate of 1
// KiB per second. Time counts only while the handler is reading.
func Bodies(next http.Handler, timeout time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			b := &body{ReadCloser: r.Body, controller: http.NewResponseController(w), timeout: timeout, remaining: timeout}
			b.setDeadline() // net/http drains the body of a rejected request, and that needs a deadline too
			defer b.end()
			paced := *r
			paced.Body, r = b, &paced
		}
		next.ServeHTTP(w, r)
	})
}

type body struct {
	io.ReadCloser
	controller         *http.ResponseController
	timeout, remaining time.Duration

	// A transport may keep reading after the handler returns, when the connection already serves another request.
	mu    sync.Mutex
	ended bool
}

func (b *body) setDeadline() time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if !b.ended {
		_ = b.controller.SetReadDeadline(now.Add(b.remaining)) // net/http clears it at the body's end
	}
	return now
}

func (b *body) end() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ended = true
}

func (b *body) Read(p []byte) (int, error) {
	started := b.setDeadline()
	n, err := b.ReadCloser.Read(p)
	b.remaining = min(b.timeout, b.remaining-time.Since(started)+time.Duration(n)*time.Second/minRate)
	if err != nil {
		b.end()
	}
	return n, err
}
