package app

import (
	"bytes"
	"testing"

	"example.test/app/api"

	"github.com/charter/charter/runtime/impl"
)

func TestOnlyTheCompleteDocumentHasServerOnlyOperations(t *testing.T) {
	has := func(document []byte) bool { return bytes.Contains(document, []byte(`"reindex"`)) }
	equal(t, has(api.OpenAPI()), false)
	equal(t, has(impl.CompleteDocument(api.OpenAPI())), true)
	equal(t, has(impl.CompleteDocument(bytes.Clone(api.OpenAPI()))), false)
}
