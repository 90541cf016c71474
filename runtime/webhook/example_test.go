package webhook_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/charter/charter/runtime/webhook"
)

// While the sender has both secrets, a receiver can switch at any time. A generated sender and receiver
// call Sign and Verify for you, through WithSigner and WithVerifier.
func ExampleParseKeys() {
	current, next := webhook.NewSecret(), webhook.NewSecret()
	sender, err := webhook.ParseKeys(next, current)
	if err != nil {
		panic(err)
	}
	r, event := httptest.NewRequest(http.MethodPost, "/hooks", nil), []byte(`{"paid": true}`)
	if err := sender.Sign(r, event); err != nil {
		panic(err)
	}
	for _, secret := range []string{current, next, webhook.NewSecret()} {
		receiver, _ := webhook.ParseKeys(secret)
		fmt.Println(receiver.Verify(r, event))
	}
	// Output:
	// <nil>
	// <nil>
	// UNAUTHENTICATED: The webhook-signature header has no valid signature.
}
