package webhook

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
)

// Signer sets the headers that prove who sent a request. body holds the exact bytes that will be sent, and must not be changed.
type Signer func(r *http.Request, body []byte) error

// SendOption configures a sender, or one of its calls.
type SendOption interface {
	runtime.ClientOption
	runtime.CallOption
}

// WithSigner signs each request, after any editors. A call's signer replaces the sender's. Header parameters are
// validated only after signing, so leave empty those that sign sets. The whole body is held in memory.
func WithSigner(sign Signer) SendOption {
	return option.Signer{Start: func() func(*http.Request) error { return (&signedCall{sign: sign}).signAttempt }}
}

// signedCall signs the attempts of one call, which share the ID that the first one got.
type signedCall struct {
	sign Signer
	id   string
}

func (c *signedCall) signAttempt(r *http.Request) error {
	body, err := holdBody(r)
	if err != nil {
		return fmt.Errorf("reading the body to sign it: %w", err)
	}
	if c.id != "" {
		r.Header.Set(idHeader, c.id)
	}
	err = c.sign(r, body)
	c.id = r.Header.Get(idHeader)
	return err
}

// holdBody reads a request's body, and gives the request the same bytes again.
func holdBody(r *http.Request) ([]byte, error) {
	if r.Body == nil {
		return nil, nil
	}
	defer r.Body.Close()
	body, err := io.ReadAll(r.Body)
	r.GetBody = func() (io.ReadCloser, error) { return readerOf(body), nil }
	r.Body, r.ContentLength = readerOf(body), int64(len(body))
	return body, err
}

func readerOf(body []byte) io.ReadCloser {
	if len(body) == 0 {
		return http.NoBody
	}
	return io.NopCloser(bytes.NewReader(body))
}

// WithID sets the webhook-id header. Give each attempt to deliver one event the same ID, so that the receiver can drop repeats.
func WithID(id string) runtime.CallOption {
	return runtime.EditRequest(func(r *http.Request) error {
		r.Header.Set(idHeader, id)
		return nil
	})
}

// optionOfSenderOnly changes the default HTTP client of a sender.
type optionOfSenderOnly struct {
	option.ForClient
	networks   []netip.Prefix
	everywhere bool
}

// WithAllowedNetworks lets a sender reach these networks, as well as public addresses.
func WithAllowedNetworks(networks ...netip.Prefix) runtime.ClientOption {
	return optionOfSenderOnly{networks: slices.Clone(networks)}
}

// WithInternalAddresses lets a sender reach every address, and use the proxy that the
// environment names. It is for tests, and for URLs that no caller can choose.
func WithInternalAddresses() runtime.ClientOption { return optionOfSenderOnly{everywhere: true} }

// SenderOptions is for generated code. It returns a sender's options as those of an ordinary
// client. The default HTTP client comes first, so that [runtime.WithHTTPClient] replaces it.
func SenderOptions(options []runtime.ClientOption) []runtime.ClientOption {
	var rest []runtime.ClientOption
	var networks []netip.Prefix
	everywhere := false
	for _, o := range options {
		if own, ok := o.(optionOfSenderOnly); ok {
			networks, everywhere = append(networks, own.networks...), everywhere || own.everywhere
		} else {
			rest = append(rest, o)
		}
	}
	if everywhere {
		return rest
	}
	transport := publicTransport()
	if networks != nil {
		transport = NewTransport(networks...)
	}
	return slices.Insert(rest, 0, runtime.WithHTTPClient(&http.Client{Transport: transport}))
}
