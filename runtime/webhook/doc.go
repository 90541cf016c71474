// Package webhook signs and verifies webhooks and callbacks, and keeps their sender off the internal network.
//
//	keys, err := webhook.ParseKeys(secret)
//	err = sender.OrderShipped(ctx, url, order, webhook.WithSigner(keys.Sign))
//	receiver := api.NewOrderShippedReceiver(handle, webhook.WithVerifier(keys.Verify))
//
// [Keys] follow the Standard Webhooks specification. Any other scheme is a [Signer] and a [Verifier] of your own.
package webhook
