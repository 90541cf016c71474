package impl

import (
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
)

// DeclareCode returns a code of the contract's ledger. A server sends only the codes
// that are in its catalog, so a code that is declared anywhere else is served as INTERNAL_ERROR.
func DeclareCode(name string, status int, title string) runtime.Code {
	return runtime.Code(bridge.NewCode(&bridge.CodeRow{Name: name, Status: status, Title: title}))
}

var builtinCodes = slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes())

// isBuiltin reports whether code is one of the runtime's own.
func isBuiltin(code runtime.Code) bool { return slices.Contains(builtinCodes, code) }
