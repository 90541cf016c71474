// Command server serves the platform's API.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/auth"
	"github.com/charter/charter/examples/platform/internal/database"
	"github.com/charter/charter/examples/platform/internal/devices"
	"github.com/charter/charter/examples/platform/internal/metadata"
	"github.com/charter/charter/examples/platform/internal/server"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
	"github.com/charter/charter/schemas/viewer"
)

type config struct {
	addr, database string
	poll           time.Duration
	demo           bool
}

func main() {
	var c config
	flag.StringVar(&c.addr, "addr", "127.0.0.1:8080", "the `address` to listen on")
	flag.StringVar(&c.database, "database", "platform.db", "a postgres:// `URL`, or the path of a SQLite file")
	flag.DurationVar(&c.poll, "poll", 5*time.Second, "how often watchers look for writes whose signal was lost")
	flag.BoolVar(&c.demo, "demo", false, "serve the reference page, and print a token and commands to try, with a random key unless $"+auth.KeyVariable+" is set")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	if err := run(ctx, c); err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, c config) error {
	secret := os.Getenv(auth.KeyVariable)
	if secret == "" && c.demo {
		secret = rand.Text() + rand.Text()
	}
	key, err := auth.NewKey(secret)
	if err != nil {
		return err
	}
	db, err := database.Open(ctx, c.database)
	if err != nil {
		return err
	}
	defer db.Close()
	listener, err := net.Listen("tcp", c.addr)
	if err != nil {
		return err
	}
	defer listener.Close()

	items := metadata.New(db, feed.Options{Poll: c.poll})
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { items.Run(ctx) })

	handler := server.New(key, devices.New(db), items, runtime.WithObserver(logRequest))
	origin := "http://" + listener.Addr().String()
	fmt.Println("Serving on", origin)
	if c.demo {
		handler = viewer.Mount(handler, api.OpenAPI(), viewer.WithGoExamples(api.GoExamples()))
		if err := printDemo(origin, key); err != nil {
			return err
		}
	}
	return serve(ctx, listener, handler)
}

// serve answers requests until ctx ends, and then lets the running ones finish.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	host := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      30 * time.Second, // a stream has this long for each message
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- host.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	return errors.Join(host.Shutdown(grace), host.Close())
}

// logRequest logs the route's pattern, since a path may hold a device's id.
func logRequest(r *http.Request, outcome runtime.Outcome) {
	caller, _ := runtime.Principal[auth.Caller](r.Context())
	slog.InfoContext(r.Context(), "request", "route", r.Pattern, "organisation", caller.Organisation,
		"status", outcome.Status, "code", outcome.Code, "duration", outcome.Duration)
}
