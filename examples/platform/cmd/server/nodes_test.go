package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/retry"
)

// startPair starts two processes at once on an empty database.
func startPair(t *testing.T, location string) (a, b *node) {
	poll := "20ms"
	if strings.HasPrefix(location, "postgres") {
		poll = "1h" // only a signal can wake the other node
	}
	a, b = newNode(t, secret, "--database", location, "--poll", poll), newNode(t, secret, "--database", location, "--poll", poll)
	start(a, b)
	return a, b
}

func TestConcurrentRegistrationsLeaveOneRow(t *testing.T) {
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		location := kind(t)
		a, b := startPair(t, location)
		outcomes := make([]error, 200)
		var callers sync.WaitGroup
		for i := range outcomes {
			client := []*node{a, b}[i%2].client(fmt.Sprint(i))
			callers.Go(func() {
				_, outcomes[i] = client.RegisterDevice(t.Context(), &api.Registration{Token: "contested", Platform: api.PlatformIOS})
			})
		}
		callers.Wait()

		db := databasetest.Open(t, location)
		if rows := databasetest.Count(t, db, "devices"); rows != 1 {
			t.Fatalf("the token has %d rows", rows)
		}
		losers := 0
		for i, err := range outcomes {
			if err == nil {
				continue
			}
			losers++
			if !errors.Is(err, api.ErrUniqueViolation) {
				t.Errorf("user %d: %v", i, err)
			}
			if databasetest.Count(t, db, `devices WHERE user_id = $1`, fmt.Sprint(i)) > 0 {
				t.Errorf("user %d was refused, and holds the token", i)
			}
		}
		t.Logf("%d of %d lost three times", losers, len(outcomes))
	})
}

// traffic is what writers were told and what a watcher saw.
type traffic struct {
	t  *testing.T
	mu sync.Mutex
	// Each write is to an item of its own.
	acknowledged map[api.Identifier]runtime.Version
	seen         []api.Change
}

// write puts items through a node until ctx ends. A write that a kill cuts off may or may not have happened.
func (tr *traffic) write(ctx context.Context, n *node, writer int) {
	for i := 0; ctx.Err() == nil; i++ {
		client := n.client("writer")
		if client == nil {
			time.Sleep(time.Millisecond)
			continue
		}
		name := api.Identifier(fmt.Sprint(writer, "-", i))
		item, err := client.PutItem(context.WithoutCancel(ctx), api.PutItemParams{Type: "view", Name: name}, &api.ItemWrite{})
		tr.survives(err)
		if err == nil {
			tr.mu.Lock()
			tr.acknowledged[name] = item.Version
			tr.mu.Unlock()
		}
	}
}

// watch follows a node until ctx ends, over as many connections as that takes.
func (tr *traffic) watch(ctx context.Context, n *node) {
	// A node that starts again has another port.
	transport := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		url := n.url.Load()
		if url == nil {
			return nil, errors.New("the node is down")
		}
		host, _, _ := strings.Cut(strings.TrimPrefix(*url, "http://"), "/")
		return new(net.Dialer).DialContext(ctx, network, host)
	}}
	client := n.client("watcher", runtime.WithHTTPClient(&http.Client{Transport: transport}))
	patient := retry.Policy{Attempts: math.MaxInt, Delay: time.Millisecond, MaxDelay: 10 * time.Millisecond}
	events, err := client.WatchItems(ctx, api.WatchItemsParams{Since: runtime.Some[runtime.Version](0)}, retry.Reconnect(patient))
	if err != nil {
		tr.t.Error(err)
		return
	}
	for event, err := range events {
		if err != nil && ctx.Err() == nil {
			tr.t.Error(err)
		}
		if message, ok := event.Data.Value.(*api.EventMessage); ok {
			tr.mu.Lock()
			tr.seen = append(tr.seen, message.Payload)
			tr.mu.Unlock()
		}
	}
}

// survives accepts a broken connection, but not an error response.
func (tr *traffic) survives(err error) {
	if _, refused := errors.AsType[*runtime.ResponseError](err); refused {
		tr.t.Error(err)
	}
}

func (tr *traffic) counts() (acknowledged, seen int) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return len(tr.acknowledged), len(tr.seen)
}

func (tr *traffic) await(wantAcknowledged, wantSeen int) {
	tr.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		acknowledged, seen := tr.counts()
		if acknowledged >= wantAcknowledged && seen >= wantSeen {
			return
		}
		if time.Now().After(deadline) {
			tr.t.Fatalf("%d writes are acknowledged and %d seen, want %d and %d", acknowledged, seen, wantAcknowledged, wantSeen)
		}
	}
}

func TestWatcherSeesEachWriteOnceAcrossKills(t *testing.T) {
	const round = 30 // writes between one kill or restart and the next
	databasetest.Each(t, func(t *testing.T, kind databasetest.Kind) {
		writing, watching := startPair(t, kind(t))
		tr := &traffic{t: t, acknowledged: map[api.Identifier]runtime.Version{}}
		watch, stopWatch := context.WithCancel(t.Context())
		writes, stopWrites := context.WithCancel(watch)
		var writers, watcher sync.WaitGroup
		defer func() { stopWrites(); stopWatch(); writers.Wait(); watcher.Wait() }()
		watcher.Go(func() { tr.watch(watch, watching) })
		for writer := range 4 {
			writers.Go(func() { tr.write(writes, writing, writer) })
		}

		for _, victims := range [][]*node{{writing}, {watching}, {writing, watching}, {}} {
			acknowledged, _ := tr.counts()
			tr.await(acknowledged+round, acknowledged+round)
			for _, n := range victims {
				n.kill()
			}
			if writing.url.Load() != nil {
				acknowledged, _ = tr.counts()
				tr.await(acknowledged+round, 0) // writes go on with no watcher
			}
			start(victims...)
		}
		stopWrites()
		writers.Wait()

		stored, head := storedItems(t, watching.client("reader"))
		tr.await(0, int(head))
		stopWatch()
		watcher.Wait()
		if len(tr.seen) != int(head) || len(stored) != int(head) {
			t.Errorf("%d versions made %d items and %d events", head, len(stored), len(tr.seen))
		}
		for i, change := range tr.seen {
			if change.Version != runtime.Version(i+1) || stored[change.Name] != change.Version {
				t.Fatalf("event %d is version %d of %s, which is stored at %d", i+1, change.Version, change.Name, stored[change.Name])
			}
		}
		for name, version := range tr.acknowledged {
			if stored[name] != version {
				t.Errorf("%s was acknowledged at version %d, and is stored at %d", name, version, stored[name])
			}
		}
		t.Logf("%d writes, of which %d were acknowledged", head, len(tr.acknowledged))
	})
}

// storedItems returns the version of each view, and the organisation's.
func storedItems(t *testing.T, client *api.Client) (map[api.Identifier]runtime.Version, runtime.Version) {
	stored := map[api.Identifier]runtime.Version{}
	for params := (api.ListItemsParams{Type: "view"}); ; {
		page, err := client.ListItems(t.Context(), params)
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range page.Items {
			stored[item.Name] = item.Version
		}
		params.After = page.Next
		if !page.Next.Set {
			return stored, page.Version
		}
	}
}
