package runtime

import (
	"context"
	"net/http"

	"github.com/charter/charter/runtime/internal/option"
)

// ClientOption configures a generated client.
type ClientOption interface{ option.Client }

// CallOption changes one call of a generated client.
type CallOption interface{ option.Call }

// Doer sends HTTP requests, as *http.Client does.
type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

// RequestEditor changes a request after it is validated, just before it is sent.
type RequestEditor func(*http.Request) error

// WithCredential presents a credential to the operations that require the scheme.
// Generated packages have an option for each scheme that does the same.
//
//go:noinline
func WithCredential(scheme string, credential Credential) ClientOption {
	source := func(context.Context) (Credential, error) { return credential, nil }
	return option.CredentialSource[Credential]{Scheme: scheme, Source: source, Fixed: true}
}

// WithCredentialSource asks source for each request that requires the scheme, for tokens that expire.
func WithCredentialSource(scheme string, source func(context.Context) (Credential, error)) ClientOption {
	return option.CredentialSource[Credential]{Scheme: scheme, Source: source}
}

// WithHTTPClient sends requests through doer. The default is a plain
// *http.Client, with no timeout except that of each call's context.
func WithHTTPClient(doer Doer) ClientOption {
	return option.HTTPClient[Doer]{Doer: doer}
}

// WithRequestEditor calls edit with every request, before it is sent.
func WithRequestEditor(edit RequestEditor) ClientOption {
	return option.RequestEditor{Edit: edit}
}

// WithStrictResponses refuses what a newer server may add: keys in a closed
// object, enum values and union branches. By default they are tolerated.
func WithStrictResponses() ClientOption {
	return option.StrictResponses{}
}

// EditRequest calls edit with the call's request, after the client's own editors.
func EditRequest(edit RequestEditor) CallOption {
	return option.RequestEditor{Edit: edit}
}

// Accept asks for one of the media types in which the operation can answer.
func Accept(mediaType string) CallOption {
	return option.Accept{MediaType: mediaType}
}

// InspectResponse calls inspect with the response, for its status and its undeclared headers. It must not read the body.
func InspectResponse(inspect func(*http.Response)) CallOption {
	return option.InspectResponse{Inspect: inspect}
}

// SendUnchecked sends body in place of the typed one, which is ignored. It is
// for a media type whose schema cannot be checked, such as XML.
func SendUnchecked(body File) CallOption {
	return option.SendUnchecked[File]{Body: body}
}

// PartHeader adds a header to each of a property's parts in a multipart request.
func PartHeader(property, name, value string) CallOption {
	return option.PartHeader{Property: property, Name: name, Value: value}
}
