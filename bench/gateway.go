package main

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/charter/charter/bench/workload"
	server "github.com/charter/charter/schemas/serve"
)

// proxying compares the elapsed time of the same requests through two proxies to one
// upstream. The gateway is all of charter serve: it checks both ways, counts and logs.
// The bare proxy keeps as many idle connections, and is measured with a pool of buffers too.
func proxying() []comparison {
	r := inputNamed("medium").Messages[0]
	upstream := httptest.NewServer(answering(r.Body)) // the servers end with the process
	bare := func(buffers httputil.BufferPool) string {
		proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(upstream.URL)))
		proxy.Transport, proxy.BufferPool = &http.Transport{MaxIdleConnsPerHost: 1024}, buffers
		return httptest.NewServer(proxy).URL
	}

	folder := must(os.MkdirTemp("", "charter-bench-"))
	defer os.RemoveAll(folder)
	contract := filepath.Join(folder, "openapi.yaml")
	check(os.WriteFile(contract, workload.Contract("standard"), 0o600))
	log := slog.New(slog.NewTextHandler(must(os.OpenFile(os.DevNull, os.O_WRONLY, 0)), nil))
	gateway := must(server.Listen(server.Options{Sources: []string{contract}, Addr: "127.0.0.1:0", Proxy: upstream.URL, Log: log, Broken: func(error) {}}))
	go func() { check(gateway.Run(context.Background())) }()

	ours := elapsed("http://"+gateway.Addr, r)
	return []comparison{
		{input: input{name: "medium"}, sides: func() (_, _ work) { return ours, elapsed(bare(nil), r) }},
		{input: input{name: "medium, pooled"}, sides: func() (_, _ work) { return ours, elapsed(bare(new(copyBuffers)), r) }},
	}
}

type copyBuffers struct{ pool sync.Pool }

func (p *copyBuffers) Get() []byte {
	if b, ok := p.pool.Get().(*[32 << 10]byte); ok {
		return b[:]
	}
	return make([]byte, 32<<10)
}

func (p *copyBuffers) Put(b []byte) { p.pool.Put((*[32 << 10]byte)(b)) }

// elapsed returns a function that sends r over several connections, and returns the time for each request.
func elapsed(origin string, r workload.Message) work {
	const connections, count = 16, 250
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	return func() time.Duration {
		var group sync.WaitGroup
		start := time.Now()
		for range connections {
			group.Go(func() {
				for range count {
					response, err := client.Do(newRequest(r, origin))
					check(err)
					n := must(io.Copy(io.Discard, response.Body))
					if check(response.Body.Close()); response.StatusCode != http.StatusOK || n != int64(len(r.Body)) {
						panic(origin + " answered " + response.Status)
					}
				}
			})
		}
		group.Wait()
		return time.Since(start) / (connections * count)
	}
}
