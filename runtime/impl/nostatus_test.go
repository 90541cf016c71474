package impl_test

import (
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
)

func TestACodeWithoutAStatusIsNotServed(t *testing.T) {
	code := impl.DeclareCode("user_banned", 0, "User banned")
	catalog := &runtime.Catalog{Errors: []runtime.Code{code}}
	if answer, known := catalog.ErrorFor(code); known || answer.Code() != runtime.ErrInternalError {
		t.Errorf("the answer is %v", answer)
	}
	if found, _ := catalog.Code("user_banned"); found != code {
		t.Error("the catalog does not know the code")
	}
}
