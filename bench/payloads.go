package main

import (
	"context"
	"net/http"
	"strings"
	"time"

	payloads "github.com/charter/charter/bench/generated/payloads/api"
	peer "github.com/charter/charter/bench/generated/payloads/ogenclient"
	ogenpayloads "github.com/charter/charter/bench/generated/payloads/ogenserver"
	"github.com/charter/charter/runtime"
)

// These accept any token, and give the operations that have no body to echo one answer.
type (
	ourPayloads  struct{ payloads.Echo }
	ogenPayloads struct{ ogenpayloads.Echo }
)

var ourToggle, ogenToggle = &payloads.Toggle{Enabled: true}, &ogenpayloads.Toggle{Enabled: true}

func (ourPayloads) AuthenticateBearer(context.Context, string) (bool, error) { return true, nil }
func (ogenPayloads) HandleBearer(ctx context.Context, _ ogenpayloads.OperationName, _ ogenpayloads.Bearer) (context.Context, error) {
	return ctx, nil
}

func (ourPayloads) Search(context.Context, payloads.SearchParams) (*payloads.Toggle, error) {
	return ourToggle, nil
}
func (ogenPayloads) Search(context.Context, ogenpayloads.SearchParams) (*ogenpayloads.Toggle, error) {
	return ogenToggle, nil
}

func (ourPayloads) GetFlag(context.Context, payloads.GetFlagParams) (*payloads.Toggle, error) {
	return ourToggle, nil
}
func (ogenPayloads) GetFlag(context.Context, ogenpayloads.GetFlagParams) (*ogenpayloads.Toggle, error) {
	return ogenToggle, nil
}

func (ourPayloads) DeleteReports(context.Context, payloads.DeleteReportsParams) (*payloads.Toggle, error) {
	return ourToggle, nil
}
func (ogenPayloads) DeleteReports(context.Context, ogenpayloads.DeleteReportsParams) (*ogenpayloads.Toggle, error) {
	return ogenToggle, nil
}

func (ourPayloads) GrantToken(context.Context, *payloads.Grant) (*payloads.Toggle, error) {
	return ourToggle, nil
}
func (ogenPayloads) GrantToken(context.Context, *ogenpayloads.Grant) (*ogenpayloads.Toggle, error) {
	return ogenToggle, nil
}

// ogenToken is the source of a credential for ogen's client.
type ogenToken string

func (t ogenToken) Bearer(context.Context, peer.OperationName) (peer.Bearer, error) {
	return peer.Bearer{Token: string(t)}, nil
}

func callingPayloads(origin string, transport *canned) []comparison {
	plain, token := &http.Client{Transport: transport}, strings.TrimPrefix(request("api-bearer").Headers["Authorization"], "Bearer ")
	a := must(payloads.NewClient(origin, runtime.WithHTTPClient(plain), payloads.WithBearer(token)))
	b := must(peer.NewClient(origin, ogenToken(token), peer.WithClient(plain)))

	const query, secret = `late parcel "north quay"`, "9f2c41d07be3a8565c10e7d94ab2f368"
	since, labels, ids := time.Date(2026, 11, 3, 8, 15, 0, 0, time.UTC), []string{"bug", "help wanted"}, []int64{31, 4159, 26535}
	key, callback := must(runtime.ParseUUID(request("api-cookie").Headers["Idempotency-Key"])), "https://app.example.com/signin/done"
	return []comparison{
		echoing(transport, "api-charge", a.EchoCharge, b.EchoCharge),
		echoing(transport, "api-push", a.EchoPush, b.EchoPush),
		echoing(transport, "api-chat", a.EchoChat, b.EchoChat),
		echoing(transport, "api-chunk", a.EchoChunk, b.EchoChunk),
		echoing(transport, "api-deployment", a.EchoDeployment, b.EchoDeployment),
		echoing(transport, "api-hits", a.EchoHits, b.EchoHits),
		echoing(transport, "api-metrics", a.EchoMetrics, b.EchoMetrics),
		echoing(transport, "api-features", a.EchoFeatures, b.EchoFeatures),
		echoing(transport, "api-records", a.EchoRecords, b.EchoRecords),
		echoing(transport, "api-contacts", a.EchoContacts, b.EchoContacts),
		echoing(transport, "api-config", a.EchoRouting, b.EchoRouting),
		echoing(transport, "api-agenda", a.EchoAgenda, b.EchoAgenda),
		echoing(transport, "api-spans", a.EchoSpans, b.EchoSpans),
		echoing(transport, "api-mail", a.EchoMail, b.EchoMail),
		echoing(transport, "api-book", a.EchoBook, b.EchoBook),
		echoing(transport, "api-product", a.EchoProduct, b.EchoProduct),
		echoing(transport, "api-toggle", a.EchoToggle, b.EchoToggle),
		echoing(transport, "api-login", a.EchoLogin, b.EchoLogin),
		asking(transport, "api-search",
			a.Search, payloads.SearchParams{Q: query, Label: labels, Since: runtime.Some(since), Radius: runtime.Some(2.5)},
			b.Search, peer.SearchParams{Q: query, Label: labels, Since: peer.NewOptDateTime(since), Radius: peer.NewOptFloat64(2.5)}),
		asking(transport, "api-bearer",
			a.GetFlag, payloads.GetFlagParams{Organization: 90417, Flag: "new-checkout"},
			b.GetFlag, peer.GetFlagParams{Organization: 90417, Flag: "new-checkout"}),
		asking(transport, "api-cookie",
			a.DeleteReports, payloads.DeleteReportsParams{
				Day: runtime.DateOf(since), IDs: ids, IdempotencyKey: key, Session: secret,
				Filter: &payloads.DeleteReportsParamsFilter{Owner: runtime.Some("marta"), Draft: runtime.Some(true)},
			},
			b.DeleteReports, peer.DeleteReportsParams{
				Day: since, Ids: ids, IdempotencyKey: [16]byte(key), Session: secret,
				Filter: peer.NewOptDeleteReportsFilter(peer.DeleteReportsFilter{Owner: peer.NewOptString("marta"), Draft: peer.NewOptBool(true)}),
			}),
		asking(transport, "api-token",
			a.GrantToken, &payloads.Grant{GrantType: "authorization_code", Code: secret, ClientID: key, RedirectURI: runtime.Some(callback)},
			b.GrantToken, &peer.Grant{GrantType: "authorization_code", Code: secret, ClientID: [16]byte(key), RedirectURI: peer.NewOptString(callback)}),
	}
}

// asking compares two clients that each send the same values, and get a Toggle back.
func asking[Ours, Peer any](
	transport *canned, name string,
	ours func(context.Context, Ours, ...runtime.CallOption) (*payloads.Toggle, error), ourValues Ours,
	theirs func(context.Context, Peer) (*peer.Toggle, error), theirValues Peer,
) comparison {
	answer := request("api-toggle").Body
	return inProcess(name,
		orBareCall(func() { transport.answer = answer; must(ours(context.Background(), ourValues)) }, transport, "api-toggle", false),
		func() { transport.answer = answer; must(theirs(context.Background(), theirValues)) })
}
