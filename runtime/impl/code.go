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

var (
	standardCodes = runtime.StandardCodes()
	builtinCodes  = slices.Concat(standardCodes, runtime.GatewayCodes())
)

// IsStandardCode reports whether one of [runtime.StandardCodes] has this name.
func IsStandardCode(name string) bool {
	return slices.ContainsFunc(standardCodes, func(c runtime.Code) bool { return c.Name() == name })
}

// isBuiltin reports whether code is one of the runtime's own.
func isBuiltin(code runtime.Code) bool { return slices.Contains(builtinCodes, code) }
